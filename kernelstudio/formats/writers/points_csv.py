"""The solved points as a table for a spreadsheet, and the reading of that same table."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from kernelstudio.formats.tables.cells import DecimalMark, folded, is_missing, is_number, number
from kernelstudio.formats.tables.table import TITLE_ROWS, Heading, Row, Table, tabulate
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.training import TrainedModel
from kernelstudio.numerals import exact

# After the two coordinates. The same in every language, as the reader knows the table by them.
HEADINGS = ("class", "y", "λ", "f(x)", "slack")
_KEPT_AS_TYPED = re.compile(r"[+-]?(0|[1-9]\d{0,10})(\.\d+)?", re.ASCII)
# What Excel would run as a formula, or turn into a date, a time or another number.
_CONVERTED = re.compile(
    r"\s*[-=+@'＝＋－＠]|\s*[($€£¥.]?\d"
    r"|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W?\d",
    re.IGNORECASE,
)


def points_csv(dataset: Dataset, trained: TrainedModel | None) -> bytes:
    """Values that do not exist, such as the perceptron's slack, are left empty."""
    classifier = trained.machines[0].solution.classifier if trained else None
    empty = [""] * len(dataset)
    names = dict(zip((-1, 1), map(_text, dataset.class_names), strict=True))
    labels = dataset.labels.astype(int).tolist()
    columns = [
        *(map(exact, coordinate) for coordinate in dataset.points.T.tolist()),
        [names[label] for label in labels],
        map(str, labels),
        map(exact, classifier.multipliers) if classifier else empty,
        map(exact, classifier.decision) if classifier else empty,
        map(exact, classifier.slack) if classifier and classifier.is_sparse else empty,
    ]
    rows = [(*map(_text, dataset.feature_names), *HEADINGS), *zip(*columns, strict=True)]
    # Without the byte-order mark, Excel reads the text in the system's old code page.
    return "".join(",".join(row) + "\r\n" for row in rows).encode("utf-8-sig", errors="replace")


def _text(name: str) -> str:
    if _KEPT_AS_TYPED.fullmatch(name):
        return name
    guarded = f"'{name}" if _CONVERTED.match(name) else name
    return '"' + guarded.replace('"', '""') + '"'


def _unguarded(cell: str) -> str:
    return cell[1:].strip() if cell.startswith("'") and _CONVERTED.match(cell[1:]) else cell


def exported_table(rows: Sequence[Row], mark: DecimalMark | None) -> Table | None:
    """The table that `points_csv` wrote, even after a spreadsheet has saved it again."""
    rows = [row for row in rows if any(row.cells)]
    tops = [tuple(map(folded, cells[2:][: len(HEADINGS)])) for _, cells in rows[:TITLE_ROWS]]
    if HEADINGS not in tops:
        return None
    rows = rows[tops.index(HEADINGS) :]
    body = [Row(line, [*c[:2], *map(_unguarded, c[2:3]), *c[3:]]) for line, c in rows[1:]]
    counts = Counter((cells[2], number(cells[3])) for _, cells in body if len(cells) > 3)
    positive, negative = ({name for name, y in counts if y == sign} for sign in (1, -1))
    # Names such as NA, or one name for both classes, cannot tell the classes apart, but y can.
    names = positive | negative
    has_gap = any(side and all(map(is_missing, side)) for side in (positive, negative))
    values = {number(name) if is_number(name) else name for name in names}
    by_sign = (has_gap and names != {"+", "-"}) or (positive and negative and len(values) == 1)
    label = 4 if by_sign else 3
    headings = [
        Heading(_unguarded(name), n, "coordinate" if n <= 2 else "label" if n == label else "aside")
        for n, name in enumerate(rows[0].cells, 1)
    ]
    # The user may have made either class the positive one. An edited row does not change that.
    leanings = {name: counts[name, 1] - counts[name, -1] for name in names}
    table = tabulate(headings, body, mark)
    columns = (replace(c, leanings=leanings) if c.number == 3 else c for c in table.columns)
    return replace(table, columns=tuple(columns))
