"""What one model takes from a study's dataset: which rows, which columns, and which target."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.data.dataset import Dataset, Roles
from kernelstudio.learning.tasks import Task


def target_column(dataset: Dataset, task: Task) -> int | None:
    return task.target_column(dataset)


def feature_columns(dataset: Dataset, task: Task) -> list[int]:
    others = {*dataset.roles.ignored, target_column(dataset, task)}
    return [column for column in range(dataset.dimension) if column not in others]


def with_features(dataset: Dataset, task: Task, columns: Iterable[int]) -> Dataset:
    """With just these columns ticked. The value to predict stays the one that it is."""
    target = target_column(dataset, task)
    ignored = frozenset(range(dataset.dimension)) - {*columns, target}
    return replace(
        dataset, roles=Roles(ignored, dataset.roles.target if target is None else target)
    )


def with_target(dataset: Dataset, column: int) -> Dataset:
    """The column that was predicted until now becomes a feature."""
    return replace(dataset, roles=Roles(dataset.roles.ignored - {column}, column))


def non_test_rows(dataset: Dataset) -> Indices:
    """The rows that results list: the training rows, and those of weight 0."""
    return np.arange(len(dataset)) if dataset.is_test is None else np.flatnonzero(~dataset.is_test)


def training_rows(dataset: Dataset) -> Indices:
    """The rows that anything is learnt from. Test rows and rows of weight 0 are not among them."""
    rows = non_test_rows(dataset)
    return rows if dataset.weights is None else rows[dataset.weights[rows] > 0]


def training_set(dataset: Dataset, task: Task) -> Dataset:
    """The training rows, with their features alone as points. Often that is `dataset` itself."""
    features, target = feature_columns(dataset, task), target_column(dataset, task)
    if not features and target is None:
        raise InputError(tr("A model needs at least one feature."))
    if not features:
        raise InputError(tr("Regression needs two columns: a feature and the value to predict."))
    if len(rows := training_rows(dataset)) < len(dataset):
        dataset = dataset.subset(rows)
    if len(features) == dataset.dimension:
        return dataset
    return replace(
        dataset,
        points=dataset.points[:, features],
        feature_names=tuple(dataset.feature_names[column] for column in features),
        values=None if target is None else dataset.points[:, target],
        value_name="" if target is None else dataset.feature_names[target],
        roles=Roles(),
    )
