"""The 2-D slice of the kernel's inputs that the view of the original space shows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

import numpy as np

from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.kinds import NUMBER, ColumnType
from kernelstudio.learning.data.preparation import Input, Preparation

# Erasing a few points turns a principal axis a little. Within this, it is still the same axis.
SAME_AXIS = 0.05
_BLOCK = 32_000  # values

# The planes whose axes mix all the features.
MixedPlane = Literal["fitted", "principal"]
Axes = tuple[tuple[float, ...], tuple[float, ...]]


class SliceChoice(NamedTuple):
    """The user's choice of slice, which matters only if there are more than two features."""

    columns: tuple[int, int] | None = None  # None is the mixed plane that `plane` names
    through: tuple[float, ...] | None = None  # a row with its gaps filled; None is the mean
    plane: MixedPlane = "fitted"

    @property
    def wants_a_fit(self) -> bool:
        return self.columns is None and self.plane == "fitted"


@dataclass(frozen=True, eq=False)
class Slice:
    """A 2-D slice of the kernel's inputs, which maps places on the screen to inputs.

    The place (u, v) stands for the inputs origin + u·axes[0] + v·axes[1]. The exception is a
    category on an axis, unless it has just two words. Each word then has its own band, around its
    index in the column's list of words, and the slice is not flat.
    """

    preparation: Preparation
    row: Floats  # of the dataset, which gives the values of the columns that are not shown
    origin: Floats
    axes: Floats  # a row for each of the two axes, which are at right angles
    names: tuple[str, str]
    # The column along each axis. None on a mixed plane, and for a number line's vertical axis.
    columns: tuple[int | None, int | None]
    is_flat: bool = True
    is_fitted: bool = False  # whether its axes were fitted to a model

    @staticmethod
    def of(preparation: Preparation, choice: SliceChoice, fitted: Axes | None = None) -> "Slice":
        """Makes the slice for this choice. Its mean and principal plane are those of the training
        rows.

        The principal plane is used instead of the fitted plane until there are `fitted` axes.
        """
        if not (fitted and choice.wants_a_fit and len(fitted[0]) == len(preparation.inputs)):
            return _slice(preparation, choice, None, tr("principal axis {number}"))
        return _slice(preparation, choice, fitted, tr("fitted axis {number}"))

    def turned(self, axes: Floats) -> "Slice":
        """Returns a mixed plane through the same origin, along other axes."""
        return replace(self, axes=axes, is_fitted=True)

    @property
    def shows_all_features(self) -> bool:
        """Whether every feature is on an axis, so that every point lies in the slice."""
        return len(self.preparation.feature_columns) <= 2

    @property
    def is_mixed(self) -> bool:
        """Whether each axis mixes all the features, as on the principal and the fitted plane."""
        return self.columns == (None, None)

    @property
    def is_line(self) -> bool:
        return self.columns[0] is not None and self.columns[1] is None

    @property
    def types(self) -> tuple[ColumnType, ColumnType]:
        """The type of the values along each axis."""
        types = self.preparation.dataset.column_types
        across, up = (NUMBER if at is None or not types else types[at] for at in self.columns)
        return across, up

    @property
    def shows_inputs(self) -> bool:
        """Whether the axes are all of the kernel's inputs, so that its geometry can be drawn."""
        return self.shows_all_features and self.is_flat

    @property
    def hides_a_category(self) -> bool:
        """Whether a category that is on neither axis is fixed at one of its words."""
        hidden = (each for each in self.preparation.inputs if each.column not in self.columns)
        return not self.is_mixed and any(each.word is not None for each in hidden)

    @property
    def units(self) -> Floats:
        """The length along each input's axis that the kernel counts as 1, if `shows_inputs`."""
        scaler = self.preparation.scaler
        return scaler.spread if scaler else np.ones(len(self.origin))

    def has_axes_of(self, other: "Slice") -> bool:
        """Whether two slices have nearly the same axes, so that the same view limits suit both."""
        if self is other or not (self.is_mixed and other.is_mixed):
            return self.columns == other.columns
        if self.preparation.inputs != other.preparation.inputs:
            return False
        stretch = np.diag(self.axes * self.units / other.units @ other.axes.T)
        return bool((np.abs(stretch - 1) < SAME_AXIS).all())

    def places(self, points: Floats) -> Floats:
        """Returns where each row lies in the slice. A missing value is drawn at the value that
        fills it.
        """
        if self.is_mixed:
            return self._by_blocks(
                lambda rows: (self.preparation(rows) - self.origin) @ self.axes.T, points
            )
        across, up = self.columns
        if not self.preparation.dataset.is_numeric:
            points = self.preparation.filled(points)
        if (across, up) == (0, 1) and points.shape[1] == 2:
            return points
        return np.column_stack(
            [points[:, across], 0 * points[:, 0] if up is None else points[:, up]]
        )

    @cached_property
    def own_places(self) -> Floats:
        """The places of the dataset's own points. They are cached, because many studies share a
        slice.
        """
        return self.places(self.preparation.dataset.points)

    def rows(self, places: Floats) -> Floats:
        """Returns rows, with the dataset's columns, for these places. A mixed plane has no such
        rows.
        """
        assert not self.is_mixed
        rows, types = np.tile(self.row, (len(places), 1)), self.preparation.dataset.types
        for column, values in zip(self.columns, places.T, strict=True):
            if column is not None:
                rows[:, column] = types[column].nearest(values)
        return rows

    def inputs(self, places: Floats) -> Floats:
        """Returns the kernel's inputs at these places."""
        if self.is_flat:
            return self.origin + places @ self.axes
        return self.preparation(self.rows(places))

    def distances(self, points: Floats) -> Floats:
        """Returns how far each row lies from the slice, in the model's units."""

        def squares(rows: Floats) -> Floats:
            offsets = self.preparation(rows) - self.inputs(self.places(rows))
            return np.asarray(np.einsum("ij,ij->i", offsets, offsets))

        return np.sqrt(self._by_blocks(squares, points))

    @cached_property
    def own_distances(self) -> Floats:
        return self.distances(self.preparation.dataset.points)

    def row_through(self, index: int) -> tuple[float, ...]:
        """Returns the value of `SliceChoice.through` for a slice through this point."""
        return tuple(self._filled_points[index].tolist())

    def point_at(self, through: tuple[float, ...]) -> int | None:
        """Returns the index of the first point that equals `through`, or None if there is none."""
        rows = np.flatnonzero((self._filled_points == through).all(axis=1))
        return int(rows[0]) if len(rows) else None

    @cached_property
    def _filled_points(self) -> Floats:
        return self.preparation.filled(self.preparation.dataset.points)

    def _by_blocks(self, work: Callable[[Floats], Floats], points: Floats) -> Floats:
        """Applies `work` to blocks of rows that stay in the processor's cache.

        For a wide table, that is several times faster.
        """
        step = max(1, _BLOCK // max(len(self.origin), 1))
        starts = range(0, len(points) or 1, step)
        return np.concatenate([work(points[at : at + step]) for at in starts])


@lru_cache(maxsize=4)  # a slider makes a new study for every frame, with the same dataset
def _slice(
    preparation: Preparation, choice: SliceChoice, fitted: Axes | None, axis_name: str
) -> Slice:
    dataset, features = preparation.dataset, preparation.feature_columns
    is_chosen = len(features) > 2 and len(choice.through or ()) == dataset.dimension
    row = np.array(choice.through, dtype=np.float64) if is_chosen else _typical_row(preparation)
    shown: list[int | None] = [*features, preparation.task.target_column(dataset), None, None][:2]
    if len(features) > 2 and choice.columns and len({*choice.columns} & {*features}) == 2:
        shown = [*choice.columns]
    elif len(features) > 2:
        inputs = preparation(preparation.fitted_points)
        mean = inputs.mean(axis=0) if len(inputs) else np.zeros(inputs.shape[1])
        axes = np.array(fitted) if fitted else principal_axes(inputs - mean)
        origin = preparation(row[None])[0] if is_chosen else mean
        # Places are measured from the mean, whichever point the plane passes through.
        origin = origin - (origin - mean) @ axes.T @ axes
        names = axis_name.format(number=1), axis_name.format(number=2)
        return Slice(preparation, row, origin, axes, names, (None, None), is_fitted=bool(fitted))
    shown[0] = shown[0] or 0  # with no feature at all, the points still need places
    return _along_columns(preparation, row, (shown[0], shown[1]))


def _typical_row(preparation: Preparation) -> Floats:
    """Returns a row with the mean of each number, and the commonest word of each category."""
    dataset = preparation.dataset
    is_all_shown = dataset.dimension <= 2 and not dataset.roles.ignored and dataset.is_numeric
    if is_all_shown or not len(preparation.rows):
        return np.zeros(dataset.dimension)
    mean = preparation.filled(preparation.fitted_points).mean(axis=0)
    if dataset.is_numeric:
        return np.asarray(mean)
    return np.where([each.has_words for each in dataset.types], preparation.fills, mean)


def _along_columns(
    preparation: Preparation, row: Floats, columns: tuple[int | None, int | None]
) -> Slice:
    dataset, inputs, scaler = preparation.dataset, preparation.inputs, preparation.scaler
    corner, axes, is_flat = row.copy(), np.zeros((2, len(inputs))), True
    for axis, column in zip(axes, columns, strict=True):
        if column in preparation.feature_columns:
            corner[column] = 0.0
            # The one input of a category of two words is the number that stores the word.
            word = 1 if len(dataset.types[column].words) == 2 else None
            own = [each for each in inputs if each.column == column]
            is_flat = is_flat and own == [Input(column, word)]
            axis[inputs.index(own[0])] = 1.0
    across, up = ("" if column is None else dataset.feature_names[column] for column in columns)
    origin, axes = preparation(corner[None])[0], axes / scaler.spread if scaler else axes
    return Slice(preparation, row, origin, axes, (across, up), columns, is_flat)


def principal_axes(centred: Floats) -> Floats:
    """Returns the two unit vectors of greatest variance, each with its largest entry positive."""
    if 2 <= len(centred) < centred.shape[1] / 2:  # a few rows span few directions to search
        span, coordinates = np.linalg.qr(centred.T)
        axes = (span @ np.linalg.eigh(coordinates @ coordinates.T).eigenvectors[:, :-3:-1]).T
    else:
        axes = np.linalg.eigh(centred.T @ centred).eigenvectors[:, :-3:-1].T
    signed: Floats = axes * np.sign(axes[(0, 1), np.abs(axes).argmax(axis=1)])[:, None]
    return signed
