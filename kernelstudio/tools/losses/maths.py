"""The losses of classification as functions of y·f, and the fit that each one leads to."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.models.fit import Classifier
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.solution import Solution, solve

# Under most kernels the logistic and squared losses cost N³.
COMPARED_UP_TO = 2_000


class MarginLoss(NamedTuple):
    title: str
    formula: str
    at: Callable[[Floats], Floats]  # of y·f
    model: str = ""  # that minimises it

    def total(self, classifier: Classifier) -> float:
        """Returns the sum of the points' losses, each multiplied by its point's weight."""
        return float(classifier.dataset.point_weights @ self.at(margins_of(classifier)))


LOSSES = {
    "zero-one": MarginLoss(
        tr_noop("zero-one"), tr_noop("1 if y·f ≤ 0, else 0"), lambda m: np.where(m <= 0, 1.0, 0.0)
    ),
    "perceptron": MarginLoss(
        tr_noop("perceptron"), "max(0, −y·f)", lambda m: np.maximum(0, -m), "perceptron"
    ),
    "hinge": MarginLoss(
        tr_noop("hinge"), "max(0, 1 − y·f)", lambda m: np.maximum(0, 1 - m), "soft"
    ),
    "logistic": MarginLoss(
        tr_noop("logistic"), "ln(1 + exp(−y·f))", lambda m: np.logaddexp(0, -m), "logistic"
    ),
    "squared": MarginLoss(
        tr_noop("squared"), "(1 − y·f)²", lambda m: (1 - m) ** 2, "least-squares"
    ),
}


def margins_of(classifier: Classifier) -> Floats:
    """Returns y·f for each point, with values within rounding of 0 or 1 made exact.

    The losses have their corners there.
    """
    margins = classifier.clean(classifier.functional_margin)
    return np.where(classifier.clean(margins - 1) == 0, 1.0, margins)


def under_each_loss(
    solution: Solution, previous: Mapping[str, Solution], progress: Progress
) -> dict[str, Solution]:
    """Solves the problem with the same points, kernel and C for each loss, by its name.

    `previous` only saves time.
    """
    dataset, settings = solution.dataset, solution.settings
    if len(dataset) > COMPARED_UP_TO:
        message = tr(
            "This tool can compare losses on up to {limit:,} points, but the dataset has {count:,}."
        )
        raise InputError(message.format(limit=COMPARED_UP_TO, count=len(dataset)))
    return {
        name: solve(
            dataset,
            replace(settings, model=loss.model),
            previous=previous.get(name),
            progress=progress,
        )
        for name, loss in LOSSES.items()
        if loss.model
    }
