"""An evaluation in words and as a table of counts."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kernelstudio.i18n import sentences, tr, trn
from kernelstudio.learning.analysis.assessment import Assessment, Standing
from kernelstudio.learning.analysis.evaluation import Evaluation
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.tasks import Task
from kernelstudio.numerals import MINUS, short


class Tally(NamedTuple):
    """The evaluated points, counted by their own class and by the model's answer."""

    row_names: tuple[str, ...]
    column_names: tuple[str, ...]
    row_title: str
    column_title: str
    rates: dict[str, Floats]  # by their titles, shares with an entry for each row
    rows: Indices  # of each point
    columns: Indices  # of each point, or −1 if it has no answer
    is_judged: bool  # whether the diagonal is right, and the other cells are wrong

    def members(self, row: int, column: int) -> Indices:
        """The indices, among the evaluated points, of the points in one cell."""
        return np.flatnonzero((self.rows == row) & (self.columns == column))


def tally(found: Evaluation) -> Tally | None:
    """The confusion matrix, or the counts of inliers and outliers. None for a regression."""
    classes, names = found.dataset.classes, found.dataset.shown_class_names
    if found.confusion is not None and classes is not None:
        columns = np.nan_to_num(found.predicted, nan=-1).astype(np.intp)
        titles = tr("true class"), tr("predicted class")
        rates = class_rates(found)
        return Tally(names, names, *titles, rates, classes[found.rows], columns, is_judged=True)
    if found.outliers is None:
        return None
    columns = np.where(np.isnan(found.predicted), -1, found.predicted < 0)
    rows, title = np.zeros(len(columns), dtype=np.intp), ""
    if classes is not None and found.dataset.has_two_classes:
        present, rows = np.unique(classes[found.rows], return_inverse=True)
        names, title = tuple(names[index] for index in present), tr("true class")
    else:
        names = (tr("all"),)
    answers, shares = (tr("inliers"), tr("outliers")), np.bincount(rows, columns == 1)
    rates = {tr("outlier rate"): shares / np.bincount(rows)}
    return Tally(names, answers, title, "", rates, rows, columns, is_judged=False)


def class_rates(found: Evaluation) -> dict[str, Floats]:
    rates = {tr("recall"): found.recalls, tr("precision"): found.precisions, "F1": found.f1_scores}
    return {title: shares for title, shares in rates.items() if shares is not None}


def headline(found: Evaluation) -> str:
    count = len(found.rows)
    if found.rmse is not None:
        if found.unanswered:
            return tr("No RMS error, because some points have no prediction")
        return tr("RMS error {error}").format(error=short(found.rmse))
    if found.outliers is not None:
        part, words = len(found.outliers), tr("{share}% outliers ({part:,} of {count:,})")
    else:
        part, words = found.correct or 0, tr("{share}% accuracy ({part:,} of {count:,})")
    return words.format(share=percentage(part / count), part=part, count=count)


def percentage(share: float) -> str:
    """A share as a percentage with one decimal place. Only a share of 1 is written as 100."""
    return short(100 if share == 1 else min(round(100 * share, 1), 99.9))


def score_words(score: float, task: Task) -> str:
    if task.has_target:
        return tr("RMS error {error}").format(error=short(score))
    return tr("{share}% accuracy").format(share=percentage(score))


def bare_score(score: float, task: Task) -> str:
    return short(score) if task.has_target else f"{percentage(score)}%"


def expectation(count: int, estimate: float | None, task: Task) -> str:
    """Words that say what result to expect on new points, after a search of `count` settings."""
    if estimate is None:
        return tr("The best result is too optimistic, because it was chosen from many results.")
    return trn(
        "Only {n:,} setting was tried. On new points, expect {score}.",
        "The best of {n:,} results tends to be too optimistic. With the best settings, expect"
        " {score} on new points.",
        count,
    ).format(n=count, score=score_words(estimate, task))


def heading(scores: Assessment) -> tuple[str, str]:
    """The result to show as a heading, and a sentence on how it was measured."""
    found, search = scores.found, scores.search
    if search and (estimate := scores.estimate) is not None:
        words = trn(
            "This estimate is corrected for choosing the best of {n:,} setting.",
            "This estimate is corrected for choosing the best of {n:,} settings.",
            search.count,
        )
        expected = tr("Expect {score} on new points").format(
            score=score_words(estimate, found.task)
        )
        return expected, words.format(n=search.count)
    return headline(found), provenance(scores)


def remarks(scores: Assessment) -> Iterator[str]:
    """Sentences that help to judge the score, with the most important first."""
    found, task = scores.found, scores.found.task
    if note := search_note(scores):
        yield note
    if (baseline := found.baseline) is not None and found.guess is not None:
        name = task.answer_names(found.dataset).get(found.guess)
        words = (
            tr("Always predicting the mean would give an RMS error of {score}.")
            if name is None
            else tr("Always predicting “{name}” would give {score} accuracy.")
        )
        yield words.format(name=name, score=bare_score(baseline, task))
    if (score := scores.training.score) is not None:
        words = (
            tr(
                "This model has an RMS error of {score} on its own training points, which is"
                " an easier test."
            )
            if task.has_target
            else tr(
                "This model has {score} accuracy on its own training points, which is an"
                " easier test."
            )
        )
        yield words.format(score=bare_score(score, task))
    if (folds := found.fold_scores) is not None and np.isfinite(folds).all():
        low, high = bare_score(folds.min(), task), bare_score(folds.max(), task)
        if low == high:
            yield tr("Every fold gives {score}.").format(score=score_words(folds.min(), task))
        else:
            yield tr("The results of the folds range from {low} to {high}.").format(
                low=low, high=high
            )
    if found.auc is not None:
        yield tr("The area under the ROC curve is {area}.").format(area=decimals(found.auc))
    if found.r2 is not None and np.isfinite(found.r2):
        yield tr("R² is {value}.").format(value=decimals(found.r2))


def decimals(value: float) -> str:
    """A value with three decimal places. A value below 1 is never rounded up to 1."""
    return f"{value if value == 1 else min(value, 0.999):.3f}".replace("-", MINUS)


def scored_on(scores: Assessment) -> str:
    """A few words that say which points a chart shows, such as "on test points"."""
    if scores.standing.has_won:
        return tr("on the points used in the search")
    return tr("on test points") if scores.found.folds is None else tr("cross-validated")


def marked_if_searched(words: str, scores: Assessment) -> str:
    """Adds a short warning to a score that won a search, where `search_note` has no room."""
    return (
        tr("{score} (best in a search)").format(score=words) if scores.standing.has_won else words
    )


def search_note(scores: Assessment) -> str:
    """A sentence that says whether the scored points were used to choose the settings."""
    found = scores.found
    match scores.standing:
        case Standing.UNTOUCHED:
            return tr("A search chose these settings, and it did not use the test points.")
        case Standing.CORRECTED:
            words = (
                tr(
                    "The test points were used to choose these settings, so they are no longer a"
                    " fair test. Their result, {score}, and the other results here are too"
                    " optimistic."
                )
                if found.folds is None
                else tr(
                    "A search chose these settings on the same points. Its best result, {score},"
                    " and the other results here are too optimistic."
                )
            )
            return words.format(score=headline(found))
        case Standing.FLATTERING:
            return tr(
                "The search that chose these settings may have used these points, so the result"
                " may be too optimistic. Test on new points, or search again."
            )
        case Standing.SEARCHED:
            return tr(
                "If you chose these settings because of an earlier search, this result is too"
                " optimistic."
            )
    return ""


def provenance(scores: Assessment) -> str:
    """A sentence that says which points the score was measured on."""
    found, folds = scores.found, scores.found.fold_count
    n = len(found.rows)
    if scores.standing.has_won:
        words = tr("A search chose these settings, so this is not a fair test.")
    elif folds is None:
        words = trn(
            "Measured on {n:,} test point that was not used in training.",
            "Measured on {n:,} test points that were not used in training.",
            n,
        ).format(n=n)
    else:
        words = tr("Cross-validated on {n:,} points in {folds:,} folds.").format(n=n, folds=folds)
    if n := found.unanswered:
        missing = trn("{n:,} point has no prediction.", "{n:,} points have no prediction.", n)
        return sentences(words, missing.format(n=n))
    return words
