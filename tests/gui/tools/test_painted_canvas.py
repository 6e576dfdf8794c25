import threading

import pytest
from PySide6.QtGui import QColor

from kernelstudio.gui.tools.painted_canvas import PaintedCanvas


@pytest.fixture
def canvas(qtbot):
    canvas = PaintedCanvas("A figure")
    qtbot.addWidget(canvas)
    canvas.resize(300, 200)
    canvas.show()
    return canvas


def filling(colour):
    return lambda figure, style: figure.set_facecolor(colour)


def corner_colour(canvas):
    return canvas.grab().toImage().pixelColor(canvas.width() - 1, canvas.height() - 1)


def test_another_thread_draws_the_newest_figure_at_the_size_of_the_canvas(qtbot, canvas):
    threads = []
    canvas.paint(lambda figure, style: threads.append(threading.current_thread()))
    qtbot.waitUntil(lambda: not canvas.is_drawing)
    assert threads and threading.main_thread() not in threads
    canvas.paint(filling("blue"))
    canvas.paint(filling("red"))
    for width in range(401, 413):
        canvas.resize(width, width - 150)
        qtbot.waitUntil(lambda: not canvas.is_drawing)
        assert corner_colour(canvas) == QColor("red")


def test_a_canvas_that_returns_does_not_show_a_figure_that_was_replaced(qtbot, canvas):
    canvas.paint(filling("blue"))
    qtbot.waitUntil(lambda: not canvas.is_drawing)
    canvas.hide()
    canvas.paint(filling("red"))
    canvas.show()
    assert corner_colour(canvas) != QColor("blue")
    qtbot.waitUntil(lambda: not canvas.is_drawing)
    assert corner_colour(canvas) == QColor("red")
