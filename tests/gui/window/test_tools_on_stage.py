"""Where an open tool is placed among the views, and what a scene keeps of it."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLineEdit,
    QRadioButton,
    QSlider,
    QTableView,
    QWidget,
)

from kernelstudio.display import Variation
from kernelstudio.figures.lifted.view import LiftedView
from kernelstudio.figures.original.view import OriginalView
from kernelstudio.formats.study import study_file
from kernelstudio.gui.tools.cell_canvas import CellCanvas
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.lessons.lesson import Lesson
from kernelstudio.study import VIEW_NAMES, Scene, Study, ViewOptions
from kernelstudio.tools.catalogue import TOOLS
from tests.gui.window.reading import settle

pytestmark = pytest.mark.usefixtures("synchronous")
MOONS = Study.of_preset(PresetChoice("moons", {"count": 20}))
GRID = replace(MOONS, view=ViewOptions(vary=(Variation("gamma", (1.0, 10.0)),)))
TABS = [(tool.name, tab.name) for tool in TOOLS.values() for tab in tool.tabs]


def shown(window):
    return [name for name, pane in window.views.panes.items() if pane.isVisible()]


def opened(qtbot, window, name, tab=""):
    window.open_tool(name)
    window.dock.pane.show_tab(tab)
    settle(qtbot, window)
    return window.dock.page


def test_every_tool_leaves_one_column_of_views_and_closing_it_brings_all_back(qtbot, open_window):
    window = open_window(MOONS)
    views = window.views
    for name, tab in TABS:
        page = opened(qtbot, window, name, tab)
        assert tuple(shown(window)) == page.tab.views
        assert {views.panes[each].width() for each in shown(window)} == {views.width()}
    window.dock.dismiss.trigger()
    assert shown(window) == list(VIEW_NAMES)
    assert (type(views.original.view), type(views.lifted.view)) == (OriginalView, LiftedView)


def test_every_tab_opens_with_its_question_and_needs_no_scrolling(qtbot, open_window):
    window = open_window(MOONS)
    window.resize(1366, 740)
    for name, tab in TABS:
        page = opened(qtbot, window, name, tab)
        assert page.introduction.isVisible() and "? " in page.introduction.text()
        assert not window.dock.pane.currentWidget().verticalScrollBar().maximum(), (name, tab)
    window.presentation.show(True)
    assert not page.introduction.isVisible()


def test_a_view_that_a_tool_draws_on_does_not_give_the_answer_away(qtbot, open_window):
    window = open_window(MOONS)
    opened(qtbot, window, "smo")
    canvas = window.views.original
    before = canvas.grab().toImage()
    assert [key.text for key in canvas.view.legend_keys()] == ["+1", "−1", "chosen pair"]
    window.bench.edit("", MOONS.with_settings(Settings(values={"C": 1000})))
    settle(qtbot, window)
    assert canvas.grab().toImage() == before  # SMO starts alike, whatever the answer is
    assert "λ" not in canvas._describe(0)


@pytest.mark.parametrize("hidden_by", ["grid", "another view"])
def test_a_tool_gets_the_view_that_it_draws_on_and_gives_the_place_back(
    qtbot, open_window, hidden_by
):
    window = open_window(GRID if hidden_by == "grid" else MOONS)
    window.views.maximise("support" if hidden_by == "another view" else None)
    opened(qtbot, window, "smo")
    assert shown(window) == ["original"] and not window.views.compare.isChecked()
    window.dock.dismiss.trigger()
    assert window.views.grid.isVisible() if hidden_by == "grid" else shown(window) == ["support"]


@pytest.mark.parametrize(("name", "tab"), TABS)
def test_the_tab_key_reaches_every_control_of_a_tool(qtbot, open_window, name, tab):
    window = open_window(MOONS)
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    page, reached = opened(qtbot, window, name, tab), set()
    while (focus := window.focusWidget()) not in reached:
        reached.add(focus)
        window.focusNextChild()
    kinds = QAbstractButton | QSlider | QComboBox | QLineEdit | QTableView | CellCanvas
    controls = {
        each.focusProxy() or each
        for each in page.findChildren(QWidget)
        if isinstance(each, kinds) and each.isVisible() and each.isEnabled()
    }
    # The arrow keys lead from one radio button to the next.
    assert {each for each in controls - reached if not isinstance(each, QRadioButton)} == set()
    assert window.views.panes[page.tab.views[0]].canvas in reached


@pytest.mark.parametrize(
    ("name", "tab", "use", "read"),
    [
        (
            "perceptron",
            "line",
            lambda p: (p.flip.click(), p.reveal.click()),
            lambda p: (p.line, p.svm_text.text()),
        ),
        ("perceptron", "steps", lambda p: p.player.forward.click(), lambda p: p.state_text.text()),
        ("smo", "", lambda p: p.player.slider.setValue(3), lambda p: p.working_text.text()),
        ("dual", "f", lambda p: p.bench.pointer_moved.emit((0.5, 0.25)), lambda p: p.text.text()),
        ("losses", "curves", lambda p: p.buttons["squared"].click(), lambda p: p.chosen),
        ("lift", "", lambda p: p.scrubber.setValue(500), lambda p: p.narration.text()),
        (
            "trick",
            "",
            lambda p: (p.bench.select([2, 5]), p.order.setValue(7)),
            lambda p: p.values[0].text(),
        ),
        ("cover", "", lambda p: (p.count.setValue(6), p.run.click()), lambda p: p.reading.text()),
        ("bumps", "", lambda p: p.slider.setValue(2), lambda p: p.text.text()),
        ("held-out", "map", lambda p: p.shuffle.click(), lambda p: p.accuracy_map.filled),
    ],
)
def test_a_saved_scene_shows_its_tool_as_it_was(qtbot, open_window, name, tab, use, read):
    window = open_window(MOONS)
    page = opened(qtbot, window, name, tab)
    at_first = read(page)
    use(page)
    settle(qtbot, window)
    left = read(page)
    data = study_file.dumps(replace(MOONS, scenes=(window.scenes.as_scene(),)))
    window.bench.select([])
    window.arrange_for(study_file.loads(data).scenes[0])
    settle(qtbot, window)
    assert window.dock.page is not page and window.dock.tab.name == tab
    assert read(window.dock.page) == left != at_first


@pytest.mark.parametrize(("name", "tab"), [each for each in TABS if TOOLS[each[0]].state])
def test_a_tool_opens_whatever_state_a_file_gives_it(qtbot, open_window, name, tab):
    window = open_window(
        Study.of_preset(PresetChoice("blobs", {"count": 10}), Settings(space="linear"))
    )
    window.bench.select([0] * (tab == "point"))  # without one, that page only asks for a point
    for value in (-1.0, 1.0, 1e6, "x", (1.0,), (0.0,) * 5, (1e300, 2.0), (-9.0, 1e6)):
        window.dock.open_afresh(name, tab, dict.fromkeys(TOOLS[name].state, value), fills=False)
        settle(qtbot, window)
        assert not window.dock.page.refusal


def is_on_screen(widget):
    """Whether the screen shows just what painting the widget afresh would."""
    window = widget.window()
    place = QRect(widget.mapTo(window, QPoint()), widget.size())
    on_screen = window.screen().grabWindow(window.winId()).copy(place).toImage()
    return on_screen == window.grab(place).toImage().convertToFormat(on_screen.format())


def test_nothing_of_a_grid_scene_stays_behind_the_next_scenes_tool(qtbot, open_window):
    scenes = Scene(GRID), Scene(Study.of_preset(PresetChoice("li-hang-3")), tool="dual")
    window = open_window(GRID)
    window.lessons.start(Lesson.of_scenes("", scenes))
    window.present(True)
    window.presentation.toast.hide()
    settle(qtbot, window)
    qtbot.waitUntil(lambda: is_on_screen(window.views.grid))
    window.lessons.pane.next.click()
    window.bench.live._overdue()  # as when the solve is slow, so that the tool is veiled at first
    settle(qtbot, window)
    dock = window.dock
    qtbot.waitUntil(lambda: is_on_screen(dock))
    assert not window.views.grid.isVisible() and dock.page.body.isVisible()


def test_a_tool_that_fills_the_window_names_no_view_that_has_gone(qtbot, open_window):
    window = open_window(MOONS.with_space("linear"))
    window.dock.open("dual", fills=True)
    for name, tab in TABS:
        page = opened(qtbot, window, name, tab)
        parts = (each for each in page.findChildren(QWidget) if each.isVisible())
        words = " ".join(
            each.text() for each in parts if hasattr(each, "text") and callable(each.text)
        )
        assert window.dock.is_filling and shown(window) == [page.tab.draws_on] * bool(
            page.tab.draws_on
        )
        for pane in (window.views.panes[each] for each in ("original", "lifted")):
            assert pane.isVisible() or pane.title.text().lower() not in words.lower()
