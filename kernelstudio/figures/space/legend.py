"""The key to the lifted view: rows along the top of its cell."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kernelstudio.figures.space.drawing import (
    cut_shape,
    margin_shape,
    plane_shape,
    shared_point_look,
)
from kernelstudio.figures.space.lens import Area
from kernelstudio.figures.space.marks import Dots, Label, Mark, Shape, faded, text_width
from kernelstudio.figures.space.model import Model
from kernelstudio.figures.space.walls import shortened
from kernelstudio.figures.theme import Style
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.dataset import ClassNames

# Samples, in ems about their middle.
_DOT = np.zeros((1, 2))
_STROKE = np.array([(-0.8, 0.0), (0.8, 0.0)])
_PANE = np.array([(-0.8, -0.35), (0.45, -0.35), (0.8, 0.35), (-0.45, 0.35), (-0.8, -0.35)])


class _Entry(NamedTuple):
    text: str
    sample: Floats
    mark: Callable[[Floats], Mark]


def legend(
    model: Model, classes: ClassNames | None, cell: Area, style: Style
) -> tuple[list[Mark], Area]:
    """Its marks, and what is left of the cell. It always has a row, so the picture never jumps."""
    size = 0.85 * style.font_size
    rows: list[list[tuple[_Entry, float]]] = [[]]
    for entry in _entries(model, classes, style):
        width = text_width(entry.text, size) + 3.1 * size
        if rows[-1] and sum(used for _, used in rows[-1]) + width > cell.right - cell.left:
            rows.append([])
        rows[-1].append((entry, width))
    marks: list[Mark] = []
    for number, row in enumerate(rows):
        x = (cell.left + cell.right - sum(width for _, width in row) + size) / 2
        y = cell.top - (1.4 * number + 0.9) * size
        for entry, width in row:
            marks.append(entry.mark(entry.sample * size + (x + 0.8 * size, y)))
            marks.append(Label("legend", entry.text, x + (width + size) / 2, y, size, style.muted))
            x += width
    return marks, cell._replace(top=cell.top - (1.4 * len(rows) + 0.3) * size)


def _entries(model: Model, classes: ClassNames | None, style: Style) -> list[_Entry]:
    def dot(text: str, look: dict[str, object]) -> _Entry:
        return _Entry(text, _DOT, lambda at: Dots("legend", at, look))

    entries = []
    if classes:
        entries.append(dot(shortened(classes.positive), style.points(1, 100)))
        entries.append(dot(shortened(classes.negative), style.points(-1, 100)))
    if model.plane:
        entries.append(_Entry(tr("plane"), _PANE, lambda at: plane_shape(at, style)))
        if 1 in model.sections:
            entries.append(_Entry(tr("margins"), _STROKE, lambda at: margin_shape(at, 0, style)))
        entries.append(_Entry(tr("cut = 2-D boundary"), _STROKE, lambda at: cut_shape(at, style)))
    if model.overlap:
        edge, fill = faded(style.muted), faded(style.muted, 0.2)
        hull = Shape("legend", _PANE, edge, 0.7 * style.line_width, fill)
        entries.append(_Entry(tr("hulls"), _PANE, lambda at: hull._replace(vertices=at)))
        look = shared_point_look(style) | {"markersize": 2 * style.marker_size}
        entries.append(dot(tr("point in both"), look))
    return entries
