"""One measured row of the benchmark, and the table that the rows make."""

import re
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    """One measurement and its goals. Smaller values are better.

    `target` is the least allowed baseline/ours. A row that sums up other rows has the `worst` of
    them. For that worst row, `floor` is the least allowed baseline/ours, and `ceiling` is the most
    allowed for ours.
    """

    work: str
    case: str
    ours: float
    baseline: float | None
    unit: str = "ms"
    target: float | None = None
    ceiling: float | None = None
    worst: "Row | None" = None
    floor: float | None = None

    @property
    def ratio(self) -> float | None:
        return None if self.baseline is None else self.baseline / self.ours

    @property
    def has_goal(self) -> bool:
        return self.target is not None or self.ceiling is not None

    @property
    def is_met(self) -> bool:
        fast_enough = self.target is None or (self.ratio or 0) >= self.target
        worst = self.worst or self
        is_above_floor = self.floor is None or (worst.ratio or 0) >= self.floor
        return fast_enough and is_above_floor and worst.ours <= (self.ceiling or worst.ours)


def geometric_mean(
    work: str, case: str, rows: Sequence[Row], target: float | None, floor: float | None = None
) -> Row:
    ours = statistics.geometric_mean(row.ours for row in rows)
    baseline = statistics.geometric_mean(row.baseline for row in rows if row.baseline)
    worst = min(rows, key=lambda row: row.ratio)
    return Row(work, case, ours, baseline, rows[0].unit, target, worst=worst, floor=floor)


def all_under(work: str, case: str, rows: Sequence[Row], ceiling: float) -> Row:
    """Returns the geometric mean of the rows, with the goal that each stays under the ceiling."""
    ours = statistics.geometric_mean(row.ours for row in rows)
    worst = max(rows, key=lambda row: row.ours)
    return Row(work, case, ours, None, rows[0].unit, ceiling=ceiling, worst=worst)


def megabytes(field: str) -> float:
    """Returns this process's memory as Linux reports it: VmRSS for now, or VmHWM for the peak."""
    status = Path("/proc/self/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+) kB", status)[1]) * 1024 / 1e6


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _goal(row: Row) -> str:
    goals = []
    if row.target is not None:
        slower = f"at most {_figure(1 / row.target)}× the baseline"
        goals.append(f"{_figure(row.target)}× better" if row.target >= 1 else slower)
    if row.floor is not None:
        goals.append(f"none under {_figure(row.floor)}×")
    if row.ceiling is not None:
        goals.append(f"under {_figure(row.ceiling)} {row.unit}")
    return f"{', '.join(goals)}: {'met' if row.is_met else '**missed**'}" if goals else ""


def _worst(row: Row) -> str:
    if (worst := row.worst) is None:
        return ""
    figure = f"{_figure(worst.ours)} {worst.unit}" if row.ceiling else f"{_figure(worst.ratio)}×"
    return f"{figure}: {worst.case}"


def line(row: Row) -> str:
    baseline = "" if row.baseline is None else f"{_figure(row.baseline)} {row.unit}"
    ratio = "" if row.ratio is None else f"{_figure(row.ratio)}×"
    ours = f"{_figure(row.ours)} {row.unit}"
    cells = row.work, row.case, ours, baseline, ratio, _worst(row), _goal(row)
    return f"| {' | '.join(cells)} |"


def markdown(rows: Iterable[Row]) -> str:
    head = "| work | cases | ours | baseline | baseline ÷ ours | worst case | target |"
    return "\n".join([head, "|---|---|--:|--:|--:|---|---|", *map(line, rows)])
