"""The Gram matrix Kᵢⱼ = κ(xᵢ, xⱼ), of which only the parts in use are ever computed."""

import math
from abc import ABC, abstractmethod
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kernelstudio.learning.arrays import EPSILON, Floats, Indices, span
from kernelstudio.learning.kernels import BLOCK_SIZE, Kernel, Linear, Polynomial, squared_distances
from kernelstudio.learning.progress import Progress

# The most points whose whole matrix is held: 288 MB, and half as much again for a factor of it.
FULL_RANK_LIMIT = 6_000
# A solution keeps up to this many kernel values (64 MB) for the next solve.
KEPT_VALUES = 8_000_000
# An error in f this far below the tolerance is not worth a closer estimate.
NEGLIGIBLE_IN_F = 1e-8


@lru_cache(maxsize=32)
def spread(count: int, size: int) -> Indices:
    """About `size` of `count` indices, in order. Steps of the golden ratio fit no pattern in the
    rows, such as alternating classes."""
    chosen = np.full(count, size >= count)
    chosen[(np.arange(min(size, count)) * 0.6180339887498949 % 1 * count).astype(np.intp)] = True
    indices = chosen.nonzero()[0]
    indices.flags.writeable = False
    return indices


class Gram(ABC):
    def __init__(self, norms: Floats, progress: Progress) -> None:
        self.norms = norms  # |Kᵢⱼ| ≤ normᵢ·normⱼ
        self.radius = norms.item(norms.argmax())
        self.size = self.radius * self.radius
        self.progress = progress

    def __len__(self) -> int:
        return len(self.norms)

    def typical_size(self) -> float:
        """The κ(x, x) of an ordinary point, whatever a few outliers do."""
        norms = np.sort(self.norms[spread(len(self), 64)])
        return norms.item(2 * len(norms) // 3) ** 2 or self.size

    def magnitude(self, weights: Floats) -> float:
        """A bound on Σⱼ|weightⱼ Kᵢⱼ|. Rounding in K·weights is about ε times this."""
        return self.radius * float(np.abs(weights).dot(self.norms))

    @abstractmethod
    def row(self, index: int) -> Floats: ...

    @abstractmethod
    def block(self, rows: Indices, columns: Indices) -> Floats: ...

    @abstractmethod
    def times(self, indices: Indices, weights: Floats) -> Floats:
        """K[:, indices]·weights, for columns that are likely to be needed again."""

    @abstractmethod
    def sums(self, weights: Floats) -> Floats:
        """K·weights."""


class FeatureGram(Gram):
    """K = ΦᵀΦ, where Φ has a row for each feature and a column for each point."""

    def __init__(
        self,
        features: Floats,
        progress: Progress,
        origin: Floats | None = None,
        *,
        is_exact: bool = False,
    ) -> None:
        self.is_exact = is_exact  # whether the features were given, and not computed
        self.origin = np.zeros(len(features)) if origin is None else origin
        self.features = features if origin is None else features - origin[:, None]
        super().__init__(np.sqrt(np.einsum("ij,ij->j", self.features, self.features)), progress)

    @property
    def chunk(self) -> int:
        """How many points' outer products can be summed in a few milliseconds."""
        return max(128, 100_000_000 // (len(self.features) + 1) ** 2)

    def centring_error(self, weights: Floats) -> float:
        """How far f from these weights and the true φ can be from f on the centred features.

        The origin magnifies both what rounding leaves of Σα and the rounding in φ itself.
        """
        origin, mass = np.abs(self.origin), float(np.add.reduce(np.abs(weights)))
        excess = abs(float(np.add.reduce(weights))) + EPSILON * mass
        if (rough := excess * math.sqrt(origin.dot(origin)) * self.radius) < NEGLIGIBLE_IN_F:
            return rough
        excess = abs(math.fsum(weights[weights != 0].tolist()))
        error = excess * span(self.origin.dot(self.features)) / 2
        if self.is_exact:
            return error
        reach = float(origin.dot(np.abs(self.features)).max())
        return error + EPSILON * (mass * reach + float(origin.dot(np.abs(self.features @ weights))))

    def moments(self, indices: Indices) -> Floats:
        """ΨΨᵀ, where Ψ is these points' columns of Φ above a row of ones."""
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

    def times(self, indices: Indices, weights: Floats) -> Floats:
        product: Floats = self.features.take(indices, 1).dot(weights).dot(self.features)
        return product

    def sums(self, weights: Floats) -> Floats:
        product: Floats = self.features.dot(weights).dot(self.features)
        return product


class Rows(NamedTuple):
    """Rows of K, and each point's place among them, or −1."""

    values: Floats
    slots: Indices


class KernelGram(Gram):
    """K from the kernel itself, keeping the rows that are asked for."""

    def __init__(self, kernel: Kernel, points: Floats, progress: Progress) -> None:
        self.kernel = kernel
        self.points = np.asfortranarray(points)  # kernels read a coordinate at a time
        self._step = max(1, BLOCK_SIZE // len(points))
        self._capacity = min(len(points), FULL_RANK_LIMIT**2 // len(points))
        norms = kernel.norms(self.points)
        self.has_true_norms = norms is not None
        if norms is None:
            sample = np.abs(kernel(points[spread(len(points), 16)], self.points))
            size = max(sample.max(), np.abs(kernel.diagonal(points)).max())
            norms = np.full(len(points), np.sqrt(size))
        super().__init__(norms, progress)
        self.forget()

    def forget(self) -> None:
        self._values = np.empty((0, len(self)))
        self._slots = np.empty(len(self.points), dtype=np.intp)
        self._slots.fill(-1)
        self._used = 0

    def kept_rows(self) -> Rows | None:
        if self._used * len(self) > KEPT_VALUES:
            return None
        return Rows(self._values[: self._used], self._slots)

    def inherit(self, rows: Rows, wanted: Indices, moved: Indices, fresh: Floats) -> None:
        """Starts from rows of the same kernel on the same points, but for those that `moved`,
        whose own rows are `fresh`."""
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

    def band(self, indices: Indices, least: float) -> tuple[Indices | slice, Indices | None]:
        """An order for these points, and for each the first place in it where K may exceed `least`.

        A narrow kernel's large entries form a band once the points are sorted along an axis.
        """
        if len(indices) < 220 or math.isinf(reach := self.kernel.reach(least)):
            return slice(None), None
        points = self.points[indices]
        along = points[:, points.var(axis=0).argmax()]
        order = np.argsort(along)
        return order, np.searchsorted(along[order], along[order] - reach)

    def nearest(self, rows: Indices, columns: Indices) -> Indices:
        """For each column, the place among the rows of the point nearest to it."""
        nearest = np.empty(len(columns), dtype=np.intp)
        others, step = np.asfortranarray(self.points[rows]), max(1, BLOCK_SIZE // len(rows))
        for start in range(0, len(columns), step):
            self.progress(None)
            part = slice(start, start + step)
            nearest[part] = squared_distances(self.points[columns[part]], others).argmin(1)
        return nearest

    def hold(self, indices: Indices) -> None:
        """Computes these rows now, so that blocks can be cut from them."""
        if 0 < len(indices) <= self._capacity:
            self._hold(indices)

    def times(self, indices: Indices, weights: Floats) -> Floats:
        if not 0 < len(indices) <= self._capacity:
            return self.expansion(self.points[indices], weights)
        return self._combined(self._hold(indices), weights)

    def sums(self, weights: Floats) -> Floats:
        used = weights.nonzero()[0]
        if len(used) * len(self) <= BLOCK_SIZE:
            return self.times(used, weights[used])
        is_held = self._slots[used] >= 0
        held, others = used[is_held], used[~is_held]
        sums = self._combined(self._slots[held], weights[held])
        return sums + self.expansion(self.points[others], weights[others])

    def subset(self, indices: Indices) -> "KernelGram":
        return KernelGram(self.kernel, self.points[indices], self.progress)

    def expansion(self, centres: Floats, weights: Floats) -> Floats:
        """Σⱼ weightⱼ κ(centreⱼ, x) at every point x."""
        total = np.zeros(len(self))
        for start in range(0, len(centres), self._step):
            self.progress(None)
            part = slice(start, start + self._step)
            total += weights[part].dot(self.kernel(centres[part], self.points))
        return total

    def _combined(self, slots: Indices, weights: Floats) -> Floats:
        if 3 * len(slots) < self._used:
            # A few rows at a time are copied within the cache, and not to fresh memory.
            step = 4 * self._step
            total = weights[:step] @ self._values.take(slots[:step], 0)
            for start in range(step, len(slots), step):
                part = slice(start, start + step)
                total += weights[part] @ self._values.take(slots[part], 0)
            return total
        scattered = np.zeros(self._used)
        scattered[slots] = weights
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
        for start in range(0, len(missing), self._step):
            self.progress(None)
            part = missing[start : start + self._step]
            end = self._used + len(part)
            self._values[self._used : end] = self.kernel(self.points.take(part, 0), self.points)
            self._slots[part] = np.arange(self._used, end)
            self._used = end
        return self._slots[indices]

    def _make_room(self, count: int) -> None:
        if self._used + count <= len(self._values):
            return
        # Memory that is never written costs nothing, so there is one step from small to all.
        is_small = not self._used and count * len(self) <= KEPT_VALUES
        rows = min(2 * count + 64, self._capacity) if is_small else self._capacity
        values = np.empty((rows, len(self)))
        values[: self._used] = self._values[: self._used]
        self._values = values


def gram_of(kernel: Kernel, points: Floats, progress: Progress) -> FeatureGram | KernelGram:
    """K for an SVM, which does not mind where the origin of feature space lies."""
    rows = kernel.features(points)
    if rows is None:
        return KernelGram(kernel, points, progress)
    features = np.ascontiguousarray(rows.T)
    if isinstance(kernel, Polynomial):
        # The mean of high powers lies out among the outliers; the innermost point does not.
        origin = features[:, (features[-1] ** 2 + features[-1 - kernel.degree] ** 2).argmin()]
        return FeatureGram(features, progress, origin.copy())
    mean = np.add.reduce(features, 1) / len(points)
    return FeatureGram(features, progress, mean, is_exact=isinstance(kernel, Linear))
