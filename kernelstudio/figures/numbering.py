"""Puts the points' numbers where they can be read."""

import math
from collections.abc import Iterable, Sequence
from itertools import groupby

from kernelstudio.figures.pen import Box, Pen, text_width
from kernelstudio.learning.arrays import Floats

# Where a label may stand, best first: the direction from its point, and how many lines further out.
_STANDS = [
    (across, up, further)
    for further in (0, 1)
    for across, up in ((1, 1), (-1, 1), (1, -1), (-1, -1), (0, 1), (0, -1), (1, 0), (-1, 0))
]


def listed(numbers: Iterable[int]) -> str:
    """Ascending numbers, with runs shortened: "1, 2, 5–9"."""
    parts = []
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        parts.append(f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(run))
    return ", ".join(parts)


def _overlap(first: Box, others: Iterable[Box]) -> float:
    left, right, bottom, top = first
    return sum(
        (min(right, r) - max(left, x)) * (min(top, t) - max(bottom, y))
        for x, r, y, t in others
        if x < right and r > left and y < top and t > bottom
    )


def label_boxes(
    labels: Sequence[tuple[float, float, str]],
    within: Box,
    size: float,
    radius: float,
    taken: Iterable[Box] = (),
) -> list[Box]:
    """For each text, a box beside its place that covers as little else as it can."""
    obstacles = [*taken, *(Box(x, x, y, y).grown(0.7 * radius) for x, y, _ in labels)]
    boxes = []
    for x, y, text in labels:
        width = text_width(text, size) + 0.4 * size
        best, least = within, math.inf
        for across, up, further in _STANDS:
            away = radius * (0.72 if across and up else 1.0)
            left = x + across * away + (across - 1) * width / 2
            bottom = y + up * (away + further * size) + (up - 1) * size / 2
            left = max(within.left, min(left, within.right - width))
            bottom = max(within.bottom, min(bottom, within.top - size))
            box = Box(left, left + width, bottom, bottom + size)
            if (covered := _overlap(box, obstacles)) < least:
                best, least = box, covered
            if not covered:
                break
        obstacles.append(best)
        boxes.append(best)
    return boxes


def numbered(places: Floats, within: Box, radius: float) -> list[tuple[float, float, str]]:
    """A label for each place in sight. Points that cover one another share theirs."""
    piles: dict[tuple[float, float], list[int]] = {}
    for index in within.holds(places).nonzero()[0].tolist():
        place = tuple(places[index].tolist())
        pile = next((each for each in piles if math.dist(each, place) < 0.6 * radius), place)
        piles.setdefault(pile, []).append(index + 1)
    return [(x, y, listed(numbers)) for (x, y), numbers in piles.items()]


def draw_labels(
    pen: Pen,
    labels: Sequence[tuple[float, float, str]],
    within: Box,
    size: float,
    radius: float,
    colour: str,
    taken: Iterable[Box] = (),
) -> None:
    boxes = label_boxes(labels, within, size, radius, taken)
    for (_, _, text), box in zip(labels, boxes, strict=True):
        pen.text(*box.centre, text, size, colour, align=0.5)
