"""The import dialog's form: what to predict, from which columns, and for which classes."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QHBoxLayout, QWidget

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.classes import Class, find_classes
from kernelstudio.formats.tables.columns import Choices, Picked, pick_columns
from kernelstudio.formats.tables.contents import holds_measurements
from kernelstudio.formats.tables.importing import Imported, import_dataset
from kernelstudio.formats.tables.table import Column, Table
from kernelstudio.gui.files.import_preview import column_name, shortened
from kernelstudio.gui.widgets.tick_list import TickList
from kernelstudio.i18n import tr
from kernelstudio.learning.tasks import Task

_CLASSES_OFFERED = 200  # a column of words with more values than this holds names


class ImportForm(QWidget):
    """Each choice refills those below it. A box holds each column as its place in the table."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.doubt = ""  # what the file leaves open
        self._table = Table((), ())
        self._suggested: Sequence[Column] = ()  # as features
        self._ticks: dict[int, bool] = {}  # that the user has changed
        self._classes: list[Class] = []

        self.task_box = _box(self._list_answers)
        kinds = (tr("Classes"), tr("A value"), tr("Nothing: there is no label"))
        tasks = (Task.CLASSIFICATION, Task.REGRESSION, Task.NOVELTY)
        fill(self.task_box, zip(kinds, tasks, strict=True))
        self.answer_box = _box(self._list_classes)
        self.features, self.classes = TickList(tr("&Features")), TickList(tr("&Classes"))
        self.features.changed.connect(self._keep_ticks)
        self.classes.changed.connect(self._list_sides)
        self.positive_box, self.name_box = _box(self.changed.emit), _box(self.changed.emit)
        self.weight_tick, self.weight_box = QCheckBox(tr("&Weights")), _box(self._list_features)
        self.weight_box.setAccessibleName(tr("The column of weights"))
        self.weight_tick.toggled.connect(self._list_features)

        lists = QHBoxLayout()
        lists.addWidget(self.features)
        lists.addWidget(self.classes)
        self._form = form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(tr("&Predict"), self.task_box)
        form.addRow(tr("In c&olumn"), self.answer_box)
        form.addRow(lists)
        form.addRow(tr("Pos&itive class"), self.positive_box)
        form.addRow(tr("Row &names"), self.name_box)
        form.addRow(self.weight_tick, self.weight_box)
        self.setFixedWidth(28 * self.fontMetrics().height())

    def show_table(self, table: Table) -> None:
        """Another encoding or decimal mark leaves the choices where the user put them."""
        before, self._table = self._table, table
        boxes = (self.answer_box, self.name_box, self.weight_box)
        answer, name, weight = (box.currentData() for box in boxes)
        if _shape(before) != _shape(table):
            picked, self._ticks = self._first_guess(), {}
            answer, name = self._place(picked.label or picked.target), self._place(picked.id)
            declared = [column for column in table.columns if column.role == "weight"]
            weight = self._place(next(iter([*declared, *picked.features[::-1]]), None))
            with QSignalBlocker(self.task_box), QSignalBlocker(self.weight_tick):
                self.task_box.setCurrentIndex(0 if picked.label else 1 if picked.target else 2)
                self.weight_tick.setChecked(False)
        fill(self.name_box, [(tr("Line in the file"), None), *self._named(table.columns)], name)
        fill(self.weight_box, self._named(c for c in table.columns if c.is_numeric), weight)
        self._list_answers(answer)

    @property
    def chosen(self) -> list[Column]:
        """The columns that the model will see."""
        return [*self._features(), *filter(None, (self._answer, self._weight))]

    def imported(self) -> Imported:
        """Raises InputError for choices that give no dataset."""
        table, ticked, positive = self._table, self.classes.ticked, self.positive_box.currentData()
        if self._task is not Task.NOVELTY and self._answer is None:
            raise InputError(tr("No column of this file can be predicted in that way."))
        # With no column of names, an empty one gives each row its line.
        names = self._column(self.name_box) or Column("", None, None, [""] * len(table.lines), None)
        choices = replace(self._choices(), features=self._features(), id=names, whole_table=True)
        if self._task is not Task.CLASSIFICATION:
            return import_dataset(table, choices)
        if not ticked:
            raise InputError(tr("Tick at least one class."))
        left_out = [row for each in self._classes if each.name not in ticked for row in each.rows]
        if len(ticked) == 2:
            negative = next(name for name in ticked if name != positive)
            return import_dataset(table, replace(choices, positive=positive, negative=negative))
        if not left_out:
            return import_dataset(table, replace(choices, positive=positive))
        return _import_without(table, replace(choices, positive=positive), left_out)

    def _first_guess(self) -> Picked:
        table = self._table
        try:
            picked = pick_columns(table)
        except InputError as error:
            self.doubt = str(error)
            return Picked(())
        self.doubt = str(picked.doubt or "")
        # Named columns of measurements are most often a regression's.
        if not (picked.label or picked.target or table.test) and table.columns[-1].name:
            with suppress(InputError):
                return pick_columns(table, Choices(task=Task.REGRESSION))
        return picked

    @property
    def _task(self) -> Task:
        task: Task = self.task_box.currentData()
        return task

    @property
    def _answer(self) -> Column | None:
        return self._column(self.answer_box)

    @property
    def _weight(self) -> Column | None:
        return self._column(self.weight_box) if self.weight_tick.isChecked() else None

    def _choices(self) -> Choices:
        label = self._answer if self._task is Task.CLASSIFICATION else None
        target = None if label else self._answer
        return Choices(label=label, target=target, no_label=not self._answer, weight=self._weight)

    def _features(self) -> list[Column]:
        ticked = [self._table.columns[place] for place in self.features.ticked]
        return [*self._suggested] if {*ticked} == {*self._suggested} else ticked

    def _column(self, box: QComboBox) -> Column | None:
        return None if box.currentData() is None else self._table.columns[box.currentData()]

    def _place(self, column: Column | None) -> int | None:
        return self._table.columns.index(column) if column else None

    def _named(self, columns: Iterable[Column]) -> list[tuple[str, int]]:
        wanted = set(columns)
        return [(column_name(c), at) for at, c in enumerate(self._table.columns) if c in wanted]

    def _list_answers(self, wanted: int | None = None) -> None:
        columns: Iterable[Column] = ()
        if self._task is Task.CLASSIFICATION:
            columns = filter(_may_hold_classes, self._table.columns)
        elif self._task is Task.REGRESSION:
            columns = (column for column in self._table.columns if column.is_numeric)
        if wanted is None:
            with suppress(InputError):
                picked = pick_columns(self._table, Choices(task=self._task))
                wanted = self._place(picked.label or picked.target)
        fill(self.answer_box, self._named(columns), wanted)
        self._form.setRowVisible(self.answer_box, self._task is not Task.NOVELTY)
        self._list_classes()

    def _list_classes(self) -> None:
        label = self._choices().label
        before, self._classes = self._classes, []
        if isinstance(label, Column):
            # Every row counts here, whichever features it lacks.
            every_row = Column("", None, None, ["0"] * len(label.cells), "point")
            self._classes = find_classes(label, every_row, every=True)[0]
        if [each.name for each in before] != [each.name for each in self._classes]:
            self.classes.show_items((shortened(c.name), c.name, True) for c in self._classes)
        self.classes.setVisible(self._task is Task.CLASSIFICATION)
        with QSignalBlocker(self):
            self._list_sides()
        self._list_features()

    def _list_sides(self) -> None:
        ticked = self.classes.ticked
        items: list[tuple[str, str | None]] = [(shortened(name), name) for name in ticked]
        if len(ticked) > 2:
            words = tr("{name}, against the rest")
            items = [(words.format(name=text), name) for text, name in items]
            items.insert(0, (tr("None: keep the classes apart"), None))
        is_same = self.positive_box.count() == len(items)
        fill(self.positive_box, items, self.positive_box.currentData() if is_same else None)
        if len(ticked) < 2:  # the label itself tells which side a lone class is on
            fill(self.positive_box, [])
        self._form.setRowVisible(self.positive_box, len(ticked) >= 2)
        self.changed.emit()

    def _list_features(self) -> None:
        self.weight_box.setEnabled(self.weight_tick.isChecked())
        self._suggested = ()
        with suppress(InputError):
            self._suggested = pick_columns(self._table, self._choices()).features
        columns, taken = self._table.columns, (self._answer, self._weight)
        suggested = set(self._suggested)
        self.features.show_items(
            (name, place, self._ticks.get(place, columns[place] in suggested))
            for name, place in self._named(c for c in columns if c.is_numeric and c not in taken)
        )
        self.changed.emit()

    def _keep_ticks(self) -> None:
        ticked, suggested = set(self.features.ticked), set(self._suggested)
        for place in self.features.keys:
            self._ticks.pop(place, None)
            if (place in ticked) != (self._table.columns[place] in suggested):
                self._ticks[place] = place in ticked
        self.changed.emit()


def fill(box: QComboBox, items: Iterable[tuple[str, object]], wanted: object = None) -> None:
    """Without a signal. It shows the item that holds `wanted`, or else the last one."""
    listed = list(items)
    values = [value for _, value in listed]
    with QSignalBlocker(box):
        box.clear()
        for text, value in listed:
            box.addItem(text, value)
        box.setCurrentIndex(values.index(wanted) if wanted in values else len(values) - 1)


def _box(on_change: Callable[[], None]) -> QComboBox:
    box = QComboBox()
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.currentIndexChanged.connect(lambda _: on_change())
    return box


def _shape(table: Table) -> tuple[str | None, list[bool]]:
    return table.sheet, [column.is_numeric for column in table.columns]


def _may_hold_classes(column: Column) -> bool:
    return not holds_measurements(column) and len(set(column.cells)) <= _CLASSES_OFFERED


def _import_without(table: Table, choices: Choices, left_out: list[int]) -> Imported:
    """As if the file lacked these rows. A test file's rows of their classes are left out too."""
    rows = np.delete(np.arange(len(table.lines)), left_out).tolist()
    cut: dict[object, Column] = {
        column: replace(column, cells=[column.cells[row] for row in rows])
        for column in (*table.columns, choices.id)
        if isinstance(column, Column)
    }
    shorter = replace(
        table,
        columns=tuple(cut[column] for column in table.columns),
        lines=tuple(table.lines[row] for row in rows),
        weights=None if table.weights is None else table.weights[rows],
        is_test=None if table.is_test is None else table.is_test[rows],
    )
    choices = replace(
        choices,
        features=[cut[column] for column in choices.features or ()],
        label=cut[choices.label],
        id=cut[choices.id],
        weight=cut.get(choices.weight),
    )
    imported = import_dataset(shorter, choices)
    assert imported.origin.grouping is not None
    grouping = imported.origin.grouping._replace(others=-1)
    return replace(imported, origin=replace(imported.origin, grouping=grouping))
