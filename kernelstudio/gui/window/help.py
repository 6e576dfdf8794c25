"""The Help menu, with its list of keys and its box about the app."""

import html
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMessageBox, QWidget

from kernelstudio.gui.manual.contents import CONTENTS, GLOSSARY
from kernelstudio.gui.widgets.actions import action, fill
from kernelstudio.gui.widgets.labels import without_icons
from kernelstudio.i18n import tr
from kernelstudio.version import __version__

if TYPE_CHECKING:
    from kernelstudio.gui.manual.manual_window import ManualWindow


class HelpMenu(QMenu):
    def __init__(self, window: QWidget) -> None:
        super().__init__(tr("&Help"), window)
        self.manual: ManualWindow | None = None
        manual = action(self, tr("Manual"), partial(self._open_manual, CONTENTS), keys="F1")
        glossary = action(self, tr("Glossary"), partial(self._open_manual, GLOSSARY))
        keys = action(self, tr("Mouse and keys"), partial(show_keys, window))
        about = action(self, tr("About Kernel Studio"), partial(show_about, window))
        about.setMenuRole(QAction.MenuRole.AboutRole)
        fill(self, [manual, glossary, keys], [about])

    def _open_manual(self, page: str) -> None:
        from kernelstudio.gui.manual.manual_window import ManualWindow  # launch imports little

        if self.manual is None:
            self.manual = ManualWindow()
            self.destroyed.connect(self.manual.deleteLater)
        self.manual.open_page(page)


def show_keys(parent: QWidget) -> None:
    sections = {
        tr("Original space"): (
            (tr("Click"), tr("Add a point of the chosen class")),
            (tr("Right-click"), tr("Add a point of the other class")),
            ("1, 2, 3…", tr("Choose the class of new points")),
            (tr("Drag a point"), tr("Move the point, and any other selected points")),
            (tr("Shift+click, Shift+drag"), tr("Select more points")),
            (tr("Mouse wheel"), tr("Zoom in or out")),
            (tr("Drag with the middle button"), tr("Move the view")),
            (tr("Arrow keys"), tr("Move the cursor, or move the selected points a little")),
            (
                tr("Enter, Shift+Enter"),
                tr("Add a point of the chosen class or the other class at the cursor"),
            ),
            (tr("Page Up, Page Down"), tr("Select the previous or the next point")),
            (tr("Esc"), tr("Cancel a drag, or clear the selection")),
        ),
        tr("Lifted space"): (
            (tr("Drag, arrow keys"), tr("Turn the view")),
            (tr("Home"), tr("Return to the starting angle")),
        ),
        tr("Playing scenes"): (
            (tr("Arrow keys, Page Up, Page Down"), tr("Go to the previous or the next scene")),
            ("B", tr("Turn the screen black")),
        ),
    }
    rows = "".join(
        f"<tr><th colspan=2 align=left><br>{html.escape(title)}</th></tr>"
        + "".join(
            f"<tr><td>{html.escape(keys)}&nbsp;&nbsp;&nbsp;</td><td>{html.escape(effect)}</td></tr>"
            for keys, effect in entries
        )
        for title, entries in sections.items()
    )
    text = f"{html.escape(tr('The menus show the other shortcuts.'))}<table>{rows}</table>"
    _box(parent, tr("Mouse and keys"), f"<qt>{text}</qt>").open()


def show_about(parent: QWidget) -> None:
    paragraphs = [
        f"Kernel Studio {__version__}",
        tr(
            "See why a line fails, how a lift or a kernel repairs it, and what support vectors are."
        ),
        tr(
            "Free software under the MIT licence. It uses Qt and PySide6 (LGPL v3), NumPy, SciPy, "
            "matplotlib, Lucide's icons and the Noto Sans CJK font."
        ),
    ]
    if getattr(sys, "frozen", False):  # pip's packages each come with their own licence
        programs = Path(sys.executable).resolve().parent
        home = programs.with_name("Resources") if sys.platform == "darwin" else programs
        paragraphs.append(tr("The licences are in {folder}").format(folder=home / "licences"))
    box = _box(parent, tr("About Kernel Studio"), "\n\n".join(paragraphs))
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setIconPixmap(parent.windowIcon().pixmap(48))
    box.open()


def _box(parent: QWidget, title: str, text: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, QMessageBox.StandardButton.Ok, parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    without_icons(box)
    return box
