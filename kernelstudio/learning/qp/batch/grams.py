"""Products and linear systems on a stack of Gram matrices."""

from collections.abc import Callable, Iterator

import numpy as np

from kernelstudio.learning.arrays import Floats, Indices, Mask
from kernelstudio.learning.linalg.cholesky import solved
from kernelstudio.learning.progress import Progress

# With more free variables than this, a system is quicker to solve alone than in a stack.
STACKED_SIZE = 100
# A second stack pays once it spares about this many entries of padding.
LEAST_PADDING = 10_000
# Conjugate gradients stop once the residual has shrunk to this share. The next round refines it.
RESIDUAL = 3e-5
# A factor costs about one of their steps for this many variables.
VARIABLES_PER_STEP = 20


class Grams:
    """Each matrix ends in at least one row and column of zeros, which pads lists of variables.

    `places` says which of the matrices the rows of the other arguments belong to.
    """

    def __init__(self, values: Floats, progress: Progress) -> None:
        self.values, self.progress, self.size = values, progress, values.shape[1]
        self.largest: Floats = np.einsum("bii->bi", values).max(1, keepdims=True)
        self._rows = values.reshape(-1, self.size)
        self._suits_iteration = np.ones(len(values), dtype=np.bool_)

    def times(self, places: Indices, alpha: Floats) -> Floats:
        """Kα, reading only the rows that count if they are few."""
        counts = np.add.reduce(is_used := alpha != 0, 1)
        if 3 * counts.max() > self.size:
            if len(places) == len(self.values):
                return np.asarray(alpha[:, None] @ self.values)[:, 0]
            return np.array([a.dot(self.values[at]) for at, a in zip(places, alpha, strict=True)])
        used = self._listed(is_used, counts)
        rows = self._rows.take(used + self.size * places[:, None], 0)
        product: Floats = alpha[np.arange(len(places))[:, None], used][:, None] @ rows
        return product[:, 0]

    def step(
        self, places: Indices, is_free: Mask, ridge: Floats, gradient: Floats, total: Floats
    ) -> tuple[Floats, Floats]:
        """d and b with (K + ridge·I)·d + b = gradient on the free variables, and Σd = total."""
        counts, step, b = np.add.reduce(is_free, 1), np.zeros(is_free.shape), np.empty(total.shape)
        for row in (counts > STACKED_SIZE).nonzero()[0]:
            free = is_free[row].nonzero()[0]
            step[row, free], b[row] = self._step_alone(
                places.item(row), free, ridge.item(row), gradient[row, free], total.item(row)
            )
        for rows in _stacks(counts):
            free, each = self._listed(is_free[rows], counts[rows]), rows[:, None]
            starts = (free + self.size * places[each]) * self.size
            blocks = self._rows.take(starts[:, :, None] + free[:, None])
            blocks.reshape(len(rows), -1)[:, :: free.shape[1] + 1] += ridge[rows]
            right = np.empty((*free.shape, 2))
            right[..., 1] = is_real = free < self.size - 1
            right[..., 0] = gradient[each, free] * is_real
            found = np.linalg.solve(blocks, right)
            sums = np.add.reduce(found, 1)
            b[rows] = shift = (sums[:, :1] - total[rows]) / sums[:, 1:]
            step[each, free] = found[..., 0] - shift * found[..., 1]
        return step, b

    def _listed(self, chosen: Mask, counts: Indices) -> Indices:
        listed = np.full((len(chosen), counts.max()), self.size - 1)
        listed[np.arange(listed.shape[1]) < counts[:, None]] = chosen.nonzero()[1]
        return listed

    def _step_alone(
        self, place: int, free: Indices, ridge: float, gradient: Floats, total: float
    ) -> tuple[Floats, float]:
        gram = self.values[place]
        if self._suits_iteration[place]:
            block = gram.take(free, 0).take(free, 1) if 2 * len(free) < self.size else None
            whole = np.zeros(self.size)

            def times(values: Floats) -> Floats:
                self.progress(None)
                whole[free] = values
                product: Floats = (gram @ whole)[free] if block is None else block @ values
                return product + ridge * values

            if found := _conjugate_gradients(times, gradient, total):
                return found
            self._suits_iteration[place] = False

        def panels(start: int, stop: int) -> Floats:
            panel: Floats = gram.take(free[start:stop], 0).take(free[:stop], 1)
            panel.ravel()[start :: stop + 1] += ridge
            return panel

        right = np.array([gradient, np.ones(len(free))])
        step, ones = solved(len(free), panels, right, self.progress)
        b = float((step.sum() - total) / ones.sum())
        return step - b * ones, b


def _stacks(counts: Indices) -> Iterator[Indices]:
    """The small systems, in groups of like size, as a stack is padded to its largest."""
    rows = (counts <= STACKED_SIZE).nonzero()[0]
    while len(rows):
        largest = int((sizes := counts[rows]).max())
        is_smaller = sizes < 0.7 * largest
        if np.count_nonzero(is_smaller) * largest**2 < LEAST_PADDING:
            is_smaller[:] = False
        yield rows[~is_smaller]
        rows = rows[is_smaller]


def _conjugate_gradients(
    times: Callable[[Floats], Floats], gradient: Floats, total: float
) -> tuple[Floats, float] | None:
    """The same step, in a few products where a narrow kernel leaves K nearly diagonal. None if it
    takes longer than a factor would."""
    count = len(gradient)
    step = np.full(count, total / count)
    residual = gradient - times(step)
    direction = level = residual - residual.sum() / count
    square = level @ level
    aim = max(RESIDUAL**2 * square, 1e-30)
    for _ in range(8 + count // VARIABLES_PER_STEP):
        if square <= aim:
            return step, float(residual.sum() / count)
        image = times(direction)
        length = square / (direction @ image)
        step += length * direction
        residual -= length * image
        level = residual - residual.sum() / count
        before, square = square, level @ level
        direction = level + square / before * direction
    return None
