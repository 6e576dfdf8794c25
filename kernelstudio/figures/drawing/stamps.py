"""Thousands of equal markers, written into the canvas's pixels in a few array operations."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from numpy.typing import NDArray

from kernelstudio.learning.arrays import Floats, Indices

# Opacities, out of 255, that the eye cannot tell from none and from full.
FAINT, SOLID = 12, 243
# With this many pixels to blend for each that the canvas has, most would be written many times.
DENSE = 0.3
# Masks alternate bytes of a pixel, which leaves each the room to be multiplied by an opacity.
_ALTERNATE = np.uint32(0x00FF00FF)
_BYTE = np.uint32(8)

Pixels = NDArray[np.uint32]


@dataclass(frozen=True, eq=False)
class Stamp:
    """A marker's pixels, from the faintest to the most solid. It needs an opaque background."""

    rows: Indices  # from the middle, downwards
    columns: Indices
    colours: Pixels
    opacities: Pixels  # of those that are not solid

    @classmethod
    def of(cls, image: NDArray[np.uint8]) -> Self:
        """From a square RGBA image with the marker on its middle pixel."""
        opacities = image[..., 3].ravel()
        order = np.argsort(opacities, kind="stable")
        order = order[opacities[order] > FAINT]
        colours = image.reshape(-1, 4)[order]
        colours[:, 3] = 255
        rows, columns = np.array(np.divmod(order, len(image))) - len(image) // 2
        partial = opacities[order][opacities[order] < SOLID]
        return cls(rows, columns, colours.view(np.uint32), partial.astype(np.uint32)[:, None])

    @property
    def reach(self) -> int:
        return int(np.abs([self.rows, self.columns]).max(initial=0))

    def press(self, renderer: RendererAgg, centres: Floats) -> None:
        """Where markers overlap, the more solid pixel wins, as it is written last."""
        canvas = np.asarray(renderer.buffer_rgba())
        height, width, _ = canvas.shape
        pixels = canvas.view(np.uint32).ravel()
        columns, rows = centres.astype(np.intp).T
        # In order, and each only once, they are written several times faster.
        middles = np.sort((height - 1 - rows) * width + columns)
        middles = np.concatenate([middles[:1], middles[1:][middles[1:] != middles[:-1]]])
        offsets, count = self.rows * width + self.columns, len(self.opacities)
        if count * len(middles) < DENSE * len(pixels):
            targets = offsets[:count, None] + middles
            pixels[targets] = _blend(pixels.take(targets), self.colours[:count], self.opacities)
        else:
            self._blend_winners(pixels, offsets[:count], middles)
        pixels[offsets[count:, None] + middles] = self.colours[count:]

    def _blend_winners(self, pixels: Pixels, offsets: Indices, middles: Indices) -> None:
        """Finds which of the stamp's pixels lands last on each of the canvas's, and blends that."""
        winners = np.full(len(pixels), -1, dtype=np.int16)
        for index, offset in enumerate(offsets.tolist()):
            winners[middles + offset] = index
        targets = np.flatnonzero(winners >= 0)
        won = winners.take(targets).astype(np.intp)
        colours, opacities = self.colours.take(won), self.opacities.take(won)
        pixels[targets] = _blend(pixels.take(targets), colours, opacities)


def _blend(under: Pixels, over: Pixels, opacity: Pixels) -> Pixels:
    def mixed(first: Pixels, second: Pixels) -> Pixels:
        total: Pixels = first & _ALTERNATE
        total *= 256 - opacity
        total += (second & _ALTERNATE) * opacity
        total &= ~_ALTERNATE
        return total

    return mixed(under, over) >> _BYTE | mixed(under >> _BYTE, over >> _BYTE)
