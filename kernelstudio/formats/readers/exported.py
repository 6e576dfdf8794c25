"""Reads a table that the app exported as CSV, even after a spreadsheet has saved it again."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kernelstudio.formats.tables.cells import DecimalMark, folded, is_missing, is_number, number
from kernelstudio.formats.tables.table import (
    TITLE_ROWS,
    Column,
    Heading,
    Role,
    Row,
    Table,
    tabulate,
)
from kernelstudio.formats.writers.points_csv import (
    FIRST,
    LAST,
    MARKED,
    OPTIONAL,
    PLAIN_HEADINGS,
)
from kernelstudio.formats.writers.spreadsheet_text import unguarded
from kernelstudio.learning.data.kinds import Kind

_ROLES: dict[str, Role] = {"target": "target", "unused": "aside"}


class _Layout(NamedTuple):
    numbers: range  # the places of the dataset's columns
    others: dict[str, int]  # and of our own, by heading


def exported_table(rows: Sequence[Row], mark: DecimalMark | None) -> Table | None:
    rows = [row for row in rows if any(row.cells)]
    for top, (_, header) in enumerate(rows[:TITLE_ROWS]):
        if layout := _layout([*map(folded, header)]):
            return _table(header, rows[top + 1 :], layout, mark)
    return None


def _layout(names: list[str]) -> _Layout | None:
    if tuple(names[2:][: len(PLAIN_HEADINGS)]) == PLAIN_HEADINGS:
        return _Layout(range(2), {"class": 2, "y": 3})
    if names[0] != FIRST or LAST not in names:
        return None
    end, others = names.index(LAST), {FIRST: 0}
    if not any(name.startswith(("f(x)", "pc1")) for name in names[end:]):
        return None
    while (
        heading := "class" if names[end - 1].endswith(" [class]") else names[end - 1]
    ) in OPTIONAL:
        end -= 1
        others[heading] = end
    return _Layout(range(1, end), others)


def _table(
    header: Sequence[str], rows: Sequence[Row], layout: _Layout, mark: DecimalMark | None
) -> Table:
    others = layout.others
    headings = [
        _heading(name, place, is_marked=FIRST in others, is_own=place in layout.numbers)
        for place, name in enumerate(map(unguarded, header))
    ]
    with_words = {at for at in layout.numbers if headings[at].kind in (Kind.CATEGORY, Kind.TEXT)}
    words = {others.get(FIRST), others.get("class"), *with_words}
    rows = [
        Row(line, [unguarded(cell) if place in words else cell for place, cell in enumerate(cells)])
        for line, cells in rows
    ]

    def cell(row: Row, heading: str) -> str:
        return row.cells[others[heading]] if others.get(heading, np.inf) < len(row.cells) else ""

    # The user may have made either class the positive one. An edited row does not change that.
    counts = Counter((cell(row, "class"), number(cell(row, "y"))) for row in rows)
    leanings = {name: counts[name, 1] - counts[name, -1] for name, _ in counts}
    label = others.get("y" if _needs_signs(counts) else "class")
    roles: dict[int | None, Role] = {label: "label", others.get(FIRST): "id"}
    headings = [each._replace(role=roles.get(at, each.role)) for at, each in enumerate(headings)]
    table = tabulate(headings, rows, mark)
    places = {place + 1: heading for heading, place in others.items()}
    ours = {places[c.number]: c for c in table.columns if c.number in places}
    declared = frozenset(() if "y" in others else leanings)  # so that NA can be a class
    columns = [
        replace(c, leanings=leanings, declared=declared) if c is ours.get("class") else c
        for c in table.columns
    ]
    # A missing value is written as an empty cell, so every word is a value.
    columns = [
        replace(c, declared=frozenset(c.cells)) if c.kind in (Kind.CATEGORY, Kind.TEXT) else c
        for c in columns
    ]
    if FIRST not in others:  # the points keep their numbers, rather than take their lines
        columns.append(Column("", None, "id", [str(n + 1) for n in range(len(rows))], None))
    return replace(
        table,
        columns=tuple(columns),
        keeps_gaps=True,
        weights=np.nan_to_num(ours["weight"].values, nan=1.0) if "weight" in ours else None,
        is_test=ours["test"].values == 1 if "test" in ours else None,
    )


def _heading(name: str, place: int, *, is_marked: bool, is_own: bool) -> Heading:
    """Reads a column's name, role and kind from its heading.

    `is_own` is whether the column is one of the dataset's.
    """
    marked = MARKED.fullmatch(name) if is_marked else None
    if not marked:
        return Heading(name, place + 1, "coordinate" if is_own else "result")
    kind = Kind(marked["kind"]) if marked["kind"] else None
    role = "aside" if kind is Kind.TEXT else _ROLES.get(marked["role"], "coordinate")
    return Heading(marked["name"], place + 1, role if is_own else "result", kind)


def _needs_signs(counts: Counter[tuple[str, float]]) -> bool:
    """Whether the classes must be read from the y column, because their names cannot be used.

    That happens with a name such as NA, or when both classes have the same name.
    """
    positive, negative = ({name for name, y in counts if y == sign} for sign in (1, -1))
    names = positive | negative
    has_gap = any(side and all(map(is_missing, side)) for side in (positive, negative))
    values = {number(name) if is_number(name) else name for name in names}
    return (has_gap and names != {"+", "-"}) or bool(positive and negative and len(values) == 1)
