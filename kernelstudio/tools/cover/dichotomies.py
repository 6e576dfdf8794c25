"""Decides which labellings a hyperplane separates, as monomials are added one by one.

By Gordan's theorem, either some w has yᵢ·w·φ(xᵢ) > 0 for every i, or the origin lies in the hull
of the yᵢφ(xᵢ). Each answer comes with that w or those weights, checked against rounding. What
double precision cannot settle is worked out again in long decimals.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext
from itertools import count, islice
from typing import NamedTuple, Self

import numpy as np

from kernelstudio.learning.analysis.exact_hulls import WORKING_DIGITS, Decimals, origin_in_hull
from kernelstudio.learning.arrays import EPSILON, Floats, Indices
from kernelstudio.learning.progress import Progress

# Points placed on a line or a circle lie on it only to within rounding. A feature that adds less
# than this share of its length adds nothing, and hulls that come this close may be touching.
TOUCHING = 1e-12
# They do touch if moving the points by this share of their size parts them by `_PARTED` or more.
_NUDGE, _PARTED = 1e-8, 1e-11


def monomials() -> Iterator[tuple[int, int]]:
    """Yields the powers of x1 and x2 in 1, x1, x2, x1², x1·x2, x2², x1³ and so on."""
    return ((degree - j, j) for degree in count() for j in range(degree + 1))


class Decision(NamedTuple):
    is_separable: bool
    blamed: int = 0  # how many points it takes to show that it is not


@dataclass(frozen=True, eq=False)
class Ladder:
    """A sequence of lifts into 0, 1, 2, … dimensions, each of which contains the one before.

    Monomials are nearly parallel as vectors, so `basis` holds orthonormal columns with the same
    spans. That changes no answer, as it is a linear change of coordinates in feature space.
    """

    ranks: Indices  # how many columns span the constant and the features of each dimension
    basis: Floats
    long_basis: Decimals
    nudged_basis: Floats

    @classmethod
    def of(cls, points: Floats, top: int, progress: Progress) -> Self:
        powers = list(islice(monomials(), top + 1))
        kept, basis = _orthonormal(points, powers, Decimal(TOUCHING), progress)
        sizes = np.abs(points) + np.median(np.abs(points), axis=0)
        nudges = _NUDGE * sizes * np.random.default_rng(0).standard_normal(points.shape)
        _, nudged = _orthonormal(points + nudges, kept, Decimal(0), progress)
        ranks = np.cumsum([power in kept for power in powers])
        return cls(ranks, basis.astype(np.float64), basis, nudged.astype(np.float64))

    def decide(self, labels: Floats, dimension: int, progress: Progress) -> Decision:
        rank = int(self.ranks[dimension])
        if rank == len(labels):
            return Decision(True)
        signed = self.basis[:, :rank] * labels[:, None]
        weights, distance = _nearest_to_origin(signed)
        used = np.flatnonzero(weights)
        if distance > TOUCHING:
            # The nearest point may be mostly rounding, but the face that it lies on is not.
            if _separates(signed, weights @ signed) or _separates(signed, _normal(signed[used])):
                return Decision(True)
        elif len(used) == rank + 1 and _surrounds_origin(signed[used]):
            return Decision(False, len(used))
        else:
            blamed = np.flatnonzero(weights > _PARTED)
            nudged = self.nudged_basis[blamed, :rank] * labels[blamed, None]
            gap = _nearest_to_origin(signed[blamed])[1]
            if _nearest_to_origin(nudged)[1] > max(_PARTED, gap * _NUDGE / TOUCHING):
                return Decision(False, len(blamed))
        with localcontext(prec=WORKING_DIGITS):
            long_signed = self.long_basis[:, :rank] * labels.astype(int).astype(object)[:, None]
            found = origin_in_hull(long_signed, used.tolist(), progress)
        return Decision(True) if found is None else Decision(False, len(found[0]))


def _orthonormal(
    points: Floats, powers: Sequence[tuple[int, int]], least: Decimal, progress: Progress
) -> tuple[list[tuple[int, int]], Decimals]:
    """Returns the monomials that add a dimension, and an orthonormal basis for them.

    It applies the Gram–Schmidt process to each earlier column times x1 or x2, as Arnoldi's method
    does.
    """
    with localcontext(prec=WORKING_DIGITS):
        # Read as decimals, points on a grid of 0.1 lie exactly on it.
        axes = [np.array([Decimal(f"{x:.15g}") for x in axis]) for axis in points.T.tolist()]
        axes = [axis - axis.sum() / len(axis) for axis in axes]
        columns = {(0, 0): np.full(len(points), 1 / Decimal(len(points)).sqrt())}
        for i, j in powers[1:]:
            progress(None)
            is_multiple = (i and (i - 1, j) not in columns) or (j and (i, j - 1) not in columns)
            if is_multiple or len(columns) == len(points):  # of a monomial that added nothing
                continue
            new = axes[0] * columns[i - 1, j] if i else axes[1] * columns[i, j - 1]
            before = new.dot(new).sqrt()
            for column in columns.values():
                new = new - column * column.dot(new)
            if (length := new.dot(new).sqrt()) > least * before:
                columns[i, j] = new / length
    return list(columns), np.array(list(columns.values())).T


def _with_ones(rows: Floats) -> Floats:
    return np.vstack([rows.T, np.ones(len(rows))])


def _nearest_to_origin(rows: Floats) -> tuple[Floats, float]:
    """Returns the convex hull's nearest point to the origin, as weights, and its distance."""
    from scipy.optimize import nnls  # slow to import, and needed only here

    target = np.append(np.zeros(rows.shape[1]), 1.0)
    weights, _ = nnls(_with_ones(rows), target, maxiter=10_000)
    weights = weights / weights.sum()
    return weights, float(np.linalg.norm(weights @ rows))


def _normal(face: Floats) -> Floats:
    return np.asarray(np.linalg.lstsq(face, np.ones(len(face)))[0], dtype=np.float64)


def _separates(rows: Floats, w: Floats) -> bool:
    return bool((rows @ w).min() > 2 * len(w) * EPSILON * np.linalg.norm(w))


def _surrounds_origin(simplex: Floats) -> bool:
    """Returns whether the origin is inside a simplex by more than the rounding error."""
    try:
        inverse = np.linalg.inv(_with_ones(simplex))
    except np.linalg.LinAlgError:
        return False
    return bool((inverse[:, -1] > 2 * len(simplex) * EPSILON * np.abs(inverse).sum(axis=1)).all())
