"""Orange's tables, whose header declares each column's type and use."""

import re
from collections.abc import Sequence
from itertools import takewhile

from kernelstudio.formats.cells import DecimalMark, is_number
from kernelstudio.formats.table import TITLE_ROWS, Heading, Role, Row, Table, tabulate

_NUMERIC = {"c", "continuous", "numeric"}
_OTHER = {"s", "string", "text", "t", "time"}
_CLASS = {"c", "class"}
_ASIDE = {"m", "meta", "i", "ignore", "w", "weight"}
_PREFIXED = re.compile(r"([cmiCDST]{1,2})#(.+)")


def orange_table(rows: Sequence[Row], mark: DecimalMark | None) -> Table | None:
    """The table, if the rows begin with one of Orange's two headers."""
    filled = [row for row in rows if any(row.cells)]
    starts = range(min(len(filled) - 1, TITLE_ROWS))
    above_data = takewhile(lambda start: sum(map(is_number, filled[start].cells)) < 2, starts)
    return next(filter(None, (_declared(filled[start:], mark) for start in above_data)), None)


def _declared(rows: Sequence[Row], mark: DecimalMark | None) -> Table | None:
    names, types = rows[0].cells, rows[1].cells
    if any(map(is_number, names)):
        return None
    if any(map(_PREFIXED.fullmatch, names)):
        return tabulate([_prefixed(name, n) for n, name in enumerate(names, 1)], rows[1:], mark)

    if any(map(is_number, types)) or sum(kind in _NUMERIC for kind in types) < 2:
        return None
    has_flags = len(rows) > 2 and not any(map(is_number, rows[2].cells))
    blank = [""] * len(names)
    flags = rows[2].cells if has_flags else ()
    declared = zip(names, [*types, *blank], [*flags, *blank], strict=False)
    headings = [
        Heading(name, n, _role(kind, set(flag.split())))
        for n, (name, kind, flag) in enumerate(declared, 1)
    ]
    return tabulate(headings, rows[2 + has_flags :], mark)


def _prefixed(name: str, number: int) -> Heading:
    """A name such as cD#iris: small letters give the use, and a capital the type."""
    if not (match := _PREFIXED.fullmatch(name)):
        return Heading(name, number)
    kind = "".join(filter(str.isupper, match[1])).lower()
    return Heading(match[2], number, _role(kind, set(filter(str.islower, match[1]))))


def _role(kind: str, flags: set[str]) -> Role | None:
    if flags & _CLASS:
        return "label"
    if flags & _ASIDE or kind in _OTHER:
        return "aside"
    # A discrete column may list its values in place of a type.
    return "category" if kind and kind not in _NUMERIC else None
