import pytest
from matplotlib.figure import Figure
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from kernelstudio.display import DEFAULT_LAYERS
from kernelstudio.figures.theme import LIGHT
from kernelstudio.formats.lessons.lesson_file import bundled_lessons
from kernelstudio.gui.canvases.tooltips import describe_point
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study
from kernelstudio.tools.catalogue import TOOLS
from tests.gui.window.reading import lettering

pytestmark = pytest.mark.usefixtures("synchronous")


def test_h_hides_every_result_and_shows_it_again(qtbot, open_window, solved):
    window = open_window(Study.of_preset(PresetChoice("li-hang-3"), Settings("hard", "linear")))
    bench, canvas = window.bench, window.views.original
    window.table.results.trigger()

    def words():
        shown = solved(bench)
        titles = [column.title for column in window.table.cells.columns]
        keys = [key.text for row in canvas.view.frame.legend for key in row]
        return " ".join(
            [window.status.text(), describe_point(bench.study, 0, shown), *titles, *keys]
        )

    results = ("Separated", "margin 1.41", "separable", "λ", "f(x)", "support vector on")
    assert all(each in words() for each in results)
    qtbot.keyClick(canvas, Qt.Key.Key_H)
    assert not any(each in words() for each in results)
    assert "Press H" in words()
    qtbot.keyClick(canvas, Qt.Key.Key_H)
    assert all(each in words() for each in results)


def test_the_menu_switches_a_layer_and_says_why_one_does_not_apply(open_window):
    window = open_window(Study.of_preset(PresetChoice("xor")))
    menu = window.menus.layers
    menu.aboutToShow.emit()
    menu.layers["shading"].trigger()
    menu.layers["slack"].trigger()
    assert window.bench.study.view.layers ^ DEFAULT_LAYERS == {"shading", "slack"}
    assert menu.layers["w"].text() == "Weight vector w (only for the linear kernel)"


def test_a_lesson_reveals_the_answer_once_the_guess_is_made(qtbot, open_window):
    window = open_window(Study())
    window.start_lesson(bundled_lessons()[0])
    qtbot.waitUntil(lambda: window.dock.name == "perceptron")
    assert window.bench.study.view.hides_answer
    window.bench.achieved.emit("line-separates")
    qtbot.waitUntil(lambda: not window.bench.study.view.hides_answer)


def test_h_covers_the_tools_that_show_the_answer_and_their_figures(qtbot, open_window):
    window = open_window(Study.of_preset(PresetChoice("li-hang-3"), Settings("soft", "linear")))
    dock, painters = window.dock, []
    dock.export_wanted.disconnect()
    dock.export_wanted.connect(lambda painter, name: painters.append(painter))

    def is_covered(name, tab=None):
        window.open_tool(name)
        if tab is not None:
            dock.pane.show_tab(TOOLS[name].tabs[tab].name)
        QApplication.processEvents()
        return "Press H" in dock.page.notice.text.text() and not dock.page.body.isVisible()

    qtbot.keyClick(window.views.original, Qt.Key.Key_H)
    still_open = {name for name in TOOLS if not is_covered(name)}
    assert still_open == {"perceptron", "smo", "lift", "trick", "mercer", "cover"}
    assert [is_covered("perceptron", tab) for tab in range(3)] == [False, False, True]
    assert is_covered("dual")
    dock.export.trigger()
    painters[0](figure := Figure(), LIGHT)
    assert lettering(figure) == ["The answer is hidden."]
    qtbot.keyClick(window.views.original, Qt.Key.Key_H)
    assert not any(map(is_covered, TOOLS))
