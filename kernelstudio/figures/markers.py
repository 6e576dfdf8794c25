"""The theme's markers as a pen takes them, made once rather than for every frame."""

from functools import lru_cache
from typing import NamedTuple

from kernelstudio.figures.pen import Marker
from kernelstudio.figures.theme import Style


class Markers(NamedTuple):
    points: dict[int, Marker]  # by label
    on_margin: Marker
    inside: Marker
    mistake: Marker
    halo: Marker


@lru_cache(maxsize=16)
def markers(style: Style, count: int) -> Markers:
    """At the size that suits a dataset of `count` points."""
    return Markers(
        {label: Marker.of(style.points(label, count)) for label in (1, -1)},
        Marker.of(style.ring(count, inside=False)),
        Marker.of(style.ring(count, inside=True)),
        Marker.of(style.mistake(count)),
        Marker.of(style.halo(count)),
    )
