from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QImage, QRegion

from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.gui.canvases.lifted_canvas import LiftedCanvas


def test_a_picture_a_pixel_short_as_at_150_percent_leaves_no_unpainted_line(qtbot, bench, solved):
    bench.reset(EXAMPLES["lifting-xor"].study())
    qtbot.addWidget(canvas := LiftedCanvas(bench))
    canvas.resize(480, 331)
    canvas.show()
    solved(bench)
    canvas.figure.set_size_inches(480 / 96, 330 / 96, forward=False)
    canvas.draw_idle()
    screen = QImage(canvas.size(), QImage.Format.Format_RGB32)
    screen.fill(QColor("black"))
    canvas.render(screen, QPoint(), QRegion(), canvas.RenderFlag.DrawChildren)
    assert screen.pixelColor(240, 330) == QColor(canvas.view.style.paper)
