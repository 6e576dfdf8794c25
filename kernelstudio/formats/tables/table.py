"""The table of columns that every kind of data file is read into."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.cells import (
    DecimalMark,
    folded,
    is_missing,
    marks_shown,
    numbers,
    reads_two_ways,
    transposed,
)
from kernelstudio.formats.tables.choices import Note, listed, quoted
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats, Mask
from kernelstudio.learning.data.dataset import FEATURE_LIMIT, VALUE_LIMIT
from kernelstudio.learning.data.kinds import Kind

# Five times the points of a study, so that two classes can be taken from a larger file.
ROW_LIMIT = 100_000
COLUMN_LIMIT = FEATURE_LIMIT + 100  # with room for a label, names and remarks
CELL_LIMIT = VALUE_LIMIT + 2 * ROW_LIMIT
_LONGEST_LONE_ROW = 500  # values; a longer one is a file that has lost its line ends
UNPACKED_LIMIT = 100_000_000  # bytes; what a sheet of two million cells takes
TITLE_ROWS = 20  # among which a header of a known form is looked for

# What a file declares a column to be for. A result is what a model of ours made of the rows.
Role = Literal["coordinate", "label", "target", "id", "weight", "aside", "result"]


class Row(NamedTuple):
    line: int  # as an editor or a spreadsheet counts
    cells: Sequence[str]


class Heading(NamedTuple):
    name: str  # empty where the file gives none
    number: int | None  # by which the user may name the column
    role: Role | None = None
    kind: Kind | None = None


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    number: int | None
    role: Role | None
    cells: Sequence[str]
    mark: DecimalMark | None  # None where the file does not show it
    # Where the file says which class is which: above 0 for the positive, below for the negative.
    leanings: Mapping[str, int] = field(default_factory=dict)
    declared: frozenset[str] = frozenset()  # the values that the file lists, even such as NA
    kind: Kind | None = None  # if the file declares it

    def is_gap(self, cell: str) -> bool:
        """Whether a cell is a missing value. In a column that also has +, the sign - is a word."""
        if cell and (cell in self.declared or (cell == "-" and "+" in self._others)):
            return False
        return is_missing(cell)

    @cached_property
    def values(self) -> Floats:
        """The number in each cell, or NaN."""
        return numbers(self.cells, self.mark or "point")

    @cached_property
    def distinct(self) -> Floats:
        """The column's distinct numbers, in rising order."""
        return np.unique(self.values[~np.isnan(self.values)])

    @cached_property
    def is_whole(self) -> bool:
        """Whether all the column's numbers are whole."""
        return bool((self.distinct == np.floor(self.distinct)).all())

    @cached_property
    def _others(self) -> Counter[str]:
        """The cells that are not numbers, and how often each occurs."""
        rows = np.isnan(self.values).nonzero()[0].tolist()
        return Counter(
            self.cells if len(rows) == len(self.cells) else map(self.cells.__getitem__, rows)
        )

    @cached_property
    def words(self) -> Counter[str]:
        """The cells that are neither numbers nor missing, and how often each occurs."""
        return Counter({cell: n for cell, n in self._others.items() if not self.is_gap(cell)})

    @property
    def gap_words(self) -> list[str]:
        """The words, such as NA, that are read as missing values but could also be real values."""
        return [cell for cell in self._others if cell.isalpha() and cell not in self.words]

    @cached_property
    def is_missing(self) -> Mask:
        """For each row, whether its value is missing."""
        missing, gaps = np.isnan(self.values), self._others.keys() - self.words.keys()
        if self.words:
            return np.fromiter(map(gaps.__contains__, self.cells), np.bool_, len(self.cells))
        return missing

    @cached_property
    def filled(self) -> int:
        """The number of cells that are not missing."""
        return len(self.cells) - self._others.total() + self.words.total()

    @property
    def value_count(self) -> int:
        """The number of distinct numbers and words in the column."""
        return len(self.distinct) + len(self.words)

    def require_numbers(self) -> None:
        """Raises InputError if the column has no number at all."""
        if not len(self.distinct):
            message = tr(
                "Column {column} does not hold numbers: for example, it has {cell}. Correct"
                " the column, or choose another."
            )
            cell = next(iter(self.words), self.cells[0])
            raise InputError(message.format(column=self.title, cell=quoted(cell)))

    @cached_property
    def doubtful_row(self) -> int | None:
        """The first row with a number such as 1,234, if nothing shows what its comma means."""
        if self.mark:
            return None
        doubtful = (i for i, cell in enumerate(self.cells) if "," in cell and reads_two_ways(cell))
        return next(doubtful, None)

    @property
    def title(self) -> str:
        """The column's name in quotes, or else its number, for use in messages."""
        return quoted(self.name) if self.name else str(self.number)


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    lines: tuple[int, ...]  # of each row
    notes: tuple[Note, ...] = ()
    encoding: str | None = None  # of a text file
    sheets: tuple[str, ...] = ()  # of a workbook: those that hold numbers
    sheet: str | None = None
    weights: Floats | None = None  # of each row, as ARFF gives them in braces
    test: "Table | None" = None  # the rows that the file itself holds out, such as Xval and yval
    is_test: Mask | None = None  # of each row, where the file marks test rows among the others
    is_sparse: bool = False  # then a feature that the file never mentions is 0
    keeps_gaps: bool = False  # whether its rows with gaps were already chosen to be filled

    @cached_property
    def is_blank(self) -> Mask:
        """For each row, whether it has no value at all, as after a remark was emptied."""
        blank = np.ones(len(self.lines), dtype=np.bool_)
        for column in self.columns:
            blank &= column.is_missing
            if not blank.any():
                break
        return blank

    def column(self, wanted: str | int | Column) -> Column:
        """Returns the column with this name or, failing that, with this number."""
        if isinstance(wanted, Column):
            return wanted
        found = self.named(wanted) if isinstance(wanted, str) else []
        found = found or [c for c in self.columns if f"{c.number}" == f"{wanted}" != "None"]
        if len(found) == 1:
            return found[0]
        message = (
            tr(
                "Several columns are named {name}. Give one of these column numbers instead:"
                " {columns}."
            )
            if found
            else tr("There is no column {name}. The columns are: {columns}.")
        )
        titles = [str(c.number) for c in found] or [c.title for c in self.columns]
        raise InputError(message.format(name=quoted(str(wanted)), columns=listed(titles)))

    def named(self, name: str) -> list[Column]:
        columns = [column for column in self.columns if column.name]
        exact = [column for column in columns if column.name == name]
        return exact or [column for column in columns if folded(column.name) == folded(name)]

    def only_named(self, name: str) -> Column | None:
        found = self.named(name)
        if not found and self.is_sparse and re.fullmatch(r"x\d+", name):
            return Column(name, None, None, ["0"] * len(self.lines), "point")
        return found[0] if len(found) == 1 else None


def check_lines(rows: int, columns: int) -> None:
    if rows == 1 and columns > _LONGEST_LONE_ROW:
        message = tr("The file is one line of {count:,} values. Put each point on its own line.")
        raise InputError(message.format(count=columns))


def check_size(rows: int, columns: int) -> None:
    if columns > COLUMN_LIMIT:
        check_lines(rows, columns)
    for count, limit, message in (
        (
            rows,
            ROW_LIMIT,
            tr("The table has {count:,} rows: the limit is {limit:,}. Remove some rows."),
        ),
        (
            columns,
            COLUMN_LIMIT,
            tr("The table has {count:,} columns: the limit is {limit:,}. Remove some columns."),
        ),
        (
            rows * columns,
            CELL_LIMIT,
            tr(
                "The table has {count:,} cells: the limit is {limit:,}. Remove some rows or"
                " columns."
            ),
        ),
    ):
        if count > limit:
            raise InputError(message.format(count=count, limit=limit))


def numbered(names: Iterable[str]) -> list[Heading]:
    return [Heading(name, position) for position, name in enumerate(names, 1)]


def tabulate(
    headings: Sequence[Heading], rows: Sequence[Row], mark: DecimalMark | None = None
) -> Table:
    """Makes a table of these rows, without the columns that have neither a name nor a cell.

    A row with too many cells is emptied, as nothing tells which cell belongs where. It keeps its
    line, and so is reported as skipped.
    """
    if not rows:
        raise InputError(
            tr(
                "The file holds no rows of data. Put each point on its own line, with one column"
                " for each feature."
            )
        )
    width = len(headings)
    check_size(len(rows), width)
    blank = [""] * width
    grid = [
        cells if len(cells) == width else blank if any(cells[width:]) else [*cells, *blank][:width]
        for _, cells in rows
    ]
    contents = transposed(grid)
    shown = [{mark} if mark else marks_shown(cells) for cells in contents]
    anywhere = set[DecimalMark]().union(*shown)
    columns = [
        Column(name, number, role, cells, _only(own or anywhere), kind=kind)
        for (name, number, role, kind), cells, own in zip(headings, contents, shown, strict=True)
        if any(cells) or (name and number is not None)
    ]
    return Table(tuple(columns), tuple(row.line for row in rows))


def of_columns(columns: Iterable[tuple[str, Role | None, Sequence[str]]]) -> Table:
    """Makes a table from each column's name, role and cells. Rows and columns count from 1."""
    made = tuple(
        Column(name, n, role, cells, "point") for n, (name, role, cells) in enumerate(columns, 1)
    )
    if not made or not made[0].cells:
        raise InputError(
            tr(
                "The file holds no rows of data. Put each point on its own line, with one column"
                " for each feature."
            )
        )
    return Table(made, tuple(range(1, len(made[0].cells) + 1)))


def _only(marks: set[DecimalMark]) -> DecimalMark | None:
    return next(iter(marks)) if len(marks) == 1 else None
