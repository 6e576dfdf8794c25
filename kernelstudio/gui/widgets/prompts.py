"""Dialogs that show a message, ask a question or choose a file. Their text is never markup."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import QDialogButtonBox, QFileDialog, QInputDialog, QMessageBox, QWidget

from kernelstudio.errors import InputError
from kernelstudio.gui.widgets.labels import without_icons
from kernelstudio.gui.widgets.preferences import stored
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import Cancelled

Role = QMessageBox.ButtonRole
_FOLDER = "files/folder"
_NOT_IN_FILE_NAMES = str.maketrans(dict.fromkeys('/\\:*?"<>|', "-"))


def message_box(parent: QWidget | None, text: str, detail: str) -> QMessageBox:
    # Not `setInformativeText`, which some Qt versions show as rich text whatever the format.
    box = QMessageBox(QMessageBox.Icon.Warning, "Kernel Studio", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{text}\n\n{detail}")
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return box


def tell(parent: QWidget | None, text: str, detail: str) -> None:
    """Shows a message until it is dismissed, but returns at once."""
    box = message_box(parent, text, detail)
    box.setStandardButtons(QMessageBox.StandardButton.Ok)
    without_icons(box)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


@contextmanager
def telling_why_not(parent: QWidget | None, text: str) -> Iterator[None]:
    """Shows `text` with the cause of any InputError. Work that the user cancels just ends."""
    try:
        with suppress(Cancelled):
            yield
    except InputError as cause:
        tell(parent, text, str(cause))


def reading(name: str) -> str:
    """Returns the title of the progress card while a file is read."""
    return tr("Reading {name}").format(name=name)


def ask(parent: QWidget, text: str, detail: str, answers: Sequence[tuple[str, Role]]) -> Role:
    """Asks a question, and returns the role of the button that the user clicks.

    The first answer is the default, and Escape gives `RejectRole`.
    """
    box = message_box(parent, text, detail)
    buttons = [box.addButton(title, role) for title, role in answers]
    box.setDefaultButton(buttons[0])
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return box.buttonRole(clicked) if clicked else Role.RejectRole


def ask_text(parent: QWidget, title: str, question: str, text: str) -> str | None:
    """Asks for a line of text and returns it, or None if the user cancels."""
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(question)
    dialog.setTextValue(text)
    dialog.setOkButtonText(tr("OK"))  # which also makes the buttons
    for buttons in dialog.findChildren(QDialogButtonBox):
        without_icons(buttons)
    is_accepted = dialog.exec()
    dialog.deleteLater()
    return dialog.textValue() if is_accepted else None


def file_to_open(parent: QWidget, title: str, kinds: Sequence[str]) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(_folder()), ";;".join(kinds))
    return _remembered(Path(name)) if name else None


def file_to_write(
    parent: QWidget, title: str, kind: str, suffix: str, name: str, folder: Path | None = None
) -> Path | None:
    """Asks where to save a file, and returns the path, or None if the user cancels.

    The path ends in `suffix`, so a file of another kind is never overwritten. `folder` is the
    folder of the user's open file. Without it, the suggested name is one that no file has yet.
    """
    name = name.translate(_NOT_IN_FILE_NAMES)
    stems = chain([name], (f"{name} {number}" for number in count(2)))
    paths = ((folder or _folder()) / f"{stem}{suffix}" for stem in stems)
    # `Path.exists` would raise for a name that is too long.
    start = next(path for path in paths if folder or not os.path.exists(path))  # noqa: PTH110
    chosen, _ = QFileDialog.getSaveFileName(parent, title, str(start), f"{kind} (*{suffix})")
    if not chosen:
        return None
    if chosen.lower().endswith(suffix):
        return _remembered(Path(chosen))
    path = Path(chosen + suffix)
    # The dialog asked only about the name as it was typed.
    return _remembered(path) if may_replace(parent, path) else None


def may_replace(parent: QWidget, path: Path) -> bool:
    """Returns whether `path` may be written. If a file is there already, it asks the user."""
    answers = [(tr("Cancel"), Role.RejectRole), (tr("&Replace"), Role.DestructiveRole)]
    text, question = tr("“{name}” already exists."), tr("Do you want to replace it?")
    return (
        not path.exists()
        or ask(parent, text.format(name=path.name), question, answers) != Role.RejectRole
    )


def _folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = Path(stored(_FOLDER, documents))
    with suppress(OSError):  # such as a name too long
        if folder.is_dir():
            return folder
    return Path.home()


def _remembered(path: Path) -> Path:
    QSettings().setValue(_FOLDER, str(path.parent))
    return path
