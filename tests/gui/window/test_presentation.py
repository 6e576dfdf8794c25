import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QCheckBox, QFormLayout, QStyle

from kernelstudio.gui.lessons.lesson_slot import LessonSlot
from kernelstudio.gui.tools.number_boxes import NumberBoxes
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.lessons.lesson import Lesson
from kernelstudio.study import Scene, Study
from kernelstudio.tools.catalogue import TOOLS
from tests.gui.window.driving import choose, click, type_into

Key, Modifier = Qt.Key, Qt.KeyboardModifier
pytestmark = pytest.mark.usefixtures("synchronous")


@pytest.fixture
def press(qtbot):
    def pressed(window, keys):
        qtbot.keySequence(window.focusWidget() or window, keys)
        QApplication.processEvents()

    return pressed


@pytest.fixture
def presenting(qtbot, open_window, press):
    window = open_window("moons")
    press(window, window.presentation.switch.shortcut())
    qtbot.waitUntil(lambda: window.bench.live.is_current)
    return window


def shown_views(window):
    return [name for name, pane in window.views.panes.items() if pane.isVisible()]


def test_a_presentation_shows_pictures_sliders_and_a_short_verdict(presenting):
    window, bar = presenting, presenting.presentation.bar
    assert window.isFullScreen() and shown_views(window) == ["original", "lifted"]
    caption = window.views.panes["original"].caption
    for part in (window.menuBar(), window.menus.toolbar, window.sidebar, window.status, caption):
        assert not part.isVisible()
    assert {name for name, row in bar.controls.rows.items() if row.isVisible()} >= {"C", "gamma"}
    assert bar.headline.text() == window.status.headline.text()
    assert "support vectors" in bar.figures.text() and " ms" not in bar.figures.text()


def test_the_type_suits_the_screen_and_leaves_other_windows_alone(open_window, presenting):
    screen, bar = presenting.screen().size(), presenting.presentation.bar
    wanted = 24 * min(screen.height(), 0.75 * screen.width()) / 768
    for text in (bar.headline, bar.controls.model, bar.controls.rows["C"].box):
        assert text.fontInfo().pixelSize() == pytest.approx(wanted, abs=1)
    assert presenting.views.original.view.style.font_size * 96 / 72 == pytest.approx(wanted)
    assert open_window().kernel_panel.font() == QApplication.font()


def test_escape_brings_back_the_window_as_it_was(open_window, press):
    window = open_window()
    style, font, width = appearance.style, window.views.font(), window.sidebar.width()
    press(window, window.presentation.switch.shortcut())
    press(window, "Esc")
    assert not window.isFullScreen() and not window.presentation.bar.isVisible()
    assert (appearance.style, window.views.font(), window.sidebar.width()) == (style, font, width)
    assert len(shown_views(window)) == 3
    assert window.menuBar().isVisible() and window.status.isVisible()


def test_the_bar_changes_the_study_and_shortcuts_work_without_menus(qtbot, presenting, press):
    window, controls = presenting, presenting.presentation.bar.controls
    before, slider = window.bench.study.settings, controls.rows["C"].slider
    click(qtbot, slider, QPoint(slider.width() // 10, slider.height() // 2))
    assert window.bench.study.settings.values["C"] < before.values["C"]
    press(window, "Ctrl+Z")
    assert window.bench.study.settings == before
    choose(qtbot, controls.space, "polynomial")
    assert controls.rows["degree"].isVisible()
    press(window, "Ctrl+3")
    assert shown_views(window) == ["support"]
    press(window, "Ctrl+4")
    assert len(shown_views(window)) == 3


def test_a_typed_formulas_free_name_gets_a_slider(qtbot, presenting):
    controls = presenting.presentation.bar.controls
    presenting.bench.edit("", presenting.bench.study.with_space("typed-lift", "x1^2 + wobble*x2^2"))
    qtbot.waitUntil(controls.rows["wobble"].isVisible)
    assert controls.formula_edit.isVisible()


@pytest.mark.parametrize("name", ["losses", "held-out"])
def test_a_maximised_tools_picture_stands_beside_its_controls(qtbot, open_window, press, name):
    window = open_window("moons")
    window.open_tool(name)
    tool = window.dock.page
    press(window, "Ctrl+5")
    qtbot.waitUntil(lambda: tool.canvas.height() > 0.85 * tool.height())
    assert tool.canvas.width() > 0.48 * tool.width()
    press(window, "Ctrl+5")
    qtbot.waitUntil(lambda: tool.canvas.width() > 0.9 * tool.width())
    assert tool.width() <= window.dock.width()


def test_a_tools_ticks_grow_with_the_type_and_its_numbers_are_not_cut(qtbot, open_window, press):
    window = open_window("moons")
    window.open_tool("perceptron")
    tool = window.dock.page
    tick, numbers = tool.findChild(QCheckBox), tool.findChild(NumberBoxes)

    def tick_width():
        return tick.style().pixelMetric(QStyle.PixelMetric.PM_IndicatorWidth)

    usual, type_size = tick_width(), tick.font().pointSizeF()
    press(window, window.presentation.switch.shortcut())
    press(window, "Ctrl+5")
    growth = tick.font().pointSizeF() / type_size
    assert growth > 1.2 and tick_width() == round(growth * usual)
    box = numbers.boxes[0]
    qtbot.waitUntil(lambda: box.width() > box.fontMetrics().horizontalAdvance("−0.70711"))
    window.presentation.leave()
    assert tick_width() == usual


def test_a_presentations_legend_takes_two_rows(qtbot, presenting):
    view = presenting.views.original.view
    qtbot.waitUntil(lambda: len(view.frame.legend) == 2)
    assert {"on margin", "with slack"} <= {key.text for row in view.frame.legend for key in row}


def test_a_refused_value_is_explained_without_the_status_line(qtbot, presenting):
    type_into(qtbot, presenting.presentation.bar.controls.rows["C"].box, "-1")
    toast = presenting.presentation.toast
    assert toast.isVisible() and toast.text().startswith("C ")


def test_hiding_the_answer_hides_a_presentations_verdict(qtbot, presenting, press):
    press(presenting, "H")
    bar = presenting.presentation.bar
    qtbot.waitUntil(lambda: bar.headline.text() + bar.figures.text() == "")


@pytest.mark.parametrize("is_presenting", [False, True])
def test_a_maximised_tool_hides_the_answer(qtbot, open_window, press, is_presenting):
    window = open_window("moons")
    press(window, "Alt+1")
    window.dock.pane.show_tab("steps")
    window.present(is_presenting)
    press(window, "Ctrl+5")
    bar, picture = window.presentation.bar, window.views.original
    assert shown_views(window) == ["original"] and picture.borrower is window.dock.page
    assert not (window.status.isVisible() or window.sidebar.isVisible())
    assert not (bar and bar.isVisible())
    qtbot.waitUntil(lambda: picture.width() > 0.4 * window.width())
    [button] = [
        each for each in window.dock.maximise.associatedObjects() if each.inherits("QToolButton")
    ]
    click(qtbot, button)
    assert shown_views(window) == ["original"] and window.sidebar.isVisible() != is_presenting


def test_a_presented_lesson_gives_most_of_the_width_to_the_picture_and_much_to_the_tool(
    qtbot, presenting
):
    presenting.lessons.start(presenting.lessons.bundled()[1], 1)
    presenting.lessons.pane.page.prediction.choices[0].button.click()
    qtbot.waitUntil(lambda: presenting.dock.name == "perceptron")
    qtbot.waitUntil(
        lambda: 0.4 * presenting.width() < presenting.dock.width() < presenting.views.width()
    )
    assert presenting.views.isVisible()


@pytest.mark.parametrize("keys", ["Esc", "Alt+0", "Ctrl+4", "Ctrl+G"])
def test_the_views_come_back_from_behind_a_tool(open_window, press, keys):
    window = open_window()
    press(window, "Alt+1")
    press(window, "Ctrl+5")
    press(window, keys)
    assert window.views.isVisible() and window.sidebar.isVisible() and window.status.isVisible()


def test_every_tool_opened_in_a_presentation_fills_the_screen(qtbot, presenting):
    for name in TOOLS:
        presenting.open_tool(name)
        dock, views = presenting.dock, presenting.views
        assert dock.is_filling and views.isVisible() == bool(dock.tab.draws_on)
        qtbot.waitUntil(
            lambda dock=dock, views=views: (
                dock.width() + views.isVisible() * views.width() >= presenting.width() - 2
            )
        )
        qtbot.waitUntil(lambda dock=dock: dock.height() >= presenting.height() - 2)
        assert dock.page.font().pointSizeF() >= 0.84 * presenting.font().pointSizeF()


@pytest.mark.parametrize("points", [9, 13, 18, 26])
def test_the_side_panel_never_squeezes_a_slider(qtbot, open_window, points):
    window = open_window("moons")
    font = window.font()
    font.setPointSize(points)
    window.sidebar.setFont(font)
    rows = [*window.dataset_panel.rows.values(), *window.kernel_panel.rows.values()]
    least = max(80, 10 * window.sidebar.fontMetrics().horizontalAdvance("0"))
    for width in range(240, 700, 45):
        window.sidebar.setFixedWidth(width)
        qtbot.waitUntil(lambda: all(row.slider.width() >= least for row in rows if row.isVisible()))


def test_a_presented_box_is_as_wide_for_its_type_as_the_panels(presenting):
    boxes = (
        each.rows["gamma"].box
        for each in (presenting.presentation.bar.controls, presenting.kernel_panel)
    )
    large, small = (box.width() / box.fontMetrics().horizontalAdvance("0") for box in boxes)
    assert large == pytest.approx(small, rel=0.05)


def test_the_duals_numbers_stand_beside_its_formulas_on_a_wide_page(qtbot, open_window):
    window = open_window("moons")
    window.open_tool("dual")
    page = window.dock.page
    qtbot.waitUntil(lambda: bool(page.workings))
    first, sheet = page.findChildren(QFormLayout)[0].itemAt(0).widget(), page.sheet
    qtbot.waitUntil(lambda: first.y() > sheet.geometry().bottom())
    window.dock.fill(True)
    qtbot.waitUntil(lambda: first.x() > sheet.geometry().right() and first.y() < sheet.height())


def test_a_lessons_text_runs_under_its_buttons_and_a_scenes_beside_them(qtbot, presenting):
    slot = presenting.findChild(LessonSlot)
    slot.start(slot.bundled()[0])
    body, button = slot.pane.body, slot.pane.next
    qtbot.waitUntil(lambda: body.geometry().right() > button.geometry().right())
    assert body.y() > button.geometry().bottom()
    slot.start(Lesson.of_scenes("", [Scene(Study(), "A scene has no title.")]))
    qtbot.waitUntil(lambda: body.geometry().right() < button.x())
