"""The page that compares φ(x)·φ(z) with κ(x, z) for two points."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QHeaderView,
    QLineEdit,
    QPushButton,
    QSlider,
    QSpinBox,
    QWidget,
)

from kernelstudio.explain.kernel_tex import kernel_tex, number_tex
from kernelstudio.explain.notation import number
from kernelstudio.figures.drawing.table_sheet import NumberColumn
from kernelstudio.figures.view import Painter
from kernelstudio.gui.panels.formula_label import FormulaLabel
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.tools.pick_canvas import PickCanvas
from kernelstudio.gui.tools.result_card import ResultCard
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.gui.widgets.column_table import ColumnTable
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.labels import plain_label
from kernelstudio.i18n import tr
from kernelstudio.learning.data.dataset import COORDINATE_LIMIT
from kernelstudio.learning.kernels.kernels import Gaussian, Polynomial
from kernelstudio.numerals import short, typed_number
from kernelstudio.tools.declaration import Tab
from kernelstudio.tools.trick import figure as trick
from kernelstudio.tools.trick.maths import (
    HIGHEST_ORDER,
    BothWays,
    both_ways,
    direct_multiplications,
)
from kernelstudio.tools.trick.printed import saved_pair, trick_painter

_SERIES_TEX = (
    r"\varphi_{mn}(x) = e^{-\gamma \Vert x \Vert^2} \sqrt{(2\gamma)^{m+n} / (m!\, n!)}\;"
    r" x_1^m\, x_2^n,\;\; \gamma = %s"
)


class PairPicker(QWidget):
    """Chooses x and z: two of the user's points, by number or by selection, or any typed ones."""

    picked = Signal()

    def __init__(self, bench: Workbench, state: dict[str, Any]) -> None:
        super().__init__()
        self._bench, self._state = bench, state
        self.pair = saved_pair(state)
        # Points' numbers, from 1; 0 stands for typed coordinates. None until there are points.
        self._chosen: list[int] | None = None
        if len(state["points"]) == 2:
            self._chosen = [max(0, int(entry)) for entry in state["points"]]
        self.numbers = [QSpinBox(), QSpinBox()]
        self.boxes = [[QLineEdit(), QLineEdit()], [QLineEdit(), QLineEdit()]]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        for row, (name, entry) in enumerate(zip("xz", self.numbers, strict=True)):
            entry.setPrefix(tr("point") + " ")
            entry.setSpecialValueText(tr("typed"))
            entry.setKeyboardTracking(False)
            entry.setAccessibleName(tr("The number of the point {name}").format(name=name))
            entry.valueChanged.connect(self._take_numbers)
            grid.addWidget(plain_label(f"{name} =", wraps=False), row, 0)
            grid.addWidget(entry, row, 3)
            for axis, box in enumerate(self.boxes[row]):
                box.setAlignment(Qt.AlignmentFlag.AlignRight)
                box.setAccessibleName(f"{name}{axis + 1}")
                box.editingFinished.connect(self._take_coordinates)
                grid.addWidget(box, row, 1 + axis)
        for column in (1, 2, 3):
            grid.setColumnStretch(column, 1)
        bench.selection_changed.connect(self._take_selection)

    def catch_up(self) -> None:
        """Updates x and z as their points move. If one is deleted, it chooses other points."""
        study = self._bench.study
        points = study.slice.inputs(study.places)
        if self._chosen is None or max(self._chosen) > len(points):
            usual = [min(len(points) // 2 + 1, len(points) - 1), len(points)]
            kept = [
                new if old else 0 for old, new in zip(self._chosen or usual, usual, strict=True)
            ]
            self._chosen = kept if len(points) > 1 else None
        for row, entry in enumerate(self._chosen or (0, 0)):
            if entry:
                self.pair[row] = points[entry - 1]
            self.numbers[row].blockSignals(True)
            self.numbers[row].setMaximum(len(points))
            self.numbers[row].setValue(entry)
            self.numbers[row].blockSignals(False)
            for box, value in zip(self.boxes[row], self.pair[row].tolist(), strict=True):
                if not box.isModified():
                    box.setText(short(value, 6).replace(",", ""))
        self._state["pair"] = tuple(self.pair.ravel().tolist())
        self._state["points"] = tuple(map(float, self._chosen or ()))

    def adopt_selection(self) -> bool:
        """Takes x and z from the selection, and returns whether one or two are selected.

        Two selected points become x and z. A single one becomes z, and the previous z becomes x.
        """
        selected, chosen = (self._bench.selection + 1).tolist(), self._chosen or [0, 0]
        if len(selected) not in (1, 2):
            return False
        if not set(selected) <= set(chosen):
            self.pair[0] = self.pair[1]
            self._chosen = [chosen[1], *selected][-2:]
        return True

    def _take_selection(self) -> None:
        if self.isVisible() and self.adopt_selection():
            self._announce()

    def _take_numbers(self) -> None:
        self._chosen = [entry.value() for entry in self.numbers]
        self._bench.select([entry - 1 for entry in self._chosen if entry])
        self._announce()

    def _take_coordinates(self) -> None:
        for row, axis in np.ndindex(2, 2):
            if not (box := self.boxes[row][axis]).isModified():
                continue
            box.setModified(False)
            value = typed_number(box.text())
            if value is None or abs(value) > COORDINATE_LIMIT:
                message = tr("A coordinate must be a number no larger than {limit}.")
                self._bench.noticed.emit(message.format(limit=short(COORDINATE_LIMIT)))
                self.catch_up()
            else:
                self._chosen = self._chosen or [0, 0]
                self.pair[row, axis], self._chosen[row] = value, 0
                self._announce()

    def _announce(self) -> None:
        self.catch_up()
        self.picked.emit()


class TrickPage(Page):
    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        bench = self.bench
        self.ways: BothWays | None = None
        self.picker, self._formula, self.finding = (
            PairPicker(bench, self.state),
            FormulaLabel(2),
            ResultCard(),
        )
        self.values = [FixedText(bold=True, scale=1.2) for _ in range(2)]
        self.costs = [FixedText(2, muted=True) for _ in range(2)]
        self.order = QSlider(Qt.Orientation.Horizontal)
        self.order.setRange(0, HIGHEST_ORDER)
        self.order.setValue(self.state["order"])
        self.order.setAccessibleName(tr("Order of the series"))
        self.order.setToolTip(
            tr(
                "The Gaussian kernel has infinitely many features. A higher order uses more of"
                " them."
            )
        )
        self._order_label, self._order_row = plain_label(wraps=False), QWidget()
        self.table = ColumnTable(tr("Features"))
        self.canvas = PickCanvas(bench, tr("The products of the features, which add up to κ"))
        self.offers = {
            Polynomial.name: QPushButton(tr("Use a polynomial kernel")),
            Gaussian.name: QPushButton(tr("Use the Gaussian kernel")),
        }
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().hide()
        self.sketchpad.hint = tr(
            "To choose x and z, click one point, then hold Shift and click another. Drag a point"
            " to move it."
        )
        self._lay_out()
        self.picker.picked.connect(self._pick)
        self.order.valueChanged.connect(self._change_order)
        self.canvas.clicked.connect(self._click_order)

    def _list_features(self, order: int) -> None:
        names, values = list[str](), np.empty((3, 0))
        if (ways := self.ways) and ways.features is not None:
            names = trick.feature_names(ways)[: trick.dimension(ways, order)]
            values = np.vstack([ways.features, ways.terms])[:, : len(names)]
        titles, written = ("φ(x)", "φ(z)", tr("Product")), partial(number, roots=True)
        numbers = (
            NumberColumn(title, row, written) for title, row in zip(titles, values, strict=True)
        )
        columns = [NumberColumn.of_words(tr("Feature"), names), *numbers]
        self.table.show_columns(np.arange(len(names)), columns)

    def _size_table(self) -> None:
        """Limits the table's height, so that the table gives up rows before the page scrolls.

        The limits stay the same as the slider moves, and leave room for the chart in a
        presentation.
        """
        header = self.table.horizontalHeader()
        if not header.count():  # Qt crashes on a section that is not there yet
            return
        line = self.table.verticalHeader().defaultSectionSize()
        rows = 3 if appearance.is_large else 6
        if self.ways and self.ways.is_series:  # short names, and long numbers
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
            longest_name = self.table.fontMetrics().horizontalAdvance("  φ₈₈,₈₈  ")
            header.resizeSection(0, max(header.sectionSizeHint(0), longest_name))
        else:
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
            rows = min(rows, self.table.cells.rowCount())
        frame = header.sizeHint().height() + 4
        self.table.setMinimumHeight(min(rows, 2) * line + frame)
        self.table.setMaximumHeight(rows * line + frame)

    def _lay_out(self) -> None:
        ways = QGridLayout()
        ways.setVerticalSpacing(0)
        ways.setHorizontalSpacing(20)
        for side, title in enumerate(("φ(x)·φ(z)", "κ(x, z)")):
            for row, part in enumerate((plain_label(title), self.values[side], self.costs[side])):
                ways.addWidget(part, row, side)
            ways.setColumnStretch(side, 1)
        order = QHBoxLayout(self._order_row)
        order.setContentsMargins(0, 0, 0, 0)
        order.addWidget(self._order_label)
        order.addWidget(self.order, 1)
        widest = self.fontMetrics().horizontalAdvance(tr("Order m + n ≤ {order}").format(order=888))
        self._order_label.setMinimumWidth(widest)
        offers = QHBoxLayout()
        for space, button in self.offers.items():
            offers.addWidget(button)
            button.clicked.connect(partial(self._use, space))
        column = self.column
        self.controls.addWidget(self.picker)
        for part in (self._formula, self._order_row):
            column.addWidget(part)
        column.addLayout(ways)
        column.addWidget(self.finding)
        column.addLayout(offers)
        column.addWidget(self.table)
        self.add_picture(self.canvas)

    def catch_up(self) -> None:
        self.picker.catch_up()
        study, pair, last = self.focused.study, self.picker.pair.copy(), self.ways
        is_typed = np.array([entry.value() == 0 for entry in self.picker.numbers])
        area = self.sketchpad.area(self.bench.study.slice.preparation.scaler)
        self.sketchpad.put(trick.pair_sketch(pair, is_typed, area))
        kernel = study.settings.kernel(study.dataset.points)
        if not (last and last.kernel == kernel and (last.pair == pair).all()):
            self.ways = both_ways(kernel, pair)
            self._show()

    def painter(self) -> Painter:
        assert self.ways
        return trick_painter(self.ways, self.order.value())

    def _figure(self) -> Painter:
        assert self.ways
        return partial(trick.paint, ways=self.ways, order=self.order.value())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._size_table()
        super().changeEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self.tab.needs.unmet(self.bench.study):
            self.picker.catch_up()
            self.picker.adopt_selection()

    def _show(self) -> None:
        ways, order = self.ways, self.order.value()
        assert ways
        tex = (
            kernel_tex(ways.kernel) if ways.gamma is None else _SERIES_TEX % number_tex(ways.gamma)
        )
        self.finding.report(trick.finding(ways, order))
        for side, (value, cost) in enumerate((trick.long_way(ways, order), trick.short_way(ways))):
            self.values[side].set_text(value)
            self.costs[side].set_text(cost)
        self._formula.set_tex(tex)
        self._order_label.setText(tr("Order m + n ≤ {order}").format(order=order))
        self._order_row.setVisible(ways.is_series)
        has_features = ways.features is not None
        has_trick = has_features and direct_multiplications(ways.kernel)
        for button in self.offers.values():
            button.setVisible(not has_trick)
        scrolled = self.table.verticalScrollBar().value()
        self._list_features(order)
        self.table.verticalScrollBar().setValue(scrolled)
        self.table.setVisible(has_features)
        self._size_table()
        self.canvas.paint(self._figure())

    def _pick(self) -> None:
        self.refresh()
        self.achieve("pair-picked")

    def _change_order(self, order: int) -> None:
        self._show()
        if order > self.state["order"]:
            self.achieve("order-raised")
        self.state["order"] = order

    def _click_order(self, axes: str, order: float, height: float) -> None:
        if axes == "order":
            self.order.setValue(round(order))

    def _use(self, space: str) -> None:
        study = self.bench.study.with_space(space)
        if space == Polynomial.name and study.settings.values["coef0"] < 0:
            study = study.with_settings(study.settings.with_values(coef0=1))
        self.bench.edit(tr("Change the kernel"), study)
