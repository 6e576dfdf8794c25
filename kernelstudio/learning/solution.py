"""Solves one model on one training set."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.models.fit import Classifier, Fact, Fit
from kernelstudio.learning.models.model import Hints, Status
from kernelstudio.learning.models.svm import SvmFit
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.settings import Settings


@dataclass(frozen=True, eq=False)
class Solution:
    """The result of solving one model on one training set.

    `fit` is None when there is nothing true to draw: too few points or classes, no hard margin, or
    a problem too ill-conditioned to verify. A perceptron that did not converge keeps its last
    state.
    """

    dataset: Dataset
    settings: Settings
    kernel: Kernel
    status: Status
    fit: Fit | None = None
    # When not separable, a weight per point: each class's sum to 1 and give the same point.
    witness: Floats | None = None
    warm_start: object = field(default=None, repr=False)
    route: tuple[str, ...] = ()  # the starts that the solver tried, in order

    @property
    def classifier(self) -> Classifier | None:
        return self.fit if isinstance(self.fit, Classifier) else None

    @property
    def svm(self) -> SvmFit | None:
        """The fit if it is an SVM's, for topics that apply only to the SVM, such as whether λ is
        unique.
        """
        return self.fit if isinstance(self.fit, SvmFit) else None

    def facts(self) -> tuple[Fact, ...]:
        return self.fit.facts() if self.fit else ()

    def fact(self, key: str) -> float | None:
        """Returns a number that the fit reports, or None if it has no number with that key."""
        value = next((fact.value for fact in self.facts() if fact.key == key), None)
        return None if isinstance(value, np.ndarray) or callable(value) else value

    @property
    def margin(self) -> float | None:
        return self.fact("margin")


@np.errstate(all="ignore")  # overflow is noticed by value and reported as a status
def solve(
    dataset: Dataset,
    settings: Settings,
    *,
    previous: Solution | None = None,
    start: Sequence[float] | Floats | None = None,
    progress: Progress = unwatched,
) -> Solution:
    """Fits the model of `settings` to a training set, which `train` has already prepared.

    `previous` is any earlier solution, and only saves time. `start` is a saved λ, which comes
    back unchanged if it is optimal. Raises InputError for a kernel that does not suit the points,
    and for more points than the model can take.
    """
    model, kernel = settings.estimator(), settings.kernel(dataset.points)
    if previous and (previous.settings.task, previous.dataset.dimension) != (
        model.task,
        dataset.dimension,
    ):
        previous = None
    is_known = previous is not None and previous.kernel == kernel
    checked = previous.dataset.points if previous and is_known else dataset.points[:0]
    kernel.check(dataset.points, checked, progress)
    if model.task.lacks_a_class(dataset):
        return Solution(dataset, settings, kernel, Status.NEEDS_TWO_CLASSES)
    if not len(dataset):
        return Solution(dataset, settings, kernel, Status.NEEDS_POINTS)
    hints = Hints(
        previous.warm_start if previous else None,
        None if start is None else np.asarray(start, dtype=np.float64),
    )
    return Solution(dataset, settings, kernel, *model.fit(dataset, kernel, hints, progress))


@np.errstate(all="ignore")  # an answer that overflows fails the KKT test
def solve_together(
    datasets: Sequence[Dataset], settings: Settings, kernel: Kernel, progress: Progress
) -> list[Solution | None]:
    """Fits the model to the training sets of several binary classifiers, where that saves time.

    The result is None for each training set that still needs `solve`.
    """
    outcomes = settings.estimator().fit_together(datasets, kernel, progress)
    return [
        outcome and Solution(dataset, settings, kernel, *outcome)
        for outcome, dataset in zip(outcomes, datasets, strict=True)
    ]
