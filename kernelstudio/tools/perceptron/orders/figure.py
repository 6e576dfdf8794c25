"""Where many random orders lead the perceptron, against the SVM's one answer."""

from typing import NamedTuple

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.figures.original.sketch import PlotArea, Sketch, Stroke, margins, rings
from kernelstudio.i18n import tr, trn
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.solution import Solution
from kernelstudio.notation import margin_factor
from kernelstudio.numerals import short
from kernelstudio.tools.perceptron.maths import REPLAY_LIMIT, RunOutcome, random_orders

ORDERS = 30
# Every order may take the full number of updates, each of which visits every point.
ORDERS_LIMIT = 2_000


class Orders(NamedTuple):
    widest: Solution  # the hard margin in the same space
    outcomes: list[RunOutcome]


def check_size(count: int) -> None:
    if count > ORDERS_LIMIT:
        raise InputError(
            tr("Random orders are run on up to {limit:,} points, and there are {count:,}.").format(
                limit=ORDERS_LIMIT, count=count
            )
        )


def orders(widest: Solution, seed: int, progress: Progress) -> Orders:
    if widest.status is Status.NOT_SEPARABLE:
        return Orders(widest, [])
    return Orders(widest, random_orders(widest.dataset, widest.kernel, ORDERS, seed, progress))


def overlay(found: Orders, area: PlotArea, progress: Progress) -> Sketch:
    dataset, classifier = found.widest.dataset, found.widest.classifier
    strokes = [
        Stroke(curve, "accent", 0.7, opacity=0.45, name=tr("perceptrons"))
        for curve in (area.sampled(each.classifier, progress).curve(0) for each in found.outcomes)
    ]
    if classifier is None or found.widest.margin is None:
        return Sketch(dataset, area, strokes=tuple(strokes))
    sampled = area.sampled(classifier, progress)
    strokes += [*margins(sampled, "ink"), Stroke(sampled.curve(0), width=1.6, name=tr("SVM"))]
    return Sketch(dataset, area, (), tuple(strokes), rings(dataset, classifier))


def summary(found: Orders) -> str:
    widest, outcomes = found
    if widest.status is Status.NOT_SEPARABLE:
        return tr(
            "This space does not separate the points, so the perceptron converges in no order. "
            "Try a lift or another kernel."
        )
    fields = {"orders": ORDERS, "limit": REPLAY_LIMIT, "count": len(outcomes)}
    if not outcomes:
        return tr("None of {orders} random orders converged in {limit:,} updates.").format(**fields)
    updates = [outcome.updates for outcome in outcomes]
    if len(outcomes) == ORDERS:
        text = tr("All {orders} random orders converged, after {fewest:,} to {most:,} updates.")
    else:
        text = tr(
            "{count} of {orders} random orders converged, after {fewest:,} to {most:,} updates. "
            "The others were stopped at {limit:,}."
        )
    lines = [text.format(fewest=min(updates), most=max(updates), **fields)]
    # Runs end on the same boundary when their f at the points are in proportion.
    shapes = [each.classifier.decision / each.classifier.decision.max() for each in outcomes]
    different = len(np.unique(np.round(shapes, 9), axis=0))
    lines.append(
        trn(
            "They ended on {count} boundary.",
            "They ended on {count} different boundaries.",
            different,
        ).format(count=different)
    )
    reached = [outcome.margin for outcome in outcomes if outcome.margin is not None]
    if widest.margin is not None and reached:
        lines.append(
            tr(
                "Their margins run from {least} to {most}. The hard-margin SVM's is {widest}, "
                "whatever the order."
            ).format(
                least=short(margin_factor() * min(reached)),
                most=short(margin_factor() * max(reached)),
                widest=short(margin_factor() * widest.margin),
            )
        )
        if not widest.kernel.is_linear:
            lines.append(tr("The margin's width is measured in feature space."))
    else:
        lines.append(tr("No widest margin could be verified in this space, so none is drawn."))
    return "\n".join(lines)
