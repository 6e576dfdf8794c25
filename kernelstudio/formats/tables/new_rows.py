"""Rows to predict, and test rows: a second table, read with the first's columns and classes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.choices import Note, listed, quoted
from kernelstudio.formats.tables.classes import Grouping, find_classes
from kernelstudio.formats.tables.columns import Choices, Picked, pick_columns
from kernelstudio.formats.tables.label_column import claimed_label
from kernelstudio.formats.tables.table import Column, Table
from kernelstudio.formats.tables.values import complete_rows, row_names, skipped_note
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset, Roles
from kernelstudio.learning.data.scaling import Scaler
from kernelstudio.learning.data.training_set import feature_columns, target_column
from kernelstudio.learning.tasks import Task


@dataclass(frozen=True)
class Origin:
    """Where a dataset's columns and classes stood in its file."""

    table: Table
    picked: Picked
    columns: tuple[Column, ...]  # one for each of the dataset's
    grouping: Grouping | None


class NewRows(NamedTuple):
    points: Floats  # with every column of the dataset; NaN where the table has no value
    classes: Indices | None  # of test rows, if they have any
    names: list[str]
    notes: tuple[Note, ...]
    labels: Sequence[str] = ()  # of test rows, as written, even if the source has no classes

    def beside(self, dataset: Dataset) -> Dataset:
        """These as test rows of `dataset`, which loses the unused columns that they lack."""
        kept = np.flatnonzero(np.isfinite(self.points).all(axis=0)).tolist()
        ignored, target = dataset.roles
        roles = Roles(
            frozenset(place for place, column in enumerate(kept) if column in ignored),
            kept.index(target) if target in kept else None,
        )
        return Dataset(
            self.points[:, kept],
            self.classes,
            dataset.class_names,
            tuple(dataset.feature_names[column] for column in kept),
            is_test=np.ones(len(self.points), dtype=np.bool_),
            row_names=tuple(self.names),
            roles=roles,
        )


def read_rows(
    table: Table, dataset: Dataset, task: Task, origin: Origin | None, *, as_test: bool = False
) -> NewRows:
    """Rows to predict all keep their places. Test rows need their class or value, or are skipped.

    `origin` is None for a dataset that came from no table, or from one that is no longer at hand.
    """
    if as_test and table.test:
        table = table.test
    if origin and len(origin.columns) != dataset.dimension:
        origin = None
    features, target = feature_columns(dataset, task), target_column(dataset, task)
    needed = [*features, target] if as_test and target is not None else features
    found, label, guesses = _match(table, dataset, features, origin, as_test=as_test)
    if target is not None and as_test and target not in found:
        rest = Choices(features=[found[column] for column in features], task=task)
        if (guess := pick_columns(table, rest).target) in (None, *found.values()):
            raise _lacks([dataset.feature_names[target]])
        assert guess is not None
        found[target] = guess
    columns = [found[column] for column in needed]
    points = np.full((len(table.lines), dataset.dimension), np.nan)
    for place, column in found.items():
        points[:, place] = column.values
    usable = complete_rows(table, columns)
    named_by = table.named(origin.picked.id.name) if origin and origin.picked.id else []
    names = row_names(table, next(iter(named_by), None))
    notes = (*table.notes, *guesses)
    if origin is None and _is_standardised(dataset):
        notes += (Note(tr("The study's points are standardised. These rows are not rescaled.")),)
    if not as_test:
        return NewRows(points, None, names, (*skipped_note(table, ~usable, columns), *notes))

    places, label = None, label or claimed_label([c for c in table.columns if c not in columns])
    if dataset.classes is not None:
        grouping = origin.grouping if origin else None
        if not grouping or grouping.names != dataset.class_names:
            grouping = Grouping.of_names(dataset.class_names)
        label = label or pick_columns(table, Choices(features=columns)).label
        if label:
            classes, _ = find_classes(label, *columns)
            # A study does not record the classes that were left out when it was made.
            if origin is None and grouping.is_chosen_from(classes):
                grouping = grouping._replace(others=-1)
                lacked = [quoted(each.name) for each in classes if grouping.place_of(each) < 0]
                message = tr("Rows of classes that the study lacks are left out: {classes}.")
                notes += (Note(message.format(classes=listed(lacked))),)
            places, usable = np.full(len(points), -1), np.zeros_like(usable)
            for entry in classes:
                places[entry.rows], usable[entry.rows] = grouping.place_of(entry), True
        elif task is Task.CLASSIFICATION:
            raise InputError(tr("Test rows need a column with their classes."))
    kept = np.flatnonzero(usable if places is None else places >= 0)
    if not len(kept):
        raise InputError(tr("No row has a value in every chosen column."))
    return NewRows(
        points[kept],
        None if places is None else places[kept],
        [names[row] for row in kept],
        (*skipped_note(table, ~usable, columns), *notes),
        [label.cells[row] for row in kept.tolist()] if label else (),
    )


def with_test_rows(
    table: Table, dataset: Dataset, task: Task, origin: Origin | None
) -> tuple[Dataset, tuple[Note, ...]]:
    """`dataset`, with the rows of `table` added as test rows."""
    rows = read_rows(table, dataset, task, origin, as_test=True)
    test, is_kept = rows.beside(dataset), np.isfinite(rows.points).all(axis=0)
    if dataset.classes is not None and test.classes is None:
        raise InputError(tr("Test rows need a column with their classes."))
    message = tr("Column {column} lacks a number in some rows, so it is not kept.")
    lost = (quoted(dataset.feature_names[column]) for column in np.flatnonzero(~is_kept))
    narrowed = replace(
        dataset,
        points=dataset.points[:, is_kept],
        feature_names=test.feature_names,
        roles=test.roles,
    )
    # Both files have a line 2, so a mistake's name would not say which row it is.
    if not {*map(dataset.row_name, range(len(dataset)))}.isdisjoint(rows.names):
        test = replace(test, row_names=tuple(tr("test {name}").format(name=n) for n in rows.names))
    labels, classes = np.unique(rows.labels, return_inverse=True)
    if task is Task.NOVELTY and dataset.classes is None and len(labels) == 2:
        # Only the test rows say which are anomalies, and that is what the model is judged by.
        names = (*labels.tolist(), tr("unlabelled"))
        narrowed = replace(narrowed, classes=np.full(len(dataset), 2), class_names=names)
        test = replace(test, classes=classes, class_names=names)
    return narrowed.joined(test), (*rows.notes, *(Note(message.format(column=n)) for n in lost))


def _match(
    table: Table, dataset: Dataset, features: list[int], origin: Origin | None, *, as_test: bool
) -> tuple[dict[int, Column], Column | None, tuple[Note, ...]]:
    """The table's column for each of the dataset's that it has, and its label if that is plain."""
    names = dataset.feature_names
    found = {i: column for i, name in enumerate(names) if (column := table.only_named(name))}
    label = origin.picked.label if origin else None
    missing = [names[column] for column in features if column not in found]
    if not missing and len({found[column] for column in features}) == len(features):
        return found, table.only_named(label.name) if label else None, ()

    by_name = found
    twins = _laid_out_alike(table, origin, features, as_test=as_test) if origin else {}
    if origin and twins:
        found = {i: twins[column] for i, column in enumerate(origin.columns) if column in twins}
    elif 0 < len(missing) < len(features) and (as_test or len(features) != 2):
        raise _lacks(missing)  # the other names agree, so this is no other layout
    else:
        picked = pick_columns(table, count=len(features))
        if len(picked.features) != len(features):
            raise _lacks([names[column] for column in features])
        found = dict(zip(features, picked.features, strict=True))
    if any(found.get(place) not in (None, column) for place, column in by_name.items()):
        raise _lacks(missing or names)  # a place must never overrule a name
    columns = tuple(found[column] for column in features)
    is_plain = columns == table.columns[: len(columns)] and len(table.columns) <= len(columns) + 1
    notes: tuple[Note, ...] = ()
    if columns[0].name or not (is_plain or (as_test and twins)):
        message = tr("Columns {columns} are taken as the features.")
        notes = (Note(message.format(columns=listed([column.title for column in columns]))),)
    return found, twins.get(label) if label else None, notes


def _laid_out_alike(
    table: Table, origin: Origin, features: list[int], *, as_test: bool
) -> dict[Column, Column]:
    """For each of the source's columns, the one in its place, with the label or without."""
    layout, label = list(origin.table.columns), origin.picked.label
    if len(table.columns) == len(layout) - 1 and (answer := label or origin.picked.target):
        layout.remove(answer)
    if len(table.columns) != len(layout):
        return {}
    twins = dict(zip(layout, table.columns, strict=True))
    # People fill the label's column with 0 where they do not know the classes.
    marks = twins[label].distinct - {0.0} if label in twins and twins[label].is_numeric else set()
    if label and not as_test and not marks <= label.distinct:
        return {}
    own = [origin.columns[column] for column in features]
    if not all(column in twins and twins[column].is_numeric for column in own):
        return {}
    # Under other names the order may differ too, unless there is nothing else to take.
    return {} if len(layout) > len(own) and twins[own[0]].name and own[0].name else twins


def _lacks(names: Sequence[str]) -> InputError:
    message = tr("It is not clear which columns to take. Name them as in the source: {names}.")
    return InputError(message.format(names=listed([*map(quoted, names)])))


def _is_standardised(dataset: Dataset) -> bool:
    points = dataset.points
    return len(points) > 0 and np.allclose(points, Scaler.of(points)(points))
