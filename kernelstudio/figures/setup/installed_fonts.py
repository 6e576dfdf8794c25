"""Finds, among the fonts on this machine, the one that best suits a character."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from matplotlib.font_manager import findSystemFonts
from matplotlib.ft2font import FT2Font, LoadFlags

_SANS_SERIF = re.compile(r"sans|gothic|arial|\bui\b", re.IGNORECASE)
_MONOSPACED = re.compile(r"mono|coding", re.IGNORECASE)
_UPRIGHT = ("Regular", "Book", "Normal", "Roman")
_PERMISSIONS, _MAY_NOT_BE_EMBEDDED = 0xE, 0x2  # in OpenType's fsType
_UNREADABLE = (OSError, RuntimeError, ValueError)


class InstalledFont(NamedTuple):
    """A font on this machine. The best fonts sort first: plain, like DejaVu Sans, and TrueType."""

    is_styled: bool
    is_unlike_ours: bool
    is_postscript: bool
    family: str
    path: str


def fonts_for(characters: Iterable[str]) -> dict[str, InstalledFont | None]:
    found: dict[str, InstalledFont | None] = dict.fromkeys(characters)
    wanted = set(found)
    for font in _installed():
        if not wanted:
            break
        with suppress(*_UNREADABLE):
            face = FT2Font(font.path)
            drawn = {character for character in wanted if _draws(face, character)}
            found |= dict.fromkeys(drawn, font)
            wanted -= drawn
    return found


def _draws(face: FT2Font, character: str) -> bool:
    if not (index := face.get_char_index(ord(character))):
        return False
    face.load_glyph(index, LoadFlags.NO_HINTING)
    # A colour emoji may be a bitmap, with no outline for matplotlib to draw.
    return len(face.get_path()[0]) > 0 or not character.isprintable()


@cache
def _installed() -> list[InstalledFont]:
    """Returns the usable fonts on this machine, best first.

    It asks the system, because matplotlib's cached list misses fonts that were installed later.
    """
    fonts = []
    for path in findSystemFonts():
        with suppress(*_UNREADABLE):
            face = FT2Font(path)
            family, metrics = face.family_name, face.get_sfnt_table("OS/2")
            is_restricted = metrics and metrics["fsType"] & _PERMISSIONS == _MAY_NOT_BE_EMBEDDED
            outlines = face.get_sfnt_table("maxp")
            if not face.scalable or not outlines or is_restricted or "Resort" in family:
                continue
            fonts.append(
                InstalledFont(
                    is_styled=face.style_name not in _UPRIGHT,
                    is_unlike_ours=not _SANS_SERIF.search(family)
                    or bool(_MONOSPACED.search(family)),
                    is_postscript=outlines["version"] != (1, 0),  # 0.5 with CFF outlines
                    family=family,
                    path=path,
                )
            )
    return sorted(fonts)
