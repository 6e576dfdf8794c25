"""The ticks along an axis: round numbers, round dates, or the words of a category."""

import math
from typing import NamedTuple

import numpy as np

from kernelstudio.figures.drawing.pen import elided, text_width
from kernelstudio.learning.data.kinds import NUMBER, ColumnType, Kind
from kernelstudio.numerals import MINUS, short

# For each of NumPy's units of time: its length in days, and how many of it may lie between ticks.
_TIME_UNITS = {
    "m": (1 / 1440, (1, 5, 15, 30, 60, 180, 360, 720)),
    "D": (1.0, (1, 2, 7, 14)),
    "M": (30.44, (1, 2, 3, 6)),
    "Y": (365.25, (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)),
}
_SHORTEST_WORD = 3.5  # in units of the type size


class Tick(NamedTuple):
    value: float
    label: str


def round_step(least: float, mantissas: tuple[int, ...] = (1, 2, 5)) -> float:
    """Returns the smallest round number, such as 0.05 or 200, that is at least `least`."""
    exponent = math.floor(math.log10(least))
    steps = (float(f"{mantissa}e{exponent}") for mantissa in (*mantissas, 10, 20))
    return next(step for step in steps if step >= least)


def nearest_multiple(value: float, step: float) -> float:
    """Rounds to a multiple of a round `step`, as it is typed: 0.3, not 0.30000000000000004."""
    return round(round(value / step) * step, 1 - math.floor(math.log10(step))) + 0.0


def multiples(low: float, high: float, step: float) -> list[float]:
    counts = range(math.ceil(low / step), math.floor(high / step) + 1)
    return [nearest_multiple(count * step, step) for count in counts]


def to_the_nearest(value: float, step: float) -> str:
    """Writes `value` with all the digits that `step` resolves, however far it is from zero."""
    value = nearest_multiple(value, step)
    digits = math.floor(math.log10(abs(value) or step)) - math.floor(math.log10(step)) + 1
    return short(value, min(max(digits, 1), 15))


def in_powers_of_ten(value: float) -> str:
    """Writes a round number in few characters, such as 2.5e6."""
    mantissa, exponent = f"{value:.2e}".split("e")
    return f"{float(mantissa):g}e{int(exponent)}".replace("-", MINUS) if value else "0"


def ticks(low: float, high: float, step: float, column: ColumnType = NUMBER) -> tuple[Tick, ...]:
    """Returns the ticks from `low` to `high`, a round `step` apart.

    Dates take a round length of time that is about as long as `step`.
    """
    if column.kind is Kind.DATE:
        return _date_ticks(low, high, step, column)
    if column.has_words:
        places = range(0, len(column.words), math.ceil(step))
        return tuple(Tick(at, column.words[at]) for at in places if low <= at <= high)
    return tuple(Tick(value, to_the_nearest(value, step)) for value in multiples(low, high, step))


def _date_ticks(low: float, high: float, step: float, column: ColumnType) -> tuple[Tick, ...]:
    """Returns ticks whose labels show as much of a date as the step needs: 1960, or 1960-07."""
    steps = [(unit, n, n * days) for unit, (days, counts) in _TIME_UNITS.items() for n in counts]
    unit, count, _ = next((each for each in steps if each[2] >= 0.7 * step), steps[-1])
    kind, epoch, minute = f"datetime64[{unit}]", np.datetime64(0, "m"), _TIME_UNITS["m"][0]
    ends = column.nearest(np.array([low, high]))
    first, last = (epoch + np.round(ends / minute).astype(int)).astype(kind)
    since = -1970 if unit == "Y" else 0  # so that the years are round, counted from the year 0
    start = first - (first.astype(int) - since) % count
    moments = np.arange(start, last + 1, count)
    days = (moments.astype(epoch.dtype) - epoch) / np.timedelta64(1, "D")
    labelled = zip(days.tolist(), np.datetime_as_string(moments).tolist(), strict=True)
    return tuple(Tick(day, text.replace("T", " ")) for day, text in labelled if low <= day <= high)


def cut_to(marks: tuple[Tick, ...], size: float, room: float) -> tuple[Tick, ...]:
    return tuple(Tick(value, elided(label, size, room)) for value, label in marks)


def widest(marks: tuple[Tick, ...], size: float) -> float:
    return max((text_width(tick.label, size) for tick in marks), default=0.0)


def spaced_ticks(
    low: float, high: float, length: float, size: float, step: float, column: ColumnType = NUMBER
) -> tuple[Tick, ...]:
    """Returns ticks at least `step` apart, whose labels do not touch along an axis of `length`."""
    scale = length / (high - low)
    if column.has_words:  # as many as can keep a few letters each
        step = math.ceil(_SHORTEST_WORD * size / scale)
        return cut_to(ticks(low, high, step, column), size, min(step * scale, length) - size / 2)
    while True:
        marks = ticks(low, high, step, column)
        if len(marks) < 2:
            return marks
        needed, apart = widest(marks, size) + size, scale * (marks[1].value - marks[0].value)
        if needed <= apart or step > high - low:
            return marks
        step = round_step(1.5 * step)
        if len(ticks(low, high, step, column)) < 2 < len(marks) and needed <= 2 * apart:
            return marks[::2]  # one alone would give no scale
