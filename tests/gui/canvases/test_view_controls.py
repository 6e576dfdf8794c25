from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QComboBox
from sklearn.datasets import load_iris

from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.gui.canvases.view_controls import (
    ComponentChooser,
    PairChooser,
    ScalesSwitch,
    SliceChooser,
)
from kernelstudio.gui.stage.view_area import ViewArea
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import Pair
from kernelstudio.study import Camera, Limits, Study

pytestmark = pytest.mark.usefixtures("synchronous")
LEFT = Qt.MouseButton.LeftButton
IRIS = Dataset(*load_iris(return_X_y=True), ("a", "b", "c"), ("one", "two", "three", "four"))


@pytest.fixture
def opened(qtbot, bench, solved):
    def area_of(study):
        bench.reset(study.fitted())
        area = ViewArea(bench)
        qtbot.addWidget(area)
        area.resize(900, 600)
        area.show()
        qtbot.waitExposed(area)
        solved(bench)
        return area

    return area_of


def choose(qtbot, box, text):
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
    qtbot.keyClick(box.view(), Qt.Key.Key_Return)


def position_of(canvas, index):
    x, y = canvas.view.pixel_positions()[index] / canvas.device_pixel_ratio
    return QPoint(round(x), round(canvas.height() - y))


@pytest.mark.parametrize("study", [Study(), EXAMPLES["lifting-circles"].study()])
def test_a_plain_study_has_none_of_the_controls(opened, study):
    area = opened(study)
    controls = [*area.findChildren(QComboBox), area.findChild(ScalesSwitch)]
    assert not any(control.isVisible() for control in controls)


def test_choosing_two_features_shows_them_and_refits_the_limits(qtbot, bench, opened):
    area = opened(Study(IRIS))
    chooser = area.findChild(SliceChooser)
    assert chooser.across.currentText() == "fitted plane" and not chooser.up.isVisible()
    choose(qtbot, chooser.across, "three")
    choose(qtbot, chooser.up, "four")
    assert bench.study.view.limits == Limits.around(IRIS.points[:, 2:])
    choose(qtbot, chooser.up, "three")
    assert bench.study.slice.names == ("four", "three")
    choose(qtbot, chooser.across, "principal plane")
    assert bench.study.slice.is_mixed and not bench.study.view.slice.wants_a_fit
    assert not bench.history.count()


def test_the_slice_goes_through_one_selected_point_and_stays_there(qtbot, bench, opened):
    area = opened(Study(IRIS))
    through = area.findChild(SliceChooser).through
    assert not through.model().item(1).isEnabled()
    bench.select([60])
    choose(qtbot, through, "through the selected point")
    bench.select([])
    assert bench.study.slice.distances(IRIS.points)[60] == pytest.approx(0, abs=1e-12)
    assert through.currentText() == "through point 61"
    choose(qtbot, through, "through the mean")
    assert bench.study.view.slice.through is None


def test_a_table_of_mixed_units_can_switch_to_equal_scales_and_back(qtbot, bench, opened):
    people = Dataset([(20, 2e4), (60, 9e4)], [0, 1], feature_names=("age", "salary"))
    area = opened(Study(people))
    switch = area.findChild(ScalesSwitch)
    for is_equal in (False, True, False):
        assert switch.isVisible()
        assert switch.isChecked() == bench.study.has_equal_scales == is_equal
        qtbot.mouseClick(switch, LEFT)


def test_pca_offers_its_components(qtbot, bench, opened):
    area = opened(Study(IRIS, Settings("pca", values={"components": 3})))
    choose(qtbot, area.findChild(ComponentChooser), "PC3")
    assert bench.study.view.component == 2


def test_a_pair_chosen_in_one_header_fills_both_views_and_clicks_select_its_rows(
    qtbot, bench, opened, solved
):
    points = [(0, 0), (0, 3), (4, 0), (6, 1), (3, 5), (5, 6.5)]
    three = Dataset(points, [0, 0, 1, 1, 2, 2], ("a", "b", "c"))
    area = opened(Study(three, Settings(space="linear")))
    first, second = area.findChildren(PairChooser)
    choose(qtbot, first, "c vs b")
    solved(bench)
    assert bench.study.view.pair == Pair(1, 2)
    assert second.currentText() == "c vs b"
    for canvas, row in ((area.lifted, 4), (area.support, 5)):
        qtbot.mouseClick(canvas, LEFT, pos=position_of(canvas, row))
        assert list(bench.selection) == [row]
    choose(qtbot, second, "Do not highlight a pair in the original space")
    assert bench.study.view.pair is None


def test_long_names_and_66_pairs_widen_no_pane(opened):
    names = tuple(f"a rather long name, as a spreadsheet may have it, {k}" for k in range(12))
    dataset = Dataset(np.eye(12), np.arange(12), names, names)
    study = Study(dataset, Settings(space="linear"))
    area = opened(
        replace(study, view=replace(study.view, slice=study.view.slice._replace(columns=(0, 1))))
    )
    assert area.findChild(PairChooser).count() == 66
    assert area.width() == 900
    for box in area.findChildren(QComboBox):
        assert not box.isVisible() or box.visibleRegion().boundingRect() == box.rect()


def test_a_planar_picture_leaves_the_camera_alone(qtbot, bench, opened):
    line = Dataset([[-1], [0], [1]], [0, 1, 0])
    area = opened(Study(line, Settings("hard", "parabola")))
    qtbot.keyClick(area.lifted, Qt.Key.Key_Left)
    assert bench.study.view.camera == Camera()


def test_a_narrow_pane_gives_its_controls_a_row_of_their_own(qtbot, opened):
    area = opened(Study(IRIS))
    chooser, title = area.findChild(SliceChooser), area.panes["original"].title
    for width, is_below in ((640, True), (1600, False)):
        area.resize(width, 600)
        qtbot.waitUntil(lambda b=is_below: (top(chooser) > top(title) + 12) == b)


def top(widget):
    return widget.mapTo(widget.window(), QPoint()).y()
