"""Writes a user's text so that a spreadsheet shows it unchanged, and never runs it as a formula."""

import re

_KEPT_AS_TYPED = re.compile(r"[+-]?(0|[1-9]\d{0,10})(\.\d+)?", re.ASCII)
# What Excel would run as a formula, or turn into a date, a time or another number.
_CONVERTED = re.compile(
    r"\s*[-=+@'＝＋－＠]|\s*[($€£¥.]?\d"
    r"|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W?\d",
    re.IGNORECASE,
)


def is_plain_number(word: str) -> bool:
    """Whether the word is a number that a spreadsheet would show unchanged."""
    return _KEPT_AS_TYPED.fullmatch(word) is not None


def guarded(word: str) -> str:
    return f"'{word}" if _CONVERTED.match(word) else word


def unguarded(cell: str) -> str:
    return cell[1:].strip() if cell.startswith("'") and _CONVERTED.match(cell[1:]) else cell


def quoted(word: str) -> str:
    return '"' + word.replace('"', '""') + '"'
