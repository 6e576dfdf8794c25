"""Places and draws the user's notes in the original view."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kernelstudio.display import Callout
from kernelstudio.figures.drawing.mixed_text import TextPiece, lines_of, width_and_height
from kernelstudio.figures.drawing.pen import Box, Ink, Pen
from kernelstudio.figures.theme import Style
from kernelstudio.learning.arrays import Floats
from kernelstudio.study import Study

# In units of the font size.
_LONGEST_LINE, _PADDING, _HEAD_LENGTH, _HEAD_WIDTH = 20.0, 0.35, 0.75, 0.5


class PlacedNote(NamedTuple):
    """A note that is laid out for drawing, in typographic points."""

    number: int  # its index among the study's notes
    plate: Box
    tip: Floats | None
    lines: list[tuple[TextPiece, ...]]


def plane_of(study: Study) -> tuple[int, ...]:
    """Returns the columns on the axes. A note is shown only in the plane where it was written."""
    return tuple(column for column in study.slice.columns if column is not None)


def placed_notes(
    study: Study, to_places: Callable[[Floats], Floats], box: Box, style: Style
) -> list[PlacedNote]:
    """Lays out the notes whose text or arrow tip is in view.

    A grid of settings shows no notes, because each note is about one solution.
    """
    return [
        placed
        for number, note in enumerate(() if study.view.vary else study.annotations.notes)
        if (note.columns, note.is_on_fitted_plane) == (plane_of(study), study.slice.is_fitted)
        and (placed := _placed(number, note, to_places, box, style.font_size))
    ]


def _placed(
    number: int, note: Callout, to_places: Callable[[Floats], Floats], box: Box, em: float
) -> PlacedNote | None:
    ends = to_places(np.array([note.place, note.tip or note.place]))
    if not box.grown(1).holds(ends).any():
        return None
    room = max(min(_LONGEST_LINE * em, box.width - 4 * _PADDING * em), em)
    lines = lines_of(note.text, room, em, has_maths=note.has_maths)
    widths, heights = zip(*(width_and_height(line, em) for line in lines), strict=True)
    half = np.array([max(*widths, em), sum(heights)]) / 2 + _PADDING * em
    # The whole text is kept inside the box, even if it covers much of a small figure.
    play = np.maximum(np.array([box.width, box.height]) / 2 - half - 1, 0)
    centre = np.clip(ends[0], box.centre - play, box.centre + play)
    plate = Box(*np.transpose([centre - half, centre + half]).ravel().tolist())
    return PlacedNote(number, plate, ends[1] if note.tip else None, lines)


def paint_notes(pen: Pen, notes: list[PlacedNote], style: Style, count: int) -> None:
    em = style.font_size
    for note in notes:
        _paint_arrow(pen, note, style, clearance=0.6 * style.point_size(count))
    for note in notes:
        pen.fill(note.plate.corners, (style.paper, 0.92))
        pen.loop(note.plate.corners, Ink(style.muted, 0.4 * style.line_width, is_crisp=True))
        x, top = note.plate.centre[0], note.plate.top - _PADDING * em
        for line in note.lines:
            height = width_and_height(line, em)[1]
            if any(piece.is_maths for piece in line):
                pen.mixed_text(x, top - height / 2, line, em, style.ink)
            elif line:
                pen.text(x, top - height / 2, line[0].text, em, style.ink, align=0.5)
            top -= height


def _paint_arrow(pen: Pen, note: PlacedNote, style: Style, clearance: float) -> None:
    """Draws a note's arrow, which stops just before its tip so that it covers no marker there."""
    if note.tip is None or note.plate.grown(2 * clearance).holds(note.tip[None])[0]:
        return
    plate, em = note.plate, style.font_size
    way = note.tip - plate.centre
    start = plate.centre + way / max(2 * np.abs(way) / (plate.width, plate.height))
    way = way / math.hypot(*way)
    # The length is limited, because a tip far outside the view would overflow the renderer.
    end = start + way * (min(math.dist(start, note.tip), 1e4) - clearance)
    neck, side = end - _HEAD_LENGTH * em * way, _HEAD_WIDTH / 2 * em * way[::-1] * (-1, 1)
    pen.segments([start, neck], Ink(style.ink, 0.7 * style.line_width))
    pen.fill([end, neck + side, neck - side], style.ink)
