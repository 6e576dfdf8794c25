"""The tooltips that describe one point or one new row."""

import numpy as np

from kernelstudio.explain.verdict import predicted_class
from kernelstudio.i18n import clauses, tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.kinds import NUMBER, ColumnType
from kernelstudio.learning.training import TrainedModel
from kernelstudio.numerals import short
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

# A tooltip lists at most this many of a point's numbers. Kernel PCA may have a thousand.
COLUMNS_LISTED = 6


def describe_point(study: Study, index: int, solved: SolvedStudy | None) -> str:
    """Returns the description of one point. `solved` is the answer to `study`, if it has come."""
    dataset, plane, task = study.dataset, study.slice, study.settings.task
    place = [*map(_value_text, plane.types, study.places[index])]
    where = place[0] if plane.is_line else f"({place[0]}, {place[1]})"
    is_test = dataset.is_test is not None and dataset.is_test[index]
    opening = tr("Test point {name} at {place}") if is_test else tr("Point {name} at {place}")
    parts = [opening.format(name=_row_title(dataset, index), place=where)]
    if (classes := task.shown_classes(dataset)) is not None:
        name = dataset.shown_class_names[classes[index]]
        parts.append(tr("class {name}").format(name=name))
    if (target := task.target_column(dataset)) is not None and target not in plane.columns:
        parts.append(f"{dataset.feature_names[target]} = {short(dataset.points[index, target], 7)}")
    if dataset.weights is not None:
        parts.append(tr("weight {weight}").format(weight=short(dataset.weights[index])))
    numbers = ""
    if solved and solved.trained and solved.trained.fits and not study.view.hides_answer:
        parts += _answer(solved.trained, index, is_test)
        numbers = _numbers(solved, solved.trained, index)
    text = clauses(*parts)
    text = tr("{point}: {numbers}").format(point=text, numbers=numbers) if numbers else text
    return "\n".join(filter(None, (text, _filled_values(study, dataset.points[index]))))


def describe_new_row(study: Study, index: int, solved: SolvedStudy | None) -> str:
    """Returns the description of one new row. `solved` is the answer to `study`, if it has come."""
    rows, task = study.rows_to_predict, study.settings.task
    assert rows is not None
    parts = [tr("New row {name}").format(name=_row_title(rows, index))]
    decision = solved.new_decision if solved and not study.view.hides_answer else None
    if solved and (trained := solved.trained) and decision is not None:
        own = decision[:, [index]]
        (answer,), (is_tie,) = trained.answers(own), trained.is_tie(own)
        if not np.isnan(answer):
            name = task.answer_names(study.dataset).get(answer) or short(answer, 7)
            name = predicted_class(study.dataset, answer, is_tie) if is_tie else name
            parts.append(tr("predicted {name}").format(name=name))
            if len(own) == 1 and not task.has_target:
                parts.append(f"f(x) = {short(own.item())}")
    return "\n".join(filter(None, (clauses(*parts), _filled_values(study, rows.points[index]))))


def _row_title(dataset: Dataset, index: int) -> str:
    """Returns the row's number, which the pictures and tools use, and its name if it has one."""
    number, name = str(index + 1), dataset.row_name(index)
    return number if name == number else f"{number} ({name})"


def _value_text(kind: ColumnType, value: float) -> str:
    return short(value, 7) if kind == NUMBER else kind.text(value)


def _filled_values(study: Study, row: Floats) -> str:
    """Names the features that this row has no value for, and what the model uses instead."""
    dataset, preparation = study.dataset, study.slice.preparation
    gaps = [column for column in preparation.feature_columns if np.isnan(row[column])]
    values = [
        f"{dataset.feature_names[at]} = {_value_text(dataset.types[at], preparation.fills[at])}"
        for at in gaps[:COLUMNS_LISTED]
    ]
    values += ["…"] * (len(gaps) > COLUMNS_LISTED)
    return (
        tr("Missing values were filled in: {values}").format(values=", ".join(values))
        if gaps
        else ""
    )


def _answer(trained: TrainedModel, index: int, is_test: bool) -> list[str]:
    """Returns a line with the predicted class, unless the point's own f(x) already shows it."""
    answer, is_tie = trained.predicted[index], trained.is_tie(trained.own_decision)[index]
    is_obvious = len(trained.machines) == 1 and not is_test and not is_tie
    if is_obvious or not trained.settings.task.needs_classes or np.isnan(answer):
        return []
    return [tr("predicted {name}").format(name=predicted_class(trained.dataset, answer, is_tie))]


def _numbers(solved: SolvedStudy, trained: TrainedModel, index: int) -> str:
    """Returns the point's numbers, such as f(x), from the binary classifier in focus."""
    machine, is_alone = solved.machine, len(trained.machines) == 1
    assert machine
    fit, rows = trained.fits[trained.machines.index(machine)], np.flatnonzero(machine.rows == index)
    if not len(rows):
        has_f = is_alone and trained.settings.task.predicts
        return f"f(x) = {short(fit.clean(trained.own_decision[0])[index])}" if has_f else ""
    columns = fit.columns()[:COLUMNS_LISTED]
    numbers = ", ".join(f"{each.label} = {short(each.values[rows[0]])}" for each in columns)
    if is_alone:
        return numbers
    return tr("{numbers} for {positive} vs {negative}").format(
        numbers=numbers, positive=fit.dataset.class_name(1), negative=fit.dataset.class_name(-1)
    )
