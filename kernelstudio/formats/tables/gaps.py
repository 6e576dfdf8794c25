"""Decides which rows to skip for missing values, and writes notes on skipping and filling."""

from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np

from kernelstudio.formats.tables.choices import LISTED, Note, listed, quoted
from kernelstudio.formats.tables.columns import PLANE, Missing
from kernelstudio.formats.tables.table import Column, Table
from kernelstudio.i18n import sentences, tr, trn
from kernelstudio.learning.arrays import Mask
from kernelstudio.learning.data.kinds import Kind

_RANGES_SHOWN = 30  # of skipped lines; more would make the note hard to read

Gaps = Mapping[Column, Mask]  # for each column, the rows that have no value in it


def skips_gaps(missing: Missing | None, feature_count: int, table: Table) -> bool:
    """Whether rows with a missing feature are skipped instead of filled.

    With one or two features they are skipped by default, because filling would draw a point that
    was never measured.
    """
    return missing == "skip" if missing else feature_count <= PLANE and not table.keeps_gaps


def gap_count(table: Table, column: Column, kind: Kind) -> int:
    """Counts the column's missing values, apart from those in rows that hold no data.

    In a column of numbers, a word counts as missing.
    """
    empty = len(column.cells) - column.filled - int(np.count_nonzero(table.is_blank))
    return empty + column.words.total() * (kind is Kind.NUMBER)


def skipped_rows(
    table: Table, features: Gaps, needed: Gaps, *, skips: bool
) -> tuple[Mask, list[Note]]:
    """Returns which rows to skip, and notes that say why.

    A row is skipped if it lacks a `needed` value or every feature. With `skips`, one missing
    feature is enough. Each note gives one cause, and the rows that no earlier note has named.
    """
    lacking = np.array([*features.values()])
    skipped = np.asarray(np.all([*lacking, *needed.values()], axis=0))
    notes = _skipped(
        table,
        skipped,
        tr("no usable data, such as a row of totals or a row with the wrong number of cells"),
    )
    for column, gaps in needed.items():
        notes += _lacking(table, gaps & ~skipped, {column: gaps})
        skipped = skipped | gaps
    unusable = np.asarray(lacking.any(axis=0) if skips else lacking.all(axis=0))
    can_fill = (unusable & ~skipped & ~lacking.all(axis=0)).any()
    notes += _lacking(table, unusable & ~skipped, features, "missing" if can_fill else None)
    return skipped | unusable, notes


def filled_notes(table: Table, features: Gaps, rows: Mask, option: str | None = None) -> list[Note]:
    """Returns a note on the missing feature values that are filled in these rows, if any."""
    counts = {c: count for c, gaps in features.items() if (count := int((gaps & rows).sum()))}
    if not (total := sum(counts.values())):
        return []
    part = tr("{count:,} in column {column}")
    parts = [part.format(count=count, column=column.title) for column, count in counts.items()]
    text = trn(
        "{count:,} missing value is filled with the median or the most common value of its column:"
        " {columns}.",
        "{count:,} missing values are filled with the median or the most common value of their"
        " column: {columns}.",
        total,
    ).format(count=total, columns=listed(parts))
    lines = [
        table.lines[row] for row in np.flatnonzero(rows & np.any([*features.values()], axis=0))
    ]
    where = trn("See line {lines}.", "See lines {lines}.", len(lines)).format(lines=_ranges(lines))
    remark = _unreadable(table, rows, features) or where * (len(lines) <= LISTED)
    return [Note(sentences(text, remark), option)]


def _lacking(table: Table, rows: Mask, gaps: Gaps, option: str | None = None) -> list[Note]:
    if not rows.any():
        return []
    causes = [column.title for column, own in gaps.items() if (own & rows).any()]
    cause = trn(
        "a missing value in column {columns}",
        "a missing value in one of the columns {columns}",
        len(causes),
    )
    (note,) = _skipped(table, rows, cause.format(columns=listed(causes)))
    return [Note(sentences(note.text, _unreadable(table, rows, gaps)), option)]


def _skipped(table: Table, rows: Mask, cause: str) -> list[Note]:
    if not (lines := [table.lines[row] for row in np.flatnonzero(rows)]):
        return []
    text = trn(
        "Skipped {count:,} row with {cause}: line {lines}.",
        "Skipped {count:,} rows with {cause}: lines {lines}.",
        len(lines),
    )
    return [Note(text.format(count=len(lines), cause=cause, lines=_ranges(lines)))]


def _unreadable(table: Table, rows: Mask, gaps: Gaps) -> str:
    """Returns a sentence about one cell that is not empty but counts as missing, if any."""
    for column, own in gaps.items():
        for row in np.flatnonzero(own & rows & ~column.is_missing)[:1].tolist():
            message = tr(
                "On line {line}, {cell} cannot be read, so it is treated as a missing value."
            )
            return message.format(line=table.lines[row], cell=quoted(column.cells[row]))
    return ""


def _ranges(lines: Sequence[int]) -> str:
    """Writes line numbers compactly, as in "3, 4, 9–12"."""
    parts: list[str] = []
    for _, pairs in groupby(enumerate(lines), lambda pair: pair[1] - pair[0]):
        run = [str(line) for _, line in pairs]
        parts += run if len(run) <= 3 else [f"{run[0]}–{run[-1]}"]
    return tr(", ").join(parts[:_RANGES_SHOWN] + ["…"] * (len(parts) > _RANGES_SHOWN))
