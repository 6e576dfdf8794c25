"""The working set F of free variables, and its KKT system: K[F, F]·d + b = v, with Σd given."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from kernelstudio.learning.arrays import EPSILON, Floats, Indices, Mask
from kernelstudio.learning.kernels.gram import (
    FULL_RANK_LIMIT,
    FeatureGram,
    Gram,
    KernelGram,
)
from kernelstudio.learning.linalg.cholesky import Cholesky, gram_panels, low_rank, pivots_above

# Above this many members, updating a factor is quicker than solving afresh.
SMALL = 64
# Up to this many, solving afresh is bearable, where an updated factor has proved too inexact.
MOST_DIRECT = 600
# The most points whose factor is made whatever their rank. It takes 400 MB.
MOST_FACTORED = 10_000
# A factor with a pivot below this share of K's size would solve to too few digits.
LEAST_PIVOT = 1e-11
# With every pivot above this share of its size, the order of the pivots does not matter.
CLEARLY_INDEPENDENT = 1e-4
# An entry below this share of K's size is smaller than the rounding in a factor.
NEGLIGIBLE = EPSILON / 16


class Core(NamedTuple):
    """A factor of K on the points that were free when it was made. Later solves share it."""

    indices: Indices
    factor: Cholesky
    is_member: Mask


class WorkingSet:
    """A working set of a few free variables, whose KKT system is solved anew each time."""

    core: Core | None = None

    def __init__(self, gram: Gram, members: Indices, most: int = SMALL) -> None:
        self.gram, self.members, self._most = gram, members, most
        # The border is as large as K, so that elimination treats the two alike.
        self._border = gram.size or 1.0
        count = len(members) + 1
        self._matrix = np.empty((count + 8, count + 8))
        self._matrix[0] = self._matrix[:, 0] = self._border
        self._matrix[0, 0] = 0
        self._matrix[1:count, 1:count] = gram.block(members, members)

    def solve(self, values: Floats, total: float) -> Floats:
        count = len(values) + 1
        right = np.empty(count)
        right[0], right[1:] = total * self._border, values
        return np.asarray(np.linalg.solve(self._matrix[:count, :count], right)[1:])

    def added(self, index: int) -> "WorkingSet":
        members = np.concatenate((self.members, (index,)))
        last = len(members)
        if last > self._most and isinstance(self.gram, KernelGram):
            return _factored(self.gram, members, keeps_all=True)
        if last == len(self._matrix):
            return WorkingSet(self.gram, members, self._most)
        self.members = members
        row = self.gram.row(index)[members]
        self._matrix[last, 1 : last + 1] = self._matrix[1 : last + 1, last] = row
        return self

    def remove(self, place: int) -> None:
        last = len(self.members)
        self._matrix[place + 1] = self._matrix[last]
        self._matrix[:, place + 1] = self._matrix[:, last]
        members = self.members[:-1].copy()
        members[place : place + 1] = self.members[-1]
        self.members = members

    def steadier(self) -> "WorkingSet":
        """Returns the same members in a form that stays exact if they are nearly dependent."""
        if len(self.members) > MOST_DIRECT:
            return self
        return WorkingSet(self.gram, self.members, MOST_DIRECT)


class FactoredWorkingSet(WorkingSet):
    """A working set of many free variables, which is solved with the factor in its `Core`.

    The variables that joined or left since the core was factored, and the constraint on Σd, are the
    unknowns of a small Schur complement.
    """

    def __init__(self, gram: KernelGram, core: Core, others: Indices) -> None:
        self.gram = self._kernel_gram = gram
        self._indices, self._factor = core.indices, core.factor
        self._is_member = core.is_member.copy()
        gone = (~core.is_member).nonzero()[0]
        # The point behind each unknown; −1 for the constraint and for a point that left the core.
        self._unknowns = np.array(others.tolist() + [-1] * (len(gone) + 1))
        count = len(others)
        columns = np.zeros((len(self._unknowns), len(core.indices)))
        columns[:count] = gram.block(others, core.indices)
        columns[count] = 1
        columns[np.arange(count + 1, len(columns)), gone] = 1
        self._columns = core.factor.forward(columns)
        self._matrix = np.zeros((len(columns), len(columns)))
        self._matrix[:count, :count] = gram.block(others, others)
        self._matrix[count, :count] = self._matrix[:count, count] = 1
        self._matrix -= self._columns.dot(self._columns.T)
        self._constraint = count
        self._fewest = 0 if len(gone) else count
        self._list_members()

    def _list_members(self) -> None:
        self._kept = self._is_member.nonzero()[0]
        self._joined = (self._unknowns >= 0).nonzero()[0]
        self.members = np.concatenate((self._indices[self._kept], self._unknowns[self._joined]))
        self.core = Core(self._indices, self._factor, self._is_member)

    def solve(self, values: Floats, total: float) -> Floats:
        inner, outer = np.zeros(len(self._indices)), np.zeros(len(self._unknowns))
        inner[self._kept], outer[self._joined] = (
            values[: len(self._kept)],
            values[len(self._kept) :],
        )
        outer[self._constraint] = total
        inner = self._factor.forward(inner)
        outer = np.linalg.solve(self._matrix, outer - self._columns.dot(inner))
        inner = self._factor.backward(inner - outer.dot(self._columns))
        return np.concatenate((inner[self._kept], outer[self._joined]))

    def added(self, index: int) -> WorkingSet:
        if len(self._unknowns) > self._fewest + _allowance(len(self._indices)):
            return _factored(self._kernel_gram, np.append(self.members, index), keeps_all=True)
        row = self.gram.row(index)
        corner = np.append(np.where(self._unknowns >= 0, row[self._unknowns], 0), row[index])
        corner[self._constraint] = 1
        self._extend(index, row[self._indices], corner)
        return self

    def remove(self, place: int) -> None:
        if place < len(self._kept):
            column = np.zeros(len(self._indices))
            column[self._kept[place]] = 1
            self._is_member[self._kept[place]] = False
            self._extend(-1, column, np.zeros(len(self._unknowns) + 1))
            return
        leaving = int(self._joined[place - len(self._kept)])
        stay = np.arange(len(self._unknowns)) != leaving
        self._unknowns, self._columns = self._unknowns[stay], self._columns[stay]
        self._matrix = self._matrix[stay][:, stay]
        self._constraint -= leaving < self._constraint
        self._list_members()

    def _extend(self, unknown: int, column: Floats, corner: Floats) -> None:
        column = self._factor.forward(column)
        self._unknowns = np.concatenate((self._unknowns, (unknown,)))
        self._columns = np.concatenate((self._columns, column[None]))
        matrix = np.empty((len(corner), len(corner)))
        matrix[:-1, :-1] = self._matrix
        matrix[-1] = matrix[:, -1] = corner - self._columns.dot(column)
        self._matrix = matrix
        self._list_members()


def _allowance(size: int) -> int:
    """Returns how many changes a core of this size can take before a new core is quicker."""
    return 32 + size // 12


def _factored(gram: KernelGram, members: Indices, *, keeps_all: bool) -> WorkingSet:
    """Returns a working set with a new core. Nearly dependent members stay out of the core."""
    gram.hold(members)
    least = LEAST_PIVOT * gram.size
    fits = len(members) <= FULL_RANK_LIMIT or len(gram.distinct) <= MOST_FACTORED
    core = _core(gram, members, least) if fits else None
    if core is None and fits:
        core = _pivoted_core(gram, members, 10 * least, is_brief=True)
    # With a ridge, the factor goes on past a duplicate, whose pivot gives it away.
    if core is None and fits and (ridged := _core(gram, members, 0.0, ridge=least)) is not None:
        chosen, ridged = ridged.indices[ridged.factor.pivots > 100 * least], None  # frees it
        core = _core(gram, chosen, CLEARLY_INDEPENDENT**2 * gram.size)
    while core is None:
        least *= 10
        core = _pivoted_core(gram, members, least, is_brief=False)
    is_whole = len(core.indices) == len(members)
    others = np.setdiff1d(members, core.indices) if keeps_all and not is_whole else members[:0]
    return FactoredWorkingSet(gram, core, others)


def _pivoted_core(
    gram: KernelGram, members: Indices, least: float, *, is_brief: bool
) -> Core | None:
    """Returns a core of the members that span the others. A brief try finds only a few."""
    part = gram.subset(members)
    most = len(part) // 4 if is_brief else min(len(part), FULL_RANK_LIMIT**2 // len(part))
    factor = low_rank(part, part.kernel.diagonal(part.points), least, most, gives_up=is_brief)
    if is_brief and not factor.is_complete:
        return None
    return _core(gram, members[factor.pivots], 0.0, keeps_order=True)


def _core(
    gram: KernelGram, indices: Indices, least: float, ridge: float = 0.0, keeps_order: bool = False
) -> Core | None:
    """Returns a core of all these points, or None unless every pivot is above `least`."""
    firsts = None
    if not keeps_order:
        order, firsts = gram.band(indices, NEGLIGIBLE * gram.size)
        indices = indices[order]
    try:
        factor = Cholesky(len(indices), gram_panels(gram, indices, ridge, firsts), gram.progress)
    except np.linalg.LinAlgError:
        return None
    is_sound = factor.pivots > least
    return Core(indices, factor, is_sound) if is_sound.all() else None


def working_set_among(gram: Gram, candidates: Indices) -> WorkingSet:
    """Returns a working set of as many candidates as are affinely independent in feature space."""
    if len(candidates) > SMALL and isinstance(gram, KernelGram):
        return _factored(gram, candidates, keeps_all=False)
    if isinstance(gram, FeatureGram):  # no more than one for each feature, and b, can be chosen
        candidates = candidates[: max(512, 2 * len(gram.features))]
    if len(candidates) < 2:
        return WorkingSet(gram, candidates)
    block = gram.block(candidates, candidates)
    gram.progress(None)
    edges = block[1:, 1:] - block[0, 1:] - (block[1:, :1] - block[0, 0])
    scale = gram.norms[candidates[1:]] + gram.norms[candidates[0]]
    edges /= scale * scale[:, None]
    with suppress(np.linalg.LinAlgError):
        if np.linalg.cholesky(edges).diagonal().min() ** 2 > CLEARLY_INDEPENDENT:
            return WorkingSet(gram, candidates)
    order = pivots_above(edges, 1000 * EPSILON, gram.progress)[0]
    return WorkingSet(gram, np.concatenate((candidates[:1], candidates[1:][order])))


def working_set_resumed(gram: Gram, members: Indices, core: Core | None) -> WorkingSet:
    """Returns a working set of earlier members, which are assumed to be still independent."""
    if not isinstance(gram, KernelGram):
        return WorkingSet(gram, members)
    gram.hold(members)
    if len(members) <= SMALL:
        return WorkingSet(gram, members)
    if core is not None:
        is_other = np.zeros(len(gram), dtype=np.bool_)
        is_other[members] = True
        core = Core(core.indices, core.factor, core.is_member & is_other[core.indices])
        is_other[core.indices[core.is_member]] = False
        others = is_other.nonzero()[0]
        if len(core.indices) - len(members) + 2 * len(others) < _allowance(len(members)):
            return FactoredWorkingSet(gram, core, others)
    return _factored(gram, members, keeps_all=False)
