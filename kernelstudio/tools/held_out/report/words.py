"""The report's text. It names no file, and names rows only if the user asks for that."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kernelstudio.explain.held_out import heading, remarks
from kernelstudio.explain.summary import named_space, named_value, preparation
from kernelstudio.formats.tables.report import ColumnReport
from kernelstudio.i18n import sentences, tr, trn
from kernelstudio.learning.analysis.assessment import Assessment
from kernelstudio.learning.data.kinds import Kind
from kernelstudio.learning.training import TrainedModel
from kernelstudio.numerals import short
from kernelstudio.solved_study import SolvedStudy

MOST_NAMES = 12  # in a list of columns or of rows; the others are counted
FEW_NAMES = 5  # in each of the preparation's lists, which share one paragraph
LONGEST_NAME = 28


class Contents(NamedTuple):
    solved: SolvedStudy
    pictured: SolvedStudy  # the same, under the view that the report draws
    scores: Assessment
    columns: Sequence[ColumnReport]
    skipped: int = 0  # rows of the file that were left out
    names_rows: bool = False


def title(contents: Contents) -> str:
    study = contents.solved.study
    dataset, task = study.dataset, study.settings.task
    target = task.target_column(dataset)
    name = dataset.label_name if target is None else dataset.feature_names[target]
    usual = tr("Predicting {name}").format(name=name) if name and task.is_supervised else ""
    return study.annotations.title or usual or tr(task.title)


def sections(contents: Contents) -> list[tuple[str, str]]:
    """Returns the heading and the paragraph of each section."""
    scores = contents.scores
    headline, provenance = heading(scores)
    found = [
        (tr("Data"), sentences(*_data(contents))),
        (tr("Preparation"), sentences(*_preparation(contents))),
        (tr("Model"), sentences(*_model(contents))),
        (
            tr("Scores"),
            sentences(tr("{words}.").format(words=headline), provenance, *remarks(scores)),
        ),
    ]
    return found + [_rows_to_look_at(scores)] * contents.names_rows


def picture_note(contents: Contents) -> str:
    if contents.scores.found.folds is None:
        return ""
    return tr(
        "The model in this picture was trained on all the points, so the picture shows"
        " training results."
    )


def _cut(name: str, length: int = LONGEST_NAME) -> str:
    return name if len(name) <= length else name[: length - 1] + "…"


def _listed(names: Sequence[str], most: int = MOST_NAMES) -> str:
    shown = [_cut(name, LONGEST_NAME + 18) for name in names]  # with room for a count
    words = ("; " if any(", " in name for name in shown) else tr(", ")).join(shown[:most])
    if len(names) <= most:
        return words
    return tr("{names} and {n:,} more").format(names=words, n=len(names) - most)


def _with_rows(name: str, n: int) -> str:
    return trn("{name} ({n:,} row)", "{name} ({n:,} rows)", n).format(name=_cut(name), n=n)


def _data(contents: Contents) -> Iterator[str]:
    trained, found = contents.scores.trained, contents.scores.found
    dataset, rows, task = trained.dataset, trained.preparation.rows, trained.settings.task
    n = len(rows)
    yield trn(
        "The model was trained on {n:,} row.", "The model was trained on {n:,} rows.", n
    ).format(n=n)
    if found.folds is None:
        n = len(found.rows)
        yield trn("There is also {n:,} test row.", "There are also {n:,} test rows.", n).format(n=n)
    if n := contents.skipped:
        yield trn(
            "{n:,} row of the file was skipped.", "{n:,} rows of the file were skipped.", n
        ).format(n=n)
    if (classes := task.classes(dataset)) is not None:
        counts = np.bincount(classes[rows], minlength=len(dataset.class_names))
        pairs = zip(dataset.shown_class_names, counts, strict=True)
        words = tr("The classes, with their numbers of training rows, are {names}.")
        yield words.format(names=_listed([f"“{_cut(name)}” ({count:,})" for name, count in pairs]))
    elif (truth := task.truth(dataset)) is not None:
        words = tr("The target has mean {mean} and standard deviation {spread}.")
        yield words.format(mean=short(truth[rows].mean()), spread=short(truth[rows].std()))
    features = [dataset.feature_names[column] for column in trained.feature_columns]
    words = tr("The {n:,} features are {names}.") if features[1:] else tr("The feature is {names}.")
    yield words.format(n=len(features), names=_listed(features))
    if unused := [column.name for column in contents.columns if column.role == "unused"]:
        yield tr("These columns were not used: {names}.").format(names=_listed(unused))


def _preparation(contents: Contents) -> Iterator[str]:
    trained = contents.scores.trained
    dataset, columns = trained.dataset, trained.feature_columns
    names, types, fitted = dataset.feature_names, dataset.types, trained.preparation.fitted_points
    gaps = np.isnan(fitted).sum(axis=0)
    for has_words, words in (
        (False, tr("Missing values in {names} were filled with the median.")),
        (True, tr("Missing values in {names} were filled with the most frequent value.")),
    ):
        filled = [at for at in columns if gaps[at] and types[at].has_words == has_words]
        if filled:
            counted = [_with_rows(names[at], int(gaps[at])) for at in filled]
            yield words.format(names=_listed(counted, FEW_NAMES))
    if dates := [names[at] for at in columns if types[at].kind is Kind.DATE]:
        yield tr("Dates in {names} were converted to numbers of days.").format(
            names=_listed(dates, FEW_NAMES)
        )
    if categories := [names[at] for at in columns if types[at].has_words]:
        words = tr("Categories in {names} were one-hot encoded, so the model has {n:,} inputs.")
        yield words.format(names=_listed(categories, FEW_NAMES), n=len(trained.preparation.inputs))
    if trained.scaler:
        yield tr("Numeric features were standardised to mean 0 and standard deviation 1.")
    elif trained.preparation.is_number.any():
        yield tr("Numeric features were not standardised.")
    if trained.scaler or categories or gaps[columns].any():
        yield tr(
            "These steps were based only on the training rows, never on the rows being tested."
        )
    if dataset.weights is not None and trained.settings.model_kind.takes_weights:
        yield tr("The rows have weights, which are used in training but not in the scores.")


def _model(contents: Contents) -> Iterator[str]:
    trained, settings = contents.scores.trained, contents.scores.trained.settings
    values = (named_value(each, settings.values[each.name]) for each in settings.parameters)
    parts = (tr(settings.model_kind.title), named_space(settings), *values)
    yield tr("{words}.").format(words=tr(", ").join((*parts, *preparation(contents.solved))))
    yield from _size(trained)


def _size(trained: TrainedModel) -> Iterator[str]:
    if (n := len(trained.machines)) > 1:
        yield tr("The model combines {n:,} binary classifiers.").format(n=n)
    if trained.fits[0].is_sparse:
        n = len(trained.support_vectors)
        yield trn(
            "The model has {n:,} support vector.", "The model has {n:,} support vectors.", n
        ).format(n=n)


def _rows_to_look_at(scores: Assessment) -> tuple[str, str]:
    found = scores.found
    if found.residuals is not None:
        rows = found.rows[np.argsort(-np.abs(found.residuals))[:MOST_NAMES]]
        words = tr("These rows have the largest residuals: {names}.")
    elif found.outliers is not None:
        rows, words = found.outliers, tr("These rows are outliers: {names}.")
    else:
        rows, words = found.mistakes, tr("These rows were misclassified: {names}.")
    names = _listed([found.dataset.row_name(row) for row in rows.tolist()])
    return tr("Rows"), words.format(names=names) if names else tr("There are no rows to check.")
