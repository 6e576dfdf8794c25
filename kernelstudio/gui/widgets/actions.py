"""Actions and the small buttons that trigger them."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from kernelstudio.gui.widgets.icons import icon
from kernelstudio.gui.widgets.labels import wrapped_tip
from kernelstudio.i18n import tr

MOST_ENTRIES = 12  # in one menu


def action(
    parent: QObject,
    text: str,
    slot: Callable[..., object],
    *,
    keys: str | QKeySequence.StandardKey = "",
    picture: str = "",
    tip: str = "",
    checked: bool | None = None,
) -> QAction:
    """Returns a new action. With `checked`, it is a switch, and `slot` gets its new state."""
    made = QAction(text, parent, checkable=checked is not None, checked=bool(checked))
    if picture:
        made.setIcon(icon(picture))
    if tip:
        made.setToolTip(wrapped_tip(tip))
    if keys:
        made.setShortcut(QKeySequence(keys))
    made.triggered.connect(lambda: slot() if checked is None else slot(made.isChecked()))
    return made


def add_choices(
    menu: QMenu, titles: Mapping[str, str], current: str, slot: Callable[[str], object]
) -> QActionGroup:
    """Adds entries of which only one can be ticked. `slot` gets the key of the chosen entry."""
    group = QActionGroup(menu)
    for key, title in titles.items():
        choice = QAction(title, group, checkable=True, checked=key == current)
        choice.setData(key)
    group.triggered.connect(lambda choice: slot(choice.data()))
    menu.addActions(group.actions())
    return group


def fill(menu: QMenu, *groups: Sequence[QAction]) -> QMenu:
    """Adds the groups of entries, with a line between them."""
    for index, group in enumerate(groups):
        if index:
            menu.addSeparator()
        menu.addActions(group)
    return menu


def submenu(parent: QMenu, title: str, *groups: Sequence[QAction]) -> QAction:
    """Returns an entry that opens a submenu with these groups of entries."""
    return fill(QMenu(title, parent), *groups).menuAction()


def remove_actions(widget: QWidget) -> None:
    """Removes all of a widget's actions.

    PySide's `clear` would also make the actions unusable, whoever owns them.
    """
    for each in widget.actions():
        widget.removeAction(each)


def list_entries(menu: QMenu, entries: Sequence[QAction], last: Sequence[QAction] = ()) -> None:
    """Fills the menu afresh, and moves the entries that it has no room for into a submenu."""
    remove_actions(menu)
    for overflow in menu.findChildren(QMenu):
        overflow.deleteLater()
    if len(entries) > (room := MOST_ENTRIES - len(last)):
        more = QMenu(tr("More"), menu)
        list_entries(more, entries[room - 1 :])
        entries = [*entries[: room - 1], more.menuAction()]
    fill(menu, entries, last)


def disclosure(text: str, content: QWidget) -> QToolButton:
    """Returns a flat button that shows and hides `content`, which starts hidden."""
    button = QToolButton(autoRaise=True)
    button.setCheckable(True)
    button.setText(text)
    button.setIconSize(QSize(12, 12))
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def show(is_open: bool) -> None:
        button.setIcon(icon("chevron-down" if is_open else "chevron-right", "muted"))
        content.setVisible(is_open)

    button.toggled.connect(show)
    show(False)
    return button


def flat_button(does: QAction) -> QToolButton:
    button = QToolButton(autoRaise=True)
    button.setIconSize(QSize(15, 15))
    button.setDefaultAction(does)
    button.setAccessibleName(does.iconText())
    return button
