"""Draws our figures with matplotlib's default settings, whatever the user's settings are."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from matplotlib import rc_context, rcParams, rcParamsDefault
from matplotlib.figure import Figure
from matplotlib.text import Text

from kernelstudio.figures.setup.fonts import fonts_registered
from kernelstudio.figures.setup.italics import ItalicisedText

# The settings that stay the user's when they save a figure themselves. These are the file's
# options, which must apply until the file is closed, and the fonts of any text that they added.
_LEFT_TO_THE_USER = (
    *("pdf.", "pgf.", "ps.", "svg."),
    *("font.serif", "font.sans-serif", "font.monospace", "font.cursive", "font.fantasy"),
)
UNHINTED = {"text.hinting": "no_hinting"}  # so that text is as wide as it was measured to be
# All threads share matplotlib's settings, so only one thread at a time may change and restore them.
_in_use = threading.RLock()
_users: list[int] = []  # that thread's identity, once for each `defaults` that it is inside


def use_defaults() -> None:
    """Sets matplotlib's defaults permanently, in a process that belongs to the app.

    A frame then has no settings to change and restore.
    """
    rcParams.update(_defaults(()))


@contextmanager
def defaults(changes: Mapping[Any, Any] = {}, keep: tuple[str, ...] = ()) -> Iterator[None]:
    """Applies matplotlib's defaults, `changes` and our fonts for a while.

    Settings whose keys start with one of `keep` are not changed.
    """
    with _in_use, rc_context(_defaults(keep) | dict(changes)), fonts_registered():
        _users.append(threading.get_ident())
        try:
            yield
        finally:
            _users.pop()


def are_applied() -> bool:
    """Whether the calling thread is inside `defaults`."""
    return threading.get_ident() in _users


def _defaults(keep: tuple[str, ...]) -> dict[Any, Any]:
    # Merely reading "backend" would choose one.
    keys = (key for key in rcParamsDefault if not key.startswith(("backend", *keep)))
    return {key: rcParamsDefault[key] for key in keys if rcParams[key] != rcParamsDefault[key]}


class IsolatedFigure(Figure):
    """A figure that is always drawn with matplotlib's default settings.

    matplotlib reads many settings only when it draws, so making the figure with them is not enough.
    """

    def text(self, *args: Any, **kwargs: Any) -> Text:
        text = super().text(*args, **kwargs)
        text.__class__ = ItalicisedText  # matplotlib gives no way to choose the class
        return text

    def draw(self, *args: Any, **kwargs: Any) -> None:
        with defaults(UNHINTED, _LEFT_TO_THE_USER):
            super().draw(*args, **kwargs)

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with defaults(UNHINTED, _LEFT_TO_THE_USER):
            super().savefig(*args, **kwargs)

    def get_tightbbox(self, *args: Any, **kwargs: Any) -> Any:
        with defaults(UNHINTED, _LEFT_TO_THE_USER):
            return super().get_tightbbox(*args, **kwargs)
