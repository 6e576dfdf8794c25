"""The step on which the optimality conditions put every (y·f, λ), with its three parts named."""

import math
from collections.abc import Sequence

import numpy as np

from kernelstudio.figures.drawing.pen import Box, Ink, Pen, text_width
from kernelstudio.figures.theme import MARGIN_DASHES, Style
from kernelstudio.i18n import tr
from kernelstudio.learning.models.fit import Case
from kernelstudio.learning.models.svm import SvmFit
from kernelstudio.numerals import short


def draw_kkt_chart(
    pen: Pen,
    box: Box,
    origin: Sequence[float],
    corner: Sequence[float],
    classifier: SvmFit,
    style: Style,
) -> list[Box]:
    """`origin` is the place of (0, 0) and `corner` that of (1, C). Returns where it wrote."""
    (zero, floor), (one, ceiling) = origin, corner
    size, bound = 0.9 * style.font_size, classifier.bound
    pen.fill(box._replace(right=zero).corners, (style.alert, 0.07))
    if ceiling <= box.top:
        dashed = Ink(style.muted, 0.75, MARGIN_DASHES, is_crisp=True)
        pen.stroke([(one, ceiling), (box.right, ceiling)], dashed)
    steps = [(box.left, ceiling), (one, ceiling), (one, floor), (box.right, floor)]
    pen.stroke(steps, Ink(style.rule, 2 * style.line_width))

    written: list[Box] = []

    def write(x: float, y: float, choices: list[str], room: float, align: float, ink: str) -> None:
        """The first of `choices` that fits, clear of what is written already."""
        for text in choices:
            width = text_width(text, size)
            extent = Box(x - align * width, x + (1 - align) * width, y - size / 2, y + size / 2)
            is_in_box = box.bottom <= extent.bottom and extent.top <= box.top
            if width <= room and is_in_box and not extent.meets(written):
                pen.text(x, y, text, size, ink, align=align)
                written.append(extent)
                return

    # Points lie on the step itself, so writing that keeps this far from it hides none.
    clear = 1.3 * style.marker_size + size / 2
    left, right, line = box.left + size / 2, box.right - size / 2, 1.3 * size
    high = min(ceiling - clear, box.top - size) if ceiling <= box.top else box.top - 2.6 * size
    high = max(high - size / 4, min(floor + clear + 1.5 * line, box.top - 2.6 * size))
    low = floor + clear + size / 4
    has_room = high - low >= 2.99 * line
    counts = np.bincount(classifier.cases, minlength=len(Case)).tolist()

    def name(case: Case, x: float, y: float, room: float, align: float) -> None:
        long, brief, rule = _words(case, counts[case], math.isinf(bound))
        write(x, y, [long, brief, f"{counts[case]:,}"], room, align, style.ink)
        if has_room:
            write(x, y - line, [rule], room, align, style.muted)

    beside = right - one - clear
    name(Case.ON_MARGIN, one + clear, high, beside, 0)
    name(Case.OUTSIDE, right, low + has_room * line, beside, 1)
    if not math.isinf(bound):
        name(Case.INSIDE, left, high, one - clear - left, 0)
        value = f"C = {short(bound)}"
        above = [tr("C = {C} is above this chart").format(C=short(bound)), f"{value} ↑"]
        y = ceiling + 0.8 * size if ceiling + 1.4 * size <= box.top else box.top - size
        write(right, y, [value] if ceiling <= box.top else above, beside, 1, style.muted)
    write(
        (box.left + zero) / 2, floor, [tr("mistakes")], zero - box.left - size / 2, 0.5, style.muted
    )
    return written


def _words(case: Case, count: int, is_hard: bool) -> tuple[str, str, str]:
    """A case's name in full and in brief, and what it says of λ."""
    if case is Case.INSIDE:
        long, brief, rule = tr("inside the margin: {count:,}"), tr("inside: {count:,}"), "λ = C"
    elif case is Case.ON_MARGIN:
        long, brief = tr("on the margin: {count:,}"), tr("on margin: {count:,}")
        rule = "λ > 0" if is_hard else "0 < λ ≤ C"
    else:
        long, brief, rule = tr("not support vectors: {count:,}"), tr("the rest: {count:,}"), "λ = 0"
    return long.format(count=count), brief.format(count=count), rule
