"""Misclassified points are counted and marked by their predictions, and a tie is shown."""

import csv
from dataclasses import replace

import numpy as np
import pytest

from kernelstudio.explain.verdict import tie_note, verdict
from kernelstudio.formats.writers.points_csv import points_csv
from kernelstudio.formats.writers.report import Report
from kernelstudio.gui.canvases.tooltips import describe_point
from kernelstudio.gui.panels.point_columns import result_columns
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.settings import Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

ON_BOUNDARY = Dataset(
    [[0, 0], [0, 1], [1, 0.5], [1, 0.5], [2, 0], [2, 1]], [0, 0, 0, 1, 1, 1], ("a", "b")
)
# Three pairs of points. At the last point, of weight 0, each class gets one vote.
TIED_VOTES = Dataset(
    [(0, 0), (0, 3), (4, 0), (6, 1), (3, 5), (5, 6), (2.3, 2.3)],
    [0, 0, 1, 1, 2, 2, 1],
    ("a", "b", "c"),
    weights=[1] * 6 + [0],
)
XOR = Dataset([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1], ("a", "b"))


def solved(dataset):
    return SolvedStudy.of(Study(dataset, Settings("soft", "linear", {"C": 1000})))


@pytest.mark.parametrize(
    ("dataset", "mistakes", "ties", "words"),
    [
        (ON_BOUNDARY, [3], [2, 3], "1 of 6 training points is misclassified · 2 tied points"),
        (TIED_VOTES, [6], [6], "is misclassified (1 with weight 0) · 1 tied point"),
        (XOR, [2, 3], [0, 1, 2, 3], "2 of 4 training points are misclassified · 4 tied points"),
    ],
)
def test_every_place_tells_the_same_story(dataset, mistakes, ties, words):
    answer = solved(dataset)
    assert words in verdict(answer).text

    report = Report(answer.trained)
    wrong = report.predicted != np.array(dataset.class_names)[dataset.classes]
    assert np.flatnonzero(wrong).tolist() == mistakes
    assert (report.mistakes, report.ties.tolist()) == (len(mistakes), ties)

    marks = {column.key: column.cells.values == 0 for column in result_columns(answer)}
    assert np.flatnonzero(marks["mistake"]).tolist() == mistakes
    assert np.flatnonzero(marks["tie"]).tolist() == ties

    tips = [describe_point(answer.study, row, answer) for row in range(len(dataset))]
    assert [row for row, tip in enumerate(tips) if "predicted a (tie)" in tip] == ties

    rows = csv.DictReader(points_csv(dataset, answer.trained).decode("utf-8-sig").splitlines())
    assert [n for n, row in enumerate(rows) if row["tie"] == "1"] == ties


def test_the_note_on_ties_names_the_class_that_gets_them():
    assert tie_note(solved(ON_BOUNDARY).trained).endswith("a tie. They are predicted as class a.")


def test_a_point_of_weight_zero_is_a_mistake_but_does_not_undo_the_separation():
    dataset = replace(ON_BOUNDARY.moved([3], [[-1, 0]]), weights=[1, 1, 1, 0, 1, 1])
    said = verdict(solved(dataset))
    assert said.headline == "Separated"
    assert "1 of 6 training points is misclassified (1 with weight 0)" in said.figures
