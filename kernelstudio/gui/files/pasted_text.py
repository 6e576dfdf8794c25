"""Fetches the text on the clipboard without holding the window."""

from PySide6.QtGui import QGuiApplication

from kernelstudio.errors import InputError
from kernelstudio.gui.files import clipboard_reader
from kernelstudio.gui.state.waiting import give_way, wait_for
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import Progress


def pasted_text(title: str) -> memoryview | None:
    """Returns the text in UTF-8, or None if there is nothing but white space.

    Qt reads the clipboard in one call, and only on the window's thread. Under X11 that call lasts
    until the other program has sent the whole text, so a process of our own makes it there.
    `title` names the work. Raises InputError or Cancelled.
    """
    clipboard = QGuiApplication.clipboard()
    if QGuiApplication.platformName() == "xcb" and not clipboard.ownsClipboard():
        return wait_for(title, _from_another_program)
    text = clipboard_reader.text_in(clipboard.mimeData())
    give_way(title)
    return text


def _from_another_program(progress: Progress) -> memoryview | None:
    from subprocess import CalledProcessError  # launch imports little

    from kernelstudio.processes import output_of

    try:
        return memoryview(output_of(clipboard_reader.__name__)) or None
    except (OSError, CalledProcessError):
        raise InputError(
            tr("The clipboard cannot be read. Save the table as a CSV file, and open that file.")
        ) from None
