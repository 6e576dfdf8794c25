from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.gui.canvases.lifted_canvas import LiftedCanvas
from kernelstudio.study import Camera

pytestmark = pytest.mark.usefixtures("synchronous")
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def open_canvas(qtbot, bench, solved):
    def opened():
        canvas = LiftedCanvas(bench)
        qtbot.addWidget(canvas)
        canvas.resize(480, 330)
        canvas.show()
        qtbot.waitExposed(canvas)
        solved(bench)
        return canvas

    return opened


@pytest.fixture
def canvas(bench, open_canvas):
    bench.reset(EXAMPLES["lifting-xor"].study())
    return open_canvas()


def position_of(canvas, index):
    x, y = canvas.view.pixel_positions()[index] / canvas.device_pixel_ratio
    return QPoint(round(x), round(canvas.height() - y))


def test_a_drag_takes_the_near_side_along_and_costs_no_solve_or_undo_step(qtbot, bench, canvas):
    solved, start = bench.live.solved, position_of(canvas, 2)  # (1, 0) is nearest the viewer
    qtbot.mousePress(canvas, LEFT, pos=start)
    qtbot.mouseMove(canvas, start + QPoint(30, 20))
    qtbot.mouseRelease(canvas, LEFT, pos=start + QPoint(30, 20))
    moved = position_of(canvas, 2) - start
    assert moved.x() > 10
    assert moved.y() > 5
    assert canvas.view.viewport.camera == bench.study.view.camera != Camera()
    assert bench.live.is_current
    assert bench.live.solved is solved
    assert bench.history.count() == len(bench.selection) == 0


def test_detail_returns_when_the_mouse_lets_go(qtbot, canvas):
    still = canvas.grab().toImage()
    qtbot.mousePress(canvas, LEFT, pos=QPoint(100, 100))
    for position in (QPoint(200, 150), QPoint(100, 100)):
        qtbot.mouseMove(canvas, position)
    assert canvas.grab().toImage() != still
    qtbot.mouseRelease(canvas, LEFT, pos=QPoint(100, 100))
    assert canvas.grab().toImage() == still


def test_a_click_selects_and_does_not_turn(qtbot, bench, canvas):
    start = position_of(canvas, 1)
    qtbot.mousePress(canvas, LEFT, pos=start)
    qtbot.mouseMove(canvas, start + QPoint(1, 1))
    qtbot.mouseRelease(canvas, LEFT, pos=start + QPoint(1, 1))
    qtbot.mouseClick(canvas, LEFT, Qt.KeyboardModifier.ShiftModifier, position_of(canvas, 3))
    assert list(bench.selection) == list(canvas.view.viewport.selection) == [1, 3]
    assert bench.study.view.camera == Camera()
    qtbot.mouseClick(canvas, LEFT, pos=QPoint(3, 300))
    assert not len(bench.selection)


def test_arrows_turn_as_far_as_straight_below_and_home_turns_back(qtbot, bench, canvas):
    for key in [Qt.Key.Key_Up] * 30 + [Qt.Key.Key_Right] * 30:
        qtbot.keyClick(canvas, key)
    assert bench.study.view.camera == Camera(-90, 150)
    qtbot.keyClick(canvas, Qt.Key.Key_Home)
    assert bench.study.view.camera == Camera()


def test_escape_takes_back_a_turn(qtbot, bench, canvas):
    qtbot.mousePress(canvas, LEFT, pos=QPoint(100, 100))
    qtbot.mouseMove(canvas, QPoint(200, 150))
    qtbot.keyClick(canvas, Qt.Key.Key_Escape)
    qtbot.mouseMove(canvas, QPoint(220, 150))
    qtbot.mouseRelease(canvas, LEFT, pos=QPoint(220, 150))
    assert bench.study.view.camera == Camera()


def test_changes_of_c_leave_the_camera_and_the_floor(qtbot, bench, solved, open_canvas):
    bench.reset(EXAMPLES["moons"].study())
    canvas = open_canvas()
    qtbot.keyClick(canvas, Qt.Key.Key_Down)
    camera, box = canvas.view.viewport.camera, canvas.view.picture.geometry.box
    for penalty in np.geomspace(1e-3, 1e6, 8):
        bench.edit("C", bench.study.with_settings(bench.study.settings.with_values(C=penalty)))
        solved(bench)
        now = canvas.view.picture.geometry.box
        assert canvas.view.viewport.camera == camera
        assert (now.low[:2], now.high[:2]) == (box.low[:2], box.high[:2])


@pytest.mark.parametrize("lifted_as", ["surface", "features"])
def test_the_fast_path_and_a_full_redraw_give_the_same_picture(
    qtbot, bench, solved, open_canvas, lifted_as
):
    study = EXAMPLES["lifting-circles"].study()
    bench.reset(replace(study, view=replace(study.view, lifted_as=lifted_as)))
    canvas = open_canvas()
    seen = [canvas.grab().toImage()]

    def check():
        quick = canvas.grab().toImage()
        assert quick not in seen
        seen.append(quick)
        canvas.draw_idle()
        assert canvas.grab().toImage() == quick

    for key in (Qt.Key.Key_Left, Qt.Key.Key_Down):
        qtbot.keyClick(canvas, key)
        check()
    bench.select([5])
    check()
    bench.begin_gesture("move")
    for x1 in (0.3, 0.4):
        bench.edit("move", bench.study.with_dataset(bench.study.dataset.moved([5], [[x1, 0]])))
        solved(bench)
        check()
    bench.end_gesture()
    solved(bench)
    check()
    assert open_canvas().view.picture.geometry.box == canvas.view.picture.geometry.box


def test_detail_returns_when_a_turn_pauses(qtbot, canvas):
    still = canvas.grab().toImage()
    qtbot.mousePress(canvas, LEFT, pos=QPoint(100, 100))
    for position in (QPoint(200, 150), QPoint(100, 100)):
        qtbot.mouseMove(canvas, position)
    qtbot.waitUntil(lambda: canvas.grab().toImage() == still)
    qtbot.mouseRelease(canvas, LEFT, pos=QPoint(100, 100))


def test_a_turn_starts_from_the_edge_on_view_and_ends_it(qtbot, bench, canvas):
    canvas.edge_on.trigger()
    assert bench.study.view.camera.is_edge_on
    assert "plane, seen from the side" in [key.text for key in canvas.view.legend_keys()]
    standing = canvas.view.viewport.seen_from
    qtbot.keyClick(canvas, Qt.Key.Key_Down)
    turned = (standing.elevation + 5, standing.azimuth, False)
    assert bench.study.view.camera == pytest.approx(turned, abs=0.01)
    assert not canvas.edge_on.isChecked()
