"""An evaluation in words and as a table of counts."""

from typing import NamedTuple

import numpy as np

from kernelstudio.i18n import sentences, tr, trn
from kernelstudio.learning.analysis.evaluation import Evaluation
from kernelstudio.learning.arrays import Indices
from kernelstudio.numerals import short


class Tally(NamedTuple):
    """The evaluated points, counted by their own class and by the model's answer."""

    row_names: tuple[str, ...]
    column_names: tuple[str, ...]
    row_title: str
    column_title: str
    rate_title: str  # of each row's share in the column `rated`
    rated: tuple[int, ...]
    rows: Indices  # of each point
    columns: Indices  # of each point, or −1 if it has no answer
    is_judged: bool  # whether the rated columns are right, and the others wrong

    def members(self, row: int, column: int) -> Indices:
        """Their places among the evaluated points."""
        return np.flatnonzero((self.rows == row) & (self.columns == column))


def tally(found: Evaluation) -> Tally | None:
    """The confusion matrix, or who is inside a region. None for a regression."""
    classes, names = found.dataset.classes, found.dataset.shown_class_names
    if found.confusion is not None and classes is not None:
        columns = np.nan_to_num(found.predicted, nan=-1).astype(np.intp)
        titles = tr("true class"), tr("predicted class"), tr("recall")
        rated = tuple(range(len(names)))
        return Tally(names, names, *titles, rated, classes[found.rows], columns, is_judged=True)
    if found.outliers is None:
        return None
    columns = np.where(np.isnan(found.predicted), -1, found.predicted < 0)
    rows, title = np.zeros(len(columns), dtype=np.intp), ""
    if classes is not None and found.dataset.has_two_classes:
        present, rows = np.unique(classes[found.rows], return_inverse=True)
        names, title = tuple(names[index] for index in present), tr("true class")
    else:
        names = (tr("all"),)
    answers, rated = (tr("inliers"), tr("outliers")), (1,) * len(names)
    return Tally(names, answers, title, "", tr("share"), rated, rows, columns, is_judged=False)


def headline(found: Evaluation) -> str:
    count = len(found.rows)
    if found.rmse is not None:
        if found.unanswered:
            return tr("No RMS error, as some points have no prediction")
        return tr("RMS error {error}").format(error=short(found.rmse))
    if found.outliers is not None:
        part, words = len(found.outliers), tr("{share}% outside: {part:,} of {count:,}")
    else:
        part, words = found.correct or 0, tr("{share}% right: {part:,} of {count:,}")
    # Only all of the points read as 100%.
    share = 100 if part == count else min(round(100 * part / count, 1), 99.9)
    return words.format(share=short(share), part=part, count=count)


def provenance(found: Evaluation, folds: int | None) -> str:
    """Which points were judged. `folds` is None for test rows."""
    n = len(found.rows)
    if folds is None:
        words = trn(
            "On {n:,} test point, never trained on.", "On {n:,} test points, never trained on.", n
        ).format(n=n)
    else:
        words = tr("Cross-validated on {n:,} points in {folds:,} folds.").format(n=n, folds=folds)
    if n := found.unanswered:
        missing = trn("{n:,} has no prediction.", "{n:,} have no prediction.", n)
        return sentences(words, missing.format(n=n))
    return words
