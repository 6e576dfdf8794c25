"""What a learner does in the lessons on the other models and on tables, as in `scripts.py`."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, Qt
from pytest import approx

from kernelstudio.gui.canvases.view_controls import ComponentChooser, PairChooser
from kernelstudio.learning.analysis.evaluation import on_test_rows
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.solution import solve
from kernelstudio.lessons.measures import as_shown

Key = Qt.Key


def trained(you):
    you.settle()
    return you.bench.live.solved.trained


def choose_model(you, name):
    you.choose(you.window.kernel_panel.model, name)


def choose_next(you, view, kind):
    box = you.window.views.panes[view].findChild(kind)
    assert box.isVisible()
    you.key(box, Key.Key_Down)


def options(you):
    options = you.window.kernel_panel.options
    if not options.isVisible():
        you.press(you.window.kernel_panel.disclosure)
    return options


def click_cell(you, canvas, cell):
    x, y = canvas.view.to_pixels(np.array(canvas.view.box_of(cell).centre))
    spot = QPoint(round(x), round(canvas.height() - y))
    you.qtbot.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=spot)
    you.settle()


def sparsity(you):
    before, points = you.fit, you.dataset
    assert (before.multipliers[points.labels * before.decision > 1 + 1e-6] == 0).all()
    for row in before.support_vectors:  # so deleting one of these cannot pass for the task
        less = type(points).binary(*(np.delete(a, row, 0) for a in (points.points, points.labels)))
        fit = solve(less, you.solution.settings).fit
        assert (len(fit.support_vectors), as_shown(fit.margin)) != (12, as_shown(before.margin))
    spare = points.points[before.decision.argmax()]
    you.delete(points.points[before.functional_margin.argmin()])
    print(
        len(you.dataset),
        you.pane.attempt.miss,
        you.pane.attempt.is_done,
        you.solution.margin,
    )
    you.delete(spare)
    you.undo()
    you.undo()
    you.delete(spare)
    assert you.fit.function(points.points) == approx(before.decision)
    yield [0, 1, 0, len(before.support_vectors), len(points), len(you.fit.support_vectors)]

    choose_model(you, "logistic")
    assert you.fit.probability(you.fit.decision) == approx(1 / (1 + np.exp(-you.fit.decision)))
    yield [1, len(you.dataset), 0, (you.fit.plot().y > 0).sum(), 0, 1, 1]

    choose_model(you, "least-squares")
    plot = you.fit.plot()
    assert plot.y == approx(2 * (1 - plot.x))
    yield [1, 1, (plot.y < 0).sum(), 0]


def regression(you):
    def support():
        return you.solution.fit.support_vectors

    at_first = len(support())
    you.set("epsilon", 2)
    assert not len(support()) and not np.ptp(you.solution.fit.decision)
    you.set("epsilon", 0.06)
    you.slide("epsilon", Key.Key_PageUp, until=lambda: len(support()) <= 15)
    plot = you.solution.fit.plot()
    assert (np.sign(plot.y) * plot.x)[support()].min() > you.value("epsilon") - 1e-6
    yield [at_first, len(you.dataset), 1, 15, you.value("epsilon"), len(support())]

    you.set("gamma", 1000)
    you.set("gamma", 0.025)
    you.slide("gamma", Key.Key_PageUp, until=lambda: you.solution.fact("rmse") <= 0.16)
    errors = [each.fact("rmse") for each in (you.arrival, you.solution)]
    yield [errors[0], 0.16, you.value("gamma"), errors[1], you.bench.study.preset.values["noise"]]

    choose_model(you, "svr")
    learnt = you.solution.dataset
    assert (learnt.feature_names, learnt.value_name) == (("density",), "sugar content")
    yield [6.8, len(learnt), learnt.values.std(), you.solution.fact("rmse")]


def one_class(you):
    def counts():
        return [you.solution.fact("outliers"), you.solution.fact("support_vectors")]

    count, at_first = len(you.dataset), [you.value("nu"), counts()[0]]
    you.set("nu", 0.5)
    assert counts()[0] <= you.value("nu") * count <= counts()[1]
    nu = you.value("nu")
    yield [count, *at_first, nu, counts()[0], nu, *counts(), count, nu * count]

    strays = np.argsort(you.solution.fit.decision)[:5]
    you.set("nu", 0.14)
    you.slide("nu", Key.Key_PageDown, until=lambda: not counts()[0])
    assert you.solution.fit.decision[strays] == approx(0, abs=1e-6)
    yield [you.value("nu")]

    you.set("gamma", 10)
    fresh = PresetChoice("clouds", {"seed": 1}).dataset().points
    assert (trained(you).predict(fresh) < 0).mean() > 0.3
    on_boundary = (np.abs(you.solution.fit.decision) < 1e-6).sum()
    yield [you.value("nu"), you.arrival.fact("outliers"), you.value("gamma"), on_boundary]


def kernel_pca(you):
    inner = you.dataset.labels > 0
    you.choose_space("gaussian")
    first = you.solution.fit.embedding[:, 0]
    assert abs(np.sign(first) @ you.dataset.labels) == len(first)
    yield []

    choose_next(you, "original", ComponentChooser)
    fit, points = you.solution.fit, you.dataset.points
    second = fit.embedding[:, 1]
    assert len(points) * second.var() == approx(fit.eigenvalues[1])
    across = points @ np.linalg.lstsq(points, second)[0]
    assert (np.sign(across) == np.sign(second)).mean() > 0.85
    assert fit.columns()[you.bench.study.view.component].label in you.page.task.text()
    yield []

    ends = [50, 100]
    for gamma in ends:
        you.set("gamma", gamma)
        fit = you.solution.fit
        assert fit.eigenvalues[0] < 1.1 * fit.eigenvalues[1]
        assert np.ptp(fit.embedding[~inner]) < 0.02 * np.ptp(fit.embedding[inner])
    yield ends


def several_classes(you):
    def tied_votes():
        grid = np.stack(np.meshgrid(*[np.linspace(-3, 3, 60)] * 2), axis=-1).reshape(-1, 2)
        scores = trained(you).scores(trained(you).decision(grid))
        return scores[:, (scores == scores.max(axis=0)).sum(axis=0) > 1]

    choose_next(you, "lifted", PairChooser)
    model = trained(you)
    seen = len(you.solution.dataset)
    yield [2, len(model.machines), *set(you.dataset.class_counts), seen, seen, len(you.dataset)]

    (votes,) = np.unique(tied_votes())
    you.choose(options(you).multiclass, "one-vs-rest")
    assert not tied_votes().size
    yield [votes, 10, 10, math.comb(10, 2)]

    at_first, names = len(trained(you).mistakes), you.dataset.class_names
    tied = trained(you).ties
    second, best = np.sort(trained(you).own_decision[:, tied], axis=0)[-2:]
    assert np.allclose(second, best)
    middle = trained(you).machines[names.index("versicolor")].solution
    assert solve(middle.dataset, replace(middle.settings, model="hard")).witness is not None
    you.choose(options(you).multiclass, "one-vs-one")
    wrong = trained(you).mistakes
    assert names.index("setosa") not in {
        *you.dataset.classes[wrong],
        *trained(you).predicted[wrong],
    }
    yield [len(names), at_first, len(tied), len(wrong)]


def a_real_table(you):
    at_first = len(trained(you).mistakes)
    assert abs(you.fit.w[0]) * np.ptp(you.dataset.points[:, 0]) < 0.01
    you.press(options(you).standardise)
    scaled = you.solution.dataset.points
    yield [scaled.mean(), scaled.std(), at_first, len(trained(you).mistakes)]

    assert you.dataset.feature_names[you.dataset.points.std(axis=0).argmax()] == "petal length (cm)"
    at_first = len(trained(you).mistakes)
    you.press(options(you).standardise)
    assert len(trained(you).mistakes) > at_first
    yield [*you.dataset.points.shape, at_first, len(trained(you).mistakes)]

    page = you.open_tab("Scores")
    you.choose(page.share, 0.2)
    you.choose(page.share, 0.3)
    found = on_test_rows(trained(you))
    share = 100 * len(found.rows) / len(you.dataset)
    yield [len(found.rows), found.correct, share, found.correct, len(found.rows)]

    page, names = you.open_tab("Scores"), you.dataset.class_names
    you.wait(lambda: page.answer)
    view, cell = page.canvas.view, (names.index("virginica"), names.index("versicolor"))
    for each in ((0, 0), cell):
        click_cell(you, page.canvas, view.turned(each))
    assert sorted(you.bench.selection) == page.answer.found.mistakes.tolist()
    yield [page.answer.found.confusion[cell]]

    page = you.open_tab("Choose C and γ")
    you.press(page.compare)
    you.wait(lambda: you.pane.attempt.is_done)
    count = page.accuracy_map.point_count
    best = [round(count * np.nanmax(each.scores)) for each in page.maps.values()]
    assert len(best) > 2 and max(best) - min(best) <= 2
    yield [count]
