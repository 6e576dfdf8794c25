"""The theme's markers as a pen takes them, made once rather than for every frame."""

from functools import lru_cache
from typing import NamedTuple

from kernelstudio.figures.pen import Marker
from kernelstudio.figures.theme import Style

# The points to blame are few, and their diamonds shrink no further than for this many points.
BLAME_SHRINKS_UP_TO = 100
# More rings than this would blot out the points, so they are drawn finer and beneath them.
BOLD_RINGS_UP_TO = 40


class Markers(NamedTuple):
    points: dict[int, Marker]  # by label
    on_margin: Marker
    inside: Marker
    mistake: Marker
    halo: Marker
    blame: Marker

    def ring(self, how_many: int) -> Marker:
        """For `how_many` points on the margin."""
        if how_many <= BOLD_RINGS_UP_TO:
            return self.on_margin
        return self.inside._replace(shape=self.on_margin.shape, size=self.on_margin.size)


@lru_cache(maxsize=16)
def markers(style: Style, count: int) -> Markers:
    """At the size that suits a dataset of `count` points."""
    return Markers(
        {label: Marker.of(style.points(label, count)) for label in (1, -1)},
        Marker.of(style.ring(count, inside=False)),
        Marker.of(style.ring(count, inside=True)),
        Marker.of(style.mistake(count)),
        Marker.of(style.halo(count)),
        Marker.of(style.blame(min(count, BLAME_SHRINKS_UP_TO))),
    )
