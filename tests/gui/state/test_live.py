import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from kernelstudio.commands.model_changes import with_model
from kernelstudio.gui.canvases import canvas as canvas_module
from kernelstudio.gui.stage.tool_dock import ToolDock
from kernelstudio.gui.stage.view_area import ViewArea
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def views(qtbot, bench, solved):
    bench.reset(Study.of_preset(PresetChoice("moons", {"count": 60}), Settings()))
    views = ViewArea(bench)
    qtbot.addWidget(views)
    views.resize(900, 600)
    views.show()
    qtbot.waitExposed(views)
    solved(bench)
    return views


@pytest.fixture
def permits(monkeypatch, views):
    """Makes each later solve wait for a permit. `waiting` holds the studies that asked."""
    permits, solve = threading.Semaphore(0), SolvedStudy.of
    permits.waiting = []

    def held(study, previous, progress):
        permits.waiting.append(study)
        permits.acquire(timeout=20)
        return solve(study, previous)  # deaf to cancelling, like a solve that is nearly done

    monkeypatch.setattr(SolvedStudy, "of", held)
    monkeypatch.setattr("kernelstudio.gui.state.scheduler.PATIENCE", 60)
    yield permits
    permits.release(100)


def canvases(views):
    return [pane.canvas for pane in views.panes.values()]


def nudge(bench):
    study = bench.study
    moved = study.dataset.moved([0], study.dataset.points[0] + 0.05)
    bench.edit("nudge", study.with_dataset(moved))
    return bench.study


def darkest(canvas):
    image = canvas.grab().toImage()
    return np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4)[:, :3].max(axis=1).min()


def record(monkeypatch, owner, name, log):
    """Appends `owner` to `log` at each call of its method `name`."""
    method = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: log.append(owner) or method(*given))


def test_a_late_answer_to_an_older_study_stays_veiled(qtbot, bench, views, permits, solved):
    live, clear = bench.live, [darkest(each) for each in canvases(views)]
    older = nudge(bench)
    qtbot.waitUntil(lambda: permits.waiting == [older])
    newer, told = nudge(bench), []
    live.when_current(told.append)
    qtbot.waitUntil(lambda: live.is_stale)
    permits.release()
    qtbot.waitUntil(lambda: live.solved.study == older)
    assert live.is_stale
    assert not live.is_current
    assert not told
    assert all(darkest(each) > was + 40 for each, was in zip(canvases(views), clear, strict=True))
    permits.release()
    assert solved(bench).study == told[0].study == newer
    assert all(darkest(each) < was + 20 for each, was in zip(canvases(views), clear, strict=True))


def test_answers_keep_arriving_while_edits_outrun_the_solver(qtbot, bench, views, permits):
    bench.begin_gesture("drag")
    running = nudge(bench)
    for _ in range(4):
        qtbot.waitUntil(lambda running=running: running in permits.waiting)
        skipped, newest = nudge(bench), nudge(bench)
        permits.release()
        qtbot.waitUntil(lambda running=running: bench.live.solved.study == running)
        drawn = views.lifted.view.picture.embedding.points[:, :2]
        assert np.array_equal(drawn, running.dataset.points)
        assert skipped not in permits.waiting
        running = newest


def test_a_hidden_view_is_neither_worked_out_nor_drawn(qtbot, bench, views, solved, monkeypatch):
    views.maximise("support")
    solved(bench)
    calls = []
    for each in canvases(views):
        for name in ("recipe", "show", "follow", "live_artists"):
            record(monkeypatch, each.view, name, calls)
    edited = nudge(bench)
    solved(bench)
    views.grab()
    assert set(calls) == {views.support.view}
    views.maximise(None)
    solved(bench)
    assert np.array_equal(views.lifted.view.picture.embedding.points[:, :2], edited.dataset.points)


def test_detail_returns_when_the_hand_stops_and_the_axes_wait_for_its_release(
    qtbot, bench, views, solved
):
    canvas, lifted, scenes = views.original, views.lifted.view, []
    box, start = lifted.picture.geometry.box, canvas.position_of(canvas.view.places()[0]).toPoint()
    bench.live.solved_changed.connect(lambda: scenes.append(lifted.picture.geometry))
    qtbot.mousePress(canvas, LEFT, pos=start)
    qtbot.mouseMove(canvas, start + QPoint(0, -150))
    qtbot.waitUntil(lambda: bench.live.solved.is_paused and bench.live.is_current)
    assert set(scenes[-2].curves) == {0}
    assert set(scenes[-1].curves) == {-1, 0, 1}
    assert scenes[-1].box == box
    qtbot.mouseRelease(canvas, LEFT, pos=start + QPoint(0, -150))
    solved(bench)
    assert lifted.picture.geometry.box != box


def test_a_large_set_is_drawn_view_by_view_and_shown_together(
    qtbot, bench, views, solved, monkeypatch
):
    monkeypatch.setattr(canvas_module, "DRAWN_AT_ONCE_UP_TO", 10)
    views.grab()
    log = []
    for each in canvases(views):
        record(monkeypatch, each.view, "live_artists", log)
        record(monkeypatch, each, "update", log)
    bench.select([3])
    assert not log
    qtbot.waitUntil(lambda: not bench.live.redraw_queue.is_busy)
    views.grab()
    assert log == [each.view for each in canvases(views)] + canvases(views)


def test_the_views_take_turns_to_draw_another_model(qtbot, bench, views, solved):
    views.grab()
    queue = bench.live.redraw_queue
    turns = []
    bench.live.solved_changed.connect(
        lambda: turns.append([*map(queue.is_waiting, canvases(views))])
    )
    bench.edit("model", with_model(bench.study, "logistic"))
    qtbot.waitUntil(lambda: bench.live.is_current and not queue.is_busy)
    assert [True] * 3 in turns


@pytest.fixture
def long_solve(monkeypatch, views):
    """Makes each later solve run until `done` is set. `begun` holds the studies."""
    done, solve = threading.Event(), SolvedStudy.of
    done.begun, done.checks = [], 0

    def slow(study, previous, progress):
        done.begun.append(study)
        while not done.wait(0.002):
            progress(None)
            done.checks += 1
        return solve(study, previous)

    monkeypatch.setattr(SolvedStudy, "of", slow)
    monkeypatch.setattr("kernelstudio.gui.state.scheduler.PATIENCE", 0)
    yield done
    done.set()


@pytest.mark.parametrize("way", ["reset", "load", "undo"])
def test_other_points_are_shown_alone_until_they_are_solved(
    qtbot, bench, views, solved, request, way
):
    other = Study.of_preset(PresetChoice("circles", {"count": 40}), Settings())
    if way == "undo":
        bench.load("Load", other)
        solved(bench)
    long_solve = request.getfixturevalue("long_solve")
    load = {"reset": bench.reset, "load": lambda study: bench.load("Load", study)}
    load.get(way, lambda _: bench.history.undo())(other)
    assert bench.live.solved is None
    qtbot.waitUntil(lambda: bench.live.is_stale)
    shown = views.original.grab().toImage()
    bare = ViewArea(bench)  # it never saw the earlier study
    qtbot.addWidget(bare)
    bare.resize(views.size())
    bare.show()
    qtbot.waitUntil(lambda: bare.original.grab().toImage() == shown)
    assert views.lifted.grab().toImage() == bare.lifted.grab().toImage()
    assert views.support.grab().toImage() == bare.support.grab().toImage()
    assert views.original.point_at(views.original.position_of(bare.original.view.places()[3])) == 3
    assert not views.panes["lifted"].caption.text()
    long_solve.set()
    assert solved(bench).study.dataset == bench.study.dataset


def test_what_waited_for_one_study_is_not_done_to_the_next(bench, long_solve, solved):
    told = []
    nudge(bench)
    bench.live.when_current(told.append)
    bench.reset(Study())
    long_solve.set()
    solved(bench)
    assert not told


def test_zooming_leaves_a_long_solve_running(qtbot, bench, views, long_solve, solved):
    nudge(bench)
    qtbot.waitUntil(lambda: long_solve.checks > 0)
    views.original.zoom(2)
    checks = long_solve.checks
    qtbot.waitUntil(lambda: long_solve.checks > checks + 3)
    long_solve.set()
    assert solved(bench).study.limits == bench.study.limits
    assert len(long_solve.begun) == 1


def test_views_that_appear_during_a_long_solve_show_the_last_scene(qtbot, bench, views, long_solve):
    """A change of language builds new views for the same workbench."""
    nudge(bench)
    qtbot.waitUntil(lambda: bench.live.is_stale)
    new = ViewArea(bench)
    qtbot.addWidget(new)
    new.resize(views.size())
    new.show()
    views.hide()
    qtbot.waitUntil(lambda: all(each.view in bench.live.pictures for each in canvases(new)))
    assert all(len(each.view.pixel_positions()) == 60 for each in canvases(new))
    assert bench.live.is_stale and len(long_solve.begun) == 1


@pytest.mark.parametrize(
    ("name", "tab"), [("dual", "points"), ("dual", "f"), ("perceptron", "steps")]
)
def test_a_tool_drops_the_last_studys_numbers_at_once(qtbot, bench, request, views, name, tab):
    dock = ToolDock(bench, views)
    qtbot.addWidget(dock)
    dock.open_afresh(name, tab, {}, fills=False)
    page = dock.page
    qtbot.waitUntil(page.body.isVisible)
    request.getfixturevalue("long_solve")
    bench.reset(Study.of_preset(PresetChoice("xor"), Settings()))
    assert not page.body.isVisible() and page.sketchpad.sketch is None
    qtbot.waitUntil(lambda: bench.live.is_stale and page.is_settled)
    assert not page.body.isVisible() and page.notice.text.text() == "Solving…"
