from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from kernelstudio.formats.lessons.lesson_file import bundled_lessons
from kernelstudio.gui.tools.catalogue import TOOL_TITLES


def test_the_menus_of_tools_and_lessons_are_short_and_leave_nothing_out(open_window):
    menus = open_window().menus
    menus.lessons.aboutToShow.emit()
    lessons = [f"{number}. {each.title}" for number, each in enumerate(bundled_lessons(), 1)]
    for menu, titles in ((menus.tools, [*TOOL_TITLES.values()]), (menus.lessons, lessons)):
        groups = menu.findChildren(QMenu)
        assert [each.text() for group in groups for each in group.actions()] == titles
        assert max(len(each.actions()) for each in (menu, *groups)) <= 8


def test_a_tool_in_a_group_opens_with_its_key(qtbot, open_window):
    window = open_window()
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    for key, name in (("2", "dual"), ("8", "overfitting"), ("0", "")):
        qtbot.keyClick(window, key, Qt.KeyboardModifier.AltModifier)
        assert window.dock.name == name
    assert window.dock.choice.currentText() == "Overfitting"
