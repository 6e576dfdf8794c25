"""The canvas of the support-vector view, where points can be selected but not moved."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from kernelstudio.figures.support.view import SupportView
from kernelstudio.gui.canvases.chart_canvas import EXTENDING, ChartCanvas
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.i18n import tr

# Points nearer to one another than this many pixels cannot be told apart with a mouse.
COINCIDENT = 0.5


class SupportCanvas(ChartCanvas[SupportView]):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, SupportView)
        self.setAccessibleDescription(
            tr("Page Up and Page Down select the previous and the next point.")
        )

    def select_at(self, event: QMouseEvent) -> None:
        """Selects all the points that lie together here, as symmetric points share λ and y·f."""
        pixels = self.view.pixel_positions()
        distances = np.hypot(*(pixels - pixels[self.point_at(event.position())]).T)
        pile = np.flatnonzero(distances < COINCIDENT)
        extends = event.modifiers() & EXTENDING
        self.bench.select(np.setxor1d(self.bench.selection, pile) if extends else pile)

    def hover(self, position: QPointF) -> None:
        is_on_a_point = not self.gesture and self.point_at(position) is not None
        shapes = Qt.CursorShape
        self.use_cursor(shapes.PointingHandCursor if is_on_a_point else shapes.ArrowCursor)
