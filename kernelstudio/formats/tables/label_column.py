"""Which column holds the classes, where the user has not said."""

from collections.abc import Sequence

from kernelstudio.formats.tables.cells import folded
from kernelstudio.formats.tables.choices import Note
from kernelstudio.formats.tables.contents import (
    SHUFFLED_INDEX,
    could_be_label,
    counts_rows,
    groups_rows,
    is_ones,
    names_rows,
    numbers_classes,
    without_first_count,
)
from kernelstudio.formats.tables.layout import LABEL_NAMES
from kernelstudio.formats.tables.table import Column
from kernelstudio.i18n import tr

_SIGNS = {-1.0, 1.0}
_USUAL_LABELS = (_SIGNS, {0.0, 1.0}, {1.0, 2.0})


def claimed_label(columns: Sequence[Column]) -> Column | None:
    """The column that the file declares to be the label, or else the one named so."""
    declared = [column for column in columns if column.role == "label"]
    named = [column for column in columns if folded(column.name) in LABEL_NAMES]
    return next((claimed[0] for claimed in (declared, named) if len(claimed) == 1), None)


def label_candidates(columns: Sequence[Column], wanted: int, notes: list[Note]) -> list[Column]:
    """The columns that could be the label, if `wanted` of the others are to be features."""
    if claimed := claimed_label(columns):
        return [claimed]

    numeric = [column for column in columns if column.is_numeric and column.role is None]
    if len(numeric) > wanted + 1 or any(not column.is_numeric for column in columns):
        numeric = without_first_count(numeric) if len(numeric) > wanted else numeric
    varied = [column for column in numeric if not is_ones(column)]
    if len(varied) > wanted and any(map(could_be_label, varied)):
        numeric = varied
    words = [column for column in columns if not column.is_numeric or column.role]
    # Names and remarks are no classes, unless nothing else could be.
    groups = [column for column in words if groups_rows(column)]
    numbers = [c for c in numeric if could_be_label(c)] if len(numeric) > wanted else []
    if groups:
        return groups + [column for column in numbers if column.distinct in _USUAL_LABELS]
    if wanted == 2 and len(numeric) == 3 and numbers:
        return _among_three(numeric, numbers, notes)
    if wanted == 2 and len(numeric) == 2 and not words:
        return _beside_one_feature(numeric)
    if len(numeric) > wanted:
        ends = dict.fromkeys((numeric[0], numeric[-1]))
        many = [c for c in ends if numbers_classes(c) and groups_rows(c) and c not in numbers]
        if wanted == 2 and sum(not counts_rows(column) for column in varied) > 3:
            numbers = _among_many(numeric, numbers + many)
        else:
            numbers = [c for c in numbers if len(c.distinct) == 2] or numbers or many
    return numbers or words


def is_convincing(label: Column, columns: Sequence[Column]) -> bool:
    """Whether a guessed label of many values holds classes, and not names or a quantity."""
    if label is claimed_label(columns) or label.role:
        return True
    if not label.is_numeric:
        is_transposed = 2 < label.filled < sum(column.is_numeric for column in columns)
        return not names_rows(label) or (label.filled < SHUFFLED_INDEX and not is_transposed)
    is_at_an_end = label in (columns[0], columns[-1]) or folded(label.name) == "y"
    is_classes = groups_rows(label) or numbers_classes(label)
    return len(label.distinct) <= 2 or (is_at_an_end and is_classes)


def is_amid_measurements(label: Column, columns: Sequence[Column]) -> bool:
    """Whether a guessed label stands where a feature such as sex would, in a regression's table."""
    numeric = [column for column in columns if column.is_numeric]
    is_named = label is claimed_label(columns) or folded(label.name) == "y"
    return len(numeric) > 3 and label in numeric[1:-1] and not is_named


def _beside_one_feature(columns: Sequence[Column]) -> list[Column]:
    """Two columns are more often unlabelled points, so the label must be plainly one."""
    usual = [column for column in columns if column.distinct in _USUAL_LABELS]
    return usual or [c for c in columns if numbers_classes(c) and 2 * len(c.distinct) <= c.filled]


def _among_many(columns: Sequence[Column], able: list[Column]) -> list[Column]:
    """Among many features some look like labels, so a name or a place at the end must agree."""
    able = [column for column in able if len(column.distinct) > 1]
    names = {folded(column.name) for column in columns}
    if "x" not in names and (named := [c for c in able if folded(c.name) == "y"]):
        return named
    plain = [c for c in able if c.distinct in _USUAL_LABELS or numbers_classes(c)]
    return plain if plain in ([columns[0]], [columns[-1]]) else able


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
    ahead, between, behind = (column.distinct for column in columns)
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
