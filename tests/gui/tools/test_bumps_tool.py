from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from kernelstudio.figures.export.printout import PainterPrintout, finished
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import Pair
from kernelstudio.study import FigureOptions, Study, ViewOptions
from tests.gui.tools.hand import click, drag
from tests.learning.problems import rows_on


def study_of(preset, model, space="gaussian", **settings):
    return Study.of_preset(PresetChoice(preset)).with_settings(Settings(model, space, **settings))


@pytest.fixture
def opened(bench, open_tool):
    def open_on(study):
        bench.reset(study)
        return open_tool("bumps")

    return open_on


def drawn(page, name):
    """Returns the x values, and a row of heights for each curve with this name."""
    strokes = page.graph.sketch.strokes
    xs = next(each for each in strokes if each.name == "sum").outline.vertices[:, 0]
    heights = [each.outline.vertices[:, 1] for each in strokes if each.name == name]
    return xs, np.concatenate([[], *heights]).reshape(-1, len(xs))


@pytest.mark.parametrize(
    ("study", "machine"),
    [
        (study_of("xor", "hard", "product"), 0),
        (study_of("number-line", "logistic", "parabola"), 0),
        (study_of("curve", "ridge", standardise=True), 0),
        (study_of("clouds", "one-class"), 0),
        (study_of("iris", "svr", "laplacian", standardise=True), 0),
        (replace(study_of("iris", "soft"), view=ViewOptions(pair=Pair(1, 2))), 2),
    ],
)
def test_the_curves_drawn_add_up_to_the_models_own_answer(bench, opened, study, machine):
    tool = opened(study)
    page, (xs, terms) = tool, drawn(tool, "term")
    rows = rows_on(study.slice, np.c_[xs, 0 * xs + page.answer.height])
    f = bench.live.solved.trained.decision(rows)[machine]
    assert terms.sum(0) + drawn(page, "b")[1].sum(0) == pytest.approx(f, abs=1e-6)
    assert drawn(page, "sum")[1][0] == pytest.approx(f, abs=1e-6)
    has_plane = len(bench.live.solved.trained.feature_columns) > 1
    misleads = study.settings.model == "svr"  # its principal plane hides too much of f
    assert (page.sketchpad.sketch.shading is not None) == (has_plane and not misleads)
    assert ("would be misleading" in page.answer.text) == misleads
    finished(PainterPrintout(tool.exported(), FigureOptions())).draw_without_rendering()


def test_the_component_in_view_is_the_one_added_up(bench, opened):
    page = opened(replace(study_of("xor", "pca"), view=ViewOptions(component=1)))
    xs, (total,) = drawn(page, "sum")
    second = bench.live.solved.fit.functions[1]
    assert total == pytest.approx(second(np.c_[xs, 0 * xs + page.answer.height]))


def test_the_slider_adds_the_largest_term_first(qtbot, bench, opened, settle):
    tool = opened(study_of("curve", "ridge"))
    qtbot.keyClick(tool.slider, Qt.Key.Key_Home)
    qtbot.keyClick(tool.slider, Qt.Key.Key_Right)
    (xs, (total,)), fit = drawn(settle(tool), "sum"), bench.live.solved.fit
    i = np.abs(fit.coefficients).argmax()
    assert total == pytest.approx(
        fit.coefficients[i] * np.exp(-((xs - fit.dataset.points[i]) ** 2))
    )
    assert "1 of the 60 terms" in tool.text.text()


def test_a_click_on_a_point_runs_the_line_through_its_term(qtbot, bench, opened, settle):
    page = opened(study := study_of("xor", "soft"))
    c = bench.live.solved.fit.coefficients
    for index in (0, 3):
        click(qtbot, page, study.dataset.points[index])
        _, (term,) = drawn(settle(page), "selected point's term")
        assert list(bench.selection) == [index]
        assert term[np.abs(term).argmax()] == pytest.approx(c[index])


def test_the_mouse_and_the_arrows_move_the_dotted_line_and_no_point(qtbot, bench, opened, settle):
    page = opened(study := study_of("xor", "soft"))
    drag(qtbot, page, (0.5, 0.5), (0.5, 0.3))
    assert (height := settle(page).answer.height) == pytest.approx(0.3, abs=0.01)
    qtbot.keyClick(page.sketchpad.canvas, Qt.Key.Key_Up)
    assert settle(page).answer.height > height and bench.study.dataset == study.dataset


@pytest.mark.parametrize(("rise", "has_graph"), [(0, False), (100, True)])
def test_a_regressions_terms_stand_in_the_view_unless_they_are_out_of_sight(
    opened, rise, has_graph
):
    study = study_of("curve", "svr")
    page = opened(
        study.with_dataset(replace(study.dataset, points=np.add(study.dataset.points, (0, rise))))
    )
    assert {"term", "sum"} <= {stroke.name for stroke in page.sketchpad.sketch.strokes}
    assert page.graph.isVisible() == has_graph


def test_without_an_answer_no_terms_are_left_up(opened):
    opened(study_of("xor", "hard"))
    page = opened(study_of("xor", "hard", "linear"))
    assert page.sketchpad.sketch is None and not page.graph.isVisible() and page.notice.isVisible()


def test_opening_the_same_study_again_brings_the_terms_back(opened):
    opened(study := study_of("xor", "hard"))
    assert opened(study).answer.count == 4
