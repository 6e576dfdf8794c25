from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from kernelstudio.figures.export.printout import PainterPrintout, finished
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import Pair
from kernelstudio.study import FigureOptions, Study, ViewOptions
from kernelstudio.tools.bumps.page import BumpsTool
from tests.learning.problems import rows_on


def study_of(preset, model, space="gaussian", **settings):
    return Study.of_preset(PresetChoice(preset)).with_settings(Settings(model, space, **settings))


@pytest.fixture
def opened(qtbot, bench, settle):
    tool = BumpsTool(bench)
    qtbot.addWidget(tool)
    tool.resize(400, 600)
    tool.show()

    def open_on(study):
        bench.reset(study)
        settle(tool)
        return tool

    return open_on


def drawn(page, name):
    """The places along the line, and a row of heights for each curve of that name."""
    strokes = page.line.sketch.strokes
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
    page, (xs, terms) = tool.page, drawn(tool.page, "term")
    rows = rows_on(study.slice, np.c_[xs, 0 * xs + page.bumps.height])
    f = bench.live.solved.trained.decision(rows)[machine]
    assert terms.sum(0) + drawn(page, "b")[1].sum(0) == pytest.approx(f, abs=1e-6)
    assert drawn(page, "sum")[1][0] == pytest.approx(f, abs=1e-6)
    assert page.plane.isVisible() == (len(bench.live.solved.trained.feature_columns) > 1)
    finished(PainterPrintout(tool.exported(), FigureOptions())).draw_without_rendering()


def test_the_component_in_view_is_the_one_added_up(bench, opened):
    page = opened(replace(study_of("xor", "pca"), view=ViewOptions(component=1))).page
    xs, (total,) = drawn(page, "sum")
    second = bench.live.solved.fit.functions[1]
    assert total == pytest.approx(second(np.c_[xs, 0 * xs + page.bumps.height]))


def test_the_slider_adds_the_largest_term_first(qtbot, bench, opened, settle):
    tool = opened(study_of("curve", "ridge"))
    qtbot.keyClick(tool.page.slider, Qt.Key.Key_Home)
    qtbot.keyClick(tool.page.slider, Qt.Key.Key_Right)
    (xs, (total,)), fit = drawn(settle(tool), "sum"), bench.live.solved.fit
    i = np.abs(fit.coefficients).argmax()
    assert total == pytest.approx(
        fit.coefficients[i] * np.exp(-((xs - fit.dataset.points[i]) ** 2))
    )
    assert "1 of the 60 terms" in tool.page.text.text()


def test_a_click_on_a_point_runs_the_line_through_its_term(qtbot, bench, opened, settle):
    tool = opened(study_of("xor", "soft"))
    plane, c = tool.page.plane, bench.live.solved.fit.coefficients
    for index in (0, 3):
        x, y = plane.view.pixel_positions()[index]
        spot = QPoint(round(x), round(plane.height() - y))
        qtbot.mouseClick(plane, Qt.MouseButton.LeftButton, pos=spot)
        _, (term,) = drawn(settle(tool), "selected")
        assert list(bench.selection) == [index]
        assert term[np.abs(term).argmax()] == pytest.approx(c[index])


def test_without_an_answer_no_terms_are_left_up(opened):
    opened(study_of("xor", "hard"))
    page = opened(study_of("xor", "hard", "linear")).page
    assert not page.line.sketch.strokes and page.plane.isHidden() and not page.slider.isEnabled()


def test_opening_the_same_study_again_brings_the_terms_back(opened):
    opened(study := study_of("xor", "hard"))
    assert opened(study).page.bumps.count == 4
