"""What a learner does in each bundled lesson.

A script does one step's task, after a try that misses for each of the step's hints. It then yields
every number of the step's text, question, correct answer, task and conclusion, in that order. Each
number is worked out from what the app shows, or from theory.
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
    """Returns the threshold of the step's condition on this measure."""
    (condition,) = (c for c in you.pane.attempt.step.conditions if c.measure == measure)
    return condition.low if math.isfinite(condition.low) else condition.high


def draw_a_separating_line(you):
    you.drag(you.tool.line.ends[0], (-1.2, -0.9))  # which misses
    for handle, place in enumerate([(-0.7, 0.6), (0.5, -0.7)]):
        you.drag(you.tool.line.ends[handle], place)


def run_cover(you):
    you.press(you.tool.run)
    you.wait(lambda: you.tool.trial.experiment and you.tool.trial.experiment.is_finished)
    return you.tool.trial.experiment


def a_line(you):
    draw_a_separating_line(you)
    yield [len(you.dataset.class_names), 0, you.dataset.labels.max(), you.dataset.labels.min()]

    for point in you.dataset.points[:2]:
        you.drag(point, point + 0.2)
    you.undo()
    you.undo()
    you.drag(you.dataset.points[0], you.dataset.points[you.dataset.labels < 0].mean(axis=0))
    yield []

    total, separable = separable_labellings(you.dataset.points)
    assert total == separable
    you.click((-0.3, -0.3), RIGHT)
    you.drag((-0.3, -0.3), (1, 1))
    yield [len(you.arrival.dataset), len(you.dataset)]


def perceptron(you):
    page = you.open_tab("Step by step")
    you.press(page.player.forward)
    first = you.solved_with(update_limit=1).classifier
    assert first.mistakes.tolist() == [2]
    row = first.multipliers.argmax()
    used = [*you.dataset.points[row], you.dataset.labels[row]]
    yield [0, 0, 0, *used, *first.w, *first.w, first.b]

    you.press(you.open_tab("Step by step").player.to_end)
    updates = you.tool.answer.position
    counts = [len(you.solved_with(update_limit=n + 1).classifier.mistakes) for n in range(updates)]
    yield [np.flatnonzero(np.diff(counts) > 0).item() + 2, updates, *you.fit.w, you.fit.b]

    # The count of updates jumps about from one pixel to the next.
    for place in ((1.5, 1.5), (3.5, 3), (2.7, 2.7), (2.8, 2.8), (2.85, 2.85), (2.9, 2.9)):
        if not you.pane.attempt.is_done:
            you.drag(tuple(you.dataset.points[2]), place)
    nearest = np.linalg.norm(you.dataset.points[:2] - you.dataset.points[2], axis=1).argmin()
    yield [nearest + 1, asked(you, "updates"), you.solution.fact("updates"), 1 / 2, (1 / 2) ** -2]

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

    you.drag((1, 1), (0, 1))
    you.drag((3, 3), (2, 3))
    you.undo()
    you.undo()
    you.drag((4, 3), (5, 5))
    fit = you.arrival.classifier
    yield [*fit.w, fit.b, np.flatnonzero(fit.multipliers == 0).item() + 1]

    you.drag((1, 1), (0.6, 0.6))
    you.drag((0.6, 0.6), (-0.5, -0.5))
    margin, w = you.solution.margin, you.fit.w
    level, product = you.fit.functional_margin.min(), margin * np.linalg.norm(w)
    before = you.arrival
    yield [before.margin, level, asked(you, "margin"), margin, *before.classifier.w, *w, product]


def dual(you):
    table = you.open_tab("Multipliers").table
    for row in (0, 1):
        cell = table.visualRect(table.model().index(row, 1)).center()
        you.qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=cell)
        you.settle()
    weights, points = you.fit.multipliers, you.dataset.points
    assert you.bench.selection.tolist() == [1] and you.dataset.labels[2] == -1
    terms = [weights[0], *points[0], weights[2], *points[2]]
    yield [weights.min(), 2, weights[1], 2, *weights, *terms, *you.fit.w]

    you.delete(you.dataset.points[0])
    you.undo()
    you.press(you.open_tab("Multipliers").remove)
    before = you.arrival.classifier
    assert [*you.fit.w, you.fit.b] == approx([*before.w, before.b])
    yield [len(you.arrival.dataset), np.median(before.multipliers), len(before.support_vectors)]

    you.open_tab("f(x)")
    you.qtbot.mouseMove(you.window.views.original, you.spot((0.3, 0.2)))
    yield [len(you.dataset), np.count_nonzero(you.fit.multipliers), you.fit.multipliers.min()]

    assert you.arrival.witness is not None
    you.choose_space("gaussian")
    assert not len(you.fit.mistakes)
    yield []


def outliers(you):
    stray, points = 29, you.dataset.points
    assert points[you.dataset.labels > 0, 0].argmin() == stray
    you.delete(points[0])
    you.delete(points[1])
    you.undo()
    you.undo()
    you.delete(points[stray])
    hard = you.arrival
    assert you.solution.margin > 2 * hard.margin
    yield [hard.margin, len(points), you.solution.margin]

    you.choose(you.window.kernel_panel.model, "soft")
    assert you.fit.multipliers[stray] == you.value("C") and stray in you.fit.mistakes
    yield [you.value("C"), len(you.fit.mistakes), you.solution.margin]

    you.set("C", 2)
    you.slide("C", Key.Key_PageUp, until=lambda: not len(you.fit.mistakes))
    enough = 10 ** math.ceil(math.log10(hard.classifier.multipliers.max()))
    assert you.solved_with(C=enough).classifier.w == approx(hard.classifier.w)
    assert you.solution.margin < you.arrival.margin
    yield [you.value("C"), you.solution.margin, enough]

    you.slide("C", Key.Key_PageDown, until=lambda: you.fit.multipliers.all())
    assert (you.fit.multipliers == you.value("C")).all()
    yield []


def lifting_xor(you):
    you.choose_space("squared-difference")
    dataset, (*tilt, w), b = you.dataset, you.fit.w, you.fit.b
    assert tilt == approx([0, 0])
    features = you.solution.kernel.features(dataset.points)
    circles, triangles = (set(features[dataset.labels == y, 2]) for y in (1, -1))
    yield [features.shape[1], *circles, *triangles, -b / w]

    lifted = you.window.views.lifted
    for turn in (QPoint(30, 60), QPoint(48, 0), QPoint(0, -60)):
        you.sweep(lifted, lifted.rect().center(), lifted.rect().center() + turn)
    valley = np.subtract(*dataset.points[dataset.labels < 0])
    sight = you.bench.study.view.camera.azimuth - np.degrees(np.arctan2(*valley[::-1]))
    assert abs(np.sin(np.radians(sight))) < 0.02
    crossings = np.count_nonzero(np.diff(you.fit.function(np.linspace((0, 1), (1, 0))) > 0))
    yield [crossings]

    you.key(you.tool.scrubber, Key.Key_PageUp)
    you.key(you.tool.scrubber, Key.Key_End)
    yield [crossings]

    assert you.arrival.witness is not None
    for choice in you.pane.attempt.step.question.choices:
        you.type(you.tool.edit.line, choice.text)
        assert bool(you.solution.margin) == (not choice.why)
    yield [you.solution.margin]


def lifting_circles(you):
    you.choose_space("paraboloid")
    assert not len(you.fit.mistakes)
    yield []

    you.choose_space("normal-density")
    heights = you.solution.kernel.features(you.dataset.points)[:, 2]
    assert you.dataset.labels[heights.argmax()] > 0
    yield [you.dataset.dimension, heights.min(), heights.max(), you.solution.margin]

    you.slide("C", Key.Key_PageUp, until=lambda: not len(you.fit.mistakes))
    yield [you.arrival.settings.C, len(you.arrival.classifier.mistakes), you.value("C")]


def cover(you):
    for corner in [(1, 1), (1, 0)]:
        you.click(corner)
        you.key(you.window.views.original, Key.Key_F)
    total, separable = separable_labellings(you.dataset.points)
    yield [len(you.dataset), total, total - separable, separable, total]

    experiment = run_cover(you)
    counts = separable_labellings(you.dataset.points)
    assert (experiment.tried, experiment.separable(2)) == counts
    count, needed, in_line = experiment.count, max(experiment.needed), you.dataset.dimension + 1
    almost = [needed - 1, experiment.tried - experiment.separable(needed - 1)]
    yield [count, *counts, count, in_line, needed, *almost, needed, count - needed]

    experiment, count = run_cover(you), len(you.dataset)
    even = next(d for d in range(count) if cover_share(count, d) == 1 / 2)
    assert experiment.separable(even) / experiment.tried == approx(1 / 2, abs=0.06)
    odds = 10 ** math.floor(-math.log10(cover_share(count, 2)))
    rare = [math.ceil(odds * cover_share(count, 2)), odds]
    yield [count, *rare, 1 / 2, even, 50, even, even + 1, count / (even + 1)]


def kernel_trick(you):
    def features():
        return you.tool.ways.features.shape[1]

    you.click(you.dataset.points[0])
    you.click(you.dataset.points[3], keys=Qt.KeyboardModifier.ShiftModifier)
    x, z = you.tool.ways.pair
    assert you.tool.ways.product() == approx((x @ z) ** 2)
    yield [(you.solution.kernel.features(x[None])[0, 1] / x.prod()) ** 2]

    at_first = [you.value("coef0"), you.value("degree"), features()]
    you.set("degree", 10)
    degree = you.value("degree")
    assert features() == math.comb(2 + degree, degree)
    inputs = 100
    trillions = math.comb(inputs + degree, degree) // 10**12
    yield [*at_first, degree, features(), degree, features(), inputs, trillions]

    you.key(you.tool.order, Key.Key_PageUp)
    yield []

    you.choose_space("polynomial")
    anywhere = np.random.default_rng(0).normal(size=(9, 2))
    assert you.fit.function(anywhere) == approx(-anywhere.prod(axis=1))
    assert you.solution.kernel == Polynomial(2, 1, 1) and np.ptp(you.fit.multipliers) < 1e-12
    count = you.solution.kernel.features(anywhere).shape[1]
    on_axis = you.fit.function(np.array([[0, 1.7]])).item()
    yield [you.value("degree"), count, you.fit.multipliers[0], you.fit.b, on_axis]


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
    better = figures[3] if figures[5] > figures[2] else figures[0]
    yield [better, figures[0], you.value("gamma"), *figures]

    page = you.open_tab("Choose C and γ")
    you.wait(lambda: page.accuracy_map.is_complete)
    accuracies = page.accuracy_map.scores
    for cell in ((0, 0), page.accuracy_map.best):
        models.click_cell(you, page.canvas, cell)
    assert max(accuracies[-1].max(), accuracies[0, 0]) < accuracies.max() - 0.1
    yield [you.value("C"), you.value("gamma")]

    assert "larger class" in you.window.explanation.words.text()
    you.set("gamma", 0.6)
    you.wait(lambda: you.window.status.suggestions.suggester.is_settled)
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
    features = you.solution.kernel.features(you.dataset.points).shape[1]
    yield [0, linear, len(you.dataset), features, report().rank, report().rank]

    you.choose_space("sigmoid")
    assert you.solution.kernel == replace(you.solution.kernel, gamma=1, coef0=0)
    assert you.solution.margin is None
    yield [len(you.dataset), report().eigenvalues[0]]

    line = you.window.kernel_panel.formula_edit.line
    for choice in you.pane.attempt.step.question.choices:
        you.type(line, choice.text)
        assert (you.solution is None) == (not choice.why)
    yield []

    distance = f"({line.text()})"
    assert report().symmetric and not report().positive_semidefinite
    for choice in you.pane.attempt.step.question.choices:
        you.type(line, choice.text.replace("D", distance).replace("−", "-"))
        assert report().positive_semidefinite == (not choice.why)
    yield []


def smo(you):
    page = you.tool
    you.press(page.player.forward)
    run = page.answer.run
    (step,) = run.steps
    assert run.fit(1).multipliers == approx(you.fit.multipliers)
    places = np.arange(3.0)
    square, linear, _ = np.polyfit(places, run.dual_along(0, places), 2)
    pair, top = [row + 1 for row in step.pair], step.after[0]
    yield [you.fit.coefficients.sum(), *pair, linear, -square, top, top]

    page = you.tool
    you.press(page.player.forward)
    step = page.answer.run.steps[0]
    assert step.after[0] == step.after[1] and len(you.fit.mistakes)
    pair = [row + 1 for row in step.pair]
    yield [step.low, you.value("C"), step.unclipped, *pair, step.after[1], step.high]

    page = you.tool
    you.press(page.player.forward)
    you.sweep(page.history, page.history.rect().center(), page.history.rect().topRight())
    run, fit = page.answer.run, you.fit
    assert (np.diff(run.duals) > 0).all() and (np.diff(run.violations) > 0).any()
    assert run.violations[-1] < STOPPING_VIOLATION and run.last == len(run.steps) + 1
    margins, multipliers = fit.functional_margin, fit.multipliers
    (level,) = {round(m, 6) for m in margins[(multipliers > 0) & (multipliers < fit.bound)]}
    assert (margins[multipliers == 0] >= level).all()
    assert (margins[multipliers == fit.bound] <= level).all()
    yield [multipliers.min(), level, level, level, STOPPING_VIOLATION, len(fit.support_vectors)]


def losses(you):
    page, margins = you.tool, you.fit.functional_margin
    stray = margins.argmin()
    for row in (np.argsort(margins)[1], stray):
        spot = you.spot(page.canvas.sketch.places[row], page.canvas)
        you.qtbot.mouseClick(page.canvas, Qt.MouseButton.LeftButton, pos=spot)
        you.settle()
    corner, beyond = margins[you.fit.multipliers > 0].max(), you.fit.slack[margins > 1.001]
    yield [0, corner, you.fit.slack[stray], corner, beyond.max(), len(you.fit.support_vectors)]

    you.press(you.tool.buttons["squared"])
    squares = (1 - margins) ** 2
    assert squares[margins > 1].sum() > squares.sum() / 2
    yield [0, 1, you.fit.slack.sum(), squares.sum(), 1]

    start = you.dataset.points[you.dataset.points[:, 0].argmax()]
    for end in (start + np.array([0.3, 0]), (-2, 2)):
        you.drag(start, end)
        you.undo()
    you.drag(start, (7, start[1]))
    assert you.fit.w == approx(you.arrival.fit.w) and you.fit.b == approx(you.arrival.fit.b)
    yield []


def representer(you):
    you.key(you.tool.slider, Key.Key_Home)
    you.key(you.tool.slider, Key.Key_End)
    yield [len(you.dataset), you.tool.answer.count, len(you.solution.fit.coefficients)]

    fit = you.solution.fit
    largest = np.abs(fit.coefficients).argmax()
    assert largest == you.dataset.points[:, 1].argmin()
    for row in (4, largest):
        you.click(you.dataset.points[row])
    yield [largest + 1, fit.coefficients[largest], 0]

    you.set("alpha", 0.0005)
    before, after = you.arrival.fit, you.solution.fit
    assert min(after.coefficients.max(), -after.coefficients.min()) > 10 * before.coefficients.max()
    assert np.linalg.norm(after.residuals) < np.linalg.norm(before.residuals)
    yield [you.arrival.settings.values["alpha"], asked(you, "alpha"), you.value("alpha")]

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
