"""Reads rows to predict, and test rows, using the columns and classes of the training table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.choices import Note, listed, quoted
from kernelstudio.formats.tables.classes import Grouping, find_classes
from kernelstudio.formats.tables.columns import Choices, pick_columns
from kernelstudio.formats.tables.dates import DateOrder
from kernelstudio.formats.tables.gaps import filled_notes, skipped_rows, skips_gaps
from kernelstudio.formats.tables.identifiers import is_identifier_name
from kernelstudio.formats.tables.matching import Origin, lacks, matched
from kernelstudio.formats.tables.table import Column, Table
from kernelstudio.formats.tables.values import row_names, stored
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.arrays import Floats, Indices, Mask
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.kinds import ColumnType
from kernelstudio.learning.data.scaling import Scaler
from kernelstudio.learning.data.training_set import feature_columns
from kernelstudio.learning.tasks import Task

__all__ = ["NewRows", "Origin", "read_rows", "with_test_rows"]


class NewRows(NamedTuple):
    points: Floats  # with every column of the dataset; NaN where the table has no value
    classes: Indices | None  # of test rows, if they have any
    names: list[str]
    notes: tuple[Note, ...]
    types: tuple[ColumnType, ...]  # the dataset's own, with any words that only these rows have
    target: int | None = None  # the column that a regression predicts
    labels: Sequence[str] = ()  # of test rows, as written, even if the source has no classes

    def beside(self, dataset: Dataset) -> Dataset:
        """Returns these rows as test rows, with the columns and classes of `dataset`."""
        return Dataset(
            self.points,
            self.classes,
            dataset.class_names,
            dataset.feature_names,
            is_test=np.ones(len(self.points), dtype=np.bool_),
            row_names=tuple(self.names),
            roles=dataset.roles._replace(target=self.target),
            column_types=self.types,
        )


def read_rows(
    table: Table,
    dataset: Dataset,
    task: Task,
    origin: Origin | None,
    *,
    as_test: bool = False,
    dates: DateOrder | None = None,
) -> NewRows:
    """Reads a table as rows to predict, or as test rows, for `dataset`.

    Rows to predict are all kept, in order. Test rows are skipped by the same rules as the source's
    rows. `origin` is None if the dataset came from no table, or that table is no longer available.
    """
    if as_test and table.test:
        table = table.test
    if origin and len(origin.columns) != dataset.dimension:
        origin = None
    features, target = feature_columns(dataset, task), task.target_column(dataset)
    found, label, guesses = matched(table, dataset, features, origin, as_test=as_test)
    rest = replace(table, columns=tuple(c for c in table.columns if c not in found.values()))
    needed = [target] if as_test and target is not None else []
    if needed and needed[0] not in found:
        if (guess := pick_columns(rest, Choices(task=task)).target) is None:
            raise lacks([dataset.feature_names[needed[0]]])
        found[needed[0]] = guess
    order = dates or (origin.dates if origin else None)
    points, types = _stored(table, dataset, found, {*features, *needed}, order)
    in_features, in_answer = (
        {found[place]: np.isnan(points[:, place]) for place in part} for part in (features, needed)
    )
    notes = [*table.notes, *guesses, *_unseen(dataset, types, features)]
    if origin is None and _is_standardised(dataset):
        notes.append(
            Note(
                tr(
                    "The points in the study are already standardised, but the new rows are used as"
                    " they are. Check that both have the same units."
                )
            )
        )

    classes = None
    if as_test:
        label = label or _label_among(rest)
        if label and dataset.classes is not None:
            classes, is_known, left_out = _classes(label, dataset, origin)
            in_answer[label], notes = ~is_known, notes + left_out
        elif task.needs_classes:
            raise InputError(tr("The test rows have no labels. Add a column with their classes."))
    skips = as_test and skips_gaps(origin.missing if origin else None, len(features), table)
    skipped, on_rows = skipped_rows(table, in_features, in_answer, skips=skips)
    notes = on_rows + filled_notes(table, in_features, ~skipped) + notes
    names = row_names(table, _names_column(table, rest, label, origin))
    if not as_test:
        return NewRows(points, None, names, tuple(notes), types, target)
    kept = np.flatnonzero(~skipped if classes is None else ~skipped & (classes >= 0))
    if not len(kept):
        raise InputError(sentences(tr("No row is left to use."), *(note.text for note in on_rows)))
    return NewRows(
        points[kept],
        None if classes is None else classes[kept],
        [names[row] for row in kept],
        tuple(notes),
        types,
        target,
        [label.cells[row] for row in kept.tolist()] if label else (),
    )


def with_test_rows(
    table: Table, dataset: Dataset, task: Task, origin: Origin | None
) -> tuple[Dataset, tuple[Note, ...]]:
    """Returns `dataset` with the rows of `table` added as test rows, and notes on reading them."""
    rows = read_rows(table, dataset, task, origin, as_test=True)
    test = rows.beside(dataset)
    if dataset.classes is not None and test.classes is None:
        raise InputError(tr("The test rows have no labels. Add a column with their classes."))
    # Both files have a line 2, so test rows need a prefix to keep their names distinct.
    if not {*map(dataset.row_name, range(len(dataset)))}.isdisjoint(rows.names):
        test = replace(test, row_names=tuple(tr("test {name}").format(name=n) for n in rows.names))
    labels, classes = np.unique(rows.labels, return_inverse=True)
    if task.predicts and not task.is_supervised and dataset.classes is None and len(labels) == 2:
        # Only the test rows say which are anomalies, and that is what the model is judged by.
        names = (*labels.tolist(), tr("unlabelled"))
        dataset = replace(dataset, classes=np.full(len(dataset), 2), class_names=names)
        test = replace(test, classes=classes, class_names=names)
    return dataset.joined(test), rows.notes


def _stored(
    table: Table,
    dataset: Dataset,
    found: Mapping[int, Column],
    needed: set[int],
    order: DateOrder | None,
) -> tuple[Floats, tuple[ColumnType, ...]]:
    """Returns the table's values in the dataset's columns, and the types of those columns.

    A column that is not needed is left empty if the table lacks it, or it cannot be read.
    """
    points, types = np.full((len(table.lines), dataset.dimension), np.nan), list(dataset.types)
    for place, column in found.items():
        try:
            points[:, place], types[place], _ = stored(table, column, types[place], order)
        except InputError:
            if place in needed:
                raise
    return points, tuple(types)


def _unseen(dataset: Dataset, types: Sequence[ColumnType], features: list[int]) -> list[Note]:
    message = tr(
        "Column {column} has values that are not in the training data, so the model has not"
        " learned about them: {words}."
    )
    return [
        Note(
            message.format(
                column=quoted(dataset.feature_names[at]), words=listed([*map(quoted, new)])
            )
        )
        for at in features
        if (new := types[at].words[len(dataset.types[at].words) :])
    ]


def _label_among(rest: Table) -> Column | None:
    """Finds the label among the columns that the dataset lacks. A test file may hold only one
    class.
    """
    picked = pick_columns(rest)
    others = [c for c in rest.columns if c.filled and not is_identifier_name(c.name)]
    return picked.label or (others[0] if len(others) == 1 else None)


def _classes(
    label: Column, dataset: Dataset, origin: Origin | None
) -> tuple[Indices, Mask, list[Note]]:
    """Returns each row's class (−1 if it is left out), which rows have a label, and any notes."""
    grouping, notes = origin.grouping if origin else None, []
    if not grouping or grouping.names != dataset.class_names:
        grouping = Grouping.of_names(dataset.class_names)
    classes, _ = find_classes(label, words=dataset.class_names)
    # A study does not record the classes that were left out when it was made.
    if origin is None and grouping.is_chosen_from(classes):
        grouping = grouping._replace(others=-1)
        lacked = [quoted(each.name) for each in classes if grouping.place_of(each) < 0]
        message = tr(
            "The study does not have these classes, so their rows are left out: {classes}."
        )
        notes.append(Note(message.format(classes=listed(lacked))))
    places, is_known = np.full(len(label.cells), -1), np.zeros(len(label.cells), dtype=np.bool_)
    for entry in classes:
        places[entry.rows], is_known[entry.rows] = grouping.place_of(entry), True
    return places, is_known, notes


def _names_column(
    table: Table, rest: Table, label: Column | None, origin: Origin | None
) -> Column | None:
    """Returns the column of row names: the source's, or else a suitable named column."""
    if origin and origin.picked.id and (same := table.named(origin.picked.id.name)):
        return same[0]
    named = tuple(
        column for column in rest.columns if (column.name or column.role) and column is not label
    )
    return pick_columns(replace(rest, columns=named), Choices(no_label=True)).id


def _is_standardised(dataset: Dataset) -> bool:
    points = dataset.points
    return len(points) > 0 and dataset.is_numeric and np.allclose(points, Scaler.of(points)(points))
