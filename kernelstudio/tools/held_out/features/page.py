"""The page that shows which features matter, by shuffling or by a linear model's weights."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QHeaderView

from kernelstudio.errors import InputError
from kernelstudio.figures.drawing.table_sheet import NumberColumn
from kernelstudio.figures.view import Painter
from kernelstudio.gui.tools.cell_canvas import CellCanvas
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.widgets.column_table import ColumnTable
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.labels import choice_box
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.importance import importances
from kernelstudio.learning.progress import Progress
from kernelstudio.tools.declaration import Tab
from kernelstudio.tools.held_out import asked_folds
from kernelstudio.tools.held_out.charts import Bars, BarsView, chart_painter
from kernelstudio.tools.held_out.features.figure import named_weights, shuffling_bars, weight_bars

_LISTED_ABOVE = 12  # features; the chart may not have room for more, so a table lists them all


class FeaturesPage(Page):
    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        self.measure = choice_box(tr("How to measure importance"))
        self.measure.addItems([tr("Shuffle each feature"), tr("Show the weights w")])
        self.measure.setCurrentIndex(self.state["weights"])
        self.canvas = CellCanvas(
            self.bench, lambda figure, style: BarsView(figure, style, self.answer or Bars())
        )
        self.table, self.note = ColumnTable(tr("Features")), FixedText(3, muted=True)
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.allow_sorting(starts_sorted=False)
        self.controls.addWidget(self.measure)
        self.add_picture(self.canvas)
        self.column.setStretchFactor(self.canvas, 2)
        self.column.addWidget(self.table, 1)
        self.column.addWidget(self.note)
        self.measure.activated.connect(self._choose)

    @property
    def _shows_weights(self) -> bool:
        return bool(self.state["weights"] and named_weights(self.solved))

    def catch_up(self) -> None:
        solved, trained, study = self.solved, self.solved.trained, self.solved.study
        self.measure.setVisible(bool(named_weights(solved)))
        if trained is None:
            raise InputError(solved.refusal)
        folds, seed = asked_folds(self.state)

        def shuffle(progress: Progress) -> Bars:
            return shuffling_bars(importances(trained, study.dataset, folds, seed, progress))

        if self._shows_weights:
            self.ask(solved.machine, lambda progress: weight_bars(solved))
        else:
            self.ask((study.dataset, study.settings, folds, seed), shuffle, is_slow=True)

    def receive(self, answer: Bars) -> None:
        self.canvas.view.set_bars(answer)
        self.canvas.refresh()
        self.canvas.setAccessibleDescription(
            "; ".join(f"{bar.label}: {bar.text}" for bar in answer.bars[:_LISTED_ABOVE])
        )
        bars, is_w = answer.bars, self._shows_weights
        texts = {bar.value: bar.text for bar in bars}
        columns = [
            NumberColumn.of_words(tr("feature"), [bar.label for bar in bars]),
            NumberColumn(
                "w" if is_w else answer.axis, np.array([b.value for b in bars]), texts.__getitem__
            ),
        ]
        self.table.show_columns(np.arange(len(bars)), columns)
        self.table.setVisible(len(bars) > _LISTED_ABOVE)
        note = tr(
            "Two features that hold the same information can both have short bars, because the"
            " model can use either one."
        )
        self.note.set_text(note)

    def painter(self) -> Painter:
        return chart_painter(partial(BarsView, bars=self.answer))

    def _choose(self, index: int) -> None:
        self.state["weights"] = bool(index)
        self.refresh()
