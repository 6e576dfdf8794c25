"""The inputs that are lifted: points on a number line, in a plane, or with more features."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import NO_INDICES, Floats, Indices
from kernelstudio.learning.data.kinds import NUMBER, ColumnType
from kernelstudio.learning.kernels.kernels import in_plane
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Limits


@dataclass(frozen=True, eq=False)
class Inputs:
    """The points before the lift, in the model's units.

    First come the points that the model in focus was trained on, and then its test points. With
    more than two features, `places` are those of the original view.
    """

    rows: Indices  # each point's row in the study
    tests: Floats  # the test rows' features
    targets: Floats | None  # of a regression
    feature_names: tuple[str, ...]
    places: Floats  # on a number line, the second coordinate is 0
    place_names: tuple[str, str]
    limits: Limits
    place_types: tuple[ColumnType, ColumnType] = (NUMBER, NUMBER)

    @classmethod
    def of(cls, solved: SolvedStudy) -> Self:
        study, trained, solution = solved.study, solved.trained, solved.solution
        preparation, limits = study.slice.preparation, study.limits
        if not trained:  # the points are then shown in the user's own units
            preparation = replace(preparation, standardises=False)
        names, scaler = preparation.input_names, preparation.scaler
        if scaler:
            marked = zip(names, preparation.is_number, strict=True)
            names = tuple(_standardised(name) if is_number else name for name, is_number in marked)
        table, held_out = study.dataset.points, _test_rows(solved)
        rows, tests = np.concatenate([solved.rows, held_out]), preparation(table[held_out])
        target = study.settings.task.target_column(study.dataset)
        own = rows, tests, None if target is None else table[rows, target], names
        if not 1 <= len(names) <= 2:
            return cls(
                *own, study.places[rows], study.slice.names, limits, study.slice.types
            ).widened()
        points = np.vstack([solution.dataset.points, tests]) if solution else preparation(table)
        if not study.slice.is_flat:  # the original view's axes are not these inputs
            limits, scaler = Limits.around(np.column_stack(in_plane(points))), None
        ends = np.reshape(limits, (2, 2)).T[:, : len(names)]
        (left, right), (bottom, top) = in_plane(scaler(ends) if scaler else ends)
        if len(names) == 1:
            bottom, top = -1.0, 1.0
        limits = Limits(float(left), float(right), float(bottom), float(top))
        first, second = (*names, "")[:2]
        across, up = study.slice.types if study.slice.is_flat and not scaler else (NUMBER, NUMBER)
        places = np.column_stack(in_plane(points))
        return cls(*own, places, (first, second), limits, (across, up)).widened()

    def extended(self, trained: Floats, function: Callable[[Floats], Floats]) -> Floats:
        """Extends `trained`, the training points' values, with `function` at the test points.

        Where a typed formula has no value it gives NaN, and the point is not drawn.
        """
        if not len(self.tests):
            return trained
        values = function(self.tests)
        return np.concatenate([trained, np.where(np.isfinite(values), values, np.nan)])

    @property
    def is_line(self) -> bool:
        return len(self.feature_names) == 1

    @property
    def lie_on_a_sheet(self) -> bool:
        """Whether there are only one or two features, so the lifted points lie on a surface."""
        return len(self.feature_names) in (1, 2)

    def widened(self, *others: tuple[float, float]) -> Self:
        """Returns these inputs with limits wide enough for every point and for the `others`."""
        points, limits = np.vstack([self.places, *others]), self.limits
        if not len(points):
            return self
        around = Limits.around(points)
        (left, right), (bottom, top) = ((column.min(), column.max()) for column in points.T)
        wider = Limits(
            limits.left if left >= limits.left else around.left,
            limits.right if right <= limits.right else around.right,
            limits.bottom if bottom >= limits.bottom else around.bottom,
            limits.top if top <= limits.top else around.top,
        )
        return replace(self, limits=wider)


def _test_rows(solved: SolvedStudy) -> Indices:
    """Returns the test rows, only of the classes that the binary classifier in focus uses."""
    dataset, machine = solved.study.dataset, solved.machine
    if dataset.is_test is None or machine is None or not len(machine.rows):
        return NO_INDICES
    rows = np.flatnonzero(dataset.is_test)
    classes = solved.study.settings.task.classes(dataset)
    if classes is not None and machine.pair.negative is not None:
        rows = rows[np.isin(classes[rows], np.array(machine.pair))]
    return rows


def _standardised(name: str) -> str:
    mark = tr("{name} (standardised)").format
    return name if name.endswith(mark(name="")) else mark(name=name)
