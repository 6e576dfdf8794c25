"""Draws the curve on which the optimality conditions put every point, and labels its parts."""

from collections.abc import Callable, Sequence

import numpy as np

from kernelstudio.figures.drawing.pen import Box, Ink, Pen, text_width
from kernelstudio.figures.theme import MARGIN_DASHES, Style, blend
from kernelstudio.i18n import tr, trn
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.models.plot import Case, Plot, Stretch
from kernelstudio.numerals import short


class Conditions:
    """Draws a plot's curve of optimality conditions, with its labels.

    `to_places` converts the plot's own (x, y), however far away, to places in or just beyond `box`.
    """

    def __init__(
        self, pen: Pen, box: Box, plot: Plot, to_places: Callable[[Floats], Floats], style: Style
    ) -> None:
        self.pen, self.box, self.plot, self.style = pen, box, plot, style
        self.size = 0.9 * style.font_size
        self.zero, self.floor = to_places(np.zeros((1, 2)))[0].tolist()
        self.lines = [to_places(np.asarray(part.vertices, dtype=float)) for part in plot.curve]
        self.written: list[Box] = []

    def draw(self, counts: Sequence[int], mistakes: int) -> list[Box]:
        """Draws the curve and its labels, and returns the boxes that the labels cover.

        `counts` has the number of points in each case, without the misclassified points. Those have
        their own shaded band, and `mistakes` is their number.
        """
        pen, box, style = self.pen, self.box, self.style
        if self.plot.is_of_margins:
            pen.fill(box._replace(right=self.zero).corners, blend((style.paper, style.alert), 0.07))
        for line in self.lines:
            pen.stroke(line, Ink(style.rule, 2 * style.line_width))
        parts = {
            part.case: (part, line)
            for part, line in zip(self.plot.curve, self.lines, strict=True)
            if part.case is not None
        }
        if parts:
            self._name_the_step(parts, counts)
        if self.plot.is_of_margins:
            self._name_the_mistakes(mistakes)
        return self.written

    def _name_the_mistakes(self, count: int) -> None:
        """Labels the band of misclassified points. In a narrow band, the label reads upwards."""
        box, size, ink = self.box, self.size, self.style.muted
        middle, room = (box.left + self.zero) / 2, self.zero - box.left - size / 2
        y = max(self.floor, box.bottom + size)
        text = tr("{name}: {count:,}").format(name=tr("misclassified"), count=count)
        width = text_width(text, size)
        upright = Box(middle - size / 2, middle + size / 2, y - size / 2, y - size / 2 + width)
        # The misclassified points themselves lie along the top of the band.
        is_clear = upright.top <= box.top - 3 * size and not upright.meets(self.written)
        if size <= room < width and is_clear:
            self.pen.text(middle, upright.bottom, text, size, ink, upright=True)
            self.written.append(upright)
        else:
            self._write(middle, y, [text], room, 0.5, ink)

    def _name_the_step(
        self, parts: dict[Case, tuple[Stretch, Floats]], counts: Sequence[int]
    ) -> None:
        """Labels the parts of the step-shaped curve.

        They are a floor, a vertical riser and perhaps a ceiling, which runs to the left or to the
        right.
        """
        box, style, size, floor = self.box, self.style, self.size, self.floor
        riser, ceiling = parts[Case.ON_MARGIN][1][-1].tolist()
        # Points lie on the step itself, so writing that keeps this far from it hides none.
        clear = 1.3 * style.marker_size + size / 2
        left, right, line = box.left + size / 2, box.right - size / 2, 1.3 * size
        high = min(ceiling - clear, box.top - size) if ceiling <= box.top else box.top - 2.6 * size
        low = floor + clear + size / 4
        runs_right = Case.INSIDE in parts and parts[Case.INSIDE][1][-1, 0] > riser
        if runs_right:
            high, has_room = high - size / 4, high - line >= low - size / 2
        else:
            high = max(high - size / 4, min(floor + clear + 1.5 * line, box.top - 2.6 * size))
            has_room = high - low >= 2.99 * line

        def name(case: Case, x: float, y: float, room: float, align: float) -> None:
            part, count = parts[case][0], counts[case]
            # A number alone would look like the number of a point.
            points = trn("{name}: {count:,} point", "{name}: {count:,} points", count)
            choices = [
                counted.format(name=words, count=count)
                for counted in (points, tr("{name}: {count:,}"))
                for words in (part.name, part.brief)
            ]
            choices.append(trn("{count:,} point", "{count:,} points", count).format(count=count))
            self._write(x, y, choices, room, align, style.ink)
            if has_room:
                self._write(x, y - line, [part.condition], room, align, style.muted)

        before, beyond = riser - clear - left, right - riser - clear
        # Points with smaller weights have lower ceilings, and the labels must not cover those
        # either.
        under = high
        for y in sorted((at[0, 1] for at in self.lines if at[0, 1] == at[-1, 1]), reverse=True):
            if floor < y < ceiling and y > under - has_room * line - clear:
                under = y - clear - size / 4
        under = under if under - has_room * line > floor + size else high
        if runs_right:
            start = float(parts[Case.OUTSIDE][1][0, 0]) + clear
            name(Case.ON_MARGIN, riser - clear, high, before, 1)
            name(Case.OUTSIDE, start, floor - clear - size / 4, right - start, 0)
            name(Case.INSIDE, right, under, beyond, 1)
        else:
            name(Case.ON_MARGIN, riser + clear, high, beyond, 0)
            name(Case.OUTSIDE, right, low + has_room * line, beyond, 1)
            if Case.INSIDE in parts:  # its label stays off the band of misclassified points
                start = self.zero + size / 4 if self.plot.is_of_margins else left
                name(Case.INSIDE, start, under, riser - clear - start, 0)
        if self.plot.bound_name and Case.INSIDE in parts:
            x, edge, room = (left, box.left, before) if runs_right else (right, box.right, beyond)
            if ceiling <= box.top:
                dashed = Ink(style.muted, 0.75, MARGIN_DASHES, is_crisp=True)
                self.pen.stroke([(riser, ceiling), (edge, ceiling)], dashed)
            value = f"{self.plot.bound_name} = {short(self.plot.bound)}"
            above = [tr("axis ends below {bound}").format(bound=value), f"{value} ↑"]
            y = ceiling + 0.8 * size if ceiling + 1.4 * size <= box.top else box.top - size
            choices = [value] if ceiling <= box.top else above
            self._write(x, y, choices, room, 0 if runs_right else 1, style.muted)

    def _write(
        self, x: float, y: float, choices: list[str], room: float, align: float, ink: str
    ) -> None:
        """Writes the first of `choices` that fits and overlaps no earlier label."""
        box, size = self.box, self.size
        for text in choices:
            width = text_width(text, size)
            extent = Box(x - align * width, x + (1 - align) * width, y - size / 2, y + size / 2)
            is_in_box = box.bottom <= extent.bottom and extent.top <= box.top
            if width <= room and is_in_box and not extent.meets(self.written):
                self.pen.text(x, y, text, size, ink, align=align)
                self.written.append(extent)
                return
