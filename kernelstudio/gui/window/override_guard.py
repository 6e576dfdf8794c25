"""Keeps an exception from leaving a method that Qt calls, such as `paintEvent` or `sizeHint`.

PySide leaves such an exception pending while Qt carries on, and the process then crashes at Qt's
next call into Python. So every override is wrapped, and reports its exception to `sys.excepthook`.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from types import FunctionType
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QCloseEvent, QIconEngine, QUndoCommand

# The app's Qt classes all descend from one of these.
_ROOTS: tuple[type, ...] = (QObject, QUndoCommand, QIconEngine)


def guard_overrides() -> None:
    """Wraps the Qt overrides of all subclasses, both those that exist and those defined later."""
    for root in _ROOTS:
        if "__init_subclass__" not in vars(root):
            _guard_new_subclasses(root)
            _guard_subclasses(root)


def _guard_new_subclasses(root: Any) -> None:
    def on_definition(kind: type, /, **keywords: Any) -> None:
        super(root, kind).__init_subclass__(**keywords)
        _guard_class(kind)

    root.__init_subclass__ = classmethod(on_definition)


def _guard_subclasses(kind: Any) -> None:
    for subclass in kind.__subclasses__():
        _guard_class(subclass)
        _guard_subclasses(subclass)


def _is_from_qt(kind: type) -> bool:
    return kind.__module__.startswith("PySide6")


def _guard_class(kind: type) -> None:
    if not _is_from_qt(kind):
        qt_class = next(filter(_is_from_qt, kind.__mro__))
        for name, method in list(vars(kind).items()):
            if isinstance(method, FunctionType) and name[0] != "_" and hasattr(qt_class, name):
                setattr(kind, name, _guarded(method, getattr(qt_class, name)))


def _guarded(override: Callable[..., Any], qt_method: Callable[..., Any]) -> Callable[..., Any]:
    """Wraps an override so that, if it fails, Qt's own method returns a value of the right type."""
    has_failed = False

    @wraps(override)
    def guarded(*arguments: Any, **keywords: Any) -> Any:
        nonlocal has_failed
        try:
            return override(*arguments, **keywords)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
        is_first_failure, has_failed = not has_failed, True
        if is_first_failure and isinstance(arguments[-1], QCloseEvent):
            arguments[-1].ignore()  # the window stays once, so that the user can save
            return None
        with suppress(NotImplementedError):  # Qt's method is abstract
            return qt_method(*arguments, **keywords)
        return None

    return guarded
