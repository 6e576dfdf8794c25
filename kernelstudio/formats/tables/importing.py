"""From a table to labelled points, with an account of whatever was left out or assumed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.cells import is_word
from kernelstudio.formats.tables.choices import ChoiceNeeded, Note, quoted
from kernelstudio.formats.tables.classes import find_classes, take_sides
from kernelstudio.formats.tables.columns import pick_columns
from kernelstudio.formats.tables.table import Column, Table
from kernelstudio.i18n import sentences, tr, trn
from kernelstudio.learning.arrays import Floats, Mask
from kernelstudio.learning.data.dataset import COORDINATE_LIMIT, Dataset
from kernelstudio.learning.data.scaling import standardised
from kernelstudio.numerals import short

_RANGES_SHOWN = 30  # of skipped lines; more would bury the count


@dataclass(frozen=True)
class Choices:
    """What the user has settled. A column goes by its name or its number."""

    x: str | int | Column | None = None
    y: str | int | Column | None = None
    label: str | int | Column | None = None
    positive: str | None = None
    negative: str | None = None


@dataclass(frozen=True)
class Imported:
    dataset: Dataset
    skipped: tuple[int, ...]  # line numbers
    notes: tuple[Note, ...]  # the one on skipped rows comes first
    table: Table
    columns: tuple[Column, Column, Column]  # x, y and the label

    @property
    def message(self) -> str:
        return sentences(*(note.text for note in self.notes))


def import_dataset(table: Table, choices: Choices | None = None) -> Imported:
    """Raises ChoiceNeeded where the table and the choices leave more than one reading."""
    choices = choices or Choices()
    wanted = (choices.x, choices.y, choices.label)
    x, y, label, doubt, guesses = pick_columns(
        table, *(None if name is None else table.column(name) for name in wanted)
    )
    if label is None:
        raise doubt or ChoiceNeeded(tr("No column is left for the labels."), "label")
    classes, merged = find_classes(label, x, y)
    if doubt and "label" not in doubt.options and classes:
        try:  # so that one message asks for all that is open
            take_sides(classes, choices.positive, choices.negative)
        except ChoiceNeeded as more:
            doubt = ChoiceNeeded(sentences(str(doubt), str(more)), *doubt.options, *more.options)
    if doubt:
        raise doubt
    if not classes:
        raise InputError(tr("No row has two coordinates and a label."))

    points = _points(table, x, y)
    sides = take_sides(classes, choices.positive, choices.negative)
    labels, usable = np.zeros(len(points)), np.zeros(len(points), dtype=bool)
    for entry in classes:
        usable[entry.rows] = True
    for sign, side in ((-1, sides.negative), (1, sides.positive)):
        for entry in side:
            labels[entry.rows] = sign

    kept = labels != 0
    dataset = Dataset(
        points[kept],
        (labels[kept] > 0).astype(np.intp),
        sides.names,
        (x.name or "x1", y.name or "x2"),
    )
    skipped = tuple(table.lines[row] for row in np.flatnonzero(~usable))
    notes = (*_on_skipped(table, ~usable, x, y), *table.notes, *guesses, *merged)
    if table.weights is not None:
        notes += (Note(tr("The file gives its rows weights, which are not used.")),)
    return Imported(dataset, skipped, notes, table, (x, y, label))


def import_queries(
    table: Table, trained: Dataset, source: Imported | None
) -> tuple[Floats, tuple[Note, ...]]:
    """A point for each row, with or without labels; NaN where a row has none."""
    named = [table.named(name) for name in trained.feature_names]
    notes = table.notes
    if all(len(found) == 1 for found in named) and named[0] != named[1]:
        (x,), (y,) = named
    else:
        if alike := source and _laid_out_alike(table, source):
            x, y = alike
        else:
            x, y, _, doubt, _ = pick_columns(table, needs_label=False)
            if doubt:
                message = tr(
                    "It is not clear which columns are the coordinates. Name them {x} and {y}."
                )
                first, second = map(quoted, trained.feature_names)
                raise InputError(message.format(x=first, y=second))
        if (x, y) != table.columns[:2] or len(table.columns) > 3 or x.name:
            message = tr("Columns {x} and {y} are taken as the coordinates.")
            notes += (Note(message.format(x=x.title, y=y.title)),)
    if source is None and _is_standardised(trained):
        notes += (Note(tr("The study's points are standardised. These rows are not rescaled.")),)
    points = _points(table, x, y)
    return points, (*_on_skipped(table, np.isnan(x.values + y.values), x, y), *notes)


def _is_standardised(dataset: Dataset) -> bool:
    return len(dataset) > 0 and np.allclose(dataset.points, standardised(dataset).points)


def _points(table: Table, x: Column, y: Column) -> Floats:
    """A point for each row, with NaN for a value that is missing or is no number."""
    for column in (x, y):
        if (row := column.doubtful_row) is not None:
            message = tr("On line {line}, the comma in {cell} may mark decimals or thousands.")
            cause = message.format(line=table.lines[row], cell=quoted(column.cells[row]))
            raise ChoiceNeeded(cause, "decimal")
        for row in np.flatnonzero(np.abs(column.values) > COORDINATE_LIMIT)[:1].tolist():
            message = tr("On line {line}, {cell} is larger than a coordinate may be: {limit}.")
            line, cell = table.lines[row], quoted(column.cells[row])
            raise InputError(message.format(line=line, cell=cell, limit=short(COORDINATE_LIMIT)))
    return np.column_stack([x.values, y.values])


def _laid_out_alike(table: Table, source: Imported) -> tuple[Column, Column] | None:
    """The columns that stand where the source's did, in a table with its label or without."""
    x, y, label = source.columns
    layout = list(source.table.columns)
    if len(table.columns) == len(layout) - 1:
        layout.remove(label)
    if len(table.columns) != len(layout):
        return None
    twin = dict(zip(layout, table.columns, strict=True))
    if label in twin and twin[label].is_numeric:
        # People fill the column with 0 where they do not know the classes.
        marks = twin[label].values[np.isfinite(twin[label].values)]
        if not np.isin(marks, np.append(label.values, 0)).all():
            return None
    # Under other names the order may differ too, unless there is nothing else to take.
    if len(layout) > 2 and twin[x].name and x.name:
        return None
    return (twin[x], twin[y]) if twin[x].is_numeric and twin[y].is_numeric else None


def _on_skipped(table: Table, skipped: Mask, x: Column, y: Column) -> tuple[Note, ...]:
    rows = np.flatnonzero(skipped).tolist()
    if not rows:
        return ()
    text = trn(
        "Skipped {count:,} row with a missing or unreadable value: line {lines}.",
        "Skipped {count:,} rows with missing or unreadable values: lines {lines}.",
        len(rows),
    ).format(count=len(rows), lines=_ranges([table.lines[row] for row in rows]))
    words = ((row, c.cells[row]) for row in rows for c in (x, y) if is_word(c.cells[row]))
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
