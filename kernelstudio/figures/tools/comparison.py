"""A pinned solution beside the live one: both boundaries, and a table of their figures."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from kernelstudio.figures.contours.decision_grid import (
    DRAFT,
    FULL,
    NOTHING,
    PRINT,
    DecisionGrid,
    Outline,
    noise_in,
)
from kernelstudio.figures.drawing.chart import Backdrop, Chart
from kernelstudio.figures.drawing.legend import Entry, Key, class_entries, in_rows, keys_drawn
from kernelstudio.figures.drawing.pen import POINTS_PER_INCH, Box, Ink, Layer, Pen, elided
from kernelstudio.figures.original.view import filling
from kernelstudio.figures.theme import Style
from kernelstudio.figures.tools.accuracy_map import percent
from kernelstudio.figures.tools.sketch import WIDE
from kernelstudio.figures.view import Recipe
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.kernels import Linear
from kernelstudio.learning.models.model import PENALTY
from kernelstudio.learning.progress import Progress
from kernelstudio.numerals import short
from kernelstudio.scene import Scene
from kernelstudio.study import Study

_ROW_HEIGHT, _TIGHTEST_ROW = 1.65, 1.2  # in units of the type size
_TABLE_ROWS = 9  # with more, the rows close up, so that the plot stays put
_TABLE_WIDTH = 28  # in units of the type size, which shrinks before the usual words are cut
_NAME_SHARE = 0.34  # of the table's width
_DASHES = (3.0, 1.6)
_NONE = "–"


class Boundaries(NamedTuple):
    pinned: Outline = NOTHING
    live: Outline = NOTHING


class HeldOut(NamedTuple):
    """Cross-validated accuracies. None while one is being worked out; NaN where there is none."""

    pinned: float | None = None
    live: float | None = None


def comparison_rows(pinned: Scene | None, live: Scene, held_out: HeldOut) -> list[tuple[str, ...]]:
    """A name, the pinned value and the live one. The first row is the columns' headings."""
    (old_setup, old), (setup, new) = _column(pinned, held_out.pinned), _column(live, held_out.live)
    if tr("feature space") not in (old.get(tr("measured in")), new.get(tr("measured in"))):
        new.pop(tr("measured in"))
    before, now = old_setup | old, setup | new
    rows = [
        (name, before.get(name, _NONE if pinned else ""), now.get(name, _NONE))
        for name in setup | old_setup | new
    ]
    return [("", tr("Pinned"), tr("Live")), *rows]


def _column(scene: Scene | None, held_out: float | None) -> tuple[dict[str, str], dict[str, str]]:
    """The settings, and what came of them."""
    if scene is None:
        return {}, {}
    settings, classifier, count = scene.study.settings, scene.classifier, len(scene.study.dataset)
    used = (*([PENALTY] if settings.model == "soft" else []), *settings.kind.parameters)
    space = settings.formula if settings.kind.is_typed else tr(settings.kind.title)
    setup = {tr("Model"): tr(settings.model_kind.title), tr("Kernel or lift"): space}
    setup |= {tr(each.label): short(settings.values[each.name]) for each in used}
    margin = scene.solution.margin if scene.solution else None
    support = classifier.support_vectors if classifier and classifier.is_sparse else None
    right = 1 - len(classifier.mistakes) / count if classifier else math.nan
    is_linear = scene.solution and isinstance(scene.solution.kernel, Linear)
    measured_in = tr("original space") if is_linear else tr("feature space")
    return setup, {
        tr("Support vectors"): _NONE if support is None else short(len(support)),
        tr("Margin"): _NONE if margin is None else short(margin),
        tr("measured in"): _NONE if margin is None else measured_in,
        tr("Right in training"): _share(right),
        tr("Right held out"): "…" if held_out is None else _share(held_out),
    }


def _share(share: float) -> str:
    return _NONE if math.isnan(share) else f"{percent(share)}%"


class ComparisonView(Chart[Boundaries]):
    def __init__(self, figure: Figure, style: Style, *, for_print: bool = False) -> None:
        super().__init__(figure, style, for_print=for_print)
        self.pinned: Scene | None = None
        self.held_out = HeldOut()
        self._study = Study()
        self._scene, self.boundaries = Scene(self._study), Boundaries()
        self._traced: tuple[object, Outline] = (None, NOTHING)  # only the recipe touches it
        self._pinned_ink = Ink(style.accent, 1.25 * style.line_width, _DASHES)
        self._live_ink = Ink(style.ink, style.line_width)
        self._table_cell = Bbox.unit()
        self._table = Layer(self._paint_table, self._table_pixels, is_quick=not for_print)
        self.axes.add_artist(self._table)

    def title(self) -> str:
        return tr("Pinned and live boundaries")

    def caption(self) -> str:
        return "; ".join(" ".join(row) for row in self.rows())

    def rows(self) -> list[tuple[str, ...]]:
        return comparison_rows(self.pinned, self._scene, self.held_out)

    def place(self, cell: Bbox) -> None:
        depth = _TABLE_ROWS * _ROW_HEIGHT * self.style.font_size / POINTS_PER_INCH
        wide, high = cell.size * self.figure.get_size_inches()
        if wide > WIDE * high:
            middle, low = (cell.x0 + cell.x1) / 2, cell.y1 - min(depth / high, 1) * cell.height
            self._table_cell = Bbox.from_extents(middle, low, cell.x1, cell.y1)
            super().place(Bbox.from_extents(cell.x0, cell.y0, middle, cell.y1))
            return
        split = cell.y0 + min(depth / self.figure.get_figheight(), 0.45 * cell.height)
        self._table_cell = Bbox.from_extents(cell.x0, cell.y0, cell.x1, split)
        super().place(Bbox.from_extents(cell.x0, split, cell.x1, cell.y1))

    def recipe(self) -> Recipe[Boundaries]:
        box, pinned, at_rest = self.box_under(1), self.pinned, PRINT if self.for_print else FULL

        def work(scene: Scene, progress: Progress) -> Boundaries:
            window = filling(scene.study.limits, box)

            def boundary(of: Scene | None, is_draft: bool) -> Outline:
                if of is None or of.classifier is None:
                    return NOTHING
                f, noise = of.classifier.function, noise_in(of.classifier)
                size, detail = (box.width, box.height), DRAFT if is_draft else at_rest
                return DecisionGrid.of(f, window, size, detail, noise, progress).curve(0)

            # The pinned boundary is traced again only for another window, as in a pan.
            asked = (pinned, window, box)
            if self._traced[0] not in ((asked, False), (asked, scene.is_draft)):
                self._traced = (asked, scene.is_draft), boundary(pinned, scene.is_draft)
            return Boundaries(self._traced[1], boundary(scene, scene.is_draft))

        return work

    def show(self, scene: Scene, picture: Boundaries) -> None:
        self._scene, self.boundaries = scene, picture
        self.follow(scene.study)

    def follow(self, study: Study) -> bool:
        before, self._study = self._study, study
        self.arrange()
        return study.dataset is not before.dataset or study.limits != before.limits

    def live_artists(self) -> Iterable[Artist]:
        return [*super().live_artists(), self._table]

    def places(self) -> Floats:
        return self.to_places(self._study.dataset.points)

    def arrange(self) -> None:
        box, dataset = self.box_under(1), self._study.dataset
        window = filling(self._study.limits, box)
        entries = [
            Entry(Key(self._pinned_ink, tr("pinned")), self.boundaries.pinned.vertices),
            Entry(Key(self._live_ink, tr("live")), self.boundaries.live.vertices),
            *class_entries(dataset.points, dataset.labels, dataset.class_names, self.style),
        ]
        keys = keys_drawn(entries, Box(*window))
        if len(in_rows(keys, self.small_type, box.width)) > 1:
            keys = [key for key in keys if not key.series]
        step = self.tick_step(window.right - window.left, box.width, 5)
        frame = Backdrop(
            dataset.feature_names[0],
            dataset.feature_names[1],
            self.level_ticks(window.left, window.right, box, step),
            self.side_ticks(window.bottom, window.top, box, step),
            in_rows(keys, self.small_type, box.width)[:1],
        )
        self.set_frame(box, window, frame)

    def paint(self, pen: Pen) -> None:
        places = self.places()
        self.paint_points(pen, places, self._study.dataset.labels, len(places))
        pinned, live = self.boundaries
        pen.stroke(self.to_places(live.vertices), self._live_ink, live.codes)
        pen.stroke(self.to_places(pinned.vertices), self._pinned_ink, pinned.codes)

    def _table_pixels(self) -> Bbox:
        return self._table_cell.transformed(self.figure.transFigure)

    def _paint_table(self, pen: Pen) -> None:
        style, rows = self.style, self.rows()
        whole, depth = self._table_cell.size * self.figure.get_size_inches() * POINTS_PER_INCH
        height = depth / (max(len(rows), _TABLE_ROWS) + 0.3)
        edge = style.font_size / 2
        room = max(whole - 2 * edge, 1)
        size = min(style.font_size, height / _TIGHTEST_ROW, room / _TABLE_WIDTH)
        widths = (_NAME_SHARE * room, *[(1 - _NAME_SHARE) * room / 2] * 2)
        for number, row in enumerate(rows):
            x, y = edge, depth - (number + 0.5) * height
            colours = style.muted, style.ink if number else style.accent, style.ink
            for text, width, colour in zip(row, widths, colours, strict=True):
                pen.text(x, y, elided(text, size, width - size / 3), size, colour)
                x += width
            if number in (0, len(rows) - 3):
                under = [(edge, y - height / 2), (edge + room, y - height / 2)]
                pen.stroke(under, Ink(style.rule, 0.75, is_crisp=True))
