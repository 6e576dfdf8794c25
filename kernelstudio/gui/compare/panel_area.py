"""The grid's panels under one legend, each with its title and its result."""

from matplotlib.figure import Figure
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from kernelstudio.explain.panel_words import panel_results, panel_title
from kernelstudio.figures.drawing.legend import ROW_HEIGHT, RowLegend, Rows, in_rows
from kernelstudio.figures.drawing.panel_grid import AXIS_HEIGHT, AXIS_WIDTH, Grid
from kernelstudio.figures.drawing.pen import Box
from kernelstudio.figures.drawing.shared_legend import shared_keys
from kernelstudio.figures.original.panel_view import GAP
from kernelstudio.figures.theme import Style
from kernelstudio.gui.canvases.original_canvas import OriginalCanvas
from kernelstudio.gui.compare.panel_canvas import PanelCanvas
from kernelstudio.gui.tools.painted_canvas import PaintedCanvas
from kernelstudio.gui.widgets.appearance import appearance, current_style
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.i18n import tr
from kernelstudio.learning.settings import Settings
from kernelstudio.variations import Changes, varied

_PIXELS_PER_POINT = 96 / 72
_MOST_LEGEND_ROWS = 3


class PanelHeading(QWidget):
    clicked = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.title, self.result = FixedText(bold=True), FixedText(muted=True, scale=0.92)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 2, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.title)
        column.addWidget(self.result)

    def show_result(self, parts: list[str]) -> None:
        """Shows as many whole parts of the result as there is room for."""
        metrics, room = self.fontMetrics(), self.width() / 0.92
        while len(parts) > 1 and metrics.horizontalAdvance(" · ".join(parts)) > room:
            parts = parts[:-1]
        self.result.set_text(" · ".join(parts))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()


class PanelArea(QWidget):
    """The widget that holds the grid's panels, their headings and the legend.

    It places them itself, because the panels' boxes must be equal, and their canvases are not.
    """

    def __init__(self, original: OriginalCanvas, panels: list[Changes], grid: Grid) -> None:
        super().__init__()
        self._live, self._grid = original.bench.live, grid
        self.canvases = [PanelCanvas(original, changes) for changes in panels]
        self.headings = [PanelHeading(self) for _ in panels]
        self._panels = panels
        for canvas, heading in zip(self.canvases, self.headings, strict=True):
            canvas.setParent(self)
            heading.clicked.connect(canvas.take_settings)
        self.legend_rows: Rows = ()
        self._legend_height = 1  # in rows. It never shrinks, so that the panels stay put
        self._legend = PaintedCanvas(tr("Legend"))
        self._legend.setParent(self)
        self._legend.setMinimumSize(1, 1)
        # The canvases connected first, so their views already show the new solved study.
        self._live.solved_changed.connect(self._show_words)
        appearance.changed.connect(self._place)
        self._show_titles([varied(original.bench.study.settings, changes) for changes in panels])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def _place(self) -> None:
        em = current_style().font_size * _PIXELS_PER_POINT
        top = round((self._legend_height * ROW_HEIGHT * 0.9 + 0.3) * em)
        self._legend.setGeometry(0, 0, self.width(), top)
        left, below, gap = (round(share * em) for share in (AXIS_WIDTH, AXIS_HEIGHT, GAP))
        head = self.headings[0].sizeHint().height()
        width, height = self.width() - left - gap, self.height() - top - below
        grid = self._grid.fitted(width, height)
        # Whole pixels, the same for each.
        room = Box(left, left + width - width % grid.columns, height % grid.rows - height, 0)
        for index, cell in enumerate(grid.cells(room)):
            x, y, across, up = map(round, (cell.left, top - cell.top, cell.width, cell.height))
            self.headings[index].setGeometry(x + gap, y, across - 2 * gap, head)
            has_x, has_y, canvas = (
                grid.is_lowest(index),
                grid.is_leftmost(index),
                self.canvases[index],
            )
            canvas.label_axes(x=has_x, y=has_y)
            size = across + left * has_y, max(up - head, 1) + below * has_x
            canvas.setGeometry(x - left * has_y, y + head, *size)

    def _show_titles(self, settings: list[Settings]) -> None:
        titles = map(panel_title, self._panels, settings)
        for canvas, heading, title in zip(self.canvases, self.headings, titles, strict=True):
            heading.title.set_text(title)
            canvas.setAccessibleName(title)

    def _show_words(self) -> None:
        shown = [canvas.view.solved for canvas in self.canvases]
        if all(canvas.view in self._live.pictures for canvas in self.canvases):
            self._show_titles([each.study.settings for each in shown])
        for heading, result in zip(self.headings, panel_results(shown), strict=True):
            heading.show_result(result)
        if self._live.solved and not self._live.solved.is_rough:
            self._show_legend()

    def _show_legend(self) -> None:
        size, keys = 0.9 * current_style().font_size, shared_keys(c.view for c in self.canvases)
        rows = in_rows(keys, size, self.width() / _PIXELS_PER_POINT - 2 * size)[:_MOST_LEGEND_ROWS]
        if rows == self.legend_rows:
            return
        self.legend_rows = rows

        def paint(figure: Figure, style: Style) -> None:
            RowLegend(figure, rows, style, (0.5, 1), is_above=False)

        self._legend.paint(paint)
        if len(rows) > self._legend_height and not self.canvases[0].bench.in_gesture:
            self._legend_height = len(rows)
            self._place()
