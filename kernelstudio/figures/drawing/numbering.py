"""Puts the points' numbers where they can be read."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from kernelstudio.figures.drawing.pen import Box, Ink, Pen, text_width
from kernelstudio.learning.arrays import Floats, Mask

# How far from its point a label stands, in marker sizes: clear of the marker, or of its ring.
BARE, RINGED = 0.6, 1.1
# Points nearer than this many marker sizes cover one another, and share a label.
PILED = 0.75
# How much nearer a label without a leader line is to its own point than to any other, in ems.
CLEARLY = 0.2
# Where a label may stand, best first: the direction from its point, and how many ems further out.
_STANDS = [
    (across, up, further)
    for further in (0, 0.8, 1.8)
    for across, up in ((1, 1), (-1, 1), (1, -1), (-1, -1), (0, 1), (0, -1), (1, 0), (-1, 0))
]

Place = tuple[float, float]


class Label(NamedTuple):
    x: float
    y: float
    radius: float  # of the mark that it names
    text: str
    piled: tuple[Place, ...] = ()  # the other points that it names


class Placed(NamedTuple):
    label: Label
    box: Box
    leader: tuple[Place, Place] | None  # from the point to the box


class Room(NamedTuple):
    """The area in which labels may go, and what they must avoid there."""

    box: Box
    written: Sequence[Box] = ()
    lines: Floats | None = None  # places that are better left uncovered
    spares_lines: bool = False  # whether a leader line is better than covering them


def listed(numbers: Iterable[int]) -> str:
    """Writes ascending numbers with their runs shortened, as in "1, 2, 5–9"."""
    parts = []
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        parts.append(f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(run))
    return ", ".join(parts)


def numbered(places: Floats, has_ring: Mask, within: Box, marker_size: float) -> list[Label]:
    """Returns a label for each place in sight, counting from 1."""
    piles: dict[tuple[float, float], list[int]] = {}
    spots, ringed, near = places.tolist(), has_ring.tolist(), PILED * marker_size
    for index in within.holds(places).nonzero()[0].tolist():
        x, y = spots[index]
        for (u, v), pile in piles.items():
            if -near < x - u < near and math.hypot(x - u, y - v) < near:
                pile.append(index)
                break
        else:
            piles[x, y] = [index]
    return [
        Label(
            *place,
            marker_size * (RINGED if any(ringed[index] for index in pile) else BARE),
            listed(index + 1 for index in pile) if len(pile) > 1 else str(pile[0] + 1),
            tuple(tuple(spots[index]) for index in pile[1:]),
        )
        for place, pile in piles.items()
    ]


def placed(labels: Sequence[Label], room: Room, size: float) -> list[Placed]:
    """Places each label beside its point, or further off with a leader line, or leaves it out.

    No label covers a mark, a leader line or other writing.
    """
    marks = [(x, y, label.radius, label) for label in labels for x, y in (label[:2], *label.piled)]
    taken, result = list(room.written), []
    for label in labels:
        width = text_width(label.text, size) + 0.3 * size
        reach = 2 * label.radius + 3 * size
        left, right = label.x - reach - 1.5 * width, label.x + reach + 1.5 * width
        bottom, top = label.y - reach, label.y + reach
        others = [
            (x, y, radius)
            for x, y, radius, owner in marks
            if bottom < y < top and left < x < right and owner is not label
        ]
        best = None
        for each in _candidates(label, width, size, room.box, others, taken):
            if best and each.leader and not (best.leader or room.spares_lines):
                break
            best = best or each
            if room.lines is None or not each.box.holds(room.lines).any():
                best = each
                break
        if best:
            result.append(best)
            # A space at each side, or two labels in a row would read as one.
            left, right, bottom, top = best.box
            taken += [Box(left - size / 2, right + size / 2, bottom, top), *_spanned(best.leader)]
    return result


def draw_labels(pen: Pen, labels: Sequence[Label], room: Room, size: float, colour: str) -> None:
    every = placed(labels, room, size)
    for label, box, _ in every:
        pen.text(*box.centre, label.text, size, colour, align=0.5)
    if leaders := [each.leader for each in every if each.leader]:
        pen.segments(leaders, Ink(colour, 0.07 * size))


def _candidates(
    label: Label,
    width: float,
    size: float,
    within: Box,
    others: Sequence[tuple[float, float, float]],
    taken: Sequence[Box],
) -> Iterator[Placed]:
    """Yields the positions at which `label` cannot be taken for another point's label.

    `others` are the other places, each with its radius.
    """
    x, y, radius = label[:3]
    for across, up, further in _STANDS if width <= within.width and size <= within.height else ():
        away = (radius + further * size) * (0.72 if across and up else 1.0)
        left = x + across * away + (across - 1) * width / 2
        bottom = y + up * away + (up - 1) * size / 2
        left = max(within.left, min(left, within.right - width))
        bottom = max(within.bottom, min(bottom, within.top - size))
        box = Box(left, left + width, bottom, bottom + size)
        gap = _gap(box, x, y)
        if gap < 0.75 * radius:
            continue
        # Without a leader line, it must be plain which point is meant.
        least = 0.0 if further else gap + CLEARLY * size
        if box.meets(taken) or _is_within(box, least, others):
            continue
        if not further:
            middle = box.centre
            own = math.dist(middle, (x, y)) + 2 * CLEARLY * size
            if all(math.dist(middle, (u, v)) > own for u, v, _ in others):
                yield Placed(label, box, None)
            continue
        end = min(max(x, box.left), box.right), min(max(y, box.bottom), box.top)
        share = 0.5 * radius / gap
        leader = (x + share * (end[0] - x), y + share * (end[1] - y)), end
        is_clear = all(_off(leader, u, v) > 0.55 * max(r, radius) for u, v, r in others)
        if is_clear and not any(each.meets(taken) for each in _spanned(leader)):
            yield Placed(label, box, leader)


def _is_within(box: Box, least: float, marks: Iterable[tuple[float, float, float]]) -> bool:
    """Whether `box` touches any of `marks`, or is nearer than `least` to the middle of one."""
    for x, y, radius in marks:
        gap = _gap(box, x, y)
        if gap < least or gap < 0.9 * radius:
            return True
    return False


def _gap(box: Box, x: float, y: float) -> float:
    left, right, bottom, top = box
    across = left - x if x < left else x - right if x > right else 0.0
    return math.hypot(across, bottom - y if y < bottom else y - top if y > top else 0.0)


def _off(line: tuple[Place, Place], x: float, y: float) -> float:
    """Returns the distance of (x, y) from `line`."""
    start, end = complex(*line[0]), complex(*line[1])
    share = min(max(((complex(x, y) - start) / (end - start)).real, 0), 1)
    return abs(start + share * (end - start) - complex(x, y))


def _spanned(line: tuple[Place, Place] | None) -> list[Box]:
    if line is None:
        return []
    (x, y), (u, v) = line
    return [Box(min(x, u), max(x, u), min(y, v), max(y, v))]
