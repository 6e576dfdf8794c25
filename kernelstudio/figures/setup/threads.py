"""Lets the window draw while other threads draw slow figures.

matplotlib would allow one figure at a time. It does give each thread its own fonts, but threads
share its parser of formulas and its settings. No cache of ours may hold a font or a renderer.
"""

import copy
import threading
from contextlib import nullcontext
from functools import cache
from typing import Any

from matplotlib.backends import backend_agg
from matplotlib.figure import Figure
from matplotlib.mathtext import MathTextParser

from kernelstudio.figures.setup import rc_params


@cache
def let_threads_draw() -> None:
    """Changes matplotlib for the whole process, so only the window's process may call this."""
    _give_each_thread_its_formulas()
    _give_each_thread_its_hinting()
    Figure._render_lock = nullcontext()  # type: ignore[attr-defined]


def _give_each_thread_its_formulas() -> None:
    lock, parse = threading.RLock(), MathTextParser.parse

    def parse_in_turn(parser: Any, *arguments: Any, **keywords: Any) -> Any:
        # matplotlib caches each parser's results, and a result holds the fonts of the thread that
        # made it. So each thread parses with its own copy, and gets only its own results.
        with lock:
            copies = vars(parser).setdefault("thread_copies", {})
            own = copies.setdefault(threading.get_ident(), copy.copy(parser))
            return parse(own, *arguments, **keywords)

    MathTextParser.parse = parse_in_turn  # type: ignore[method-assign, assignment]


def _give_each_thread_its_hinting() -> None:
    """Of the settings that an export changes, only hinting would affect other threads' pictures."""
    from_settings = backend_agg.get_hinting_flag
    usual = from_settings()
    backend_agg.get_hinting_flag = lambda: from_settings() if rc_params.are_applied() else usual
