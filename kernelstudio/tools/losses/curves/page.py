"""The page that shows each point's loss under each loss function, for the model's f."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QRadioButton

from kernelstudio.errors import InputError
from kernelstudio.explain.workings import why_no_multipliers
from kernelstudio.figures.view import Painter
from kernelstudio.gui.tools.graph_canvas import GraphCanvas
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.labels import heading, plain_label
from kernelstudio.i18n import tr
from kernelstudio.numerals import short
from kernelstudio.tools.declaration import Tab
from kernelstudio.tools.losses.curves.printed import (
    chosen_loss,
    curves_painter,
    graph_of,
    notes_on_totals,
)
from kernelstudio.tools.losses.maths import LOSSES, margins_of


class CurvesPage(Page):
    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        self.chosen = chosen_loss(self.state)
        self.canvas = GraphCanvas(self.bench, tr("Each loss as a function of y·f(x)"))
        self.text = FixedText(5)
        self.buttons = {name: QRadioButton(tr(loss.title)) for name, loss in LOSSES.items()}
        self.totals = {name: FixedText() for name in LOSSES}
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        grid.setHorizontalSpacing(14)
        grid.addWidget(heading(tr("Loss function")), 0, 0, 1, 2)
        grid.addWidget(heading(tr("Total loss")), 0, 2, Qt.AlignmentFlag.AlignLeft)
        for row, (name, loss) in enumerate(LOSSES.items(), 1):
            grid.addWidget(self.buttons[name], row, 0)
            grid.addWidget(plain_label(tr(loss.formula), wraps=False), row, 1)
            grid.addWidget(self.totals[name], row, 2)
            self.buttons[name].setChecked(name == self.chosen)
            self.buttons[name].clicked.connect(partial(self._choose, name))
        grid.setColumnStretch(2, 1)
        self.column.addLayout(grid)
        self.column.addWidget(self.text)
        self.add_picture(self.canvas)

    def catch_up(self) -> None:
        classifier = self.solved.classifier
        if classifier is None:
            raise InputError(why_no_multipliers(self.focused))
        selection = self.focus.selection
        selection = selection[selection < len(classifier.dataset)]
        self.canvas.put(graph_of(self.solved, self.chosen, selection))
        for name, loss in LOSSES.items():
            self.totals[name].set_text(short(loss.total(classifier)))
        lines = notes_on_totals(classifier)
        if len(selection) == 1:
            margin, loss = margins_of(classifier)[selection], LOSSES[self.chosen]
            lines.append(
                tr("Point {number} has y·f(x) = {margin}, and its {loss} loss is {cost}.").format(
                    number=self.solved.rows[selection[0]] + 1,
                    margin=short(margin[0]),
                    loss=tr(loss.title),
                    cost=short(loss.at(margin)[0]),
                )
            )
        self.text.set_text("\n".join(lines))

    def painter(self) -> Painter:
        assert self.solved.classifier
        return curves_painter(self.solved.classifier, self.canvas.sketch, self.text.text())

    def _choose(self, name: str) -> None:
        self.chosen = self.state["loss"] = name
        self.refresh()
        if name == "squared":
            self.achieve("squared-chosen")
