"""Carrying a solution over to the next problem."""

import math
from typing import NamedTuple

import numpy as np

from kernelstudio.learning.active_set import ActiveSet
from kernelstudio.learning.arrays import EPSILON, Floats, Indices
from kernelstudio.learning.basis import Basis, Core, basis_among, basis_resumed
from kernelstudio.learning.dataset import Dataset
from kernelstudio.learning.dual import Dual
from kernelstudio.learning.gram import KernelGram, Rows
from kernelstudio.learning.kernels import Kernel

# Up to this many moved points, their rows of K are computed in one piece.
FEW_MOVED = 16


class Memory(NamedTuple):
    """Where a solve ended. Nothing in it is ever written to again."""

    dataset: Dataset
    kernel: Kernel
    bound: float
    weights: Floats
    sums: Floats
    drift: float
    is_indefinite: bool
    members: Indices | None
    core: Core | None
    rows: Rows | None


class Match(NamedTuple):
    sources: Indices | None  # each point's earlier index, or −1; None if the indices are the same
    changed: Indices  # the points that are new, or have moved or been flipped


def matched(earlier: Dataset, dataset: Dataset) -> Match:
    if len(earlier) == len(dataset):
        differs = _places(earlier) != _places(dataset)
        if earlier.labels is not dataset.labels:
            differs |= earlier.labels != dataset.labels
        return Match(None, differs.nonzero()[0])
    sources = np.full(len(dataset), -1)
    for label in (-1, 1):
        old, new = (earlier.labels == label).nonzero()[0], (dataset.labels == label).nonzero()[0]
        old = old[np.argsort(_places(earlier)[old], kind="stable")]
        new = new[np.argsort(_places(dataset)[new], kind="stable")]
        before, after = _places(earlier)[old], _places(dataset)[new]
        # The k-th copy of a point matches the k-th copy of it.
        places = (
            np.searchsorted(before, after) + np.arange(len(new)) - np.searchsorted(after, after)
        )
        found = places < np.searchsorted(before, after, side="right")
        sources[new[found]] = old[places[found]]
    return Match(sources, (sources < 0).nonzero()[0])


def _places(dataset: Dataset) -> np.ndarray[tuple[int, ...], np.dtype[np.complex128]]:
    return dataset.points.view(np.complex128)[:, 0]


def resumed(
    memory: Memory, match: Match, dual: Dual, dataset: Dataset, kernel: Kernel
) -> tuple[ActiveSet, Basis]:
    """The active-set method, at feasible weights as near the remembered ones as may be."""
    gram, (sources, changed) = dual.gram, match
    members, core = memory.members, None
    if sources is None:
        weights = memory.weights.copy()
        if memory.dataset.labels is not dataset.labels:
            weights[memory.dataset.labels != dataset.labels] = 0
    else:
        weights, members = np.where(sources >= 0, memory.weights[sources], 0.0), None
    scale = 1.0
    if dual.bound != memory.bound:
        is_full = np.abs(weights) == memory.bound
        if is_full.any() and math.isfinite(dual.bound):
            scale = dual.bound / memory.bound  # keeps the same points at the bound
            weights = np.where(is_full, dual.labels * dual.bound, weights * scale)
        weights = dual.clipped(weights)
    sums, drift = None, 0.0
    if isinstance(gram, KernelGram) and kernel == memory.kernel and 4 * len(changed) < len(gram):
        if sources is None and members is not None:
            core = _unmoved(memory.core, changed, len(gram))
        if gram.has_true_norms:
            is_same = dual.bound == memory.bound and memory.dataset.labels is dataset.labels
            if is_same and len(changed) <= FEW_MOVED:
                sums = _sums_after_move(memory, changed, gram)
            else:
                sums = _updated_sums(memory, match, gram, weights, scale)
            drift = scale * memory.drift + EPSILON * gram.magnitude(weights) / 8
    method = ActiveSet(dual, weights, gram.sums(weights) if sums is None else sums, drift)
    if (
        sources is not None
        or dual.bound != memory.bound
        or dataset.labels is not memory.dataset.labels
    ):
        method.balance()
    if members is None or memory.is_indefinite or type(kernel) is not type(memory.kernel):
        return method, basis_among(gram, dual.free(method.weights))
    return method, basis_resumed(gram, members, core)


def _unmoved(core: Core | None, changed: Indices, count: int) -> Core | None:
    if core is None:
        return None
    has_moved = np.zeros(count, dtype=np.bool_)
    has_moved[changed] = True
    return Core(core.indices, core.factor, core.is_member > has_moved[core.indices])


def _sums_after_move(memory: Memory, moved: Indices, gram: KernelGram) -> Floats:
    """Kα and the rows of K that are still good, for the price of the moved points' own rows."""
    centres = np.concatenate((memory.dataset.points.take(moved, 0), gram.points.take(moved, 0)))
    rows = gram.kernel(centres, gram.points)
    stale, fresh = rows[: len(moved)], rows[len(moved) :]
    if memory.rows is not None and memory.members is not None:
        gram.inherit(memory.rows, memory.members, moved, fresh)
    sums: Floats = memory.sums + memory.weights[moved].dot(fresh - stale)
    sums[moved] = fresh.dot(memory.weights)
    return sums


def _updated_sums(
    memory: Memory, match: Match, gram: KernelGram, weights: Floats, scale: float
) -> Floats:
    """Kα, from the remembered sums and only the terms that differ."""
    sources, changed = match
    old = scale * memory.weights
    stays = np.ones(len(gram), dtype=np.bool_)
    stays[changed] = False
    places = slice(None) if sources is None else sources
    stays &= np.abs(old[places] - weights) <= EPSILON * np.abs(weights)
    gone = old.copy()
    gone[stays if sources is None else sources[stays]] = 0
    leaving, arriving = gone.nonzero()[0], np.where(stays, 0, weights).nonzero()[0]
    support = weights.nonzero()[0]
    if len(leaving) + len(arriving) > len(support):
        return gram.sums(weights)
    centres = np.concatenate((memory.dataset.points[leaving], gram.points[arriving]))
    terms = np.concatenate((-old[leaving], weights[arriving]))
    sums = scale * memory.sums[places] + gram.expansion(centres, terms)
    for start in range(0, len(changed), 16):
        gram.progress(None)
        part = changed[start : start + 16]
        sums[part] = gram.kernel(gram.points[part], gram.points[support]).dot(weights[support])
    return sums
