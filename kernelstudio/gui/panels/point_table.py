"""The points as a table, where exact coordinates can be typed."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView

from kernelstudio.errors import InputError
from kernelstudio.figures.tools.table_sheet import NumberColumn
from kernelstudio.gui.panels.selection_table import SelectionTable
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.deferred import Deferred
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.lifts import HeightLift, Lift
from kernelstudio.numerals import MINUS, short, typed_number
from kernelstudio.study import Study

# Painting the table costs as much as a view, so under a drag it catches up at this pace, in ms.
_CATCH_UP_INTERVAL = 150


def _decimals(column: Floats) -> int | None:
    """The fewest that show the column to four digits; None if it needs exponents."""
    column = column[np.isfinite(column)]
    largest = float(np.abs(column).max(initial=0)) or 1.0
    if not 0.01 <= largest < 1e6:
        return None
    most = min(4, max(0, 3 - math.floor(math.log10(largest))))
    return next((n for n in range(most) if (column.round(n) == column).all()), most)


def _number_column(title: str, values: Floats) -> NumberColumn:
    decimals = _decimals(values)

    def text(value: float) -> str:
        if not math.isfinite(value):  # a typed lift may have no value here
            return "–"
        return short(value) if decimals is None else f"{value:z,.{decimals}f}".replace("-", MINUS)

    return NumberColumn(title, values, text)


def _class_column(dataset: Dataset) -> NumberColumn:
    def text(label: float) -> str:
        return f"{'●' if label > 0 else '▲'} {dataset.class_name(label)}"

    return NumberColumn(
        tr("Class"), dataset.labels, text, is_coloured=True, is_words=True, align="center"
    )


def _lift_columns(study: Study) -> list[NumberColumn]:
    points, settings = study.dataset.points, study.settings
    try:
        lift = settings.kernel(points) if settings.is_lift else None
        if isinstance(lift, Lift):
            first = 2 if isinstance(lift, HeightLift) else 0  # x1 and x2 are there already
            features = lift.features(points).T
            return list(map(_number_column, lift.feature_names[first:], features[first:]))
    except InputError:  # the status line gives the reason
        pass
    return []


def _type_coordinate(bench: Workbench, axis: int, point: int, text: str) -> bool:
    study, number = bench.study, typed_number(text)
    try:
        if number is None:
            raise InputError(tr("“{text}” is not a number.").format(text=text))
        place = study.dataset.points[point].copy()
        place[axis] = number
        moved = study.dataset.moved([point], place)
    except InputError as error:
        bench.noticed.emit(str(error))
        return False
    bench.edit(tr("Type a coordinate"), study.with_dataset(moved))
    return True


def _columns(bench: Workbench) -> list[NumberColumn]:
    """The coordinates, the class, then whatever features a lift adds."""
    dataset = bench.study.dataset
    coordinates = [
        _number_column(name, values)._replace(edit=partial(_type_coordinate, bench, axis))
        for axis, (name, values) in enumerate(
            zip(dataset.feature_names, dataset.points.T, strict=True)
        )
    ]
    return [*coordinates, _class_column(dataset), *_lift_columns(bench.study)]


class PointTable(SelectionTable):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, tr("Table of points"))
        self._shown: object = None
        self.setAccessibleDescription(tr("Type a coordinate, or double-click a class to flip it."))
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self._catch_up = Deferred(self, self._show)
        self.doubleClicked.connect(self._flip)
        bench.study_changed.connect(self._follow_study)
        self._show()

    def press_enter(self, event: QKeyEvent) -> None:
        self._flip(self.currentIndex())
        self.edit(self.currentIndex(), self.EditTrigger.AllEditTriggers, event)

    def size_cells(self) -> None:
        super().size_cells()
        widest = self.fontMetrics().horizontalAdvance("−0.000") + 9
        self.horizontalHeader().setMinimumSectionSize(widest)
        self.setMinimumHeight(4 * self.verticalHeader().defaultSectionSize())

    def _follow_study(self) -> None:
        if self.bench.in_gesture:
            self._catch_up.throttle(_CATCH_UP_INTERVAL)
        else:
            self._show()

    def _show(self) -> None:
        study = self.bench.study
        if (study.dataset, study.settings) != self._shown:
            self._shown = study.dataset, study.settings
            self.show_columns(np.arange(len(study.dataset)), _columns(self.bench))

    def _flip(self, index: QModelIndex) -> None:
        study = self.bench.study
        if index.column() == len(study.dataset.feature_names):
            flipped = study.dataset.flipped([self.cells.key_at(index.row())])
            self.bench.edit(tr("Flip the class"), study.with_dataset(flipped))
