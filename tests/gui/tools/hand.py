"""Clicks and drags in the original view, where the tools draw."""

import numpy as np
from PySide6.QtCore import Qt

LEFT = Qt.MouseButton.LeftButton


def on_screen(page, place):
    canvas = page.sketchpad.canvas
    return canvas.position_of(canvas.view.to_places(np.array(place, dtype=float))).toPoint()


def click(qtbot, page, place):
    qtbot.mouseClick(page.sketchpad.canvas, LEFT, pos=on_screen(page, place))


def drag(qtbot, page, start, end):
    canvas = page.sketchpad.canvas
    qtbot.mousePress(canvas, LEFT, pos=on_screen(page, start))
    qtbot.mouseMove(canvas, on_screen(page, end))
    qtbot.mouseRelease(canvas, LEFT, pos=on_screen(page, end))


def marked(page, kind):
    """Where the original view shows this kind of mark, in the user's units."""
    sketch = page.sketchpad.canvas.view.sketch
    marks = (mark.points for mark in sketch.marks if mark.kind == kind)
    return [point for points in marks for point in sketch.area.in_users_units(points).tolist()]
