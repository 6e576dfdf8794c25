"""Draws and describes the user's line, and the widest-margin line that it is compared with."""

from typing import NamedTuple

from kernelstudio.explain.notation import decimal, number
from kernelstudio.explain.workings import equation
from kernelstudio.figures.contours.decision_grid import DecisionGrid, Detail
from kernelstudio.figures.original.sketch import (
    Mark,
    PlotArea,
    Sketch,
    Stroke,
    margins,
    regions,
    rings,
)
from kernelstudio.i18n import sentences, tr, trn
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.decision_functions import DecisionFunction, Hyperplane
from kernelstudio.learning.kernels.kernels import Linear
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.qp.problem import TOLERANCE
from kernelstudio.learning.solution import Solution
from kernelstudio.notation import margin_factor
from kernelstudio.tools.perceptron.line.maths import Line, Score

# A fresh line's handles are this share of the picture's shorter side from its middle.
REACH = 0.36
# The two handles stay this share of that side apart.
_LEAST_LENGTH = 0.03
# A linear function is traced exactly on any grid.
_COARSE = Detail(40.0, 100, 16)


class LineComparison(NamedTuple):
    sketch: Sketch
    score: Score
    own_text: str
    svm_text: str


class Handles:
    """Moves a line as it looks on screen, where the two axes may have different scales."""

    def __init__(self, area: PlotArea) -> None:
        self._area = area
        across, up = area.units.tolist()
        self._stretch = float(f"{across / up:.6g}")  # exactly 1 if the scales are equal
        self._middle = complex(area.middle.real, self._stretch * area.middle.imag)
        self._span: float = across * min(area.size)

    def first_line(self, dataset: Dataset) -> Line:
        """Returns a line through the middle of the view that misclassifies some points."""
        half = REACH * self._span
        level = Line(self._middle - half, self._middle + half)
        lines = [level.turned(angle).stretched(1 / self._stretch) for angle in range(15, 360, 30)]
        wrong = [(len(line.score(dataset).mistakes), line) for line in lines]
        return min(wrong, key=lambda each: (not each[0], abs(each[0] - len(dataset) / 3)))[1]

    def in_reach(self, line: Line) -> Line:
        """Returns the same line, with its handles inside the view if the line crosses it."""
        is_shown = self._area.shows(line.tail) and self._area.shows(line.head)
        if is_shown and self._length(line) > 1 / 5:
            return line
        held = line.stretched(self._stretch).held_near(self._middle, REACH * self._span)
        return held.stretched(1 / self._stretch)

    def slid(self, line: Line, shift: complex) -> Line:
        return line.shifted(self._area.nearest(line.middle + shift) - line.middle)

    def turned(self, line: Line, degrees: float) -> Line:
        return line.stretched(self._stretch).turned(degrees).stretched(1 / self._stretch)

    def pulled(self, line: Line, handle: int, shift: complex) -> Line | None:
        """Moves one handle. It returns None if the two come too close to give a direction."""
        ends = [line.tail, line.head]
        ends[handle] = self._area.nearest(ends[handle] + shift)
        pulled = Line(ends[0], ends[1])
        return pulled if self._length(pulled) > _LEAST_LENGTH else None

    def _length(self, line: Line) -> float:
        seen = line.stretched(self._stretch)
        return abs(seen.head - seen.tail) / self._span


def compare(
    dataset: Dataset, area: PlotArea, line: Line, widest: Solution | None
) -> LineComparison:
    """Draws and describes the user's line, and the SVM's line if that has been revealed.

    `widest` is the linear hard-margin solution, or None until it is revealed.
    """
    score = line.score(dataset)
    # Scaled as an SVM's would be, so that f is ±1 on the margins.
    f = Hyperplane(Linear(), line.normal / (score.margin or 1.0), line.ends[0], 0.0)
    sampled = _terrain(f, area)
    strokes = [Stroke(sampled.curve(0), "accent", 1.5, name=tr("your line"))]
    marks = [Mark("mistake", dataset.points[score.mistakes], tr("misclassified"))]
    if score.margin is not None:
        strokes += margins(sampled, "accent")
    if widest and widest.classifier:
        best = _terrain(widest.classifier.function, area)
        strokes += [Stroke(best.curve(0), name=tr("hard-margin SVM")), *margins(best, "ink")]
        marks += rings(widest.dataset, widest.classifier)
    marks.append(Mark("handle", line.ends))
    own_text = _own_text(dataset, score)
    if not len(strokes[0].outline.vertices):
        own_text = tr(
            "Your line is outside the picture. Click in the picture to bring the line back."
        )
    sketch = Sketch(dataset, area, regions(sampled), tuple(strokes), tuple(marks))
    return LineComparison(sketch, score, own_text, _svm_text(widest, score) if widest else "")


def _terrain(function: DecisionFunction, area: PlotArea) -> DecisionGrid:
    return DecisionGrid.of(function, area.window, area.size, _COARSE, 0.0)


def _own_text(dataset: Dataset, score: Score) -> str:
    if not dataset.has_two_classes:
        return tr("Add points of both classes, then try to separate them.")
    if score.margin is not None:
        return tr("Your line separates the classes, with a margin of {margin}.").format(
            margin=number(margin_factor() * score.margin, roots=True)
        )
    count = len(score.mistakes)
    mistakes = trn(
        "Your line misclassifies {count:,} of the {total:,} points.",
        "Your line misclassifies {count:,} of the {total:,} points.",
        count,
    ).format(count=count, total=len(dataset))
    if not len(score.ties):
        return mistakes
    ties = trn(
        "{n:,} point lies exactly on your line, and is predicted as class {name}.",
        "{n:,} points lie exactly on your line, and are predicted as class {name}.",
        len(score.ties),
    )
    return sentences(mistakes, ties.format(n=len(score.ties), name=dataset.class_name(-1)))


def _svm_text(widest: Solution, score: Score) -> str:
    if widest.status is Status.NEEDS_TWO_CLASSES:
        return ""
    if widest.status is Status.NOT_SEPARABLE:
        return tr("These points are not linearly separable, so there is no widest margin.")
    if widest.margin is None:
        return tr(
            "The widest margin is too small to calculate reliably, because of rounding errors."
        )
    margin = number(margin_factor() * widest.margin, roots=True)
    fields = {"margin": margin, "line": f"{equation(widest)} = 0"}
    if score.margin is None:
        return tr(
            "The hard-margin SVM allows no point between its margin lines. It finds the widest"
            " such margin, {margin}.\nIts line is {line}."
        ).format(**fields)
    share = score.margin / widest.margin
    if share >= 1 - TOLERANCE:
        return tr(
            "You found the widest margin, {margin}.\nThe hard-margin SVM's line is {line}."
        ).format(**fields)
    return tr(
        "Your margin is {share}% of the widest margin, {margin}.\nThe hard-margin SVM's line is"
        " {line}."
    ).format(share=decimal(min(round(100 * share, 1), 99.9)), **fields)
