"""Colours, markers and font sizes, for both the window and the figures."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

import numpy as np

from kernelstudio.figures.setup.fonts import font_families
from kernelstudio.study import Study

# In sets up to this size, every view numbers the points.
NUMBERED_UP_TO = 20
# More points than this cover one another, and would hide a line or a glow beneath them.
CROWD = 400
MARGIN_DASHES = (4.0, 3.0)  # in line widths
UNLABELLED = -2  # the class index of points that have no class

# The first two are Okabe and Ito's orange and blue. The others lie as far as they can from one
# another in CIELAB, for normal sight and for each of the three dichromacies.
_COLOURS = (
    *("#e08600", "#0072b2", "#0b9c45", "#b9305d", "#1dbbce", "#525a00"),
    *("#761477", "#d69e7e", "#2c3da6", "#024f27", "#92a8f4", "#820654"),
)
_REGIONS = (
    *("#fdeed6", "#ddecf7", "#c6f4e4", "#f1d2cf", "#a1dcde", "#e7f1c1"),
    *("#eed9ff", "#f8cea8", "#d2c6fa", "#acd3b4", "#bfcae9", "#f7bad3"),
)
_DARK_COLOURS = (
    *("#f0a330", "#56b4e9", "#71b959", "#c45a5c", "#26f2fe", "#678116"),
    *("#92689e", "#fdc08b", "#908efc", "#b3e8c6", "#5177c2", "#a6657c"),
)
_DARK_REGIONS = (
    *("#3a2f1f", "#1d3242", "#355044", "#46262c", "#1a4244", "#2b3209"),
    *("#4c375a", "#5e3921", "#29294e", "#434e37", "#254d72", "#653d58"),
)
# Nobody can tell twelve greys apart, so in greyscale the markers' shapes identify the classes.
_GREYS = (
    *("#8c8c8c", "#222222", "#5a5a5a", "#767676", "#000000", "#444444"),
    *("#333333", "#686868", "#111111", "#818181", "#4f4f4f", "#979797"),
)
_GREY_REGIONS = (
    *("#f8f8f8", "#dcdcdc", "#c0c0c0", "#eaeaea", "#cecece", "#b2b2b2"),
    *("#f1f1f1", "#d5d5d5", "#b9b9b9", "#e3e3e3", "#c7c7c7", "#ababab"),
)
# Each class's marker, with the size at which it looks as large as a circle of size 1.
_SHAPES = {
    "^": 1.12,
    "o": 1.0,
    "s": 0.88,
    "D": 0.84,
    "v": 1.12,
    "P": 1.15,
    "*": 1.5,
    "<": 1.12,
    "X": 1.15,
    ">": 1.12,
    "d": 1.0,
    "p": 1.12,
}


@lru_cache(maxsize=512)
def blend(stops: tuple[str, ...], share: float) -> str:
    """Returns the colour at this share of the way along evenly spaced "#rrggbb" stops."""
    channels = np.array([list(bytes.fromhex(stop[1:])) for stop in stops]).T
    places = np.linspace(0, 1, len(stops))
    return "#" + bytes(round(np.interp(share, places, each)) for each in channels).hex()


@dataclass(frozen=True)
class Style:
    """The colours and sizes that a picture is drawn with.

    A class is given by its index. None means "the rest", or any class.
    """

    paper: str = "#ffffff"
    panel: str = "#f4f5f7"
    ink: str = "#1d2430"
    muted: str = "#5d6675"
    rule: str = "#d5d9e0"
    shade: str = "#cfd2d6"  # fills the rings inside the margin, in a crowd
    class_colours: tuple[str, ...] = _COLOURS
    class_regions: tuple[str, ...] = _REGIONS
    neutral: str = "#7d8591"
    unlabelled: str = "#d6409f"
    neutral_region: str = "#e9ebef"
    ramp: tuple[str, ...] = ("#fff8d8", "#c4e6b4", "#7cc6c2", "#6f9fd6", "#8f78c0")  # low to high
    signed: tuple[str, str] = ("#8fcdb8", "#c5aee6")  # far below 0, and far above
    pair: tuple[int | None, int | None] = (0, 1)  # the classes that the labels −1 and +1 stand for
    accent: str = "#7a3fd1"  # the selection, and anything else that is highlighted
    alert: str = "#c8213c"  # misclassified points
    good: str = "#14794f"
    is_dark: bool = False
    font_size: float = 8.5  # sizes are in points
    marker_size: float = 5.5
    line_width: float = 1.3
    marker_scale: float = 1.0  # the user's choice, for the points and their rings and crosses
    type_range: tuple[float, float] | None = None  # the font sizes that a slide or a paper allows

    @property
    def has_fixed_type(self) -> bool:
        return self.type_range is not None

    def allowed(self, size: float) -> float:
        """Returns the font size nearest to `size` that the medium allows."""
        least, most = self.type_range or (size, size)
        return min(max(size, least), most)

    def scaled(self, factor: float) -> Self:
        return replace(
            self,
            font_size=self.font_size * factor,
            marker_size=self.marker_size * factor,
            line_width=self.line_width * factor,
        )

    def for_study(self, study: Study) -> Self:
        scale = study.annotations.marker_scale
        return self if scale == self.marker_scale else replace(self, marker_scale=scale)

    def class_colour(self, index: int | None) -> str:
        if index == UNLABELLED:
            return self.unlabelled
        return self.neutral if index is None else self.class_colours[index % len(_SHAPES)]

    def class_region(self, index: int | None) -> str:
        return self.neutral_region if index is None else self.class_regions[index % len(_SHAPES)]

    def class_marker(self, index: int | None) -> str:
        """Returns a class's marker shape. When the colours repeat, each gets another shape."""
        if index is None or index == UNLABELLED:
            return "h"
        return list(_SHAPES)[(index + 5 * (index // len(_SHAPES))) % len(_SHAPES)]

    def for_pair(self, pair: tuple[int | None, int | None]) -> Self:
        """Returns the style in which −1 and +1 look like the pair's negative and positive class."""
        return self if pair == self.pair else replace(self, pair=pair)

    def class_of(self, label: float) -> int | None:
        return self.pair[1 if label > 0 else 0]

    def colour(self, label: float) -> str:
        return self.class_colour(self.class_of(label))

    def region(self, label: float) -> str:
        return self.class_region(self.class_of(label))

    def point_size(self, count: int) -> float:
        """Returns the marker size for `count` points. More points get smaller markers."""
        steps = ((NUMBERED_UP_TO, 1.45), (CROWD, 1.0), (3000, 0.65))
        shrinking = next((factor for most, factor in steps if count <= most), 0.4)
        return self.marker_size * self.marker_scale * shrinking

    def class_points(self, index: int | None, count: int) -> dict[str, Any]:
        """`Line2D` arguments for one class, in a dataset of `count` points."""
        size, shape = self.point_size(count), self.class_marker(index)
        return {
            "linestyle": "none",
            "marker": shape,
            "markersize": size * _SHAPES.get(shape, 1.08),
            "markerfacecolor": self.class_colour(index),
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
        """`Line2D` arguments for the diamond around a point that makes separation impossible."""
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
        """`Text` arguments that show any name as typed, even in Chinese or with a `$`."""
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
    class_colours=_DARK_COLOURS,
    class_regions=_DARK_REGIONS,
    neutral="#9aa2b0",
    unlabelled="#f277d0",
    neutral_region="#2d313a",
    ramp=("#241f3d", "#273f6b", "#24666f", "#428355", "#96913a"),
    signed=("#22604d", "#584283"),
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
    class_colours=_GREYS,
    class_regions=_GREY_REGIONS,
    neutral="#9e9e9e",
    unlabelled="#2b2b2b",
    neutral_region="#ededed",
    ramp=("#fafafa", "#808080"),
    signed=("#dadada", "#a0a0a0"),
    accent="#444444",
    alert="#000000",
    good="#222222",
)
