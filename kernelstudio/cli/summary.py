"""Results in words, for a person at a terminal."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from kernelstudio.cli.arguments import flag, flags
from kernelstudio.cli.source import Source
from kernelstudio.cli.text_tables import (
    DIGITS,
    FEATURES_SHOWN,
    aligned,
    cells,
    numbers,
    point_table,
)
from kernelstudio.explain.advice import suggest
from kernelstudio.explain.notation import ROUNDING
from kernelstudio.explain.verdict import diagnosed_verdict, predicted_class, tie_note
from kernelstudio.explain.workings import noise_in_f, weights
from kernelstudio.formats.tables.choices import listed
from kernelstudio.formats.tables.new_rows import NewRows
from kernelstudio.formats.writers.report import answers, is_multiclass
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.evaluation import Evaluation
from kernelstudio.learning.arrays import EPSILON, Floats, Indices
from kernelstudio.learning.data.dataset import Dataset, numbered_features
from kernelstudio.learning.data.preparation import Preparation
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import Machine, TrainedModel
from kernelstudio.numerals import exact, short, zeroed
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

if TYPE_CHECKING:
    from kernelstudio.learning.kernels.mercer import MercerReport

_EIGENVALUES_SHOWN = 8


def solution_summary(solved: SolvedStudy, source: Source, evaluation: Evaluation | None) -> str:
    study, trained, queries = solved.study, solved.trained, source.queries
    assert trained is not None
    training = Preparation(study.dataset, study.settings.task).training_set()
    head = [_settings_line(study.settings), _points_line(training), *_columns_lines(training)]
    if training.row_names and source.origin and not source.origin.picked.id:
        head.append(tr("Rows go by their line in the file."))
    parts = [[*head, diagnosed_verdict(solved).text, *filter(None, [tie_note(trained)])]]
    if fixes := suggest(solved):
        title = tr("Tried, and found to help (give these in place of the model's flags):")
        parts.append([title, *(f"  {flags(fix.study.settings.keywords())}" for fix in fixes)])
    parts += _machines(trained) if is_multiclass(trained) else _function(study, trained)
    if evaluation:
        parts += _held_out(evaluation, source.test.labels if source.test else ())
    if queries and trained.fits:
        parts.append([tr("Predictions:"), *_predictions(trained, queries)])
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _function(study: Study, trained: TrainedModel) -> Iterable[list[str]]:
    machine, task = trained.machines[0], study.settings.task
    solution, fit = machine.solution, machine.solution.fit
    if solution.witness is not None:
        title = tr("With these weights, both classes give the same point in feature space:")
        witness = [title, *_weighted_points(study, machine.rows, tr("weight"), solution.witness)]
    else:
        witness = []
    if fit and not task.predicts:
        spectrum = next(np.asarray(f.value) for f in fit.facts() if f.key == "eigenvalues")
        shown = numbers(spectrum[:_EIGENVALUES_SHOWN]) + ", …" * (
            len(spectrum) > _EIGENVALUES_SHOWN
        )
        yield [tr("Eigenvalues: {values}").format(values=shown)]
        columns = {column.label: cells(fit.clean(column.values)) for column in fit.columns()}
        yield point_table(study.dataset, task, machine.rows, columns)
    elif fit:
        w = None if fit.w is None else weights(solution)
        units = [tr("In standardised units:")] if trained.scaler and w is not None else []
        yield [*units, *([] if w is None else [f"w = ({numbers(w)})"]), f"b = {_offset(machine)}"]
        if len(support := fit.support_vectors):
            signed = task.has_target
            values = cells((fit.coefficients if signed else fit.multipliers)[support])
            columns = {"c" if signed else "λ": values}
            table = point_table(study.dataset, task, machine.rows[support], columns)
            yield [tr("Support vectors:"), *table]
        if not task.needs_classes and len(outliers := trained.mistakes):
            columns = {"f(x)": cells(trained.own_decision[0, outliers])}
            table = point_table(study.dataset, task, outliers, columns)
            yield [tr("Outliers:"), *table]
    yield witness


def _machines(trained: TrainedModel) -> Iterable[list[str]]:
    is_sparse = any(m.solution.fit and m.solution.fit.is_sparse for m in trained.machines)
    rows = [[tr("positive"), tr("negative"), tr("support vectors"), "b", tr("status")]]
    for machine in trained.machines:
        fit, (negative, positive) = machine.solution.fit, machine.solution.dataset.shown_class_names
        count = str(len(fit.support_vectors)) if fit else "–"
        rows.append([positive, negative, count, _offset(machine), machine.solution.status.value])
    yield aligned([row if is_sparse else row[:2] + row[3:] for row in rows], ends_in_name=True)
    if len(wrong := trained.mistakes):
        columns = {tr("predicted"): _predicted_classes(trained, trained.own_decision[:, wrong])}
        yield [
            tr("Mistakes:"),
            *point_table(trained.dataset, trained.settings.task, wrong, columns),
        ]


def _held_out(evaluation: Evaluation, labels: Sequence[str]) -> Iterable[list[str]]:
    dataset, count = evaluation.dataset, len(evaluation.rows)
    is_test = dataset.is_test is not None and dataset.is_test[evaluation.rows].all()
    title = tr("Test rows: {result}") if is_test else tr("Cross-validation: {result}")
    if evaluation.confusion is None or evaluation.recalls is None:
        result = (
            tr("{count:,} points, RMS error {error}")
            if evaluation.outliers is None
            else tr("{outliers:,} of {count:,} points are outliers")
        ).format(
            count=count,
            error=numbers([math.nan if evaluation.rmse is None else evaluation.rmse]),
            outliers=0 if evaluation.outliers is None else len(evaluation.outliers),
        )
        yield [title.format(result=result), *_outliers_by_label(evaluation, labels)]
        return
    result = tr("{correct:,} of {count:,} right ({share})").format(
        correct=evaluation.correct, count=count, share=_percent(evaluation.accuracy or 0)
    )
    names = dataset.shown_class_names
    rows = [
        [name, *map(str, row), _percent(recall)]
        for name, row, recall in zip(names, evaluation.confusion, evaluation.recalls, strict=True)
    ]
    header = [tr("true \\ predicted"), *names, tr("recall")]
    yield [title.format(result=result), *aligned([header, *rows])]
    if len(wrong := evaluation.mistakes):
        predicted = evaluation.predicted[np.searchsorted(evaluation.rows, wrong)]
        columns = {tr("predicted"): [predicted_class(dataset, each, False) for each in predicted]}
        yield [tr("Held-out mistakes:"), *point_table(dataset, evaluation.task, wrong, columns)]


def _outliers_by_label(evaluation: Evaluation, labels: Sequence[str]) -> list[str]:
    """A one-class model's test rows often mark the true anomalies."""
    if evaluation.outliers is None or not labels:
        return []
    found, counts = Counter(labels[row] for row in evaluation.outliers), Counter(labels)
    rows = ([name, str(counts[name] - found[name]), str(found[name])] for name in sorted(counts))
    return aligned([[tr("class"), tr("inlier"), tr("outlier")], *rows])


def _predictions(trained: TrainedModel, queries: NewRows) -> list[str]:
    """Rows go by their number from 1, unless the file has a column that names them."""
    points, task, features = queries.points, trained.settings.task, trained.feature_columns
    names = task.answer_names(trained.dataset)
    is_named = not all(map(str.isdigit, queries.names))
    table = {tr("row"): queries.names if is_named else [str(n + 1) for n in range(len(points))]}
    if len(features) <= FEATURES_SHOWN:
        coordinates = map(cells, points[:, features].T)
        table |= dict(zip(numbered_features(len(features)), coordinates, strict=True))
    if not task.predicts:
        labels = (column.label for column in trained.fits[0].columns())
        table |= dict(zip(labels, map(cells, answers(trained, points).T), strict=True))
    elif is_multiclass(trained):
        table[tr("class")] = _predicted_classes(trained, trained.decision(points))
    else:
        decision = trained.decision(points)
        values = _without_noise(trained, points, decision[0])
        table["f(x)"] = cells(values)
        if task.needs_classes:
            table[tr("class")] = _predicted_classes(trained, decision)
        elif names:
            table[""] = [names.get(answer, "–") for answer in trained.answers(decision).tolist()]
    lines = aligned([list(table), *zip(*table.values(), strict=True)], ends_in_name=bool(names))
    return [line.rstrip() for line in lines]


def mercer_summary(report: "MercerReport", study: Study, rows: Indices) -> str:
    if report.asymmetry:
        i, j = report.asymmetry
        forward, backward = cells([report.gram[i, j], report.gram[j, i]])
        first, second = (study.dataset.row_name(row) for row in rows[[i, j]])
        pair = f"K[{first}, {second}] = {forward}, K[{second}, {first}] = {backward}"
        return "\n".join([tr("The Gram matrix is not symmetric, so this is not a kernel."), pair])
    values = _without_rounding(np.asarray(report.eigenvalues))
    half = _EIGENVALUES_SHOWN // 2
    few = len(values) <= _EIGENVALUES_SHOWN
    shown = numbers(values) if few else f"{numbers(values[:half])}, …, {numbers(values[-half:])}"
    finding = (
        tr("The Gram matrix of these points is symmetric and positive semidefinite.")
        if report.positive_semidefinite
        else tr("The Gram matrix has a negative eigenvalue, so this is not a kernel.")
    )
    rank = (
        tr("Rank at least {rank:,} of {count:,}")
        if report.may_hide_rank
        else tr("Rank: {rank:,} of {count:,}")
    ).format(rank=report.rank, count=len(values))
    lines = [finding, rank, tr("Eigenvalues: {values}").format(values=shown), ""]
    if report.witness is None or report.witness_value is None:
        lines.append(tr("That is evidence, not proof: a kernel must pass on every set of points."))
    else:
        message = tr("With these weights c, cᵀKc = {value}, but no squared length is negative:")
        lines.append(message.format(value=short(report.witness_value, DIGITS)))
        lines += _weighted_points(study, rows, "c", report.witness)
    return "\n".join(lines)


def _offset(machine: Machine) -> str:
    fit = machine.solution.fit
    return short(zeroed(fit.b, noise_in_f(fit)), DIGITS) if fit else "–"


def _without_noise(trained: TrainedModel, points: Floats, decision: Floats) -> Floats:
    """0 for an f that is only rounding. Far from every point, a tiny f can be exact."""
    (fit,), values, inputs = trained.fits, decision.copy(), trained.inputs(points)
    for row in np.flatnonzero(np.abs(decision) <= noise_in_f(fit)):
        with np.errstate(all="ignore"):
            terms = fit.kernel(inputs[row, None], fit.dataset.points)[0] * fit.coefficients
        values[row] = zeroed(decision[row], ROUNDING * float(np.abs(terms).sum()) + abs(fit.b))
    return values


def _without_rounding(values: Floats) -> Floats:
    """For N numbers that were worked out together, each to within N·ε of the largest."""
    sizes = np.abs(values)
    return np.where(sizes > len(values) * EPSILON * sizes.max(initial=0), values, 0.0)


def _settings_line(settings: Settings) -> str:
    space = settings.formula if settings.kernel_kind.is_typed else tr(settings.kernel_kind.title)
    values = (f"{name} = {exact(value)}" for name, value in settings.values_in_use.items())
    prepared = (
        tr("standardised") if value is True else f"{flag(name)[2:]} = {value}"
        for name, value in settings.preparation().items()
        if value
    )
    return " · ".join([tr(settings.model_kind.title), space, *values, *prepared])


def _points_line(training: Dataset) -> str:
    if training.classes is None or training.values is not None:
        return tr("Points: {counts}").format(counts=f"{len(training):,}")
    counts = training.class_counts.tolist()
    if len(counts) == 2:
        return tr(
            "Points: {positives:,} positive ({positive}), {negatives:,} negative ({negative})"
        ).format(positives=counts[1], negatives=counts[0], **training.sides)
    pairs = zip(counts, training.shown_class_names, strict=True)
    return tr("Points: {counts}").format(counts=", ".join(f"{n:,} ({name})" for n, name in pairs))


def _columns_lines(training: Dataset) -> list[str]:
    names, symbols = training.feature_names, numbered_features(training.dimension)
    lines = []
    if len(names) > FEATURES_SHOWN:
        message = tr("Features ({count:,}): {names}")
        lines.append(message.format(count=len(names), names=listed(list(names))))
    elif names != symbols:
        lines.append(", ".join(map("{} = {}".format, symbols, names)))
    if training.values is not None:
        lines.append(tr("Value to predict: {name}").format(name=training.value_name))
    return lines


def _predicted_classes(trained: TrainedModel, decision: Floats) -> list[str]:
    pairs = zip(trained.answers(decision), trained.is_tie(decision), strict=True)
    return [predicted_class(trained.dataset, answer, is_tie) for answer, is_tie in pairs]


def _percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{share:.1%}"


def _weighted_points(study: Study, rows: Indices, heading: str, values: Floats) -> list[str]:
    used = np.flatnonzero(_without_rounding(values))
    columns = {heading: cells(values[used])}
    return point_table(study.dataset, study.settings.task, rows[used], columns)
