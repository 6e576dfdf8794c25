"""Chooses the markers and colours of a study's points in the original view."""

import numpy as np

from kernelstudio.figures.drawing.point_looks import NEAREST, OPACITIES, PointLooks, legend_names
from kernelstudio.figures.original.regression import hidden_target, target_scale
from kernelstudio.figures.theme import UNLABELLED, Style
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.study import Study


def shows_classes(study: Study) -> bool:
    return study.settings.task.shown_classes(study.dataset) is not None


def looks_of(study: Study, style: Style) -> PointLooks:
    """Returns the points' markers, coloured by class, or by a target that is on neither axis."""
    dataset, target = study.dataset, hidden_target(study)
    classes, names, key = study.settings.task.shown_classes(dataset), None, None
    if target is not None:
        scale = target_scale(study, target)
        classes, key = scale.bands(dataset.points[:, target]), scale.key(style)
    elif classes is None:
        classes = np.full(len(dataset), UNLABELLED)
    else:
        names = legend_names(dataset)
    return PointLooks(
        style,
        classes,
        names,
        is_test=dataset.is_test,
        weights=dataset.weights,
        nearness=_nearness(study),
        scale=key,
    )


def _nearness(study: Study) -> Indices | int:
    """Returns each point's index in `OPACITIES`. Points further from the slice are fainter."""
    plane, points = study.slice, study.dataset.points
    if plane.shows_all_features or not len(points):
        return NEAREST
    distances = plane.own_distances
    spread = np.linalg.norm(np.ptp(study.places, axis=0) @ plane.axes)
    # One stray point does not set the scale, and nor do distances too small to matter.
    far = max(np.sort(distances)[int(0.95 * len(points))], 0.05 * spread) or 1.0
    steps: Floats = np.minimum(len(OPACITIES) * distances / far, NEAREST)
    return NEAREST - steps.astype(np.intp)
