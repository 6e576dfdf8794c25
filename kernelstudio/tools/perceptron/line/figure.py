"""The learner's line, and the widest-margin line that it is compared with."""

from typing import NamedTuple

from kernelstudio.explain.notation import decimal, number
from kernelstudio.explain.workings import equation
from kernelstudio.figures.contours.decision_grid import DecisionGrid, Detail
from kernelstudio.figures.original.sketch import (
    Mark,
    Sight,
    Sketch,
    Stroke,
    margins,
    regions,
    rings,
)
from kernelstudio.i18n import tr, trn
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
# A linear function is traced exactly on any grid.
_COARSE = Detail(40.0, 100, 16)


class LineComparison(NamedTuple):
    sketch: Sketch
    score: Score
    own_text: str
    svm_text: str


def first_line(dataset: Dataset, sight: Sight) -> Line:
    """Through the middle of the picture, and wrong enough to leave something to do."""
    half = REACH * sight.span
    level = Line(sight.centre - half, sight.centre + half)
    lines = [level.turned(degrees) for degrees in range(15, 360, 30)]
    wrong = [(len(line.score(dataset).mistakes), line) for line in lines]
    return min(wrong, key=lambda each: (not each[0], abs(each[0] - len(dataset) / 3)))[1]


def compare(dataset: Dataset, sight: Sight, line: Line, widest: Solution | None) -> LineComparison:
    """`widest` is the linear hard-margin solution, once it is revealed."""
    window, score = sight.window, line.score(dataset)
    # Scaled as an SVM's would be, so that f is ±1 on the margins.
    f = Hyperplane(Linear(), line.normal / (score.margin or 1.0), line.ends[0], 0.0)
    sampled = _terrain(f, sight)
    strokes = [Stroke(sampled.curve(0), "accent", 1.5, name=tr("your line"))]
    marks = [Mark("mistake", dataset.points[score.mistakes], tr("mistake"))]
    if score.margin is not None:
        strokes += margins(sampled, "accent")
    if widest and widest.classifier:
        best = _terrain(widest.classifier.function, sight)
        strokes += [Stroke(best.curve(0), name=tr("SVM")), *margins(best, "ink")]
        marks += rings(widest.dataset, widest.classifier)
    marks.append(Mark("handle", line.ends))
    own_text = _own_text(dataset, score)
    if not len(strokes[0].outline.vertices):
        own_text = tr("Your line lies outside the picture. Click to bring it back.")
    sketch = Sketch(dataset, window, regions(sampled), tuple(strokes), tuple(marks))
    return LineComparison(sketch, score, own_text, _svm_text(widest, score) if widest else "")


def _terrain(function: DecisionFunction, sight: Sight) -> DecisionGrid:
    return DecisionGrid.of(function, *sight, _COARSE, 0.0)


def _own_text(dataset: Dataset, score: Score) -> str:
    if not dataset.has_two_classes:
        return tr("Place points of both classes, then try to separate them.")
    if score.margin is not None:
        return tr("Your line separates the classes, with a margin of {margin}.").format(
            margin=number(margin_factor() * score.margin, roots=True)
        )
    count = len(score.mistakes)
    return trn(
        "Your line makes {count:,} mistake among {total:,} points.",
        "Your line makes {count:,} mistakes among {total:,} points.",
        count,
    ).format(count=count, total=len(dataset))


def _svm_text(widest: Solution, score: Score) -> str:
    if widest.status is Status.NEEDS_TWO_CLASSES:
        return ""
    if widest.status is Status.NOT_SEPARABLE:
        return tr("No line separates these points, so there is no widest margin.")
    if widest.margin is None:
        return tr("The widest margin is too thin for double precision to find.")
    margin = number(margin_factor() * widest.margin, roots=True)
    fields = {"margin": margin, "line": f"{equation(widest)} = 0"}
    if score.margin is None:
        return tr("The widest margin is {margin}.\nIts line is {line}.").format(**fields)
    share = score.margin / widest.margin
    if share >= 1 - TOLERANCE:
        return tr("You found the widest margin, {margin}.\nIts line is {line}.").format(**fields)
    return tr("Yours is {share}% of the widest margin, {margin}.\nIts line is {line}.").format(
        share=decimal(min(round(100 * share, 1), 99.9)), **fields
    )
