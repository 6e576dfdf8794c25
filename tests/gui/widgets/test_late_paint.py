from PySide6.QtWidgets import QWidget

from kernelstudio.gui.widgets.late_paint import paint_later


class Counting(QWidget):
    paints = 0

    def paintEvent(self, event):
        self.paints += 1


def test_a_postponed_paint_comes_later_and_the_next_one_comes_at_once(qapp, qtbot):
    widget = Counting()
    qtbot.addWidget(widget)
    widget.show()
    qtbot.waitUntil(lambda: widget.paints > 0)
    widget.paints = 0
    paint_later()
    widget.update()
    qapp.sendPostedEvents()
    assert widget.paints == 0
    qtbot.waitUntil(lambda: widget.paints == 1)
    widget.update()
    qapp.sendPostedEvents()
    assert widget.paints == 2
