"""Breaks text into lines by its measured width. matplotlib's own wrapping needs spaces."""

import re
from functools import lru_cache

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from kernelstudio.figures.setup.fonts import font_families

# Pieces are measured one by one, and kerning between them can widen a line this much.
_KERNING_ROOM = 1.02
_CHINESE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_OPENING, _CLOSING = "（《「『【“‘(", "，。、；：？！）》」』】”’…·),.;:?!%"
# A word and its number, an equation or one Chinese character, with the marks that stay beside it.
_WORD = rf"(?: [=≤≥] |(?<=[a-z]) (?=[0-9])|(?<=and [0-9]) |[^\s{_CHINESE}])+"
_MARK = rf" ?(?![.,][0-9])[{_CLOSING}]"  # the point of a number such as .5 closes nothing
_PIECE = re.compile(rf"[{_OPENING}]*(?:[{_CHINESE}](?: (?=[0-9]){_WORD})?|{_WORD})(?:{_MARK})*\s*")


def has_chinese(text: str) -> bool:
    return re.search(f"[{_CHINESE}]", text) is not None


@lru_cache(maxsize=4096)
def _advance(text: str, weight: str) -> float:
    """Returns the width of `text` in ems. Bars are added so that spaces at its ends count."""
    font = FontProperties(family=font_families(), weight=weight, size=1)
    barred, bars = (
        text_to_path.get_text_width_height_descent(each, font, False)[0]
        for each in (f"|{text}|", "||")
    )
    return _KERNING_ROOM * float(barred - bars)


def wrapped(text: str, width: float, size: float, weight: str = "normal") -> list[str]:
    """Breaks `text` into lines no wider than `width`. A word longer than a line is cut.

    Lines end between clauses, unless that would take more of them.
    """
    room = width / size
    clauses: list[list[str]] = [[]]
    for piece in _PIECE.findall(" ".join(text.split())):
        clauses[-1] += piece if _length([piece], weight) > room else [piece]
        is_sentence = piece.endswith((". ", "。")) and len(clauses[-1]) > 2  # unlike "Answer 1."
        if is_sentence or piece.endswith("· "):
            clauses.append([])

    def filled(longest_whole: float) -> list[str]:
        lines, used = [""], 0.0
        for clause in filter(None, clauses):
            fits_a_line = _length(clause, weight) <= longest_whole
            for run in [clause] if fits_a_line else [[word] for word in clause]:
                if used + _length(run, weight) > room and lines[-1]:
                    lines.append("")
                    used = 0.0
                lines[-1] += "".join(run)
                used += sum(_advance(word, weight) for word in run)
        return [line.strip() for line in lines if line.strip()]

    return min(filled(room), filled(0), key=len)


def _length(words: list[str], weight: str) -> float:
    return sum(_advance(word, weight) for word in (*words[:-1], words[-1].rstrip()))
