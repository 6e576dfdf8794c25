"""The toolbar's buttons for the kind of point to place."""

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton

from kernelstudio.gui.shell.class_actions import ClassActions

Look = Qt.ToolButtonStyle
_MOST = 12  # the Edit menu lists the others
# In characters: the room for all the buttons' names, and what each takes besides its name.
_ROOM, _PADDING = 48, 5


class ClassButtons(QObject):
    """Where the names do not fit, the markers stand alone, and the legend names them."""

    def __init__(self, bar: QToolBar, classes: ClassActions, test_points: QAction) -> None:
        super().__init__(bar)
        self._choices, self._separator = classes.choices[:_MOST], bar.addSeparator()
        bar.addActions(self._choices)
        self._buttons = [bar.widgetForAction(choice) for choice in self._choices]
        for button in self._buttons:
            button.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            button.customContextMenuRequested.connect(self._offer_changes)
        self._menu = QMenu(bar)
        self._menu.addActions([classes.add, classes.rename, classes.remove])
        # A switch that changes what a click does must be in sight while it is on.
        reminder = QToolButton(toolButtonStyle=Look.ToolButtonTextOnly)
        reminder.setDefaultAction(test_points)
        place = bar.addWidget(reminder)
        place.setVisible(False)
        test_points.toggled.connect(place.setVisible)
        self._test_points = test_points
        test_points.toggled.connect(self._fit)
        classes.listed.connect(self._fit)
        self._fit()

    def _fit(self) -> None:
        shown = [choice for choice in (*self._choices, self._test_points) if choice.isVisible()]
        if not self._test_points.isChecked():
            shown.remove(self._test_points)
        fits = sum(len(choice.iconText()) + _PADDING for choice in shown) <= _ROOM
        self._separator.setVisible(bool(shown))
        for button in self._buttons:
            assert isinstance(button, QToolButton)
            is_named = fits or len(shown) == 2
            button.setToolButtonStyle(
                Look.ToolButtonTextBesideIcon if is_named else Look.ToolButtonIconOnly
            )

    def _offer_changes(self, position: QPoint) -> None:
        button = self.sender()
        assert isinstance(button, QToolButton)
        button.defaultAction().trigger()
        self._menu.popup(button.mapToGlobal(position))
