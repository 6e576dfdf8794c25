"""Draws and writes f(x) at one place as a sum, with a line to x for each term."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from kernelstudio.explain.notation import (
    decimal,
    number,
    simple_fraction,
    vector,
    written_sum,
)
from kernelstudio.explain.workings import noise_in_f
from kernelstudio.figures.original.sketch import (
    Colour,
    Mark,
    PlotArea,
    Sketch,
    Stroke,
    regions,
    rings,
    spokes,
)
from kernelstudio.i18n import tr, trn
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.solution import Solution
from kernelstudio.numerals import short
from kernelstudio.tools.bumps.maths import Sum

# More lines than this would hide the picture, so only the largest terms get one.
MOST_SPOKES = 200
# Terms that are added up one by one. More are added up by sign.
WRITTEN_UP_TO = 5
# Enough to show any x that is pointed at or typed, so that the sum can be checked by hand.
PLACE_DIGITS = 12
# Halves, thirds and quarters are thought of as fractions, and finer places as decimals.
_FINEST_FRACTION = 4
# The lines come in this many widths, so that they are drawn in a few strokes.
_WIDTHS = 12
_SIDES: tuple[tuple[int, Colour], ...] = ((1, "positive"), (-1, "negative"))


def ground(solution: Solution, area: PlotArea, progress: Progress) -> Sketch:
    """Returns the part of the picture that stays the same when x moves."""
    dataset, classifier = solution.dataset, solution.classifier
    assert classifier is not None
    sampled = area.sampled(classifier, progress)
    boundary = Stroke(sampled.curve(0))
    return Sketch(dataset, area, regions(sampled), (boundary,), rings(dataset, classifier))


def with_terms(sketch: Sketch, x: Floats, total: Sum) -> Sketch:
    """Returns the sketch with a line from x to the point of each term.

    A line has the colour of the class that its term favours, and its width shows the term's size.
    """
    terms = np.nan_to_num(total.terms, posinf=0, neginf=0)
    drawn = np.argsort(-np.abs(terms), kind="stable")[:MOST_SPOKES]
    terms, ends = terms[drawn], sketch.dataset.points[total.indices[drawn]]
    shares = np.round(np.abs(terms) / (np.abs(terms).max(initial=0) or 1) * _WIDTHS) / _WIDTHS
    widest = 4.0 if len(terms) <= WRITTEN_UP_TO else 2.2
    strokes = []
    for share in np.unique(shares).tolist():
        for sign, colour in _SIDES:
            if (chosen := (shares == share) & (np.sign(terms) == sign)).any():
                width, opacity = 0.25 + widest * share, 0.25 + 0.55 * share
                strokes.append(Stroke(spokes(x, ends[chosen]), colour, width, opacity=opacity))
    marks = (*sketch.marks, Mark("probe", x[None], "x"))
    return replace(sketch, strokes=(*sketch.strokes, *strokes), marks=marks, featured=total.indices)


def writing(x: Floats) -> Callable[[float], str]:
    """Returns the function that writes the numbers at x, as fractions or as decimals.

    Fractions are used only at a simple x, so that 0.825 is never added to 0.63 as 33/40.
    """
    fractions = map(simple_fraction, x.tolist())
    is_simple = all(f is not None and f.denominator <= _FINEST_FRACTION for f in fractions)
    return number if is_simple else decimal


def _addend(value: float, write: Callable[[float], str]) -> str:
    """Writes one term of the sum.

    A large term keeps three decimals, so that terms which cancel can still be added by hand.
    """
    if abs(value) < 10 or (write is number and simple_fraction(value)):
        return write(value)
    return short(value, min(PLACE_DIGITS, math.floor(math.log10(abs(value))) + 4))


def sum_text(solution: Solution, x: Floats, total: Sum) -> str:
    assert solution.classifier is not None
    place = vector(short(coordinate, PLACE_DIGITS) for coordinate in x)
    terms, noise = total.terms, noise_in_f(solution.classifier)
    if not math.isfinite(total.value) or not np.isfinite(terms).all():
        return tr("f(x) is not defined at {place}.").format(place=place)
    count = len(terms)
    parts = terms if count <= WRITTEN_UP_TO else [terms[terms > 0].sum(), terms[terms < 0].sum()]
    b, value = (each if abs(each) > noise else 0.0 for each in (total.b, total.value))
    addition = written_sum((_addend(part, writing(x)), "") for part in (*parts, b))
    if count > MOST_SPOKES:
        note = tr(
            "This adds the positive terms, the negative terms and b. The {most} largest of the"
            " {count:,} terms are drawn."
        )
    elif count > WRITTEN_UP_TO:
        note = tr(
            "This adds the positive terms, the negative terms and b. There are {count:,} terms. In"
            " the picture, a point with a larger term is joined to x by a thicker line."
        )
    else:
        note = trn(
            "This adds {count} term and b.",
            "This adds {count} terms and b. In the picture, a point with a larger term is joined"
            " to x by a thicker line.",
            count,
        )
    note = note.format(count=count, most=MOST_SPOKES)
    return f"f{place} = {addition} = {writing(x)(value)}\n{note}"
