"""The numbers and names in the chosen columns, and an account of the rows that lack one."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.cells import is_word
from kernelstudio.formats.tables.choices import ChoiceNeeded, Note, quoted
from kernelstudio.formats.tables.table import Column, Table
from kernelstudio.i18n import sentences, tr, trn
from kernelstudio.learning.arrays import Mask
from kernelstudio.learning.data.dataset import COORDINATE_LIMIT
from kernelstudio.numerals import short

_RANGES_SHOWN = 30  # of skipped lines; more would bury the count


def row_names(table: Table, column: Column | None) -> list[str]:
    """Each row's name in this column, or else its line in the file."""
    cells = column.cells if column else [""] * len(table.lines)
    return [cell or str(line) for cell, line in zip(cells, table.lines, strict=True)]


def complete_rows(table: Table, columns: Sequence[Column]) -> Mask:
    """Those with a number in each column. Raises InputError for one that cannot be used."""
    for column in columns:
        if (row := column.doubtful_row) is not None:
            message = tr("On line {line}, the comma in {cell} may mark decimals or thousands.")
            cause = message.format(line=table.lines[row], cell=quoted(column.cells[row]))
            raise ChoiceNeeded(cause, "decimal")
        for row in np.flatnonzero(np.abs(column.values) > COORDINATE_LIMIT)[:1].tolist():
            message = tr("On line {line}, {cell} is larger than a coordinate may be: {limit}.")
            line, cell = table.lines[row], quoted(column.cells[row])
            raise InputError(message.format(line=line, cell=cell, limit=short(COORDINATE_LIMIT)))
    return np.asarray(np.isfinite([column.values for column in columns]).all(axis=0))


def skipped_note(table: Table, skipped: Mask, columns: Sequence[Column]) -> tuple[Note, ...]:
    rows = np.flatnonzero(skipped).tolist()
    if not rows:
        return ()
    text = trn(
        "Skipped {count:,} row with a missing or unreadable value: line {lines}.",
        "Skipped {count:,} rows with missing or unreadable values: lines {lines}.",
        len(rows),
    ).format(count=len(rows), lines=_ranges([table.lines[row] for row in rows]))
    words = ((row, c.cells[row]) for row in rows for c in columns if is_word(c.cells[row]))
    if example := next(words, None):
        message = tr("On line {line}, {cell} is not a number.")
        line, cell = table.lines[example[0]], quoted(example[1])
        text = sentences(text, message.format(line=line, cell=cell))
    return (Note(text),)


def _ranges(lines: Sequence[int]) -> str:
    """Such as 3, 4, 9–12."""
    parts: list[str] = []
    for _, pairs in groupby(enumerate(lines), lambda pair: pair[1] - pair[0]):
        run = [str(line) for _, line in pairs]
        parts += run if len(run) <= 3 else [f"{run[0]}–{run[-1]}"]
    return ", ".join(parts[:_RANGES_SHOWN] + ["…"] * (len(parts) > _RANGES_SHOWN))
