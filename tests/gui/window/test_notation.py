"""In the notation α and 2/‖w‖, nothing that is shown says λ or halves the margin."""

import re
from dataclasses import replace

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from kernelstudio.display import LAYERS, Annotations, Callout
from kernelstudio.figures.drawing.pen import Pen
from kernelstudio.figures.export.printout import PainterPrintout, draw, finished
from kernelstudio.formats.lessons.lesson_file import bundled_lessons
from kernelstudio.formats.study.study_file import dumps
from kernelstudio.gui.window.main_window import MainWindow
from kernelstudio.gui.window.notation_menu import apply_notation
from kernelstudio.i18n import tr
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.lessons.attempt import Attempt
from kernelstudio.notation import Notation, margin_factor, set_notation
from kernelstudio.study import FigureOptions, Study
from kernelstudio.tools.catalogue import TOOLS
from tests.gui.window.reading import lettering, settle, words_of

pytestmark = pytest.mark.usefixtures("synchronous")
THREE_POINTS = Study.of_preset(PresetChoice("li-hang-3"), Settings(model="hard", space="linear"))
OLD = re.compile(r"λ|\\lambda|1/‖w‖|[Mm]argin\b\D{0,12}(1\.41|√2)")


@pytest.fixture(autouse=True)
def alpha():
    set_notation(Notation("α", 2))
    yield
    set_notation(Notation())


@pytest.fixture
def penned(monkeypatch):
    """Collects the text that the views write with a pen, which is in no artist."""
    texts = []
    for way in ("text", "slanted_text"):
        monkeypatch.setattr(Pen, way, lambda pen, x, y, text, *_, **__: texts.append(text))
    return texts


def written(figure):
    figure.draw_without_rendering()
    return lettering(figure)


def strays(texts):
    choices = {"Write the multipliers as λ", "Margin 1/‖w‖: from the boundary to a margin line"}
    return {text for text in texts if isinstance(text, str) and OLD.search(text)} - choices


def in_tool(qtbot, window, name, *, exports=True):
    window.open_tool(name)
    for tab in TOOLS[name].tabs:
        window.dock.pane.show_tab(tab.name)
        tool = window.dock.page
        settle(qtbot, window)
        yield from words_of(tool)
        if exports:
            yield from written(finished(PainterPrintout(tool.exported(), FigureOptions(height=20))))


def test_no_model_strays_in_the_window_the_dual_or_an_export(qtbot, open_window, penned):
    view = replace(THREE_POINTS.view, layers=frozenset(LAYERS))
    window, texts = open_window(replace(THREE_POINTS, view=view)), []
    texts += [
        *written(draw(window.bench.live.solved, FigureOptions())),
        *in_tool(qtbot, window, "dual"),
    ]
    for model in ("perceptron", "logistic", "least-squares", "one-class", "ridge"):
        window.bench.edit("", window.bench.study.with_model(model))
        texts += [*in_tool(qtbot, window, "dual", exports=False), *words_of(window)]
    assert strays([*texts, *penned]) == set()
    assert {"multiplier α", "2/‖w‖ = 2.83"} <= {*penned}
    assert {"αᵣ", "Watermelon 3.0α", "2/‖w‖ = 2√2"} <= {t for t in texts if isinstance(t, str)}


@pytest.mark.parametrize("name", TOOLS)
def test_no_tool_strays(qtbot, open_window, penned, name):
    study = THREE_POINTS.with_model("soft")
    texts = [*in_tool(qtbot, open_window(study), name)]
    assert strays([*texts, *penned]) == set()


def test_the_bundled_lessons_follow_and_a_teachers_own_letters_do_not():
    lessons = bundled_lessons()
    texts = [
        lesson.worded(text)
        for lesson in lessons
        for step in lesson.steps
        for _, text in step.texts()
    ]
    assert strays(texts) == set()
    assert any(text.endswith("until the margin is at least 4.") for text in texts)
    own = Attempt(lessons[2], 3, findings={"margin": 2.0, "w1": 0.5, "w2": 0.0})
    assert "The margin is 4," in own.conclusion() and "equals 2/‖w‖." in own.conclusion()
    teachers = replace(own, lesson=replace(lessons[2], bundled_as=""))
    assert teachers.lesson.worded("λ") == "λ"


def test_the_users_own_letters_stay(open_window, penned):
    study = THREE_POINTS.with_space("typed-kernel", "λ * dot(x, z) + α")
    window = open_window(replace(study, annotations=Annotations("λ", 1, (Callout("λ α", (2, 2)),))))
    window.grab()
    assert "λ α" in penned
    assert {tr(each.label) for each in study.settings.parameters} == {"λ", "α"}


def test_the_menu_applies_at_once_and_is_remembered_but_changes_no_file(open_window, solved):
    apply_notation()
    window = open_window(THREE_POINTS)
    saved = dumps(window.bench.study)
    for place in (1, 4):
        window.menus.notation.actions()[place].trigger()
        QApplication.processEvents()
        (window,) = MainWindow.opened
        solved(window.bench)
    assert any("margin 2.83" in str(text) for text in words_of(window))
    assert strays(words_of(window)) == set()
    assert dumps(window.bench.study) == saved
    set_notation(Notation())
    apply_notation()
    assert (tr("multiplier λ"), margin_factor()) == ("multiplier α", 2)
    QSettings().setValue("notation/margin", ["2", "3"])
    apply_notation()
    assert margin_factor() == 1
