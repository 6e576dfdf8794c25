"""Reads copied text. As a program, it writes the X11 clipboard's text to its standard output."""

import re
import sys

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

# In the order in which Qt itself looks for text.
_FORMATS = ("text/plain;charset=utf-8", "text/plain")


def text_in(mime: QMimeData | None) -> memoryview | None:
    """Returns the text in UTF-8, or None if there is nothing but white space.

    For a large table, `QMimeData.text` would take twice as long.
    """
    if mime is None:
        return None
    texts = (memoryview(mime.data(name)) for name in _FORMATS)  # type: ignore[arg-type]
    return next((text for text in texts if re.search(rb"\S", text)), None)


def main() -> None:
    QGuiApplication.setDesktopSettingsAware(False)  # the desktop's theme is slow to load
    application = QGuiApplication([sys.argv[0], "-platform", "xcb"])
    sys.stdout.buffer.write(text_in(application.clipboard().mimeData()) or b"")


if __name__ == "__main__":
    main()
