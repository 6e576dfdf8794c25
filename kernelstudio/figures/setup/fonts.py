"""The fonts of every figure: bundled ones first, so that it looks the same on any machine."""

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from matplotlib import get_data_path
from matplotlib.font_manager import FontPath, fontManager, get_font

from kernelstudio.figures.setup.installed_fonts import InstalledFont, fonts_for
from kernelstudio.i18n import tr
from kernelstudio.locations import resource
from kernelstudio.study import Study

CHINESE_FAMILY = "Kernel Studio CJK"
CHINESE_FILE = resource("fonts", "KernelStudioCJK-Regular.ttf")

_MATPLOTLIB_FONTS = Path(get_data_path(), "fonts", "ttf")
_BUNDLED = (_MATPLOTLIB_FONTS / "DejaVuSans.ttf", CHINESE_FILE)
# It has a box for every character. matplotlib warns of each box, unless the font was asked for.
_PLACEHOLDERS = _MATPLOTLIB_FONTS / "LastResortHE-Regular.ttf"
_LOOKUP = "_find_fonts_by_props"
_LISTED = 2  # characters that a note names

_fallback_of: dict[str, InstalledFont | None] = {}  # for characters that the bundled fonts lack
_fallback_files: list[FontPath] = []


def font_families() -> list[str]:
    """matplotlib's own DejaVu Sans, then the font that has the Chinese which it lacks."""
    if _LOOKUP not in vars(fontManager):
        fontManager.addfont(CHINESE_FILE)
        # It serves bold text too, or matplotlib would log a warning for every bold heading.
        fontManager.ttflist.append(replace(fontManager.ttflist[-1], weight=700))
        setattr(fontManager, _LOOKUP, _files_with_fallbacks)
    return ["DejaVu Sans", CHINESE_FAMILY]


def _files_with_fallbacks(*args: Any, **kwargs: Any) -> list[FontPath]:
    # A text keeps the families that it was made with, and a view's texts outlive any names.
    # So fallbacks join here, where matplotlib turns families into files.
    files: list[FontPath] = getattr(type(fontManager), _LOOKUP)(fontManager, *args, **kwargs)
    return files if kwargs.get("fontext") == "afm" else files + _fallback_files


@contextmanager
def fonts_registered() -> Iterator[None]:
    """Afterwards matplotlib's font manager, which the user's own plots share, is as it was."""
    was_registered, entries = _LOOKUP in vars(fontManager), list(fontManager.ttflist)
    font_families()
    try:
        yield
    finally:
        if not was_registered:
            fontManager.ttflist[:] = entries
            delattr(fontManager, _LOOKUP)


def names_in(study: Study) -> list[str]:
    """The user's own words that a figure may show."""
    dataset, annotations = study.dataset, study.annotations
    words = annotations.title, *(note.text for note in annotations.notes)
    words += tuple(word for kind in study.slice.types for word in kind.words)
    return [*dataset.class_names, *dataset.feature_names, *(dataset.row_names or ()), *words]


def load_fallbacks(texts: Iterable[str]) -> dict[str, InstalledFont | None]:
    """The font that now draws each character which the bundled ones lack; None if no font can."""
    lacking = [c for c in dict.fromkeys("".join(texts)) if c not in "\n\t" and not _is_bundled(c)]
    if new := [character for character in lacking if character not in _fallback_of]:
        _fallback_of.update(fonts_for(new))
        # In order of rank, so that a character's font does not depend on what was drawn before.
        paths = [font.path for font in sorted(set(filter(None, _fallback_of.values())))]
        paths += [str(_PLACEHOLDERS)] if None in _fallback_of.values() else []
        _fallback_files[:] = [FontPath(path, 0) for path in paths]
    return {character: _fallback_of[character] for character in lacking}


def _is_bundled(character: str) -> bool:
    return " " <= character <= "~" or any(
        get_font(path).get_char_index(ord(character)) for path in _BUNDLED
    )


def missing_font_note(fallbacks: dict[str, InstalledFont | None]) -> str:
    """Empty if every character has a font."""
    missing = [character for character, font in fallbacks.items() if font is None]
    if not missing:
        return ""
    # By name, which tells the script. The character itself would be a box here too.
    listed = [f"U+{ord(c):04X} {unicodedata.name(c, '')}".strip() for c in missing[:_LISTED]]
    message = tr("No installed font can draw {characters}, so figures show a box instead.")
    return message.format(characters=", ".join(listed + ["…"] * (len(missing) > _LISTED)))
