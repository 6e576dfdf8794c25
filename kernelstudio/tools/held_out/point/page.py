"""The page that shows the selected point's values, and the terms of its prediction."""

from functools import partial

import numpy as np
from matplotlib.figure import Figure
from PySide6.QtWidgets import QHeaderView

from kernelstudio.errors import InputError
from kernelstudio.figures.drawing.table_sheet import NumberColumn
from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Painter
from kernelstudio.gui.tools.cell_canvas import CellCanvas
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.tools.painted_canvas import PaintedCanvas
from kernelstudio.gui.widgets.column_table import ColumnTable
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.parameter_grid import Cell
from kernelstudio.tools.declaration import Tab
from kernelstudio.tools.held_out.charts import Bars, BarsView
from kernelstudio.tools.held_out.point.figure import Reasons, paint_images, paint_reasons, pull_bars
from kernelstudio.tools.held_out.point.printed import saved_row


class PointPage(Page):
    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        self.canvas = CellCanvas(self.bench, self._new_view)
        self.canvas.setToolTip(tr("Click a point's bar to select that point."))
        self.images = PaintedCanvas(
            tr("Images of this point and of the points that contribute most")
        )
        self.images.setFixedHeight(5 * self.fontMetrics().height())
        self.note, self.table = FixedText(2, muted=True), ColumnTable(tr("The point's values"))
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.add_picture(self.canvas)
        self.column.setStretchFactor(self.canvas, 3)
        self.column.addWidget(self.images)
        self.column.addWidget(self.note)
        self.column.addWidget(self.table, 2)
        self.canvas.picked.connect(self._select)
        if (row := saved_row(self.state, self.bench.study)) is not None:
            self.bench.select([row])
        # `show_selection` is not called while the page asks for a point to be selected.
        self.bench.selection_changed.connect(self.refresh)

    def catch_up(self) -> None:
        trained, selection = self.solved.trained, self.bench.selection
        self.state["point"] = tuple(map(float, selection[:1]))
        if trained is None:
            raise InputError(self.solved.refusal)
        if not len(selection) or (row := int(selection[0])) >= len(trained.dataset):
            raise InputError(tr("Select a point in the picture or in the table."))
        self.ask((trained, row), lambda progress: Reasons.of(trained, row))

    def receive(self, answer: Reasons) -> None:
        dataset, row = answer.trained.dataset, answer.row
        self.canvas.view.set_bars(pull_bars(answer))
        self.canvas.refresh()
        self.canvas.setAccessibleDescription(self.canvas.view.caption())
        self.images.setVisible(answer.pixels is not None)
        if answer.pixels is not None:
            self.images.paint(partial(paint_images, reasons=answer))
        self.note.set_text(
            tr(
                "The model was trained on this point, so this prediction can differ from the"
                " one in cross-validation."
            )
            if row in answer.trained.preparation.rows
            else tr("The model was not trained on this point.")
        )
        uses_all = len(answer.trained.feature_columns) == dataset.dimension
        kinds = tr("feature") if uses_all else tr("column")
        columns = [NumberColumn.of_words(kinds, dataset.feature_names)]
        for each in [row, *answer.others[:1].tolist()]:
            title = answer.label(each, dataset.row_name(each))
            cells = zip(dataset.types, dataset.points[each].tolist(), strict=True)
            texts = [kind.text(value) or "–" for kind, value in cells]
            columns.append(NumberColumn.of_words(title, texts)._replace(align="right"))
        self.table.show_columns(np.arange(dataset.dimension), columns)

    def painter(self) -> Painter:
        return partial(paint_reasons, reasons=self.answer)

    def _new_view(self, figure: Figure, style: Style) -> BarsView:
        return BarsView(figure, style, pull_bars(self.answer) if self.answer else Bars())

    def _select(self, cell: Cell) -> None:
        view = self.canvas.view
        if self.answer and not self.is_stale and (place := view.turned(cell)[0]) < view.count:
            self.bench.select([self.answer.pulls.rows[place]])
