"""What a learner does in each bundled lesson.

A script does one step's task, and then yields every number of that step's text, task and
conclusion, in the order written. Each is worked out from what the app shows, or from theory.
"""

import itertools
import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, Qt
from pytest import approx

from kernelstudio.learning.analysis.cross_validation import cross_validated
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.kernels import Polynomial
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve
from kernelstudio.tools.smo.maths import STOPPING_VIOLATION
from tests.gui.lessons import model_scripts as models
from tests.gui.lessons.learner import RIGHT

Key = Qt.Key
LINE = Settings("hard", "linear")


def separable_labellings(points):
    """How many labellings there are, and how many of them a line separates."""
    every = list(itertools.product((-1, 1), repeat=len(points)))
    return len(every), sum(solve(Dataset.binary(points, y), LINE).witness is None for y in every)


def cover_share(count, dimension):
    return sum(math.comb(count - 1, k) for k in range(dimension + 1)) / 2 ** (count - 1)


def asked(you, measure):
    """The threshold that the step really waits for."""
    (condition,) = (c for c in you.pane.attempt.step.conditions if c.measure == measure)
    return condition.low if math.isfinite(condition.low) else condition.high


def draw_a_separating_line(you):
    for handle, place in enumerate([(-0.7, 0.6), (0.5, -0.7)]):
        you.drag(you.tool.line.ends[handle], place)


def run_cover(you):
    you.press(you.tool.run)
    you.wait(lambda: you.tool.trial.experiment and you.tool.trial.experiment.is_finished)
    return you.tool.trial.experiment


def a_line(you):
    draw_a_separating_line(you)
    yield [you.dataset.labels.max(), you.dataset.labels.min()]

    you.drag(you.dataset.points[0], you.dataset.points[you.dataset.labels < 0].mean(axis=0))
    yield []

    total, separable = separable_labellings(you.dataset.points)
    assert total == separable
    you.click((1, 1), RIGHT)
    yield [len(you.arrival.dataset), len(you.dataset)]


def perceptron(you):
    page = you.open_tab("Step by step")
    you.press(page.player.forward)
    first = you.solved_with(update_limit=1).classifier
    assert first.mistakes.tolist() == [2]
    yield [first.multipliers.argmax() + 1, *first.w, first.b]

    you.press(you.open_tab("Step by step").player.to_end)
    yield [you.tool.answer.position, *you.fit.w, you.fit.b]

    # The count of updates jumps about from one pixel to the next.
    for place in (2.7, 2.8, 2.85, 2.9):
        if not you.pane.attempt.is_done:
            you.drag(tuple(you.dataset.points[2]), (place, place))
    nearest = np.linalg.norm(you.dataset.points[:2] - you.dataset.points[2], axis=1).argmin()
    yield [nearest + 1, asked(you, "updates"), you.solution.fact("updates")]

    page = you.open_tab("Step by step")
    while not page.answer.has_cycled:
        you.press(page.player.forward)
    yield []


def widest_margin(you):
    you.open_tab("Random orders")
    yield []

    draw_a_separating_line(you)
    you.press(you.tool.reveal)
    yield [solve(you.dataset, LINE).margin]

    you.drag((4, 3), (5, 5))
    fit = you.arrival.classifier
    yield [*fit.w, fit.b, np.flatnonzero(fit.multipliers == 0).item() + 1]

    you.drag((1, 1), (-0.5, -0.5))
    margin = you.solution.margin
    yield [you.arrival.margin, asked(you, "margin"), margin, margin * np.linalg.norm(you.fit.w)]


def dual(you):
    table = you.open_tab("Points").table
    row = table.visualRect(table.model().index(1, 1)).center()
    you.qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=row)
    weights, points = you.fit.multipliers, you.dataset.points
    assert weights[you.bench.selection].tolist() == [0] and you.dataset.labels[2] == -1
    yield [*weights, weights[0], *points[0], weights[2], *points[2], *you.fit.w]

    you.press(you.open_tab("Points").remove)
    before = you.arrival.classifier
    assert [*you.fit.w, you.fit.b] == approx([*before.w, before.b])
    yield [len(you.arrival.dataset), len(before.support_vectors)]

    you.open_tab("f(x)")
    you.qtbot.mouseMove(you.window.views.original, you.spot((0.3, 0.2)))
    yield []

    assert you.arrival.witness is not None
    you.choose_space("gaussian")
    assert not len(you.fit.mistakes)
    yield []


def outliers(you):
    stray = 29
    you.click(you.dataset.points[stray])
    you.key(you.window.views.original, Key.Key_Delete)
    hard = you.arrival
    yield [hard.margin, you.solution.margin]

    you.choose(you.window.kernel_panel.model, "soft")
    assert you.fit.multipliers[stray] == you.value("C")
    yield [you.value("C"), len(you.fit.mistakes), you.solution.margin]

    you.slide("C", Key.Key_PageUp, until=lambda: not len(you.fit.mistakes))
    enough = 10 ** math.ceil(math.log10(hard.classifier.multipliers.max()))
    assert you.solved_with(C=enough).classifier.w == approx(hard.classifier.w)
    yield [you.value("C"), you.solution.margin, enough]

    you.slide("C", Key.Key_PageDown, until=lambda: you.fit.multipliers.all())
    assert (you.fit.multipliers == you.value("C")).all()
    yield []


def lifting_xor(you):
    you.choose_space("squared-difference")
    dataset, (*tilt, w), b = you.dataset, you.fit.w, you.fit.b
    assert tilt == approx([0, 0])
    common = (you.arrival.witness * (dataset.labels > 0)) @ dataset.points
    heights = you.solution.kernel.features(dataset.points)[:, 2]
    yield [*common, *{*heights[dataset.labels > 0]}, *{*heights[dataset.labels < 0]}, -b / w]

    middle = you.window.views.lifted.rect().center()
    you.sweep(you.window.views.lifted, middle, middle + QPoint(-40, 0))
    crossings = np.count_nonzero(np.diff(you.fit.function(np.linspace((0, 1), (1, 0))) > 0))
    yield [crossings]

    you.key(you.tool.scrubber, Key.Key_End)
    yield [crossings]

    assert you.arrival.witness is not None
    for formula in ("sin(3*x1*x2)", "abs(x1 - x2)"):
        you.type(you.tool.edit.line, formula)
        assert you.solution.margin
    yield [you.solution.margin]


def lifting_circles(you):
    you.choose_space("paraboloid")
    assert not len(you.fit.mistakes)
    yield []

    you.choose_space("normal-density")
    heights = you.solution.kernel.features(you.dataset.points)[:, 2]
    assert you.dataset.labels[heights.argmax()] > 0
    yield [heights.min(), heights.max(), you.solution.margin]

    you.slide("C", Key.Key_PageUp, until=lambda: not len(you.fit.mistakes))
    yield [you.arrival.settings.C, len(you.arrival.classifier.mistakes), you.value("C")]


def cover(you):
    for corner in [(1, 1), (1, 0)]:
        you.click(corner)
        you.key(you.window.views.original, Key.Key_F)
    yield list(separable_labellings(you.dataset.points))

    experiment = run_cover(you)
    assert (experiment.tried, experiment.separable(2)) == separable_labellings(you.dataset.points)
    in_line = you.dataset.points.shape[1] + 1
    yield [
        experiment.count,
        experiment.tried,
        experiment.separable(2),
        in_line,
        max(experiment.needed),
    ]

    experiment, count = run_cover(you), len(you.dataset)
    even = next(d for d in range(count) if cover_share(count, d) == 1 / 2)
    assert experiment.separable(even) / experiment.tried == approx(1 / 2, abs=0.06)
    odds = 10 ** math.floor(-math.log10(cover_share(count, 2)))
    yield [count, math.ceil(odds * cover_share(count, 2)), odds, even, count / (even + 1)]


def kernel_trick(you):
    def features():
        return you.tool.ways.features.shape[1]

    you.click(you.dataset.points[0])
    you.click(you.dataset.points[3], keys=Qt.KeyboardModifier.ShiftModifier)
    x, z = you.tool.ways.pair
    assert you.tool.ways.product() == approx((x @ z) ** 2)
    yield [len(you.bench.selection), features()]

    at_first = [you.value("coef0"), features(), you.value("degree")]
    you.set("degree", 10)
    degree = you.value("degree")
    assert features() == math.comb(2 + degree, degree)
    inputs = 100
    trillions = math.comb(inputs + degree, degree) // 10**12
    yield [*at_first, degree, features(), inputs, trillions]

    you.key(you.tool.order, Key.Key_PageUp)
    yield []

    you.choose_space("polynomial")
    anywhere = np.random.default_rng(0).normal(size=(9, 2))
    assert you.fit.function(anywhere) == approx(-anywhere.prod(axis=1))
    assert you.solution.kernel == Polynomial(2, 1, 1) and np.ptp(you.fit.multipliers) < 1e-12
    yield [you.fit.multipliers[0], you.fit.b, you.solution.kernel.features(anywhere).shape[1]]


def overfitting(you):
    you.slide("gamma", Key.Key_PageUp, until=lambda: not len(you.fit.mistakes))
    mistakes = len(you.arrival.classifier.mistakes)
    yield [you.arrival.settings.values["gamma"], mistakes, len(you.fit.support_vectors)]

    you.set("gamma", 1)
    area, figures = you.window.views.grid.area, []
    for solution, heading in zip((you.arrival, you.solution), area.headings, strict=True):
        right = 100 * (1 - len(solution.classifier.mistakes) / len(you.dataset))
        held_out = 100 * cross_validated(you.dataset, solution.settings).accuracy
        scores = f"accuracy {right:.0f}% in training, {held_out:.0f}% cross-validated"
        assert heading.result.text().startswith(scores)
        figures += [solution.settings.values["gamma"], right, held_out]
    yield [figures[0], you.value("gamma"), *figures]

    page = you.open_tab("Choose C and γ")
    you.wait(lambda: page.accuracy_map.is_complete)
    view, accuracies = page.canvas.view, page.accuracy_map.scores
    x, y = view.to_pixels(np.array(view.box_of(page.accuracy_map.best).centre))
    spot = QPoint(round(x), round(page.canvas.height() - y))
    you.qtbot.mouseClick(page.canvas, Qt.MouseButton.LeftButton, pos=spot)
    assert max(accuracies[-1].max(), accuracies[0, 0]) < accuracies.max() - 0.1
    yield [you.value("C"), you.value("gamma")]

    assert "larger class" in you.window.explanation.words.text()
    you.press(you.window.status.suggestions.buttons[0])
    before, count = you.arrival, len(you.dataset)
    assert (before.classifier.decision < 0).all()
    right = count - len(before.classifier.mistakes)
    yield [before.settings.values["gamma"], before.settings.C, right, count, asked(you, "mistakes")]


def what_makes_a_kernel(you):
    def report():
        you.wait(lambda: you.tool.inspection.kernel == you.solution.kernel)
        return you.tool.inspection.report

    linear = report().rank
    you.choose_space("polynomial")
    assert report().positive_semidefinite
    assert report().rank == you.solution.kernel.features(you.dataset.points).shape[1]
    yield [linear, report().rank]

    you.choose_space("sigmoid")
    assert you.solution.kernel == replace(you.solution.kernel, gamma=1, coef0=0)
    yield [len(you.dataset), report().eigenvalues[0]]

    line = you.window.kernel_panel.formula_edit.line
    you.type(line, "x1*z2")
    assert you.solution is None
    yield []

    assert report().symmetric and not report().positive_semidefinite
    you.type(line, f"exp(-({line.text()}))")
    yield []


def smo(you):
    page = you.tool
    you.press(page.player.forward)
    (step,) = page.answer.run.steps
    first, second = you.dataset.points[list(step.pair)]
    assert step.eta == approx(((first - second) ** 2).sum())
    assert page.answer.run.fit(1).multipliers == approx(you.fit.multipliers)
    yield [you.fit.coefficients.sum(), step.errors[1] - step.errors[0], step.eta, step.after[0]]

    page = you.tool
    you.press(page.player.forward)
    step = page.answer.run.steps[0]
    assert step.after[1] == step.high == you.value("C") and you.fit.slack.any()
    yield [step.low, step.unclipped, step.high]

    page = you.tool
    you.sweep(page.history, page.history.rect().center(), page.history.rect().topRight())
    run, fit = page.answer.run, you.fit
    assert (np.diff(run.duals) > 0).all() and (np.diff(run.violations) > 0).any()
    assert run.violations[-1] < STOPPING_VIOLATION and run.last == len(run.steps) + 1
    margins, multipliers = fit.functional_margin, fit.multipliers
    (level,) = {round(m, 6) for m in margins[(multipliers > 0) & (multipliers < fit.bound)]}
    assert (margins[multipliers == 0] >= level).all()
    assert (margins[multipliers == fit.bound] <= level).all()
    yield [level, multipliers.min(), level, level, STOPPING_VIOLATION, len(fit.support_vectors)]


def losses(you):
    page, margins = you.tool, you.fit.functional_margin
    stray = margins.argmin()
    spot = you.spot(page.canvas.sketch.places[stray], page.canvas)
    you.qtbot.mouseClick(page.canvas, Qt.MouseButton.LeftButton, pos=spot)
    corner, beyond = margins[you.fit.multipliers > 0].max(), you.fit.multipliers[margins > 1.001]
    yield [0, corner, you.fit.slack[stray], corner, beyond.max(), len(you.fit.support_vectors)]

    you.press(you.tool.buttons["squared"])
    squares = (1 - margins) ** 2
    assert squares[margins > 1].sum() > squares.sum() / 2
    yield [you.fit.slack.sum(), squares.sum()]

    start = you.dataset.points[you.dataset.points[:, 0].argmax()]
    you.drag(start, (7, start[1]))
    assert you.fit.w == approx(you.arrival.fit.w) and you.fit.b == approx(you.arrival.fit.b)
    yield []


def representer(you):
    you.key(you.tool.slider, Key.Key_Home)
    you.key(you.tool.slider, Key.Key_End)
    yield [len(you.dataset), you.tool.answer.count]

    fit = you.solution.fit
    largest = np.abs(fit.coefficients).argmax()
    you.click(you.dataset.points[largest])
    yield [fit.residuals[largest], you.value("alpha"), fit.coefficients[largest]]

    you.set("alpha", 0.001)
    yield [asked(you, "alpha"), you.value("alpha"), round(you.solution.fit.coefficients.max())]

    you.choose(you.window.kernel_panel.model, "svr")
    fit = you.solution.fit
    inside = np.abs(fit.residuals) < 0.999 * you.value("epsilon")
    yield [you.tool.answer.count, np.abs(fit.coefficients[inside]).max()]


SCRIPTS = (
    *(a_line, perceptron, widest_margin, dual, outliers, lifting_xor, lifting_circles),
    *(cover, kernel_trick, overfitting, what_makes_a_kernel),
    *(losses, smo, models.sparsity, models.regression, representer),
    *(models.one_class, models.kernel_pca, models.several_classes, models.a_real_table),
)
