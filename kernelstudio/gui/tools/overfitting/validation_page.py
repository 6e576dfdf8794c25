"""A map of cross-validated accuracy that fills in the background. A click picks its values."""

import math
from collections.abc import Callable, Hashable
from time import monotonic

from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton, QVBoxLayout

from kernelstudio.errors import InputError
from kernelstudio.figures.theme import Style
from kernelstudio.figures.tools.accuracy_map import AccuracyMapView
from kernelstudio.figures.view import Painter
from kernelstudio.gui.canvases.canvas import ViewCanvas
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.common.idle_page import IdlePage
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.accuracy_map import (
    AccuracyMap,
    Cell,
    Grid,
    Validator,
    held_fixed,
)
from kernelstudio.learning.progress import Progress
from kernelstudio.numerals import short

# Seconds of work between two showings of the map: often enough to watch, and cheap to draw.
SLICE = 0.2

_ARROWS = {
    Qt.Key.Key_Up: (1, 0),
    Qt.Key.Key_Down: (-1, 0),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Left: (0, -1),
}
_PICKING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class MapCanvas(ViewCanvas[AccuracyMapView]):
    pointed = Signal()
    picked = Signal(object)  # a cell

    def __init__(
        self, bench: Workbench, make_view: Callable[[Figure, Style], AccuracyMapView]
    ) -> None:
        super().__init__(bench, make_view)
        self.setMouseTracking(True)

    def point(self, cell: Cell | None) -> None:
        if cell != self.view.cursor:
            self.view.cursor = cell
            self.setCursor(
                Qt.CursorShape.PointingHandCursor if cell else Qt.CursorShape.ArrowCursor
            )
            self.refresh()
            self.pointed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.point(self.view.cell_at(self.pixel_at(event.position())))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and self.view.cursor:
            self.picked.emit(self.view.cursor)

    def leaveEvent(self, event: QEvent) -> None:
        self.point(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.point(self.view.cursor or self._home())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.point(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, cell, filling = Qt.Key(event.key()), self.view.cursor, self.view.accuracy_map
        cell = cell or self._home()
        if cell and filling and key in _ARROWS:
            row, column = (
                min(max(at + step, 0), size - 1)
                for at, step, size in zip(cell, _ARROWS[key], filling.grid.shape, strict=True)
            )
            self.point((row, column))
        elif cell and key in _PICKING_KEYS:
            self.picked.emit(cell)
        else:
            event.ignore()

    def _home(self) -> Cell | None:
        if self.view.accuracy_map is None:
            return None
        row, column = self.view.accuracy_map.grid.position(self.bench.study.settings) or (0, 0)
        return round(row), round(column)


class ValidationPage(IdlePage):
    shuffled = Signal(int)  # the new seed

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.accuracy_map: AccuracyMap | None = None
        self.seed = 0
        self._validator: Validator | None = None
        self._problem: Hashable = None
        self._refusal, self._is_stopped = "", False
        self.canvas = MapCanvas(bench, self._new_view)
        self.reading, self.note = FixedText(), FixedText(4, muted=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedHeight(4)
        self.progress.setAccessibleName(tr("Progress of the cross-validation"))
        self.best = QPushButton(tr("Use best"))
        self.shuffle = QPushButton(icon("dices"), tr("New folds"))
        self.shuffle.setToolTip(tr("Deals the points into folds afresh, to show how much is luck."))
        self.stop = QPushButton()
        policy = self.progress.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.progress.setSizePolicy(policy)
        buttons = QHBoxLayout()
        for button in (self.best, self.shuffle, self.stop):
            buttons.addWidget(button)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 8, 0, 0)
        column.addLayout(buttons)
        for widget in (self.progress, self.canvas, self.reading, self.note):
            column.addWidget(widget, int(widget is self.canvas))

        self.canvas.pointed.connect(self._read_out)
        self.canvas.picked.connect(self._pick)
        self.best.clicked.connect(self._pick_best)
        self.shuffle.clicked.connect(self._shuffle)
        self.stop.clicked.connect(self._stop_or_continue)
        self.background.finished.connect(self._take)

    def painter(self) -> Painter:
        filling, refusal, study = self.accuracy_map, self._refusal, self.bench.study

        def paint(figure: Figure, style: Style) -> None:
            view = AccuracyMapView(figure, style, for_print=True)
            view.set_map(filling, refusal)
            view.place(Bbox.unit())
            view.follow(study)

        return paint

    def allow_work(self) -> None:
        """Takes back Stop, which was meant for one map."""
        self._is_stopped = False
        self._show()

    def follow(self) -> None:
        dataset, settings = self.bench.study.dataset, self.bench.study.settings
        problem = dataset, held_fixed(settings), self.seed
        if problem != self._problem:
            self._problem, self._validator = problem, None
            try:
                self._take(AccuracyMap.of(dataset, settings))
            except InputError as refusal:
                self._take(str(refusal))

    def work(self) -> None:
        begun = self.accuracy_map
        if begun is None or begun.is_complete or self._is_stopped:
            return
        self._validator = validator = self._validator or Validator(
            self.bench.study.dataset, self.seed
        )

        def job(progress: Progress) -> AccuracyMap | str:
            filling, end = begun, monotonic() + SLICE
            try:
                while filling is begun or not (filling.is_complete or monotonic() > end):
                    filling = filling.extended(validator, progress)
            except InputError as refusal:
                return str(refusal)
            return filling

        self.background.submit(job)

    def _new_view(self, figure: Figure, style: Style) -> AccuracyMapView:
        view = AccuracyMapView(figure, style)
        view.set_map(self.accuracy_map, self._refusal)
        return view

    def _take(self, outcome: AccuracyMap | str) -> None:
        """A map, or why there is none."""
        filling, refusal = (None, outcome) if isinstance(outcome, str) else (outcome, "")
        before, self.accuracy_map, self._refusal = self.accuracy_map, filling, refusal
        if not (before and filling and before.grid.shape == filling.grid.shape):
            self.canvas.view.cursor = None
        self.canvas.view.set_map(filling, refusal)
        self.canvas.refresh()
        self._show()
        if filling and filling.filled:
            self.work()

    def _show(self) -> None:
        filling = self.accuracy_map
        is_filling = filling is not None and not filling.is_complete
        self.progress.setMaximum(filling.size if filling else 1)
        self.progress.setValue(len(filling.filled) if filling else 0)
        self.stop.setText(tr("Continue") if self._is_stopped else tr("Stop"))
        self.progress.setVisible(is_filling)
        self.stop.setEnabled(is_filling)
        self.best.setEnabled(bool(filling and filling.best))
        self.shuffle.setEnabled(filling is not None)
        note = tr(
            "Each cell trains the soft margin {folds} times, holding out other points each time,"
            " and scores it on those. Click a cell to use its values. The best score is a little"
            " flattering, as it was chosen from many."
        )
        self.note.set_text(note.format(folds=filling.fold_count) if filling else "")
        self._read_out()

    def _read_out(self) -> None:
        filling, pointed, text = self.accuracy_map, self.canvas.view.cursor, ""
        if filling and (cell := pointed or filling.best):
            accuracy, count = filling.accuracies[cell], len(self.bench.study.dataset)
            if not filling.has_tried(cell):
                text = tr("{values}: not tried yet")
            elif math.isnan(accuracy):
                text = tr("{values}: no solution could be verified")
            elif pointed:
                text = tr("{values}: {right:,} of {count:,} right")
            elif filling.is_complete:
                text = tr("Best at {values}: {right:,} of {count:,} right")
            else:
                text = tr("Best so far at {values}: {right:,} of {count:,} right")
            right = 0 if math.isnan(accuracy) else round(accuracy * count)
            text = text.format(values=_named(filling.grid, cell), right=right, count=count)
        self.reading.set_text(text)
        self.canvas.setAccessibleDescription(text or self._refusal)

    def _pick(self, cell: Cell) -> None:
        filling, study = self.accuracy_map, self.bench.study
        if filling is None:
            return
        if study.settings.model != "soft":
            study = study.with_model("soft")
        study = study.with_settings(study.settings.with_values(**filling.grid.values(cell)))
        self.bench.edit(tr("Use {values}").format(values=_named(filling.grid, cell)), study)
        self.achieved.emit("cell-picked")
        best, accuracies = filling.best, filling.accuracies
        if filling.is_complete and best and accuracies[cell] == accuracies[best]:
            self.achieved.emit("best-picked")

    def _pick_best(self) -> None:
        if self.accuracy_map and self.accuracy_map.best:
            self._pick(self.accuracy_map.best)

    def _shuffle(self) -> None:
        self.seed += 1
        self.allow_work()
        self.shuffled.emit(self.seed)
        self.resume()

    def _stop_or_continue(self) -> None:
        self._is_stopped = not self._is_stopped
        self._show()
        self.resume()


def _named(grid: Grid, cell: Cell) -> str:
    values = grid.values(cell)
    symbols = {"C": "C", "gamma": "γ"}
    return ", ".join(f"{symbols[name]} = {short(value)}" for name, value in values.items())
