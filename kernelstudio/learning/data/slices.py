"""The plane, in the space of a dataset's columns, that the original-space view shows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.scaling import Scaler
from kernelstudio.learning.data.training_set import (
    feature_columns,
    target_column,
    training_rows,
)
from kernelstudio.learning.tasks import Task

# Erasing a few points turns a principal axis a little. Within this, it is still the same axis.
SAME_AXIS = 0.05
_BLOCK = 32_000  # values


class SliceChoice(NamedTuple):
    """It matters only where there are more than two features."""

    columns: tuple[int, int] | None = None  # None is the principal plane
    through: tuple[float, ...] | None = None  # a value for each column; None is the mean


@dataclass(frozen=True, eq=False)
class Slice:
    """A place (u, v) on the screen stands for the row origin + u·axes[0] + v·axes[1]."""

    origin: Floats
    axes: Floats  # with shape (2, D)
    units: Floats  # of each column, as the model measures distance; infinite for one out of sight
    names: tuple[str, str]
    # The column along each axis. None on a principal axis, and upright on a number line.
    columns: tuple[int | None, int | None]
    is_whole: bool  # whether every point lies in the plane

    @staticmethod
    def of(dataset: Dataset, task: Task, standardise: bool, choice: SliceChoice) -> "Slice":
        """The mean and the principal plane are those of the training rows."""
        return _slice(dataset, task, standardise, choice, tr("principal axis {number}"))

    @property
    def is_principal(self) -> bool:
        return self.columns == (None, None)

    @property
    def is_line(self) -> bool:
        return self.columns[0] is not None and self.columns[1] is None

    def has_axes_of(self, other: "Slice") -> bool:
        """Whether a place means much the same on both, so that one view suits them."""
        if self is other or not (self.is_principal and other.is_principal):
            return self.columns == other.columns
        if self.axes.shape != other.axes.shape:
            return False
        stretch = np.diag(self.axes / other.units @ (other.axes / other.units).T)
        return bool((np.abs(stretch - 1) < SAME_AXIS).all())

    def places(self, points: Floats) -> Floats:
        """Where each row falls on the plane."""
        if self.is_principal:
            across_and_up = (self.axes / self.units).T
            return _by_blocks(
                lambda rows: (rows - self.origin) / self.units @ across_and_up, points
            )
        across, up = self.columns
        if (across, up) == (0, 1) and points.shape[1] == 2:
            return points
        return np.column_stack(
            [points[:, across], 0 * points[:, 0] if up is None else points[:, up]]
        )

    def rows(self, places: Floats) -> Floats:
        """The rows in the plane at these places."""
        return self.origin + places @ self.axes

    def distances(self, points: Floats) -> Floats:
        """How far each row lies from the plane, in the model's units."""

        def squares(rows: Floats) -> Floats:
            offsets = (rows - self.rows(self.places(rows))) / self.units
            return np.asarray(np.einsum("ij,ij->i", offsets, offsets))

        return np.sqrt(_by_blocks(squares, points))


def _by_blocks(work: Callable[[Floats], Floats], points: Floats) -> Floats:
    """A wide table goes several times faster in pieces that stay in the processor's cache."""
    step = max(1, _BLOCK // points.shape[1])
    return np.concatenate([work(points[at : at + step]) for at in range(0, len(points) or 1, step)])


@lru_cache(maxsize=4)  # a slider makes a new study for every frame, with the same dataset
def _slice(
    dataset: Dataset, task: Task, standardise: bool, choice: SliceChoice, axis_name: str
) -> Slice:
    features, count, rows = (
        feature_columns(dataset, task),
        dataset.dimension,
        training_rows(dataset),
    )
    training = dataset.points if len(rows) == len(dataset) else dataset.points[rows]
    scaler = Scaler(np.zeros(count), np.ones(count))
    if len(training) and (standardise or count > 2 or dataset.roles.ignored):  # else all is shown
        scaler = Scaler.of(training)
    is_whole, units = len(features) <= 2, np.full(count, np.inf)
    origin, axes = scaler.centre.copy(), np.zeros((2, count))
    if choice.through is not None and len(choice.through) == count and not is_whole:
        origin = np.array(choice.through, dtype=np.float64)
    units[features] = scaler.spread[features] if standardise else 1.0
    shown: list[int | None] = [*features, target_column(dataset, task), None][:2]
    if not is_whole and choice.columns and len({*choice.columns} & {*features}) == 2:
        shown = [*choice.columns]
    elif not is_whole:
        inputs = ((training - scaler.centre) / units)[:, features]
        axes[:, features] = _principal_axes(inputs) * units[features]
        # Places are measured from the mean, whichever point the plane passes through.
        origin -= (origin - scaler.centre) / units @ (axes / units).T @ axes
        names = axis_name.format(number=1), axis_name.format(number=2)
        return Slice(origin, axes, units, names, (None, None), is_whole)
    for axis, column in zip(axes, shown, strict=True):
        if column is not None:
            axis[column], origin[column] = 1.0, 0.0
    across, up = ("" if column is None else dataset.feature_names[column] for column in shown)
    return Slice(origin, axes, units, (across, up), (shown[0], shown[1]), is_whole)


def _principal_axes(centred: Floats) -> Floats:
    """The two unit vectors of greatest variance, each with its largest entry positive."""
    if 2 <= len(centred) < centred.shape[1] / 2:  # a few rows span few directions to search
        span, coordinates = np.linalg.qr(centred.T)
        axes = (span @ np.linalg.eigh(coordinates @ coordinates.T).eigenvectors[:, :-3:-1]).T
    else:
        axes = np.linalg.eigh(centred.T @ centred).eigenvectors[:, :-3:-1].T
    signed: Floats = axes * np.sign(axes[(0, 1), np.abs(axes).argmax(axis=1)])[:, None]
    return signed
