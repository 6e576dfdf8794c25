"""From a table to a dataset, with an account of whatever was left out or assumed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.choices import Note, quoted
from kernelstudio.formats.tables.classes import find_classes, group_classes
from kernelstudio.formats.tables.columns import (
    Choices,
    Picked,
    measurements_as_classes,
    pick_columns,
)
from kernelstudio.formats.tables.contents import holds_measurements
from kernelstudio.formats.tables.new_rows import Origin, with_test_rows
from kernelstudio.formats.tables.table import Column, Table, check_lines
from kernelstudio.formats.tables.values import complete_rows, row_names, skipped_note
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import COORDINATE_LIMIT, SIGNS, Dataset, Roles, check_count
from kernelstudio.learning.tasks import Task

__all__ = ["Choices", "Imported", "import_dataset"]


@dataclass(frozen=True)
class Imported:
    dataset: Dataset
    skipped: tuple[int, ...]  # line numbers
    notes: tuple[Note, ...]  # the one on skipped rows comes first
    origin: Origin  # against which a test file, or rows to predict, are read

    @property
    def message(self) -> str:
        return sentences(*(note.text for note in self.notes))

    @property
    def task(self) -> Task:
        """The one that the columns suggest."""
        if self.origin.picked.target:
            return Task.REGRESSION
        return Task.CLASSIFICATION if self.origin.picked.label else Task.NOVELTY


def import_dataset(table: Table, choices: Choices | None = None) -> Imported:
    """Raises ChoiceNeeded where the table and the choices leave more than one reading."""
    choices = choices or Choices()
    check_lines(len(table.lines), len(table.columns))
    picked = pick_columns(table, choices)
    if picked.doubt:
        raise picked.doubt
    usable = complete_rows(table, picked.numbers)
    places, grouping, merged = np.zeros(len(usable), dtype=np.intp), None, tuple[Note, ...]()
    if label := picked.label:
        if holds_measurements(label) and not choices.has_sides:
            raise measurements_as_classes(label)
        classes, merged = find_classes(label, *picked.numbers, every=not choices.has_sides)
        usable[:] = False
        for entry in classes:
            usable[entry.rows] = True
        if classes:
            grouping = group_classes(classes, choices.positive, choices.negative)
            places = grouping.places(len(usable))
    elif choices.has_sides:
        raise InputError(tr("There are no classes to take as positive or negative."))
    if not usable.any():
        raise InputError(tr("No row has a value in every chosen column."))

    kept = np.flatnonzero(usable & (places >= 0))
    check_count(len(kept), len(picked.features))
    columns, dropped = _columns(table, picked, kept, whole=choices.whole_table)
    weights, on_weights = _weights(table, picked.weight, kept)
    dataset = Dataset(
        np.array([column.values for column in columns]).T[kept].copy(),
        places[kept] if grouping else None,
        grouping.names if grouping else SIGNS,
        _names(columns, picked.target),
        weights=weights,
        is_test=None if table.is_test is None else table.is_test[kept],
        roles=_roles(columns, picked),
    )
    # Names that nobody asked for would keep the study from opening in release 1.0.0.
    is_plain = dataset.dimension == len(grouping.names if grouping else ()) == 2
    if choices.id is not None or choices.whole_table or not is_plain:
        dataset = _named(dataset, [*map(row_names(table, picked.id).__getitem__, kept)])

    skipped = tuple(table.lines[row] for row in np.flatnonzero(~usable))
    notes = (*skipped_note(table, ~usable, picked.numbers), *table.notes, *picked.notes)
    notes += (*merged, *dropped, *on_weights)
    imported = Imported(dataset, skipped, notes, Origin(table, picked, columns, grouping))
    return _with_own_test_rows(imported) if choices.whole_table and table.test else imported


def _with_own_test_rows(imported: Imported) -> Imported:
    try:
        origin = imported.origin
        dataset, notes = with_test_rows(origin.table, imported.dataset, imported.task, origin)
    except InputError as error:
        cause = sentences(tr("The file's test rows are left out."), str(error))
        dataset, notes = imported.dataset, (Note(cause),)
    return replace(imported, dataset=dataset, notes=(*imported.notes, *notes))


def _columns(
    table: Table, picked: Picked, rows: Indices, *, whole: bool
) -> tuple[tuple[Column, ...], tuple[Note, ...]]:
    """Those of the dataset's points, and a note on any other that could not be kept."""
    columns = (*picked.features, *filter(None, [picked.target]))
    if not whole:
        return columns, ()
    others, notes = [], []
    for column in picked.others:
        if column.doubtful_row is None and (np.abs(column.values[rows]) <= COORDINATE_LIMIT).all():
            others.append(column)
        else:
            message = tr("Column {column} lacks a number in some rows, so it is not kept.")
            notes.append(Note(message.format(column=column.title)))
    order = {column: position for position, column in enumerate(table.columns)}.__getitem__
    is_in_order = list(picked.features) == sorted(picked.features, key=order)
    every = [*columns, *others]
    return tuple(sorted(every, key=order) if others and is_in_order else every), tuple(notes)


def _names(columns: Sequence[Column], target: Column | None) -> tuple[str, ...]:
    features = (column for column in columns if column is not target)
    numbered = {column: f"x{number}" for number, column in enumerate(features, 1)}
    return tuple(column.name or numbered.get(column, "y") for column in columns)


def _roles(columns: Sequence[Column], picked: Picked) -> Roles:
    used = {*picked.features, picked.target}
    ignored = frozenset(i for i, column in enumerate(columns) if column not in used)
    is_last = picked.target in (None, columns[-1])
    return Roles(ignored, None if is_last else columns.index(picked.target))


def _named(dataset: Dataset, names: list[str]) -> Dataset:
    """Names that only count the points say nothing new."""
    are_numbers = all(name == str(number) for number, name in enumerate(names, 1))
    return dataset if are_numbers else replace(dataset, row_names=tuple(names))


def _weights(
    table: Table, column: Column | None, rows: Indices
) -> tuple[Floats | None, tuple[Note, ...]]:
    if column:
        for row in rows[column.values[rows] < 0][:1]:
            message = tr("On line {line}, the weight {cell} is below 0.")
            raise InputError(message.format(line=table.lines[row], cell=quoted(column.cells[row])))
        return column.values[rows], ()
    if table.weights is not None:
        return table.weights[rows], (Note(tr("The file gives its rows weights, which are used.")),)
    message = tr("The weights in column {column} are not used.")
    declared = (column for column in table.columns if column.role == "weight")
    return None, tuple(Note(message.format(column=each.title), "weight") for each in declared)
