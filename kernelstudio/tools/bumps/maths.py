"""The representer theorem: every model's f is b plus a term cᵢκ(xᵢ, x) for each point."""

from typing import NamedTuple, Self

import numpy as np

from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.kernels.decision_functions import Constant, DecisionFunction, Expansion
from kernelstudio.learning.models.fit import Fit
from kernelstudio.learning.tasks import Task
from kernelstudio.notation import notated


class Sum(NamedTuple):
    """The terms of f(x) = Σ weightᵢ·κ(xᵢ, x) + b at one x."""

    indices: Indices
    weights: Floats  # c, which is λy for a classifier
    similarities: Floats  # κ(xᵢ, x)
    b: float
    value: float

    @property
    def terms(self) -> Floats:
        return self.weights * self.similarities


def coefficient_symbol(task: Task) -> str:
    """Returns what a term's coefficient is called: λy for a classifier, and otherwise c."""
    return notated("λy") if task.needs_classes else "c"


def term_symbol(task: Task) -> str:
    return (
        "".join(f"{letter}ᵢ" for letter in coefficient_symbol(task)) + "κ(xᵢ,\N{NO-BREAK SPACE}x)"
    )


class Terms(NamedTuple):
    """The terms of f that have c ≠ 0, largest first.

    A term's size is its length in the feature space.
    """

    f: DecisionFunction  # as the model evaluates it
    whole: Expansion
    order: Indices  # of their points

    @classmethod
    def of(cls, fit: Fit, component: int = 0) -> Self:
        whole = fit.expansion(component)
        used = np.flatnonzero(whole.weights)
        sizes = np.abs(whole.weights * np.sqrt(np.abs(fit.kernel.diagonal(whole.centres))))[used]
        # Of equal terms, as at λ = C, the two signs take turns, so that the sum stays near f.
        is_positive = whole.weights[used] > 0
        turns = np.where(is_positive, is_positive.cumsum(), (~is_positive).cumsum())
        return cls(fit.functions[component], whole, used[np.lexsort((turns, -sizes))])

    def of_points(self, indices: Indices, b: float = 0.0) -> DecisionFunction:
        """Returns the sum of these points' terms and `b`."""
        if not len(indices):
            return Constant(b)
        whole = self.whole
        return Expansion(whole.kernel, whole.centres[indices], whole.weights[indices], b)

    def partial_sum(self, count: int) -> DecisionFunction:
        """Returns the sum of b and the `count` largest terms."""
        return self.of_points(self.order[:count], self.whole.b)

    def similarities(self, indices: Indices, x: Floats) -> Floats:
        """Returns κ(xᵢ, x), with a row for each index and a column for each row of `x`."""
        with np.errstate(all="ignore"):
            return self.whole.kernel(self.whole.centres[indices], x)

    def sum_at(self, x: Floats) -> Sum:
        """Returns the terms of f at `x`, in the order of the points."""
        used, whole = np.sort(self.order), self.whole
        with np.errstate(all="ignore"):
            value = float(self.f(x[None])[0])
        return Sum(
            used, whole.weights[used], self.similarities(used, x[None])[:, 0], whole.b, value
        )
