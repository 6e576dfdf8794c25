import threading
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QMenu

from kernelstudio.gui.canvases.marker_copier import marker_copier
from kernelstudio.gui.canvases.original_canvas import Mode, OriginalCanvas
from kernelstudio.gui.canvases.support_canvas import SupportCanvas
from kernelstudio.gui.editing.class_actions import ClassActions
from kernelstudio.gui.editing.editing_actions import EditingActions
from kernelstudio.gui.editing.selection_actions import SelectionActions
from kernelstudio.gui.state import followers
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.learning.data.dataset import POINT_LIMIT, Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.data.slices import SliceChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Limits, Study, ViewOptions

Key, Button, Keys = Qt.Key, Qt.MouseButton, Qt.KeyboardModifier
FOUR = Dataset.of_classes([[1, 1], [1.5, 0.5]], [[-1, -1], [-1, 0.5]])


def study_of(dataset, space="linear", model="soft"):
    return Study(dataset, Settings(model, space), ViewOptions(Limits(-2, 2, -2, 2)))


class Hand:
    """A mouse that is told where to go in the data's own coordinates."""

    def __init__(self, canvas):
        self.canvas, self.held = canvas, Button.NoButton

    def at(self, point):
        if isinstance(point, QPointF):
            return point
        return self.canvas.position_of(self.canvas.view.to_places(np.array(point, dtype=float)))

    def send(self, kind, point, button=Button.NoButton, keys=Keys.NoModifier):
        position = self.at(point)
        event = QMouseEvent(kind, position, position, button, self.held, keys)
        QApplication.sendEvent(self.canvas, event)

    def press(self, point, button=Button.LeftButton, keys=Keys.NoModifier):
        self.held = button
        self.send(QEvent.Type.MouseButtonPress, point, button, keys)

    def move(self, *points):
        for point in points:
            self.send(QEvent.Type.MouseMove, point)

    def release(self, point):
        button, self.held = self.held, Button.NoButton
        self.send(QEvent.Type.MouseButtonRelease, point, button)

    def drag(self, start, *points, button=Button.LeftButton, keys=Keys.NoModifier):
        self.press(start, button, keys)
        self.move(*points)
        self.release(points[-1] if points else start)

    click = drag

    def scroll(self, position, notches):
        turn, phase = QPoint(0, 120 * notches), Qt.ScrollPhase.NoScrollPhase
        rest = Button.NoButton, Keys.NoModifier, phase, False
        QApplication.sendEvent(self.canvas, QWheelEvent(position, position, QPoint(), turn, *rest))


def shown(kind, size, qtbot, bench, solved):
    canvas = kind(bench)
    qtbot.addWidget(canvas)
    canvas.resize(*size)
    canvas.show()
    solved(bench)
    return canvas


@pytest.fixture
def canvas(qtbot, bench, solved):
    bench.reset(study_of(FOUR))
    return shown(OriginalCanvas, (560, 560), qtbot, bench, solved)


@pytest.fixture
def support(qtbot, bench, solved, canvas):
    return shown(SupportCanvas, (480, 210), qtbot, bench, solved)


@pytest.fixture
def hand(canvas):
    return Hand(canvas)


@pytest.fixture
def actions(bench, canvas):
    return EditingActions(bench, canvas, canvas)


def points(bench):
    return bench.study.dataset.points


def near(expected):
    return pytest.approx(np.array(expected, dtype=float), abs=0.005)


def test_a_click_adds_the_current_class_and_a_right_click_the_other(bench, canvas, hand):
    hand.click((0.3, -1.2))
    hand.click((0.3, 1.7), button=Button.RightButton)
    canvas.class_index = 0
    hand.click((-1.5, 1.5))
    assert points(bench)[4:] == near([[0.3, -1.2], [0.3, 1.7], [-1.5, 1.5]])
    assert list(bench.study.dataset.labels[4:]) == [1, -1, -1]
    assert bench.history.count() == 3
    assert bench.study.limits == (-2, 2, -2, 2)


def test_a_click_among_the_ticks_adds_nothing(bench, hand):
    hand.click(QPointF(20, 300))
    assert bench.study.dataset == FOUR


def test_a_shaky_click_on_a_point_selects_it_and_leaves_it(bench, hand):
    hand.drag((1.5, 0.5), hand.at((1.5, 0.5)) + QPointF(2, 1))
    assert list(bench.selection) == [1]
    assert bench.history.count() == 0


def test_a_drag_is_one_undo_step_and_keeps_its_grip(bench, hand):
    hand.drag((1.03, 1), (0.5, 1), (0.2, 1.2), (0.03, 1.5))
    assert points(bench)[0] == near([0, 1.5])
    bench.history.undo()
    assert bench.study.dataset == FOUR


def test_a_point_dragged_off_the_canvas_stays_in_sight(bench, canvas, hand):
    for snaps in (False, True):
        canvas.set_snap(snaps)
        hand.drag(points(bench)[0], QPointF(5000, -5000))
        assert np.isfinite(canvas.view.pixel_positions()).all()


def test_the_selection_moves_as_one(bench, canvas, hand):
    canvas.set_mode(Mode.SELECT)
    hand.drag((0.5, 0), (1.9, 1.9))
    hand.drag((1, 1), (0, 1.5))
    assert points(bench) == near([[0, 1.5], [0.5, 1], [-1, -1], [-1, 0.5]])


def test_shift_adds_to_the_selection_even_while_adding_points(bench, hand):
    hand.click((1, 1))
    hand.drag((-1.5, -1.5), (-0.5, 0), keys=Keys.ShiftModifier)
    hand.click((1.5, 0.5), keys=Keys.ShiftModifier)
    assert list(bench.selection) == [0, 1, 2]
    assert bench.study.dataset == FOUR


@pytest.mark.parametrize("mode", Mode)
@pytest.mark.parametrize("start", [(1, 1), (0.5, 1.5)])
def test_escape_takes_back_any_gesture(qtbot, bench, canvas, hand, mode, start):
    canvas.set_mode(mode)
    bench.select([3])
    before = bench.study
    hand.press(start)
    hand.move((1.5, 0.5), (1.6, 0))
    assert (bench.study, list(bench.selection)) != (before, [3])
    qtbot.keyClick(canvas, Key.Key_Escape)
    hand.move((0, 0))
    hand.release((0, 0))
    assert (bench.study, list(bench.selection)) == (before, [3])
    assert bench.history.count() == 0


def test_an_undo_in_mid_drag_ends_the_drag(bench, hand):
    hand.click((0, 0))
    hand.press((0, 0))
    hand.move((0.5, 0))
    bench.history.undo()
    hand.move((0.7, 0))
    hand.release((0.7, 0))
    assert bench.study.dataset == FOUR
    assert not bench.in_gesture


def test_the_dragged_point_follows_the_mouse_while_the_solver_is_busy(
    qtbot, bench, canvas, hand, monkeypatch
):
    gate, solve = threading.Event(), SolvedStudy.of
    monkeypatch.setattr(SolvedStudy, "of", lambda *given: gate.wait(20) and solve(*given))
    target = hand.at((0, -1.5)).toPoint()

    def is_blue():
        colour = canvas.grab().toImage().pixelColor(target)
        return colour.blue() - colour.red() > 90

    try:
        assert not is_blue()
        hand.press((1, 1))
        hand.move((0, -1.5))
        qtbot.waitUntil(is_blue)
        assert not bench.live.is_current
    finally:
        gate.set()


def test_the_brush_sprays_along_its_path_and_while_it_rests(qtbot, bench, canvas, hand):
    canvas.set_mode(Mode.BRUSH)
    hand.press((-1, 1.5), Button.RightButton)
    hand.move((1, 1.5))
    count = len(points(bench))
    qtbot.waitUntil(lambda: len(points(bench)) > count)
    hand.release((1, 1.5))
    sprayed = points(bench)[4:]
    assert len(sprayed) > 20
    assert np.ptp(sprayed[:, 0]) > 1.5
    assert np.abs(sprayed[:, 1] - 1.5).max() < 0.25
    assert (bench.study.dataset.labels[4:] == -1).all()
    assert bench.history.count() == 1


def test_the_eraser_clears_its_whole_stroke(bench, canvas, hand):
    canvas.set_mode(Mode.ERASE)
    hand.drag((-1.8, 0.5), (1.9, 0.5))
    assert bench.study.dataset == FOUR.subset([0, 2])
    assert bench.history.count() == 1


def test_at_the_limit_on_points_the_user_is_told(qtbot, bench, canvas, hand, solved):
    bench.reset(study_of(Dataset.binary(np.zeros((POINT_LIMIT - 1, 2)), np.ones(POINT_LIMIT - 1))))
    canvas.set_mode(Mode.BRUSH)
    with qtbot.waitSignal(bench.noticed) as notice:
        hand.drag((-1, 1), (1, 1))
    assert "20,000" in notice.args[0]
    full = bench.study.dataset
    canvas.set_mode(Mode.ADD)
    hand.drag((1, -1), (1.5, -1))
    assert len(full) == POINT_LIMIT
    assert bench.study.dataset == full


def test_snapping_gives_round_numbers_on_a_grid_that_shows(bench, canvas, hand, actions):
    bare = canvas.grab().toImage()
    actions.snap.trigger()
    assert canvas.grab().toImage() != bare
    hand.click((0.43, -1.08))
    hand.drag((1, 1), (-0.1, 1.4))
    assert points(bench)[[4, 0]].tolist() == [[0.5, -1], [0, 1.5]]


def test_a_pan_keeps_the_plane_under_the_mouse_and_is_no_undo_step(bench, canvas, hand):
    start, end, unit = hand.at((0.5, 0.5)), hand.at((-0.5, 1)), canvas.view.units[0]
    hand.drag(start, (start + end) / 2, end, button=Button.MiddleButton)
    assert (hand.at((0.5, 0.5)) - end).manhattanLength() < 1e-6
    assert canvas.view.units[0] == pytest.approx(unit)
    assert bench.history.count() == 0


def test_the_wheel_zooms_about_the_mouse_and_fit_comes_back(bench, canvas, hand, actions):
    position, unit = hand.at((1, 1)), canvas.view.units[0]
    hand.scroll(position, 5)
    assert (hand.at((1, 1)) - position).manhattanLength() < 1e-6
    assert canvas.view.units[0] < unit / 2
    actions.fit.trigger()
    assert bench.study.limits == Limits.around(FOUR.points)


@pytest.mark.parametrize("notches", [50, -50])
def test_zooming_without_end_stops_where_points_can_still_be_placed(
    bench, canvas, hand, solved, notches
):
    canvas.set_snap(True)
    for _ in range(12):
        hand.scroll(QPointF(300, 200), notches)
        canvas.grab()
    solved(bench)
    hand.click(QPointF(200, 400))
    canvas.grab()
    assert np.isfinite(canvas.view.pixel_positions()[4]).all()


def test_hovering_hints_with_the_cursor_and_reports_the_place(qtbot, bench, canvas, hand):
    reported = []
    bench.pointer_moved.connect(reported.append)
    for place, shape in (((1, 1), "OpenHandCursor"), ((0, 1), "CrossCursor")):
        hand.move(place)
        assert canvas.cursor().shape().name == shape
        assert reported[-1] == pytest.approx(place)
    hand.move(QPointF(5, 5))
    assert reported[-1] is None


def test_flip_and_delete_act_on_the_selection(bench, canvas, hand):
    actions = SelectionActions(bench, canvas, canvas)
    assert not actions.flip.isEnabled()
    hand.click((1, 1))
    actions.flip.trigger()
    assert bench.study.dataset == FOUR.flipped([0])
    actions.delete.trigger()
    assert bench.study.dataset == FOUR.removed([0])
    actions.select_all.trigger()
    actions.delete.trigger()
    assert not len(points(bench))
    assert not actions.delete.isEnabled()


def test_a_class_name_stays_text_on_its_button(bench, canvas):
    choices = ClassActions(bench, canvas, canvas).choices
    named = replace(FOUR, class_names=("R&D", "<b>x</b>"))
    bench.edit("", bench.study.with_dataset(named))
    assert [action.text() for action in choices[:2]] == ["Class <b>x</b>", "Class R&&D"]
    assert "<b>" not in choices[0].toolTip()


def test_the_caption_tells_how_to_use_the_tool_in_hand(canvas, actions):
    assert "right-click" in canvas.view.caption()
    actions.tools[3].trigger()
    assert "remove" in canvas.view.caption()


def test_xor_can_be_placed_from_the_keyboard_alone(qtbot, bench, canvas, solved):
    bench.reset(study_of(Dataset()))
    solved(bench)
    bare = canvas.grab().toImage()
    qtbot.keyClick(canvas, Key.Key_Return)
    assert canvas.grab().toImage() != bare
    for arrow, keys in (
        (Key.Key_Up, Keys.ShiftModifier),
        (Key.Key_Right, Keys.NoModifier),
        (Key.Key_Down, Keys.ShiftModifier),
        (Key.Key_Left, Keys.NoModifier),
    ):
        qtbot.keyClick(canvas, Key.Key_Return, keys)
        for _ in range(10):
            qtbot.keyClick(canvas, arrow)
    assert bench.study.dataset == PresetChoice("xor").dataset().subset([0, 1, 3, 2])


def test_points_are_stepped_through_and_nudged_in_one_undo_step(qtbot, bench, canvas):
    qtbot.keyClick(canvas, Key.Key_PageDown)
    with qtbot.waitSignal(bench.noticed) as notice:
        qtbot.keyClick(canvas, Key.Key_PageDown)
    assert notice.args[0].startswith("Point 2 at (1.5, 0.5), class +1: λ = ")
    for arrow in (Key.Key_Down, Key.Key_Down, Key.Key_Left):
        qtbot.keyClick(canvas, arrow)
    assert points(bench)[1].tolist() == [1.4, 0.3]
    assert bench.history.count() == 1
    for _ in range(2):
        qtbot.keyClick(canvas, Key.Key_PageUp)
    assert list(bench.selection) == [3]


def test_a_nudge_leaves_the_other_coordinate_alone(qtbot, bench, canvas):
    bench.reset(study_of(FOUR.moved([0], [0.123, 0.456])))
    bench.select([0])
    qtbot.keyClick(canvas, Key.Key_Right)
    assert points(bench)[0].tolist() == [pytest.approx(0.223), 0.456]


def test_the_view_follows_the_keyboard_cursor_past_its_edge(qtbot, canvas):
    for _ in range(8):
        qtbot.keyClick(canvas, Key.Key_Right, Keys.ShiftModifier)
    assert canvas.keyboard.point.tolist() == [4, 0]
    assert 4 < canvas.view.window.right < 4.5


def test_the_grid_outlives_a_change_of_theme(bench, canvas, solved):
    canvas.set_snap(True)
    appearance.set_theme("dark")
    solved(bench)
    assert canvas.view.has_grid
    assert canvas.grab().toImage().pixelColor(2, 2) == QColor(appearance.style.paper)


def test_the_support_view_selects_by_click_and_by_band(bench, support, solved):
    bench.reset(study_of(Dataset.of_classes([[3, 3], [4, 3]], [[1, 1]]), model="hard"))
    solved(bench)
    hand = Hand(support)
    hand.click((1, 0.25))
    assert list(bench.selection) == [0, 2]
    hand.drag((1.3, 0.1), (1.6, -0.02))
    assert list(bench.selection) == [1]
    hand.click((0.5, 0.1))
    assert not len(bench.selection)


@pytest.mark.parametrize("count", [12, 200, 1500])
def test_the_fast_path_and_a_fresh_figure_give_the_same_pixels(
    bench, canvas, support, hand, solved, count
):
    bench.reset(study_of(PresetChoice("moons", {"count": count}).dataset(), "gaussian"))
    hand.press(points(bench)[0])
    for step in range(4):
        hand.move((0.3 * step, 1.5))
        solved(bench)
        canvas.grab()
        support.grab()
    hand.release((0.9, 1.5))
    hand.scroll(QPointF(200, 200), 1)
    shown = solved(bench)
    for each in (canvas, support):
        each.grab()
        figure = Figure(each.figure.get_size_inches(), dpi=each.figure.dpi)
        fresh = type(each.view)(figure, each.view.style)
        fresh.place(Bbox.unit())
        fresh.draw(shown)
        fresh.highlight(bench.selection)
        (live,) = fresh.live_artists()
        live.set_animated(True)
        FigureCanvasAgg(figure).draw()
        with marker_copier(figure.canvas.renderer) as copier:
            live.draw(figure.canvas.renderer, copier)
        assert np.array_equal(each.buffer_rgba(), figure.canvas.buffer_rgba())


SOLID = Dataset([[1, 1, 5], [1.5, -1, 7], [-1, -1, 1], [-1, 0.5, 3]], [0, 1, 2, 2], tuple("abc"))


def opened(bench, solved, dataset, settings=None, **view):
    bench.reset(Study(dataset, settings or Settings(), ViewOptions(**view)))
    solved(bench)


def test_on_two_of_many_features_a_drag_keeps_the_hidden_ones(bench, hand, solved):
    opened(bench, solved, SOLID, slice=SliceChoice((2, 0)))
    hand.drag((5, 1), (4, 0))
    assert points(bench)[0] == near([0, 1, 4])
    assert bench.study.dataset.points[0, 1] == 1


def test_a_point_added_to_a_slice_lies_in_it_and_the_user_is_told(qtbot, bench, hand, solved):
    opened(bench, solved, SOLID, slice=SliceChoice((0, 1), (0, 0, 7)))
    with qtbot.waitSignal(bench.noticed) as notice:
        hand.click((0, 0), button=Button.RightButton)
    assert points(bench)[-1] == near([0, 0, 7])
    assert bench.study.dataset.classes[-1] == 2
    assert "not on an axis" in notice.args[0]


def test_the_principal_plane_says_why_it_takes_no_edits(qtbot, bench, canvas, hand, solved):
    opened(bench, solved, SOLID)
    for attempt in (
        lambda: hand.click((0, 0)),
        lambda: qtbot.keyClick(canvas, Key.Key_Return),
        lambda: hand.drag(bench.study.places[0], (0, 0)),
        lambda: qtbot.keyClick(canvas, Key.Key_Left),
    ):
        with qtbot.waitSignal(bench.noticed) as notice:
            attempt()
        assert "Choose a feature for each axis" in notice.args[0]
    assert bench.study.dataset == SOLID


def test_a_map_of_a_regression_invents_no_target(qtbot, bench, hand, solved):
    opened(bench, solved, SOLID, Settings("svr"))
    with qtbot.waitSignal(bench.noticed) as notice:
        hand.click((0, 0))
    assert "needs a value of x3" in notice.args[0]
    assert bench.study.dataset == SOLID


def test_a_right_click_on_a_point_offers_the_slice_through_it(bench, canvas, hand, solved):
    opened(bench, solved, SOLID)
    hand.click(bench.study.places[1], button=Button.RightButton)
    menu = canvas.findChild(QMenu)
    menu.actions()[0].trigger()
    menu.close()
    assert bench.study.view.slice.through == (1.5, -1, 7)


def test_other_axes_bring_their_own_limits(bench, canvas, solved):
    opened(bench, solved, SOLID, slice=SliceChoice((0, 1)))
    bench.set_view(replace(bench.study.view, slice=SliceChoice((2, 1))))
    solved(bench)
    assert np.isfinite(canvas.view.pixel_positions()).all()


def test_on_a_number_line_a_click_places_one_number(bench, canvas, hand, solved):
    opened(bench, solved, Dataset([[-2], [2]], [0, 1]))
    canvas.places_test_points = True
    hand.drag((0.5, 0.7), (1, -0.4))
    assert points(bench)[-1] == near([1])
    assert bench.study.dataset.is_test.tolist() == [False, False, True]
    canvas.set_mode(Mode.ERASE)
    hand.click((1, 0))
    assert bench.study.dataset.is_test is None


def test_under_unequal_scales_zoom_and_pan_keep_the_place_under_the_mouse(
    bench, canvas, hand, solved
):
    salaries = replace(FOUR, points=FOUR.points * (10, 1e4), feature_names=("age", "salary"))
    opened(bench, solved, salaries, Settings(standardise=True))
    position, units = hand.at((5, 2000)), canvas.view.units
    hand.scroll(position, 3)
    assert canvas.view.units == pytest.approx(units / 1.2**3)
    hand.drag(position, position + QPointF(30, 20), button=Button.MiddleButton)
    canvas.set_snap(True)
    hand.click(position + QPointF(30, 20))
    assert bench.study.dataset.points[-1].tolist() == [5, 2000]


def test_a_point_is_described_by_its_name_and_its_machine(qtbot, bench, canvas, solved):
    opened(bench, solved, replace(SOLID, row_names=("Ann", "Bo", "Cy", "Di")))
    with qtbot.waitSignal(bench.noticed) as notice:
        qtbot.keyClick(canvas, Key.Key_PageDown)
    assert notice.args[0].startswith("Point 1 (Ann) at")
    assert "class a, predicted" in notice.args[0]
    assert notice.args[0].endswith("for b vs a")


class PaintLog(QObject):
    """Records each canvas that paints, and the first point's x1 in the solution at that time."""

    def __init__(self, *canvases):
        super().__init__()
        self.entries = []
        for canvas in canvases:
            canvas.installEventFilter(self)

    def eventFilter(self, canvas, event):
        if event.type() == QEvent.Type.Paint:
            self.entries.append((canvas, canvas.bench.live.solved.study.dataset.points[0, 0]))
        return False


@pytest.mark.parametrize(("interval", "shown"), [(1000.0, [0, 3]), (0.0, [0, 1, 2, 3])])
def test_in_a_fast_drag_the_other_views_skip_answers_only_until_they_are_due(
    synchronous, qtbot, bench, canvas, support, hand, solved, monkeypatch, interval, shown
):
    hand.press([1, 1])
    solved(bench)
    monkeypatch.setattr(followers, "INTERVAL", interval)
    live, places, announced, log = bench.live, [], [], PaintLog(canvas)
    live.solved_changed.connect(lambda: announced.append((live.solved, live.pictures)))
    for x in (1.2, 1.4, 1.6, 1.8):
        hand.move([x, 1])
        places.append(points(bench)[0, 0])
        QApplication.sendPostedEvents(None, QEvent.Type.MetaCall)  # the answer, but no timer
    solved(bench)
    assert [each.study.dataset.points[0, 0] for each, _ in announced] == [places[n] for n in shown]
    assert all({canvas.view, support.view} <= {*pictures} for _, pictures in announced)
    assert [x for _, x in log.entries] == places


def test_the_dragged_view_is_painted_first_and_no_view_is_left_stale(
    synchronous, qtbot, bench, canvas, support, hand, monkeypatch
):
    monkeypatch.setattr(followers, "INTERVAL", 1000.0)  # so only the newest picture is ever due
    hand.press([1, 1])
    for x in (1.2, 1.4, 1.6):
        qtbot.waitUntil(lambda: not bench.live.followers.are_waiting)
        QApplication.processEvents()
        log = PaintLog(canvas, support)
        hand.move([x, 1])
        last = (support, points(bench)[0, 0])
        qtbot.waitUntil(lambda log=log, last=last: last in log.entries)
        assert log.entries.index((canvas, last[1])) < log.entries.index(last)
    assert bench.in_gesture
