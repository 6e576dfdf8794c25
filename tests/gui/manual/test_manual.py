import re
from urllib.parse import unquote

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QTextDocument
from PySide6.QtWidgets import QWidget

from kernelstudio import i18n
from kernelstudio.gui.manual.contents import CONTENTS, anchor_of, page_path, pages, sections
from kernelstudio.gui.window.help import HelpMenu
from kernelstudio.locations import manual_folder

FOLDER = manual_folder()
PAGES = sorted(FOLDER.rglob("*.md"))


@pytest.fixture
def menu(qtbot):
    window = QWidget()
    qtbot.addWidget(window)
    menu = HelpMenu(window)
    yield menu
    if menu.manual:
        menu.manual.close()
    i18n.set_language("en")


@pytest.fixture
def manual(menu):
    menu.actions()[0].trigger()
    return menu.manual


def shown_page(manual):
    return manual.page.source().fileName()


def top_line(manual):
    return manual.page.cursorForPosition(manual.page.rect().topLeft()).block()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(FOLDER)))
def test_every_link_of_the_manual_works_in_an_installed_app(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for link in re.findall(r"\]\(((?!https?:)[^)]+)\)", prose):
        name, _, anchor = unquote(link).partition("#")
        target = (page.parent / name).resolve() if name else page
        assert target.is_file() and target.is_relative_to(FOLDER), link
        assert target.name != "studio.gif", "the packages leave it out"
        if anchor:
            assert anchor in [anchor_of(heading) for heading, _ in sections(target)], link


@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_the_contents_list_every_page_in_the_readers_language_if_it_has_one(menu, language):
    i18n.set_language(language)
    wanted = {page_path(page.name) for page in FOLDER.glob("*.md") if page.name != CONTENTS}
    assert {page.path for page in pages()} == wanted


def test_f1_opens_the_contents_and_a_click_in_the_list_opens_a_page(qtbot, menu, manual):
    assert menu.actions()[0].shortcut().toString() == "F1"
    assert manual.isVisible() and shown_page(manual) == CONTENTS
    place = manual.list.visualItemRect(manual.list.item(2)).center()
    qtbot.mouseClick(manual.list.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert shown_page(manual) == pages()[1].path.name
    manual.back.trigger()
    assert shown_page(manual) == CONTENTS and manual.list.currentRow() == 0


def test_the_glossary_opens_in_the_readers_language(menu):
    i18n.set_language("zh_CN")
    menu.actions()[1].trigger()
    assert "支持向量" in menu.manual.page.toPlainText()


def test_a_link_to_a_section_scrolls_to_its_heading(manual):
    manual.page.follow(QUrl("glossary.md#slack"))
    assert "Slack" in (top_line(manual).text(), top_line(manual).next().text())
    assert manual.list.currentItem().text() == "Glossary"


def test_a_search_finds_a_section_and_marks_the_words(qtbot, manual):
    qtbot.keyClicks(manual.search, "rubber BAND")
    assert manual.list.count() == 1
    qtbot.keyClick(manual.search, Qt.Key.Key_Return)
    assert manual.page.source().fragment() == "convex-hull"
    assert [mark.cursor.selectedText() for mark in manual.page.extraSelections()] == ["rubber band"]
    qtbot.keyClicks(manual.search, "xyz")
    qtbot.keyClick(manual.search, Qt.Key.Key_Return)
    assert manual.list.item(0).text() == "No page has these words."


def test_pictures_are_shown_and_fit_a_narrow_window(qtbot, manual):
    manual.resize(700, 500)
    manual.open_page("gallery.md")
    picture = re.search(r"!\[[^\]]*\]\(([^)]+)\)", (FOLDER / "gallery.md").read_text("utf-8"))[1]
    document = manual.page.document()
    assert document.resource(QTextDocument.ResourceType.ImageResource, QUrl(picture)).width() > 100
    qtbot.waitUntil(lambda: document.size().width() <= manual.page.viewport().width())


def test_a_web_address_goes_to_the_browser(manual, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    manual.page.follow(QUrl("https://example.org/page.md"))
    assert opened == [QUrl("https://example.org/page.md")] and shown_page(manual) == CONTENTS
