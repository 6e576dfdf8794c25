"""The Chinese window has no English: not on screen, in a tooltip, or for a screen reader."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFileDialog,
    QMessageBox,
)

from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.figures.export.printout import PainterPrintout, draw, finished
from kernelstudio.formats.lessons.lesson_file import bundled_lessons
from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.gui.files.import_dialog import ImportDialog
from kernelstudio.gui.window import help as help_boxes
from kernelstudio.gui.window.language import choose_language
from kernelstudio.study import VIEW_NAMES, FigureOptions
from kernelstudio.tools.catalogue import TOOLS
from tests.gui.lessons.controls import absent_controls
from tests.gui.window.reading import lettering, settle, words_of

# matplotlib warns of a character that its fonts lack.
pytestmark = pytest.mark.filterwarnings("error:Glyph")

# What Chinese writes in Latin letters too: names, formats, keys and functions.
LATIN = re.compile(
    r"Kernel Studio|Page Up|Page Down|Shift JIS|Noto Sans CJK|\b(?:"
    r"SVM|SVR|PCA|ROC|KKT|SMO|XOR|Gram|Cover|Mercer|Novikoff|Sigmoid|English|Python|LIBSVM|"
    r"PySide|NumPy|SciPy|matplotlib|Lucide|MIT|LGPL|"
    r"CSV|PNG|SVG|PDF|GIF|TeX|DPI|UTF|GBK|Big|EUC|"
    r"Ctrl|Shift|Alt|Enter|Esc|Home|Del|Delete|"
    r"coef|exp|log|sqrt|cbrt|abs|sign|min|max|mod|floor|ceil|a?(?:sin|cos|tan)h?"
    r")(?![A-Za-z])",
    re.ASCII,
)
MARKUP = re.compile(r"\$[^$]*\$|</?\w[^<>]*>|&\w+;|\\[A-Za-z]+")
WORD, SPACED_STOP = re.compile(r"[A-Za-z]{3}"), re.compile(r"[。？！] \S")


def faults(texts):
    """Returns the texts that have an English word, or a space after a Chinese sentence."""
    texts = {text for text in texts if isinstance(text, str)}
    assert any(re.search("[\u4e00-\u9fff]", text) for text in texts)
    return {
        text
        for text in texts
        if WORD.search(LATIN.sub("", MARKUP.sub(" ", text))) or SPACED_STOP.search(text)
    }


@pytest.fixture(autouse=True)
def chinese(private_app):
    choose_language("zh_CN")
    yield
    choose_language("en")


def test_the_search_finds_english_and_stray_spaces():
    clean = ["硬间隔 SVM", r"$\kappa(x, z)$", "exp(x1)", "按 Enter。好。"]
    assert faults([*clean, "Kernel", "按Undo", "好。 好。"]) == {"Kernel", "按Undo", "好。 好。"}


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_window_and_its_figure_are_chinese(qtbot, open_window, example):
    window = open_window(example)
    settle(qtbot, window)
    figure = draw(window.bench.live.solved, FigureOptions(VIEW_NAMES, width=30, height=12))
    figure.draw_without_rendering()
    assert faults([*words_of(window), *lettering(figure)]) == set()


def test_the_menus_are_chinese(open_window):
    window = open_window()
    for menu in window.menuBar().actions():
        menu.menu().aboutToShow.emit()  # some fill only then
    assert faults(words_of(window)) == set()


@pytest.mark.parametrize("example", ["lifting-xor", "watermelon"])
@pytest.mark.parametrize("name", TOOLS)
def test_each_page_of_a_tool_and_its_figure_are_chinese(qtbot, open_window, name, example):
    window = open_window(example)
    window.open_tool(name)
    texts = []
    for tab in TOOLS[name].tabs:
        window.dock.pane.show_tab(tab.name)
        tool = window.dock.page
        settle(qtbot, window)
        figure = finished(PainterPrintout(tool.exported(), FigureOptions(width=13, height=13)))
        figure.draw_without_rendering()
        texts += [*words_of(window.dock), *words_of(window.views), *lettering(figure)]
    assert faults(texts) == set()


@pytest.mark.parametrize("name", [lesson.name for lesson in bundled_lessons()])
def test_each_step_of_a_lesson_is_chinese_and_names_real_controls(qtbot, open_window, name):
    window, texts = open_window("lifting-xor"), []
    lesson = next(each for each in window.lessons.bundled() if each.name == name)
    window.lessons.start(lesson)
    for step in lesson.steps:
        settle(qtbot, window)
        window.lessons.pane.clicker.question_skipped.emit()
        settle(qtbot, window)
        texts += words_of(window)
        texts += [re.sub(r"\{\w+\}", "", lesson.worded(text)) for _, text in step.texts()]
        absent = absent_controls(window)
        for tab in TOOLS[step.tool].tabs if absent and step.tool in TOOLS else ():
            window.dock.pane.show_tab(tab.name)
            settle(qtbot, window)
            absent &= absent_controls(window)
        assert absent == set()
        qtbot.mouseClick(window.lessons.pane.next, Qt.MouseButton.LeftButton)
    assert faults(texts) == set()


def test_the_export_dialog_is_chinese(open_window):
    dialog = open_window().exporting.export_views(VIEW_NAMES)
    texts = list(words_of(dialog))
    dialog.reject()
    assert faults(texts) == set()
    assert "取消" in texts


def test_the_import_dialog_is_chinese(qtbot):
    table = "长,宽,高,品种\n1,2,3,甲\n2,1,4,乙\n3,5,?,丙\n"
    dialog = ImportDialog(DataFile("花", table.encode()))
    qtbot.addWidget(dialog)
    assert faults(words_of(dialog)) == set()


@pytest.mark.parametrize("show", [help_boxes.show_keys, help_boxes.show_about])
def test_the_help_boxes_are_chinese(open_window, show):
    window = open_window()
    show(window)
    box = window.findChild(QMessageBox)
    texts = list(words_of(box))
    box.close()
    assert faults(texts) == set()


def test_qts_file_dialog_follows_the_language(qtbot):
    def labels():
        dialog = QFileDialog(options=QFileDialog.Option.DontUseNativeDialog)
        qtbot.addWidget(dialog)
        return [dialog.labelText(label) for label in QFileDialog.DialogLabel]

    assert faults(labels()) == set()
    choose_language("en")
    assert all(label.isascii() for label in labels())
