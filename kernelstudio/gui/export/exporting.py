"""The window's actions that open the export dialog or copy a figure to the clipboard."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QWidget

from kernelstudio.figures.view import Painter
from kernelstudio.gui.state.document import Document
from kernelstudio.gui.state.waiting import wait_for
from kernelstudio.gui.widgets.actions import action
from kernelstudio.i18n import tr
from kernelstudio.study import VIEW_NAMES, FigureOptions, ViewName

if TYPE_CHECKING:
    from kernelstudio.gui.export.export_dialog import ExportDialog
    from kernelstudio.gui.export.figure_maker import FigureMaker

# A tool's figure is one picture, and starts at about the shape that it has in the dock.
_TOOL_SIZE = FigureOptions(VIEW_NAMES[:1], width=13, height=13, unit="cm")
_FILE_WRITERS = "kernelstudio.commands.publish_animation"


class Exporting(QObject):
    """Holds the actions that export and copy figures.

    It is built at launch, so the code that makes a figure is imported only on first use.
    """

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._bench, self._window = document, document.bench, window
        self._copier: FigureMaker | None = None
        self._tool_size = _TOOL_SIZE
        self.export = action(
            self, tr("Export figure…"), self._export, keys="Ctrl+E", picture="image-down"
        )
        self.export.setIconText(tr("Export"))
        self.copy = action(
            self, tr("Copy all three views as a picture"), self._copy, keys="Ctrl+Shift+C"
        )

    def export_views(self, views: Sequence[ViewName]) -> "ExportDialog":
        dialog = self._open(self._options_for(views), self._document.name, None)
        dialog.exported.connect(self._keep)
        return dialog

    def export_painter(self, painter: Painter, name: str, moves: bool = False) -> "ExportDialog":
        """Opens the dialog for a tool's figure, or for its animation if `moves` is true."""
        options = _at_size(self._bench.study.view.figure, self._tool_size)
        dialog = self._open(options, f"{self._document.name} - {name}", painter, name)
        dialog.animation.select(name if moves else "")
        dialog.exported.connect(self._keep_for_tools)
        return dialog

    def copy_views(self, views: Sequence[ViewName]) -> None:
        from kernelstudio.gui.export.figure_maker import FigureMaker

        if self._copier is None:
            self._copier = FigureMaker(self._bench, self)
            self._copier.refused.connect(self._bench.noticed)
        self._bench.noticed.emit(tr("Drawing the figure…"))
        self._copier.copy(self._options_for(views))

    def _export(self) -> None:
        view = self._bench.study.view
        self.export_views(VIEW_NAMES if view.vary else view.figure.views)

    def _copy(self) -> None:
        self.copy_views(VIEW_NAMES)

    def _options_for(self, views: Sequence[ViewName]) -> FigureOptions:
        from kernelstudio.figures.export.page import with_views

        view = self._bench.study.view
        if view.vary:  # the size is the grid's, whichever view its panels show
            return replace(view.figure, views=tuple(views[:1]))
        return with_views(view.figure, tuple(views))

    def _open(
        self, options: FigureOptions, name: str, painter: Painter | None, tool: str | None = None
    ) -> "ExportDialog":
        title = tr("Export figure")
        # Most of what the dialog imports needs no Qt, so another thread can do that part.
        wait_for(title, lambda _: import_module(_FILE_WRITERS), may_cancel=False)
        from kernelstudio.gui.export.export_dialog import ExportDialog

        dialog = ExportDialog(self._bench, options, name, painter, self._window, tool)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()
        return dialog

    def _keep(self, options: FigureOptions) -> None:
        self._bench.set_view(replace(self._bench.study.view, figure=options))

    def _keep_for_tools(self, options: FigureOptions) -> None:
        """Remembers a tool export's options, but leaves the main figure's views and size alone."""
        self._tool_size = options
        self._keep(_at_size(options, self._bench.study.view.figure))


def _at_size(options: FigureOptions, size: FigureOptions) -> FigureOptions:
    return replace(options, views=size.views, width=size.width, height=size.height, unit=size.unit)
