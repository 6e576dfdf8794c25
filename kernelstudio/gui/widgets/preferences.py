"""Reads the settings file, which may hold anything. A value that is not usable counts as unset."""

from typing import TypeVar

from PySide6.QtCore import QSettings

Value = TypeVar("Value")


def stored(key: str, default: Value) -> Value:
    """Returns the value stored under `key` if it has the type of `default`, or else `default`."""
    try:
        value = QSettings().value(key)
    except Exception:  # PySide fails in many ways on a damaged @Variant
        return default
    # An INI file holds a flag as a word, and cannot tell a list of one from its only item.
    if isinstance(value, str) and isinstance(default, bool):
        value = {"true": True, "false": False}.get(value)
    elif isinstance(value, str) and isinstance(default, list):
        value = [value]
    return value if isinstance(value, type(default)) else default
