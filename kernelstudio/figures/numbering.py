"""Puts the points' numbers where they can be read."""

import math
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from kernelstudio.figures.pen import Box, Ink, Pen, text_width
from kernelstudio.learning.arrays import Floats, Mask

# How far from its point a label stands, in marker sizes: clear of the marker, or of its ring.
BARE, RINGED = 0.6, 1.1
# Points nearer than this many marker sizes cover one another, and share a label.
PILED = 0.75
# Where a label may stand, best first: the direction from its point, and how many lines further out.
_STANDS = [
    (across, up, further)
    for further in (0, 1)
    for across, up in ((1, 1), (-1, 1), (1, -1), (-1, -1), (0, 1), (0, -1), (1, 0), (-1, 0))
]


class Label(NamedTuple):
    x: float
    y: float
    radius: float  # of the mark that it names
    text: str


class Room(NamedTuple):
    """Where labels may go."""

    box: Box
    written: Sequence[Box] = ()
    lines: Floats | None = None  # places that are better left uncovered


def listed(numbers: Iterable[int]) -> str:
    """Ascending numbers, with runs shortened: "1, 2, 5–9"."""
    parts = []
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        parts.append(f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(run))
    return ", ".join(parts)


def numbered(places: Floats, has_ring: Mask, within: Box, marker_size: float) -> list[Label]:
    """A label for each place in sight, counting from 1."""
    piles: dict[tuple[float, float], list[int]] = {}
    for index in within.holds(places).nonzero()[0].tolist():
        place = tuple(places[index].tolist())
        near = (each for each in piles if math.dist(each, place) < PILED * marker_size)
        piles.setdefault(next(near, place), []).append(index)
    return [
        Label(
            *place,
            marker_size * (RINGED if has_ring[pile].any() else BARE),
            listed(index + 1 for index in pile),
        )
        for place, pile in piles.items()
    ]


def label_boxes(labels: Sequence[Label], room: Room, size: float) -> list[Box]:
    """For each text, a box beside its place that covers as little else as it can."""
    within, boxes = room.box, list[Box]()
    marks = [Box(x, x, y, y).grown(0.9 * radius) for x, y, radius, _ in labels]
    for own, (x, y, radius, text) in enumerate(labels):
        width = text_width(text, size) + 0.3 * size
        obstacles = [*room.written, *boxes, *marks[:own], *marks[own + 1 :]]
        obstacles.append(marks[own].grown(-0.2 * radius))
        best, least = within, math.inf
        for across, up, further in _STANDS:
            away = radius * (0.72 if across and up else 1.0)
            left = x + across * (away + (not up) * further * size) + (across - 1) * width / 2
            bottom = y + up * (away + further * size) + (up - 1) * size / 2
            left = max(within.left, min(left, within.right - width))
            bottom = max(within.bottom, min(bottom, within.top - size))
            box = Box(left, left + width, bottom, bottom + size)
            cost = _overlap(box, obstacles) + further * size
            if cost < least and room.lines is not None:
                cost += size / 2 * bool(box.holds(room.lines).any())
            if cost < least:
                best, least = box, cost
            if not cost:
                break
        boxes.append(best)
    return boxes


def draw_labels(pen: Pen, labels: Sequence[Label], room: Room, size: float, colour: str) -> None:
    """A label that had to stand further off has a thin line to its point."""
    for (x, y, radius, text), box in zip(labels, label_boxes(labels, room, size), strict=True):
        pen.text(*box.centre, text, size, colour, align=0.5)
        end = min(max(x, box.left), box.right), min(max(y, box.bottom), box.top)
        if (length := math.dist((x, y), end)) > radius + size / 2:
            share = radius / length
            start = x + share * (end[0] - x), y + share * (end[1] - y)
            pen.stroke([start, end], Ink(colour, 0.05 * size))


def _overlap(first: Box, others: Iterable[Box]) -> float:
    left, right, bottom, top = first
    return sum(
        (min(right, r) - max(left, x)) * (min(top, t) - max(bottom, y))
        for x, r, y, t in others
        if x < right and r > left and y < top and t > bottom
    )
