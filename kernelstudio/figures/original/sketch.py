"""What a tool draws over the points, as plain arrays that any thread may work out."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from matplotlib.path import Path

from kernelstudio.figures.contours.decision_grid import DecisionGrid, Detail, Outline, noise_in
from kernelstudio.figures.original.picture import Shading
from kernelstudio.figures.theme import MARGIN_DASHES
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.models.fit import Classifier
from kernelstudio.learning.models.plot import Case
from kernelstudio.learning.progress import Progress
from kernelstudio.study import Limits

# Of the `Style`.
Colour = Literal["ink", "muted", "accent", "good", "alert", "positive", "negative"]
MarkKind = Literal["mistake", "on-margin", "inside", "chosen", "working", "handle", "probe"]

# A tool's picture is small, and may be one of thirty or a frame of a film.
SKETCH_DETAIL = Detail(2.0, 2e6, 64)
# On a page this many times as wide as it is high, the picture gains by standing beside the rest.
WIDE = 1.2


class Sight(NamedTuple):
    """The part of the plane that a picture shows, and its size in typographic points."""

    window: Limits
    size: tuple[float, float]

    def sampled(self, classifier: Classifier, progress: Progress) -> DecisionGrid:
        noise = noise_in(classifier)
        return DecisionGrid.of(classifier.function, *self, SKETCH_DETAIL, noise, progress)

    @property
    def centre(self) -> complex:
        left, right, bottom, top = self.window
        return complex(left + right, bottom + top) / 2

    @property
    def span(self) -> float:
        """The length of the shorter side."""
        left, right, bottom, top = self.window
        return min(right - left, top - bottom)

    def nearest(self, place: complex) -> complex:
        left, right, bottom, top = self.window
        return complex(min(max(place.real, left), right), min(max(place.imag, bottom), top))

    def rounded(self, place: complex) -> complex:
        """Without the digits that are finer than the mouse can point."""
        digits = math.ceil(-math.log10(self.span / 300))
        return complex(round(place.real, digits), round(place.imag, digits))

    def shows(self, place: complex) -> bool:
        return self.nearest(place) == place


class Stroke(NamedTuple):
    outline: Outline
    colour: Colour = "ink"
    width: float = 1.0  # in the style's line widths
    dashes: tuple[float, ...] = ()
    opacity: float = 1.0
    name: str = ""  # in the key


class Mark(NamedTuple):
    kind: MarkKind
    points: Floats
    name: str = ""  # in the key


class Graph(NamedTuple):
    """Axes other than the two features, each with a scale of its own."""

    names: tuple[str, str]
    places: Floats  # of the points; NaN for one that is not drawn


@dataclass(frozen=True, eq=False)
class Sketch:
    dataset: Dataset
    window: Limits
    regions: tuple[Outline, ...] = ()  # the positive one, then the negative
    strokes: tuple[Stroke, ...] = ()
    marks: tuple[Mark, ...] = ()
    featured: Indices | None = None  # if given, the other points fade
    rows: Indices | None = None  # the points' places in the study, if those are to number them
    shading: Shading | None = None
    graph: Graph | None = None

    @property
    def places(self) -> Floats:
        return self.graph.places if self.graph else self.dataset.points

    @property
    def axis_names(self) -> tuple[str, ...]:
        return self.graph.names if self.graph else self.dataset.feature_names


def regions(sampled: DecisionGrid) -> tuple[Outline, ...]:
    return sampled.region(1), sampled.region(-1)


def margins(sampled: DecisionGrid, colour: Colour) -> tuple[Stroke, ...]:
    return tuple(Stroke(sampled.margin(side), colour, 0.7, MARGIN_DASHES) for side in (1, -1))


def rings(dataset: Dataset, classifier: Classifier) -> tuple[Mark, ...]:
    return (
        Mark("on-margin", dataset.points[classifier.cases == Case.ON_MARGIN]),
        Mark("inside", dataset.points[classifier.cases == Case.INSIDE]),
    )


def spokes(hub: Floats, ends: Floats) -> Outline:
    vertices = np.repeat(ends, 2, axis=0)
    vertices[::2] = hub
    return Outline(vertices, np.tile(np.array([Path.MOVETO, Path.LINETO], np.uint8), len(ends)))


def curves(xs: Floats, heights: Floats) -> Outline:
    """A curve over `xs` for each row of `heights`."""
    rows = np.atleast_2d(heights)
    codes = np.full(rows.shape, Path.LINETO, np.uint8)
    codes[:, 0] = Path.MOVETO
    return Outline(np.column_stack([np.tile(xs, len(rows)), rows.ravel()]), codes.ravel())
