"""The axis titles of the original view. A mixed axis is a weighted sum of features."""

import numpy as np

from kernelstudio.figures.drawing.pen import Box, text_width
from kernelstudio.i18n import tr
from kernelstudio.learning.data.slices import Slice

MOST_TERMS = 4
# An axis has length 1, so a smaller weight than this makes up less than 1/400 of it.
LEAST_WEIGHT = 0.05


def axis_sum(plane: Slice, axis: int, terms: int = MOST_TERMS) -> str:
    """Returns the largest terms of a mixed axis, such as "0.71 × age − 0.52 × size + …"."""
    weights, names = plane.axes[axis], plane.preparation.input_names
    order = np.argsort(-np.abs(weights).round(6), kind="stable")
    count = max(1, min(terms, int(np.count_nonzero(np.abs(weights) >= LEAST_WEIGHT))))
    first, *others = order[:count].tolist()
    text = f"{weights[first]:.2f}".replace("-", "−") + f" × {names[first]}"
    for at in others:
        text += f" {'−' if weights[at] < 0 else '+'} {abs(weights[at]):.2f} × {names[at]}"
    return f"{text} + …" if weights[order[count:]].round(2).any() else text


def axis_titles(plane: Slice, box: Box, size: float) -> tuple[str, str]:
    """Returns the two axis titles: the columns' names, or as many terms of a mixed axis as fit.

    Mixed axes also show their names, if both have room for a name and two terms.
    """
    if not plane.is_mixed:
        return plane.names

    def longest(axis: int, is_named: bool) -> str:
        room = box.height if axis else box.width
        fitting = "" if is_named else axis_sum(plane, axis, 1)
        for terms in range(2, MOST_TERMS + 1):
            text = axis_sum(plane, axis, terms)
            text = (
                tr("{name}: {sum}").format(name=plane.names[axis], sum=text) if is_named else text
            )
            if text_width(text, size) > room:
                break
            fitting = text
        return fitting

    if (up := longest(1, True)) and (across := longest(0, True)):
        return across, up
    return longest(0, False), longest(1, False)
