"""Converts a column's cells to the numbers that a dataset stores."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.cells import folded, number
from kernelstudio.formats.tables.choices import ChoiceNeeded, quoted
from kernelstudio.formats.tables.classes import STOPS, find_classes
from kernelstudio.formats.tables.dates import DateOrder, days
from kernelstudio.formats.tables.table import Column, Table
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import COORDINATE_LIMIT
from kernelstudio.learning.data.kinds import NUMBER, ColumnType, Kind
from kernelstudio.numerals import short


class Stored(NamedTuple):
    values: Floats  # NaN for a gap, and for a cell that is not of the column's kind
    type: ColumnType
    order: DateOrder | None = None  # of day and month, where it mattered


def stored(table: Table, column: Column, known: ColumnType, order: DateOrder | None) -> Stored:
    """Converts a column to the `known` type, and adds any new words to that type.

    `order` decides for dates that can be read in two ways. Raises InputError if the column cannot
    be read as that type.
    """
    if known.kind is Kind.DATE:
        return _dates(table, column, order)
    if known.kind is Kind.CATEGORY:
        return _category(column, known.words)
    if known.kind is Kind.TEXT:
        words = tuple(dict.fromkeys([*known.words, *filter(None, column.cells)]))
        places = {word: float(place) for place, word in enumerate(words)} | {"": np.nan}
        return Stored(_each(column, places), ColumnType(Kind.TEXT, words))
    return Stored(_numbers(table, column), NUMBER)


def stored_or_text(table: Table, column: Column, kind: Kind, order: DateOrder | None) -> Stored:
    """Converts an unused column, or keeps it as text, so that it never stops an import."""
    try:
        return stored(table, column, ColumnType(kind), order)
    except InputError:
        return stored(table, column, ColumnType(Kind.TEXT), order)


def row_names(table: Table, column: Column | None) -> list[str]:
    """Returns each row's name in this column, or else its line number in the file."""
    cells = column.cells if column else [""] * len(table.lines)
    return [cell or str(line) for cell, line in zip(cells, table.lines, strict=True)]


def _each(column: Column, values: dict[str, float]) -> Floats:
    return np.fromiter(map(values.__getitem__, column.cells), np.float64, len(column.cells))


def _numbers(table: Table, column: Column) -> Floats:
    if column.words:
        column.require_numbers()
    if (row := column.doubtful_row) is not None:
        message = tr(
            "On line {line}, the comma in {cell} could be a decimal separator or a thousands"
            " separator."
        )
        cause = message.format(line=table.lines[row], cell=quoted(column.cells[row]))
        raise ChoiceNeeded(cause, "decimal")
    for row in np.flatnonzero(np.abs(column.values) > COORDINATE_LIMIT)[:1].tolist():
        message = tr(
            "On line {line}, {cell} is too far from 0: the limit is {limit}. Correct the"
            " value, or use larger units."
        )
        line, cell = table.lines[row], quoted(column.cells[row])
        raise InputError(message.format(line=line, cell=cell, limit=short(COORDINATE_LIMIT)))
    return column.values


def _category(column: Column, known: Sequence[str]) -> Stored:
    """Converts a column of categories to codes.

    Spellings are merged much as those of classes are: 1.0 is 1, and "Male." is "male".
    """
    words, values = list(known), np.full(len(column.cells), np.nan)
    places: dict[str | float, int] = {}
    for spell in (folded, number, str):  # the closest match is entered last, and so wins
        places |= {spell(word): place for place, word in enumerate(known)}
    for entry in find_classes(column, every=True, words=known)[0]:
        bare = entry.name.rstrip(STOPS)
        keys = (entry.name, entry.value, bare, folded(bare) if len(bare) > 2 else bare)
        place = next((places[key] for key in keys if key in places), len(words))
        if place == len(words):
            words.append(entry.name)
        values[entry.rows] = places[entry.name] = place
    return Stored(values, ColumnType(Kind.CATEGORY, tuple(words)))


def _dates(table: Table, column: Column, order: DateOrder | None) -> Stored:
    """Converts a column of dates to days, in the order of day and month that reads more cells."""
    cells, readings = set(column.cells), dict[DateOrder, Floats]()
    first = {cell: days(cell, "day-first") for cell in cells}
    # A date that begins with its year has only one reading.
    second = first | {cell: days(cell, "month-first") for cell in cells if not cell[:4].isdigit()}
    for each, reading in zip(get_args(DateOrder), (first, second), strict=True):
        readings[each] = _each(column, reading)
    gaps = {each: int(np.isnan(values).sum()) for each, values in readings.items()}
    best, other = sorted(readings, key=lambda each: (gaps[each], each != order))
    if column.filled and gaps[best] == len(column.cells):
        message = tr(
            "Column {column} does not hold dates: for example, it has {cell}. Write each date"
            " like 2024-01-31."
        )
        cell = next(cell for cell in column.cells if not column.is_gap(cell))
        raise InputError(message.format(column=column.title, cell=quoted(cell)))
    differing = np.flatnonzero((readings[best] != readings[other]) & ~np.isnan(readings[best]))
    if len(differing) and gaps[best] == gaps[other] and not order:
        message = tr("On line {line}, the date {cell} could have the day first or the month first.")
        line, cell = table.lines[differing[0]], quoted(column.cells[differing[0]])
        raise ChoiceNeeded(message.format(line=line, cell=cell), "dates")
    return Stored(readings[best], ColumnType(Kind.DATE), best if len(differing) else None)
