"""Matches the columns of a second table to the columns of a dataset."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.cells import folded
from kernelstudio.formats.tables.choices import Note, listed, quoted
from kernelstudio.formats.tables.classes import Grouping
from kernelstudio.formats.tables.column_kinds import kind_of
from kernelstudio.formats.tables.columns import Choices, Missing, Picked, pick_columns
from kernelstudio.formats.tables.dates import DateOrder
from kernelstudio.formats.tables.table import Column, Table
from kernelstudio.i18n import tr
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.kinds import ColumnType, Kind


@dataclass(frozen=True)
class Origin:
    """Where a dataset's columns and classes were in its file, and how the file was read."""

    table: Table
    picked: Picked
    columns: tuple[Column, ...]  # one for each of the dataset's
    grouping: Grouping | None
    missing: Missing | None
    dates: DateOrder | None


class Match(NamedTuple):
    columns: dict[int, Column]  # for every feature, and any other column that the table has
    label: Column | None = None  # if it is plain which that is
    notes: tuple[Note, ...] = ()


def matched(
    table: Table, dataset: Dataset, features: list[int], origin: Origin | None, *, as_test: bool
) -> Match:
    """Matches the columns by name or, only if no feature's name is found, by position."""
    names = dataset.feature_names
    found = {i: column for i, name in enumerate(names) if (column := table.only_named(name))}
    lacking = [names[place] for place in features if place not in found]
    if not lacking and len({found[place] for place in features}) == len(features):
        return Match(found, table.only_named(dataset.label_name))
    if len(lacking) < len(features) or any(table.named(names[place]) for place in features):
        raise lacks(lacking or names)

    # The source's own names for its other columns. A column with one of them is not a feature.
    source = [column.name for column in origin.table.columns] if origin else names
    taken = {column for name in source for column in table.named(name)}
    for match in _by_place(table, features, origin, as_test=as_test):
        columns = tuple(match.columns[place] for place in features)
        types = (dataset.types[place] for place in features)
        if taken.isdisjoint(columns) and all(map(_suits, columns, types)):
            is_first = (
                columns == table.columns[: len(columns)] and len(table.columns) <= len(columns) + 1
            )
            if not columns[0].name and (is_first or (as_test and match.label)):
                return match
            message = tr("Columns {columns} are used as the features, in that order.")
            return match._replace(
                notes=(Note(message.format(columns=listed([c.title for c in columns]))),)
            )
    raise lacks(lacking)


def lacks(names: Sequence[str]) -> InputError:
    message = tr(
        "It is not clear which columns match these columns of the training data: {names}. Use the"
        " same column names in both."
    )
    return InputError(message.format(names=listed([*map(quoted, names)])))


def _by_place(
    table: Table, features: list[int], origin: Origin | None, *, as_test: bool
) -> Iterator[Match]:
    """Yields matches by position: first the source's layout, then the likely features."""
    if origin and (twins := _twins(table, origin, features, as_test=as_test)):
        found = {i: twins[column] for i, column in enumerate(origin.columns) if column in twins}
        yield Match(found, twins.get(origin.picked.label) if origin.picked.label else None)
    layouts = [() if any(column.name for column in table.columns) else table.columns]
    layouts += [pick_columns(table, each).features for each in (Choices(no_label=True), Choices())]
    for columns in layouts:
        if len(columns) == len(features):
            yield Match(dict(zip(features, columns, strict=True)))


def _twins(
    table: Table, origin: Origin, features: list[int], *, as_test: bool
) -> dict[Column, Column]:
    """Maps each column of the source to the column of `table` in the same position.

    `table` may lack the label or target column. The result is empty if the layouts do not agree.
    """
    layout, label = list(origin.table.columns), origin.picked.label
    if len(table.columns) == len(layout) - 1 and (answer := label or origin.picked.target):
        layout.remove(answer)
    if len(table.columns) != len(layout):
        return {}
    twins = dict(zip(layout, table.columns, strict=True))
    # People fill the label's column with 0 where they do not know the classes.
    if (
        label in twins
        and not as_test
        and not np.isin(twins[label].distinct, [0, *label.distinct]).all()
    ):
        return {}
    own = [origin.columns[place] for place in features]
    # Under other names the order may differ too, unless there is nothing else to take.
    is_renamed = twins[own[0]].name and own[0].name
    return {} if is_renamed and len(layout) > len(own) else twins


def _suits(column: Column, known: ColumnType) -> bool:
    """Whether a column holds the same kind of values as a feature of this type."""
    if known.kind is not Kind.CATEGORY:
        return kind_of(column).kind is known.kind
    words = {*map(folded, known.words)}
    # A name that is one of the words shows that a row of data was taken for the header.
    return folded(column.name) not in words and not words.isdisjoint(map(folded, {*column.cells}))
