"""Lays out JSON for people to read, with a line for each entry and each row of a long list."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

# It passes rows on, and may pause or report its progress between them.
Pace = Callable[[Collection[Any]], Iterable[Any]]

_OPEN_DEPTH = 2  # objects that lie deeper than this stay on one line


class Rows(NamedTuple):
    lines: Iterable[str]  # each is JSON already


def laid_out(document: dict[str, object]) -> bytes:
    # In pieces, as one operation on the whole text of a large table would hold up other threads.
    return b"".join([*(piece.encode(errors="replace") for piece in _pieces(document, 0)), b"\n"])


def one_line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, default=np.generic.item)


def _pieces(value: object, depth: int) -> Iterator[str]:
    if isinstance(value, Rows):
        yield from _block("[]", ((line, ()) for line in value.lines), depth)
    elif isinstance(value, dict) and (
        depth < _OPEN_DEPTH or any(isinstance(item, Rows) for item in value.values())
    ):
        entries = ((f'"{key}": ', _pieces(item, depth + 1)) for key, item in value.items())
        yield from _block("{}", entries, depth)
    else:
        yield one_line(value)


def _block(brackets: str, lines: Iterable[tuple[str, Iterable[str]]], depth: int) -> Iterator[str]:
    indent, comma = "\n" + "  " * depth, ""
    yield brackets[0]
    for start, rest in lines:
        yield f"{comma}{indent}  {start}"
        yield from rest
        comma = ","
    yield indent + brackets[1] if comma else brackets[1]
