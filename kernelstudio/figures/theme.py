"""Colours, markers and type sizes, for the window and the figures alike."""

from dataclasses import dataclass, replace
from typing import Any, Self

from kernelstudio.figures.setup.fonts import font_families

# In sets up to this size, every view numbers the points.
NUMBERED_UP_TO = 20
# More points than this cover one another, and would bury a line or a glow beneath them.
CROWD = 400
MARGIN_DASHES = (4.0, 3.0)  # in line widths


@dataclass(frozen=True)
class Style:
    """The classes are Okabe and Ito's blue and orange, which colour-blind readers tell apart."""

    paper: str = "#ffffff"
    panel: str = "#f4f5f7"
    ink: str = "#1d2430"
    muted: str = "#5d6675"
    rule: str = "#d5d9e0"
    shade: str = "#cfd2d6"  # fills the rings inside the margin, in a crowd
    positive: str = "#0072b2"
    negative: str = "#e08600"
    positive_region: str = "#ddecf7"
    negative_region: str = "#fdeed6"
    accent: str = "#7a3fd1"  # the selection, and whatever else the eye should go to
    alert: str = "#c8213c"  # mistakes
    good: str = "#14794f"
    is_dark: bool = False
    font_size: float = 8.5  # sizes are in points
    marker_size: float = 5.5
    line_width: float = 1.3

    def scaled(self, factor: float) -> Self:
        return replace(
            self,
            font_size=self.font_size * factor,
            marker_size=self.marker_size * factor,
            line_width=self.line_width * factor,
        )

    def colour(self, label: float) -> str:
        return self.positive if label > 0 else self.negative

    def region(self, label: float) -> str:
        return self.positive_region if label > 0 else self.negative_region

    def marker(self, label: float) -> str:
        return "o" if label > 0 else "^"

    def point_size(self, count: int) -> float:
        """Markers shrink as the points multiply, so that a crowd still shows its shape."""
        steps = ((NUMBERED_UP_TO, 1.45), (CROWD, 1.0), (3000, 0.65))
        return self.marker_size * next((factor for most, factor in steps if count <= most), 0.4)

    def points(self, label: float, count: int) -> dict[str, Any]:
        """`Line2D` arguments for one class, in a dataset of `count` points."""
        size = self.point_size(count)
        return {
            "linestyle": "none",
            "marker": self.marker(label),
            "markersize": size if label > 0 else 1.12 * size,  # a triangle looks smaller
            "markerfacecolor": self.colour(label),
            "markeredgecolor": self.paper,
            "markeredgewidth": 0.08 * size if count <= CROWD else 0,
        }

    def ring(self, count: int, *, inside: bool) -> dict[str, Any]:
        """`Line2D` arguments for a support vector's ring, which is shaded inside the margin."""
        return {
            "linestyle": "none",
            "marker": "o",
            "markersize": 2.1 * self.point_size(count),
            "markerfacecolor": (self.ink, 0.24) if inside else "none",
            "markeredgecolor": self.ink,
            "markeredgewidth": 0.9 * self.line_width,
        }

    def mistake(self, count: int) -> dict[str, Any]:
        """`Line2D` arguments for the cross over a misclassified point."""
        return {
            "linestyle": "none",
            "marker": "x",
            "markersize": 1.15 * self.point_size(count),
            "markeredgecolor": self.alert,
            "markeredgewidth": 0.15 * self.point_size(count),
        }

    def blame(self, count: int) -> dict[str, Any]:
        """`Line2D` arguments for the diamond round a point that makes separation impossible."""
        size = 1.8 * self.point_size(count)
        diamond = {"marker": "D", "markersize": size, "markeredgecolor": self.alert}
        return self.ring(count, inside=False) | diamond

    def halo(self, count: int) -> dict[str, Any]:
        """`Line2D` arguments for the glow behind a selected point."""
        return {
            "linestyle": "none",
            "marker": "o",
            "markersize": 2.8 * self.point_size(count),
            "markerfacecolor": (self.accent, 0.3),
            "markeredgecolor": self.accent,
            "markeredgewidth": 0.7 * self.line_width,
        }

    def text(self, size: float = 1.0, colour: str | None = None) -> dict[str, Any]:
        """`Text` arguments under which any name, Chinese or with a `$`, shows as typed."""
        return {
            "fontfamily": font_families(),
            "fontsize": size * self.font_size,
            "color": colour or self.ink,
            "parse_math": False,
        }


LIGHT = Style()
DARK = Style(
    paper="#1b1e24",
    panel="#252932",
    ink="#e7eaf0",
    muted="#a1a9b8",
    rule="#3d4350",
    shade="#4b5058",
    positive="#56b4e9",
    negative="#f0a330",
    positive_region="#1d3242",
    negative_region="#3a2f1f",
    accent="#b592ff",
    alert="#ff6b7f",
    good="#4fcf97",
    is_dark=True,
)
GREYSCALE = Style(
    ink="#000000",
    muted="#555555",
    rule="#cccccc",
    shade="#b8b8b8",
    positive="#222222",
    negative="#8c8c8c",
    positive_region="#dcdcdc",
    negative_region="#f8f8f8",
    accent="#444444",
    alert="#000000",
    good="#222222",
)
