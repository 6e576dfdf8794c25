"""Which columns of a table are the two coordinates, and which is the label."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.cells import folded, is_word
from kernelstudio.formats.tables.choices import ChoiceNeeded, Note, listed, quoted
from kernelstudio.formats.tables.layout import INDEX_NAME, LABEL_NAMES
from kernelstudio.formats.tables.table import Column, Table
from kernelstudio.i18n import sentences, tr

_FEW_CLASSES = 10  # whole numbers with more values than this are measurements
_SHUFFLED_INDEX = 10  # rows; with fewer, a coordinate can be 1 to n in some order by chance
_UNBROKEN_SHARE = 0.8  # of an index's steps are 1, where someone has deleted a few rows
_SIGNS = {-1.0, 1.0}
_USUAL_LABELS = (_SIGNS, {0.0, 1.0}, {1.0, 2.0})
_DRAWDATA = {"x", "y", "color", "label", "batch"}  # its batch counts the strokes of the brush


class Picked(NamedTuple):
    """The likeliest columns. With a `doubt`, they are only a suggestion to show the user."""

    x: Column
    y: Column
    label: Column | None
    doubt: ChoiceNeeded | None
    notes: tuple[Note, ...]


def pick_columns(
    table: Table,
    x: Column | None = None,
    y: Column | None = None,
    label: Column | None = None,
    *,
    needs_label: bool = True,
) -> Picked:
    """Fills in the columns that the user has not chosen."""
    declared = [c for c in table.columns if c.role == "coordinate" and c not in (x, y, label)]
    if len(declared) >= (x is None) + (y is None):
        x, y = x or declared.pop(0), y or declared.pop(0)
    given = [column for column in (x, y, label) if column]
    if len(set(given)) < len(given):
        raise InputError(tr("The two coordinates and the label must be three different columns."))
    for column in filter(None, (x, y)):
        if not np.isfinite(column.values).any():
            raise InputError(_no_numbers(table, column))

    free = [column for column in table.columns if column not in given]
    wanted = (x is None) + (y is None)
    numeric = [column for column in free if column.is_numeric]
    if len(numeric) < wanted:
        raise InputError(_too_few_numbers(table))

    plain = [c for c in free if c.role not in ("aside", "weight") and not _named_index(c)]
    if {column.name for column in table.columns} >= _DRAWDATA:
        plain = [column for column in plain if column.name != "batch"]
    if any(column.name for column in table.columns):  # pandas and R leave the index unnamed
        plain = [column for column in plain if column.name or not _counts_rows(column)]
    if len(table.columns) > 3 and _is_unnamed_index(table):
        plain = [column for column in plain if column is not table.columns[0]]
    label_doubt, notes = None, list[Note]()
    if label is None and (needs_label or len(numeric) > wanted):
        label, label_doubt = _pick_label(plain, wanted, notes)

    measured = [c for c in plain if c.is_numeric and c.role is None and c is not label]
    coordinates = [column for column in measured if not _counts_rows(column)]
    if len(coordinates) < wanted:
        # The index is the first of the columns that count, and the others only happen to.
        coordinates = _without_first_count(measured) if len(measured) > wanted else measured
        if len(table.lines) >= _SHUFFLED_INDEX and coordinates and _counts_rows(coordinates[0]):
            message = tr("Column {column} is taken as a coordinate, though it counts the rows.")
            notes.append(Note(message.format(column=coordinates[0].title), "x"))
    ones = [column for column in coordinates if _is_ones(column)]
    if wanted and len(coordinates) - len(ones) >= wanted:
        coordinates = [column for column in coordinates if column not in ones]
        message = tr("Column {column} holds only ones, and is left aside.")
        notes += [Note(message.format(column=column.title), "x") for column in ones]
    doubt = None if len(coordinates) == wanted or not wanted else _which(coordinates, wanted)
    if label_doubt and needs_label:
        doubt = ChoiceNeeded(str(label_doubt), *(doubt.options if doubt else ()), "label")

    if [folded(column.name) for column in coordinates] in (["x2", "x1"], ["y", "x"]):
        coordinates.reverse()
    spare = iter([*coordinates, *(c for c in numeric if c not in coordinates)])
    x, y = x or next(spare), y or next(spare)
    return Picked(x, y, None if label in (x, y) else label, doubt, tuple(notes))


def _could_be_label(column: Column) -> bool:
    values = _distinct(column)
    whole = all(value.is_integer() for value in values)
    return len(values) <= _FEW_CLASSES if whole else len(values) == 2 < column.filled / 2


def _pick_label(
    columns: Sequence[Column], wanted: int, notes: list[Note]
) -> tuple[Column | None, str | None]:
    """The likeliest label, and why it is in doubt, if it is."""
    for claimed in (
        [column for column in columns if column.role == "label"],
        [column for column in columns if folded(column.name) in LABEL_NAMES],
    ):
        if len(claimed) == 1:
            return claimed[0], None

    numeric = [column for column in columns if column.is_numeric and column.role is None]
    if len(numeric) > wanted + 1 or any(not column.is_numeric for column in columns):
        numeric = _without_first_count(numeric) if len(numeric) > wanted else numeric
    varied = [column for column in numeric if not _is_ones(column)]
    if len(varied) > wanted and any(map(_could_be_label, varied)):
        numeric = varied
    words = [column for column in columns if not column.is_numeric or column.role]
    # Names and remarks are no classes, unless nothing else could be.
    groups = [column for column in words if _groups_rows(column)]
    numbers = [c for c in numeric if _could_be_label(c)] if len(numeric) > wanted else []
    if groups:
        candidates = groups + [column for column in numbers if _distinct(column) in _USUAL_LABELS]
    elif len(numeric) == 3 and wanted == 2 and numbers:
        candidates = _among_three(numeric, numbers, notes)
    else:
        candidates = [c for c in numbers if len(_distinct(c)) == 2] or numbers or words

    if len(candidates) == 1:
        return candidates[0], None
    if not candidates:
        return None, tr(
            "No column looks like class labels. Each row must be one point: two coordinates "
            "and a label."
        )
    message = tr("Several columns could be the label: {columns}.")
    ends = [column for column in (columns[-1], columns[0]) if column in candidates]
    return [*ends, candidates[-1]][0], message.format(columns=_titles(candidates))


def _among_three(columns: Sequence[Column], able: list[Column], notes: list[Note]) -> list[Column]:
    """The label among three numeric columns. In a small set, coordinates look like labels too."""
    names = [folded(column.name) for column in columns]
    if "y" in names and "x" not in names and columns[names.index("y")] in able:
        return [columns[names.index("y")]]
    for pair in ({"x", "y"}, {"x1", "x2"}):
        if pair < set(names):
            return [column for column in able if folded(column.name) not in pair] or able

    first, middle, last = columns
    if first not in able or last not in able:
        return [column for column in able if column is not middle] or able
    ahead, between, behind = map(_distinct, columns)
    if len(ahead) != 2:
        return [first, last] if len(ahead) == 1 and len(behind) > 2 else [last]
    if len(behind) > 2 or (ahead == _SIGNS and _SIGNS not in (between, behind)):
        chosen, other = first, last
    elif (
        ahead in _USUAL_LABELS
        and ahead != between
        and len(behind) == 2
        and behind not in _USUAL_LABELS
    ):
        return [first, last]
    else:
        chosen, other = last, first
    message = tr("Column {column} is taken as the label, though column {other} could be too.")
    notes.append(Note(message.format(column=chosen.title, other=other.title), "label"))
    return [chosen]


def _distinct(column: Column) -> set[float]:
    return set(column.values[np.isfinite(column.values)].tolist())


def _is_ones(column: Column) -> bool:
    """Courses add such a column so that the bias is one of the weights."""
    return _distinct(column) == {1.0}


def _groups_rows(column: Column) -> bool:
    """Whether most rows have a value, and the values repeat as classes do."""
    kinds = len({cell for cell in column.cells if not column.is_gap(cell) or cell == "-"})
    most = max(3 if column.filled > 3 else 2, column.filled // 2)
    return 2 * column.filled >= len(column.cells) and 2 <= kinds <= most


def _named_index(column: Column) -> bool:
    """Whether its name calls it an index, and its values do not deny it."""
    if not INDEX_NAME.fullmatch(folded(column.name)):
        return False
    values = _distinct(column)
    unique = 2 * len(values) > column.filled and all(value.is_integer() for value in values)
    return unique or not column.is_numeric


def _is_unnamed_index(table: Table) -> bool:
    """Whether only the first column lacks a name, and it numbers a sample of another's rows."""
    first, *others = table.columns
    if first.name or not all(column.name for column in others):
        return False
    values = _distinct(first)
    return 2 * len(values) >= first.filled > 4 and all(v.is_integer() and v >= 0 for v in values)


def _counts_rows(column: Column) -> bool:
    """Whether it runs 1, 2, 3, … or 0, 1, 2, …; in a longer table, in any order, with gaps."""
    known = np.isfinite(column.values)
    values = column.values[known]
    if len(values) < 2 or folded(column.name) in ("x", "y", "x1", "x2"):
        return False
    if len(values) >= _SHUFFLED_INDEX:
        steps = np.diff(np.sort(values))
        whole = bool((steps > 0).all() and (steps % 1 == 0).all())
        return whole and values.min() in (0, 1) and bool(np.mean(steps == 1) >= _UNBROKEN_SHARE)
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _without_first_count(columns: Sequence[Column]) -> list[Column]:
    index = next(filter(_counts_rows, columns), None)
    return [column for column in columns if column is not index]


def _titles(columns: Sequence[Column]) -> str:
    return listed([column.title for column in columns])


def _which(coordinates: Sequence[Column], wanted: int) -> ChoiceNeeded:
    if len(coordinates) < wanted:
        cause = tr("Apart from its index and its label, the table lacks two columns of numbers.")
    else:
        message = tr("More than two columns could be the coordinates: {columns}.")
        cause = message.format(columns=_titles(coordinates))
        if len(coordinates) > len(coordinates[0].cells):
            cause = sentences(cause, tr("If the points are in columns, transpose the table."))
    return ChoiceNeeded(cause, "x", "y")


def _no_numbers(table: Table, column: Column) -> str:
    row = next((i for i, cell in enumerate(column.cells) if is_word(cell)), 0)
    return tr("Column {column} does not hold numbers: line {line} has {cell}.").format(
        column=column.title, line=table.lines[row], cell=quoted(column.cells[row])
    )


def _too_few_numbers(table: Table) -> str:
    message = tr("A point needs two coordinates, but the table lacks two columns of numbers.")
    words = [column for column in table.columns if not column.is_numeric]
    # Values such as 45% or 3 cm were probably meant as numbers.
    meant = [column for column in words if any(map(str.isdigit, "".join(column.cells[:3])))]
    return sentences(message, _no_numbers(table, meant[0])) if meant else message
