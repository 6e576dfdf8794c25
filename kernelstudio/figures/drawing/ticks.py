"""Round numbers along an axis."""

import math
from typing import NamedTuple

from kernelstudio.figures.drawing.pen import text_width
from kernelstudio.numerals import MINUS, short


class Tick(NamedTuple):
    value: float
    label: str


def round_step(least: float, mantissas: tuple[int, ...] = (1, 2, 5)) -> float:
    """The smallest round number, such as 0.05 or 200, that is at least `least`."""
    exponent = math.floor(math.log10(least))
    steps = (float(f"{mantissa}e{exponent}") for mantissa in (*mantissas, 10, 20))
    return next(step for step in steps if step >= least)


def nearest_multiple(value: float, step: float) -> float:
    """The multiple of a round `step` as it would be typed: 0.3, not 0.30000000000000004."""
    return round(round(value / step) * step, 1 - math.floor(math.log10(step))) + 0.0


def multiples(low: float, high: float, step: float) -> list[float]:
    counts = range(math.ceil(low / step), math.floor(high / step) + 1)
    return [nearest_multiple(count * step, step) for count in counts]


def to_the_nearest(value: float, step: float) -> str:
    """`value` with all the digits that `step` resolves, however far from zero it is."""
    value = nearest_multiple(value, step)
    digits = math.floor(math.log10(abs(value) or step)) - math.floor(math.log10(step)) + 1
    return short(value, min(max(digits, 1), 15))


def in_powers_of_ten(value: float) -> str:
    """A round number in few characters: 2.5e6."""
    mantissa, exponent = f"{value:.2e}".split("e")
    return f"{float(mantissa):g}e{int(exponent)}".replace("-", MINUS) if value else "0"


def ticks(low: float, high: float, step: float) -> tuple[Tick, ...]:
    return tuple(Tick(value, to_the_nearest(value, step)) for value in multiples(low, high, step))


def widest(marks: tuple[Tick, ...], size: float) -> float:
    return max((text_width(tick.label, size) for tick in marks), default=0.0)


def spaced_ticks(
    low: float, high: float, length: float, size: float, step: float
) -> tuple[Tick, ...]:
    """Ticks at least `step` apart whose labels, set end to end along `length`, do not touch."""
    while True:
        marks = ticks(low, high, step)
        needed, apart = widest(marks, size) + size, length * step / (high - low)
        if len(marks) < 2 or needed <= apart:
            return marks
        step = round_step(1.5 * step)
        if len(multiples(low, high, step)) < 2 < len(marks) and needed <= 2 * apart:
            return marks[::2]  # one alone would give no scale
