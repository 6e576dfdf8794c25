"""The manual names only menu entries that exist, and its walk-throughs quote what the window shows.

In the manual, a label is in bold. In a walk-through, a result is in curly quotation marks.
"""

import re

import pytest

from docs.pictures.walkthroughs import WALKTHROUGHS
from kernelstudio import i18n
from kernelstudio.gui.manual.contents import page_path
from kernelstudio.locations import manual_folder
from tests.gui.window.reading import settle, words_of

LABEL, RESULT = re.compile(r"\*\*(.+?)\*\*"), re.compile("“(.+?)”")


def as_read(label):
    """The label without the mark of its shortcut letter."""
    return re.sub(r"\(&.\)|&", "", label)


def menu_paths(menu, before=""):
    for entry in menu.actions():
        yield (path := before + as_read(entry.text()))
        if entry.menu():
            entry.menu().aboutToShow.emit()
            yield from menu_paths(entry.menu(), f"{path} → ")


@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_every_menu_path_in_the_manual_exists(open_window, language):
    i18n.set_language(language)
    paths = set(menu_paths(open_window("widest-margin").menuBar()))
    pages = (manual_folder() / ("" if language == "en" else language)).glob("*.md")
    labels = {label for page in pages for label in LABEL.findall(page.read_text("utf-8"))}
    quoted = {label for label in labels if " → " in label}
    assert quoted and quoted - paths == set()


@pytest.mark.parametrize("language", i18n.LANGUAGES)
@pytest.mark.parametrize("name", WALKTHROUGHS)
def test_a_walkthrough_quotes_what_the_window_shows(
    qtbot, open_window, synchronous, tmp_path, name, language
):
    i18n.set_language(language)
    window, seen, pictures = open_window(), set(), []

    def look(picture, *_):
        settle(qtbot, window)
        seen.update(as_read(words) for words in words_of(window) if isinstance(words, str))
        pictures.extend([picture] if picture else [])

    WALKTHROUGHS[name](window, look, tmp_path)
    page = page_path(name).read_text("utf-8")
    assert {label for label in LABEL.findall(page) if " → " not in label} - seen == set()
    results = RESULT.findall(page)
    assert results and [each for each in results if not any(each in text for text in seen)] == []
    assert re.findall(r"([\w-]+)\.png\)", page) == pictures
