"""The manual's pages and sections, read from its Markdown files."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kernelstudio.i18n import language
from kernelstudio.locations import manual_folder

CONTENTS, GLOSSARY = "README.md", "glossary.md"
_LINK = re.compile(r"\[([^\]]+)\]\(([^)#]+\.md)\)")
_CODE_OR_HEADING = re.compile(r"(?ms)^```.*?^```|^#+ ([^\n]+)")


class Place(NamedTuple):
    """A page of the manual, or one section of a page."""

    title: str
    path: Path
    anchor: str = ""


def page_path(name: str) -> Path:
    """The page in the reader's language, or in English if it has no translation."""
    translated = manual_folder() / language() / name
    return translated if translated.exists() else manual_folder() / name


def anchor_of(heading: str) -> str:
    """The name by which a link points to this heading. It is the name that GitHub gives it."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def pages() -> list[Place]:
    """The pages that the contents page links to, in its order."""
    contents, found = page_path(CONTENTS), dict[Path, Place]()
    for title, link in _LINK.findall(contents.read_text("utf-8")):
        path = (contents.parent / link).resolve()
        found.setdefault(path, Place(title, path))
    return list(found.values())


def sections_with(words: str) -> list[Place]:
    """The sections that contain these words. Those that have them in the heading come first."""
    wanted = words.casefold()
    found = [
        (wanted not in heading.casefold(), Place(heading, page.path, anchor_of(heading)))
        for page in pages()
        for heading, text in sections(page.path)
        if wanted in text.casefold()
    ]
    return [place for _, place in sorted(found, key=lambda pair: pair[0])]


def sections(path: Path) -> Iterator[tuple[str, str]]:
    """Each heading of a page with its section's text, both without links' targets or emphasis."""
    text = path.read_text("utf-8")
    headings = [match for match in _CODE_OR_HEADING.finditer(text) if match[1]]
    for match, end in zip(headings, [*(each.start() for each in headings[1:]), None], strict=True):
        yield _plain(match[1]), _plain(text[match.start() : end])


def _plain(markdown: str) -> str:
    return re.sub(r"\]\([^)]*\)|[*`\[]", "", markdown)
