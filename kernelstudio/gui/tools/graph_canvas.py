"""A tool's own graph, such as the losses against y·f, in which a click selects a point."""

from matplotlib.figure import Figure
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QSizePolicy

from kernelstudio.figures.original.sketch import Sketch
from kernelstudio.figures.original.sketch_view import BLANK, SketchView
from kernelstudio.figures.theme import Style
from kernelstudio.gui.canvases.canvas import ViewCanvas
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.focus import Focus
from kernelstudio.gui.widgets.appearance import current_style


class GraphCanvas(ViewCanvas[SketchView]):
    def __init__(self, bench: Workbench, name: str) -> None:
        def make_view(figure: Figure, style: Style) -> SketchView:
            return SketchView(figure, self.focus.styled(style), name, self.sketch)

        self.sketch = BLANK
        self.focus = Focus(bench)
        self._refreshed_for: object = None
        super().__init__(bench, make_view)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keyboard selects in the original view

    def put(self, sketch: Sketch) -> None:
        self.sketch = sketch
        if self.focus.styled(current_style()) != self.view.style:
            self._restyle()
        self.view.put(sketch)
        self.refresh()

    def refresh(self) -> None:
        # Every frame of a drag in the main view asks for this, but few of them change the sketch.
        state = self.sketch, self.view.selection.tobytes(), self._has_picture
        if state != self._refreshed_for or self._backdrop is None:
            self._refreshed_for = state
            super().refresh()

    def point_at(self, position: QPointF) -> int | None:
        """Returns the point's row in the whole study. The graph shows one binary classifier."""
        index, rows = super().point_at(position), self.focus.rows
        return None if index is None or index >= len(rows) else int(rows[index])

    def _show_selection(self) -> None:
        if self._has_picture:
            self.view.highlight(self.focus.selection)
            self.refresh()
