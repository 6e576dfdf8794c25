"""The fonts of every figure. They are bundled, so a figure looks the same on any machine."""

from dataclasses import replace
from functools import cache

from matplotlib.font_manager import fontManager

from kernelstudio.locations import resource

CHINESE_FAMILY = "Kernel Studio CJK"
CHINESE_FILE = resource("fonts", "KernelStudioCJK-Regular.ttf")
_FIRST_CHINESE = "\u2e80"  # where Unicode's East Asian blocks begin


@cache
def font_families() -> list[str]:
    """matplotlib's own DejaVu Sans, then the font that has the Chinese which it lacks."""
    fontManager.addfont(CHINESE_FILE)
    # It serves bold text too, or matplotlib would log a warning for every bold heading.
    fontManager.ttflist.append(replace(fontManager.ttflist[-1], weight=700))
    return ["DejaVu Sans", CHINESE_FAMILY]


def families_beside_maths(text: str) -> list[str]:
    """In a text with `$maths$`, matplotlib sets all the words in the first family alone."""
    families = font_families()
    return families[::-1] if max(text, default="") >= _FIRST_CHINESE else families
