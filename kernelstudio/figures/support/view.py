"""The third view: the fit's own plot or, if there is no fit, the conflicting points' weights."""

import math
from collections.abc import Hashable

import numpy as np
from matplotlib.figure import Figure

from kernelstudio.figures.drawing.chart import Backdrop, Chart
from kernelstudio.figures.drawing.focused_points import FocusedPoints
from kernelstudio.figures.drawing.legend import Key, LegendEntry, keys_drawn, sign_keys
from kernelstudio.figures.drawing.markers import BOLD_RINGS_UP_TO, markers
from kernelstudio.figures.drawing.numbering import Room, draw_labels
from kernelstudio.figures.drawing.pen import Box, Ink, Pen
from kernelstudio.figures.drawing.ticks import Tick, in_powers_of_ten, round_step, ticks, widest
from kernelstudio.figures.support.conditions import Conditions
from kernelstudio.figures.support.scale import Scale, compressed_ticks
from kernelstudio.figures.theme import CROWD, NUMBERED_UP_TO, Style
from kernelstudio.figures.view import Recipe
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.models.plot import Case, Plot
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Limits, Study

BAR_WIDTH = 0.7


def _plot_of(solved: SolvedStudy) -> Plot | None:
    if solved.study.view.hides_answer:
        return None
    if solved.fit:
        return solved.fit.plot()
    if solved.solution is None or (witness := solved.solution.witness) is None:
        return None
    caption = tr(
        "Mix each class's points in these shares, and both classes give the same point in"
        " feature space."
    )
    if solved.solution.kernel.is_linear:
        caption = tr(
            "Mix each class's points in these shares, and both classes give the same point."
        )
    return Plot(tr("Conflicting points"), caption, tr("point"), tr("share"), witness, bound=1.0)


class SupportView(Chart[None]):
    """The third view, which plots a value for each point or each eigenvalue.

    During a gesture the axes do not change, and a point that leaves them is drawn as an arrow.
    """

    def __init__(
        self, figure: Figure, style: Style, *, legend: bool = True, for_print: bool = False
    ) -> None:
        super().__init__(figure, style, legend=legend, for_print=for_print)
        self._solved = SolvedStudy(Study())
        self._focus = FocusedPoints.of(self._solved)
        self._looks = self._focus.looks(style)
        self._plot: Plot | None = None
        self._data = np.empty((0, 2))
        self._scale = Scale()
        self._held: dict[Hashable, Scale] = {}
        self._counts: tuple[int, ...] = ()
        self._written: list[Box] = []  # the boxes that the underlay's labels cover
        self._selected = self.selection
        self._arranged_for: object = None

    def title(self) -> str:
        return self._plot.title if self._plot else tr(self._focus.task.plot_title)

    def caption(self) -> str:
        if self._plot is None:
            return ""
        if self._plot.kept is None and not self.box.holds(self._placed(self._data)).all():
            return tr("Arrows mark points that are outside the axes until you release the mouse.")
        caption = self._plot.caption
        if self._scale.is_compressed:
            caption = sentences(caption, tr("The y·f axis is compressed."))
        # In the window, the header names the pair.
        return self._focus.naming(caption) if self.for_print else caption

    def recipe(self) -> Recipe[None]:
        return lambda solved, progress: None

    def show(self, solved: SolvedStudy, picture: None) -> None:
        plot, focus = self._plot, self._focus = _plot_of(solved), FocusedPoints.of(solved)
        self._solved = solved
        # The large markers of a small dataset would overlap here.
        self._looks = focus.looks(self.style, max(len(focus.rows), NUMBERED_UP_TO + 1))
        self.highlight(self._selected)
        if not solved.is_draft:
            self._held.clear()
        if plot is None:
            self._data, self._scale = np.full((len(focus.rows), 2), np.nan), Scale()
        else:
            is_spectrum = plot.kept is not None
            numbers = np.arange(len(plot.y)) if is_spectrum else focus.rows
            count = len(plot.y) if is_spectrum else focus.total
            self._data = np.column_stack([numbers + 1 if plot.x is None else plot.x, plot.y])
            key = plot.x_name, plot.y_name, plot.x is None and count
            if key not in self._held or is_spectrum:  # a bar cannot become an arrow
                self._held[key] = Scale.of(plot, count, self.extents)
            self._scale, self._counts = self._held[key], self._counted(plot)
        self.arrange()

    def highlight(self, selection: Indices) -> None:
        self._selected, self.selection = selection, self._focus.own(selection)

    def arrange(self) -> None:
        plot, scale = self._plot, self._scale
        names = plot and (plot.x_name, plot.y_name)
        inputs = self.size, self.cell.bounds, names, scale
        if inputs == self._arranged_for:
            return
        self._arranged_for = inputs
        box = self.box_under(0)
        # Room for a ring, and for a number beyond it.
        across, up = (
            min(1.7 * self.style.font_size / side, 0.2) for side in (box.width, box.height)
        )
        side = across * (scale.right - scale.left) / (1 - 2 * across)
        head = up * (scale.top - scale.bottom) / (1 - 2 * up)
        window = Limits(
            scale.left - side, scale.right + side, scale.bottom - head, scale.top + head
        )
        if plot is None:
            self.set_frame(box, window, Backdrop())
            return
        step = self.tick_step(window.top - window.bottom, box.height, 2.4)
        step = max(step, 1.0) if plot.is_of_counts else step
        y_ticks = ticks(window.bottom if scale.bottom else 0.0, window.top, step)
        if not self.fit_the_gutter(y_ticks):
            y_ticks = tuple(Tick(value, label.replace(",", "")) for value, label in y_ticks)
        if not self.fit_the_gutter(y_ticks):
            y_ticks = tuple(Tick(value, in_powers_of_ten(value)) for value, _ in y_ticks)
        if not self.fit_the_gutter(y_ticks):  # the labels are then rotated, so they need more room
            length = widest(y_ticks, self.small_type) + 2 * self.small_type
            y_ticks = y_ticks[:: math.ceil(length * len(y_ticks) / box.height)]
        x_ticks = self._level_ticks(plot, window, box)
        self.set_frame(box, window, Backdrop(plot.x_name, plot.y_name, x_ticks, y_ticks))

    def places(self) -> Floats:
        if self._plot and self._plot.kept is not None:
            return np.full((self._focus.total, 2), np.nan)
        return self._focus.scattered(self._pinned(self._placed(self._data)))

    def underlay_key(self) -> Hashable:
        if (plot := self._plot) is None or plot.x is None:
            return None
        curve = [(np.asarray(vertices).tobytes(), *words) for vertices, *words in plot.curve]
        return self._scale, self._counts, plot.is_of_margins, plot.bound, plot.bound_name, *curve

    def paint_underlay(self, pen: Pen) -> None:
        self._written = []
        if (plot := self._plot) and plot.x is not None:
            *counts, mistakes = self._counts
            conditions = Conditions(pen, self.box, plot, self._within_reach, self.style)
            self._written = conditions.draw(counts, mistakes)

    def paint(self, pen: Pen) -> None:
        plot, fit, focus = self._plot, self._solved.fit, self._focus
        if plot is None:
            self.paint_message(pen, [self._absence()])
            return
        if plot.kept is not None:
            self._paint_bars(pen, plot.kept)
            return
        style, looks, count = self.style, self._looks, self._looks.count
        places, cases = self._placed(self._data), self._cases()
        off_scale = ~self.box.holds(places)
        shown = np.where(off_scale[:, None], np.nan, places)
        if plot.x is None:
            self._paint_stems(pen, places)
        shows = self._solved.study.shows
        if not shows("support"):
            cases = np.full_like(cases, Case.OUTSIDE)
        on_margin, inside = shown[cases == Case.ON_MARGIN], shown[cases == Case.INSIDE]
        # The points stand in lines here, so even a few bold rings run together.
        is_fine = len(on_margin) + len(inside) > BOLD_RINGS_UP_TO
        with self.ringed(pen, on_margin, inside, count, is_fine=is_fine):
            looks.paint(pen, shown, self.selection, piles_up=True)
        if fit and plot.x is not None and shows("mistakes"):
            pen.marks(shown[fit.mistakes], markers(style, count).mistake, is_crowd=True)
        looks.paint_spotlights(pen, shown, self.selection)
        if off_scale.any():
            self._paint_arrows(pen, places)
        if focus.is_numbered and shows("numbers"):
            has_ring, size = cases != Case.OUTSIDE, style.point_size(count)
            numbers = focus.numbers(self._pinned(places), has_ring, self.box, size)
            draw_labels(pen, numbers, Room(self.box, self._written), self.small_type, style.ink)

    def _counted(self, plot: Plot) -> tuple[int, ...]:
        """Returns the number of points in each case, and last the number that are misclassified."""
        fit, cases = self._solved.fit, self._cases()
        if fit and plot.is_of_margins:
            cases[fit.mistakes] = len(Case)
        return tuple(np.bincount(cases, minlength=len(Case) + 1).tolist())

    def _cases(self) -> Indices:
        fit = self._solved.fit
        return fit.cases.astype(np.intp) if fit else np.zeros(len(self._data), dtype=np.intp)

    def _placed(self, data: Floats) -> Floats:
        return self.to_places(np.column_stack([self._scale.warped(data[:, 0]), data[:, 1]]))

    def _within_reach(self, data: Floats) -> Floats:
        """Returns a line's places. A horizontal or vertical line ends just outside the box."""
        places, (left, right, bottom, top) = self._placed(data), self.box.grown(10)
        if len(data) == 2 and (data[0] == data[1]).any():  # clipping cannot change its direction
            return places.clip((left, bottom), (right, top))
        return places

    def _pinned(self, places: Floats) -> Floats:
        inner = self.box.grown(-0.8 * self.small_type)
        pinned = np.clip(places, (inner.left, inner.bottom), (inner.right, inner.top))
        return np.where(self.box.holds(places)[:, None], places, pinned)

    def _paint_floor(self, pen: Pen) -> float:
        floor = float(self.to_places(np.zeros(2))[1])
        ends = [(self.box.left, floor), (self.box.right, floor)]
        pen.stroke(ends, Ink(self.style.rule, 0.75, is_crisp=True))
        return floor

    def _paint_bars(self, pen: Pen, kept: int) -> None:
        """Draws the eigenvalues as bars.

        The components that the fit keeps are dark, and the one in the original view is highlighted.
        """
        floor, style = self._paint_floor(pen), self.style
        half = BAR_WIDTH / 2 * self.box.width / (self.window.right - self.window.left)
        drawn = min(self._solved.study.view.component, kept - 1)
        for index, (x, y) in enumerate(self._placed(self._data).tolist()):
            colour = (
                style.accent if index == drawn else style.muted if index < kept else style.shade
            )
            pen.fill(Box(x - half, x + half, floor, y).corners, colour)

    def _paint_stems(self, pen: Pen, places: Floats) -> None:
        floor, raised = self._paint_floor(pen), self._data[:, 1] > 0
        for group, marker in (
            self._looks.markers.items() if np.count_nonzero(raised) <= CROWD else ()
        ):
            tips = places[raised & (self._looks.groups == group)]
            stems = np.column_stack([tips, tips[:, 0], np.full(len(tips), floor)])
            pen.segments(stems, Ink(marker.face, 0.6 * self.style.line_width))

    def _paint_arrows(self, pen: Pen, places: Floats) -> None:
        (x, y), box, pinned = places.T, self.box, self._pinned(places)
        level = (box.bottom <= y) & (y <= box.top)
        ways = {"↑": y > box.top, "↓": y < box.bottom}
        ways |= {"←": level & (x < box.left), "→": level & (x > box.right)}
        for arrow, beyond in ways.items():
            for group, marker in self._looks.markers.items():
                some = pinned[beyond & (self._looks.groups == group)]
                # Draw only one arrow for each marker's width, as no more could be seen.
                cells = np.round(some @ np.array([1, 1j]) / self.style.marker_size)
                for across, up in some[np.unique(cells, return_index=True)[1]].tolist():
                    pen.text(across, up, arrow, 1.3 * self.small_type, marker.face, align=0.5)

    def _level_ticks(self, plot: Plot, window: Limits, box: Box) -> tuple[Tick, ...]:
        scale, (left, right) = self._scale, window[:2]
        if scale.is_compressed:
            return compressed_ticks(left, right, box.width, self.small_type)
        step = self.tick_step(right - left, box.width, 5)
        if plot.x is not None:
            return self.level_ticks(
                left, right, box, min(step, 1.0) if plot.is_of_margins else step
            )
        step = 1.0 if scale.right < NUMBERED_UP_TO + 1 else round_step(max(step, 1.0))
        marks = self.level_ticks(left, right, box, step)
        return tuple(tick for tick in marks if scale.left < tick.value < scale.right)

    def legend_keys(self) -> list[Key]:
        plot, fit, data = self._plot, self._solved.fit, self._data
        if plot is None or plot.kept is not None:
            return []
        entries = self._looks.entries(data)
        if fit and plot.x is not None:
            signs = sign_keys(self.style, self._focus.task)
            if self._solved.study.shows("support"):
                entries.append(LegendEntry(signs.on_margin, data[fit.cases == Case.ON_MARGIN]))
                entries.append(LegendEntry(signs.inside, data[fit.cases == Case.INSIDE]))
            if self._solved.study.shows("mistakes"):
                entries.append(LegendEntry(signs.mistake, data[fit.mistakes]))
        return keys_drawn(entries)

    def _absence(self) -> str:
        dataset = self._solved.study.dataset
        if self._solved.study.view.hides_answer:
            return tr("The answer is hidden.")
        if self._focus.task.lacks_a_class(dataset):
            return tr("There is nothing to plot until two classes have a point.")
        if not len(self._focus.rows):
            return tr("There are no training points yet.")
        return tr("There is no solution, so there is nothing to plot.")
