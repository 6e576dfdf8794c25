"""The toolbar, whose buttons give up their names when the window is too narrow for them."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from kernelstudio.gui.editing.class_actions import ClassActions
from kernelstudio.gui.editing.class_buttons import ClassButtons
from kernelstudio.gui.editing.editing_actions import EditingActions
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.i18n import tr

Look = Qt.ToolButtonStyle
_MNEMONIC = re.compile(r"\(&.\)|&")  # as in "E&xamples" and "示例(&X)"


def _drop_down(menu: QMenu, button: QWidget) -> None:
    # A button's own menu would add an arrow, which only a style sheet, deaf to themes, removes.
    menu.popup(button.mapToGlobal(button.rect().bottomLeft()))


class Toolbar(QToolBar):
    def __init__(
        self,
        editing: EditingActions,
        classes: ClassActions,
        history: Sequence[QAction],
        menus: Mapping[str, QMenu],
        present: QAction,
        export: QAction,
    ) -> None:
        """`menus` are given by their icons' names."""
        super().__init__(tr("Toolbar"), movable=False, iconSize=QSize(16, 16))
        self.toggleViewAction().setVisible(False)
        self.addActions(editing.tools)
        self._classes, self._tools = ClassButtons(self, classes, editing.test_points), editing.tools
        # Buttons of their own, since hiding an action would take it from the menus too.
        self._extras = [self.addSeparator(), *map(self._add_button, history), self.addSeparator()]
        self._extras += map(self._add_button, (editing.fit, editing.snap))
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        self._right = [export]
        for picture, menu in menus.items():
            opener = self.addAction(icon(picture), _MNEMONIC.sub("", menu.title()))
            opener.triggered.connect(partial(_drop_down, menu, self.widgetForAction(opener)))
            self._right.append(opener)
        self._extras += [*self._right[1:], self.addSeparator()]
        self.addActions([present, export])
        editing.test_points.toggled.connect(self._fit)
        classes.listed.connect(self._fit)

    def keep_to_essentials(self, is_brief: bool) -> None:
        for each in self._extras:
            each.setVisible(not is_brief)
        self._fit()

    def resizeEvent(self, event: QEvent) -> None:
        self._fit()

    def _add_button(self, does: QAction) -> QAction:
        button = QToolButton(autoRaise=True)
        button.setIconSize(self.iconSize())
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setDefaultAction(does)
        return self.addWidget(button)

    def _fit(self) -> None:
        # The legend names the classes as well, so theirs go first, unless there are just two.
        groups = [self._right, self._tools]
        has_two = sum(choice.isVisible() for choice in self._classes.choices) <= 2
        groups.insert(len(groups) if has_two else 0, self._classes.choices)
        for bare in range(len(groups) + 1):
            for place, group in enumerate(groups):
                look = Look.ToolButtonIconOnly if place < bare else Look.ToolButtonTextBesideIcon
                for button in map(self.widgetForAction, group):
                    assert isinstance(button, QToolButton)
                    button.setToolButtonStyle(look)
            if self.sizeHint().width() <= self.width():
                return
