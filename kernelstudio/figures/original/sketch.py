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
from kernelstudio.learning.data.scaling import Scaler
from kernelstudio.learning.kernels.decision_functions import DecisionFunction
from kernelstudio.learning.models.fit import Classifier
from kernelstudio.learning.models.plot import Case
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.study import Limits

# The names of the colours that a sketch may take from the `Style`.
Colour = Literal["ink", "muted", "accent", "good", "alert", "positive", "negative"]
MarkKind = Literal[
    "mistake", "on-margin", "inside", "chosen", "handle", "probe", "above-0", "below-0"
]

# The detail is low, because a tool may draw thirty pictures at once, or an animation.
SKETCH_DETAIL = Detail(2.0, 2e6, 64)
# On a page this many times wider than it is high, the sketch goes beside its chart, not above it.
WIDE = 1.2


class PlotArea(NamedTuple):
    """The part of the plane that a picture shows. A point in it is written as x1 + i·x2."""

    window: Limits
    size: tuple[float, float] = (0.0, 0.0)  # in typographic points; a graph has none of its own
    # If the window is in standardised units, these convert it back to the user's units.
    centre: tuple[float, ...] = (0.0, 0.0)
    spread: tuple[float, ...] = (1.0, 1.0)

    def standardised(self, scaler: Scaler) -> "PlotArea":
        corners = scaler(np.reshape(self.window, (2, 2)).T)
        window = Limits(*corners.T.ravel().tolist())
        return PlotArea(window, self.size, tuple(scaler.centre), tuple(scaler.spread))

    @property
    def is_standardised(self) -> bool:
        return self != PlotArea(self.window, self.size)

    def in_users_units(self, points: Floats) -> Floats:
        return np.asarray(points * self.spread + self.centre)

    def grid(
        self, function: DecisionFunction, noise: float, progress: Progress = unwatched
    ) -> DecisionGrid:
        return DecisionGrid.of(function, self.window, self.size, SKETCH_DETAIL, noise, progress)

    def sampled(self, classifier: Classifier, progress: Progress) -> DecisionGrid:
        return self.grid(classifier.function, noise_in(classifier), progress)

    @property
    def middle(self) -> complex:
        left, right, bottom, top = self.window
        return complex(left + right, bottom + top) / 2

    @property
    def units(self) -> Floats:
        """The length in the plane that one typographic point covers, across and up."""
        left, right, bottom, top = self.window
        return np.array([(right - left) / self.size[0], (top - bottom) / self.size[1]])

    def nearest(self, place: complex) -> complex:
        left, right, bottom, top = self.window
        return complex(min(max(place.real, left), right), min(max(place.imag, bottom), top))

    def rounded(self, place: complex) -> complex:
        """Rounds a place to the precision with which the mouse can point."""
        across, up = (math.ceil(-math.log10(unit)) for unit in self.units.tolist())
        return complex(round(place.real, across), round(place.imag, up))

    def shows(self, place: complex) -> bool:
        return self.nearest(place) == place


class Stroke(NamedTuple):
    outline: Outline
    colour: Colour = "ink"
    width: float = 1.0  # in the style's line widths
    dashes: tuple[float, ...] = ()
    opacity: float = 1.0
    name: str = ""  # its label in the legend


class Mark(NamedTuple):
    kind: MarkKind
    points: Floats
    name: str = ""  # its label in the legend
    labels: tuple[str, ...] = ()  # written beside the points
    shares: Floats | None = None  # each marker's area, as a share of the full area


class Graph(NamedTuple):
    """The axes and the points' places, for a sketch whose axes are not its two features."""

    names: tuple[str, str]
    places: Floats  # of the points; NaN for one that is not drawn


@dataclass(frozen=True, eq=False)
class Sketch:
    dataset: Dataset
    area: PlotArea
    regions: tuple[Outline, ...] = ()  # the positive one, then the negative
    strokes: tuple[Stroke, ...] = ()
    marks: tuple[Mark, ...] = ()
    featured: Indices | None = None  # if given, the other points fade
    rows: Indices | None = None  # each point's row in the study, which gives its number
    shading: Shading | None = None
    graph: Graph | None = None
    note: str = ""  # how to read it, for the view's caption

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
    """Returns a curve over `xs` for each row of `heights`."""
    rows = np.atleast_2d(heights)
    codes = np.full(rows.shape, Path.LINETO, np.uint8)
    codes[:, 0] = Path.MOVETO
    return Outline(np.column_stack([np.tile(xs, len(rows)), rows.ravel()]), codes.ravel())
