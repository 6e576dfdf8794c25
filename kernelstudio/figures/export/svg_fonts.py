"""Embeds the glyphs that an SVG's text uses, so that it looks the same without our fonts."""

import base64
import html
import io
import re
from collections import defaultdict
from typing import NamedTuple

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont
from matplotlib.font_manager import FontProperties, fontManager, get_font

from kernelstudio.figures.setup.fonts import CHINESE_FAMILY, FALLBACK_FAMILY, load_fallbacks
from kernelstudio.figures.setup.italics import runs_of

# Matches how matplotlib writes plain text, and each character of typeset maths.
_TEXT = re.compile(r'<(?:text|tspan)\b[^>]*?\bstyle="([^"]*)"[^>]*>([^<]*)<')
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_PLAIN_LINE = re.compile(r"(<text [^>]*>)([^<]*)(?=</text>)")
_FAMILIES = re.compile(r"'([^']*)'")


class _Face(NamedTuple):
    family: str
    style: str
    weight: int
    installed_file: str = ""

    def file(self) -> str:
        if self.installed_file:
            return self.installed_file
        font = FontProperties(family=[self.family], style=self.style, weight=self.weight)  # type: ignore[arg-type]
        return fontManager.findfont(font)


def with_fonts(svg: str) -> str:
    svg = _NOT_XML.sub("\ufffd", svg)  # one such character in a name would spoil the whole file
    # The file names only the fallbacks that it uses, and by their real names.
    svg = re.sub(rf", '{FALLBACK_FAMILY} \d+'", "", svg)
    used = _characters(svg)
    svg = _PLAIN_LINE.sub(lambda line: _italicised(line, used), svg)
    rules = [_rule(face, codes) for face, codes in sorted(used.items())]
    families = dict.fromkeys([CHINESE_FAMILY, *sorted(f.family for f in used if f.installed_file)])
    listed = ", ".join(f"'{family}'" for family in families)
    svg = _TEXT.sub(lambda text: text[0].replace(f"'{CHINESE_FAMILY}'", listed, 1), svg)
    # Runs of spaces in a name stay as typed.
    sheet = "\n".join([*rules, "text {white-space: pre}", ""])
    return svg.replace("</style>", f"\n{sheet}</style>", 1)


def _italicised(line: re.Match[str], used: dict[_Face, set[int]]) -> str:
    """Returns the line with its variables in italics, and adds their letters to `used`."""
    tag, runs = line[1], runs_of(html.unescape(line[2]))
    if len(runs) == 1:
        return line[0]
    face = _Face("DejaVu Sans", "oblique", 700 if "font-weight: 700" in tag else 400)
    used[face] |= set(map(ord, "".join(runs[1::2])))
    return tag + "".join(
        f'<tspan font-style="oblique">{run}</tspan>' if index % 2 else html.escape(run, quote=False)
        for index, run in enumerate(runs)
    )


def _characters(svg: str) -> dict[_Face, set[int]]:
    """Returns the characters that the SVG needs from each font face.

    A character comes from the first of its text's families that has it, or from a fallback font.
    """
    used: dict[_Face, set[int]] = defaultdict(set)
    for css, text in set(_TEXT.findall(svg)):
        style = dict(item.split(": ", 1) for item in html.unescape(css).split("; "))
        wanted = set(map(ord, html.unescape(text)))
        slant, weight = style.get("font-style", "normal"), int(style.get("font-weight", 400))
        for family in _FAMILIES.findall(style.get("font-family", "")):
            if not wanted:
                break
            face = _Face(family, slant, weight)
            font = get_font(face.file())
            if found := {code for code in wanted if font.get_char_index(code)}:
                used[face] |= found
                wanted -= found
        for character, fallback in load_fallbacks(map(chr, wanted)).items():
            if fallback:
                family = re.sub(r"[^\w .-]", "", fallback.family)  # it goes into CSS and XML
                used[_Face(family, slant, weight, fallback.path)].add(ord(character))
    return used


def _rule(face: _Face, codes: set[int]) -> str:
    font = TTFont(face.file(), recalcTimestamp=False, fontNumber=0)
    options = Options(hinting=False, name_IDs=[0, 1, 2, 13])  # the names and the licence
    options.drop_tables += ["FFTM", "MATH"]
    subsetter = Subsetter(options)
    subsetter.populate(unicodes=codes)
    subsetter.subset(font)
    font.flavor, woff = "woff", io.BytesIO()
    font.save(woff)
    source = f"url(data:font/woff;base64,{base64.b64encode(woff.getvalue()).decode()})"
    return (
        f"@font-face {{font-family: '{face.family}'; font-style: {face.style}; "
        f"font-weight: {face.weight}; src: {source} format('woff')}}"
    )
