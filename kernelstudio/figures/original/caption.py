"""What the picture of the original space cannot show, or shows only to those who are told."""

import numpy as np

from kernelstudio.figures.contours.decision_grid import noise_in
from kernelstudio.figures.drawing.ticks import round_step, to_the_nearest
from kernelstudio.figures.original.picture import OriginalPicture
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.kernels import Linear
from kernelstudio.learning.models.fit import Classifier
from kernelstudio.learning.solution import Solution
from kernelstudio.numerals import short
from kernelstudio.scene import Scene
from kernelstudio.study import Limits

# Points that spread this many times less along one axis than the other look like a single row.
FLATTENED = 100


def coordinates(point: Floats, window: Limits) -> str:
    """To the precision that the eye has in `window`."""
    step = round_step((window.right - window.left) / 5000, (1,))
    return "({}, {})".format(*(to_the_nearest(value, step) for value in point.tolist()))


def caption(
    scene: Scene, survey: OriginalPicture, window: Limits, hint: str, for_print: bool
) -> str:
    """The two notes that matter most; or else `hint`; or else how to read the picture."""
    dataset, solution, classifier = scene.study.dataset, scene.solution, scene.classifier
    if not len(dataset):
        return ""
    if not dataset.has_two_classes:
        return tr("There is no boundary until the class {name} has a point too.").format(
            name=dataset.class_name(-dataset.labels[0])
        )
    notes = []
    if survey.overlap:
        notes.append(
            tr("The point {point} lies in both classes' hulls, so no line separates them.").format(
                point=coordinates(survey.overlap.common, window)
            )
        )
    elif solution and solution.witness is not None:
        notes.append(tr("Diamonds mark the points to blame: in feature space their hulls meet."))
    elif classifier is None:
        notes.append(tr("There is no solution, so no boundary is drawn."))
    if solution and classifier:
        notes += _on_the_boundary(solution, classifier, survey, window, for_print)
    notes += _on_the_points(dataset, window)
    if notes or hint:
        return sentences(*notes[:2]) or hint
    if classifier and classifier.is_sparse:
        reading = tr("The boundary is where f(x) = 0, and the margins are where f(x) = ±1.")
        if solution and solution.margin and not isinstance(solution.kernel, Linear):
            return sentences(reading, tr("The margin's width is measured in feature space."))
        return reading
    return tr("The boundary is where f(x) = 0. The perceptron has no margins.")


def _in_sight(points: Floats, window: Limits) -> int:
    x1, x2 = points.T
    across = (x1 >= window.left) & (x1 <= window.right)
    return int(np.count_nonzero(across & (x2 >= window.bottom) & (x2 <= window.top)))


def _on_the_boundary(
    solution: Solution,
    classifier: Classifier,
    survey: OriginalPicture,
    window: Limits,
    for_print: bool,
) -> list[str]:
    if classifier.is_flat:
        if abs(classifier.b) <= noise_in(classifier):
            return [tr("w = 0 and b = 0: there is no boundary, and no point gets a class.")]
        return [
            tr("w = 0: there is no boundary, and every point gets the class {name}.").format(
                name=solution.dataset.class_name(classifier.b)
            )
        ]
    notes = []
    has_boundary = _in_sight(survey.boundary.vertices, window)
    if survey.is_too_fine and not has_boundary:
        islands = tr("No boundary shows: the points lie on tiny islands, too fine to draw.")
        notes.append(islands if for_print else sentences(islands, tr("Zoom in to see them.")))
    elif survey.is_too_fine and for_print:
        notes.append(tr("Around some points the detail is too fine to draw."))
    elif survey.is_too_fine:
        notes.append(tr("Around some points the detail is too fine to draw. Zoom in to see it."))
    if survey.has_gaps:
        notes.append(tr("Where there is no colour, the formula has no value."))
    elif survey.has_plateau:
        notes.append(tr("Where there is no colour, f(x) is 0 to within rounding."))
    if notes or has_boundary:
        return notes
    if isinstance(solution.kernel, Linear) and classifier.w is not None:
        middle = np.array([[window.left + window.right, window.bottom + window.top]]) / 2
        distance = abs(classifier.function(middle)[0]) / np.hypot(*classifier.w)
        return [
            tr("The boundary is outside this view, {distance} from its centre.").format(
                distance=short(float(distance))
            )
        ]
    return [tr("The boundary, if there is one, is outside this view.")]


def _on_the_points(dataset: Dataset, window: Limits) -> list[str]:
    notes = []
    if unseen := len(dataset) - _in_sight(dataset.points, window):
        notes.append(
            tr("Points outside this view: {count:,} of {total:,}.").format(
                count=unseen, total=len(dataset)
            )
        )
    spreads = [float(np.ptp(column)) for column in dataset.points.T]
    if len(dataset) > 2 and 0 < FLATTENED * min(spreads) < max(spreads):
        notes.append(
            tr("Both axes have one scale, on which {name} hardly varies.").format(
                name=dataset.feature_names[spreads.index(min(spreads))]
            )
        )
    return notes
