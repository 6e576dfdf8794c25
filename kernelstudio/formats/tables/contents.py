"""What a column looks like: an index, names, classes or measurements."""

from collections.abc import Sequence

import numpy as np

from kernelstudio.formats.tables.cells import folded
from kernelstudio.formats.tables.layout import INDEX_NAME
from kernelstudio.formats.tables.table import Column, Table
from kernelstudio.learning.data.dataset import CLASS_LIMIT

FEW_CLASSES = 10  # whole numbers with more values than this are measurements, unless they count up
SHUFFLED_INDEX = 10  # rows; with fewer, a feature can be 1 to n in some order by chance
_UNBROKEN_SHARE = 0.8  # of an index's steps are 1, where someone has deleted a few rows


def could_be_label(column: Column) -> bool:
    values = column.distinct
    whole = all(value.is_integer() for value in values)
    return len(values) <= FEW_CLASSES if whole else len(values) == 2 < column.filled / 2


def numbers_classes(column: Column) -> bool:
    """Whether its values are 0, 1, 2, … or 1, 2, 3, …, and no more than there may be classes."""
    count = len(column.distinct)
    runs = [set(map(float, range(first, first + count))) for first in (0, 1)]
    return 2 <= count <= CLASS_LIMIT and column.distinct in runs


def holds_measurements(column: Column) -> bool:
    """Whether its numbers are too many, or too scattered, to be classes."""
    count = len(column.distinct)
    if not column.is_numeric or count <= 2 or numbers_classes(column):
        return False
    is_whole = all(value.is_integer() for value in column.distinct)
    if count > FEW_CLASSES:
        return count > CLASS_LIMIT or not (is_whole and groups_rows(column))
    return not (is_whole or groups_rows(column))


def names_rows(column: Column) -> bool:
    """Whether it holds words, and next to none of them twice."""
    return not column.is_numeric and len(set(column.cells)) > _UNBROKEN_SHARE * len(column.cells)


def is_ones(column: Column) -> bool:
    """Courses add such a column so that the bias is one of the weights."""
    return column.distinct == {1.0}


def groups_rows(column: Column) -> bool:
    """Whether most rows have a value, and the values repeat as classes do."""
    kinds = len({cell for cell in column.cells if not column.is_gap(cell) or cell == "-"})
    most = max(3 if column.filled > 3 else 2, column.filled // 2)
    return 2 * column.filled >= len(column.cells) and 2 <= kinds <= most


def named_index(column: Column) -> bool:
    """Whether its name calls it an index, and its values do not deny it."""
    if not INDEX_NAME.fullmatch(folded(column.name)):
        return False
    values = column.distinct
    unique = 2 * len(values) > column.filled and all(value.is_integer() for value in values)
    return unique or not column.is_numeric


def is_unnamed_index(table: Table) -> bool:
    """Whether only the first column lacks a name, and it numbers a sample of another's rows."""
    first, *others = table.columns
    if first.name or not all(column.name for column in others):
        return False
    values = first.distinct
    return 2 * len(values) >= first.filled > 4 and all(v.is_integer() and v >= 0 for v in values)


def counts_rows(column: Column) -> bool:
    """Whether it runs 1, 2, 3, … or 0, 1, 2, …; in a longer table, in any order, with gaps."""
    known = np.isfinite(column.values)
    values = column.values[known]
    if len(values) < 2 or folded(column.name) in ("x", "y", "x1", "x2"):
        return False
    if len(values) >= SHUFFLED_INDEX:
        steps = np.diff(np.sort(values))
        whole = bool((steps > 0).all() and (steps % 1 == 0).all())
        return whole and values.min() in (0, 1) and bool(np.mean(steps == 1) >= _UNBROKEN_SHARE)
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def without_first_count(columns: Sequence[Column]) -> list[Column]:
    index = next(filter(counts_rows, columns), None)
    return [column for column in columns if column is not index]
