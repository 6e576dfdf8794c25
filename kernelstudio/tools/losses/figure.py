"""Draws the losses as functions of y·f, and the boundaries that they lead to."""

from collections.abc import Mapping

import numpy as np

from kernelstudio.figures.contours.decision_grid import NOTHING
from kernelstudio.figures.original.sketch import Graph, Mark, PlotArea, Sketch, Stroke, curves
from kernelstudio.i18n import tr, trn
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.models.fit import Classifier
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.solution import Solution
from kernelstudio.numerals import short
from kernelstudio.study import Limits
from kernelstudio.tools.losses.maths import LOSSES, margins_of

# Their dashes tell them apart in greyscale, and where they lie on one another.
_LOOKS = {
    "zero-one": Stroke(NOTHING, "muted", 0.9),
    "perceptron": Stroke(NOTHING, "accent", 1.0, (5, 1.5, 1, 1.5)),
    "hinge": Stroke(NOTHING, "ink", 1.2),
    "logistic": Stroke(NOTHING, "good", 1.2, (3.5, 2)),
    "squared": Stroke(NOTHING, "alert", 1.3, (1, 1.4)),
}
_SAMPLES = 200


def loss_graph(classifier: Classifier, chosen: str, selection: Indices) -> Sketch:
    """Returns the graph of the losses, with the points on the `chosen` one.

    If a single point is selected, it is marked on the other losses too.
    """
    margins = margins_of(classifier)
    costs = LOSSES[chosen].at(margins)
    # Whole numbers keep the axes still through most of a drag.
    left, right = min(-2.0, np.floor(margins.min())), max(3.0, np.ceil(margins.max()))
    top, room = max(3.0, np.ceil(costs.max())), 0.04 * (right - left)
    window = Limits(left - room, right + room, -0.07 * top, 1.07 * top)
    corners = [0, np.finfo(float).tiny, 1]
    low, high = np.arcsinh(window[:2])
    along = np.sinh(np.linspace(low, high, _SAMPLES))  # closest where they bend
    along = np.union1d(along, corners)
    strokes = []
    for name, loss in LOSSES.items():
        look = _LOOKS[name]._replace(outline=curves(along, loss.at(along)), name=tr(loss.title))
        strokes.append(look._replace(width=1.5) if name == chosen else look._replace(opacity=0.7))
    marks = []
    if len(selection) == 1:
        at = margins[selection]
        others = [np.append(at, loss.at(at)) for name, loss in LOSSES.items() if name != chosen]
        upright = curves(np.repeat(at, 2), np.array(window[2:]))
        strokes.append(Stroke(upright, "accent", 0.6, opacity=0.6))
        marks.append(Mark("probe", np.array(others), tr("selected point")))
    graph = Graph((tr("functional margin y·f(x)"), tr("loss")), np.column_stack([margins, costs]))
    return Sketch(
        classifier.dataset, PlotArea(window), (), tuple(strokes), tuple(marks), graph=graph
    )


def _verified(solutions: Mapping[str, Solution]) -> dict[str, Classifier]:
    """Returns the classifiers that reached their optimum, by the name of the loss.

    A perceptron that was stopped early says nothing about its loss.
    """
    return {
        name: each.classifier
        for name, each in solutions.items()
        if each.classifier and each.status.is_success
    }


def boundaries(
    now: Mapping[str, Solution], before: Mapping[str, Solution], area: PlotArea, progress: Progress
) -> Sketch:
    strokes = []
    for solutions in (before, now):
        for name, classifier in _verified(solutions).items():
            look = _LOOKS[name]._replace(outline=area.sampled(classifier, progress).curve(0))
            is_now = solutions is now
            title = tr(LOSSES[name].title)
            strokes.append(look._replace(name=title) if is_now else look._replace(opacity=0.25))
    strokes.sort(key=lambda stroke: bool(stroke.dashes))  # a solid line would hide one beneath it
    return Sketch(now["hinge"].dataset, area, strokes=tuple(strokes))


def comparison_text(now: Mapping[str, Solution], before: Mapping[str, Solution]) -> str:
    lines = [
        tr("Each model uses the same points and kernel, with C = {C}.").format(
            C=short(now["hinge"].settings.C)
        )
    ]
    verified = _verified(now)
    for name, solution in now.items():
        if name in verified:
            n = len(verified[name].mistakes)
            result = trn(
                "{n:,} point is misclassified", "{n:,} points are misclassified", n
            ).format(n=n)
        elif solution.status in (Status.NOT_SEPARABLE, Status.NOT_CONVERGED):
            result = tr("not drawn, because training did not converge")
        else:
            result = tr("not drawn, because no reliable solution was found")
        lines.append(tr("{loss}: {result}").format(loss=tr(LOSSES[name].title), result=result))
    if before:
        lines.append(tr("The faint lines show the boundaries before you last changed the points."))
    return "\n".join(lines)
