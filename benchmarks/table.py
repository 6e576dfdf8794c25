"""One measured row of the benchmark, and the table that the rows make."""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """Less is better. `target` is the least baseline/ours; `ceiling` is the most for ours."""

    work: str
    case: str
    ours: float
    baseline: float | None
    unit: str = "ms"
    target: float | None = None
    ceiling: float | None = None

    @property
    def ratio(self) -> float | None:
        return None if self.baseline is None else self.baseline / self.ours

    @property
    def has_goal(self) -> bool:
        return self.target is not None or self.ceiling is not None

    @property
    def is_met(self) -> bool:
        fast_enough = self.target is None or (self.ratio or 0) >= self.target
        return fast_enough and (self.ceiling is None or self.ours <= self.ceiling)


def geometric_mean(work: str, case: str, rows: Sequence[Row], target: float | None) -> Row:
    ours = statistics.geometric_mean(row.ours for row in rows)
    baseline = statistics.geometric_mean(row.baseline for row in rows if row.baseline)
    return Row(work, case, ours, baseline, rows[0].unit, target)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _goal(row: Row) -> str:
    goals = []
    if row.target is not None:
        slower = f"at most {_figure(1 / row.target)}× the baseline"
        goals.append(f"{_figure(row.target)}× better" if row.target >= 1 else slower)
    if row.ceiling is not None:
        goals.append(f"under {_figure(row.ceiling)} {row.unit}")
    return f"{', '.join(goals)}: {'met' if row.is_met else '**missed**'}" if goals else ""


def line(row: Row) -> str:
    baseline = "" if row.baseline is None else f"{_figure(row.baseline)} {row.unit}"
    ratio = "" if row.ratio is None else f"{_figure(row.ratio)}×"
    ours = f"{_figure(row.ours)} {row.unit}"
    return f"| {row.work} | {row.case} | {ours} | {baseline} | {ratio} | {_goal(row)} |"


def markdown(rows: Iterable[Row]) -> str:
    head = "| work | case | ours | baseline | baseline ÷ ours | target |\n|---|---|--:|--:|--:|---|"
    return "\n".join([head, *map(line, rows)])
