"""Text on a page. What does not fit is left out, because the medium sets the font size."""

import re
from dataclasses import dataclass
from typing import Any, Self

from matplotlib.figure import Figure

from kernelstudio.figures.drawing.wrapping import has_chinese, wrapped

LEADING = 1.32
CAPTION_SIZE = 0.92  # in units of the font size, for the caption under a whole figure
_CLAUSE_END = re.compile(r"(?= · )|(?<=[.!?])(?= )|(?<=[。！？])|$")


@dataclass(frozen=True)
class Paragraph:
    lines: list[str]
    look: dict[str, Any]

    @classmethod
    def set(
        cls, text: str, width: float, most_lines: int, look: dict[str, Any], *, may_go: bool = False
    ) -> Self:
        """Wraps as many whole clauses of the text as fit in `most_lines`.

        If not even the first clause fits, it is cut short with "…", or left out if `may_go` is set.
        """
        # the Chinese font has no bold, so the Latin letters must not be bold either
        if has_chinese(text):
            look = look | {"fontweight": "normal"}

        def lines_of(words: str) -> list[str]:
            return wrapped(words, width, look["fontsize"], look.get("fontweight", "normal"))

        ends = [found.start() for found in _CLAUSE_END.finditer(text)]
        for end in reversed(ends):
            if len(lines := lines_of(text[:end])) <= most_lines:
                return cls(lines, look)
        if may_go or not most_lines:
            return cls([], look)
        *kept, last = lines[:most_lines]
        while last and len(lines_of(last + "…")) > 1:
            last = last[:-1].rstrip()
        return cls([*kept, last + "…"], look)

    @property
    def height(self) -> float:
        return float(LEADING * self.look["fontsize"] * len(self.lines))

    def write(self, figure: Figure, left: float, top: float) -> None:
        size, (width, height) = self.look["fontsize"], 72 * figure.get_size_inches()
        for number, line in enumerate(self.lines):
            baseline = top - size * (1 + number * LEADING)
            figure.text(left / width, baseline / height, line, **self.look)
