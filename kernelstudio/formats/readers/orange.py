"""Reads Orange's tables, whose header declares each column's type and use."""

import re
from collections.abc import Sequence
from itertools import takewhile

from kernelstudio.formats.tables.cells import DecimalMark, is_number
from kernelstudio.formats.tables.table import TITLE_ROWS, Heading, Role, Row, Table, tabulate
from kernelstudio.learning.data.kinds import Kind

_NUMERIC = {"c", "continuous", "numeric"}
_DISCRETE = {"d", "discrete", "categorical"}
_TEXT = {"s", "string", "text"}
_TIME = {"t", "time"}
_CLASS = {"c", "class"}
_WEIGHT = {"w", "weight"}
_ASIDE = {"m", "meta", "i", "ignore"}
_UNITS = {"m", "s", "t", "w", "i"}  # a row of only these could be units, such as metres
_PREFIXED = re.compile(r"([CDST]?[cimw]?|[cimw][CDST])#([^\W\d_][^#]*)")
_FLAG = re.compile(r"(?:\\ |\S)+")


def orange_table(rows: Sequence[Row], mark: DecimalMark | None) -> Table | None:
    """Returns the table if the rows begin with one of Orange's two headers, and otherwise None."""
    filled = [row for row in rows if any(row.cells)]
    starts = range(min(len(filled) - 1, TITLE_ROWS))
    above_data = takewhile(lambda start: sum(map(is_number, filled[start].cells)) < 2, starts)
    for start in above_data:
        if any(map(is_number, filled[start].cells)):
            continue
        if header := _three_rows(filled[start : start + 3]) or _one_row(filled[start].cells):
            headings, height = header
            return tabulate(headings, filled[start + height :], mark)
    return None


def _three_rows(rows: Sequence[Row]) -> tuple[list[Heading], int] | None:
    """Reads a header with rows of names, types and flags.

    Returns the headings, and how many of the three rows are not blank.
    """
    names, second, third = (*(row.cells for row in rows), ())[:3]
    if any(map(is_number, second)):
        return None
    has_flags = bool(third) and not any(map(is_number, third))
    types: Sequence[str]
    if sum(kind in _NUMERIC for kind in second) >= 2:
        types, flags = second, third if has_flags else ()
    elif _are_types(second) and _are_flags(third):
        types, flags = second, third
    elif _are_flags(second) and rows[1].line > rows[0].line + 1:
        types, flags = (), second
    elif _are_types(second) and set(second) & _DISCRETE and rows[-1].line > rows[1].line + 1:
        types, flags = second, ()
    else:
        return None
    blank = [""] * len(names)
    declared = zip(names, [*types, *blank], [*flags, *blank], strict=False)
    headings = [
        _heading(name, n, kind, set(_FLAG.findall(flag)))
        for n, (name, kind, flag) in enumerate(declared, 1)
    ]
    return headings, 1 + bool(types) + bool(flags)


def _are_types(cells: Sequence[str]) -> bool:
    """Whether each cell is one of Orange's types. A discrete column may list its values instead."""
    return all(cell in {"", *_NUMERIC, *_DISCRETE, *_TEXT, *_TIME} or " " in cell for cell in cells)


def _are_flags(cells: Sequence[str]) -> bool:
    flags = {flag for cell in cells for flag in _FLAG.findall(cell) if "=" not in flag}
    return flags <= _CLASS | _WEIGHT | _ASIDE and bool(flags - _UNITS)


def _one_row(names: Sequence[str]) -> tuple[list[Heading], int] | None:
    """Reads a header with names such as cD#iris, where c gives the use and D gives the type."""
    matches = {name: _PREFIXED.fullmatch(name) for name in names if "#" in name}
    if not all(matches.values()) or not any(match and match[1] for match in matches.values()):
        return None
    headings = []
    for n, name in enumerate(names, 1):
        prefix, bare = match.groups() if (match := matches.get(name)) else ("", name)
        kind = "".join(filter(str.isupper, prefix)).lower()
        headings.append(_heading(bare, n, kind, set(filter(str.islower, prefix))))
    return headings, 1


def _heading(name: str, number: int, written: str, flags: set[str]) -> Heading:
    """Makes a heading from a column's type and flags.

    A time gets no kind here, because only its cells show whether it is a date or a number.
    """
    kind: Kind | None = Kind.CATEGORY if written and written not in _TIME else None
    if written in _NUMERIC | _TEXT:
        kind = Kind.NUMBER if written in _NUMERIC else Kind.TEXT
    role: Role | None = None
    if flags & _CLASS:
        role = "target" if kind is Kind.NUMBER else "label"
    elif flags & _ASIDE or kind is Kind.TEXT:
        role = "aside"
    elif flags & _WEIGHT:
        role = "weight"
    return Heading(name, number, role, kind)
