"""Counts the points whose prediction differs from the background of the slice that shows them.

With more than two features a point does not lie in the slice. It is drawn at the nearest place in
the slice, where the model's prediction may differ from its prediction for the point itself.
"""

from typing import NamedTuple

import numpy as np

from kernelstudio.learning.analysis.on_slice import on_slice
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.slices import Slice
from kernelstudio.learning.training import Machine, TrainedModel

# If a larger share of the points disagrees with the background, the background is not painted.
MOST_DISAGREEING = 0.1
# Two numbers agree within this share of the colour scale, which is about one of its colours.
ONE_COLOUR = 0.1


class Agreement(NamedTuple):
    disagreeing: int  # the points whose prediction differs from that at their place in the slice
    total: int

    @property
    def share(self) -> float:
        return self.disagreeing / max(self.total, 1)

    @property
    def misleads(self) -> bool:
        return self.share > MOST_DISAGREEING


def agreement(trained: TrainedModel, plane: Slice, places: Floats, component: int = 0) -> Agreement:
    """Counts the disagreeing points of the whole model, which must have a solution.

    `places` are the places of all its rows in the slice.
    """
    task, first = trained.settings.task, trained.fits[0]
    with np.errstate(all="ignore"):
        if task.predicts:
            decision = np.array([on_slice(plane, fit.function)(places) for fit in trained.fits])
            own, background = trained.predicted, trained.answers(decision)
            allowed = tolerance(trained)
        else:
            f = first.functions[min(component, len(first.functions) - 1)]
            own = f(trained.inputs(trained.dataset.points))
            background, allowed = on_slice(plane, f)(places), 2 * ONE_COLOUR * np.abs(own).max()
        agrees = np.abs(background - own) <= allowed
    return Agreement(int(np.count_nonzero(~agrees)), len(places))


def pair_agreement(
    trained: TrainedModel, machine: Machine, plane: Slice, places: Floats
) -> Agreement:
    """Counts the disagreeing points of one binary classifier, among the rows of its own classes."""
    index, rows = trained.machines.index(machine), rows_of_pair(trained, machine)
    fit, own = trained.fits[index], trained.own_decision[index, rows]
    with np.errstate(all="ignore"):
        background = on_slice(plane, fit.function)(places[rows])
    return Agreement(int(np.count_nonzero(fit.predict(background) != fit.predict(own))), len(rows))


def rows_of_pair(trained: TrainedModel, machine: Machine) -> Indices:
    """Returns the rows of a binary classifier's classes, including their test rows."""
    classes = trained.settings.task.classes(trained.dataset)
    if classes is None or machine.pair.negative is None:
        return np.arange(len(trained.dataset))
    return np.flatnonzero(np.isin(classes, np.array(machine.pair)))


def tolerance(trained: TrainedModel) -> float:
    """Returns how much two predictions may differ and still agree: 0, except in regression."""
    task = trained.settings.task
    truth = task.truth(trained.dataset)
    if truth is None or not task.has_target:
        return 0.0
    return ONE_COLOUR * float(np.ptp(truth)) + trained.fits[0].rounding
