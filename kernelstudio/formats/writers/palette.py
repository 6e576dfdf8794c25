"""One palette for all of an animation's frames, so that a file needs to store only changes."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.uint8]  # indices into a palette

CLEAR = 255  # the index of a pixel that lets an earlier frame show through
_FLAT_COLOURS = 64
# Pillow rounds a colour down to a lattice of this pitch before it finds the nearest in a palette.
_PITCH = 4


class Palette:
    """A palette with the exact colours of large flat areas, and a spread of others for edges."""

    def __init__(self, samples: Iterable[Image.Image]) -> None:
        rows = Image.fromarray(np.vstack([np.asarray(each)[::3] for each in samples]))
        counted = sorted(rows.getcolors(rows.width * rows.height) or [], reverse=True)
        distinct = np.array([colour for _, colour in counted], dtype=np.uint8)
        others = Image.fromarray(distinct[None]).quantize(
            CLEAR - _FLAT_COLOURS, Image.Quantize.MAXCOVERAGE
        )
        spread = np.reshape(others.getpalette() or [], (-1, 3))
        colours = np.vstack([distinct[:_FLAT_COLOURS], spread])
        # A colour is left out if Pillow would give it to the pixels of a commoner one.
        distances = ((colours[:, None] - colours // _PITCH * _PITCH) ** 2).sum(axis=2)
        is_rival = np.tril(distances <= distances.diagonal(), -1).any(axis=1)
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
    """Returns `pixels`, made transparent wherever they equal the earlier pixels."""
    return pixels if earlier is None else pixels | (pixels == earlier) * np.uint8(CLEAR)
