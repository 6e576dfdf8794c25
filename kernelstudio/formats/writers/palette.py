"""One set of colours for all of an animation's frames, so that a file need only hold changes."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.uint8]  # indices into a palette

CLEAR = 255  # the index of a pixel that lets an earlier frame show through
_FLAT_COLOURS = 64
# Pillow looks colours up on a lattice of this pitch, so closer ones can stand in for each other.
_PITCH = 4


class Palette:
    """It has the colours of large flat areas exactly, and a spread of others for edges."""

    def __init__(self, samples: Iterable[Image.Image]) -> None:
        rows = Image.fromarray(np.vstack([np.asarray(each)[::3] for each in samples]))
        counted = sorted(rows.getcolors(rows.width * rows.height) or [], reverse=True)
        distinct = np.array([colour for _, colour in counted], dtype=np.uint8)
        others = Image.fromarray(distinct[None]).quantize(
            CLEAR - _FLAT_COLOURS, Image.Quantize.MAXCOVERAGE
        )
        spread = np.reshape(others.getpalette() or [], (-1, 3))
        colours = np.vstack([distinct[:_FLAT_COLOURS], spread])
        distances = np.abs(colours[:, None] - colours).max(axis=2)
        is_rival = np.tril(distances <= _PITCH, -1).any(axis=1)
        self._colours: list[int] = colours[~is_rival].ravel().tolist()
        self._lookup = Image.new("P", (1, 1))
        self._lookup.putpalette(self._colours)

    def indexed(self, picture: Image.Image) -> Pixels:
        return np.asarray(picture.quantize(palette=self._lookup, dither=Image.Dither.NONE))

    def image(self, pixels: Pixels) -> Image.Image:
        image = Image.fromarray(pixels)
        image.putpalette([*self._colours, *[0] * (3 * 256 - len(self._colours))])
        return image


def changes(pixels: Pixels, earlier: Pixels | None) -> Pixels:
    """Returns `pixels`, made clear wherever they equal the earlier ones."""
    return pixels if earlier is None else pixels | (pixels == earlier) * np.uint8(CLEAR)
