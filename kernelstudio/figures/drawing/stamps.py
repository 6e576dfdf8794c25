"""Writes many markers into the canvas's pixels at once, in a few array operations.

Everything here needs an opaque canvas.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from numpy.typing import NDArray

from kernelstudio.learning.arrays import Indices

# Opacities, out of 255, that the eye cannot tell from none and from full.
FAINT, SOLID = 12, 243
# With this many pixels to blend for each that the canvas has, most would be written many times.
DENSE = 0.3
# Masks alternate bytes of a pixel, which leaves each the room to be multiplied by an opacity.
_ALTERNATE = np.array(0x00FF00FF, dtype=np.uint32)
_OTHERS = ~_ALTERNATE
_BYTE = np.array(8, dtype=np.uint32)
_BLACK, _WHITE = np.array([(0, 0, 0, 255), (255, 255, 255, 255)], np.uint8).view(np.uint32).ravel()

Pixels = NDArray[np.uint32]


class _Tints(NamedTuple):
    """Translucent pixels, in the form that is quickest to lay over other pixels."""

    colours: Pixels  # multiplied by their opacities
    clearness: Pixels  # how much of the pixel beneath shows through, out of 256

    def over(self, pixels: Pixels) -> Pixels:
        blended = _scaled(pixels, self.clearness)
        blended += self.colours
        blended |= _BLACK  # opaque, whichever way its opacity was rounded
        return blended


@dataclass(frozen=True, eq=False)
class Stamp:
    """The pixels of one marker, in order from the faintest to the most solid."""

    rows: Indices  # from the middle, downwards
    columns: Indices
    reach: int  # how far the farthest pixel is from the middle, across or up
    tints: _Tints
    solids: Pixels

    @classmethod
    def of(cls, image: NDArray[np.uint8]) -> Self:
        """Makes the stamp from a square RGBA image that has the marker on its middle pixel."""
        opacities = image[..., 3].ravel()
        order = np.argsort(opacities, kind="stable")
        order = order[opacities[order] > FAINT]
        colours = image.reshape(-1, 4)[order].view(np.uint32) | _BLACK
        offsets = np.array(np.divmod(order, len(image))) - len(image) // 2
        partial = opacities[order][opacities[order] < SOLID].astype(np.uint32)[:, None]
        tints = _Tints(_scaled(colours[: len(partial)], partial), 256 - partial)
        reach = int(np.abs(offsets).max(initial=0))
        return cls(offsets[0], offsets[1], reach, tints, colours[len(partial) :])

    def press(self, renderer: RendererAgg, columns: Indices, rows: Indices) -> None:
        """Draws the marker on these pixels, whose rows count upwards.

        Where markers overlap, the more solid pixel is kept.
        """
        pixels, (height, width) = _pixels_of(renderer)
        # In order, they are written several times faster.
        middles = (height - 1 - rows) * width + columns
        middles.sort()
        offsets, count = self.rows * width + self.columns, len(self.tints.colours)
        if count * len(middles) < DENSE * len(pixels):
            targets = offsets[:count, None] + middles
            pixels[targets] = self.tints.over(pixels.take(targets))
        else:
            middles = middles[np.diff(middles, prepend=-1) > 0]
            self._blend_winners(pixels, offsets[:count], middles)
        pixels[offsets[count:, None] + middles] = self.solids

    def _blend_winners(self, pixels: Pixels, offsets: Indices, middles: Indices) -> None:
        """Finds which of the stamp's pixels lands last on each of the canvas's, and blends that."""
        winners = np.full(len(pixels), -1, dtype=np.int16)
        for index, offset in enumerate(offsets.tolist()):
            winners[middles + offset] = index
        targets = np.flatnonzero(winners >= 0)
        won = winners.take(targets).astype(np.intp)
        tints = _Tints(self.tints.colours.take(won), self.tints.clearness.take(won))
        pixels[targets] = tints.over(pixels.take(targets))


@dataclass(frozen=True, eq=False)
class Imprint:
    """The pixels of a whole drawing, which can be laid over any background of the same size."""

    targets: Indices
    tints: _Tints

    @classmethod
    def of(cls, draw: Callable[[RendererAgg], None], like: RendererAgg) -> Self:
        """Draws on black and on white. The difference shows how translucent each pixel is."""

        def drawn_on(background: np.uint32) -> Pixels:
            scratch = RendererAgg(like.width, like.height, like.dpi)
            pixels, _ = _pixels_of(scratch)
            pixels.fill(background)
            draw(scratch)
            return pixels

        dark, light = drawn_on(_BLACK), drawn_on(_WHITE)
        targets = np.flatnonzero((dark != _BLACK) | (light != _WHITE))
        dark, light = dark[targets], light[targets]
        rise = (light.view(np.uint8).astype(np.int16) - dark.view(np.uint8)).clip(0)
        # The least of the three channels, so that no channel can pass 255 on a white background.
        clearness = np.minimum(np.minimum(rise[0::4], rise[1::4]), rise[2::4]).astype(np.uint32)
        return cls(targets, _Tints(dark & ~_BLACK, clearness + (clearness > 0)))

    def press(self, renderer: RendererAgg) -> None:
        pixels, _ = _pixels_of(renderer)
        pixels[self.targets] = self.tints.over(pixels.take(self.targets))


def _pixels_of(renderer: RendererAgg) -> tuple[Pixels, tuple[int, int]]:
    """Returns the canvas's own pixels, row after row, with its height and width."""
    canvas = np.asarray(renderer.buffer_rgba())
    return canvas.view(np.uint32).ravel(), (canvas.shape[0], canvas.shape[1])


def _scaled(pixels: Pixels, factors: Pixels) -> Pixels:
    """Multiplies every channel of each pixel by that pixel's factor, out of 256."""
    low, high = pixels & _ALTERNATE, pixels >> _BYTE
    low *= factors
    low >>= _BYTE
    low &= _ALTERNATE
    high &= _ALTERNATE
    high *= factors
    high &= _OTHERS
    high |= low
    return high
