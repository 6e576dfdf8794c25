"""The toolbar's buttons for the kind of point to place."""

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton

from kernelstudio.gui.editing.class_actions import ClassActions

_MOST = 12  # the Edit menu lists the others


class ClassButtons(QObject):
    def __init__(self, bar: QToolBar, classes: ClassActions, test_points: QAction) -> None:
        super().__init__(bar)
        self.choices, self._separator = classes.choices[:_MOST], bar.addSeparator()
        bar.addActions(self.choices)
        for button in map(bar.widgetForAction, self.choices):
            button.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            button.customContextMenuRequested.connect(self._offer_changes)
        self._menu = QMenu(bar)
        self._menu.addActions([classes.add, classes.rename, classes.remove])
        # A switch that changes what a click does must be in sight while it is on.
        reminder = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextOnly)
        reminder.setDefaultAction(test_points)
        place = bar.addWidget(reminder)
        place.setVisible(False)
        test_points.toggled.connect(place.setVisible)
        classes.listed.connect(self._separate)
        self._separate()

    def _separate(self) -> None:
        self._separator.setVisible(any(choice.isVisible() for choice in self.choices))

    def _offer_changes(self, position: QPoint) -> None:
        button = self.sender()
        assert isinstance(button, QToolButton)
        button.defaultAction().trigger()
        self._menu.popup(button.mapToGlobal(position))
