"""The arrays of the original-space view, which the solver thread works out.

Every place is on the study's slice, in the user's units. A class is given by its index, and None
stands for no class.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from kernelstudio.display import Layer
from kernelstudio.figures.contours.decision_grid import (
    NOTHING,
    DecisionGrid,
    Detail,
    Outline,
    noise_in,
)
from kernelstudio.figures.drawing.extents import OWN_EXTENTS, Extents
from kernelstudio.figures.original.colour_scale import ColourScale, value_scale
from kernelstudio.learning.analysis.agreement import Agreement
from kernelstudio.learning.analysis.on_slice import on_slice
from kernelstudio.learning.arrays import NO_INDICES, Floats, Indices, Mask
from kernelstudio.learning.kernels.decision_functions import DecisionFunction
from kernelstudio.learning.models.fit import Fit
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.training import Machine, Pair, TrainedModel
from kernelstudio.study import Limits, Study

# How far a line must reach from its point to show beyond the ring, in marker sizes.
RING_REACH = 1.3


class Stems(NamedTuple):
    """Lines that show the slack or the residual of some points."""

    points: Indices
    feet: Floats  # where each line ends
    visible: Floats  # places along those lines that reach beyond their rings


class Overlap(NamedTuple):
    """Two convex hulls and a point in both, which show that no line separates the classes."""

    hulls: dict[int | None, Floats]
    common: Floats  # a point in both


class Hulls(NamedTuple):
    corners: dict[int | None, Floats]
    nearest: Floats  # the ends of the shortest segment between them
    is_reduced: bool


class MarginGeometry(NamedTuple):
    """The geometry of a straight boundary. Right angles and lengths are in the model's units."""

    layers: frozenset[Layer]  # the layers that the user chose and that can be drawn
    foot: Floats  # a place on the boundary
    along: Floats  # the boundary's direction
    across: Floats  # the step along w that adds 1 to f
    w: Floats
    levels: tuple[float, ...]
    margin: float  # 1/‖w‖
    spellings: tuple[str, ...]  # ways to write f: first in the axes' names and units, then shorter
    hulls: Hulls | None


class Shading(NamedTuple):
    scale: ColourScale
    bands: tuple[Outline, ...]  # one for each of its colours


class Ground(NamedTuple):
    """A class's region, given as all of the window that the other class's region does not cover."""

    class_index: int | None
    window: Limits


class Marks(NamedTuple):
    """The rows of the dataset that get a ring, a cross or a diamond."""

    on_margin: Indices = NO_INDICES
    inside: Indices = NO_INDICES  # support vectors with slack
    mistakes: Indices = NO_INDICES  # misclassified points or outliers, including test points
    blamed: Indices = NO_INDICES


@dataclass(frozen=True)
class Sampler:
    """The study and model that a picture shows, and how finely the picture is to be drawn."""

    study: Study
    trained: TrainedModel
    window: Limits
    units: Floats  # the length that one typographic point covers, across and up
    marker_size: float
    detail: Detail
    progress: Progress
    # set for a grid's panel during a drag, which has no time for slack lines
    is_sketch: bool = False
    extents: Extents = OWN_EXTENTS

    @property
    def size(self) -> tuple[float, float]:
        (left, right, bottom, top), (across, up) = self.window, self.units.tolist()
        return (right - left) / across, (top - bottom) / up

    def on_slice(self, function: DecisionFunction) -> DecisionFunction:
        return on_slice(self.study.slice, function)

    def grid(self, fit: Fit, f: DecisionFunction | None = None, cost: float = 0) -> DecisionGrid:
        """Samples the fit's function over the window, or `f`, which is already on the slice."""
        f = f or self.on_slice(fit.function)
        noise = noise_in(fit)
        return DecisionGrid.of(f, self.window, self.size, self.detail, noise, self.progress, cost)

    def is_beyond_ring(self, steps: Floats) -> Mask:
        return np.asarray(np.hypot(*(steps / self.units).T) > RING_REACH * self.marker_size)


@dataclass(frozen=True, eq=False)
class OriginalPicture:
    regions: dict[int | None, Outline] = field(default_factory=dict)
    tinted: dict[int | None, Floats] = field(default_factory=dict)  # some places in each region
    shading: Shading | None = None
    ground: Ground | None = None  # it is not among the `regions`
    ties: Outline = NOTHING
    borders: Outline = NOTHING  # between the regions of several classes
    boundary: Outline = NOTHING  # where one f is 0; or the curve of a regression
    margins: dict[int | None, Outline] = field(default_factory=dict)  # or a tube's edges
    tube: Outline = NOTHING
    contours: dict[int, Outline] = field(default_factory=dict)  # by the sign of their level
    slack: Stems | None = None
    residuals: Stems | None = None
    overlap: Overlap | None = None
    geometry: MarginGeometry | None = None
    marks: Marks = field(default_factory=Marks)
    agreement: Agreement | None = None  # how well the background matches the predictions
    shows_one_pair: bool = False  # set if only one of several binary classifiers is shown
    only_rows: Indices | None = None  # the rows of the pair in focus, if the others are left out
    is_too_fine: bool = False  # some point does not show inside its own region
    has_plateau: bool = False  # f is 0, to within rounding, over some area
    has_gaps: bool = False  # f has no value over some area
    # The machine whose boundary is drawn, with its f, and what the picture was made from.
    machine: Machine | None = None
    grid: DecisionGrid | None = None
    sampler: Sampler | None = None

    @property
    def is_withheld(self) -> bool:
        """Whether the model's regions and lines are left out, because they would mislead."""
        return self.agreement is not None and self.agreement.misleads

    @property
    def hulls(self) -> dict[int | None, Floats]:
        if self.geometry and self.geometry.hulls:
            return self.geometry.hulls.corners
        return self.overlap.hulls if self.overlap else {}


def shaded(grid: DecisionGrid, scale: ColourScale, levels: Floats | None = None) -> Shading:
    """Returns the bands of f, one for each colour of the scale.

    `levels` are the values of f at the scale's edges, if they are not the edges themselves.
    """
    edges = [-np.inf, *(scale.edges if levels is None else levels), np.inf]
    return Shading(scale, tuple(map(grid.band, edges[:-1], edges[1:])))


def shaded_by_f(
    sampler: Sampler, grid: DecisionGrid, fit: Fit, pair: Pair | None
) -> Shading | None:
    """Returns the layer that shades by f, or None if it is off or f is constant.

    It has the colours of the pair's classes, on a scale that spans f at the points.
    """
    if not sampler.study.shows("shading") or fit.is_flat:
        return None
    scale = value_scale("f(x)", sampler.extents.covering("f", fit.decision), "signed")
    return shaded(grid, scale._replace(kind="decision", pair=pair) if pair else scale)
