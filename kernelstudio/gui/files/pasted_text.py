"""The text on the clipboard, or in a drag from another program."""

import re

from PySide6.QtCore import QMimeData

# In the order in which Qt itself looks for text.
_FORMATS = ("text/plain;charset=utf-8", "text/plain")


def text_in(mime: QMimeData | None) -> memoryview | None:
    """Returns the text in UTF-8, or None if there is nothing but white space.

    For a large table, `QMimeData.text` would hold the window twice as long.
    """
    if mime is None:
        return None
    texts = (memoryview(mime.data(name)) for name in _FORMATS)  # type: ignore[arg-type]
    return next((text for text in texts if re.search(rb"\S", text)), None)
