"""Draws straight onto a matplotlib renderer, as an artist for each line would be too slow."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox, BboxBase, Transform
from matplotlib.typing import ColorType
from numpy.typing import ArrayLike, NDArray

from kernelstudio.figures.drawing.raster_text import inked_line
from kernelstudio.figures.drawing.stamps import Imprint, Stamp
from kernelstudio.figures.setup.fonts import font_families
from kernelstudio.figures.setup.italics import draw_line
from kernelstudio.learning.arrays import Floats, Mask

POINTS_PER_INCH = 72
# From this many markers on, stamping their pixels all at once is quicker than drawing each.
STAMPED_FROM = 60
# A drawing gets an imprint when it repeats this many times. A point that is added or moved makes
# one repeat, as it is drawn first alone and then with its solution.
IMPRINTED_AFTER = 2
# Half the height of a digit, as a share of the type size: how far the baseline is below the middle.
HALF_DIGIT = 0.365
# A label and its number, which may change with every frame. Setting type is too slow for that.
_COUNTER = re.compile(r"(.+(?:[:=] |：))([0-9][0-9.,e−]*)(\D*)")


class Box(NamedTuple):
    """A rectangle, in typographic points from the lower left corner of a view's cell."""

    left: float
    right: float
    bottom: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    @property
    def corners(self) -> list[tuple[float, float]]:
        left, right, bottom, top = self
        return [(left, bottom), (right, bottom), (right, top), (left, top)]

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.right + by, self.bottom - by, self.top + by)

    def meets(self, others: "Iterable[Box]") -> bool:
        left, right, bottom, top = self
        return any(x < right and r > left and y < top and t > bottom for x, r, y, t in others)

    def holds(self, places: Floats) -> Mask:
        x, y = places.T
        inside: Mask = (x >= self.left) & (x <= self.right) & (y >= self.bottom) & (y <= self.top)
        return inside


class Marker(NamedTuple):
    shape: str
    size: float
    face: ColorType = "none"
    edge: ColorType = "none"
    edge_width: float = 0.0

    @classmethod
    def of(cls, look: dict[str, Any]) -> Self:
        """Makes a marker from the `Line2D` arguments that the theme gives."""
        face, edge = look.get("markerfacecolor", "none"), look["markeredgecolor"]
        return cls(look["marker"], look["markersize"], face, edge, look["markeredgewidth"])


# Copies a marker's image to each of some places in turn, within a box. Both are in pixels.
MarkerCopier = Callable[[Marker, Floats, Box | None], None]


class Ink(NamedTuple):
    colour: ColorType
    width: float
    dashes: tuple[float, ...] = ()  # in line widths
    is_crisp: bool = False  # level and upright lines move onto whole pixels


_NO_INK = Ink("none", 0)


class Hatch(NamedTuple):
    """Fine diagonal lines over an area."""

    colour: ColorType
    width: float


def one_line(text: str) -> str:
    return " ".join(text.splitlines()).replace("\t", " ")


def text_width(text: str, size: float) -> float:
    if counter := _COUNTER.fullmatch(text):  # all digits are equally wide
        text = counter[1] + re.sub("[1-9]", "0", counter[2]) + counter[3]
    return _text_width(text, size)


@lru_cache(maxsize=1024)
def _text_width(text: str, size: float) -> float:
    return float(text_to_path.get_text_width_height_descent(text, _font(size), False)[0])


def elided(text: str, size: float, room: float) -> str:
    """Returns `text` on one line, cut short with an ellipsis if it is wider than `room`."""
    shown = one_line(text[:300])
    kept = len(shown)
    while kept > 1 and (width := text_width(shown, size)) > room:
        kept = max(1, min(kept - 1, int(kept * room / width)))
        shown = shown[:kept] + "…"
    return shown


@dataclass
class _Repeated:
    """The last drawing that was given to `Pen.repeat`."""

    key: Hashable = None
    repeats: int = 0
    imprint: Imprint | None = None


class Pen:
    """Draws areas, lines, markers and text.

    Positions and sizes are in typographic points, whatever the renderer's resolution.
    """

    def __init__(
        self,
        renderer: RendererBase,
        origin: Floats,
        *,
        is_quick: bool,
        repeated: _Repeated | None = None,
        copier: MarkerCopier | None = None,
    ) -> None:
        self._renderer, self._origin, self._repeated = renderer, origin, repeated
        self._copier = copier
        self._x, self._y = x, y = origin.tolist()
        self._scale = scale = float(np.asarray(renderer.points_to_pixels(1.0)))
        self._transform = _placing(scale, x, y)
        self._is_agg = isinstance(renderer, RendererAgg)
        # Agg takes a marker to the nearest pixel corner, then half a pixel right and down.
        self._marking = _placing(scale, x - 0.5, y + 0.5) if self._is_agg else self._transform
        self._raster = renderer if is_quick and isinstance(renderer, RendererAgg) else None
        self._clip: Box | None = None
        self._clip_pixels: Box | None = None

    def clip(self, box: Box | None) -> None:
        self._clip = self._clip_pixels = box
        if box:
            left, right, bottom, top = (self._scale * edge for edge in box)
            self._clip_pixels = Box(
                left + self._x, right + self._x, bottom + self._y, top + self._y
            )

    def repeat(self, key: Hashable, paint: "Callable[[Pen], None]") -> None:
        """Calls `paint`, or copies its pixels from an earlier frame that had the same `key`.

        The key must change whenever the drawing does. An artist remembers only one drawing.
        """
        raster, last = self._raster, self._repeated
        if raster is None or last is None:
            paint(self)
            return
        key = key, self._clip, self._x, self._y, raster.width, raster.height, raster.dpi
        if key == last.key:
            last.repeats += 1
        else:
            last.key, last.repeats, last.imprint = key, 0, None
        if last.repeats < IMPRINTED_AFTER:
            paint(self)
            return
        last.imprint = last.imprint or Imprint.of(lambda blank: paint(self._on(blank)), raster)
        last.imprint.press(raster)

    def fill(self, vertices: ArrayLike, colour: ColorType, codes: ArrayLike | None = None) -> None:
        path = Path(vertices, codes)
        if len(path):
            context = self._context(_NO_INK)
            self._renderer.draw_path(context, path, self._transform, _rgba(colour))
            context.restore()

    def hatch(self, vertices: ArrayLike, hatch: Hatch, codes: ArrayLike | None = None) -> None:
        context = _inked(self._renderer.new_gc(), _NO_INK, self._clip_pixels)
        context.set_hatch("//////")
        context.set_hatch_color(_rgba(hatch.colour))
        context.set_hatch_linewidth(hatch.width)
        self._renderer.draw_path(context, Path(vertices, codes), self._transform)
        context.restore()

    def stroke(self, vertices: ArrayLike, ink: Ink, codes: ArrayLike | None = None) -> None:
        path = Path(vertices, codes)
        if len(path):
            context = self._context(ink)
            self._renderer.draw_path(context, path, self._transform)
            context.restore()

    def segments(self, ends: ArrayLike, ink: Ink) -> None:
        """Draws separate straight lines, each given by its two ends."""
        vertices = np.reshape(ends, (-1, 2))
        codes = np.full(len(vertices), Path.LINETO)
        codes[::2] = Path.MOVETO
        self.stroke(vertices, ink, codes)

    def loop(self, vertices: ArrayLike, ink: Ink) -> None:
        corners = np.asarray(vertices)
        codes = np.full(len(corners) + 1, Path.LINETO)
        codes[0], codes[-1] = Path.MOVETO, Path.CLOSEPOLY
        self.stroke(np.concatenate([corners, corners[:1]]), ink, codes)

    def marks(self, places: Floats, marker: Marker, *, is_crowd: bool = False) -> None:
        """Draws a marker at each place. In a crowd, they may merge and not cover one another."""
        box = self._clip
        if box and self._raster and is_crowd and len(places) >= STAMPED_FROM:
            places = self._stamp_markers(self._raster, box, places, marker)
        if box and not self._is_agg:  # a file would keep the markers that its clip hides
            places = places.compress(box.grown(marker.size).holds(places), axis=0)
        if not len(places):
            return
        if self._copier:
            self._copier(marker, self._pixels(places), self._clip_pixels)
        else:
            self._draw_markers(places, marker)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        colour: ColorType,
        *,
        align: float = 0.0,
        upright: bool = False,
    ) -> None:
        """Draws plain text whose middle line passes through (x, y), at the share `align` of it.

        Upright text reads from bottom to top.
        """
        if not text.strip():
            return
        lettering = self._raster and _lettering(text, size, colour, upright, self._raster.dpi)
        width = lettering.length / self._scale if lettering else text_width(text, size)
        shift, drop = align * width, HALF_DIGIT * size
        x, y = (x + drop, y - shift) if upright else (x - shift, y - drop)
        x, y = x * self._scale + self._x, y * self._scale + self._y
        context = self._context(Ink(colour, 0))
        if self._raster and lettering:
            image, left, bottom, _ = lettering
            self._raster.draw_image(context, round(x) + left, round(y) + bottom, image)
        else:
            y = self._renderer.get_canvas_width_height()[1] - y if self._renderer.flipy() else y
            draw_line(self._renderer, context, x, y, text, _font(size), 90 * upright)
        context.restore()

    def slanted_text(
        self, x: float, y: float, text: str, size: float, colour: ColorType, angle: float
    ) -> None:
        """Draws plain text centred on (x, y), and turned anticlockwise by `angle` radians."""
        if self._raster:  # Agg takes milliseconds to turn each line of type
            glyphs, codes, advances = zip(*(_glyph(letter, size) for letter in text), strict=True)
            starts = np.cumsum([0, *advances[:-1]]) - complex(sum(advances) / 2, HALF_DIGIT * size)
            outline = np.concatenate([each + at for each, at in zip(glyphs, starts, strict=True)])
            outline = complex(x, y) + outline * np.exp(1j * angle)
            self.fill(np.column_stack([outline.real, outline.imag]), colour, np.concatenate(codes))
            return
        start = complex(x, y) - complex(text_width(text, size) / 2, HALF_DIGIT * size) * np.exp(
            1j * angle
        )
        x, y = self._pixels(np.array([start.real, start.imag])).tolist()
        y = self._renderer.get_canvas_width_height()[1] - y if self._renderer.flipy() else y
        context = self._context(Ink(colour, 0))
        draw_line(self._renderer, context, x, y, text, _font(size), float(np.degrees(angle)))
        context.restore()

    def mixed_text(
        self, x: float, y: float, pieces: Sequence[tuple[str, bool]], size: float, colour: ColorType
    ) -> None:
        """Draws one line centred on (x, y). Each piece is plain text or, if flagged, maths."""
        renderer, font = self._renderer, _font(size)
        measure = renderer.get_text_width_height_descent
        widths, heights, descents = np.transpose([measure(text, font, way) for text, way in pieces])
        x, y = self._pixels(np.array([x, y])).tolist()
        x, y = x - widths.sum() / 2, y - ((heights - descents).max() - descents.max()) / 2
        y = renderer.get_canvas_width_height()[1] - y if renderer.flipy() else y
        context = self._context(Ink(colour, 0))
        for (text, is_maths), width in zip(pieces, widths.tolist(), strict=True):
            if text.strip():
                renderer.draw_text(context, x, y, text, font, 0, is_maths)
            x += width
        context.restore()

    def _on(self, raster: RendererAgg) -> Self:
        """Returns a pen with the same origin and clip, for another canvas of the same size."""
        pen = copy(self)
        pen._renderer, pen._raster, pen._copier = raster, raster, None
        return pen

    def _stamp_markers(
        self, raster: RendererAgg, box: Box, places: Floats, marker: Marker
    ) -> Floats:
        """Stamps the markers that lie wholly inside `box`. Returns the places near its edges."""
        stamp, (x, y) = _stamp(marker, raster.dpi), box.centre
        across, up = places[:, 0], places[:, 1]
        reach = (stamp.reach + 1) / self._scale
        inner = box.grown(-reach)
        beyond = np.maximum(abs(across - x) - inner.width / 2, abs(up - y) - inner.height / 2)
        clear = beyond <= 0
        columns, rows = across[clear] * self._scale + self._x, up[clear] * self._scale + self._y
        stamp.press(raster, columns.astype(np.intp), rows.astype(np.intp))
        return places.compress((beyond > 0) & (beyond < 3 * reach), axis=0)

    def _draw_markers(self, places: Floats, marker: Marker) -> None:
        path, scaling = _shape(marker.shape, marker.size * self._scale)
        face = None if marker.face == "none" else _rgba(marker.face)
        context = self._context(Ink(marker.edge, marker.edge_width))
        self._renderer.draw_markers(context, path, scaling, Path(places), self._marking, face)
        context.restore()

    def _pixels(self, places: Floats) -> Floats:
        return places * self._scale + self._origin

    def _context(self, ink: Ink) -> GraphicsContextBase:
        if self._is_agg:
            return _agg_context(ink, self._clip_pixels)
        return _inked(self._renderer.new_gc(), ink, self._clip_pixels)


class PenArtist(Artist):
    """An artist that hands a pen to `paint` whenever it is drawn."""

    def __init__(
        self, paint: Callable[[Pen], None], cell: Callable[[], BboxBase], *, is_quick: bool
    ) -> None:
        super().__init__()
        self._paint, self._cell, self._is_quick = paint, cell, is_quick
        self._repeated = _Repeated()
        self.set_clip_on(False)

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        return Bbox(self._cell().get_points())

    def draw(self, renderer: RendererBase, copier: MarkerCopier | None = None) -> None:
        origin, last = self._cell().get_points()[0], self._repeated
        self._paint(Pen(renderer, origin, is_quick=self._is_quick, repeated=last, copier=copier))


def _inked(context: GraphicsContextBase, ink: Ink, clip: Box | None) -> GraphicsContextBase:
    context.set_foreground(_rgba(ink.colour), isRGBA=True)
    context.set_linewidth(ink.width)
    context.set_snap(ink.is_crisp)
    if ink.dashes:
        context.set_dashes(0, [ink.width * length for length in ink.dashes])
    if clip:
        context.set_clip_rectangle(Bbox.from_extents(clip.left, clip.bottom, clip.right, clip.top))
    return context


@lru_cache(maxsize=256)
def _agg_context(ink: Ink, clip: Box | None) -> GraphicsContextBase:
    """Returns a cached drawing context. Agg only reads it, so one serves every frame."""
    return _inked(GraphicsContextBase(), ink, clip)


@lru_cache(maxsize=16)
def _placing(scale: float, x: float, y: float) -> Transform:
    return Affine2D.from_values(scale, 0, 0, scale, x, y)


@lru_cache(maxsize=256)
def _rgba(colour: ColorType) -> tuple[float, float, float, float]:
    return to_rgba(colour)


def _font(size: float) -> FontProperties:
    return _font_of(font_families(), size)


@lru_cache(maxsize=32)
def _font_of(families: tuple[str, ...], size: float) -> FontProperties:
    return FontProperties(family=families, size=size)


@lru_cache(maxsize=256)
def _glyph(letter: str, size: float) -> tuple[NDArray[np.complex128], NDArray[np.uint8], float]:
    """Returns a letter's outline as complex numbers, its path codes, and its width."""
    vertices, codes = text_to_path.get_text_path(_font(size), letter)
    outline = np.reshape(vertices, (-1, 2)) @ np.array([1, 1j]) * size / text_to_path.FONT_SCALE
    advance = _text_width(f"|{letter}|", size) - _text_width("||", size)
    return outline, np.array(codes, dtype=np.uint8), advance


@lru_cache(maxsize=128)
def _shape(shape: str, pixels: float) -> tuple[Path, Transform]:
    marker = MarkerStyle(shape)
    return marker.get_path(), marker.get_transform().scale(pixels)  # type: ignore[attr-defined]


def marker_image(marker: Marker, dpi: float) -> NDArray[np.uint8]:
    """Returns a square image with the marker on its middle pixel."""
    scale = dpi / POINTS_PER_INCH
    side = 2 * int((marker.size + marker.edge_width) * scale / 2 + 2) + 1
    scratch = RendererAgg(side, side, dpi)
    Pen(scratch, np.zeros(2), is_quick=False).marks(np.full((1, 2), side / 2 / scale), marker)
    return np.array(scratch.buffer_rgba())


@lru_cache(maxsize=256)
def _stamp(marker: Marker, dpi: float) -> Stamp:
    return Stamp.of(marker_image(marker, dpi))


class _Lettering(NamedTuple):
    pixels: NDArray[np.uint8]  # bottom row first
    left: int  # their corner, from the start of the baseline
    bottom: int
    length: int  # as drawn: fitting small letters to pixels changes it by several per cent


@lru_cache(maxsize=512)
def _lettering(text: str, size: float, colour: ColorType, upright: bool, dpi: float) -> _Lettering:
    if not upright and (counter := _COUNTER.fullmatch(text)):
        return _end_to_end(
            [*filter(None, (counter[1], *counter[2], counter[3]))], size, colour, dpi
        )
    scale = dpi / POINTS_PER_INCH
    border, height = round(0.4 * size * scale), round(1.5 * size * scale)
    ink = inked_line(text, _font(size), dpi, border, height)
    length = int(np.flatnonzero(ink.any(axis=0)).max(initial=border)) + 1 - border
    image = np.empty((height, length + 2 * border, 4), dtype=np.uint8)
    *shade, opacity = _rgba(colour)
    image[..., :3] = np.round(255 * np.array(shade))
    image[..., 3] = opacity * ink[:, : length + 2 * border]
    if upright:
        return _Lettering(np.rot90(image)[::-1].copy(), border - height, -border, length)
    return _Lettering(image[::-1].copy(), -border, -border, length)


def _end_to_end(pieces: list[str], size: float, colour: ColorType, dpi: float) -> _Lettering:
    """Joins the cached images of `pieces` into the image of one text.

    Each piece is also drawn with a bar after it, which shows where the next piece starts.
    """

    def lettered(text: str) -> _Lettering:
        return _lettering(text, size, colour, False, dpi)

    advances = [lettered(piece + "|").length - lettered("|").length for piece in pieces[:-1]]
    parts = list(zip(np.cumsum([0, *advances]).tolist(), map(lettered, pieces), strict=True))
    start, last = parts[-1]
    width = max(x + part.pixels.shape[1] for x, part in parts)
    pixels = np.zeros((len(last.pixels), width, 4), dtype=np.uint8)
    pixels[..., :3] = np.round(255 * np.array(_rgba(colour)[:3]))
    for x, part in parts:
        opacities = pixels[:, x : x + part.pixels.shape[1], 3]
        np.maximum(opacities, part.pixels[..., 3], out=opacities)
    return last._replace(pixels=pixels, length=start + last.length)
