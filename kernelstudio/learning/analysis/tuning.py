"""Suggests settings, from the points or from a solution that is poor."""

import math
from collections.abc import Container
from dataclasses import replace

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.preparation import Preparation
from kernelstudio.learning.data.scaling import Scaler
from kernelstudio.learning.kernels.distances import squared_distances
from kernelstudio.learning.kernels.kernels import GAMMA
from kernelstudio.learning.models.one_class import NU
from kernelstudio.learning.models.svm import SvmFit
from kernelstudio.learning.settings import PARAMETERS, SPACES, Settings
from kernelstudio.learning.tasks import Task
from kernelstudio.learning.training import prepared

# With one feature's spread this many times another's, the narrow one makes a tenth of a distance.
UNLIKE_SCALES = 3
# A spread below this share of a feature's size is rounding: the feature is constant.
CONSTANT = 1e-12
# A curve or a region should be smoother than a boundary, which need only pass between the points.
WIDENING = 4
# The share of outliers to start from. The default, a half, suits no real table.
OUTLIER_SHARE = 0.1


def _some(points: Floats, most: int) -> Floats:
    return points[np.linspace(0, len(points) - 1, min(most, len(points))).astype(np.intp)]


def neighbour_distance(points: Floats, rank: int) -> float:
    """Returns a typical point's distance to its `rank`-th nearest neighbour, ignoring copies."""
    distances = []
    for squares in squared_distances(_some(points, 15), points):
        others = squares[squares > 0]
        if len(others):
            place = min(rank, len(others)) - 1
            distances.append(math.sqrt(np.partition(others, place)[place]))
    return float(np.median(distances)) if distances else 1.0


def suited_gamma(points: Floats, space: str) -> float:
    """Returns a round γ for points of shape (N, d), at which the kernel's argument is about 1.

    Under a kernel of distance, each point then reaches a neighbourhood: more than itself, and
    less than all. Under any other, γ·x·x is 1 for a typical point.
    """
    if power := SPACES[space].distance_power:
        rank = max(round(math.sqrt(len(points))), len(points) // 15)
        size = 2 * neighbour_distance(points, rank) ** power
    else:
        size = float((points**2).sum(axis=1).mean()) or 1.0
    return _rounded(GAMMA.name, 1 / max(size, 1e-100))


def scale_gamma(points: Floats) -> float:
    """Returns scikit-learn's γ = 1/(d·variance of all the values), or 1 if they do not vary."""
    variance = float(points.var()) if len(points) else 0.0
    # The last digits are rounding error, and would show 1/10 as 0.09999999999999996.
    return float(f"{1 / (points.shape[1] * variance):.14g}") if variance else 1.0


def _rounded(name: str, value: float) -> float:
    """Rounds a parameter's value to one significant digit, within the parameter's limits."""
    return float(np.clip(float(f"{value:.0e}"), *PARAMETERS[name].limits))


def scale_ratio(points: Floats) -> tuple[float, int, int]:
    """Returns the ratio of the widest feature's spread to the narrowest's, and both features."""
    if not len(points):
        return 1.0, 0, 0
    spreads = np.where(np.ptp(points, axis=0) > 0, Scaler.of(points).spread, 0.0)
    varying = np.flatnonzero(spreads > CONSTANT * np.abs(points[0]))
    if not len(varying):
        return 1.0, 0, 0
    narrow, wide = varying[np.argsort(spreads[varying])[[0, -1]]].tolist()
    return float(spreads[wide] / spreads[narrow]), wide, narrow


def suited_to_target(values: Floats) -> dict[str, float]:
    """Returns a C that lets f reach every target value, and an ε of a tenth of their spread."""
    if not len(values) or not np.ptp(values):
        return {}
    return {"C": _rounded("C", np.ptp(values)), "epsilon": _rounded("epsilon", values.std() / 10)}


def suited_values(
    dataset: Dataset, settings: Settings, *, with_gamma: bool = True
) -> dict[str, float]:
    """Returns suitable values of γ, of a regression's C and ε, and of ν, for this dataset."""
    training, _, preparation = prepared(dataset, settings)
    values = {} if training.values is None else suited_to_target(training.values)
    if NU in settings.parameters:
        values[NU.name] = OUTLIER_SHARE
    if with_gamma and GAMMA in settings.kernel_kind.parameters and len(training):
        gamma, power = (
            suited_gamma(training.points, settings.space),
            settings.kernel_kind.distance_power,
        )
        if not settings.task.needs_classes and power:
            gamma = _rounded(GAMMA.name, gamma / WIDENING)
        elif power == 2 and not preparation.is_number.all():
            # Rows of words lie at only a few distances, so their neighbours say little of a width.
            gamma = _rounded(GAMMA.name, scale_gamma(training.points))
        values[GAMMA.name] = gamma
    return values


def _has_unlike_scales(dataset: Dataset, task: Task) -> bool:
    preparation = Preparation(dataset, task)
    if not preparation.is_number.all():
        # A category's inputs are 0 or 1, so any number beside them has to be of that size too.
        return bool(preparation.is_number.any())
    return scale_ratio(preparation.training_set().points)[0] >= UNLIKE_SCALES


def suited_settings(dataset: Dataset, settings: Settings, given: Container[str] = ()) -> Settings:
    """Chooses the settings for a table, for the window, the command line and the API alike.

    Those named in `given` stay as `settings` has them, and the others are chosen to suit the
    table. A textbook's linear or polynomial kernel must keep the textbook's numbers, and a width
    that the user gave is in the user's units. So the features are standardised, and γ is chosen,
    only if γ sets a width and was not given.
    """
    chooses_width = settings.kernel_kind.distance_power > 0 and GAMMA.name not in given
    if chooses_width and "standardise" not in given:
        settings = replace(settings, standardise=_has_unlike_scales(dataset, settings.task))
    if not chooses_width and settings.task.needs_classes:  # a classifier has only γ to choose
        return settings
    values = suited_values(dataset, settings, with_gamma=chooses_width)
    return settings.with_values(**{name: values[name] for name in values if name not in given})


def loosened_penalty(classifier: SvmFit) -> float:
    """Returns a power of ten for C, well above the value at which both classes reach a margin line.

    Below that value C only scales f, so the value follows from how far f spreads now.
    """
    labels, margins = classifier.labels, classifier.functional_margin
    positive, negative = margins[labels > 0].max(), margins[labels < 0].max()
    # A larger class is at its margin from the start, so only the smaller one has to travel.
    spread = min(positive, 1) + min(negative, 1)
    if spread <= 0 or math.isinf(classifier.bound):
        return math.inf
    return float(10.0 ** math.ceil(math.log10(10 * classifier.bound * 2 / spread) - 1e-9))
