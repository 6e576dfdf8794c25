"""Describes a solved study in words, for a person at a terminal."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from kernelstudio.cli.account import account
from kernelstudio.cli.arguments import flags
from kernelstudio.cli.command_line import CommandLine
from kernelstudio.cli.text_tables import (
    DIGITS,
    EIGENVALUES_SHOWN,
    aligned,
    cells,
    feature_cells,
    numbers,
    point_table,
    weighted_points,
)
from kernelstudio.explain.advice import suggest
from kernelstudio.explain.held_out import class_rates, heading, remarks
from kernelstudio.explain.notation import ROUNDING
from kernelstudio.explain.pairs import separable_pairs
from kernelstudio.explain.verdict import diagnosed_verdict, predicted_class, tie_note
from kernelstudio.explain.workings import noise_in_f, weights
from kernelstudio.formats.tables.new_rows import NewRows
from kernelstudio.formats.writers.report import answers, is_multiclass
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.analysis.assessment import Assessment
from kernelstudio.learning.analysis.evaluation import Evaluation
from kernelstudio.learning.analysis.separability import pairs_by_line
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.models.pca import PcaFit
from kernelstudio.learning.training import Machine, TrainedModel
from kernelstudio.numerals import short, zeroed
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

_STATUS_WORDS = {
    Status.OPTIMAL: tr_noop("optimal"),
    Status.CONVERGED: tr_noop("converged"),
    Status.NOT_SEPARABLE: tr_noop("not separable"),
    Status.NOT_CONVERGED: tr_noop("did not converge"),
    Status.INDEFINITE_KERNEL: tr_noop("not a valid kernel"),
    Status.ILL_CONDITIONED: tr_noop("rounding errors too large"),
    Status.NEEDS_TWO_CLASSES: tr_noop("needs points of both classes"),
    Status.NEEDS_POINTS: tr_noop("needs points"),
}


def solution_summary(solved: SolvedStudy, line: CommandLine, scores: Assessment | None) -> str:
    study, trained, queries = solved.study, solved.trained, line.queries
    assert trained is not None
    outcome = [diagnosed_verdict(solved).text, *filter(None, [tie_note(trained)])]
    parts = [[*account(line.opened), *outcome]]
    if fixes := suggest(solved):
        title = tr(
            "These settings were tried, and they help. Use one line instead of your model options:"
        )
        parts.append([title, *(f"  {flags(fix.study.settings.keywords())}" for fix in fixes)])
    parts += _machines(trained) if is_multiclass(trained) else _function(study, trained)
    if len(trained.machines) > 1:
        parts.append(separable_pairs(pairs_by_line(trained), study.dataset.shown_class_names))
    if scores:
        parts += _held_out(scores, line.test.labels if line.test else ())
    if queries and trained.fits:
        parts.append([tr("Predictions:"), *_predictions(trained, queries)])
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _function(study: Study, trained: TrainedModel) -> Iterable[list[str]]:
    machine, task = trained.machines[0], study.settings.task
    solution, fit = machine.solution, machine.solution.fit
    if solution.witness is not None:
        title = tr(
            "With the weights below, the two classes have the same weighted mean in feature"
            " space, so they cannot be separated:"
        )
        witness = [title, *weighted_points(study, machine.rows, tr("weight"), solution.witness)]
    else:
        witness = []
    if isinstance(fit, PcaFit):
        spectrum = fit.leading
        shown = numbers(spectrum[:EIGENVALUES_SHOWN]) + ", …" * (len(spectrum) > EIGENVALUES_SHOWN)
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
        status = tr(_STATUS_WORDS[machine.solution.status])
        rows.append([positive, negative, count, _offset(machine), status])
    rows = [row if is_sparse else row[:2] + row[3:] for row in rows]
    yield [tr("Binary classifiers:"), *aligned(rows, ends_in_name=True)]
    if len(wrong := trained.mistakes):
        columns = {tr("predicted"): _predicted_classes(trained, trained.own_decision[:, wrong])}
        yield [
            tr("Misclassified training points:"),
            *point_table(trained.dataset, trained.settings.task, wrong, columns),
        ]


def _held_out(scores: Assessment, labels: Sequence[str]) -> Iterable[list[str]]:
    evaluation, said = scores.found, list(remarks(scores))
    if scores.estimate is not None:
        said.insert(0, tr("{words}.").format(words=heading(scores)[0]))
    dataset, count = evaluation.dataset, len(evaluation.rows)
    is_test = evaluation.folds is None
    title = tr("Test points: {result}") if is_test else tr("Cross-validation: {result}")
    if scores.standing.has_won:
        title = tr("Best result of a search, which may be too optimistic: {result}")
    if evaluation.confusion is None:
        result = (
            tr("{count:,} points, RMS error {error}")
            if evaluation.outliers is None
            else tr("{outliers:,} of {count:,} points are outliers")
        ).format(
            count=count,
            error=numbers([math.nan if evaluation.rmse is None else evaluation.rmse]),
            outliers=0 if evaluation.outliers is None else len(evaluation.outliers),
        )
        yield [title.format(result=result), *_outliers_by_label(evaluation, labels), *said]
        return
    result = tr("{correct:,} of {count:,} correct (accuracy {share})").format(
        correct=evaluation.correct, count=count, share=_percent(evaluation.accuracy or 0)
    )
    names = dataset.shown_class_names
    rates = class_rates(evaluation)
    rows = [
        [name, *map(str, row), *map(_percent, shares)]
        for name, row, *shares in zip(names, evaluation.confusion, *rates.values(), strict=True)
    ]
    header = [tr("true \\ predicted"), *names, *rates]
    yield [title.format(result=result), *aligned([header, *rows]), *said]
    if len(wrong := evaluation.mistakes):
        predicted = evaluation.predicted[np.searchsorted(evaluation.rows, wrong)]
        columns = {tr("predicted"): [predicted_class(dataset, each, False) for each in predicted]}
        if scores.standing.has_won:
            title = tr("Points that were misclassified in the search:")
        elif is_test:
            title = tr("Misclassified test points:")
        else:
            title = tr("Points that were misclassified in cross-validation:")
        yield [title, *point_table(dataset, evaluation.task, wrong, columns)]


def _outliers_by_label(evaluation: Evaluation, labels: Sequence[str]) -> list[str]:
    """Returns a table of the inliers and outliers in each class of a one-class model's test rows.

    The labels of such rows often mark the true anomalies.
    """
    if evaluation.outliers is None or not labels:
        return []
    found, counts = Counter(labels[row] for row in evaluation.outliers), Counter(labels)
    rows = ([name, str(counts[name] - found[name]), str(found[name])] for name in sorted(counts))
    return aligned([[tr("class"), tr("inlier"), tr("outlier")], *rows])


def _predictions(trained: TrainedModel, queries: NewRows) -> list[str]:
    points, task = queries.points, trained.settings.task
    names, features = task.answer_names(trained.dataset), trained.feature_columns
    table = {tr("row"): queries.names} | feature_cells(
        trained.dataset, features, points, queries.types
    )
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
    return aligned([list(table), *zip(*table.values(), strict=True)], ends_in_name=bool(names))


def _offset(machine: Machine) -> str:
    fit = machine.solution.fit
    return short(zeroed(fit.b, noise_in_f(fit)), DIGITS) if fit else "–"


def _without_noise(trained: TrainedModel, points: Floats, decision: Floats) -> Floats:
    """Replaces each f that is only a rounding error with 0.

    Far from every point a tiny f can be exact, and then it is kept.
    """
    (fit,), values, inputs = trained.fits, decision.copy(), trained.inputs(points)
    for row in np.flatnonzero(np.abs(decision) <= noise_in_f(fit)):
        with np.errstate(all="ignore"):
            terms = fit.kernel(inputs[row, None], fit.dataset.points)[0] * fit.coefficients
        values[row] = zeroed(decision[row], ROUNDING * float(np.abs(terms).sum()) + abs(fit.b))
    return values


def _predicted_classes(trained: TrainedModel, decision: Floats) -> list[str]:
    pairs = zip(trained.answers(decision), trained.is_tie(decision), strict=True)
    return [predicted_class(trained.dataset, answer, is_tie) for answer, is_tie in pairs]


def _percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{share:.1%}"
