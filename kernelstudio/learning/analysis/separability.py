"""Decides whether the points are linearly separable, and whether they are in feature space."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from kernelstudio.learning.analysis.hulls import HullTest, verdict
from kernelstudio.learning.kernels.kernels import Kernel, Linear
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.solution import Solution
from kernelstudio.learning.training import Pair, TrainedModel


class Separability(NamedTuple):
    """Whether the two classes are separable. None if rounding or the kernel hides it."""

    by_line: bool | None = None  # by a hyperplane in all the features
    in_feature_space: bool | None = None


# What decided each living solution's answers, by line and in feature space.
_verdicts: WeakKeyDictionary[Solution, tuple[HullTest, HullTest]] = WeakKeyDictionary()


def separability(
    solution: Solution, *, previous: Solution | None = None, progress: Progress = unwatched
) -> Separability:
    """Decides both kinds of separability, for any model.

    This is quicker if it was already decided for `previous`.
    """
    if not solution.settings.task.needs_classes or not solution.dataset.has_two_classes:
        return Separability()
    if previous and previous.dataset.dimension != solution.dataset.dimension:
        previous = None
    kernel = solution.kernel
    hints = (None, None) if previous is None else _verdicts.get(previous, (None, None))

    def decided(space: Kernel, earlier: Kernel | None, hint: HullTest | None) -> HullTest:
        if hint and previous and space == earlier and _still_holds(hint, previous, solution):
            return hint
        with np.errstate(all="ignore"):
            return verdict(solution.dataset, space, hint, progress)

    in_space = _shown_by(solution)
    if kernel.is_linear:
        in_space = by_line = in_space or decided(kernel, kernel, hints[0])
    else:
        by_line = decided(Linear(), Linear(), hints[0])
        if in_space is None and by_line.is_separable and kernel.keeps_inputs:
            in_space = HullTest(True)
        in_space = in_space or decided(kernel, previous.kernel if previous else None, hints[1])
    _verdicts[solution] = by_line, in_space
    return Separability(by_line.is_separable, in_space.is_separable)


def pairs_by_line(trained: TrainedModel, progress: Progress = unwatched) -> dict[Pair, bool | None]:
    """Returns, for each binary classifier, whether its two classes are linearly separable."""
    answers = {}
    for machine in trained.machines:
        progress(None)
        solution, known = machine.solution, _verdicts.get(machine.solution)
        with np.errstate(all="ignore"):
            test = known[0] if known else verdict(solution.dataset, Linear(), None, progress)
        answers[machine.pair] = test.is_separable
    return answers


def _shown_by(solution: Solution) -> HullTest | None:
    """Returns the separability in feature space if the solution itself proves it, or else None."""
    if solution.status is Status.NOT_SEPARABLE:
        return HullTest(False, solution.witness)
    if solution.status is Status.INDEFINITE_KERNEL:
        return HullTest(None)
    if solution.classifier is None or len(solution.classifier.unseparated):
        return None
    # The perceptron runs on indefinite kernels too, which have no feature space.
    is_valid = solution.kernel.is_mercer or solution.status is Status.OPTIMAL
    return HullTest(True) if is_valid else None


def _still_holds(hint: HullTest, previous: Solution, solution: Solution) -> bool:
    """Whether an earlier finding is still true. A witness holds until its points change."""
    before, now = previous.dataset, solution.dataset
    if before == now:
        return True
    if hint.witness is None or len(before) != len(now):
        return False
    blamed = hint.witness.nonzero()[0]
    return (
        before.points[blamed].tobytes() == now.points[blamed].tobytes()
        and before.labels[blamed].tobytes() == now.labels[blamed].tobytes()
    )
