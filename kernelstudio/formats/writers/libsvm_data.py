"""Writes LIBSVM's data files, and the range file with which `svm-scale` prepares other data.

The labels and the indices are those of the user's own file, as far as LIBSVM can hold them.
"""

import re
from functools import cached_property

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.cells import number
from kernelstudio.formats.tables.choices import listed
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.training import TrainedModel
from kernelstudio.numerals import exact

# `svm-predict` takes a subnormal number for a format error, so one is written as 0.
SMALLEST = float(np.finfo(np.float64).smallest_normal)
_INDEXED = re.compile(r"x(\d{1,9})", re.ASCII)  # the name that a feature gets from a LIBSVM file


def written(value: float) -> str:
    return exact(value if abs(value) >= SMALLEST else 0.0)


def class_numbers(dataset: Dataset) -> list[int]:
    """Returns LIBSVM's label for each class.

    Classes that are named by whole numbers keep them. Otherwise two classes are ±1, and more
    classes are numbered from 1.
    """
    values = [*map(number, dataset.class_names)]
    own = [int(value) for value in values if abs(value) < 2**31 and value.is_integer()]
    if len(set(own)) == len(values):
        return own
    return [-1, 1] if len(values) == 2 else list(range(1, len(values) + 1))


class LibsvmInputs:
    """A model's inputs as LIBSVM sees them: each has an index, and is scaled as in the model."""

    def __init__(self, trained: TrainedModel) -> None:
        self._trained, self._preparation = trained, trained.preparation
        own = _own_indices(self._preparation.input_names)
        count = len(self._preparation.inputs)
        self._indices = own or list(range(1, count + 1))
        self._order = np.argsort(self._indices).tolist()  # LIBSVM needs rising indices

    def line(self, inputs: Floats) -> str:
        """Returns the index:value pairs of one row of inputs."""
        values = (inputs + self._shift).tolist()
        return " ".join(f"{self._indices[i]}:{written(values[i])}" for i in self._order)

    def data_text(self, dataset: Dataset, rows: Indices, points: Floats | None = None) -> str:
        """Returns a line of LIBSVM data for each row. Rows with no class or value are labelled +1.

        `points` gives the rows with every column of the model's dataset, if `dataset` lacks some.
        """
        task, truth = self._trained.settings.task, self._trained.settings.task.truth(dataset)
        if truth is None:
            labels = ["+1"] * len(rows)
        elif task.classes(dataset) is None:
            labels = [*map(written, truth[rows].tolist())]
        else:
            numbers = class_numbers(dataset)
            names = ["-1", "+1"] if numbers == [-1, 1] else [*map(str, numbers)]
            labels = [names[int(place)] for place in truth[rows].tolist()]
        inputs = self._preparation((dataset.points if points is None else points)[rows])
        return "".join(f"{y} {self.line(x)}\n" for y, x in zip(labels, inputs, strict=True))

    @property
    def needs_scaling(self) -> bool:
        """Whether the user's own file has to be standardised, or has features to leave out."""
        dataset = self._trained.dataset
        unused = [dataset.feature_names[column] for column in dataset.roles.ignored]
        has_unused = any(map(_INDEXED.fullmatch, unused)) or max(self._indices) > len(self._indices)
        return has_unused or self._preparation.scaler is not None

    def range_text(self) -> str:
        """Returns the range file for `svm-scale -r`, which maps each range to −1…1.

        `svm-scale` drops the features that are not listed. Raises InputError if it cannot
        standardise the rows as the model does.
        """
        scaler, count = self._preparation.scaler, len(self._indices)
        centre, spread = (scaler.centre, scaler.spread) if scaler else (np.zeros(count), 1.0)
        centre = np.where(self._shift, 0.0, centre)
        first = self._order[0]
        has_zeros = not self._preparation.encoded(self._trained.dataset.points)[:, first].all()
        if self._indices[first] == 0 and centre[first] and has_zeros:
            message = tr(
                "LIBSVM's svm-scale cannot standardise the feature with index 0 in rows where its"
                " value is 0. Number the features from 1, or do not standardise them."
            )
            raise InputError(message)
        low, high = (centre - spread).tolist(), (centre + spread).tolist()
        lines = (f"{self._indices[i]} {written(low[i])} {written(high[i])}" for i in self._order)
        return "\n".join(["x", "-1 1", *lines]) + "\n"

    @cached_property
    def _shift(self) -> Floats:
        """The amount that is added to each input, to undo the centring of feature 0.

        `svm-scale` never adds an index 0 that a row leaves out, so it cannot centre that feature. A
        kernel of distances gives the same f without centring.
        """
        scaler, shift = self._preparation.scaler, np.zeros(len(self._indices))
        if scaler and 0 in self._indices and self._trained.settings.kernel_kind.distance_power:
            place = self._indices.index(0)
            shift[place] = scaler.centre[place] / scaler.spread[place]
        return shift

    def note(self) -> str:
        """Returns a note on any labels and features that differ from the user's own."""
        dataset, notes = self._trained.dataset, []
        pairs = list(zip(dataset.class_names, class_numbers(dataset), strict=True))
        has_classes = self._trained.settings.task.classes(dataset) is not None
        if has_classes and any(number(name) != own for name, own in pairs):
            classes = ", ".join(f"{own} = {name}" for name, own in pairs)
            notes.append(
                tr("In the LIBSVM file, the classes are numbered: {classes}.").format(
                    classes=classes
                )
            )
        if not dataset.is_numeric:
            names = map("{} = {}".format, self._indices, self._preparation.input_names)
            message = tr(
                "Missing values are filled in, and dates are written as days since 1970. The"
                " features are numbered: {names}."
            )
            notes.append(message.format(names=listed(list(names))))
        if self._preparation.scaler:
            notes.append(tr("The features are in standardised units."))
        return sentences(*notes)


def _own_indices(names: tuple[str, ...]) -> list[int]:
    """Returns the index in each name, such as 7 in x7, or [] unless all have their own."""
    indices = [int(match[1]) for match in map(_INDEXED.fullmatch, names) if match]
    return indices if len(set(indices)) == len(names) else []
