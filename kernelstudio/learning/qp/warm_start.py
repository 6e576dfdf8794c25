"""Carries a solution over to the next problem, as a warm start."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernelstudio.learning.arrays import EPSILON, Floats, Indices, Mask
from kernelstudio.learning.kernels.gram import GramRows, KernelGram, PointGram
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.qp.active_set import ActiveSet
from kernelstudio.learning.qp.basis import Core, WorkingSet, working_set_among, working_set_resumed
from kernelstudio.learning.qp.problem import Problem

# Up to this many moved points, their rows of K are computed in one piece.
FEW_MOVED = 16


class WarmStart(NamedTuple):
    """The state in which a solve ended. Nothing in it is ever changed."""

    kernel: Kernel
    points: Floats  # one for each variable
    low: Floats
    high: Floats
    total: float
    bound: float
    alpha: Floats
    sums: Floats  # Kα
    drift: float = 0.0  # the rounding that the sums may have gathered
    is_indefinite: bool = False
    members: Indices | None = None  # of the working set
    core: Core | None = None
    rows: GramRows | None = None


class Match(NamedTuple):
    """The correspondence between a problem's variables and those of a warm start."""

    sources: Indices | None  # each one's earlier index, or −1; None if the indices are the same
    changed: Indices  # those that are new, whose point has moved, or whose sign has flipped
    has_same_constraints: bool


def matched(earlier: WarmStart, problem: Problem, points: Floats) -> Match | None:
    if earlier.points.shape[1] != points.shape[1]:
        return None
    if len(earlier.points) == len(points):
        is_same = (
            earlier.total == problem.total
            and earlier.high.tobytes() == problem.high.tobytes()
            and earlier.low.tobytes() == problem.low.tobytes()
        )
        differs = _differs(earlier.points, points)
        if not is_same:
            differs |= (earlier.high > 0) != (problem.high > 0)
        return Match(None, differs.nonzero()[0], is_same)
    before, after = _hashes(earlier.points, earlier.high), _hashes(points, problem.high)
    old, new = before.argsort(), after.argsort()
    before, after = before[old], after[new]
    # The k-th copy of a point matches the k-th copy of it.
    places = before.searchsorted(after) + np.arange(len(new)) - after.searchsorted(after)
    sources = np.empty(len(points), dtype=np.intp)
    sources[new] = np.where(places < len(old), old.take(places, mode="clip"), -1)
    sources[new[before.take(places, mode="clip") != after]] = -1
    sources[_differs(earlier.points.take(sources, 0), points)] = -1  # unlike points may hash alike
    return Match(sources, (sources < 0).nonzero()[0], False)


def _differs(before: Floats, after: Floats) -> Mask:
    # NumPy reduces along a short axis slowly, unless the long one is innermost.
    differs: Mask = np.logical_or.reduce(np.not_equal(before.T, after.T, order="C"))
    return differs


def _hashes(points: Floats, high: Floats) -> NDArray[np.uint64]:
    """Returns a number for each variable's point and sign. Numbers sort much faster than rows."""
    hashes = (high > 0).astype(np.uint64)
    for bits in points.T.view(np.uint64):
        hashes = (hashes ^ bits ^ (bits >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
    return hashes


def resumed(
    earlier: WarmStart, match: Match, problem: Problem, gram: PointGram
) -> tuple[ActiveSet, WorkingSet]:
    """Returns the active-set method and its working set, at a feasible α near the earlier one."""
    sources, changed, is_same = match
    members, core = earlier.members if sources is None else None, None
    alpha, scale = (earlier.alpha.copy(), 1.0) if is_same else fitted(earlier, sources, problem)
    sums, drift = None, 0.0
    is_near = gram.kernel == earlier.kernel and 4 * len(changed) < len(gram)
    if isinstance(gram, KernelGram) and is_near:
        if members is not None:
            core = _unmoved(earlier.core, changed, len(gram))
        if gram.has_true_norms:
            if is_same and len(changed) <= FEW_MOVED:
                sums = _sums_after_move(earlier, changed, gram)
            else:
                if sources is None and not len(changed) and earlier.rows is not None:
                    gram.inherit(
                        earlier.rows, alpha.nonzero()[0], changed, np.empty((0, len(gram)))
                    )
                sums = _updated_sums(earlier, match, gram, alpha, scale)
            drift = scale * earlier.drift + EPSILON * gram.magnitude(alpha) / 8
    method = ActiveSet(problem, alpha, gram.sums(alpha) if sums is None else sums, drift)
    if not is_same:
        method.balance()
        if members is not None:
            members = members[(problem.low < problem.high)[members]]
    if members is None or earlier.is_indefinite:
        return method, working_set_among(gram, problem.free(method.alpha))
    return method, working_set_resumed(gram, members, core)


def fitted(earlier: WarmStart, sources: Indices | None, problem: Problem) -> tuple[Floats, float]:
    """Returns the earlier α within the new bounds, and the factor by which it was scaled.

    The scaling keeps the same variables at their bounds.
    """
    alpha, scale = earlier.alpha, 1.0
    is_full = np.logical_and(alpha, (alpha == earlier.high) | (alpha == earlier.low))
    if sources is not None:
        is_kept = sources >= 0
        alpha, is_full = alpha[sources] * is_kept, is_full[sources] & is_kept
    if len(full := is_full.nonzero()[0]) and math.isfinite(problem.bound):
        scale = problem.bound / earlier.bound
        alpha = alpha * scale
        alpha[full] *= math.inf  # and clipping brings them to their new bounds
    return problem.clipped(alpha), scale


def _unmoved(core: Core | None, changed: Indices, count: int) -> Core | None:
    if core is None:
        return None
    has_moved = np.zeros(count, dtype=np.bool_)
    has_moved[changed] = True
    return Core(core.indices, core.factor, core.is_member > has_moved[core.indices])


def _sums_after_move(earlier: WarmStart, moved: Indices, gram: KernelGram) -> Floats:
    """Returns Kα after some points moved, and keeps the rows of K that are still right.

    Only the rows of the moved points are computed.
    """
    centres = np.concatenate((earlier.points.take(moved, 0), gram.points.take(moved, 0)))
    rows = gram.kernel(centres, gram.points)
    stale, fresh = rows[: len(moved)], rows[len(moved) :]
    if earlier.rows is not None and earlier.members is not None:
        gram.inherit(earlier.rows, earlier.members, moved, fresh)
    sums: Floats = earlier.sums + earlier.alpha[moved].dot(fresh - stale)
    sums[moved] = fresh.dot(earlier.alpha)
    return sums


def _updated_sums(
    earlier: WarmStart, match: Match, gram: KernelGram, alpha: Floats, scale: float
) -> Floats:
    """Returns Kα, computed from the earlier sums and only the terms that differ."""
    sources, changed, _ = match
    old = scale * earlier.alpha
    stays = np.ones(len(gram), dtype=np.bool_)
    stays[changed] = False
    places = slice(None) if sources is None else sources
    stays &= np.abs(old[places] - alpha) <= EPSILON * np.abs(alpha)
    gone = old.copy()
    gone[stays if sources is None else sources[stays]] = 0
    leaving, arriving = gone.nonzero()[0], np.where(stays, 0, alpha).nonzero()[0]
    support = alpha.nonzero()[0]
    if len(leaving) + len(arriving) > len(support):
        return gram.sums(alpha)
    centres = np.concatenate((earlier.points[leaving], gram.points[arriving]))
    terms = np.concatenate((-old[leaving], alpha[arriving]))
    sums = scale * earlier.sums[places] + gram.expansion(centres, terms)
    for start in range(0, len(changed), 16):
        gram.progress(None)
        part = changed[start : start + 16]
        sums[part] = gram.kernel(gram.points[part], gram.points[support]).dot(alpha[support])
    return sums
