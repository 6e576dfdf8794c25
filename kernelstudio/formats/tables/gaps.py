"""Which rows are skipped for their gaps, with notes on those and on the gaps that are filled."""

from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np

from kernelstudio.formats.tables.choices import LISTED, Note, listed, quoted
from kernelstudio.formats.tables.columns import PLANE, Missing
from kernelstudio.formats.tables.table import Column, Table
from kernelstudio.i18n import sentences, tr, trn
from kernelstudio.learning.arrays import Mask
from kernelstudio.learning.data.kinds import Kind

_RANGES_SHOWN = 30  # of skipped lines; more would bury the count

Gaps = Mapping[Column, Mask]  # for each column, the rows that have no value in it


def skips_gaps(missing: Missing | None, feature_count: int, table: Table) -> bool:
    """With one or two features, filling would draw a point that was never measured."""
    return missing == "skip" if missing else feature_count <= PLANE and not table.keeps_gaps


def gap_count(column: Column, kind: Kind) -> int:
    """Among numbers, a word is a gap too."""
    return len(column.cells) - column.filled + column.words.total() * (kind is Kind.NUMBER)


def skipped_rows(
    table: Table, features: Gaps, needed: Gaps, *, skips: bool
) -> tuple[Mask, list[Note]]:
    """The rows that lack a `needed` value or every feature, or any feature if it `skips` gaps.

    Each note names one cause, and the rows that no earlier note has named.
    """
    lacking = np.array([*features.values()])
    skipped = np.asarray(np.all([*lacking, *needed.values()], axis=0))
    notes = _skipped(table, skipped, tr("no data, as in a total or a row that does not fit"))
    for column, gaps in needed.items():
        notes += _lacking(table, gaps & ~skipped, {column: gaps})
        skipped = skipped | gaps
    unusable = np.asarray(lacking.any(axis=0) if skips else lacking.all(axis=0))
    can_fill = (unusable & ~skipped & ~lacking.all(axis=0)).any()
    notes += _lacking(table, unusable & ~skipped, features, "missing" if can_fill else None)
    return skipped | unusable, notes


def filled_notes(table: Table, features: Gaps, rows: Mask, option: str | None = None) -> list[Note]:
    """On the gaps that these rows have among their features."""
    counts = {c: count for c, gaps in features.items() if (count := int((gaps & rows).sum()))}
    if not (total := sum(counts.values())):
        return []
    part = tr("{count:,} in column {column}")
    parts = [part.format(count=count, column=column.title) for column, count in counts.items()]
    text = trn(
        "{count:,} gap is filled with its column's median or most frequent word: {columns}.",
        "{count:,} gaps are filled with their column's median or most frequent word: {columns}.",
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
    cause = trn("no value in column {columns}", "no value in one of columns {columns}", len(causes))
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
    """An example of a cell that counts as a gap, although something is written in it."""
    for column, own in gaps.items():
        for row in np.flatnonzero(own & rows & ~column.is_missing)[:1].tolist():
            message = tr("On line {line}, {cell} cannot be read, and counts as a gap.")
            return message.format(line=table.lines[row], cell=quoted(column.cells[row]))
    return ""


def _ranges(lines: Sequence[int]) -> str:
    """Such as 3, 4, 9–12."""
    parts: list[str] = []
    for _, pairs in groupby(enumerate(lines), lambda pair: pair[1] - pair[0]):
        run = [str(line) for _, line in pairs]
        parts += run if len(run) <= 3 else [f"{run[0]}–{run[-1]}"]
    return ", ".join(parts[:_RANGES_SHOWN] + ["…"] * (len(parts) > _RANGES_SHOWN))
