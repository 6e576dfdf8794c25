"""A height axis that is linear between the margins and logarithmic beyond them."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from kernelstudio.figures.drawing.ticks import Tick
from kernelstudio.figures.lifted.embedding import Embedding, EmbeddingKind
from kernelstudio.learning.arrays import Floats
from kernelstudio.numerals import short
from kernelstudio.solved_study import SolvedStudy

# If a point is this many margins from the plane, a linear axis makes the margin too thin to see.
FARTHEST = 8.0
TICK_GAP = 0.16  # the least gap between ticks, where the box is 2 high


def squeezed(heights: ArrayLike, knee: float) -> Floats:
    shares = np.divide(heights, knee)
    drawn: Floats = knee * (shares.clip(-1, 1) + np.sign(shares) * np.log(abs(shares).clip(1)))
    return drawn


def can_compress(solved: SolvedStudy, embedding: Embedding) -> bool:
    """Whether the height axis may be compressed.

    The height must be f, and the surface must not have a simple shape that compression would bend.
    """
    settings, fit = solved.study.settings, solved.fit
    return (
        embedding.kind in (EmbeddingKind.SURFACE, EmbeddingKind.PROJECTION)
        and settings.task.needs_classes
        and not (settings.is_lift or settings.kernel_kind.is_linear)
        and embedding.plane is not None
        and bool(fit and fit.levels)
    )


def has_tall_peaks(embedding: Embedding) -> bool:
    plane = embedding.plane
    return plane is not None and bool((np.abs(plane(embedding.points)) > FARTHEST).any())


def compressed(embedding: Embedding) -> Embedding:
    """Returns the embedding with compressed heights, which are measured from the plane.

    The plane and the margins stay horizontal, and keep their distances.
    """
    plane, on_grid = embedding.plane, embedding.on_grid
    assert plane is not None
    knee, level = 1 / float(plane.normal[2]), float(plane(np.zeros(3)))

    def drawn(positions: Floats) -> Floats:
        return np.stack([*positions[:2], squeezed(positions[2] + level * knee, knee)])

    across, deep, height = embedding.names
    return replace(
        embedding,
        names=(across, deep, "f(x)/‖w‖" if embedding.is_feature_space else height),
        points=drawn(embedding.points.T).T,
        on_grid=on_grid and (lambda xs, ys: drawn(on_grid(xs, ys))),
        plane=replace(plane, anchor=np.zeros(3), level=0.0),
        in_sight=drawn(embedding.in_sight.T).T,
        knee=knee,
    )


def compressed_ticks(low: float, high: float, knee: float) -> tuple[Tick, ...]:
    """Returns ticks at round heights, placed from −1 to 1. Powers of ten are chosen first."""
    first = math.floor(math.log10(knee))
    powers = [sign * 10.0**power for power in range(first, first + 30) for sign in (1, -1)]
    values = [0.0, *powers, *(3 * power for power in powers)]
    places = 2 * (squeezed(values, knee) - low) / (high - low) - 1
    kept: list[Tick] = []
    for place, value in zip(places.tolist(), values, strict=True):
        if abs(place) <= 1 and all(abs(place - tick.value) > TICK_GAP for tick in kept):
            kept.append(Tick(place, short(value)))
    return tuple(sorted(kept))
