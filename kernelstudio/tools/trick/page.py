"""The kernel trick: the same number, with and without the features."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QHeaderView,
    QPushButton,
    QSlider,
    QWidget,
)

from kernelstudio.errors import InputError
from kernelstudio.explain.kernel_tex import kernel_tex, number_tex
from kernelstudio.explain.notation import number
from kernelstudio.explain.verdict import Verdict
from kernelstudio.figures.drawing.axes_style import paint_words
from kernelstudio.figures.drawing.table_sheet import NumberColumn
from kernelstudio.figures.export.caption import captioned
from kernelstudio.figures.view import Painter
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.needs import Need
from kernelstudio.gui.tools.pair_picker import PairPicker
from kernelstudio.gui.tools.pick_canvas import PickCanvas
from kernelstudio.gui.tools.picture_column import PictureColumn
from kernelstudio.gui.tools.result_card import ResultCard
from kernelstudio.gui.tools.tool import Tool
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.gui.widgets.column_table import ColumnTable
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.labels import plain_label
from kernelstudio.gui.widgets.typeset import FormulaLabel
from kernelstudio.i18n import tr
from kernelstudio.learning.kernels.kernels import Gaussian, Polynomial
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.tools.trick import figure as trick
from kernelstudio.tools.trick.maths import (
    HIGHEST_ORDER,
    Comparison,
    compare,
    direct_multiplications,
)

_SERIES_TEX = (
    r"\varphi_{ij}(x) = e^{-\gamma \Vert x \Vert^2} \sqrt{(2\gamma)^{i+j} / (i!\, j!)}\;"
    r" x_1^i\, x_2^j,\;\; \gamma = %s"
)


class TrickTool(Tool):
    needs = Need.CLASSES | Need.PLANE
    achievements = ("pair-picked", "order-raised")

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.comparison: Comparison | None = None
        self.picker, self._formula, self.finding = PairPicker(bench), FormulaLabel(2), ResultCard()
        self.values = [FixedText(bold=True, scale=1.2) for _ in range(2)]
        self.costs = [FixedText(2, muted=True) for _ in range(2)]
        self.order = QSlider(Qt.Orientation.Horizontal)
        self.order.setRange(0, HIGHEST_ORDER)
        self.order.setValue(2)
        self.order.setAccessibleName(tr("Order of the series"))
        self.order.setToolTip(tr("A higher order keeps more of the Gaussian’s endless features."))
        self._last_order = self.order.value()
        self._order_label, self._order_row = plain_label(wraps=False), QWidget()
        self.table = ColumnTable(tr("Features"))
        self.canvas = PickCanvas(bench, tr("The features’ products, adding up to κ"))
        self.offers = {
            Polynomial.name: QPushButton(tr("Use a polynomial")),
            Gaussian.name: QPushButton(tr("Use the Gaussian")),
        }
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().hide()
        self._lay_out()
        self.picker.picked.connect(self._pick)
        self.order.valueChanged.connect(self._change_order)
        self.canvas.clicked.connect(self._click_order)

    def _list_features(self, order: int) -> None:
        names, values = list[str](), np.empty((3, 0))
        if (comparison := self.comparison) and comparison.features is not None:
            names = trick.feature_names(comparison)[: trick.dimension(comparison, order)]
            values = np.vstack([comparison.features, comparison.terms])[:, : len(names)]
        titles, written = ("φ(x)", "φ(z)", tr("Product")), partial(number, roots=True)
        numbers = (
            NumberColumn(title, row, written) for title, row in zip(titles, values, strict=True)
        )
        columns = [NumberColumn.of_words(tr("Feature"), names), *numbers]
        self.table.show_columns(np.arange(len(names)), columns)

    def _size_table(self) -> None:
        """Its height is steady under the slider, and leaves the figure room in a presentation."""
        header = self.table.horizontalHeader()
        if not header.count():  # Qt crashes on a section that is not there yet
            return
        line = self.table.verticalHeader().defaultSectionSize()
        rows = 3 if appearance.is_large else 6
        if self.comparison and self.comparison.is_series:  # short names, and long numbers
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
            header.resizeSection(0, header.sectionSizeHint(0))
        else:
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
            rows = min(rows, self.table.cells.rowCount())
        self.table.setFixedHeight(rows * line + header.sizeHint().height() + 4)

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
        widest = self.fontMetrics().horizontalAdvance(tr("Order i + j ≤ {order}").format(order=888))
        self._order_label.setMinimumWidth(widest)
        offers = QHBoxLayout()
        for space, button in self.offers.items():
            offers.addWidget(button)
            button.clicked.connect(partial(self._use, space))
        column = PictureColumn(self, self.canvas)
        for part in (self.picker, self._formula, self._order_row):
            column.addWidget(part)
        column.addLayout(ways)
        column.addWidget(self.finding)
        column.addLayout(offers)
        column.addWidget(self.table)
        column.addWidget(self.canvas, 1)
        self.canvas.setMinimumHeight(160)

    def show_solved(self, solved: SolvedStudy) -> None:
        self._compare()

    def painter(self) -> Painter:
        if self.comparison is None:
            return self._figure()
        notes = trick.caption(self.comparison, self.order.value())
        return captioned(self._figure(), "\n".join(notes), kernel_tex(self.comparison.kernel))

    def _figure(self) -> Painter:
        if self.comparison is None:
            return partial(paint_words, words=tr("There is no kernel to work out."))
        return partial(trick.paint, comparison=self.comparison, order=self.order.value())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._size_table()
        super().changeEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.picker.catch_up()
        self.picker.adopt_selection()

    def _compare(self) -> None:
        self.picker.catch_up()
        study = self.focus.study
        try:
            kernel = study.settings.kernel(study.dataset.points)
            last, pair = self.comparison, self.picker.pair.copy()
            if last and last.kernel == kernel and (last.pair == pair).all():
                return
            self.comparison = compare(kernel, pair)
        except InputError as error:
            self.comparison = None
            self.finding.report(Verdict(tr("Nothing to compare"), "alert", str(error)))
        self._show()

    def _show(self) -> None:
        comparison, order = self.comparison, self.order.value()
        ways, tex = [("–", ""), ("–", "")], ""
        if comparison:
            ways = [trick.long_way(comparison, order), trick.short_way(comparison)]
            kernel = comparison.kernel
            tex = (
                _SERIES_TEX % number_tex(kernel.gamma)
                if isinstance(kernel, Gaussian)
                else kernel_tex(kernel)
            )
            self.finding.report(trick.finding(comparison, order))
        for side, (value, cost) in enumerate(ways):
            self.values[side].set_text(value)
            self.costs[side].set_text(cost)
        self._formula.set_tex(tex)
        self._order_label.setText(tr("Order i + j ≤ {order}").format(order=order))
        self._order_row.setVisible(bool(comparison and comparison.is_series))
        has_features = comparison is not None and comparison.features is not None
        has_trick = comparison and has_features and direct_multiplications(comparison.kernel)
        for button in self.offers.values():
            button.setVisible(not has_trick)
        scrolled = self.table.verticalScrollBar().value()
        self._list_features(order)
        self.table.verticalScrollBar().setValue(scrolled)
        self.table.setVisible(has_features)
        self._size_table()
        self.canvas.paint(self._figure())

    def _pick(self) -> None:
        self._compare()
        self.achieve("pair-picked")

    def _change_order(self, order: int) -> None:
        self._show()
        if order > self._last_order:
            self.achieve("order-raised")
        self._last_order = order

    def _click_order(self, axes: str, order: float, height: float) -> None:
        if axes == "order":
            self.order.setValue(round(order))

    def _use(self, space: str) -> None:
        study = self.bench.study.with_space(space)
        if space == Polynomial.name and study.settings.values["coef0"] < 0:
            study = study.with_settings(study.settings.with_values(coef0=1))
        self.bench.edit(tr("Change the kernel"), study)
