"""SMO's steps on a block of variables.

A step raises one variable and lowers another by the same amount, so their sum stays. The first is
the one of greatest gradient that can rise. The second is the one that can fall with which the
objective gains most. A row of K that is missing is computed when a step first needs it.

Source: Fan, Chen and Lin, "Working set selection using second order information for training
support vector machines" (2005).
"""

import math
from enum import IntEnum

import numpy as np

from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.compiled.loop import Loop
from kernelstudio.learning.kernels.decay import DECAY_ARGUMENTS, fill_row, rows_with_arrays

# A processor finds the greatest of many integers several at a time, but not the place of the
# greatest number. So a score's bits are read as an integer, and the last of them hold its place.
PLACE = 0xFFFF
# Flipping these bits in each negative score makes the integers sort as the scores do.
ALL_BUT_SIGN = 2**63 - 1
# Curvature below this share of κ(x, x) may be rounding. TINY stands in where that is 0.
LEAST_CURVATURE, TINY = 1e-13, 1e-100
# A step goes this much further than the best one for its pair, which saves up to 40% of the steps
# (over-relaxation). It does not if κ between the two points is below this share of the curvature,
# because the best step is then nearly final.
OVERSHOOT, COUPLED = 1.4, 0.01


class Ending(IntEnum):
    OUT_OF_STEPS = 0
    # No variable that can rise has a gradient more than the aim above that of one that can fall.
    OPTIMAL = 1
    OUT_OF_ROOM = 2  # for another row


def _one_at_a_time(
    rows: Floats,
    slots: Indices,
    room: int,
    diagonal: Floats,
    gradient: Floats,
    alpha: Floats,
    low: Floats,
    high: Floats,
    aim: float,
    most_steps: int,
    columns: Floats,
    dimension: int,
    size: int,
    power: int,
    factor: float,
) -> int:
    """Takes SMO steps, which change `alpha` and `gradient`, and returns an `Ending`.

    Variable i's row of K is `rows[slots[i]]`, unless its slot is −1. `rows` has `room` for that
    many rows. The last five arguments are a `DecayRows`.
    """
    used = 0
    for k in range(size):
        used = max(used, slots[k] + 1)

    def place_of_row(index: int, used: int) -> int:
        if slots[index] < 0:
            slots[index] = used
            fill_row(
                columns,
                index,
                size,
                rows,
                used * size,
                0,
                size,
                columns,
                dimension,
                size,
                power,
                factor,
            )
        return int(slots[index]) * size

    row_i, row_j, step = 0, 0, 0.0
    for steps_left in range(most_steps, -1, -1):
        # One pass brings the gradient up to date with the last step, and chooses i.
        best = -ALL_BUT_SIGN
        for k in range(size):
            slope = gradient[k] - (step * (rows[row_i + k] - rows[row_j + k]) if step else 0.0)
            gradient[k] = slope
            bits = np.float64(slope if alpha[k] < high[k] else -math.inf).view(np.int64)
            best = max(best, int(bits ^ (bits >> 63 & ALL_BUT_SIGN)) & ~PLACE | k)
        i = best & PLACE
        if used + 2 > room and room < size:
            return Ending.OUT_OF_ROOM.value
        row_i = place_of_row(i, used)
        used = max(used, slots[i] + 1)
        top, own, best, widest = gradient[i], diagonal[i], 0, 0
        least_curvature = LEAST_CURVATURE * abs(own) + TINY
        for k in range(size):
            gap = top - gradient[k] if alpha[k] > low[k] else 0.0
            curvature = own + diagonal[k] - 2.0 * rows[row_i + k]
            gain = gap * abs(gap) / (curvature if curvature > least_curvature else least_curvature)
            widest = max(widest, int(np.float64(gap).view(np.int64)))
            best = max(best, int(np.float64(gain).view(np.int64)) & ~PLACE | k)
        if np.int64(widest).view(np.float64) <= aim or not alpha[i] < high[i]:
            return Ending.OPTIMAL.value
        if steps_left:
            j = best & PLACE
            row_j = place_of_row(j, used)
            used = max(used, slots[j] + 1)
            curvature = max(own + diagonal[j] - 2.0 * rows[row_i + j], least_curvature)
            up, down = high[i] - alpha[i], alpha[j] - low[j]
            overshoot = OVERSHOOT if abs(rows[row_i + j]) > COUPLED * curvature else 1.0
            step = min(overshoot * (top - gradient[j]) / curvature, up, down)
            alpha[i] = high[i] if step == up else alpha[i] + step
            alpha[j] = low[j] if step == down else alpha[j] - step
    return Ending.OUT_OF_STEPS.value


def _with_arrays(
    rows: Floats,
    slots: Indices,
    room: int,
    diagonal: Floats,
    gradient: Floats,
    alpha: Floats,
    low: Floats,
    high: Floats,
    aim: float,
    most_steps: int,
    columns: Floats,
    dimension: int,
    size: int,
    power: int,
    factor: float,
) -> int:
    used, places = int(slots.max()) + 1, np.arange(size)
    can_rise, can_fall = alpha < high, alpha > low

    def row_of(index: int) -> Floats:
        nonlocal used
        if slots[index] < 0:
            slots[index], used = used, used + 1
            point, row = columns[:, index, None], rows[used - 1 : used]
            rows_with_arrays(point, 1, row, columns, dimension, size, power, factor)
        return np.asarray(rows[slots[index]])

    for steps_left in range(most_steps, -1, -1):
        bits = np.where(can_rise, gradient, -math.inf).view(np.int64)
        i = int(((bits ^ (bits >> 63 & ALL_BUT_SIGN)) & ~PLACE | places).argmax())
        if used + 2 > room and room < size:
            return Ending.OUT_OF_ROOM
        row_i, gaps = row_of(i), (gradient[i] - gradient) * can_fall
        if gaps[gaps.argmax()] <= aim or not can_rise[i]:
            return Ending.OPTIMAL
        if steps_left:
            least_curvature = LEAST_CURVATURE * abs(diagonal[i]) + TINY
            curvatures = np.maximum(diagonal[i] + diagonal - 2.0 * row_i, least_curvature)
            gains = gaps * np.abs(gaps) / curvatures
            j = int((gains.view(np.int64) & ~PLACE | places).argmax())
            up, down = high[i] - alpha[i], alpha[j] - low[j]
            overshoot = OVERSHOOT if abs(row_i[j]) > COUPLED * curvatures[j] else 1.0
            step = min(overshoot * gaps[j] / curvatures[j], up, down)
            alpha[i] = high[i] if step == up else alpha[i] + step
            alpha[j] = low[j] if step == down else alpha[j] - step
            for k in (i, j):
                can_rise[k], can_fall[k] = alpha[k] < high[k], alpha[k] > low[k]
            gradient -= step * (row_i - row_of(j))
    return Ending.OUT_OF_STEPS


SMO_STEPS = Loop(
    "smo_steps",
    (np.float64, np.int64, int, *(np.float64,) * 5, float, int, *DECAY_ARGUMENTS),
    _one_at_a_time,
    _with_arrays,
    calls=(fill_row,),
)
LOOPS = (SMO_STEPS,)
