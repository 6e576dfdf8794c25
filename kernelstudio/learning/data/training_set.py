"""Selects the rows, the columns and the target that a model takes from a study's dataset."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.data.dataset import CLASS_LIMIT, SIGNS, Dataset, Roles
from kernelstudio.learning.data.kinds import NUMBER, ColumnType, Kind
from kernelstudio.learning.tasks import REGRESSION, Task
from kernelstudio.numerals import exact, typed_number


def feature_columns(dataset: Dataset, task: Task) -> list[int]:
    others = {*dataset.roles.ignored, *dataset.text_columns, task.target_column(dataset)}
    return [column for column in range(dataset.dimension) if column not in others]


def with_feature_columns(dataset: Dataset, task: Task, columns: Iterable[int]) -> Dataset:
    """Returns the dataset with only these columns as features. The target does not change."""
    target = task.target_column(dataset)
    ignored = frozenset(range(dataset.dimension)) - {*columns, target}
    return replace(
        dataset, roles=Roles(ignored, dataset.roles.target if target is None else target)
    )


def with_target_column(dataset: Dataset, column: int) -> Dataset:
    """Returns the dataset with this column as the target. The old target becomes a feature."""
    return replace(dataset, roles=Roles(dataset.roles.ignored - {column}, column))


def non_test_rows(dataset: Dataset) -> Indices:
    """Returns the rows that results list: the training rows, and the rows of weight 0."""
    return np.arange(len(dataset)) if dataset.is_test is None else np.flatnonzero(~dataset.is_test)


def training_rows(dataset: Dataset) -> Indices:
    """Returns the rows that a model learns from: all except test rows and rows of weight 0."""
    rows = non_test_rows(dataset)
    return rows if dataset.weights is None else rows[dataset.weights[rows] > 0]


def arranged_for(dataset: Dataset, task: Task) -> Dataset:
    """Returns the dataset with its label where this task needs it: as a column, or as the classes.

    A regression has the label as a feature. Any other task gets it back as its classes.
    """
    if task.has_target:
        is_label = dataset.classes is not None and dataset.label_name
        return _with_label_as_column(dataset, task) if is_label else dataset
    if dataset.classes is not None or dataset.dimension == 1:
        return dataset
    possible = [column for column in range(dataset.dimension) if _classes_in(dataset, column)]
    found = [column for column in possible if dataset.feature_names[column] == dataset.label_name]
    if not found and task.needs_classes:
        found = possible_labels(dataset)
    return _with_column_as_label(dataset, found[-1]) if found else dataset


def possible_labels(dataset: Dataset) -> list[int]:
    """Returns the categories that could be the label: no missing values, and not too many words."""
    categories = (at for at, each in enumerate(dataset.types) if each.kind is Kind.CATEGORY)
    return [column for column in categories if _classes_in(dataset, column)]


def with_label(dataset: Dataset, column: int) -> Dataset:
    """Makes one of `possible_labels` the label. The column that was predicted becomes a feature."""
    return _with_column_as_label(arranged_for(dataset, REGRESSION), column)


def _with_label_as_column(dataset: Dataset, task: Task) -> Dataset:
    """Returns the dataset with its classes as a column.

    Classes that are several numbers, such as marks from 1 to 5, become a column of numbers.
    """
    assert dataset.classes is not None
    names, values = dataset.class_names, dataset.classes.astype(np.float64)
    kind, numbers = ColumnType(Kind.CATEGORY, names), [*map(typed_number, names)]
    if len(names) > 2 and names == tuple(exact(n) for n in sorted({*numbers} - {None})):  # type: ignore[type-var, arg-type]
        kind, values = NUMBER, np.array(numbers)[dataset.classes]
    return replace(
        dataset,
        points=np.column_stack([dataset.points, values]),
        feature_names=(*dataset.feature_names, dataset.label_name),
        column_types=(*dataset.types, kind),
        classes=None,
        class_names=SIGNS,
        roles=Roles(dataset.roles.ignored, task.target_column(dataset)),
    )


def _classes_in(dataset: Dataset, column: int) -> tuple[str, ...]:
    """Returns the class names that a column would give as the label, or () if it cannot be one."""
    kind, values = dataset.types[column], dataset.points[:, column]
    if kind.kind is Kind.CATEGORY:
        names = kind.words
    elif dataset.feature_names[column] == dataset.label_name:
        names = tuple(map(exact, np.unique(values)))
    else:
        return ()
    return names if 2 <= len(names) <= CLASS_LIMIT and not np.isnan(values).any() else ()


def _with_column_as_label(dataset: Dataset, column: int) -> Dataset:
    values, (ignored, target) = dataset.points[:, column], dataset.roles
    kept = [other for other in range(dataset.dimension) if other != column]
    places = {old: new for new, old in enumerate(kept)}
    has_words = dataset.types[column].has_words
    return replace(
        dataset,
        points=dataset.points[:, kept],
        feature_names=tuple(dataset.feature_names[other] for other in kept),
        column_types=tuple(dataset.types[other] for other in kept),
        classes=values.astype(np.intp) if has_words else np.unique(values, return_inverse=True)[1],
        class_names=_classes_in(dataset, column),
        label_name=dataset.feature_names[column],
        roles=Roles(
            frozenset(places[other] for other in ignored & places.keys()),
            None if target is None else places.get(target),
        ),
    )
