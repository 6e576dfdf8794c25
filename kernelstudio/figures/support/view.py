"""What each point contributes: its multiplier, its updates, or its share of the blame."""

import math
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from kernelstudio.figures.drawing.chart import Backdrop, Chart
from kernelstudio.figures.drawing.legend import (
    LEGEND_SHARE,
    ROW_HEIGHT,
    Entry,
    Rows,
    class_entries,
    in_rows,
    keys_drawn,
    sign_keys,
)
from kernelstudio.figures.drawing.numbering import Room, draw_labels, numbered
from kernelstudio.figures.drawing.pen import Box, Ink, Pen
from kernelstudio.figures.drawing.ticks import Tick, in_powers_of_ten, round_step, ticks, widest
from kernelstudio.figures.support.kkt_chart import draw_kkt_chart
from kernelstudio.figures.theme import CROWD, NUMBERED_UP_TO, Style
from kernelstudio.figures.view import Recipe
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.models.fit import Case
from kernelstudio.learning.models.svm import SvmFit
from kernelstudio.numerals import short
from kernelstudio.scene import Scene
from kernelstudio.study import Limits, Study

# On a linear axis longer than this, the stretch from 0 to 1 would be too short to read.
LINEAR_SPAN = 10.0
# C is on the axis if it is at most this many times the largest λ.
BOUND_IN_SIGHT = 3.0
# The least share of the axis on each side of y·f = 1, where the cases are named.
NAMING_ROOM = 0.4


class Kind(Enum):
    NOTHING = auto()
    MULTIPLIERS = auto()
    UPDATES = auto()
    WITNESS = auto()


class Scale(NamedTuple):
    """What the axes must reach."""

    left: float
    right: float
    top: float
    is_compressed: bool = False  # along the level axis, by asinh

    def warped(self, x: Floats) -> Floats:
        return np.arcsinh(x) if self.is_compressed else x


def _plotted(scene: Scene) -> tuple[Kind, Floats]:
    classifier, solution = scene.classifier, scene.solution
    numbers = np.arange(1.0, len(scene.study.dataset) + 1)
    if classifier and classifier.is_sparse:
        pairs = classifier.functional_margin, classifier.multipliers
        return Kind.MULTIPLIERS, np.column_stack(pairs)
    if classifier:
        return Kind.UPDATES, np.column_stack([numbers, classifier.multipliers])
    if solution and solution.witness is not None:
        return Kind.WITNESS, np.column_stack([numbers, solution.witness])
    return Kind.NOTHING, np.full((len(numbers), 2), np.nan)


def _fitted(kind: Kind, data: Floats, bound: float | None) -> Scale:
    if kind is Kind.NOTHING:
        return Scale(0.0, 1.0, 1.0)
    top = float(data[:, 1].max()) or 1.0
    if kind is not Kind.MULTIPLIERS or bound is None:
        return Scale(0.5, len(data) + 0.5, top if kind is Kind.UPDATES else 1.0)
    ends = np.array([min(data[:, 0].min(), -0.15), max(data[:, 0].max(), 1.5)])
    scale = Scale(0, 0, bound if bound <= BOUND_IN_SIGHT * top else top, np.ptp(ends) > LINEAR_SPAN)
    left, one, right = scale.warped(np.insert(ends, 1, 1.0)).tolist()
    ratio = NAMING_ROOM / (1 - NAMING_ROOM)
    return scale._replace(
        left=min(left, one - ratio * (right - one)), right=max(right, one + ratio * (one - left))
    )


class SupportView(Chart[None]):
    """During a gesture the axes hold still, and a point that leaves them becomes an arrow."""

    piles_up = True

    def __init__(
        self, figure: Figure, style: Style, *, legend: bool = True, for_print: bool = False
    ) -> None:
        super().__init__(figure, style, legend=legend, for_print=for_print)
        self._scene = Scene(Study())
        self._kind, self._data = _plotted(self._scene)
        self._scales = {self._kind: _fitted(self._kind, self._data, None)}
        self._arranged_for: object = None

    def title(self) -> str:
        if self._kind is Kind.UPDATES:
            return tr("Updates per point")
        return tr("Points to blame") if self._kind is Kind.WITNESS else tr("Support vectors")

    def caption(self) -> str:
        if self._kind is Kind.NOTHING:
            return ""
        if not self.box.holds(self._true_places()).all():
            return tr("Arrows stand for points that are off the scale until you let go.")
        if self._kind is Kind.UPDATES:
            return tr("How often the perceptron corrected each point.")
        if self._kind is Kind.WITNESS:
            return tr("With these weights, both classes average to the same point.")
        if self._scales[self._kind].is_compressed:
            return tr("Only points with λ > 0 shape f. Far from 0, the y·f(x) axis is compressed.")
        return tr("Only points with λ > 0, the support vectors, shape f.")

    def recipe(self) -> Recipe[None]:
        return lambda scene, progress: None

    def show(self, scene: Scene, picture: None) -> None:
        self._scene = scene
        self._kind, self._data = _plotted(scene)
        if not scene.is_draft:
            self._scales.clear()
        is_stretched = self._kind is not Kind.MULTIPLIERS and (
            self._kind in self._scales and self._scales[self._kind].right != len(self._data) + 0.5
        )
        if self._kind not in self._scales or is_stretched:
            bound = scene.solution.svm.bound if scene.solution and scene.solution.svm else None
            self._scales[self._kind] = _fitted(self._kind, self._data, bound)
        self.arrange()

    def arrange(self) -> None:
        kind, scale, legend = self._kind, self._scales[self._kind], self._legend()
        inputs = self.size, self.cell.bounds, kind, scale, legend
        if inputs == self._arranged_for:
            return
        self._arranged_for = inputs
        box = self.box_under(len(legend))
        # Room for a ring, and for a number beyond it.
        across, up = (
            min(1.7 * self.style.font_size / side, 0.2) for side in (box.width, box.height)
        )
        side = across * (scale.right - scale.left) / (1 - 2 * across)
        head = up * scale.top / (1 - 2 * up)
        window = Limits(scale.left - side, scale.right + side, -head, scale.top + head)
        if kind is Kind.NOTHING:
            self.set_frame(box, window, Backdrop())
            return
        step = self.tick_step(window.top - window.bottom, box.height, 2.4)
        step = max(step, 1.0) if kind is Kind.UPDATES else step
        y_ticks = ticks(0.0, window.top, step)
        if not self.fit_the_gutter(y_ticks):
            y_ticks = tuple(Tick(value, in_powers_of_ten(value)) for value, _ in y_ticks)
        if not self.fit_the_gutter(y_ticks):  # so they stand upright, end to end
            y_ticks = y_ticks[
                :: math.ceil(self._upright_length(y_ticks) * len(y_ticks) / box.height)
            ]
        x_ticks = self._level_ticks(scale, window, box)
        self.set_frame(box, window, Backdrop(*self._axis_names(), x_ticks, y_ticks, legend))

    def places(self) -> Floats:
        places, inner = self._true_places(), self.box.grown(-0.8 * self.small_type)
        pinned = np.clip(places, (inner.left, inner.bottom), (inner.right, inner.top))
        return np.where(self.box.holds(places)[:, None], places, pinned)

    def paint(self, pen: Pen) -> None:
        if self._kind is Kind.NOTHING:
            self.paint_message(pen, [self._absence()])
            return
        style, classifier, places = self.style, self._scene.classifier, self._true_places()
        labels, taken = self._scene.study.dataset.labels, []
        # A small set's large markers would only pile up here.
        count = max(len(places), NUMBERED_UP_TO + 1)
        off_scale = ~self.box.holds(places)
        shown = pinned = places
        if off_scale.any():
            shown, pinned = np.where(off_scale[:, None], np.nan, places), self.places()
        if isinstance(classifier, SvmFit):
            zero, one = self._scales[self._kind].warped(np.array([0.0, 1.0]))
            top = min(classifier.bound, 2 * self.window.top)
            origin, corner = self.to_places(np.array([[zero, 0.0], [one, top]])).tolist()
            taken = draw_kkt_chart(pen, self.box, origin, corner, classifier, style)
            self.paint_judged(pen, shown, labels, count, classifier, shown)
        else:
            self._paint_stems(pen, places, labels)
            self.paint_points(pen, shown, labels, count)
        if off_scale.any():
            self._paint_arrows(pen, places, labels)
        if len(places) <= NUMBERED_UP_TO:
            has_ring = (self._data[:, 1] > 0) & (self._kind is Kind.MULTIPLIERS)
            numbers = numbered(pinned, has_ring, self.box, style.point_size(count))
            draw_labels(pen, numbers, Room(self.box, taken), self.small_type, style.ink)

    def _upright_length(self, marks: tuple[Tick, ...]) -> float:
        return widest(marks, self.small_type) + 2 * self.small_type

    def _true_places(self) -> Floats:
        x, y = self._data.T
        return self.to_places(np.column_stack([self._scales[self._kind].warped(x), y]))

    def _paint_stems(self, pen: Pen, places: Floats, labels: Floats) -> None:
        floor, raised = float(self.to_places(np.zeros(2))[1]), self._data[:, 1] > 0
        ends = [(self.box.left, floor), (self.box.right, floor)]
        pen.stroke(ends, Ink(self.style.rule, 0.75, is_crisp=True))
        for label in (1, -1) if np.count_nonzero(raised) <= CROWD else ():
            tips = places[raised & (labels == label)]
            stems = np.column_stack([tips, tips[:, 0], np.full(len(tips), floor)])
            pen.segments(stems, Ink(self.style.colour(label), 0.6 * self.style.line_width))

    def _paint_arrows(self, pen: Pen, places: Floats, labels: Floats) -> None:
        (x, y), box, pinned = places.T, self.box, self.places()
        level = y <= box.top
        ways = {"↑": ~level, "←": level & (x < box.left), "→": level & (x > box.right)}
        for arrow, beyond in ways.items():
            for label in (1, -1):
                some, colour = pinned[beyond & (labels == label)], self.style.colour(label)
                # One to each marker's width is all that can be seen.
                cells = np.round(some @ np.array([1, 1j]) / self.style.marker_size)
                for across, up in some[np.unique(cells, return_index=True)[1]].tolist():
                    pen.text(across, up, arrow, 1.3 * self.small_type, colour, align=0.5)

    def _level_ticks(self, scale: Scale, window: Limits, box: Box) -> tuple[Tick, ...]:
        span = window.right - window.left
        if not scale.is_compressed:
            step = self.tick_step(span, box.width, 5)
            if self._kind is Kind.MULTIPLIERS:
                return self.level_ticks(window.left, window.right, box, min(step, 1.0))
            step = 1.0 if len(self._data) <= NUMBERED_UP_TO else round_step(max(step, 1.0))
            marks = self.level_ticks(window.left, window.right, box, step)
            return tuple(tick for tick in marks if scale.left < tick.value < scale.right)
        kept: list[Tick] = []
        powers = (sign * 10.0**power for power in range(1, 31) for sign in (1, -1))
        for value in (1.0, 0.0, -1.0, *powers, 3.0, -3.0):
            tick = Tick(math.asinh(value), short(value))
            if window.left < tick.value < window.right and all(
                abs(tick.value - other.value) * box.width / span
                > widest((tick, other), self.small_type) + self.small_type / 2
                for other in kept
            ):
                kept.append(tick)
        return tuple(kept)

    def _axis_names(self) -> tuple[str, str]:
        if self._kind is Kind.MULTIPLIERS:
            return tr("functional margin y·f(x)"), tr("multiplier λ")
        return tr("point"), tr("updates") if self._kind is Kind.UPDATES else tr("weight")

    def _legend(self) -> Rows:
        """In the window, the original space's legend is always beside it."""
        if not (self.has_legend and self.for_print) or self._kind is Kind.NOTHING:
            return ()
        dataset, classifier, data = self._scene.study.dataset, self._scene.classifier, self._data
        entries = class_entries(data, dataset.labels, dataset.class_names, self.style)
        if classifier and classifier.is_sparse:
            signs = sign_keys(self.style)
            entries += [
                Entry(signs.on_margin, data[classifier.cases == Case.ON_MARGIN]),
                Entry(signs.inside, data[classifier.cases == Case.INSIDE]),
                Entry(signs.mistake, data[classifier.mistakes]),
            ]
        most = max(1, int(LEGEND_SHARE * self.size[1] / (ROW_HEIGHT * self.small_type)))
        return in_rows(keys_drawn(entries), self.small_type, self.box_under(0).width)[:most]

    def _absence(self) -> str:
        if not self._scene.study.dataset.has_two_classes:
            return tr("Support vectors appear once both classes have a point.")
        return tr("There is no solution, so there are no support vectors.")
