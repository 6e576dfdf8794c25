"""Whether the grid is too coarse to show each point in the region that the model gives it."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from kernelstudio.figures.contours.decision_grid import DecisionGrid
from kernelstudio.figures.original.picture import Sampler
from kernelstudio.learning.arrays import Floats, Indices, Mask

# How far a point may seem to lie across the boundary, in typographic points: about a pixel.
LEEWAY = 0.75

_ANGLES = np.pi / 4 * np.array([0, 4, 2, 6, 1, 5, 3, 7])
_COMPASS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


@lru_cache(maxsize=8)
def _probes(marker_size: float, across: float, up: float) -> Floats:
    """Returns two sets of offsets from a point: within `LEEWAY`, and just beyond its marker."""
    near = np.vstack([(0, 0), LEEWAY * _COMPASS])
    far = (marker_size / 2 + LEEWAY) * np.resize(_COMPASS, near.shape)
    offsets: Floats = np.array([near, far]) * (across, up)
    return offsets


def _in_window(sampler: Sampler, places: Floats) -> Mask:
    (left, right, bottom, top), (x1, x2) = sampler.window, places.T
    return np.asarray((x1 > left) & (x1 < right) & (x2 > bottom) & (x2 < top))


def hides_a_region(sampler: Sampler, grid: DecisionGrid, places: Floats, decision: Floats) -> bool:
    """Whether some point is drawn outside its own region, or its marker covers that region."""
    counts = _in_window(sampler, places) & (np.abs(decision) > grid.noise)
    signs = np.sign(decision[counts])
    return _never_shows(
        sampler,
        places.compress(counts, axis=0),
        lambda probes, which: signs[which] * grid.at(probes) > grid.noise,
    )


def hides_a_winner(sampler: Sampler, grids: list[DecisionGrid]) -> bool:
    trained, places = sampler.trained, sampler.study.places
    counts = _in_window(sampler, places)
    predicted = trained.predicted[counts]

    def shows(probes: Floats, which: Indices) -> Mask:
        drawn = trained.answers(np.array([grid.at(probes) for grid in grids]))
        return np.asarray(drawn == predicted[which])

    return _never_shows(sampler, places[counts], shows)


def _never_shows(
    sampler: Sampler, places: Floats, shows: Callable[[Floats, Indices], Mask]
) -> bool:
    """Whether, for some point, all the near probes or all the far probes miss the point's region.

    `shows` takes probes and the indices of their points, and says which are in the right region.
    """
    offsets, count = _probes(sampler.marker_size, *sampler.units.tolist()), len(places)
    # The first probe of each set settles the matter for most points.
    probes = (places + offsets[:, :1]).reshape(-1, 2)
    missed = (~shows(probes, np.arange(2 * count) % count)).nonzero()[0]
    if not len(missed):
        return False
    sets, points = np.divmod(missed, count)
    probes = places[points, None] + offsets[sets, 1:]
    found = shows(probes.reshape(-1, 2), points.repeat(len(_COMPASS)))
    return not found.reshape(len(points), -1).any(axis=1).all()
