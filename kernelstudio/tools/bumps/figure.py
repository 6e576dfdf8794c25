"""Draws f as a sum of its terms: as shading on the plane, and as curves along a line."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kernelstudio.explain.workings import noise_in_f
from kernelstudio.figures.contours.decision_grid import DecisionGrid, noise_in
from kernelstudio.figures.original.background import background_of
from kernelstudio.figures.original.colour_scale import value_scale
from kernelstudio.figures.original.picture import shaded
from kernelstudio.figures.original.sketch import (
    Colour,
    Graph,
    PlotArea,
    Sketch,
    Stroke,
    curves,
)
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.on_slice import on_slice
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.kernels.decision_functions import DecisionFunction
from kernelstudio.learning.progress import Progress
from kernelstudio.numerals import short
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Limits
from kernelstudio.tools.bumps.maths import Terms, coefficient_symbol, term_symbol

# More curves than this would hide the sum, so only the largest terms get one.
MOST_CURVES = 200
SAMPLES = 300
# Terms can be thousands of times as high as f. They get this many of its spans, above and below.
ROOM_FOR_TERMS = 1.0
# A gap of this share of the picture's height can be seen.
VISIBLE = 2e-3
# The dashes of f itself, where the sum differs from it. Plain dashes would mean a margin line.
_F_DASHES = (6, 2, 1, 2)


class Choice(NamedTuple):
    added: int  # how many of the terms, at most
    height: float | None  # of the line on the plane; None is that of the largest term's point
    selection: tuple[int, ...]


class Bumps:
    """The pictures and words for a partial sum of f, in the user's units.

    It shows the chosen binary classifier if there are several. Any thread may build it.
    """

    def __init__(
        self, solved: SolvedStudy, choice: Choice, area: PlotArea, progress: Progress
    ) -> None:
        assert solved.trained and solved.machine and solved.fit
        self._trained, self._pair, self._fit = solved.trained, solved.machine.pair, solved.fit
        self._slice, self._task = solved.study.slice, solved.study.settings.task
        self._rows, self._places = solved.rows, solved.study.places[solved.rows]
        component = min(solved.study.view.component, len(solved.fit.functions) - 1)
        self.terms = Terms.of(solved.fit, component)
        self._name = "f" if self._task.predicts else solved.fit.columns()[component].label
        self._dataset = solved.fit.dataset
        if not self._task.needs_classes:
            self._dataset = replace(self._dataset, classes=None)
        self._added = self.terms.order[: choice.added]
        self._selected = np.flatnonzero(np.isin(solved.rows, choice.selection))
        self._sum = self.terms.partial_sum(len(self._added))
        self._b = self.terms.whole.b if abs(self.terms.whole.b) > noise_in_f(solved.fit) else 0.0
        self._notes: list[str] = []
        self._misleads = background_of(
            solved.study, solved.trained, solved.machine
        ).agreement.misleads

        has_plane = len(solved.trained.feature_columns) > 1
        window = area.window
        first = self._places[self.terms.order[0] if len(self.terms.order) else 0, 1]
        height = first if choice.height is None else choice.height
        self.height = float(np.clip(height, window.bottom, window.top))
        with np.errstate(all="ignore"):
            # A regression's curve is drawn in the view itself, and so are its terms.
            has_curve = not (has_plane or self._slice.is_line)
            self.has_line, self.needs_graph = (
                has_plane,
                not (has_curve and window.bottom < 0 < window.top),
            )
            self.graph = self._along_line(window)
            self.sketch = (
                self._on_plane(area, progress)
                if has_plane
                else replace(
                    self.graph,
                    area=area,
                    strokes=self.graph.strokes if has_curve else (),
                    graph=Graph(self._slice.names, self._places),
                )
            )
        self.text = "\n".join([self._count_text(), *self._selection_text(), *self._notes])

    @property
    def count(self) -> int:
        return len(self._added)

    def _on_plane(self, area: PlotArea, progress: Progress) -> Sketch:
        def sampled(function: DecisionFunction) -> DecisionGrid:
            function = on_slice(self._slice, function)
            return area.grid(function, noise_in(self._fit), progress)

        across = curves(np.array(area.window[:2]), np.full(2, self.height))
        line = Stroke(across, "muted", 1.2, (1, 1.4), name=tr("the chart's line"))
        bare = Sketch(
            self._dataset,
            area,
            strokes=(line,),
            featured=self._added,
            rows=self._rows,
            graph=Graph(self._slice.names, self._places),
            note=tr(
                "The chart shows the terms along the dotted line. Drag that line, or use the arrow"
                " keys. The faint points add no term to the sum."
            ),
        )
        if self._misleads:
            self._notes.append(
                tr("The sum is not shown in colour, because this 2-D slice would be misleading.")
            )
            return bare
        f, so_far = sampled(self.terms.f), sampled(self._sum)
        values, strokes = f.values[np.isfinite(f.values)], []
        if self._task.has_target:
            scale = value_scale(tr("sum"), values, "value")
        else:
            scale = value_scale(tr("sum"), values, "signed")
            strokes.append(Stroke(so_far.curve(0), name=tr("sum = 0")))
            if self.count < len(self.terms.order):
                strokes.append(Stroke(f.curve(0), "ink", 0.8, _F_DASHES, name=f"{self._name} = 0"))
        if self._task.needs_classes:  # in the colours of the classes
            scale = scale._replace(kind="probability", pair=self._pair)
        if len(self._selected) == 1 and self.terms.whole.weights[self._selected].any():
            term = sampled(self.terms.of_points(self._selected))
            ends = np.nan_to_num([np.nanmin(term.values), np.nanmax(term.values)])
            for level in np.linspace(ends[0], ends[1], 5)[1:-1]:
                strokes.append(
                    Stroke(term.curve(level), "accent", name=tr("selected point's term"))
                )
        return replace(bare, strokes=(*strokes, line), shading=shaded(so_far, scale))

    def _along_line(self, window: Limits) -> Sketch:
        terms, b, centres = self.terms, self._b, self._places[:, 0]
        # A narrow bump would slip between even samples, so each is sampled at its centre too.
        peaks = centres[np.append(terms.order[:MOST_CURVES], self._selected[:1])]
        xs = np.linspace(window.left, window.right, SAMPLES)
        xs = np.union1d(xs, peaks.clip(window.left, window.right))
        x = self._slice.inputs(np.column_stack([xs, 0 * xs + self.height]))

        def heights(indices: Indices) -> Floats:
            return terms.whole.weights[indices, None] * terms.similarities(indices, x)

        f, so_far, largest = terms.f(x), self._sum(x), heights(terms.order[:MOST_CURVES])
        is_classified, strokes = self._task.needs_classes, []
        drawn = largest[: self.count]
        is_positive = terms.whole.weights[self._added[:MOST_CURVES]] > 0
        colours: tuple[Colour, ...] = ("positive", "negative") if is_classified else ("good",) * 2
        for colour, rows in zip(colours, (drawn[is_positive], drawn[~is_positive]), strict=True):
            opacity = 0.8 if len(drawn) <= 20 else 0.45
            strokes.append(Stroke(curves(xs, rows), colour, 0.6, opacity=opacity, name=tr("term")))
        if b:
            strokes.append(Stroke(curves(xs, 0 * xs + b), "muted", 0.9, name="b"))
        strokes.append(Stroke(curves(xs, so_far), "ink", 1.5, name=tr("sum")))
        if self.count < len(terms.order):
            strokes.append(Stroke(curves(xs, f), "ink", 0.8, _F_DASHES, name=self._name))
        chosen = curves(xs, heights(self._selected[:MOST_CURVES]))
        strokes.append(Stroke(chosen, "accent", 1.5, name=tr("selected point's term")))

        low, high = _extent(f, np.array([0.0, b]))
        room = ROOM_FOR_TERMS * (high - low)
        least, most = _extent(largest, np.array([low, high]))
        low, high = max(least, low - room), min(most, high + room)
        low, high = _extent(so_far, np.array([low, high]))
        if not self.needs_graph:
            low, high = window.bottom, window.top
        if least < low or most > high:
            self._notes.append(tr("Some terms are too large to fit in the picture."))
        if len(self._added) > MOST_CURVES:
            self._notes.append(
                tr("Only the {most} largest terms are drawn.").format(most=MOST_CURVES)
            )
        if self.count == len(terms.order) and (np.abs(so_far - f) > VISIBLE * (high - low)).any():
            self._notes.append(
                tr("The terms are so large that rounding errors make their sum differ from f(x).")
            )
            strokes.append(Stroke(curves(xs, f), "ink", 0.8, _F_DASHES, name=self._name))
        across = self._slice.names[0]
        if self.has_line:
            across = tr("{across}, along the dotted line").format(across=across)
        room = 0.06 * (high - low)
        return Sketch(
            self._dataset,
            PlotArea(window._replace(bottom=low - room, top=high + room)),
            strokes=tuple(strokes),
            featured=self._added,
            rows=self._rows,
            graph=Graph((across, self._name), np.full_like(self._places, np.nan)),
        )

    def _count_text(self) -> str:
        return tr(
            "The sum now includes b = {b} and {count:,} of the {terms:,} terms {term}. The largest"
            " terms are added first."
        ).format(
            b=short(self._b),
            count=self.count,
            terms=len(self.terms.order),
            term=term_symbol(self._task),
        )

    def _selection_text(self) -> list[str]:
        if len(self._selected) != 1:
            return []
        (index,) = self._selected
        number, c = self._rows[index] + 1, self.terms.whole.weights[index]
        symbol = coefficient_symbol(self._task)
        if not c:
            return [
                tr("Point {number} has the coefficient {symbol} = 0, so it adds nothing.").format(
                    number=number, symbol=symbol
                )
            ]
        rank = int((self.terms.order == index).argmax()) + 1
        text = tr(
            "Point {number} has the coefficient {symbol} = {c}. Its term is number {rank:,} in"
            " order of size."
        )
        return [text.format(number=number, symbol=symbol, c=short(c), rank=rank)]


def _extent(*parts: Floats) -> tuple[float, float]:
    values = np.concatenate([part[np.isfinite(part)] for part in parts])
    low, high = float(values.min()), float(values.max())
    return (low, high) if high - low > 1e-100 else (low - 1, high + 1)
