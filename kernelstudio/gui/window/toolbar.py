"""The toolbar. It shows only the tools that suit the study, and hides labels if room is short."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QContextMenuEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget, QWidgetAction

from kernelstudio.gui.editing.class_actions import ClassActions
from kernelstudio.gui.editing.editing_actions import EditingActions
from kernelstudio.gui.widgets.actions import remove_actions
from kernelstudio.i18n import tr

Look = Qt.ToolButtonStyle
_MOST_CLASSES = 12  # the Edit menu lists the others


class Toolbar(QToolBar):
    def __init__(
        self,
        editing: EditingActions,
        classes: ClassActions,
        history: Sequence[QAction],
        present: QAction,
        export: QAction,
    ) -> None:
        super().__init__(tr("Toolbar"), movable=False, iconSize=QSize(16, 16))
        self.toggleViewAction().setVisible(False)
        self._editing, self._classes, self._history = editing, classes, history
        self._present, self._export = present, export
        self._is_brief = False
        self._separators = [QAction(self) for _ in range(3)]
        for separator in self._separators:
            separator.setSeparator(True)
        gap, self._gap = QWidget(), QWidgetAction(self)
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._gap.setDefaultWidget(gap)
        self._class_menu = QMenu(self)
        self._class_menu.addActions([classes.add, classes.rename, classes.remove])
        editing.changed.connect(self._arrange)
        classes.listed.connect(self._arrange)
        self._arrange()

    def keep_to_essentials(self, is_brief: bool) -> None:
        self._is_brief = is_brief
        self._arrange()

    def resizeEvent(self, event: QEvent) -> None:
        self._fit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (choice := self.actionAt(event.pos())) in self._classes.choices:
            choice.trigger()
            self._class_menu.popup(event.globalPos())

    def _groups(self) -> list[Sequence[QAction]]:
        editing = self._editing
        tools, placing, view = editing.tools_for_looking, [], [editing.fit]
        if editing.offers_drawing:
            tools, view = editing.tools, [editing.fit, editing.snap]
            placing = [each for each in self._classes.choices[:_MOST_CLASSES] if each.isVisible()]
            if editing.test_points.isChecked():  # it changes what a click does, so it is in sight
                placing.append(editing.test_points)
        return [tools, placing] if self._is_brief else [tools, placing, self._history, view]

    def _arrange(self) -> None:
        first, *others = filter(None, self._groups())
        wanted = list(first)
        for separator, group in zip(self._separators, others, strict=False):
            wanted += [separator, *group]
        wanted += [self._gap, self._present, self._export]
        if wanted != self.actions():
            remove_actions(self)
            self.addActions(wanted)
        self._fit()

    def _fit(self) -> None:
        # The legend names the classes as well, so theirs go first, unless there are just two.
        groups, choices = [[self._export], self._editing.tools], self._classes.choices
        has_two = sum(choice.isVisible() for choice in choices) <= 2
        groups.insert(len(groups) if has_two else 0, choices)
        self._set_look([self._editing.test_points], Look.ToolButtonTextOnly)
        for bare in range(len(groups) + 1):
            for place, group in enumerate(groups):
                look = Look.ToolButtonIconOnly if place < bare else Look.ToolButtonTextBesideIcon
                self._set_look(group, look)
            if layout := self.layout():
                layout.invalidate()  # which a button that is not shown yet does not do itself
            if self.sizeHint().width() <= self.width():
                return

    def _set_look(self, actions: Sequence[QAction], look: Qt.ToolButtonStyle) -> None:
        for button in map(self.widgetForAction, actions):
            if isinstance(button, QToolButton):
                button.setToolButtonStyle(look)
