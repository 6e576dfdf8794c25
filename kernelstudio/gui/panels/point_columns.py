"""Builds the columns of the table of points, from the user's data and the model's results."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from kernelstudio.commands.cell_changes import number_in, with_cell
from kernelstudio.errors import InputError
from kernelstudio.figures.drawing.table_sheet import NumberColumn
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats, Indices, Mask
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.kinds import ColumnType, Kind, alphabetical
from kernelstudio.learning.data.preparation import Preparation
from kernelstudio.learning.kernels.lifts import Lift
from kernelstudio.learning.training import prepared
from kernelstudio.numerals import MINUS, short
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

_NONE = "–"  # where a lift has no value, or the chosen binary classifier does not use the point
LONG_NUMBER = "−0.00e−00"


class TableColumn(NamedTuple):
    key: str  # unlike a title, it is never shared, and a sort by it outlasts other columns
    cells: NumberColumn
    tip: str = ""
    has_classes: bool = False  # whether its values are indices of classes
    switch: Callable[[int], None] | None = None  # what a double-click does to a point
    longest: str = ""  # of a column of words or dates, the text that sets its width
    choices: Sequence[str] = ()  # the words that its editor offers
    gap_tip: str = ""  # the tooltip of a missing value, which says what was filled in


def _decimals(column: Floats) -> int | None:
    """Returns the fewest decimals that show four digits, or None if exponents are needed."""
    largest = float(np.abs(column).max(initial=0)) or 1.0
    if not 0.01 <= largest < 1e6:
        return None
    most = min(4, max(0, 3 - math.floor(math.log10(largest))))
    return next((n for n in range(most) if (column.round(n) == column).all()), most)


class _Aligned:
    """Formats all the numbers of a column with the same decimals.

    The work is done on first use, because few of a wide table's columns are ever shown.
    """

    def __init__(self, values: Floats) -> None:
        self._values = values

    @cached_property
    def _finite(self) -> Floats:
        return self._values[np.isfinite(self._values)]

    @cached_property
    def _digits(self) -> int | None:
        return _decimals(self._finite)

    @cached_property
    def widest(self) -> str:
        if self._digits is None:
            return LONG_NUMBER
        return max(self(self._finite.min(initial=0)), self(self._finite.max(initial=0)), key=len)

    def __call__(self, value: float) -> str:
        if not math.isfinite(value):
            return _NONE
        digits = self._digits
        return short(value) if digits is None else f"{value:z,.{digits}f}".replace("-", MINUS)


def aligned_numbers(title: str, values: Floats) -> NumberColumn:
    return NumberColumn(title, values, _Aligned(values))


def widest_text(cells: NumberColumn) -> str:
    """Returns the widest text in a column of numbers, without formatting every number."""
    return (cells.text if isinstance(cells.text, _Aligned) else _Aligned(cells.values)).widest


def class_column(key: str, title: str, indices: Floats | Indices, dataset: Dataset) -> TableColumn:
    names = dataset.shown_class_names

    def text(index: float) -> str:
        return names[int(index)] if math.isfinite(index) else _NONE

    cells = NumberColumn(title, indices.astype(np.float64), text, is_words=True)
    return TableColumn(key, cells, has_classes=True, longest=max(names, key=len))


def _marks(title: str, mark: str, count: int, rows: Indices | Mask) -> NumberColumn:
    values = np.ones(count)
    values[rows] = 0  # so that the first click on the heading brings them to the top
    return NumberColumn(
        title, values, lambda value: "" if value else mark, is_words=True, align="center"
    )


def _column_of_kind(key: str, title: str, kind: ColumnType, values: Floats) -> TableColumn:
    if kind.has_words:
        words, ranks = alphabetical(kind.words)
        values = ranks[np.nan_to_num(values, nan=-1).astype(np.intp)]
        cells = NumberColumn(title, values, lambda rank: words[int(rank)], is_words=True)
        choices = words if kind.kind is Kind.CATEGORY else ()
        return TableColumn(key, cells, longest=max(words, key=len, default=""), choices=choices)
    if kind.kind is Kind.DATE:
        has_times = (np.nan_to_num(values) % 1).any()
        cells = NumberColumn(title, values, kind.text, is_words=True)
        return TableColumn(key, cells, longest=kind.text(0.5 if has_times else 0))
    return TableColumn(key, aligned_numbers(title, values))


def data_columns(dataset: Dataset, preparation: Preparation) -> list[TableColumn]:
    """Returns the dataset's own columns. A missing value of a feature shows the value filled in."""
    described = zip(dataset.feature_names, dataset.types, dataset.points.T, strict=True)
    columns = [_column_of_kind(f"column {at}", *each) for at, each in enumerate(described)]
    if not dataset.is_numeric:
        features = set(preparation.feature_columns)
        for at in np.flatnonzero(np.isnan(dataset.points).any(axis=0)).tolist():
            fill = preparation.fills[at] if at in features else None
            columns[at] = _with_gaps(columns[at], dataset.types[at], fill)
    return columns


def _with_gaps(column: TableColumn, kind: ColumnType, fill: float | None) -> TableColumn:
    own, shown, tip = column.cells.text, "", ""
    if fill is not None and kind.can_hold(np.array([fill])):
        shown = kind.text(fill) if column.cells.is_words else own(fill)
        tip = (
            tr(
                "This value is missing. The model uses {value}, the most common value in the"
                " training rows."
            )
            if kind.has_words
            else tr(
                "This value is missing. The model uses {value}, the median of the training rows."
            )
        )
    cells = column.cells._replace(text=lambda value: shown if math.isnan(value) else own(value))
    return column._replace(cells=cells, gap_tip=tip.format(value=shown))


def _typed(
    bench: Workbench, name: str, change: Callable[[Study, int, str], Dataset], point: int, text: str
) -> bool:
    try:
        return bench.edit(name, lambda study: study.with_dataset(change(study, point, text)))
    except InputError as error:
        bench.noticed.emit(str(error))
        return False


def _with_weight(study: Study, point: int, text: str) -> Dataset:
    return study.dataset.assigned([point], weights=number_in(text))


def editable_columns(bench: Workbench) -> list[TableColumn]:
    study, name = bench.study, tr("Edit a value")
    columns = data_columns(study.dataset, study.slice.preparation)
    for at, column in enumerate(columns):
        edit = partial(_typed, bench, name, partial(with_cell, column=at))
        columns[at] = column._replace(cells=column.cells._replace(edit=edit))
    return columns


def role_columns(bench: Workbench) -> list[TableColumn]:
    """Returns the columns for the class, the weight and the test mark, if the points have them."""

    def flip(point: int) -> None:
        bench.edit(
            tr("Switch to the other class"), lambda s: s.with_dataset(s.dataset.flipped([point]))
        )

    dataset, columns = bench.study.dataset, []
    if dataset.classes is not None:
        title = dataset.label_name or tr("Class")
        columns.append(class_column("class", title, dataset.classes, dataset)._replace(switch=flip))
    if dataset.weights is not None:
        edit = partial(_typed, bench, tr("Set the weight"), _with_weight)
        cells = aligned_numbers(tr("Weight"), dataset.weights)._replace(edit=edit)
        columns.append(TableColumn("weight", cells))
    if dataset.is_test is not None:
        cells = _marks(tr("Test"), "✓", len(dataset), dataset.is_test)
        columns.append(
            TableColumn(
                "test",
                cells,
                tr("A tick marks a test point. The model is not trained on test points."),
            )
        )
    return columns


def lift_columns(study: Study) -> list[TableColumn]:
    """Returns a column for each feature that the lift adds."""
    dataset, settings = study.dataset, study.settings
    if not settings.is_lift or len(study.slice.preparation.inputs) > 2:
        return []
    try:
        training, _, preparation = prepared(dataset, settings)
        lift = settings.kernel(training.points)
        assert isinstance(lift, Lift)
        lifted = lift.features(preparation(dataset.points)).T
    except InputError:  # the status line gives the reason
        return []
    first = -1 if lift.keeps_inputs else 0  # x1 and x2 are there already
    named = zip(lift.feature_names[first:], lifted[first:], strict=True)
    return [TableColumn(f"lift {name}", aligned_numbers(name, values)) for name, values in named]


def result_columns(solved: SolvedStudy) -> list[TableColumn]:
    """Returns the result columns of the whole model, and then of the chosen binary classifier."""
    trained, machine, fit = solved.trained, solved.machine, solved.fit
    if trained is None or machine is None or fit is None or not trained.fits:
        return []
    dataset, task, predicted = trained.dataset, trained.settings.task, trained.predicted
    count, columns = len(dataset), []
    if fit.is_sparse:
        cells = _marks(tr("SV"), "○", count, trained.support_vectors)
        columns.append(TableColumn("support", cells, tr("Support vectors")))
    if task.crossed_out_title:
        tip = tr(task.crossed_out_title)
        columns.append(TableColumn("mistake", _marks("✗", "✗", count, trained.is_wrong), tip))
    if task.needs_classes:
        columns.append(class_column("predicted", tr("Predicted"), predicted, dataset))
        columns += _tie_columns(trained.is_tie(trained.own_decision))
    elif task.has_target:
        columns.append(TableColumn("predicted", aligned_numbers(tr("Predicted"), predicted)))
    tip = ""
    if len(trained.machines) > 1:
        negative, positive = machine.solution.dataset.shown_class_names
        tip = tr("{positive} vs {negative}").format(positive=positive, negative=negative)
    for key, label, values in fit.columns():
        if task.has_target and key == "f(x)":
            continue  # it is the prediction
        spread = trained.scattered(machine, values, np.nan)
        columns.append(TableColumn(f"fit {key}", aligned_numbers(label, spread), tip))
    return columns


def answer_columns(solved: SolvedStudy | None, count: int) -> list[TableColumn]:
    """Returns the columns of predictions for the new rows, or a blank column during a solve."""
    title = tr("Predicted")
    if not solved or not solved.trained or (decision := solved.new_decision) is None:
        return [pending(TableColumn("predicted", aligned_numbers(title, np.empty(0))), count)]
    trained, task = solved.trained, solved.trained.settings.task
    answers = trained.answers(decision)
    if task.needs_classes:
        column = class_column("predicted", title, answers, trained.dataset)
        return [column, *_tie_columns(trained.is_tie(decision))]
    if task.has_target:
        return [TableColumn("predicted", aligned_numbers(title, answers))]
    names = ColumnType(Kind.CATEGORY, (tr("inlier"), tr("outlier")))
    is_outlier = np.where(np.isnan(answers), np.nan, task.crossed_out(answers, None))
    return [_with_gaps(_column_of_kind("predicted", title, names, is_outlier), names, None)]


def _tie_columns(is_tie: Mask) -> list[TableColumn]:
    tip = tr(
        "At these points, two or more classes are tied. The model predicts the first of the"
        " tied classes."
    )
    cells = _marks(tr("Tie"), "=", len(is_tie), is_tie)
    return [TableColumn("tie", cells, tip)] if is_tie.any() else []


def pending(column: TableColumn, count: int) -> TableColumn:
    """Returns a blank copy of a column, which keeps its place until the points have been solved."""
    blank = column.cells._replace(values=np.full(count, np.nan), text=lambda _: "")
    return column._replace(cells=blank)
