import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from kernelstudio.formats.lessons.lesson_file import bundled_lessons
from kernelstudio.learning.data.dataset import CLASS_LIMIT, Dataset
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study
from kernelstudio.tools.catalogue import TOOLS


def test_the_menus_of_tools_and_lessons_are_short_and_leave_nothing_out(open_window):
    menus = open_window().menus
    menus.lessons.aboutToShow.emit()
    lessons = [f"{number}. {each.title}" for number, each in enumerate(bundled_lessons(), 1)]
    for menu, titles in (
        (
            menus.tools,
            [*(tool.title for tool in TOOLS.values()), "Pin these settings for comparison"],
        ),
        (menus.lessons, lessons),
    ):
        groups = menu.findChildren(QMenu)
        assert [each.text() for group in groups for each in group.actions()] == titles
        assert max(len(each.actions()) for each in (menu, *groups)) <= 8


def test_a_tool_in_a_group_opens_with_its_key(qtbot, open_window):
    window = open_window()
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    for key, name in (("2", "dual"), ("r", "held-out"), ("0", "")):
        qtbot.keyClick(window, key, Qt.KeyboardModifier.AltModifier)
        assert window.dock.name == name
    assert window.dock.choice.currentText() == "Results"


def entries_by_menu(menu):
    menu.aboutToShow.emit()
    entries = [each for each in menu.actions() if each.isVisible() and not each.isSeparator()]
    yield menu.title(), entries
    for each in entries:
        if each.menu():
            yield from entries_by_menu(each.menu())


@pytest.mark.parametrize("count", [2, 9, 10, CLASS_LIMIT])
def test_no_menu_has_more_than_twelve_entries_and_every_class_is_listed(open_window, count):
    names = tuple(f"kind {index}" for index in range(count))
    dataset = Dataset([(index, index % 3) for index in range(count)], range(count), names)
    window = open_window(Study(dataset, Settings("least-squares", "linear")))
    menus = [each for top in window.menuBar().actions() for each in entries_by_menu(top.menu())]
    assert {"Layers", "Classes", "&Lessons", "Real data"} <= {title for title, _ in menus}
    assert [title for title, entries in menus if len(entries) > 12] == []
    texts = {entry.text() for _, entries in menus for entry in entries}
    assert {*names, *(f"Class {name}" for name in names)} <= texts
