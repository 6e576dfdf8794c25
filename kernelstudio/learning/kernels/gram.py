"""The Gram matrix Kᵢⱼ = κ(xᵢ, xⱼ). Only the parts that are in use are ever computed."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from kernelstudio.learning.arrays import EPSILON, Floats, Indices, span
from kernelstudio.learning.kernels.decay import DecayRows
from kernelstudio.learning.kernels.kernels import (
    BLOCK_SIZE,
    Kernel,
    block_rows,
)
from kernelstudio.learning.progress import Progress

# The most points whose whole matrix is held: 288 MB, and half as much again for a factor of it.
FULL_RANK_LIMIT = 6_000
# The rows that are held make way for a square of K, if together they would pass this (440 MB).
MOST_VALUES = 55_000_000
# A solution keeps up to this many kernel values (64 MB) for the next solve.
KEPT_VALUES = 8_000_000
# A square of K is computed this many rows at a time.
PANEL = 128
GOLDEN = (math.sqrt(5) - 1) / 2
# An error in f this far below the tolerance is not worth a closer estimate.
NEGLIGIBLE_IN_F = 1e-8


@lru_cache(maxsize=32)
def spread(count: int, size: int) -> Indices:
    """Returns about `size` of `count` indices, evenly spread and in order.

    Steps of the golden ratio follow no pattern in the rows, such as alternating classes.
    """
    chosen = np.full(count, size >= count)
    chosen[(np.arange(min(size, count)) * GOLDEN % 1 * count).astype(np.intp)] = True
    indices = chosen.nonzero()[0]
    indices.flags.writeable = False
    return indices


class Gram(ABC):
    """The Gram matrix K, with the operations that the solver needs."""

    # Whether the origin of feature space was moved, which leaves αᵀKα alone only if Σα = 0.
    is_centred = False
    # How many variables each point has: variable i belongs to point i mod N.
    copies = 1

    def __init__(self, norms: Floats, progress: Progress) -> None:
        self.has_true_norms = True  # or else they are estimates
        self.norms = norms  # |Kᵢⱼ| ≤ normᵢ·normⱼ
        self.radius = norms.item(norms.argmax())
        self.size = self.radius * self.radius
        self.progress = progress

    def __len__(self) -> int:
        return len(self.norms)

    def typical_size(self) -> float:
        """Returns the κ(x, x) of an ordinary point. A few outliers do not change it."""
        norms = np.sort(self.norms[spread(len(self), 64)])
        return norms.item(2 * len(norms) // 3) ** 2 or self.size

    def magnitude(self, alpha: Floats) -> float:
        """Returns a bound on Σⱼ|αⱼKᵢⱼ|. The rounding error in Kα is about ε times this."""
        return self.radius * float(np.abs(alpha).dot(self.norms))

    def centring_error(self, alpha: Floats, excess: float, mass: float) -> float:
        """Returns how far f on the true kernel can be from f on this centred matrix.

        `excess` is |Σα|, and `mass` is Σ|α|.
        """
        return 0.0

    def reader(self) -> "Gram":
        """Returns the matrix with which a user who is given α would compute f."""
        return self

    def readers_magnitude(self, magnitude: float, mass: float) -> float:
        """Returns a bound on an α's `magnitude` in the `reader` matrix.

        The arguments are its magnitude in this matrix, and Σ|α|.
        """
        return magnitude

    @abstractmethod
    def row(self, index: int) -> Floats: ...

    @abstractmethod
    def block(self, rows: Indices, columns: Indices) -> Floats: ...

    @abstractmethod
    def times(self, indices: Indices, alpha: Floats) -> Floats:
        """Returns K[:, indices]·α, for columns that are likely to be needed again."""

    @abstractmethod
    def sums(self, alpha: Floats) -> Floats:
        """Returns Kα."""


class FeatureGram(Gram):
    """The Gram matrix K = ΦᵀΦ, where Φ has a row for each feature and a column for each point."""

    def __init__(self, features: Floats, progress: Progress) -> None:
        self.features = features
        super().__init__(np.sqrt(np.einsum("ij,ij->j", self.features, self.features)), progress)

    def above_ones(self) -> Floats:
        """Returns Φ above a row of ones. The two share their memory from now on."""
        stacked = np.concatenate((self.features, np.ones((1, len(self)))))
        self.features = stacked[:-1]
        return stacked

    @property
    def chunk(self) -> int:
        """The number of points whose outer products can be summed in a few milliseconds."""
        return max(128, 100_000_000 // (len(self.features) + 1) ** 2)

    def moments(self, indices: Indices) -> Floats:
        """Returns ΨΨᵀ, where Ψ is these points' columns of Φ above a row of ones."""
        size = len(self.features) + 1
        matrix = np.zeros((size, size))
        for start in range(0, len(indices), step := self.chunk):
            self.progress(None)
            chosen = indices[start : start + step]
            part = np.empty((size, len(chosen)))
            self.features.take(chosen, 1, out=part[:-1], mode="clip")
            part[-1] = 1
            matrix += part.dot(part.T)
        return matrix

    def row(self, index: int) -> Floats:
        row: Floats = self.features[:, index].dot(self.features)
        return row

    def block(self, rows: Indices, columns: Indices) -> Floats:
        block: Floats = self.features.take(rows, 1).T.dot(self.features.take(columns, 1))
        return block

    def times(self, indices: Indices, alpha: Floats) -> Floats:
        product: Floats = self.features.take(indices, 1).dot(alpha).dot(self.features)
        return product

    def sums(self, alpha: Floats) -> Floats:
        product: Floats = self.features.dot(alpha).dot(self.features)
        return product


class LiftedGram(FeatureGram):
    """The Gram matrix of a kernel's explicit features, centred on `origin` for accuracy."""

    def __init__(
        self, kernel: Kernel, points: Floats, rows: Floats, progress: Progress, *, centre: bool
    ) -> None:
        self.kernel, self.points, self.is_centred = kernel, points, centre
        features = np.ascontiguousarray(rows.T)
        self.origin = kernel.feature_centre(points, features) if centre else np.zeros(len(features))
        self._distance = math.sqrt(self.origin.dot(self.origin))
        super().__init__(features - self.origin[:, None], progress)

    def reader(self) -> Gram:
        # Without w, the user knows f by the formula for κ, which cannot be centred.
        if self.kernel.reports_w:
            return self
        return KernelGram(self.kernel, self.points, self.progress)

    def readers_magnitude(self, magnitude: float, mass: float) -> float:
        if self.kernel.reports_w:
            return magnitude
        own = magnitude / (self.radius or 1)
        return (self.radius + self._distance) * (own + self._distance * mass)

    def centring_error(self, alpha: Floats, excess: float, mass: float) -> float:
        """Returns the error in f from centring.

        A distant origin magnifies both the rounding error in Σα and the rounding error in φ itself.
        """
        if (rough := (excess + EPSILON * mass) * self._distance * self.radius) < NEGLIGIBLE_IN_F:
            return rough
        origin = np.abs(self.origin)
        excess = abs(math.fsum(alpha[alpha != 0].tolist()))
        error = excess * span(self.origin.dot(self.features)) / 2
        if self.kernel.is_linear:  # its features are the points, with no rounding
            return error
        reach = float(origin.dot(np.abs(self.features)).max())
        return error + EPSILON * (mass * reach + float(origin.dot(np.abs(self.features @ alpha))))


class GramRows(NamedTuple):
    """Some rows of K, and for each point the place of its row among them, or −1."""

    values: Floats
    slots: Indices

    def sums(self, alpha: Floats) -> Floats:
        """Returns Kα, for an α that is 0 at each point whose row is missing."""
        weights = np.bincount(self.slots + 1, alpha)[1:]  # α in the order of the rows
        sums: Floats = weights.dot(self.values[: len(weights)])
        return sums


class KernelGram(Gram):
    """The Gram matrix that is computed from the kernel itself. It keeps the rows that are used."""

    def __init__(self, kernel: Kernel, points: Floats, progress: Progress) -> None:
        self.kernel = kernel
        # In the plane, kernels read a coordinate at a time.
        self.points = np.asarray(points, order="F" if points.shape[1] <= 2 else "C")
        self._step = block_rows(points)
        self._capacity = min(len(points), FULL_RANK_LIMIT**2 // len(points))
        norms = kernel.norms(self.points)
        has_true_norms = norms is not None
        if norms is None:
            sample = np.abs(kernel(points[spread(len(points), 16)], self.points))
            size = max(sample.max(), np.abs(kernel.diagonal(points)).max())
            norms = np.full(len(points), np.sqrt(size))
        super().__init__(norms, progress)
        self.has_true_norms = has_true_norms
        self.forget()

    @property
    def distinct(self) -> "KernelGram":
        """The matrix with one row for each point, even if a point has several variables."""
        return self

    @cached_property
    def _rows_at(self) -> Callable[[Floats], Floats]:
        return self.kernel.against(self.points)

    @cached_property
    def decay_rows(self) -> DecayRows | None:
        return self.kernel.decay_rows(self.points)

    def forget(self) -> None:
        self._values = np.empty((0, len(self.points)))
        self._slots = np.empty(len(self.points), dtype=np.intp)
        self._slots.fill(-1)
        self._used = 0

    def kept_rows(self) -> GramRows | None:
        if self._used * len(self) > KEPT_VALUES:
            return None
        return GramRows(self._values[: self._used], self._slots)

    def inherit(self, rows: GramRows, wanted: Indices, moved: Indices, fresh: Floats) -> None:
        """Takes over the `wanted` rows of an earlier matrix with the same kernel.

        The points are the same too, except for those that `moved`, whose new rows are `fresh`.
        """
        slots = rows.slots.copy()
        slots[moved] = -1
        wanted = wanted[slots[wanted] >= 0]
        held = np.concatenate((wanted, moved))
        if len(held) > self._capacity:
            return
        self._make_room(len(held))
        self._used = len(held)
        self._slots[held] = np.arange(len(held))
        values = rows.values.take(slots[wanted], 0, out=self._values[: len(wanted)], mode="clip")
        values[:, moved] = fresh.take(wanted, 1).T
        self._values[len(wanted) : len(held)] = fresh

    def row(self, index: int) -> Floats:
        if self._slots[index] < 0:
            self._hold(np.array([index]))
        row: Floats = self._values[self._slots[index]]
        return row

    def block(self, rows: Indices, columns: Indices) -> Floats:
        slots = self._slots[rows]
        if not len(rows) or slots[slots.argmin()] < 0:
            return self.kernel(self.points[rows], self.points[columns])
        if len(rows) * len(self) < BLOCK_SIZE or len(self) < 3 * len(columns):
            return self._values.take(slots, 0).take(columns, 1)
        block: Floats = self._values.take(slots[:, None] * len(self) + columns, mode="clip")
        return block

    @contextmanager
    def lent_rows(self) -> Iterator[GramRows]:
        """Lends the rows that are held to a loop, with room for it to add more.

        If no loop can compute the rows, they are all computed now, so the points must be few.
        """
        self._make_room(self._capacity - self._used)
        if self.decay_rows is None:
            self.hold_all()
        yield GramRows(self._values, self._slots)
        self._used = self._slots.item(self._slots.argmax()) + 1
        if self.copies > 1 and self._used * len(self) > KEPT_VALUES:  # they repeat the points' rows
            self.forget()

    def hold_all(self) -> None:
        everything = np.arange(len(self))
        self._make_room(len(self) - self._used)
        if 2 * self._used > len(self):
            self._hold(everything)
            return
        self._slots.fill(-1)
        self.square(everything, self._values.reshape(-1))
        self._slots[:], self._used = everything, len(self)

    def square(self, indices: Indices, space: Floats | None = None) -> Floats:
        """Returns K[indices, indices], without computing any whole row.

        If `space` is given, the square is written at its start, because fresh memory is slow to
        write to.
        """
        base, count = self.distinct, len(indices)
        if count**2 + base._used * len(base) > MOST_VALUES:
            base.forget()
        square = (np.empty(count**2) if space is None else space[: count**2]).reshape(count, count)
        is_held = base._slots[indices % len(base)].min() >= 0
        points = self.points[indices]
        for start in range(0, count, PANEL):
            self.progress(None)
            stop = start + PANEL
            if is_held:
                square[start:stop] = self.block(indices[start:stop], indices)
            else:  # K is symmetric, so half of it is enough
                panel = self.kernel.against(points[:stop])(points[start:stop])
                square[start:stop, :stop] = panel
                square[:start, start:stop] = panel[:, :start].T
        return square

    def sums_around(self, alpha: Floats, indices: Indices, square: Floats) -> Floats:
        """Returns Kα, for an α that is 0 outside these indices, given their `square` of K."""
        base, known = self.distinct, indices % len(self.distinct)
        sums, others = np.empty(len(base)), np.delete(np.arange(len(base)), known)
        sums[known] = square.dot(alpha[indices])
        if len(others):
            used = alpha.nonzero()[0]
            sums[others] = base.subset(others).expansion(self.points[used], alpha[used])
        return np.tile(sums, self.copies)

    def can_hold(self, count: int) -> bool:
        return count <= self.distinct._capacity

    def band(self, indices: Indices, least: float) -> tuple[Indices | slice, Indices | None]:
        """Returns an order for these points, and the first place in it where each row may exceed
        `least`.

        A narrow kernel's large entries form a band once the points are sorted along an axis.
        """
        if len(indices) < 220 or math.isinf(reach := self.kernel.reach(least)):
            return slice(None), None
        points = self.points[indices]
        along = points[:, points.var(axis=0).argmax()]
        order = np.argsort(along)
        return order, np.searchsorted(along[order], along[order] - reach)

    def hold(self, indices: Indices) -> None:
        """Computes and keeps these rows now, so that blocks can be taken from them."""
        if 0 < len(indices) <= self._capacity:
            self._hold(indices)

    def hold_only(self, indices: Indices) -> None:
        """Computes and keeps these rows, writing the missing ones over other rows that are held."""
        is_spare = self._slots >= 0
        is_spare[indices] = False
        missing = indices[self._slots[indices] < 0]
        spare = is_spare.nonzero()[0][: len(missing)]
        slots = self._slots[spare]
        self._slots[spare] = -1
        self._compute(missing[: len(slots)], slots)
        self.hold(indices)

    def times(self, indices: Indices, alpha: Floats) -> Floats:
        if not 0 < len(indices) <= self._capacity:
            return self.expansion(self.points[indices], alpha)
        return self._combined(self._hold(indices), alpha)

    def sums(self, alpha: Floats) -> Floats:
        used = alpha.nonzero()[0]
        if len(used) * len(self) <= BLOCK_SIZE:
            return self.times(used, alpha[used])
        is_held = self._slots[used] >= 0
        held, others = used[is_held], used[~is_held]
        sums = self._combined(self._slots[held], alpha[held])
        return sums + self.expansion(self.points[others], alpha[others])

    def subset(self, indices: Indices) -> "KernelGram":
        return KernelGram(self.kernel, self.points[indices], self.progress)

    def expansion(self, centres: Floats, alpha: Floats) -> Floats:
        """Returns Σⱼ αⱼκ(centreⱼ, x) at every point x."""
        total = np.zeros(len(self))
        for start in range(0, len(centres), self._step):
            self.progress(None)
            part = slice(start, start + self._step)
            total += alpha[part].dot(self._rows_at(centres[part]))
        return total

    def _combined(self, slots: Indices, alpha: Floats) -> Floats:
        if 3 * len(slots) < self._used:
            # A few rows at a time are copied within the cache, and not to fresh memory.
            step = 4 * self._step
            total = alpha[:step] @ self._values.take(slots[:step], 0)
            for start in range(step, len(slots), step):
                part = slice(start, start + step)
                total += alpha[part] @ self._values.take(slots[part], 0)
            return total
        scattered = np.zeros(self._used)
        scattered[slots] = alpha
        return scattered @ self._values[: self._used]

    def _hold(self, indices: Indices) -> Indices:
        slots = self._slots[indices]
        if slots[slots.argmin()] >= 0:
            return slots
        missing = indices[slots < 0]
        if self._used + len(missing) > self._capacity:
            self.forget()
            missing = indices
        self._make_room(len(missing))
        self._used += len(missing)
        self._compute(missing, np.arange(self._used - len(missing), self._used))
        return self._slots[indices]

    def _compute(self, indices: Indices, slots: Indices) -> None:
        """Writes the rows of these points in these slots."""
        for start in range(0, len(indices), self._step):
            self.progress(None)
            part, places = indices[start : start + self._step], slots[start : start + self._step]
            self._values[places] = self._rows_at(self.points.take(part, 0))
            self._slots[part] = places

    def _make_room(self, count: int) -> None:
        if self._used + count <= len(self._values):
            return
        # Memory that is never written costs nothing, so there is one step from small to all.
        is_small = not self._used and count * len(self) <= KEPT_VALUES
        rows = min(2 * count + 64, self._capacity) if is_small else self._capacity
        values = np.empty((rows, len(self)))
        if self._used:
            values[: self._used] = self._values[: self._used]
        self._values = values


class RepeatedGram(KernelGram):
    """The Gram matrix for several variables on each point. It keeps only one row for each point."""

    def __init__(self, base: KernelGram, copies: int) -> None:
        # Unlike `tile`, `vstack` lets other threads run while it copies a large table.
        super().__init__(base.kernel, np.vstack([base.points] * copies), base.progress)
        self._base, self.copies = base, copies

    @property
    def distinct(self) -> KernelGram:
        return self._base

    def kept_rows(self) -> GramRows | None:
        return self._base.kept_rows()

    def inherit(self, rows: GramRows, wanted: Indices, moved: Indices, fresh: Floats) -> None:
        count = len(self._base)
        moved, places = np.unique(moved % count, return_index=True)
        self._base.inherit(rows, np.unique(wanted % count), moved, fresh[places, :count])

    def hold_all(self) -> None:
        base, count = self._base, len(self._base)
        base.hold_all()
        self._make_room(len(self) - self._used)
        self._values[:count].reshape(count, self.copies, count)[:] = base._values[:count, None]
        self._slots[:], self._used = np.tile(base._slots, self.copies), count

    def row(self, index: int) -> Floats:
        return self._repeated(self._base.row(index % len(self._base)))

    def block(self, rows: Indices, columns: Indices) -> Floats:
        return self._base.block(rows % len(self._base), columns % len(self._base))

    def hold(self, indices: Indices) -> None:
        self._base.hold(np.unique(indices % len(self._base)))

    def hold_only(self, indices: Indices) -> None:
        self._base.hold_only(np.unique(indices % len(self._base)))

    def times(self, indices: Indices, alpha: Floats) -> Floats:
        merged = np.bincount(indices % len(self._base), alpha).astype(np.float64)
        used = merged.nonzero()[0]
        return self._repeated(self._base.times(used, merged[used]))

    def sums(self, alpha: Floats) -> Floats:
        return self._repeated(self._base.sums(alpha.reshape(self.copies, -1).sum(axis=0)))

    def expansion(self, centres: Floats, alpha: Floats) -> Floats:
        return self._repeated(self._base.expansion(centres, alpha))

    def _repeated(self, values: Floats) -> Floats:
        return np.concatenate((values,) * self.copies)


# A matrix that knows its kernel and points, and so can be compared with an earlier one.
PointGram = LiftedGram | KernelGram


def gram_of(
    kernel: Kernel, points: Floats, progress: Progress, *, centre: bool = True, copies: int = 1
) -> PointGram:
    """Returns the Gram matrix for points of shape (N, d), with `copies` variables on each point.

    `centre` prevents a loss of digits for points far from the origin, but it suits only a problem
    with Σα = 0.
    """
    if (rows := kernel.features(points)) is None:
        gram = KernelGram(kernel, points, progress)
        return gram if copies == 1 else RepeatedGram(gram, copies)
    if copies > 1:
        points, rows = np.tile(points, (copies, 1)), np.tile(rows, (copies, 1))
    lifted = LiftedGram(kernel, points, rows, progress, centre=centre)
    lifted.copies = copies
    return lifted
