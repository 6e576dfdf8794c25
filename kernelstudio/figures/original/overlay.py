"""Lays out the arrow w, the margin's bracket and the equations, clear of the points and lines.

Places are in typographic points, as complex numbers, so that a product turns them.
"""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernelstudio.display import Layer
from kernelstudio.figures.drawing.chart import Chart
from kernelstudio.figures.drawing.pen import Box, Ink, Pen, text_width
from kernelstudio.figures.original.picture import OriginalPicture, Stems
from kernelstudio.figures.theme import Style
from kernelstudio.learning.arrays import Floats, Mask
from kernelstudio.notation import margin_factor, margin_symbol
from kernelstudio.numerals import short

Places = NDArray[np.complex128]

# In units of the font size: half a label's height with its clearance, and an arrow's least length.
_HALF_HEIGHT, _SHORTEST_ARROW = 0.72, 3.5
_LONGEST_ARROW = 0.3  # as a share of the box's shorter side
_SPACING = 2.5  # in points, between the places that are sampled along a line
_SHRINKING = 1.0, 0.85, 0.7, 0.55, 0.45  # the shares of the font size that labels may try
_LEADERS_TRIED = 60
_TRIES = 10  # places that are tried for the arrow or the bracket, until its label fits too


class Lines(NamedTuple):
    """A straight decision boundary, and its margin lines at the `levels` of f.

    f is 0 at `foot`, and does not change in the direction `along`. A step of `across` adds 1 to f.
    """

    foot: complex
    along: complex  # of length 1, and never pointing left
    across: complex
    levels: tuple[float, ...]


class Writing(NamedTuple):
    text: str
    centre: complex
    direction: complex
    half_width: float


def as_complex(places: Floats) -> Places:
    return np.asarray(places[..., 0] + 1j * places[..., 1])


def as_pairs(places: Iterable[complex] | Places) -> Floats:
    array = np.asarray(places, dtype=np.complex128)
    return np.stack([array.real, array.imag], axis=-1)


class Overlay:
    """The arrow, bracket and equations that are drawn over a straight boundary.

    Each `add_` method places its part clear of everything that is already there.
    """

    def __init__(
        self, lines: Lines, box: Box, style: Style, points: Floats, radius: float, strokes: Floats
    ) -> None:
        """`radius` is the points' radius. `strokes` are the ends of other straight lines."""
        self._lines, self._box, self._style, self._em = lines, box, style, style.font_size
        self.writings: list[Writing] = []
        self.arrow: tuple[complex, complex] | None = None
        self.bracket: tuple[complex, complex] | None = None
        self.leaders: list[tuple[complex, complex]] = []
        self._headless = 1  # how many leaders get no arrowhead: the bracket has its own heads
        self.left_out: set[Layer] = set()  # the layers for which there is no room
        self.lacks_an_equation = False  # set if some equations fit, but not all
        self.is_to_scale = True  # whether the arrow has the true length of w
        self.spelling = ""  # how f is written in the equations
        seen = as_complex(points[box.grown(radius).holds(points)])
        self._points, self._radius = np.unique(seen.round()), radius
        self._strokes = self._along(*as_complex(strokes).T)
        self._own: Places = np.empty(0, dtype=np.complex128)
        self._rails = np.concatenate([self._on_line(level) for level in (0, *lines.levels)])

    @property
    def taken(self) -> Floats:
        """Places along all the lines and the text, which other labels must avoid."""
        return as_pairs(np.concatenate([self._rails, self._strokes, self._own]))

    @property
    def written(self) -> list[Box]:
        """Upright squares that together cover all the text."""
        centres = [
            centre + shift * direction
            for _, centre, direction, half in self.writings
            for shift in np.linspace(-half, half, math.ceil(2 * half / self._em) + 1).tolist()
        ]
        return [Box(z.real, z.real, z.imag, z.imag).grown(0.6 * self._em) for z in centres]

    def add_bracket(self, margin: float) -> None:
        """Draws a bracket across the margin. One for 1/‖w‖ may lie on either side."""
        factor = margin_factor()
        text = f"{margin_symbol()} = {short(factor * margin)}"
        if not (self._add_bracket(text, 1) or (factor == 1 and self._add_bracket(text, -1))):
            self.left_out.add("width")

    def add_arrow(self, w: complex) -> None:
        em, box = self._em, self._box
        longest = _LONGEST_ARROW * min(box.width, box.height)
        length = min(max(abs(w), _SHORTEST_ARROW * em), longest)
        self.is_to_scale, heading = length == abs(w), w / abs(w)
        # The label goes beyond the arrow's tip, or else beside its shaft.
        shares = np.array([1, 0.85, 0.6, 0.35])[:, None] * length
        offsets = np.append(length + 1.1 * em, shares + 1.15j * em * np.array([1, -1])) * heading
        for foot in self._feet(0, length * heading, preferred=0.7):
            ends = foot, foot + length * heading
            if self._write("w", foot + offsets, 1, self._along(*ends)):
                self.arrow, self._own = ends, np.append(self._own, self._along(*ends))
                return
        self.left_out.add("w")

    def add_equations(self, spellings: Sequence[str]) -> None:
        """Labels each line with its equation, writing f in the same way in all of them.

        It uses the first of the `spellings` that leaves out the fewest equations and needs the
        fewest leaders.
        """
        writings, leaders, own = self.writings, self.leaders, self._own
        self._headless = len(leaders)
        levels = [level for level in (*self._lines.levels, 0.0) if len(self._on_line(level))]
        tries = []
        for f in spellings:
            self.writings, self.leaders, self._own = [*writings], [*leaders], own
            missing = sum(not self._add_equation(f, level) for level in levels)
            tries.append(((missing, len(self.leaders)), f, self.writings, self.leaders, self._own))
            if tries[-1][0] == (0, len(leaders)):
                break
        best = min(tries, key=itemgetter(0))
        (missing, _), self.spelling, self.writings, self.leaders, self._own = best
        if missing == len(levels):
            self.left_out.add("equations")
        self.lacks_an_equation = 0 < missing < len(levels)

    def paint(self, pen: Pen) -> None:
        style, em = self._style, self._em
        for start, end in self.leaders:
            pen.stroke(as_pairs([start, end]), Ink(style.ink, 0.4 * style.line_width))
        for start, end in self.leaders[self._headless :]:
            pen.fill(_head(start, end, 0.45 * em), style.ink)
        if self.bracket:
            low, high = self.bracket
            ink, tick = Ink(style.ink, 0.65 * style.line_width), 0.35 * em * self._lines.along
            ticks = [low - tick, low + tick, high - tick, high + tick]
            pen.segments(as_pairs([low, high, *ticks]), ink)
            for start, tip in ((low, high), (high, low)):
                pen.fill(_head(start, tip, min(0.65 * em, abs(high - low) / 3)), style.ink)
        if self.arrow:
            foot, tip = self.arrow
            neck = tip + (foot - tip) * 0.7 * em / abs(tip - foot)
            pen.stroke(as_pairs([foot, neck]), Ink(style.accent, 1.1 * style.line_width))
            pen.fill(_head(foot, tip, em), style.accent)
        for text, centre, direction, _ in self.writings:
            colour = style.accent if text == "w" else style.ink
            pen.slanted_text(centre.real, centre.imag, text, em, colour, np.angle(direction))

    def _add_bracket(self, text: str, sign: int) -> bool:
        """Adds a bracket up to the margin line f = `sign`, and returns whether there was room."""
        (_, along, across, _), em, factor = self._lines, self._em, margin_factor()
        high, out = sign * across, sign * self._outwards() * em
        low, reach = (1 - factor) * high, self._half_width(text)
        middles, sides = np.array([0.5, -0.5])[:factor, None] * high, np.array([1, -1])
        beyond = (high + np.arange(1.05, 16)[:, None] * out) * sides
        aslant = np.array([reach + 2 * em, -reach - 2 * em, reach, -reach]) * along
        # Where the label may go, best first: offsets, a direction, and whether it has a leader. It
        # never runs along the lines, or it would look like one of their equations.
        stands = [
            (middles + sides * 1j * em * high / abs(high), _rightwards(high), False),
            ((low + high) / 2 + sides * (reach + em), 1, True),
            (beyond[..., None] + aslant, 1, True),
        ]
        has_length = abs(high) > 2 * reach
        feet = self._feet(low, high, preferred=0.85)
        for offsets, direction, has_leader in stands[not has_length :]:
            # A leader stays on one side of the boundary, or it would seem to point at the boundary.
            allowed = offsets[((offsets / out).real > 0) | (factor == 2)]
            for foot in feet:
                ends, aim = (foot + low, foot + high), foot + middles.ravel()
                stroke = self._along(*ends)
                if self._write(
                    text, foot + allowed, direction, stroke, aim if has_leader else None
                ):
                    self.bracket, self._own = ends, np.append(self._own, stroke)
                    return True
        return False

    def _add_equation(self, f: str, level: float) -> bool:
        """Labels the line f = `level`, and returns whether there was room.

        The label runs along the line near its left end if it can. If not, it goes further away,
        with a leader.
        """
        _, along, across, levels = self._lines
        text, line = f"{f} = {short(level)}", self._on_line(level)[::3]
        out = self._outwards() * self._em * (level or 1)
        # A label between two lines must be plainly nearer to its own.
        gap = abs((across / along).imag) / self._em if levels else 0.0
        is_roomy = not levels or gap > (2.5 if level else 3.0)
        near = np.array([0.95, -0.95] if is_roomy else [0.95] if level else [])
        rows = np.arange(2.0, 14.0)
        if levels and not level:  # next to a margin line, it would seem to label that line
            rows = rows[np.abs(rows - gap) >= 2]
        further = np.outer(rows, [1] if level else [1, -1]).ravel()
        beside, apart = (np.add.outer(each * out, line).ravel() for each in (near, further))
        # Outside the margins, the boundary's equation is horizontal, so that it follows neither of
        # them.
        direction = 1 if levels and not level else along
        return self._write(text, beside, along, line) or self._write(
            text, apart, direction, line, line
        )

    def _outwards(self) -> complex:
        """Returns the unit vector at right angles to the drawn lines, towards higher f."""
        _, along, across, _ = self._lines
        return 1j * along * math.copysign(1, (across / along).imag)

    def _feet(self, low: complex, high: complex, preferred: float) -> list[complex]:
        """Returns places on the boundary for a stroke from `low` to `high`, the clearest first.

        Among equally clear places, it prefers those near the share `preferred` of the way along the
        boundary.
        """
        feet = self._on_line(0)[::2]
        feet = feet[self._inside(feet + low, 3) & self._inside(feet + high, 3)]
        if not len(feet):
            return []
        (left, right, bottom, top), ends = self._box, np.array([feet + low, feet + high])
        to_edges = [ends.real - left, right - ends.real, ends.imag - bottom, top - ends.imag]
        clearance = np.minimum(np.min(to_edges, axis=(0, 1)), 2 * self._em)
        span = high - low
        for others, radius in self._obstacles(with_rails=False):
            # Measured from the stroke's start. Only obstacles near the strip that the stroke can
            # cover are checked.
            offsets = others - feet[0] - low
            heights = (offsets / self._outwards()).real
            depth = (span / self._outwards()).real
            offsets = offsets[np.abs(heights - depth / 2) < abs(depth) / 2 + radius + 2 * self._em]
            shares = (offsets - (feet - feet[0])[:, None]) / span
            gaps = np.abs(shares - np.clip(shares.real, 0, 1)) * abs(span) - radius
            clearance = np.minimum(clearance, gaps.min(axis=1, initial=np.inf))
        merit = clearance / self._em - np.abs(np.linspace(0, 1, len(feet)) - preferred)
        return [*feet[np.argsort(-merit)[: 3 * _TRIES : 3]].tolist()]

    def _write(
        self,
        text: str,
        centres: Places,
        direction: complex,
        stroke: Places,
        aim: Places | None = None,
    ) -> bool:
        """Puts the text at the first of `centres` that is clear, and returns whether there was one.

        The text also avoids `stroke`, the line that it labels. If there are places to `aim` at, a
        leader joins the text to the nearest of them.
        """
        half = complex(self._half_width(text), _HALF_HEIGHT * self._em)
        for corner in (half, -half, half.conjugate(), -half.conjugate()):
            centres = centres[self._inside(centres + corner * direction, 2)]
        obstacles = [*self._obstacles(with_rails=True), (stroke, 0.0)]
        for others, radius in obstacles:
            centres = centres[_are_clear(centres / direction, half, others / direction, radius)]
        for centre in centres[:_LEADERS_TRIED].tolist():
            leader = None if aim is None else self._leader(centre, half, direction, aim)
            if aim is not None and leader is None:
                continue
            self.writings.append(Writing(text, centre, direction, half.real))
            rows = centre + np.array([-0.5j, 0, 0.5j]) * self._em * direction
            covered = [self._along(rows - half.real * direction, rows + half.real * direction)]
            if leader:
                self.leaders.append(leader)
                covered.append(self._along(*leader))
            self._own = np.concatenate([self._own, *covered])
            return True
        return False

    def _leader(
        self, centre: complex, half: complex, direction: complex, aim: Places
    ) -> tuple[complex, complex] | None:
        """Returns a line from the label's edge to the nearest place in `aim`.

        Returns None if the line would cross a point, or anything that was added before.
        """
        end = complex(aim[np.abs(aim - centre).argmin()])
        way = (end - centre) / direction
        start = centre + (end - centre) / max(abs(way.real) / half.real, abs(way.imag) / half.imag)
        for others, radius in ((self._points, self._radius / 2), (self._own, _SPACING)):
            shares = (others - start) / (end - start)
            if (np.abs(shares - np.clip(shares.real, 0, 1)) * abs(end - start) < radius).any():
                return None
        return start, end

    def _obstacles(self, *, with_rails: bool) -> list[tuple[Places, float]]:
        lines = [self._strokes, self._own, *([self._rails] if with_rails else [])]
        return [(self._points, self._radius), (np.concatenate(lines), 0.5 * self._style.line_width)]

    def _half_width(self, text: str) -> float:
        # All digits are equally wide, and measuring new text is slow.
        return text_width(re.sub("[1-9]", "0", text), self._em) / 2 + 0.3 * self._em

    def _inside(self, places: Places, by: float) -> Mask:
        (left, right, bottom, top), x, y = self._box.grown(-by), places.real, places.imag
        return (x >= left) & (x <= right) & (y >= bottom) & (y <= top)

    def _on_line(self, level: float) -> Places:
        foot, along, across, _ = self._lines
        start, box = foot + level * across, self._box
        nearest = start + ((complex(*box.centre) - start) / along).real * along
        reach = math.hypot(box.width, box.height) * along
        return self._along(nearest - reach, nearest + reach)

    def _along(self, starts: Places | complex, ends: Places | complex) -> Places:
        """Returns evenly spaced places on some straight lines, within the box."""
        starts, steps, box = np.atleast_1d(starts), np.atleast_1d(ends - starts), self._box
        is_line = np.isfinite(steps) & (steps != 0)
        starts, steps = starts[is_line], steps[is_line]
        headings, reach = steps / np.abs(steps), math.hypot(box.width, box.height) / 2
        middles = ((complex(*box.centre) - starts) / headings).real
        first, last = (np.clip(middles + each, 0, np.abs(steps)) for each in (-reach, reach))
        counts = np.ceil(np.minimum(last - first, 2 * reach) / _SPACING).astype(np.intp) + 1
        line = np.repeat(np.arange(len(counts)), counts)
        numbers = np.arange(len(line)) - (counts.cumsum() - counts)[line]
        lengths = np.minimum(first[line] + _SPACING * numbers, last[line])
        places: Places = starts[line] + lengths * headings[line]
        return places[self._inside(places, 0)]


def overlay_of(
    picture: OriginalPicture,
    slack: Stems | None,
    chart: Chart[OriginalPicture],
    at: Floats,
    solved: Floats,
    smallest: float,
) -> Overlay | None:
    """Lays out the overlay of a picture, or returns None if the picture has no geometry.

    `at` has the places of the study's points, and `solved` has those of the picture's, in
    typographic points. The labels shrink, down to the font size `smallest`, before any is left out.
    """
    geometry, box, style, (left, right, bottom, top) = (
        picture.geometry,
        chart.box,
        chart.style,
        chart.window,
    )
    if geometry is None:
        return None
    scale = np.array([box.width / (right - left), box.height / (top - bottom)])
    along, across, w = as_complex(scale * [geometry.along, geometry.across, geometry.w]).tolist()
    along = _rightwards(along)
    lines = Lines(complex(*chart.to_places(geometry.foot)), along, across, geometry.levels)
    edges = [np.stack([hull, np.roll(hull, 1, axis=0)], 1) for hull in picture.hulls.values()]
    edges += [geometry.hulls.nearest[None]] if geometry.hulls else []
    strokes = [np.empty((0, 2, 2)), *map(chart.to_places, edges)]
    strokes += [np.stack([solved[slack.points], chart.to_places(slack.feet)], 1)] if slack else []
    radius = 1.15 * style.point_size(len(at))
    for size in dict.fromkeys(max(share * style.font_size, smallest) for share in _SHRINKING):
        overlay = Overlay(
            lines, box, replace(style, font_size=size), at, radius, np.vstack(strokes)
        )
        if "width" in geometry.layers:
            overlay.add_bracket(geometry.margin)
        if "w" in geometry.layers:
            overlay.add_arrow(w)
        if "equations" in geometry.layers:
            overlay.add_equations(geometry.spellings)
        if not (overlay.left_out or overlay.lacks_an_equation):
            break
    return overlay


def _are_clear(centres: Places, half: complex, others: Places, radius: float) -> Mask:
    """Returns which horizontal rectangles touch no disc of this `radius` at `others`.

    It is quick if the rectangles' `centres` lie in a few rows.
    """
    is_clear = np.ones(len(centres), dtype=np.bool_)
    rows = centres.imag.round(1)
    for row in np.unique(rows).tolist():
        near = np.sort(others.real[np.abs(others.imag - row) < half.imag + radius])
        xs, reach = centres.real[rows == row], half.real + radius
        is_clear[rows == row] = near.searchsorted(xs - reach) == near.searchsorted(xs + reach)
    return is_clear


def _rightwards(step: complex) -> complex:
    """Returns the unit vector along or against `step` in whose direction text is upright."""
    heading = step / abs(step)
    return heading if (round(heading.real, 9), heading.imag) > (0, 0) else -heading


def _head(start: complex, tip: complex, length: float) -> Floats:
    back = (start - tip) / abs(start - tip) * length
    return as_pairs([tip, tip + back * (1 + 0.32j), tip + back * (1 - 0.32j)])
