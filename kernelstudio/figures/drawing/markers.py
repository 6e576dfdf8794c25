"""The theme's markers in the form that a pen takes. They are made once, not for every frame."""

from functools import lru_cache
from typing import NamedTuple

from kernelstudio.figures.drawing.pen import Marker
from kernelstudio.figures.theme import CROWD, Style, blend

# The conflicting points are few, and their diamonds shrink no further than for this many points.
BLAME_SHRINKS_UP_TO = 100
# More rings than this would blot out the points, so they are drawn finer and beneath them.
BOLD_RINGS_UP_TO = 40
# More rings than this would still darken the points' colours, so they are tight, pale and thin.
FINE_RINGS_UP_TO = 100


class Markers(NamedTuple):
    on_margin: Marker
    inside: Marker
    mistake: Marker
    halo: Marker
    blame: Marker
    fine_rings: tuple[Marker, Marker]  # on the margin, and inside it
    faint_rings: tuple[Marker, Marker]
    spotlight: tuple[Marker, Marker]  # round a selected point among many: its casing, and a ring
    bold_mistake: tuple[Marker, Marker]  # its casing, and the cross

    def ring(self, how_many: int, *, inside: bool) -> Marker:
        """Returns the ring that suits `how_many` support vectors on the margin, or inside it."""
        if how_many > FINE_RINGS_UP_TO:
            return self.faint_rings[inside]
        if how_many > BOLD_RINGS_UP_TO:
            return self.fine_rings[inside]
        return self.inside if inside else self.on_margin


@lru_cache(maxsize=16)
def markers(style: Style, count: int) -> Markers:
    """Returns the markers at the size that suits a dataset of `count` points."""
    on_margin, inside = (Marker.of(style.ring(count, inside=each)) for each in (False, True))
    fine = on_margin._replace(edge=style.muted, edge_width=0.5 * style.line_width)
    shaded = fine._replace(size=1.8 * style.point_size(count), face=(style.ink, 0.16))
    if count > CROWD:  # thousands of translucent discs would take too long to blend
        shaded = shaded._replace(size=1.7 * style.point_size(count), face=style.shade)
    pale = blend((style.muted, style.paper), 0.4)
    faint = Marker("o", 1.65 * style.point_size(count), "none", pale, 0.28 * style.line_width)
    faint_shaded = faint._replace(face=blend((style.shade, style.paper), 0.3))
    size = 3.4 * style.point_size(CROWD)
    spot = Marker("o", size, (style.paper, 0.75), style.accent, 1.6 * style.line_width)
    cross = Marker.of(style.mistake(CROWD))
    cross = cross._replace(size=1.15 * cross.size, edge_width=1.2 * cross.edge_width)
    casing = cross._replace(
        size=1.15 * cross.size, edge=style.paper, edge_width=2 * cross.edge_width
    )
    return Markers(
        on_margin,
        inside,
        Marker.of(style.mistake(count)),
        Marker.of(style.halo(count)),
        Marker.of(style.blame(min(count, BLAME_SHRINKS_UP_TO))),
        (fine, shaded),
        (faint, faint_shaded),
        (spot._replace(face="none", edge=style.paper, edge_width=2 * spot.edge_width), spot),
        (casing, cross),
    )
