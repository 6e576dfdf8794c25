"""Finds rows that summarise the others, such as a total or a mean, and so are not data."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from kernelstudio.formats.tables.cells import DecimalMark, numbers
from kernelstudio.formats.tables.table import Row

_TOTALS = frozenset(
    {"total", "totals", "grand total", "sum", "mean", "average", "avg", "median"}
    | {"合计", "总计", "总和", "平均", "平均值", "均值", "标准差", "最大值", "最小值"}
    | {"summe", "gesamt", "ergebnis", "mittelwert", "durchschnitt"}
)
# These are also names, of pets or of states. Such a row is a total only if its numbers agree.
_ALSO_NAMES: dict[str, Callable[..., Any]] = {
    "min": np.min,
    "max": np.max,
    "sd": np.std,
    "std": np.std,
}
_SPREAD_ERROR = 0.25  # a standard deviation is rounded, and may divide by n or by n − 1


def total_rows(rows: Sequence[Row], numeric: Sequence[int], mark: DecimalMark | None) -> set[int]:
    """Returns the line numbers of the summary rows. `numeric` lists the columns of numbers."""
    words = [row.cells[0].lower().rstrip(":：") if row.cells else "" for row in rows]
    marked = {at for at, word in enumerate(words) if word in _TOTALS or word in _ALSO_NAMES}
    if not marked or len(set(words)) <= 2:  # two words are more likely two classes
        return set()
    data = [row for at, row in enumerate(rows) if at not in marked]

    def agrees(at: int) -> bool:
        statistic, error = _ALSO_NAMES[words[at]], _SPREAD_ERROR * words[at].startswith("s")
        for place in numeric:
            cells = [
                row.cells[place] if place < len(row.cells) else "" for row in (rows[at], *data)
            ]
            own, *others = numbers(cells, mark or "point").tolist()
            known = np.array(others)[~np.isnan(others)]
            if len(known) and abs(own - statistic(known)) > error * abs(own):
                return False
        return True

    counts = Counter(words)
    once = (at for at in marked if counts[words[at]] == 1)
    return {rows[at].line for at in once if words[at] in _TOTALS or 0 in numeric or agrees(at)}
