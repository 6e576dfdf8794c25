"""The window's layout and text size during a presentation, or while a tool is maximised."""

import sys
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QMainWindow, QSplitter, QToolBar, QToolButton, QWidget

from kernelstudio.gui.lessons.lesson_slot import LessonSlot
from kernelstudio.gui.stage.tool_dock import ToolDock
from kernelstudio.gui.stage.view_area import ViewArea
from kernelstudio.gui.stage.window_layout import WindowLayout
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.actions import action
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.gui.widgets.compact_combo_box import CompactComboBox
from kernelstudio.gui.widgets.toast import Toast
from kernelstudio.i18n import tr

if TYPE_CHECKING:
    from kernelstudio.gui.panels.presentation_bar import PresentationBar

_KEYS = "Ctrl+Meta+F" if sys.platform == "darwin" else "F11"  # macOS keeps F11 for itself
_TYPE_SIZE, _LINES = 24, 768  # in pixels, on a screen of this many lines
# A tool's column takes this share of the screen if its picture is in the view beside it.
_TOOLS_SHARE = 0.45
_SHARE_WITH_CHARTS = 0.6  # and this share if the picture is in the column itself
_BESIDE_PICTURE = 0.85  # the share of the type size that fits that column
_CROWDED = 0.7  # the share of that size which fits when more than two things stand side by side


class Presentation(QObject):
    def __init__(
        self,
        window: QMainWindow,
        bench: Workbench,
        layout: WindowLayout,
        views: ViewArea,
        dock: ToolDock,
        lessons: LessonSlot,
        status: QWidget,
    ) -> None:
        super().__init__(window)
        self._window, self._bench, self._layout = window, bench, layout
        self._views, self._dock, self._lessons, self._status = views, dock, lessons, status
        self._state_before: Qt.WindowState | None = None
        self.is_usual = True  # whether the window has the layout that is remembered
        self.bar: PresentationBar | None = None
        self.toast = Toast(window)
        self.switch = action(
            self,
            tr("Presentation"),
            self.show,
            keys=_KEYS,
            picture="presentation",
            checked=False,
            tip=tr(
                "Presentation: fills the screen with the pictures and large text, for a projector."
            ),
        )
        views.chosen.connect(self._bring_views)
        dock.changed.connect(self._arrange)
        layout.panels.triggered.connect(self._arrange)
        bench.noticed.connect(self._show_notice)

    @property
    def is_on(self) -> bool:
        return self._state_before is not None

    def show(self, is_on: bool) -> None:
        self.switch.setChecked(is_on)
        window, before = self._window, self._state_before
        if is_on == self.is_on:
            return
        self._state_before = window.windowState() if is_on else None
        self._views.needs_third = False
        if is_on and self.bar is None:
            self._prepare()
        self._arrange()
        if before is None:
            window.showFullScreen()
            self._bench.noticed.emit(tr("Press Esc to leave the presentation."))
        else:
            self.toast.hide()
            window.setWindowState(before)
        if self._views.isHidden():
            self._dock.setFocus()
        else:
            self._views.take_focus()

    def leave(self) -> None:
        """Goes back to the usual layout."""
        self.show(False)
        self._dock.fill(False)

    def _bring_views(self) -> None:
        self._dock.fill(False)

    def _prepare(self) -> None:
        from kernelstudio.gui.panels.presentation_bar import PresentationBar

        self.bar = PresentationBar(self._bench)
        centre = self._window.centralWidget()
        column = centre.layout() if centre else None
        assert column
        column.addWidget(self.bar)
        self._window.addActions(self._window.menuBar().actions())  # a hidden bar has no shortcuts

    def _arrange(self) -> None:
        is_on, is_filled = self.is_on, self._dock.is_filling
        was_usual, self.is_usual = self.is_usual, not (is_on or is_filled)
        if was_usual and self.is_usual:
            return
        if was_usual:
            if self._window.isVisible():
                self._layout.save()
            self._layout.show_panels(False)
        for bar in (self._window.menuBar(), *self._window.findChildren(QToolBar)):
            bar.setVisible(not is_on)
        # A tool that fills the window keeps only a view that it draws on. Any other view, and the
        # verdict, would give away the answer that it works towards.
        has_picture = bool((tab := self._dock.tab) and tab.draws_on)
        self._views.setVisible(has_picture or not is_filled)
        self._status.setVisible(self.is_usual)
        if self.bar:
            self.bar.setVisible(is_on and not is_filled)
        is_crowded = self._is_crowded()
        self._set_type(_CROWDED if is_crowded else _BESIDE_PICTURE if has_picture else 1)
        self._trim_views(has_third=is_crowded or not is_on)
        if self.is_usual:
            self._layout.restore_panels()
        elif is_on and self._dock.name:
            self._widen_tool(_TOOLS_SHARE if has_picture else _SHARE_WITH_CHARTS)

    def _widen_tool(self, share: float) -> None:
        body, width = self._dock.parentWidget(), self._window.screen().size().width()
        assert isinstance(body, QSplitter)
        panels = body.sizes()[0]
        tool = round((width - panels) * share)
        body.setSizes([panels, width - panels - tool, tool])

    def _is_crowded(self) -> bool:
        if self._layout.panels.isChecked():
            return True
        if self._dock.name:
            return not self._dock.is_filling
        if self._views.compare.isChecked():
            return True
        attempt = self._lessons.pane.attempt if self._lessons.pane else None
        is_lesson = attempt is not None and not attempt.lesson.is_lecture
        return self._views.maximised is None and (self._views.needs_third or is_lesson)

    def _trim_views(self, has_third: bool) -> None:
        views, tab = self._views, self._dock.tab
        views.show_third(has_third)
        if views.grid:
            views.grid.hint.setVisible(not self.is_on)
        for pane in views.panes.values():
            # A tool's picture in the original view cannot be read without its caption.
            is_explained = (
                pane.name == "original" and tab is not None and tab.draws_on == "original"
            )
            pane.caption.setVisible(is_explained or not self.is_on)
            for part in pane.export.associatedObjects():
                if isinstance(part, QWidget):
                    part.setVisible(not self.is_on)

    def _type_size(self, share: float) -> float:
        screen = self._window.screen().size()
        return share * _TYPE_SIZE * min(screen.height(), screen.width() * 3 / 4) / _LINES

    def _font(self, share: float) -> QFont:
        font = QFont()  # which sets nothing, so the application's shows through
        if self.is_on:
            font.setPointSizeF(self._type_size(share) * 72 / self._window.logicalDpiY())
        return font

    def _set_type(self, share: float) -> None:
        """Sets the text size in this window only, so that dialogs and other windows still fit."""
        body = self._views.parentWidget()
        assert body
        body.setFont(self._font(share))
        self._window.setFont(self._font(1))
        # Only the speaker reads the controls in a view's header, which would not fit in full size.
        for control in self._views.findChildren(QWidget):
            if isinstance(control, QToolButton | CompactComboBox):
                control.setFont(self._font(_CROWDED))
        for control in self._dock.findChildren(CompactComboBox):  # its style sheet inherits no font
            control.setFont(self._font(share))
        appearance.set_type_size(self._type_size(share) if self.is_on else None)

    def _show_notice(self, text: str) -> None:
        if not self.is_usual:
            self.toast.show_text(text)
