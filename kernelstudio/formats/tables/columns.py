"""Which columns of a table are the features, and which is the label or the target."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.cells import folded, is_word
from kernelstudio.formats.tables.choices import LISTED, ChoiceNeeded, Note, listed, quoted
from kernelstudio.formats.tables.contents import (
    SHUFFLED_INDEX,
    counts_rows,
    holds_measurements,
    is_ones,
    is_unnamed_index,
    named_index,
    names_rows,
    without_first_count,
)
from kernelstudio.formats.tables.label_column import (
    claimed_label,
    is_amid_measurements,
    is_convincing,
    label_candidates,
)
from kernelstudio.formats.tables.layout import QUANTITY
from kernelstudio.formats.tables.table import Column, Table
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.tasks import Task

ColumnChoice = str | int | Column  # a name, a number, or the column itself
_DRAWDATA = {"x", "y", "color", "label", "batch"}  # its batch counts the strokes of the brush
_PLANE = 2  # the features that a table is taken to have, unless it shows otherwise

_DATE = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Choices:
    """What the user has settled. Whatever is left open is found from the table."""

    x: ColumnChoice | None = None
    y: ColumnChoice | None = None
    label: ColumnChoice | None = None
    positive: str | None = None
    negative: str | None = None
    features: Sequence[ColumnChoice] | None = None  # in place of x and y
    target: ColumnChoice | None = None  # in place of a label: the values that a regression learns
    no_label: bool = False
    id: ColumnChoice | None = None
    weight: ColumnChoice | None = None
    # That of the model, if it is known already. Only classification insists on a label.
    task: Task = Task.CLASSIFICATION
    # Also keeps the other columns of numbers, unticked, the rows' names, and the file's test rows.
    whole_table: bool = False

    @property
    def has_sides(self) -> bool:
        return self.positive is not None or self.negative is not None


@dataclass(frozen=True)
class Picked:
    """The likeliest columns. With a `doubt`, they are only a suggestion to show the user."""

    features: tuple[Column, ...]
    label: Column | None = None
    target: Column | None = None
    id: Column | None = None
    weight: Column | None = None
    others: tuple[Column, ...] = ()  # that could have been features
    doubt: ChoiceNeeded | None = None
    notes: tuple[Note, ...] = ()

    @property
    def numbers(self) -> tuple[Column, ...]:
        """The columns in which a row needs a number."""
        return (*self.features, *filter(None, (self.target, self.weight)))

    @property
    def is_label_a_guess(self) -> bool:
        return any(note.option == "label" for note in self.notes)


def pick_columns(table: Table, choices: Choices | None = None, count: int | None = None) -> Picked:
    """Fills in what the user has not chosen. With a `count` of features, no label is needed."""
    choices = choices or Choices()
    slots, picked = _chosen(table, choices)
    given = {*slots, picked.label, picked.target, picked.id, picked.weight}
    plain = [column for column in _without_indices(table) if column not in given]
    notes: list[Note] = []
    if not slots and (declared := [c for c in plain if c.role == "coordinate"]):
        slots = [*declared]
    elif None in slots and (declared := [c for c in plain if c.role == "coordinate"][:1]):
        slots = [slot or declared[0] for slot in slots]
    plain = [column for column in plain if column not in slots]
    wanted = slots.count(None) if slots else count or _PLANE

    if not (picked.label or picked.target or choices.no_label):
        picked = replace(picked, target=next((c for c in plain if c.role == "target"), None))
        if not picked.target and choices.task is Task.REGRESSION:
            picked = replace(picked, target=_guessed_target(plain, slots, choices, notes))
        elif not picked.target and (not count or sum(c.is_numeric for c in plain) > wanted):
            picked = _with_label(picked, plain, wanted, choices, notes, needed=not count)
    beside_ones = wanted
    if picked.target and slots:
        slots, wanted = [slot for slot in slots if slot not in (None, picked.target)], 0
    elif picked.target and not count:
        wanted = 1

    taken = (picked.label, picked.target)
    measured = [c for c in plain if c.is_numeric and c.role is None and c not in taken]
    found = _features_among(measured, wanted, beside_ones, notes) if wanted else []
    for column in _with_units(plain, picked) if wanted else ():
        if not picked.target and len(found) < wanted:
            raise InputError(_no_numbers(table, column))
        notes.append(Note(sentences(_no_numbers(table, column), tr("It is left aside."))))
    doubt = picked.doubt
    if slots:
        if len(found) > wanted:
            doubt = _which(found, doubt)
        features = [column for slot in slots for column in ([slot] if slot else found[:1])]
    else:
        features = found
    if not features and picked.target:
        raise InputError(tr("Regression needs two columns: a feature and the value to predict."))
    if not features:
        raise InputError(_no_feature(table))
    if doubt and not picked.label and len(features) > len(table.lines):
        cause = sentences(str(doubt), tr("If the points are in columns, transpose the table."))
        doubt = ChoiceNeeded(cause, *doubt.options)
    used = {*features, *taken, picked.weight}
    return replace(
        picked,
        features=tuple(features),
        id=picked.id or _guessed_id([column for column in table.columns if column not in used]),
        others=tuple(c for c in measured if c not in used and not (counts_rows(c) or is_ones(c))),
        doubt=doubt,
        notes=tuple(notes),
    )


def _chosen(table: Table, choices: Choices) -> tuple[list[Column | None], Picked]:
    """The features that the user named, with None for an x or y left open, and the other roles."""
    has_axis = choices.x is not None or choices.y is not None
    if choices.features is not None and has_axis:
        raise InputError(tr("Give the features either as a list, or as x and y."))
    if (choices.label is not None) + (choices.target is not None) + choices.no_label > 1:
        raise InputError(tr("Choose only one of a label, a target and no label."))
    if choices.features is not None and not len(choices.features):
        raise InputError(tr("A model needs at least one feature."))
    names = (choices.x, choices.y) if has_axis else choices.features or ()
    *slots, label, target, row_id, weight = (
        None if name is None else table.column(name)
        for name in (*names, choices.label, choices.target, choices.id, choices.weight)
    )
    seen = set[Column]()
    for column in filter(None, (*slots, label, target, weight)):
        if column in seen:
            message = tr("Column {column} is chosen twice. Each choice needs a different column.")
            raise InputError(message.format(column=column.title))
        if column is not label and not np.isfinite(column.values).any():
            raise InputError(_no_numbers(table, column))
        seen.add(column)
    return slots, Picked((), label, target, row_id, weight)


def _without_indices(table: Table) -> list[Column]:
    """The columns that neither number the rows nor are set aside by the file."""
    plain = [c for c in table.columns if c.role not in ("aside", "weight", "id")]
    plain = [column for column in plain if not named_index(column)]
    if {column.name for column in table.columns} >= _DRAWDATA:
        plain = [column for column in plain if column.name != "batch"]
    if any(column.name for column in table.columns):  # pandas and R leave the index unnamed
        plain = [column for column in plain if column.name or not counts_rows(column)]
    if len(table.columns) > 3 and is_unnamed_index(table):
        plain = [column for column in plain if column is not table.columns[0]]
    return plain


def _with_label(
    picked: Picked,
    plain: Sequence[Column],
    wanted: int,
    choices: Choices,
    notes: list[Note],
    *,
    needed: bool,
) -> Picked:
    candidates = label_candidates(plain, wanted, notes)
    is_optional = choices.task is not Task.CLASSIFICATION and not choices.has_sides
    if needed and len(candidates) == 1 and not choices.has_sides:
        (label,) = candidates
        others = [column for column in plain if column is label or not counts_rows(column)]
        if holds_measurements(label) and label is claimed_label(plain):
            doubt = measurements_as_classes(label)
            return picked if is_optional else replace(picked, target=label, doubt=doubt)
        # One word beside one number, as in "Chapter 1", is more likely a piece of text.
        is_text = sum(c.is_numeric for c in plain) < wanted and len(set(label.cells)) < 2
        if (is_text and not claimed_label(plain)) or not is_convincing(label, others):
            candidates = []
        elif is_amid_measurements(label, others):
            message = tr("Column {column} is taken as the label, though it may be a feature.")
            notes.append(Note(message.format(column=label.title), "label"))
    if len(candidates) == 1:
        return replace(picked, label=candidates[0])
    if is_optional:
        return picked
    options = ["label", "target", "no_label"]
    if not candidates:
        cause = tr("No column looks like class labels: one may be a value to predict, or none.")
        return replace(picked, doubt=ChoiceNeeded(cause, *options) if needed else None)
    message = tr("Several columns could be the label: {columns}.")
    options = options if all(column.is_numeric for column in candidates) else options[:1]
    ends = [column for column in (plain[-1], plain[0]) if column in candidates]
    # A long list is cut short, which must not hide the likeliest.
    named = [*dict.fromkeys(ends + candidates)] if len(candidates) > LISTED else candidates
    doubt = ChoiceNeeded(message.format(columns=_titles(named)), *options)
    return replace(picked, label=[*ends, candidates[-1]][0], doubt=doubt if needed else None)


def measurements_as_classes(column: Column) -> ChoiceNeeded:
    message = tr("Column {column} holds measurements, not classes: it has {count:,} values.")
    cause = message.format(column=column.title, count=len(column.distinct))
    return ChoiceNeeded(cause, "target", "no_label")


def _guessed_target(
    plain: Sequence[Column], slots: Sequence[Column | None], choices: Choices, notes: list[Note]
) -> Column | None:
    """y beside x; else the file's own label if it holds numbers; else the last column of them."""
    if choices.y is not None:
        return slots[1]
    numeric = [column for column in plain if column.is_numeric and column.role in (None, "label")]
    target = claimed_label(numeric) or next(reversed([*slots, *numeric]), None)
    if target:
        message = tr("Column {column} is taken as the value to predict.")
        notes.append(Note(message.format(column=target.title), "target"))
    return target


def _features_among(
    measured: list[Column], least: int, beside_ones: int, notes: list[Note]
) -> list[Column]:
    """All but an index, if `least` others remain, and columns of ones, if `beside_ones` do."""
    features = [column for column in measured if not counts_rows(column)]
    if len(features) < least:
        # The index is the first of the columns that count, and the others only happen to.
        features = without_first_count(measured) if len(measured) > least else measured
        if features and len(features[0].cells) >= SHUFFLED_INDEX and counts_rows(features[0]):
            message = tr("Column {column} is taken as a feature, though it counts the rows.")
            notes.append(Note(message.format(column=features[0].title), "features"))
    ones = [column for column in features if is_ones(column)]
    if len(features) - len(ones) >= beside_ones:
        features = [column for column in features if column not in ones]
        message = tr("Column {column} holds only ones, and is left aside.")
        notes += [Note(message.format(column=column.title), "features") for column in ones]
    if [folded(column.name) for column in features] in (["x2", "x1"], ["y", "x"]):
        return features[::-1]
    return features


def _guessed_id(unused: Sequence[Column]) -> Column | None:
    """The column that the file declares, else one of names, else an index."""
    declared = (column for column in unused if column.role == "id")
    words = (column for column in unused if names_rows(column) and column.role != "label")
    return next(declared, None) or next(words, None) or next(filter(named_index, unused), None)


def _titles(columns: Sequence[Column]) -> str:
    return listed([column.title for column in columns])


def _which(columns: Sequence[Column], other: ChoiceNeeded | None) -> ChoiceNeeded:
    message = tr("Several columns could be the other coordinate: {columns}.")
    cause = sentences(message.format(columns=_titles(columns)), str(other or ""))
    return ChoiceNeeded(cause, "x", "y", *(other.options if other else ()))


def _no_numbers(table: Table, column: Column) -> str:
    row = next((i for i, cell in enumerate(column.cells) if is_word(cell)), 0)
    return tr("Column {column} does not hold numbers: line {line} has {cell}.").format(
        column=column.title, line=table.lines[row], cell=quoted(column.cells[row])
    )


def _with_units(plain: Sequence[Column], picked: Picked) -> list[Column]:
    """A column such as 45% or 3 cm was meant as a feature, and must not be dropped unseen."""
    unused = (c for c in plain if c.role is None and (c is not picked.label or picked.doubt))
    worded = (c for c in unused if not c.is_numeric and not _DATE.match(c.cells[0]))
    return [c for c in worded if all(map(QUANTITY.fullmatch, c.cells[:3]))]


def _no_feature(table: Table) -> str:
    message = tr("Apart from its index and its label, the table has no column of numbers.")
    words = [column for column in table.columns if not column.is_numeric]
    # Values such as 45% or 3 cm were probably meant as numbers.
    meant = [column for column in words if any(map(str.isdigit, "".join(column.cells[:3])))]
    return sentences(message, _no_numbers(table, meant[0])) if meant else message
