"""The fonts of every figure. They are bundled, so a figure looks the same on any machine."""

from dataclasses import replace
from functools import cache

from matplotlib.font_manager import fontManager

from kernelstudio.locations import resource

CHINESE_FAMILY = "Kernel Studio CJK"
CHINESE_FILE = resource("fonts", "KernelStudioCJK-Regular.ttf")


@cache
def font_families() -> list[str]:
    """matplotlib's own DejaVu Sans, then the font that has the Chinese which it lacks."""
    fontManager.addfont(CHINESE_FILE)
    # It serves bold text too, or matplotlib would log a warning for every bold heading.
    fontManager.ttflist.append(replace(fontManager.ttflist[-1], weight=700))
    return ["DejaVu Sans", CHINESE_FAMILY]
