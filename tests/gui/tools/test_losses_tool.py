from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.study import Study

LEFT = Qt.MouseButton.LeftButton


def linear(preset):
    return Study.of_preset(PresetChoice(preset)).with_space("linear")


def lines(page, *, faint=False):
    strokes = page.sketchpad.sketch.strokes
    return {each.colour: each.outline.vertices for each in strokes if (each.opacity < 1) == faint}


def test_the_points_sit_on_the_chosen_loss_and_share_the_selection(qtbot, bench, open_tool):
    bench.reset(linear("outlier"))
    page = open_tool("losses", "curves")
    qtbot.mouseClick(page.buttons["logistic"], LEFT, pos=QPoint(8, 8))
    margins, canvas = bench.live.solved.fit.functional_margin, page.canvas
    assert canvas.sketch.places == pytest.approx(np.c_[margins, np.log1p(np.exp(-margins))])
    x, y = canvas.view.pixel_positions()[margins.argmin()]
    qtbot.mouseClick(canvas, LEFT, pos=QPoint(round(x), round(canvas.height() - y)))
    assert list(bench.selection) == [margins.argmin()]
    assert "y·f(x) = −0.573, and its logistic loss is 1.02" in page.text.text()
    assert page.totals["zero-one"].text() == "1"


def test_a_far_point_moves_the_squared_boundary_but_not_the_hinges(bench, open_tool, settle):
    bench.reset(study := linear("blobs"))
    tool = open_tool("losses", "boundaries")
    assert len(lines(tool)) == 4 and not lines(tool, faint=True)
    far = study.dataset.moved([study.dataset.points[:, 0].argmax()], [[9, 1]])
    bench.edit("", replace(bench.study, dataset=far))
    now, before = lines(settle(tool)), lines(tool, faint=True)
    assert now["ink"] == pytest.approx(before["ink"])
    assert np.abs(now["alert"][0] - before["alert"][0]).max() > 0.5
    bench.edit("", bench.study.with_settings(study.settings.with_values(C=5)))
    assert not lines(settle(tool), faint=True)


def test_a_perceptron_that_cannot_converge_is_named_and_not_drawn(bench, open_tool):
    bench.reset(linear("moons"))
    page = open_tool("losses", "boundaries")
    assert len(lines(page)) == 3 and "perceptron: not drawn" in page.text.text()
