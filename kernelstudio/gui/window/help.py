"""The Help menu's two boxes."""

import html
import sys
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from kernelstudio.gui.widgets.labels import without_icons
from kernelstudio.i18n import tr
from kernelstudio.version import __version__


def show_keys(parent: QWidget) -> None:
    sections = {
        tr("Original space"): (
            (tr("Click, right-click"), tr("Add a point of the current or the other class")),
            ("1, 2, 3…", tr("Choose the class of new points")),
            (tr("Drag a point"), tr("Move it, with any others that are selected")),
            (tr("Shift+click, Shift+drag"), tr("Select more points")),
            (tr("Wheel, middle button"), tr("Zoom and pan")),
            (tr("Arrow keys"), tr("Move the cursor, or nudge the selected points")),
            (tr("Enter, Shift+Enter"), tr("Place a point of either class at the cursor")),
            (tr("Page Up, Page Down"), tr("Select the previous or the next point")),
            (tr("Esc"), tr("Cancel a drag, or clear the selection")),
        ),
        tr("Lifted space"): (
            (tr("Drag, arrow keys"), tr("Turn the view")),
            (tr("Home"), tr("Go back to the first angle")),
        ),
        tr("Playing scenes"): (
            (tr("Arrow keys, Page Up, Page Down"), tr("Go to the previous or the next scene")),
            ("B", tr("Blank the screen")),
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
