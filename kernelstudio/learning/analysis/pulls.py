"""Explains a point's prediction by the terms of f(x) = Σ cᵢκ(x, xᵢ) + b at that point."""

from typing import NamedTuple

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.training import Machine, TrainedModel


class Pulls(NamedTuple):
    """The terms of f at one point, with the largest first: one for each training row with c ≠ 0."""

    machine: Machine  # whose f this is
    answer: float  # of the whole model
    rows: Indices  # of the dataset
    coefficients: Floats  # c
    similarities: Floats  # κ
    b: float
    f: float

    @property
    def terms(self) -> Floats:
        return self.coefficients * self.similarities


def pulls_on(trained: TrainedModel, point: Floats, own_class: int | None = None) -> Pulls:
    """Returns the terms of f at `point`, which has every column of the dataset.

    Raises InputError if the model has no prediction there.
    """
    if not trained.fits or not trained.settings.task.predicts:
        raise InputError(tr("The model makes no prediction, so there is nothing to explain."))
    inputs = trained.inputs(point[None])
    decision = trained.decision_at(inputs)
    if np.isnan(answer := float(trained.answers(decision)[0])):
        raise InputError(tr("The model has no prediction for this point."))
    number = _deciding_machine(trained, decision[:, 0], answer, own_class)
    machine, fit = trained.machines[number], trained.fits[number]
    used = np.flatnonzero(fit.coefficients)
    similarities = fit.kernel(inputs, fit.dataset.points[used])[0] if len(used) else np.empty(0)
    order = np.argsort(-np.abs(fit.coefficients[used] * similarities), kind="stable")
    rows, c = machine.rows[used[order]], fit.coefficients[used[order]]
    return Pulls(machine, answer, rows, c, similarities[order], fit.b, float(decision[number, 0]))


def _deciding_machine(
    trained: TrainedModel, f: Floats, answer: float, own_class: int | None
) -> int:
    """Returns the binary classifier that best explains the prediction.

    It is one of those that involve the predicted class. If the point is misclassified, it is the
    one that also involves the point's own class. Otherwise it is the one whose decision was the
    closest.
    """
    pairs = [machine.pair for machine in trained.machines]
    if len(pairs) == 1:
        return 0
    return min(
        (number for number, pair in enumerate(pairs) if answer in pair),
        key=lambda n: (own_class is None or own_class not in pairs[n], abs(f[n])),
    )
