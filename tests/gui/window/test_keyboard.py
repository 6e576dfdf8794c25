import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.gui.widgets.focus_ring import FocusRing, follow_focus
from tests.gui.window.driving import click

pytestmark = pytest.mark.usefixtures("synchronous")


@pytest.fixture
def window(qapp, open_window):
    qapp.focusChanged.connect(follow_focus)
    yield open_window("moons")
    qapp.focusChanged.disconnect(follow_focus)


def rings(window):
    return [ring for ring in window.findChildren(FocusRing) if ring.isVisible()]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_tab_reaches_every_part_and_a_ring_shows_where_it_is(qtbot, window, theme):
    appearance.set_theme(theme)
    assert not rings(window)
    reached = []
    while True:
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        if (focused := QApplication.focusWidget()) in reached:
            break
        reached.append(focused)
        (ring,) = rings(window)
        place = QRect(focused.mapTo(window, QPoint()), focused.size())
        assert ring.geometry() in (place, place.adjusted(-2, -2, 2, 2))
        edge = window.grab(QRect(ring.x(), ring.geometry().center().y(), 1, 1)).toImage()
        assert edge.pixelColor(0, 0) == QColor(appearance.style.accent)
    canvases = [pane.canvas for pane in window.views.panes.values()]
    assert {*canvases, window.table, window.kernel_panel.rows["C"].slider} <= {*reached}


def test_the_ring_follows_its_widget_and_goes_at_a_click(qtbot, window):
    qtbot.keyClick(window.views.original, Qt.Key.Key_Tab)
    canvas = window.views.support
    canvas.setFocus()
    window.resize(1200, 700)
    QApplication.processEvents()
    (ring,) = rings(window)
    assert ring.geometry() == QRect(canvas.mapTo(window, QPoint()), canvas.size())
    click(qtbot, canvas)
    assert not rings(window)
