"""The fonts of every figure. They are bundled, so a figure looks the same on any machine."""

from functools import cache

from matplotlib import font_manager

from kernelstudio.locations import resource


@cache
def font_families() -> list[str]:
    """matplotlib's own DejaVu Sans, then the fonts that cover what it lacks."""
    families = ["DejaVu Sans"]
    for path in sorted(resource("fonts").glob("*.ttf")):
        font_manager.fontManager.addfont(path)
        families.append(font_manager.fontManager.ttflist[-1].name)
    return families
