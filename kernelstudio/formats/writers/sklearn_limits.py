"""Finds the cases in which scikit-learn may not reproduce our answers."""

import numpy as np

from kernelstudio.formats.writers.ties import clearances, tie_threshold
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.models.dual_fit import DualFit
from kernelstudio.learning.models.fit import Fit
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.models.pca import PcaFit
from kernelstudio.learning.models.python_source import Estimator
from kernelstudio.learning.training import TrainedModel

_SINGLE_PRECISION = float(np.finfo(np.float32).eps)  # in which LIBSVM keeps kernel values
_NOTICEABLE = 0.01  # an error in f, against the margin's 1, that a reader would notice
_FAR = 10  # spreads from the origin, beyond which scikit-learn's rounding calls for centring
_SOLVER_TOLERANCE = 1e-7  # LIBSVM's error in f when it stops, even where f itself is tiny
_NEARLY = 1e-6  # two numbers that agree to this share may come out in either order


def doubt_about(estimator: Estimator, trained: TrainedModel) -> str:
    """Returns a sentence on why scikit-learn may give different answers, or "" if it will agree."""
    if any(machine.solution.status is Status.INDEFINITE_KERNEL for machine in trained.machines):
        return tr(
            "This is not a valid kernel for these points, so scikit-learn may find a different"
            " solution."
        )
    if any(fit.is_flat for fit in trained.fits):
        return tr("Here w = 0, so scikit-learn's predictions may depend on rounding errors.")
    if not trained.settings.task.predicts and _has_arbitrary_components(trained.fits[0]):
        return tr("These components are not unique, so scikit-learn may find different components.")
    if isinstance(fit := trained.fits[0], DualFit) and (fit.coefficients == fit.bounds).all():
        return tr(
            "The range of optimal values of b is unbounded here, so scikit-learn finds no solution."
        )
    if not estimator.is_libsvm:
        return ""
    values = trained.fits[0].dataset.values
    if values is None:
        sizes, has_ties = clearances(trained)
        room = tie_threshold(trained) if has_ties else sizes.min(initial=_NOTICEABLE)
    else:
        room = _NOTICEABLE * np.ptp(values)
    if max(_libsvm_error(estimator, trained, fit) for fit in trained.fits) <= room:
        return ""
    return tr(
        "scikit-learn uses LIBSVM, which stores kernel values in single precision. Here that may"
        " make its results inaccurate."
    )


def _libsvm_error(estimator: Estimator, trained: TrainedModel, fit: Fit) -> float:
    """Estimates the largest error in the f that LIBSVM computes."""
    points = centred_features(estimator, trained, fit)[0]
    diagonal = (points**2).sum(axis=1) if is_linear(fit.kernel) else fit.kernel.diagonal(points)
    norms = np.sqrt(np.abs(diagonal))
    return float(_SINGLE_PRECISION * norms.max() * (fit.multipliers @ norms)) + _SOLVER_TOLERANCE


def _has_arbitrary_components(fit: Fit) -> bool:
    """Whether two eigenvalues are equal, or a component's sign is decided by a tie."""
    assert isinstance(fit, PcaFit)
    eigenvalues = fit.leading
    steps = -np.diff(eigenvalues[: len(fit.functions) + 1], append=0)[: len(fit.functions)]
    ends = (column.values.max() / (-column.values.min() or 1) for column in fit.columns())
    is_tied = any(abs(ratio - 1) < _NEARLY for ratio in ends)
    return is_tied or bool((steps <= _NEARLY * eigenvalues[0]).any())


def centred_features(estimator: Estimator, trained: TrainedModel, fit: Fit) -> tuple[Floats, bool]:
    """Returns the estimator's features, and whether the script centres them to reduce rounding."""
    kernel, points, task = fit.kernel, fit.dataset.points, trained.settings.task
    if kernel.is_lift and (features := kernel.features(points)) is not None:
        points = features
    # A free b makes up for a shift of the features. The one-class SVM's b is tied to the origin.
    has_free_b = estimator.has_b and task.is_supervised
    may_shift = is_linear(kernel) and has_free_b
    may_shift |= kernel.sklearn_name == "rbf" and estimator.takes_kernel
    is_centred = may_shift and bool((np.abs(points.mean(axis=0)) > _FAR * points.std(axis=0)).any())
    return points - points.mean(axis=0) if is_centred else points, is_centred


def is_linear(kernel: Kernel) -> bool:
    """Whether the estimator is given the features φ(x) themselves, with a linear kernel."""
    return kernel.is_lift or kernel.is_linear
