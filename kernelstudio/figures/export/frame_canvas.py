"""The canvas for an animation's frames, which copies the text that they have in common."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.font_manager import FontProperties
from numpy.typing import NDArray

# The left and bottom of an image on the canvas, and its pixels with the bottom row first.
_Patch = tuple[int, int, NDArray[np.uint8]]


class FrameCanvas(FigureCanvasAgg):
    def get_renderer(self) -> RendererAgg:
        renderer: RendererAgg = super().get_renderer()
        if not isinstance(renderer, _CopyingRenderer):
            renderer = _CopyingRenderer(renderer.width, renderer.height, renderer.dpi)
            self.renderer = renderer
        return renderer


class _CopyingRenderer(RendererAgg):
    """Keeps an image of each text that it draws twice in one place, as drawing letters is slow."""

    def __init__(self, width: int, height: int, dpi: float) -> None:
        super().__init__(width, height, dpi)
        self._patches: dict[Hashable, _Patch | None] = {}  # None for a text drawn only once

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        text, clip = (gc, x, y, s, prop, angle, ismath, mtext), gc.get_clip_rectangle()
        key = x, y, s, prop.copy(), angle, ismath, gc.get_rgb(), clip and clip.bounds
        if key not in self._patches:
            self._patches[key] = None
            super().draw_text(*text)
            return
        patch = self._patches[key] = self._patches[key] or self._patch_of(*text)
        self.draw_image(self.new_gc(), *patch)

    def _patch_of(self, *text: Any) -> _Patch:
        blank = RendererAgg(self.width, self.height, self.dpi)
        blank.draw_text(*text)
        pixels = np.asarray(blank.buffer_rgba())[::-1]
        rows, columns = (np.flatnonzero(pixels[..., 3].any(axis=axis)) for axis in (1, 0))
        if not len(rows):
            return 0, 0, pixels[:1, :1].copy()
        patch = pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy()
        return int(columns[0]), int(rows[0]), patch
