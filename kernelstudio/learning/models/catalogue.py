"""The models, in the order of the menu. The first of each task is that task's default."""

from kernelstudio.learning.models.least_squares import LeastSquares
from kernelstudio.learning.models.logistic import Logistic
from kernelstudio.learning.models.model import Model
from kernelstudio.learning.models.one_class import OneClass
from kernelstudio.learning.models.pca import Pca
from kernelstudio.learning.models.perceptron import Perceptron
from kernelstudio.learning.models.ridge import Ridge
from kernelstudio.learning.models.svm import HardMargin, SoftMargin
from kernelstudio.learning.models.svr import Svr
from kernelstudio.learning.tasks import Task

MODELS: dict[str, type[Model]] = {
    kind.name: kind
    for kind in (
        SoftMargin,
        HardMargin,
        Perceptron,
        Logistic,
        LeastSquares,
        Svr,
        Ridge,
        OneClass,
        Pca,
    )
}


def default_model(task: Task) -> str:
    return next(name for name, kind in MODELS.items() if kind.task is task)
