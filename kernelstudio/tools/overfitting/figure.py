"""A pinned solution beside the live one: both boundaries, and a table of their figures."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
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
from kernelstudio.figures.contours.on_slice import on_slice
from kernelstudio.figures.drawing.cell_chart import percent
from kernelstudio.figures.drawing.chart import Backdrop, Chart
from kernelstudio.figures.drawing.legend import Key, LegendEntry, in_rows, keys_drawn
from kernelstudio.figures.drawing.pen import (
    POINTS_PER_INCH,
    Box,
    Ink,
    Pen,
    PenArtist,
    elided,
)
from kernelstudio.figures.drawing.point_looks import PointLooks, legend_names
from kernelstudio.figures.original.sketch import WIDE
from kernelstudio.figures.original.view import filling
from kernelstudio.figures.theme import UNLABELLED, Style
from kernelstudio.figures.view import Recipe
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.training_set import training_rows
from kernelstudio.learning.kernels.kernels import Linear
from kernelstudio.learning.models.model import PENALTY
from kernelstudio.learning.progress import Progress
from kernelstudio.notation import margin_factor
from kernelstudio.numerals import short
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Limits, Study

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


def comparison_rows(
    pinned: SolvedStudy | None, live: SolvedStudy, held_out: HeldOut
) -> list[tuple[str, ...]]:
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


def _column(
    solved: SolvedStudy | None, held_out: float | None
) -> tuple[dict[str, str], dict[str, str]]:
    """The settings, and what came of them."""
    if solved is None:
        return {}, {}
    settings, trained = solved.study.settings, solved.trained if solved.classifier else None
    used = (
        *(p for p in settings.model_kind.parameters if p is PENALTY),
        *settings.kernel_kind.parameters,
    )
    space = settings.formula if settings.kernel_kind.is_typed else tr(settings.kernel_kind.title)
    setup = {tr("Model"): tr(settings.model_kind.title), tr("Kernel or lift"): space}
    setup |= {tr(each.label): short(settings.values[each.name]) for each in used}
    margin = solved.solution.margin if solved.solution else None
    support = trained.support_vectors if trained and solved.fit and solved.fit.is_sparse else None
    right = math.nan
    if trained and trained.fits:
        # Of the same rows as the cross-validated score, or the two could not be compared.
        right = 1 - float(trained.is_wrong[training_rows(trained.dataset)].mean())
    is_linear = solved.solution and isinstance(solved.solution.kernel, Linear)
    measured_in = tr("original space") if is_linear else tr("feature space")
    return setup, {
        tr("Support vectors"): _NONE if support is None else short(len(support)),
        tr("Margin"): _NONE if margin is None else short(margin_factor() * margin),
        tr("measured in"): _NONE if margin is None else measured_in,
        tr("Right in training"): _share(right),
        tr("Cross-validated"): "…" if held_out is None else _share(held_out),
    }


def _window(study: Study, box: Box) -> Limits:
    return filling(study.limits, box) if study.has_equal_scales else study.limits


def _share(share: float) -> str:
    return _NONE if math.isnan(share) else f"{percent(share)}%"


class ComparisonView(Chart[Boundaries]):
    def __init__(self, figure: Figure, style: Style, *, for_print: bool = False) -> None:
        super().__init__(figure, style, for_print=for_print)
        self.pinned: SolvedStudy | None = None
        self.held_out = HeldOut()
        self._study = Study()
        self._solved, self.boundaries = SolvedStudy(self._study), Boundaries()
        self._traced: tuple[object, Outline] = (None, NOTHING)  # only the recipe touches it
        self._pinned_ink = Ink(style.accent, 1.25 * style.line_width, _DASHES)
        self._live_ink = Ink(style.ink, style.line_width)
        self._table_cell = Bbox.unit()
        self._table = PenArtist(self._paint_table, self._table_pixels, is_quick=not for_print)
        self.axes.add_artist(self._table)

    def title(self) -> str:
        return tr("Pinned and live boundaries")

    def caption(self) -> str:
        return "; ".join(" ".join(row) for row in self.rows())

    def rows(self) -> list[tuple[str, ...]]:
        return comparison_rows(self.pinned, self._solved, self.held_out)

    def place(self, cell: Bbox) -> None:
        depth = _TABLE_ROWS * _ROW_HEIGHT * self.style.font_size / POINTS_PER_INCH
        wide, high = cell.size * self.figure.get_size_inches()
        if wide > WIDE * high:
            # The table takes more than half where its type may not shrink.
            least = (_TABLE_WIDTH * self.style.allowed(0) + self.style.font_size) / POINTS_PER_INCH
            middle = cell.x1 - min(max(least / wide, 0.5), 0.65) * cell.width
            low = cell.y1 - min(depth / high, 1) * cell.height
            self._table_cell = Bbox.from_extents(middle, low, cell.x1, cell.y1)
            super().place(Bbox.from_extents(cell.x0, cell.y0, middle, cell.y1))
            return
        split = cell.y0 + min(depth / self.figure.get_figheight(), 0.45 * cell.height)
        self._table_cell = Bbox.from_extents(cell.x0, cell.y0, cell.x1, split)
        super().place(Bbox.from_extents(cell.x0, split, cell.x1, cell.y1))

    def recipe(self) -> Recipe[Boundaries]:
        box, pinned, at_rest = self.box_under(1), self.pinned, PRINT if self.for_print else FULL

        def work(solved: SolvedStudy, progress: Progress) -> Boundaries:
            window, plane = _window(solved.study, box), solved.study.slice

            def boundary(of: SolvedStudy | None, is_draft: bool) -> Outline:
                if of is None or of.trained is None or of.study.slice.columns != plane.columns:
                    return NOTHING
                pair = solved.machine.pair if solved.machine else None
                machine = of.trained.machine(pair)
                if (fit := machine.solution.classifier) is None or pair not in (None, machine.pair):
                    return NOTHING
                f, noise = on_slice(of.study.slice, fit.function), noise_in(fit)
                size, detail = (box.width, box.height), DRAFT if is_draft else at_rest
                return DecisionGrid.of(f, window, size, detail, noise, progress).curve(0)

            # The pinned boundary is traced again only for another window, as in a pan.
            asked = (pinned, window, box, plane.columns, solved.machine and solved.machine.pair)
            if self._traced[0] not in ((asked, False), (asked, solved.is_draft)):
                self._traced = (asked, solved.is_draft), boundary(pinned, solved.is_draft)
            return Boundaries(self._traced[1], boundary(solved, solved.is_draft))

        return work

    def show(self, solved: SolvedStudy, picture: Boundaries) -> None:
        self._solved, self.boundaries = solved, picture
        self.follow(solved.study)

    def follow(self, study: Study) -> bool:
        before, self._study = self._study, study
        self.arrange()
        return study.dataset is not before.dataset or study.limits != before.limits

    def live_artists(self) -> Iterable[Artist]:
        return [*super().live_artists(), self._table]

    def places(self) -> Floats:
        places, is_test = self.to_places(self._study.places), self._study.dataset.is_test
        return places if is_test is None else np.where(is_test[:, None], np.nan, places)

    def arrange(self) -> None:
        box, dataset = self.box_under(1), self._study.dataset
        window, columns = _window(self._study, box), self._study.slice.columns
        entries = [
            LegendEntry(Key(self._pinned_ink, tr("pinned")), self.boundaries.pinned.vertices),
            LegendEntry(Key(self._live_ink, tr("live")), self.boundaries.live.vertices),
        ]
        entries += self._looks().entries(self._study.places)
        names = [
            dataset.feature_names[column] for column in columns or () if column is not None
        ] + ["", ""]
        keys = keys_drawn(entries, Box(*window))
        if len(in_rows(keys, self.small_type, box.width)) > 1:
            keys = [key for key in keys if key.class_index is None]
        step = self.tick_step(window.right - window.left, box.width, 5)
        rise = self.tick_step(window.top - window.bottom, box.height, 5)
        rise = step if self._study.has_equal_scales else rise
        frame = Backdrop(
            names[0],
            names[1],
            self.level_ticks(window.left, window.right, box, step),
            self.side_ticks(window.bottom, window.top, box, rise),
            in_rows(keys, self.small_type, box.width)[:1],
        )
        self.set_frame(box, window, frame)

    def _looks(self) -> PointLooks:
        dataset = self._study.dataset
        classes = np.full(len(dataset), UNLABELLED) if dataset.classes is None else dataset.classes
        return PointLooks(self.style, classes, legend_names(dataset))

    def paint(self, pen: Pen) -> None:
        self.paint_points(pen, self.places(), self._looks())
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
        size = style.allowed(min(style.font_size, height / _TIGHTEST_ROW, room / _TABLE_WIDTH))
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
