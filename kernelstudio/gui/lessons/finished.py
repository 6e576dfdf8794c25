"""Remembers which of the bundled lessons the learner has finished."""

from PySide6.QtCore import QSettings

from kernelstudio.gui.widgets.preferences import stored

_KEY = "finished_lessons"


def finished_lessons() -> list[str]:
    """The names of the finished lessons' files."""
    return [name for name in stored(_KEY, list[object]()) if isinstance(name, str)]


def remember_finished(name: str) -> None:
    QSettings().setValue(_KEY, sorted({*finished_lessons(), name}))
