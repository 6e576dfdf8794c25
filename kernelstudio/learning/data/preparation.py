"""Turns a table's rows into the kernel's inputs, by filling, encoding and standardising.

It is fitted to the training rows alone, and equals this scikit-learn pipeline:

    numbers and dates   SimpleImputer(strategy="median"), then StandardScaler if it is asked for
    categories          SimpleImputer(strategy="most_frequent"), then
                        OneHotEncoder(drop="if_binary", handle_unknown="ignore")

The inputs keep the order of their columns, and a category's inputs the order of its words.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats, Indices, Mask
from kernelstudio.learning.data.dataset import FEATURE_LIMIT, VALUE_LIMIT, Dataset, Roles
from kernelstudio.learning.data.scaling import Scaler, standardised_name
from kernelstudio.learning.data.training_set import feature_columns, training_rows
from kernelstudio.learning.tasks import Task

# The word of an input that is always 0, because no training row has a value in its column.
_NO_WORD = -1


class Input(NamedTuple):
    """One of the numbers that the kernel sees."""

    column: int  # of the dataset
    word: int | None = None  # if it is given, the input is 1 for this word and 0 for any other


@dataclass(frozen=True)
class Preparation:
    """Turns rows into the kernel's inputs, using what it learns from the training rows.

    Its methods take rows with every column of `dataset`. Each part is fitted on first use.
    """

    dataset: Dataset
    task: Task
    standardises: bool = False
    weightless_classes: frozenset[str] = frozenset()  # classes whose rows are not used in training

    def __call__(self, points: Floats) -> Floats:
        """Returns the kernel's inputs for these rows."""
        encoded = self.encoded(points)
        return self.scaler(encoded) if self.scaler else encoded

    @cached_property
    def feature_columns(self) -> list[int]:
        return feature_columns(self.dataset, self.task)

    @cached_property
    def rows(self) -> Indices:
        """The rows that the preparation is fitted to, and that the model learns from."""
        rows, classes = training_rows(self.dataset), self.task.classes(self.dataset)
        if classes is None or not self.weightless_classes:
            return rows
        is_left_out = [name in self.weightless_classes for name in self.dataset.class_names]
        return np.asarray(rows[~np.array(is_left_out)[classes[rows]]])

    @property
    def fitted_points(self) -> Floats:
        points = self.dataset.points
        return points if len(self.rows) == len(points) else points[self.rows]

    @cached_property
    def inputs(self) -> tuple[Input, ...]:
        """The kernel's inputs. Each feature has at least one."""
        if self.dataset.is_numeric:
            return tuple(map(Input, self.feature_columns))
        columns, inputs = self.fitted_points.T[self.feature_columns], []
        for column, values in zip(self.feature_columns, columns, strict=True):
            words, _ = self._counted_words(column, values)
            if len(values) and np.isnan(values).all():
                inputs.append(Input(column, _NO_WORD))
            elif self.dataset.types[column].has_words:
                kept = words[1:] if len(words) == 2 else words or [_NO_WORD]
                inputs += [Input(column, word) for word in kept]
            else:
                inputs.append(Input(column))
        return tuple(inputs)

    @cached_property
    def is_number(self) -> Mask:
        """For each input, whether it is a number or a date. Only those are standardised."""
        return np.array([each.word is None for each in self.inputs], dtype=np.bool_)

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        """The name of each input, such as Age or Sex=male."""
        names, types = self.dataset.feature_names, self.dataset.types
        return tuple(
            names[column]
            if word in (None, _NO_WORD)
            else f"{names[column]}={types[column].cell(word)}"
            for column, word in self.inputs
        )

    @cached_property
    def fills(self) -> Floats:
        """What fills each column's missing values: the median, or the most common word."""
        points, fills = self.fitted_points, np.zeros(self.dataset.dimension)
        for column, values in enumerate(points.T.copy()):
            words, counts = self._counted_words(column, values)
            if words:
                fills[column] = words[int(counts.argmax())]
            elif len(known := values[~np.isnan(values)]):
                fills[column] = np.median(known)
        return fills

    @cached_property
    def scaler(self) -> Scaler | None:
        """The scaler that standardises the inputs, if any. It leaves categories unchanged."""
        if not (self.standardises and len(self.rows) and self.is_number.any()):
            return None
        scaler, is_number = Scaler.of(self.encoded(self.fitted_points)), self.is_number
        return Scaler(np.where(is_number, scaler.centre, 0), np.where(is_number, scaler.spread, 1))

    def filled(self, points: Floats) -> Floats:
        """Returns these rows with their missing values filled in, and still with every column."""
        gaps = np.isnan(points)
        return np.where(gaps, self.fills, points) if gaps.any() else points

    def encoded(self, points: Floats) -> Floats:
        """Returns the inputs for these rows, before they are standardised."""
        points = self.filled(points)
        if self.dataset.is_numeric:
            is_every_column = len(self.feature_columns) == points.shape[1]
            return points if is_every_column else points.take(self.feature_columns, axis=1)
        values = points.take([each.column for each in self.inputs], axis=1)
        words = [each.word or 0 for each in self.inputs]
        return np.asarray(np.equal(values, words, out=values, where=~self.is_number))

    def training_set(self) -> Dataset:
        """Returns the training rows as the model sees them, which is often `dataset` itself.

        Raises InputError if the dataset does not suit the task.
        """
        dataset, rows, target = self.dataset, self.rows, self.task.target_column(self.dataset)
        self.task.check(dataset)
        if not self.feature_columns and target is None:
            raise InputError(tr("A model needs at least one feature."))
        if not self.feature_columns:
            message = tr("Regression needs two columns: a feature and the value to predict.")
            raise InputError(message)
        if len(rows) < len(dataset):
            dataset = dataset.subset(rows)
        is_every_column = len(self.feature_columns) == dataset.dimension
        if is_every_column and self.dataset.is_numeric and not self.scaler:
            return dataset
        check_inputs(len(rows), len(self.inputs))
        names = self.input_names
        if self.scaler:
            names = tuple(
                standardised_name(name, place) if is_number else name
                for place, (name, is_number) in enumerate(zip(names, self.is_number, strict=True))
            )
        return replace(
            dataset,
            points=self(dataset.points),
            feature_names=names,
            column_types=None,
            values=dataset.values if target is None else dataset.points[:, target],
            value_name=dataset.value_name if target is None else dataset.feature_names[target],
            roles=Roles(),
        )

    def _counted_words(self, column: int, values: Floats) -> tuple[list[int], Indices]:
        """Returns the words among these values of a column, in alphabetical order, and their
        counts.
        """
        words = self.dataset.types[column].words
        known = values[~np.isnan(values)] if words else values[:0]
        counts = np.bincount(known.astype(np.intp))
        found = sorted(np.flatnonzero(counts).tolist(), key=words.__getitem__)
        return found, counts[found]


def check_inputs(rows: int, inputs: int) -> None:
    """Raises InputError if the categories have so many words that there are too many inputs."""
    if inputs > (limit := min(FEATURE_LIMIT, VALUE_LIMIT // max(rows, 1))):
        message = tr(
            "Each value of a category becomes one input, so these features make {count:,} inputs."
            " The limit for {rows:,} rows is {limit:,} inputs. Choose fewer features."
        )
        raise InputError(message.format(count=inputs, rows=rows, limit=limit))
