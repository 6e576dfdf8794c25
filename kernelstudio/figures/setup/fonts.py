"""The fonts of figures. Bundled ones come first, so a figure looks the same on any machine."""

import os
import threading
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from matplotlib import get_data_path
from matplotlib.font_manager import FontEntry, fontManager, get_font

from kernelstudio.figures.setup.installed_fonts import InstalledFont, fonts_for
from kernelstudio.i18n import tr
from kernelstudio.locations import resource
from kernelstudio.study import Study

CHINESE_FAMILY = "Kernel Studio CJK"
# Each fallback font is registered under this name and a number, which no other font can have.
FALLBACK_FAMILY = "Kernel Studio fallback"
CHINESE_FILE = resource("fonts", "KernelStudioCJK-Regular.ttf")

_MATPLOTLIB_FONTS = Path(get_data_path(), "fonts", "ttf")
_BUNDLED = (_MATPLOTLIB_FONTS / "DejaVuSans.ttf", CHINESE_FILE)
# This font draws a box for any character. matplotlib warns of each box, unless we ask for the font.
_PLACEHOLDERS = _MATPLOTLIB_FONTS / "LastResortHE-Regular.ttf"
_LISTED = 2  # how many missing characters a note names

_fallback_of: dict[str, InstalledFont | None] = {}  # for characters that the bundled fonts lack
_fallback_files: dict[str, str] = {}  # by the family that each is registered as
_changing = threading.RLock()  # no thread may see a family that is not registered yet
_registered: list[FontEntry] = []  # what we have added to matplotlib's list of fonts


def font_families() -> tuple[str, ...]:
    """Returns matplotlib's DejaVu Sans, our Chinese font, and then the fallbacks loaded so far.

    matplotlib draws each character in the first of a text's families that has it.
    """
    with _changing:
        if not _registered:
            _register()
        return "DejaVu Sans", CHINESE_FAMILY, *_fallback_files


@contextmanager
def fonts_registered() -> Iterator[None]:
    """Registers our fonts for a while, then restores the list that the user's own plots share."""
    were_registered = bool(_registered)
    font_families()
    try:
        yield
    finally:
        if not were_registered:
            _unregister()


def _register() -> None:
    """Adds the fonts that are not registered yet. It removes none, as a thread may be drawing."""
    known, regular = {entry.name for entry in _registered}, []
    if not known:
        fontManager.addfont(CHINESE_FILE)
        regular.append(fontManager.ttflist.pop())
    new = ((name, path) for name, path in _fallback_files.items() if name not in known)
    regular += [FontEntry(path, name=name, weight=400) for name, path in new]
    # They serve bold text too, or matplotlib would log a warning for every bold heading.
    entries = [*regular, *(replace(entry, weight=700) for entry in regular)]
    _registered.extend(entries)
    fontManager.ttflist.extend(entries)


def _unregister() -> None:
    fontManager.ttflist[:] = [entry for entry in fontManager.ttflist if entry not in _registered]
    _registered.clear()


def names_in(study: Study) -> list[str]:
    """Returns all the user's own text that a figure may show, such as names and notes."""
    dataset, annotations = study.dataset, study.annotations
    words = annotations.title, *(note.text for note in annotations.notes)
    words += tuple(word for kind in study.slice.types for word in kind.words)
    return [*dataset.class_names, *dataset.feature_names, *(dataset.row_names or ()), *words]


def load_fallbacks(texts: Iterable[str]) -> dict[str, InstalledFont | None]:
    """Loads installed fonts for the characters that the bundled fonts lack.

    Returns the font for each such character, or None if no font has it.
    """
    lacking = [c for c in dict.fromkeys("".join(texts)) if c not in "\n\t" and not _is_bundled(c)]
    if new := [character for character in lacking if character not in _fallback_of]:
        _add_fallbacks(fonts_for(new))
    return {character: _fallback_of[character] for character in lacking}


def _add_fallbacks(found: Mapping[str, InstalledFont | None]) -> None:
    with _changing:
        _fallback_of.update(found)
        # In order of rank, so that a character's font does not depend on what was drawn before.
        paths = [font.path for font in sorted(set(filter(None, _fallback_of.values())))]
        paths += [str(_PLACEHOLDERS)] if None in _fallback_of.values() else []
        _fallback_files.clear()
        _fallback_files.update(
            {f"{FALLBACK_FAMILY} {zlib.crc32(os.fsencode(p))}": p for p in paths}
        )
        if _registered:
            _register()


def _is_bundled(character: str) -> bool:
    return " " <= character <= "~" or any(
        get_font(path).get_char_index(ord(character)) for path in _BUNDLED
    )


def missing_font_note(fallbacks: dict[str, InstalledFont | None]) -> str:
    """Returns a warning that names the characters with no font, or "" if there are none."""
    missing = [character for character, font in fallbacks.items() if font is None]
    if not missing:
        return ""
    # Give the Unicode name, which tells the script. The character itself would be a box here too.
    listed = [f"U+{ord(c):04X} {unicodedata.name(c, '')}".strip() for c in missing[:_LISTED]]
    message = tr(
        "No installed font has the characters {characters}, so figures show boxes instead."
    )
    return message.format(characters=", ".join(listed + ["…"] * (len(missing) > _LISTED)))
