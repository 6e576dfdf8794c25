"""Times a drag of a support vector in the app's window, against the usual way to redraw.

A frame starts with a real mouse event. It is timed until the dragged view has painted the new
solution, and also until all three canvases have, with the table and the status line following too.
The baseline fits `SVC`, evaluates it on a grid, then clears and redraws three canvases of the same
sizes. Both are medians of wall-clock time.

In a steady drag, the mouse moves again as soon as the dragged view has painted, and the other two
views must still get 30 new pictures a second.
"""

import statistics
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from time import perf_counter

import numpy as np
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from benchmarks.real_window import close, launch, run_until, settle
from benchmarks.solver_rows import PENALTIES, SHAPES, SMOOTH, SVC_ITERATIONS, Case
from benchmarks.table import Row, all_under, geometric_mean
from kernelstudio.study import Study

WORK = "drag a support vector"
DRAGGED = "the dragged view answers the mouse"
STEADY, FOLLOWING = "a steady drag: the dragged view", "a steady drag: the other two views"
FRAMES, PIXELS_PER_FRAME = 24, 2.0
# The baseline runs up to three times, but not again once it has taken this many seconds.
BASELINE_SECONDS = 0.6
# The baseline's grid is a little coarser than ours during a drag, and its surface is this many
# facets a side.
GRID, FACETS = 90, 30
FRAME_BUDGET = 1000 / 30
WINDOW_SIZE = (1366, 768)


class Paints(QObject):
    """Notes when each canvas has painted the newest study, and how many solutions it has shown."""

    def __init__(self, window, canvases=None) -> None:
        super().__init__()
        self._live = window.bench.live
        self.canvases = canvases or [pane.canvas for pane in window.views.panes.values()]
        self.done: dict[QObject, float] = {}
        self.shown: dict[QObject, set[object]] = defaultdict(set)
        self._announced = self._live.solved
        self._live.solved_changed.connect(self._note_announcement)
        for canvas in self.canvases:
            canvas.installEventFilter(self)

    def _note_announcement(self) -> None:
        self._announced = self._live.solved

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Paint or not self._live.solved:
            return False
        watched.event(event)  # here, so that the time is that of the finished picture
        # The other views show only the solution that was last announced to them.
        shown = self._live.solved if watched is self.canvases[0] else self._announced
        self.shown[watched].add(shown and shown.study.dataset)
        if self._live.is_current and shown is self._live.solved:
            self.done.setdefault(watched, perf_counter())
        return True


def _send(canvas, kind: QEvent.Type, position: QPointF) -> None:
    left, none = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
    button = none if kind == QEvent.Type.MouseMove else left
    held = none if kind == QEvent.Type.MouseButtonRelease else left
    on_screen = canvas.mapToGlobal(position)
    event = QMouseEvent(kind, position, on_screen, button, held, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(canvas, event)


def _moves(window, paints: Paints, study: Study) -> Iterator[Callable[[], None]]:
    """Yields mouse moves that drag a support vector around a small circle."""
    bench, canvas = window.bench, paints.canvases[0]
    bench.reset(study)
    settle(window)
    solved = bench.live.solved
    sizes = np.abs(solved.fit.coefficients)
    # The least coefficient above 0 is a support vector on the margin, where a model has any.
    index = solved.rows[np.where(sizes > 0, sizes, np.inf).argmin()]
    start = canvas.position_of(canvas.view.places()[index])
    _send(canvas, QEvent.Type.MouseButtonPress, start)
    settle(window)

    def move(position: QPointF) -> None:
        before = bench.study
        paints.done.clear()
        _send(canvas, QEvent.Type.MouseMove, position)
        if bench.study == before:
            raise RuntimeError("the mouse did not move a point")

    radius = FRAMES * PIXELS_PER_FRAME / (2 * np.pi)
    for angle in np.linspace(0, 2 * np.pi, FRAMES, endpoint=False):
        yield partial(move, position := start + radius * QPointF(np.cos(angle), np.sin(angle)))
    # With the button still down, no view may be left with an older picture.
    settle(window)
    if len(paints.done) < len(paints.canvases):
        raise RuntimeError("a view was left with a stale picture")
    _send(canvas, QEvent.Type.MouseButtonRelease, position)
    settle(window)


def _frames(window, paints: Paints, study: Study) -> Iterator[tuple[float, float]]:
    """Yields each frame's seconds until the dragged view has painted, and until all views have."""
    for move in _moves(window, paints, study):
        settle(window)
        began = perf_counter()
        move()
        run_until(lambda: len(paints.done) == len(paints.canvases))
        yield paints.done[paints.canvases[0]] - began, perf_counter() - began


def drag_times(window, paints: Paints, study: Study) -> list[float]:
    """Returns the seconds that each frame of a drag takes to reach all the views."""
    return [whole for _, whole in _frames(window, paints, study)]


def _steady_drag(window, paints: Paints, study: Study) -> tuple[float, float]:
    """Returns the mean seconds between pictures in the dragged view, and in the slowest other."""
    dragged, *followers = paints.canvases
    for number, move in enumerate(_moves(window, paints, study)):
        if number == 0:
            paints.shown.clear()
            began = perf_counter()
        move()
        run_until(lambda: dragged in paints.done)
        elapsed, fewest = perf_counter() - began, min(len(paints.shown[c]) for c in followers)
    return elapsed / FRAMES, elapsed / fewest


def _usual_redraw(ours: list) -> Callable[[Study], None]:
    canvases = [FigureCanvasQTAgg(Figure(dpi=96)) for _ in ours]
    for canvas, model in zip(canvases, ours, strict=True):
        canvas.resize(model.size())
        canvas.show()
    plane, lifted, support = (
        canvas.figure.add_subplot(projection=kind)
        for canvas, kind in zip(canvases, (None, "3d", None), strict=True)
    )

    def redraw(study: Study) -> None:
        points, labels = np.array(study.dataset.points), np.array(study.dataset.labels)
        settings, (left, right, bottom, top) = study.settings, study.limits
        values = {name: settings.values[name] for name in ("C", "gamma", "degree", "coef0")}
        name = {"linear": "linear", "polynomial": "poly", "gaussian": "rbf"}[settings.space]
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            machine = SVC(kernel=name, max_iter=SVC_ITERATIONS, **values).fit(points, labels)
        x1, x2 = np.meshgrid(np.linspace(left, right, GRID), np.linspace(bottom, top, GRID))
        f = machine.decision_function(np.column_stack([x1.ravel(), x2.ravel()])).reshape(x1.shape)
        decision, multipliers = machine.decision_function(points), np.zeros(len(points))
        multipliers[machine.support_] = np.abs(machine.dual_coef_[0])
        for axes in (plane, lifted, support):
            axes.clear()
        plane.contourf(x1, x2, f, levels=[-np.inf, 0, np.inf], colors=["wheat", "lightblue"])
        plane.contour(x1, x2, f, levels=[-1, 0, 1], colors="k", linestyles=["--", "-", "--"])
        plane.scatter(*points.T, c=labels)
        plane.scatter(*machine.support_vectors_.T, s=100, facecolors="none", edgecolors="k")
        lifted.plot_surface(x1, x2, f, rcount=FACETS, ccount=FACETS, alpha=0.5)
        lifted.scatter(*points.T, decision, c=labels)
        support.scatter(labels * decision, multipliers, c=labels)
        for canvas in canvases:
            canvas.draw()
            canvas.repaint()

    return redraw


def _baseline(redraw: Callable[[Study], None], study: Study) -> float:
    times: list[float] = []
    while len(times) < 3 and sum(times) < BASELINE_SECONDS:
        began = perf_counter()
        redraw(study)
        times.append(perf_counter() - began)
    return statistics.median(times)


def three_views():
    """Opens the window at its standard size and layout."""
    window = launch()
    window.reset_layout()
    settle(window)
    window.showNormal()  # on a small screen it opens maximised
    settle(window)
    window.resize(*WINDOW_SIZE)
    settle(window)
    return window


def rows(quick: bool) -> Iterator[Row]:
    window = three_views()
    paints = Paints(window)
    redraw = _usual_redraw(paints.canvases)
    settle(window)
    redraw(Study(Case("moons", "linear", 1, 200).dataset()))  # fills matplotlib's caches
    shapes, penalties = (("moons", "spirals"), (100,)) if quick else (SHAPES, PENALTIES)
    for count in (200, 2_000):
        measured, dragged, steady, following = [], [], [], []
        for shape, kernel, penalty in product(shapes, SMOOTH, penalties):
            case = Case(shape, kernel, penalty, count)
            study = Study(case.dataset(), case.settings())
            own, whole = 1000 * np.median([*_frames(window, paints, study)], axis=0)
            baseline = 1000 * _baseline(redraw, study)
            measured.append(Row(WORK, str(case), whole, baseline))
            yield measured[-1]
            if count == 200:
                own_pace, others_pace = _steady_drag(window, paints, study)
                dragged.append(Row(DRAGGED, str(case), own, baseline))
                steady.append(Row(STEADY, str(case), 1000 * own_pace, baseline))
                following.append(Row(FOLLOWING, str(case), 1000 * others_pace, None))
                yield from (dragged[-1], steady[-1], following[-1])
        cases = f"{count:,} points: {len(measured)} cases"
        yield geometric_mean(WORK, cases, measured, 10)
        if count == 200:
            yield all_under(WORK, "200 points, at 30 frames a second", measured, FRAME_BUDGET)
            yield geometric_mean(DRAGGED, cases, dragged, 14)
            yield geometric_mean(STEADY, cases, steady, 14)
            yield all_under(FOLLOWING, "200 points, at 30 frames a second", following, FRAME_BUDGET)
    close(window)
