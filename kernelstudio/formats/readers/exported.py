"""The table that "Export points as CSV" wrote, even after a spreadsheet has saved it again."""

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
    unguarded,
)

_ROLES: dict[str, Role | None] = {"feature": "coordinate", "target": "target", "unused": None}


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
    while names[end - 1] in OPTIONAL:
        end -= 1
        others[names[end]] = end
    return _Layout(range(1, end), others)


def _table(
    header: Sequence[str], rows: Sequence[Row], layout: _Layout, mark: DecimalMark | None
) -> Table:
    others = layout.others
    words = {others.get(FIRST), others.get("class")}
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
    headings = [
        _heading(name, place, is_marked=FIRST in others)
        if place in layout.numbers
        else Heading(name, place + 1, roles.get(place, "aside"))
        for place, name in enumerate(map(unguarded, header))
    ]
    # Test rows are matched by name, so ours must not repeat one of the user's.
    taken = {folded(headings[place].name) for place in layout.numbers}
    headings = [
        each._replace(name="")
        if place not in layout.numbers and folded(each.name) in taken
        else each
        for place, each in enumerate(headings)
    ]

    def part(rows: list[Row]) -> Table:
        table = tabulate(headings, rows, mark)
        declared = frozenset(() if "y" in others else leanings)  # so that NA can be a class
        columns = (
            replace(c, leanings=leanings, declared=declared)
            if c.number == others.get("class", -1) + 1
            else c
            for c in table.columns
        )
        given = (c for c in table.columns if c.number == others.get("weight", -1) + 1)
        weights = next((np.nan_to_num(column.values, nan=1.0) for column in given), None)
        numbers = [str(count) for count in range(1, len(rows) + 1)]  # as the points had, not lines
        counted = [] if FIRST in others else [Column("", None, "id", numbers, None)]
        return replace(table, columns=(*columns, *counted), weights=weights)

    held = [row for row in rows if cell(row, "test") == "1"]
    if len(held) in (0, len(rows)):
        return part(rows)
    return replace(part([row for row in rows if cell(row, "test") != "1"]), test=part(held))


def _heading(name: str, place: int, *, is_marked: bool) -> Heading:
    if is_marked and (marked := MARKED.fullmatch(name)):
        return Heading(marked[1], place + 1, _ROLES[marked[2]])
    return Heading(name, place + 1, "coordinate")


def _needs_signs(counts: Counter[tuple[str, float]]) -> bool:
    """Names such as NA, or one name for both classes, cannot tell the classes apart, but y can."""
    positive, negative = ({name for name, y in counts if y == sign} for sign in (1, -1))
    names = positive | negative
    has_gap = any(side and all(map(is_missing, side)) for side in (positive, negative))
    values = {number(name) if is_number(name) else name for name in names}
    return (has_gap and names != {"+", "-"}) or bool(positive and negative and len(values) == 1)
