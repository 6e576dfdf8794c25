"""The box's far walls, and its three axes with their ticks and names."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from kernelstudio.figures.drawing.pen import Box, Ink, elided, text_width
from kernelstudio.figures.drawing.ticks import Tick, round_step, ticks, widest
from kernelstudio.figures.lifted.camera_projection import CameraProjection
from kernelstudio.figures.lifted.clipping import joined
from kernelstudio.figures.lifted.compression import compressed_ticks
from kernelstudio.figures.lifted.cuboid import Cuboid
from kernelstudio.figures.lifted.marks import LINE, Mark, Shape, TextMark
from kernelstudio.figures.theme import Style
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.kinds import NUMBER, ColumnType
from kernelstudio.numerals import subscripted
from kernelstudio.study import Camera

TICK_TYPE, NAME_TYPE = 0.85, 0.95  # as shares of the style's font size
# Fitting letters to pixels widens a text by up to this share of its measured width.
HINTING = 0.07


@lru_cache(maxsize=32)
def _ticks(
    low: float, high: float, knee: float | None, column: ColumnType = NUMBER
) -> tuple[Tick, ...]:
    """Returns ticks at a few round numbers, placed from −1 to 1."""
    if knee:
        return compressed_ticks(low, high, knee)
    marks = ticks(low, high, round_step((high - low) / 4.6), column)
    if len(marks) < 2:
        marks = ticks(low, high, round_step((high - low) / 6), column)
    return tuple(Tick(2 * (value - low) / (high - low) - 1, label) for value, label in marks)


def room_for_box(cell: Box, box: Cuboid, camera: Camera, style: Style) -> Box:
    """Returns the part of the cell that is left for the box, after room for its labels."""
    em = style.font_size
    numbers = widest(_ticks(box.low[2], box.high[2], box.knee), TICK_TYPE * em)
    left = min(max(3.2 * em, numbers + 0.8 * em), cell.width / 3)
    # From a level camera the box fills the cell's corners too, so the labels need more room.
    level = max(0.0, 1 - abs(camera.elevation) / Camera().elevation)
    below, above = 1.9 + 1.1 * level, 0.4 + 1.4 * level
    return Box(
        cell.left + left, cell.right - 1.2 * em, cell.bottom + below * em, cell.top - above * em
    )


def walls(
    box: Cuboid,
    names: tuple[str, str, str],
    floor_types: tuple[ColumnType, ColumnType],
    to_paper: CameraProjection,
    cell: Box,
    style: Style,
    is_rough: bool,
) -> list[Mark]:
    """Returns the marks of the floor, the far walls and the axes.

    An axis without a name has no ticks. If `is_rough`, the floor has no fill and no grid lines.
    """
    knees, types = (None, None, box.knee), (*floor_types, NUMBER)
    scales = [
        _ticks(low, high, knee, column) if name else ()
        for low, high, knee, column, name in zip(
            box.low, box.high, knees, types, names, strict=True
        )
    ]
    places = [[tick.value for tick in scale] for scale in scales]
    x, y, z = (-1.0 if towards >= 0 else 1.0 for towards in to_paper.sight.tolist())
    floor = np.array([(-1, -1, z), (1, -1, z), (1, 1, z), (-1, 1, z), (-1, -1, z)])
    # A line nearer to an edge would make the edge look double.
    heights = [h for h in places[2] if abs(h) < 0.95]
    lines = [[(x, -y, h), (x, y, h), (-x, y, h)] for h in (*heights, -z)]
    lines += [[(a, b, -1), (a, b, 0), (a, b, 1)] for a, b in ((x, -y), (x, y), (-x, y))]
    if not is_rough:
        lines += [[(a, -1, z), (a, 0, z), (a, 1, z)] for a in places[0]]
        lines += [[(-1, b, z), (0, b, z), (1, b, z)] for b in places[1]]
    rule = Ink((style.rule, 0.8), 0.4 * style.line_width)
    strokes, named, numbered = [], [], []
    for axis, (start, outward) in enumerate(_axis_edges(to_paper)):
        along = to_paper.matrix[axis]
        spots = [start + place * along for place in places[axis]]
        strokes += [(start - along, start + along)]
        strokes += [(spot, spot + 0.3 * style.font_size * outward) for spot in spots]
        numbers = [
            _beside(spot, outward, 0.5 * style.font_size, text, TICK_TYPE, style.muted, style)
            for spot, (_, text) in zip(spots, scales[axis], strict=True)
        ]
        if names[axis] and math.hypot(*along) > style.font_size:
            named.append(_name(axis, names[axis], start, along, outward, numbers, cell, style))
            # Every other tick comes first, so that a crowded axis is thinned evenly.
            numbered += numbers[::2] + numbers[1::2]
    return [
        Shape("floor", to_paper(floor), rule, None if is_rough else (style.muted, 0.045)),
        Shape("walls", to_paper(joined(np.array(lines, dtype=float))), rule),
        Shape("axes", joined(np.array(strokes)), Ink((style.muted, 0.8), 0.5 * style.line_width)),
        *_uncrowded(named + numbered, cell),
    ]


def _axis_edges(to_paper: CameraProjection) -> Iterator[tuple[Floats, Floats]]:
    """Yields the middle of each axis's edge on the box's outline, and the outward direction."""
    first, second, height = to_paper.matrix
    for along, other in ((first, second), (second, first)):
        # The lower of the floor's two edges; when they are level, the one on the right.
        side = other if (other[1], -other[0]) < (0, 0) else -other
        outward = np.array([along[1], -along[0]]) / (math.hypot(*along) or 1.0)
        offset = side - height
        yield to_paper.middle + offset, outward if outward @ offset > 0 else -outward
    leftmost = sum(edge if edge[0] < 0 else -edge for edge in (first, second))
    yield to_paper.middle + leftmost, np.array([-1.0, 0.0])


def _beside(
    spot: Floats, outward: Floats, gap: float, text: str, share: float, colour: str, style: Style
) -> TextMark:
    size = share * style.font_size
    (x, y), (right, up) = spot.tolist(), outward.tolist()
    reach = gap + abs(right) * text_width(text, size) / 2 + abs(up) * LINE * size / 2
    return TextMark("axis", text, x + reach * right, y + reach * up, size, colour)


def _name(
    axis: int,
    name: str,
    start: Floats,
    along: Floats,
    outward: Floats,
    numbers: list[TextMark],
    cell: Box,
    style: Style,
) -> TextMark:
    em = style.font_size
    name = elided(subscripted(name), NAME_TYPE * em, 0.45 * cell.width)
    if axis == 2:
        label = _beside(
            start + along, np.array([0, 1]), 0.5 * em, name, NAME_TYPE, style.ink, style
        )
        label = label._replace(x=label.x - max(0, text_width(name, label.size) / 2 - em / 2))
    else:
        longest = max((text_width(number.text, number.size) for number in numbers), default=0)
        gap = 0.6 * em + abs(outward[0]) * longest + abs(outward[1]) * em
        label = _beside(start, outward, gap, name, NAME_TYPE, style.ink, style)
    left, right, bottom, top = label.extent
    spare = HINTING * (right - left) / 2
    left, right = left - spare, right + spare
    return label._replace(
        x=label.x + max(0, cell.left + 1 - left) - max(0, right + 1 - cell.right),
        y=label.y + max(0, cell.bottom + 1 - bottom) - max(0, top + 1 - cell.top),
    )


def _uncrowded(labels: list[TextMark], cell: Box) -> Iterator[TextMark]:
    """Leaves out each label that would touch an earlier one, or cross the cell's edge."""
    taken: list[Box] = []
    for label in labels:
        left, right, bottom, top = extent = label.extent
        gap = 0.3 * label.size
        fits = cell.left <= left and right <= cell.right and cell.bottom <= bottom
        if fits and not any(
            left - gap < c and a < right + gap and bottom < d and b < top for a, c, b, d in taken
        ):
            taken.append(extent)
            yield label
