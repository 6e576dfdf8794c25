"""The base class of the models, with the types that a fit takes and returns."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar, NamedTuple

from kernelstudio.i18n import tr_noop
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.models.fit import Fit
from kernelstudio.learning.models.python_source import Estimator, Loop
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.tasks import Task

PENALTY = Parameter(
    "C", "C", 1.0, (1e-3, 1e6), (1e-15, 1e15), "log",
    tr_noop(
        "C is the penalty for errors on the training points. A higher C fits those points more"
        " closely, and gives an SVM classifier a narrower margin."
    ),
)  # fmt: skip

# A problem as a textbook states it: rows of words and TeX, in terms of φ(xᵢ) and κ(xᵢ, xⱼ).
Statement = tuple[tuple[str, str], ...]


class Status(StrEnum):
    OPTIMAL = "optimal"
    CONVERGED = "converged"
    NOT_SEPARABLE = "not_separable"
    NOT_CONVERGED = "not_converged"
    INDEFINITE_KERNEL = "indefinite_kernel"
    ILL_CONDITIONED = "ill_conditioned"
    NEEDS_TWO_CLASSES = "needs_two_classes"
    NEEDS_POINTS = "needs_points"

    @property
    def is_success(self) -> bool:
        return self in (Status.OPTIMAL, Status.CONVERGED)


class Outcome(NamedTuple):
    status: Status
    fit: Fit | None = None  # None when there is no solution to draw
    # When not separable, a weight per point: each class's sum to 1 and give the same point.
    witness: Floats | None = None
    warm_start: object = None  # whatever lets the next fit start from this one
    route: tuple[str, ...] = ()


class Hints(NamedTuple):
    """Starting points that may make a fit faster. They never change the optimum."""

    warm_start: object = None  # of any earlier outcome, perhaps another model's
    multipliers: Floats | None = None  # a saved λ, which comes back unchanged if it is optimal


@dataclass(frozen=True)
class Model(ABC):
    """A kind of model. A subclass declares its `parameters`, and has a field for each of them."""

    name: ClassVar[str]
    title: ClassVar[str]
    task: ClassVar[Task]
    parameters: ClassVar[tuple[Parameter, ...]] = ()
    # Whether a point's weight scales its loss. Under any model, a weight of 0 leaves it out.
    takes_weights: ClassVar[bool] = True
    primal: ClassVar[Statement] = ()
    dual: ClassVar[Statement] = ()
    function_tex: ClassVar[str] = r"f(x) = \sum_i\, c_i \kappa(x_i, x) + b"
    libsvm_name: ClassVar[str] = ""  # the `svm_type` of a LIBSVM model that predicts as it does

    @abstractmethod
    def fit(self, dataset: Dataset, kernel: Kernel, hints: Hints, progress: Progress) -> Outcome:
        """Fits the model to `dataset`.

        The dataset has at least one point, and what the task learns: for classification, two
        classes. Raises InputError if there are more points than the model can take.
        """

    def fit_together(
        self, datasets: Sequence[Dataset], kernel: Kernel, progress: Progress
    ) -> Sequence[Outcome | None]:
        """Fits the model to several datasets of two classes, if that is quicker than `fit`.

        The result is None for each dataset that is left to `fit`.
        """
        return [None] * len(datasets)

    @abstractmethod
    def in_python(self, fits: Sequence[Fit]) -> Estimator | Loop:
        """Returns the Python source that reproduces these fits, one for each binary classifier."""
