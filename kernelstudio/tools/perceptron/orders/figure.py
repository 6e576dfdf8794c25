"""Draws and describes the perceptron's boundaries for random orders, and the SVM's."""

from typing import NamedTuple

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.figures.original.sketch import PlotArea, Sketch, Stroke, margins, rings
from kernelstudio.i18n import sentences, tr, trn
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
            tr(
                "This tool can try random orders of up to {limit:,} points, but the dataset"
                " has {count:,}."
            ).format(limit=ORDERS_LIMIT, count=count)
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
    strokes += [
        *margins(sampled, "ink"),
        Stroke(sampled.curve(0), width=1.6, name=tr("hard-margin SVM")),
    ]
    return Sketch(dataset, area, (), tuple(strokes), rings(dataset, classifier))


def summary(found: Orders) -> str:
    widest, outcomes = found
    if widest.status is Status.NOT_SEPARABLE:
        return tr(
            "The points are not separable with this kernel or lift, so the perceptron never"
            " converges, in any order. Try another kernel or lift."
        )
    fields = {"orders": ORDERS, "limit": REPLAY_LIMIT, "count": len(outcomes)}
    if not outcomes:
        return tr(
            "The perceptron did not converge within {limit:,} updates for any of {orders}"
            " random orders."
        ).format(**fields)
    if len(outcomes) == ORDERS:
        text = tr("The perceptron converged for all {orders} random orders.")
    else:
        text = tr(
            "The perceptron converged for {count} of {orders} random orders. The other runs were"
            " stopped after {limit:,} updates."
        )
    updates = [outcome.updates for outcome in outcomes]
    needed = trn("It needed {range} update.", "It needed {range} updates.", max(updates)).format(
        range=_range(f"{min(updates):,}", f"{max(updates):,}")
    )
    # Runs end on the same boundary when their f at the points are in proportion.
    shapes = [each.classifier.decision / each.classifier.decision.max() for each in outcomes]
    different = len(np.unique(np.round(shapes, 9), axis=0))
    boundaries = (
        tr("It found {count} different boundaries.")
        if different > 1
        else tr("It found the same boundary each time.")
    )
    lines = [sentences(text.format(**fields), needed, boundaries.format(count=different))]
    reached = [outcome.margin for outcome in outcomes if outcome.margin is not None]
    if widest.margin is not None and reached:
        least, most, best = (
            short(margin_factor() * margin)
            for margin in (min(reached), max(reached), widest.margin)
        )
        lines.append(
            tr(
                "The perceptron's margin was {range}. The hard-margin SVM's margin is {widest},"
                " in any order."
            ).format(range=_range(least, most), widest=best)
        )
        if not widest.kernel.is_linear:
            lines.append(tr("These margins are measured in the feature space."))
    else:
        lines.append(tr("The SVM's boundary could not be calculated reliably, so it is not drawn."))
    return "\n".join(lines)


def _range(low: str, high: str) -> str:
    return low if low == high else tr("between {low} and {high}").format(low=low, high=high)
