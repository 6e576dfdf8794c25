"""The import dialog's form: what to predict, from which columns, and for which classes."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QWidget

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.choices import ChoiceNeeded
from kernelstudio.formats.tables.classes import find_classes
from kernelstudio.formats.tables.columns import Choices, Missing, Picked, pick_columns
from kernelstudio.formats.tables.gaps import gap_count, skips_gaps
from kernelstudio.formats.tables.importing import Imported, import_dataset
from kernelstudio.formats.tables.proposal import holds_measurements
from kernelstudio.formats.tables.table import Column, Table
from kernelstudio.gui.files.import_columns import ColumnList, may_be_feature
from kernelstudio.gui.files.import_preview import column_name, shortened
from kernelstudio.gui.state.waiting import wait_for
from kernelstudio.gui.widgets.labels import wrapped_tip
from kernelstudio.gui.widgets.tick_list import TickList, show_share
from kernelstudio.i18n import tr
from kernelstudio.learning.data.kinds import Kind
from kernelstudio.learning.tasks import CLASSIFICATION, NOVELTY, REGRESSION, Task

_CLASSES_OFFERED = 200  # a column of words with more values than this holds names


class ImportForm(QWidget):
    """The form that chooses what to import from a table.

    Each choice refills the lists below it. A column is identified by its index in the table. The
    dialog lays out `columns` and `all_features` beside the form.
    """

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._table = Table((), ())
        self._proposed = self.picked = Picked({}, ())  # before the user's choices, and after them
        self._features: list[Column] = []
        self._ticks: dict[int, bool] = {}  # that the user has changed
        self._kinds: dict[int, Kind] = {}
        self._missing: Missing | None = None

        self.task_box = _box(self._list_answers)
        titles = (
            tr("A class (classification)"),
            tr("A number (regression)"),
            tr("Nothing (no labels)"),
        )
        fill(self.task_box, zip(titles, (CLASSIFICATION, REGRESSION, NOVELTY), strict=True))
        self.answer_box = _box(self._list_classes)
        self.classes = TickList(tr("&Classes"))
        self.classes.changed.connect(self._list_sides)
        self.positive_box, self.name_box = _box(self._update), _box(self._update)
        self.weight_tick, self.weight_box = QCheckBox(tr("Row &weights")), _box(self._update)
        self.weight_box.setAccessibleName(tr("The column that holds the weights"))
        self.weight_tick.toggled.connect(self._update)
        self.gaps_box, self.dates_box = _box(self._choose_for_gaps), _box(self._update)
        fill(self.gaps_box, [(tr("Fill them in"), "fill"), (tr("Skip their rows"), "skip")])
        orders = [(tr("Day first: 31/12"), "day-first"), (tr("Month first: 12/31"), "month-first")]
        fill(self.dates_box, [(tr("Choose…"), None), *orders])
        self.columns, self.all_features = ColumnList(), QCheckBox(tr("Use the suggested &features"))
        self.columns.cells.ticked.connect(lambda place, is_on: self._tick([place], is_on))
        self.columns.kind_chosen.connect(self._choose_kind)
        self.all_features.clicked.connect(self._tick_all)

        self._form = form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft)
        form.addRow(tr("&Predict"), self.task_box)
        form.addRow(tr("From c&olumn"), self.answer_box)
        form.addRow(self.classes)
        form.addRow(tr("Pos&itive class"), self.positive_box)
        form.addRow(tr("&Missing values"), self.gaps_box)
        form.addRow(tr("Da&te order"), self.dates_box)
        form.addRow(tr("Row &names"), self.name_box)
        form.addRow(self.weight_tick, self.weight_box)
        form.setRowVisible(self.dates_box, False)
        self._add_tips()
        self.setFixedWidth(20 * self.fontMetrics().height())

    def _add_tips(self) -> None:
        tips = {
            self.positive_box: tr(
                "The class that gets the label +1. All the other classes get the label −1."
            ),
            self.gaps_box: tr(
                "A missing number is filled in with its column's median. A missing category is"
                " filled in with the most common one."
            ),
            self.name_box: tr(
                "The column whose values name the rows in tables and reports. This column is "
                "not used as a feature."
            ),
            self.weight_tick: tr(
                "Takes a weight for each row from a column. A row with a higher weight counts "
                "more in training."
            ),
            self.all_features: tr(
                "Ticks the columns that suit a model, and leaves out columns such as names and "
                "ID numbers."
            ),
        }
        for control, tip in tips.items():
            control.setToolTip(wrapped_tip(tip))

    @property
    def question(self) -> str:
        """The question to ask if the file does not make clear what to predict, or ""."""
        return str(self._proposed.question or "")

    def show_table(self, table: Table) -> None:
        """Fills the form for a table.

        A change of encoding or decimal mark keeps the user's choices.
        """
        before, self._table = self._table, table
        self._proposed = proposed = self._pick(Choices())
        boxes = (self.answer_box, self.name_box, self.weight_box)
        answer, name, weight = (box.currentData() for box in boxes)
        if _shape(before) != _shape(table):
            self._ticks, self._kinds = {}, {}
            answer, name = map(self._place, (proposed.label or proposed.target, proposed.id))
            declared = [column for column in table.columns if column.role == "weight"]
            weight = self._place(next(iter([*declared, *proposed.features[::-1]]), None))
            with QSignalBlocker(self.task_box), QSignalBlocker(self.weight_tick):
                self.task_box.setCurrentIndex(0 if proposed.label else 1 if proposed.target else 2)
                self.weight_tick.setChecked(False)
        fill(self.name_box, [(tr("Use row numbers"), None), *self._named(table.columns)], name)
        fill(self.weight_box, self._named(self._numbers()), weight)
        self._list_answers(answer)

    def imported(self) -> Imported:
        """Imports the table with the current choices.

        Raises InputError if the choices give no dataset, and Cancelled if the user stops the
        import.
        """
        if self._task.is_supervised and self._answer is None:
            raise InputError(
                tr(
                    "This file has no column that suits this kind of prediction. Choose another"
                    " option under “Predict”."
                )
            )
        choices, ticked = self._choices(), self.classes.ticked
        if self._ticks:
            choices = replace(choices, features=self._features)
        if isinstance(label := choices.label, Column):
            if not ticked:
                raise InputError(tr("Tick at least one class."))
            keeps_gap_words = not {*ticked}.isdisjoint(label.gap_words)
            choices = replace(
                choices,
                classes=ticked,
                positive=self.positive_box.currentData(),
                categories=[label] * keeps_gap_words,
            )
        try:
            return wait_for(
                tr("Checking the columns"), partial(import_dataset, self._table, choices)
            )
        except ChoiceNeeded as question:
            if "dates" in question.options:
                self._form.setRowVisible(self.dates_box, True)
            raise

    @property
    def _task(self) -> Task:
        task: Task = self.task_box.currentData()
        return task

    @property
    def _answer(self) -> Column | None:
        return self._column(self.answer_box)

    def _choices(self) -> Choices:
        """Returns the form's choices, apart from the features and the classes."""
        table, label = self._table, self._answer if self._task.needs_classes else None
        names = self._column(self.name_box)
        return Choices(
            label=label,
            target=None if label else self._answer,
            no_label=not self._answer,
            id=None if names is self._proposed.id and not self._ticks else names,
            no_id=names is None,
            weight=self._column(self.weight_box) if self.weight_tick.isChecked() else None,
            kinds={table.columns[place]: kind for place, kind in self._kinds.items()},
            missing=self._missing,
            dates=self.dates_box.currentData(),
            whole_table=True,
        )

    def _pick(self, choices: Choices) -> Picked:
        job = partial(pick_columns, self._table, choices)
        return wait_for(tr("Checking the columns"), job, may_cancel=False)

    def _column(self, box: QComboBox) -> Column | None:
        return None if box.currentData() is None else self._table.columns[box.currentData()]

    def _place(self, column: Column | None) -> int | None:
        return self._table.columns.index(column) if column else None

    def _named(self, columns: Iterable[Column]) -> list[tuple[str, int]]:
        wanted = set(columns)
        return [(column_name(c), at) for at, c in enumerate(self._table.columns) if c in wanted]

    def _numbers(self) -> list[Column]:
        return [c for c in self._table.columns if 2 * c.words.total() < c.filled]

    def _list_answers(self, wanted: int | None = None) -> None:
        columns: Iterable[Column] = self._numbers() if self._task.has_target else ()
        if self._task.needs_classes:
            columns = filter(_may_hold_classes, self._table.columns)
        if wanted is None:
            picked = self._pick(Choices(task=self._task))
            wanted = self._place(picked.label or picked.target)
        fill(self.answer_box, self._named(columns), wanted)
        self._form.setRowVisible(self.answer_box, self._task.is_supervised)
        self._list_classes()

    def _list_classes(self) -> None:
        """Lists the classes.

        A word such as NA is listed too, but counts as missing until it is ticked.
        """
        label = self._answer if self._task.needs_classes else None
        gap_words = label.gap_words if label and label.words else []
        names = (
            [c.name for c in find_classes(label, every=True, words=gap_words)[0]] if label else []
        )
        if names != self.classes.keys:
            self.classes.show_items((shortened(n), n, n not in gap_words) for n in names)
        self.classes.setVisible(self._task.needs_classes)
        self._list_sides()

    def _list_sides(self) -> None:
        ticked = self.classes.ticked
        items: list[tuple[str, str | None]] = [(shortened(name), name) for name in ticked]
        if len(ticked) > 2:
            words = tr("{name} vs the rest")
            items = [(words.format(name=text), name) for text, name in items]
            items.insert(0, (tr("None (use all classes)"), None))
        is_same = self.positive_box.count() == len(items)
        fill(self.positive_box, items, self.positive_box.currentData() if is_same else None)
        if len(ticked) < 2:  # the label itself tells which side a lone class is on
            fill(self.positive_box, [])
        self._form.setRowVisible(self.positive_box, len(ticked) >= 2)
        self._update()

    def _choose_for_gaps(self) -> None:
        self._missing = self.gaps_box.currentData()
        self._update()

    def _choose_kind(self, place: int, kind: str) -> None:
        self._kinds[place] = Kind(kind)
        self._update()

    def _tickable(self) -> list[int]:
        return [at for at, each in enumerate(self.picked.uses.items()) if may_be_feature(*each)]

    def _tick(self, places: Iterable[int], is_on: bool) -> None:
        self._ticks |= dict.fromkeys(places, is_on)
        self._update()

    def _tick_all(self) -> None:
        """Ticks the suggested features, or unticks every column. It never ticks an identifier."""
        if self._ticks and not all(self._ticks.values()):
            self._ticks = {}
            self._update()
        else:
            self._tick(self._tickable(), False)

    def _update(self) -> None:
        """Works out how each column is used with the current choices."""
        self.weight_box.setEnabled(self.weight_tick.isChecked())
        with suppress(InputError):  # `imported` raises it again, for the dialog to show
            self.picked = self._pick(choices := self._choices())
            self._features = list(self.picked.features)
            if self._ticks:
                ticked = (
                    column
                    for place, (column, use) in enumerate(self.picked.uses.items())
                    if may_be_feature(column, use) and self._ticks.get(place, use.role == "feature")
                )
                self._features = list(ticked)
                self.picked = self._pick(replace(choices, features=self._features))
        uses, proposed = dict(self.picked.uses), self._proposed.uses
        if (
            (answer := self._answer)
            and answer in uses
            and uses[answer].role == proposed[answer].role
        ):
            uses[answer] = proposed[answer]  # it was not the user who chose it
        gaps = {column: gap_count(self._table, column, use.kind) for column, use in uses.items()}
        self.columns.show_uses(uses, [*gaps.values()])
        count = len(self._features)
        show_share(self.all_features, count, count + [*self._ticks.values()].count(False))
        has_gaps = any(gaps[column] for column in self._features)
        self._form.setRowVisible(self.gaps_box, has_gaps)
        with QSignalBlocker(self.gaps_box):
            self.gaps_box.setCurrentIndex(
                skips_gaps(self._missing, len(self._features), self._table)
            )
        self.changed.emit()


def fill(box: QComboBox, items: Iterable[tuple[str, object]], wanted: object = None) -> None:
    """Fills a list without emitting a signal, and selects `wanted`, or else the last item."""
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
    return table.sheet, [bool(column.words) for column in table.columns]


def _may_hold_classes(column: Column) -> bool:
    return 0 < column.value_count <= _CLASSES_OFFERED and not holds_measurements(column)
