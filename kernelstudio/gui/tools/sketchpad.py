"""Lets a tool draw over the points in the original view."""

from dataclasses import replace

from matplotlib.figure import Figure
from PySide6.QtWidgets import QWidget

from kernelstudio.figures.original.sketch import PlotArea, Sketch
from kernelstudio.figures.original.sketched_view import SketchedView, area_of
from kernelstudio.figures.theme import Style
from kernelstudio.gui.canvases.original_canvas import OriginalCanvas
from kernelstudio.gui.canvases.pointer import Pointer
from kernelstudio.gui.tools.focus import Focus
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.scaling import Scaler


class Sketchpad:
    """A page's use of the original view, which then shows the page's sketch and not the answer."""

    def __init__(self, canvas: OriginalCanvas, focus: Focus, page: QWidget) -> None:
        self.canvas, self._focus, self._page = canvas, focus, page
        self.sketch: Sketch | None = None
        self.hint = ""  # the view's caption; if it is empty, the view explains the mouse itself
        self.pointer: Pointer | None = None  # takes the drags and keys that would edit the points

    @property
    def has_view(self) -> bool:
        return self.canvas.borrower is self._page

    def area(self, scaler: Scaler | None = None) -> PlotArea:
        return area_of(self.canvas.current_view(), scaler)

    def point_at(self, place: Floats, area: PlotArea) -> complex:
        """Returns the nearest point of `area` to a place in the view, as x1 + i·x2."""
        box, (left, _, bottom, _) = self.canvas.view.box, area.window
        across, up = ((place - (box.left, box.bottom)) * area.units).tolist()
        return area.nearest(complex(left + across, bottom + up))

    def take_view(self, is_taken: bool) -> None:
        if is_taken != self.has_view:
            self.canvas.lend(self._page if is_taken else None, self._make_view)
            self.canvas.pointer = self.pointer if is_taken and self.sketch else None

    def put(self, sketch: Sketch | None) -> None:
        if sketch and sketch.rows is None and len(sketch.dataset) == len(self._focus.rows):
            sketch = replace(sketch, rows=self._focus.rows)
        self.sketch = sketch
        if self.has_view and isinstance(view := self.canvas.view, SketchedView):
            view.put(sketch, self._focus.styled(view.style))
            self.canvas.pointer = self.pointer if sketch else None
            self.canvas.refresh()
            self.canvas.caption_changed.emit()

    def clear(self) -> None:
        """Removes the sketch, so that the view shows only the points."""
        self.put(None)

    def veil(self, is_veiled: bool) -> None:
        if self.has_view:
            self.canvas.veil(is_veiled and self.sketch is not None)

    def _make_view(self, figure: Figure, style: Style) -> SketchedView:
        view = SketchedView(figure, style, self.hint)
        view.put(self.sketch, self._focus.styled(style))
        return view
