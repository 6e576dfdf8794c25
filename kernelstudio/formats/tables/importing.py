"""Turns a table into a dataset, with notes on whatever was left out or assumed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.choices import Note, listed, quoted
from kernelstudio.formats.tables.classes import Class, Grouping, find_classes, group_classes
from kernelstudio.formats.tables.columns import (
    PLANE,
    Choices,
    Picked,
    pick_columns,
    unused_sentence,
)
from kernelstudio.formats.tables.gaps import filled_notes, gap_count, skipped_rows, skips_gaps
from kernelstudio.formats.tables.giveaways import giveaway_notes
from kernelstudio.formats.tables.new_rows import Origin, with_test_rows
from kernelstudio.formats.tables.proposal import holds_measurements, measurements_as_classes
from kernelstudio.formats.tables.report import ColumnReport
from kernelstudio.formats.tables.table import Column, Table, check_lines
from kernelstudio.formats.tables.values import Stored, row_names, stored, stored_or_text
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.arrays import Floats, Indices, Mask
from kernelstudio.learning.data.dataset import (
    FEATURE_LIMIT,
    SIGNS,
    VALUE_LIMIT,
    Dataset,
    Roles,
    check_count,
)
from kernelstudio.learning.data.kinds import ColumnType
from kernelstudio.learning.data.preparation import Preparation, check_inputs
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.tasks import CLASSIFICATION, NOVELTY, REGRESSION, Task

__all__ = ["Choices", "Imported", "import_dataset"]


@dataclass(frozen=True)
class Imported:
    dataset: Dataset
    skipped: tuple[int, ...]  # line numbers
    notes: tuple[Note, ...]  # those on skipped rows come first
    origin: Origin  # against which a test file, or rows to predict, are read
    columns: tuple[ColumnReport, ...]  # one for each of the file's

    @property
    def message(self) -> str:
        return sentences(*(note.text for note in self.notes))

    @property
    def task(self) -> Task:
        """The task that the roles of the columns suggest."""
        return _task(self.origin.picked)


def import_dataset(
    table: Table, choices: Choices | None = None, progress: Progress = unwatched
) -> Imported:
    """Makes a dataset from a table.

    Raises ChoiceNeeded if the table can still be read in several ways after the user's choices.
    """
    choices = choices or Choices()
    picked = _settled(table, choices, progress)
    cells = {
        column: stored(table, column, ColumnType(picked.uses[column].kind), choices.dates)
        for column in (*picked.features, *filter(None, (picked.target, picked.weight)))
    }
    gaps = {column: np.isnan(each.values) for column, each in cells.items()}
    classes, on_classes = _classes(table, picked.label, choices)
    if picked.label:
        gaps[picked.label] = Grouping([classes], ()).places(len(table.lines)) < 0
    in_features = {column: gaps[column] for column in picked.features}
    needed = {column: own for column, own in gaps.items() if column not in in_features}
    skips = skips_gaps(choices.missing, len(picked.features), table)
    skipped, notes = skipped_rows(table, in_features, needed, skips=skips)
    if skipped.all():
        raise InputError(sentences(tr("No row is left to use."), *(note.text for note in notes)))

    grouping, places = None, np.zeros(len(skipped), dtype=np.intp)
    if picked.label:
        grouping, lost = _grouping(classes, skipped, choices)
        places, notes = grouping.places(len(skipped)), notes + lost + on_classes
    is_kept = ~skipped & (places >= 0)
    kept = np.flatnonzero(is_kept)
    check_count(len(kept), len(picked.features))
    columns, left_out = _kept_columns(table, picked, len(kept), whole=choices.whole_table)
    for column in {*columns} - {*cells}:
        cells[column] = stored_or_text(table, column, picked.uses[column].kind, choices.dates)
    weights, on_weights = _weights(table, picked.weight, kept)
    dataset = Dataset(
        np.stack([cells[column].values[kept] for column in columns]).T,
        places[kept] if grouping else None,
        grouping.names if grouping else SIGNS,
        _names(columns, picked.target),
        weights=weights,
        is_test=None if table.is_test is None else table.is_test[kept],
        roles=_roles(columns, picked),
        column_types=tuple(cells[column].type for column in columns),
        label_name=(picked.label.name or "class") if picked.label else "",
    )
    dataset = _named(dataset, table, picked, kept, choices)
    check_inputs(len(kept), len(Preparation(dataset, _task(picked)).inputs))

    notes += [*table.notes, *picked.notes, *filled_notes(table, in_features, is_kept, "missing")]
    notes += [*giveaway_notes(dataset, _task(picked)), *left_out, *on_weights]
    order = next(filter(None, (each.order for each in cells.values())), choices.dates)
    imported = Imported(
        dataset,
        tuple(table.lines[row] for row in np.flatnonzero(skipped)),
        tuple(notes),
        Origin(table, picked, columns, grouping, choices.missing, order),
        _reports(table, picked, cells, gaps),
    )
    return _with_own_test_rows(imported) if choices.whole_table and table.test else imported


def _task(picked: Picked) -> Task:
    return REGRESSION if picked.target else CLASSIFICATION if picked.label else NOVELTY


def _settled(table: Table, choices: Choices, progress: Progress) -> Picked:
    """Picks the columns. Raises InputError if there is no feature, or the user must be asked."""
    check_lines(len(table.lines), len(table.columns))
    picked = pick_columns(table, choices, progress)
    if not picked.features:
        cause = tr("A model needs at least one feature.")
        if picked.target and not picked.question:
            cause = tr("Regression needs two columns: a feature and the value to predict.")
        unused = [(c, use) for c, use in picked.uses.items() if use.role in ("unused", "id")]
        reasons = (
            unused_sentence(c, use.reason) for c, use in unused[:2] if choices.features is None
        )
        raise InputError(sentences(cause, *reasons))
    if picked.question:
        raise picked.question
    return picked


def _classes(
    table: Table, label: Column | None, choices: Choices
) -> tuple[list[Class], list[Note]]:
    if label is None:
        if choices.has_sides:
            raise InputError(
                tr(
                    "There is no label column, so no class can be positive or negative. Choose a"
                    " label column first."
                )
            )
        return [], []
    is_category = label in map(table.column, choices.categories)
    if holds_measurements(label) and not (choices.has_sides or is_category or label.words):
        raise measurements_as_classes(label)
    gap_words = label.gap_words
    classes, notes = find_classes(
        label, every=not choices.has_sides, words=gap_words if is_category else ()
    )
    if label.words and gap_words and not is_category:
        message = tr("In column {column}, {word} is read as a missing value, not as a class.")
        notes.append(
            Note(message.format(column=label.title, word=quoted(gap_words[0])), "categories")
        )
    return classes, notes


def _grouping(
    classes: Sequence[Class], skipped: Mask, choices: Choices
) -> tuple[Grouping, list[Note]]:
    """Groups the chosen classes that still have a row, with a note on any class that has none."""
    chosen = [each for each in classes if choices.classes is None or each.name in choices.classes]
    left = [each for each in chosen if not skipped[each.rows].all()]
    if not left:
        raise InputError(tr("No row is left to use."))
    grouping = group_classes(left, choices.positive, choices.negative)
    if len(chosen) < len(classes):  # a test file's rows of the other classes are left out too
        grouping = grouping._replace(others=-1)
    lost = [quoted(each.name) for each in chosen if skipped[each.rows].all()]
    message = tr("These classes are left out, because all their rows were skipped: {classes}.")
    return grouping, [Note(message.format(classes=listed(lost)))] if lost else []


def _kept_columns(
    table: Table, picked: Picked, rows: int, *, whole: bool
) -> tuple[tuple[Column, ...], list[Note]]:
    """Returns the columns that the dataset keeps, and a note on any that it has no room for."""
    columns = (*picked.features, *filter(None, [picked.target]))
    unused = [
        column
        for column, use in picked.uses.items()
        if whole and use.role == "unused" and column.role != "result" and column.filled
    ]
    room = max(0, min(FEATURE_LIMIT, VALUE_LIMIT // rows) - len(columns))
    message = tr(
        "These unused columns are not kept, because the study would be too large: {columns}."
    )
    titles = [column.title for column in unused[room:]]
    order = {column: position for position, column in enumerate(table.columns)}.__getitem__
    every = [*columns, *unused[:room]]
    if unused and list(picked.features) == sorted(picked.features, key=order):
        every.sort(key=order)
    return tuple(every), [Note(message.format(columns=listed(titles)))] if titles else []


def _names(columns: Sequence[Column], target: Column | None) -> tuple[str, ...]:
    features = (column for column in columns if column is not target)
    numbered = {column: f"x{number}" for number, column in enumerate(features, 1)}
    return tuple(column.name or numbered.get(column, "y") for column in columns)


def _roles(columns: Sequence[Column], picked: Picked) -> Roles:
    used = {*picked.features, picked.target}
    ignored = frozenset(i for i, column in enumerate(columns) if column not in used)
    is_last = picked.target in (None, columns[-1])
    return Roles(ignored, None if is_last else columns.index(picked.target))


def _named(
    dataset: Dataset, table: Table, picked: Picked, rows: Indices, choices: Choices
) -> Dataset:
    """Returns the dataset with row names: those of the id column, or else the lines in the file.

    Points that a picture numbers keep those numbers instead of lines. That applies to every table
    that the window opens, and to two classes in the plane.
    """
    is_plane = dataset.dimension == PLANE == len(dataset.class_names) and picked.label
    if choices.id is None and (not picked.id if choices.whole_table else is_plane):
        return dataset
    names = tuple(map(row_names(table, picked.id).__getitem__, rows.tolist()))
    are_numbers = names == tuple(map(str, range(1, len(names) + 1)))
    return dataset if are_numbers else replace(dataset, row_names=names)


def _weights(
    table: Table, column: Column | None, rows: Indices
) -> tuple[Floats | None, list[Note]]:
    if column:
        for row in rows[column.values[rows] < 0][:1]:
            message = tr("On line {line}, the weight {cell} is below 0. Change it to 0 or more.")
            raise InputError(message.format(line=table.lines[row], cell=quoted(column.cells[row])))
        return column.values[rows], []
    if table.weights is None:
        return None, []
    return table.weights[rows], [
        Note(tr("The file gives a weight for each row, and these weights are used."))
    ]


def _reports(
    table: Table, picked: Picked, cells: Mapping[Column, Stored], gaps: Mapping[Column, Mask]
) -> tuple[ColumnReport, ...]:
    return tuple(
        ColumnReport(
            column.name or str(column.number or ""),
            cells[column].type.kind if column in cells else kind,
            role,
            int((gaps[column] & ~table.is_blank).sum())
            if column in gaps
            else gap_count(table, column, kind),
            reason,
        )
        for column, (kind, role, reason) in picked.uses.items()
    )


def _with_own_test_rows(imported: Imported) -> Imported:
    try:
        origin = imported.origin
        dataset, notes = with_test_rows(origin.table, imported.dataset, imported.task, origin)
    except InputError as error:
        cause = sentences(tr("The file's test rows are left out."), str(error))
        dataset, notes = imported.dataset, (Note(cause),)
    return replace(imported, dataset=dataset, notes=(*imported.notes, *notes))
