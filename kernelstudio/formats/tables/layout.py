"""Finds the table among rows of cells: its title, its header and where its data begin."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.cells import DecimalMark, folded, is_missing, is_number, is_word
from kernelstudio.formats.tables.choices import Note, quoted
from kernelstudio.formats.tables.column_kinds import FEW_VALUES
from kernelstudio.formats.tables.dates import is_date
from kernelstudio.formats.tables.identifiers import is_identifier_name
from kernelstudio.formats.tables.table import TITLE_ROWS, Row, Table, check_size, numbered, tabulate
from kernelstudio.formats.tables.totals import total_rows
from kernelstudio.i18n import sentences, tr

SAMPLE = 300  # rows that are enough to show a table's shape
_SAMPLE_CELLS = 30_000  # and so many cells are, in a very wide table
LABEL_NAMES = frozenset(
    {"label", "labels", "class", "classes", "target", "category", "outcome"}
    | {"类别", "标签", "类", "分类", "标记", "类别标记"}
)
QUANTITY = re.compile(r"[-+~<>$€£¥]?\d.*")  # a number with something stuck to it, as in 3cm
_UNIT = re.compile(r"[(\[（].*[)\]）]|%|°[CF]?|(?:[kcmµμn]?[mgsl][²³]?|1)(?:/[cm]?[mshl][²³]?)?")
_RULE_SIGNS = "-=:+ "
_RULE = re.compile(f"[{_RULE_SIGNS}]{{3,}}")


def usual_width(rows: Sequence[Row]) -> int:
    """Returns the number of cells that most rows of numbers have."""
    widths = Counter(len(cells) for _, cells in rows[:SAMPLE] if _has_two_numbers(cells))
    widths = widths or Counter(len(cells) for _, cells in rows[:SAMPLE])
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _is_rule(cells: Sequence[str]) -> bool:
    """Whether a row is a line that is drawn across the table. Its first cell often tells."""
    return not cells[0].strip(_RULE_SIGNS) and bool(_RULE.fullmatch("".join(cells)))


def _has_two_numbers(cells: Sequence[str]) -> bool:
    return len(list(islice(filter(is_number, cells), 2))) == 2


def find_table(rows: Sequence[Row], mark: DecimalMark | None, *, gapless: bool = False) -> Table:
    """Finds the header and the data among these rows, and returns them as a table.

    `gapless` rows cannot show an empty cell, so a short row may lack any one of its values.
    """
    rows = [row for row in rows if any(row.cells) and not _is_rule(row.cells)]
    shape = _Shape(rows, gapless)
    if not shape.numeric:
        return _table_of_words(rows, shape.width, mark)
    start = next((i for i, row in enumerate(rows) if shape.is_data(row.cells)), None)
    if start is None:
        raise InputError(_no_data(rows))

    above = [shape.as_header(row.cells) for row in rows[: min(start, SAMPLE)]]
    headers = [(_merit(names), i) for i, names in enumerate(above) if names]
    names: Sequence[str] = ()
    notes: tuple[Note, ...] = ()
    if headers:
        _, position = max(headers)
        names, rows = above[position], rows[position + 1 :]
    elif _is_numbered_header(rows[start].cells, rows[start + 1 : SAMPLE]):
        message = tr("Line {line} is read as the names of the columns, not as a point.")
        notes = (Note(message.format(line=rows[start].line)),)
        rows = rows[start + 1 :]
    else:
        rows = [row for row in rows[:start] if not shape.is_title(row.cells)] + rows[start:]

    if gapless:
        rows = [row if len(row.cells) == shape.width else Row(row.line, ()) for row in rows]
    # An emptied row keeps its line, and so is reported as skipped.
    totals = total_rows(rows, shape.numeric, mark)
    rows = [
        Row(row.line, ()) if row.line in totals or shape.is_remark(row.cells) else row
        for row in rows
    ]
    # Names such as 0 and 1 would clash with the columns' own numbers.
    names = ["" if len(name) == 1 and name.isdigit() else name for name in names]
    headings = numbered([*names, *[""] * (shape.width - len(names))])
    return replace(tabulate(headings, rows, mark), notes=notes)


def _table_of_words(rows: Sequence[Row], width: int, mark: DecimalMark | None) -> Table:
    """Makes a table that has no column of numbers.

    Its header is recognised by words that do not appear again below it.
    """
    if rows and all(any(map(is_date, row.cells)) for row in rows[1:SAMPLE] or rows):
        # Dates alone make a row of data, as in a list of the months to predict.
        has_header = not any(map(is_date, rows[0].cells))
        names = rows[0].cells if has_header else [""] * width
        return tabulate(numbered(names), rows[has_header:], mark)
    full = [row for row in rows if len(row.cells) >= width and sum(map(bool, row.cells)) > 1]
    if len(full) < max(2, len(rows) / 2):
        raise InputError(_no_data(rows))
    fullest = max(sum(map(bool, row.cells)) for row in full[:SAMPLE])
    first = next(row for row in full if sum(map(bool, row.cells)) >= fullest - 1)
    below = [row for row in rows if row.line > first.line]
    others = [row.cells for row in below if row.cells != first.cells]
    recurs = [
        any(cells[at : at + 1] == [cell] for cells in others)
        for at, cell in enumerate(first.cells)
        if cell
    ]
    if 2 * sum(recurs) >= len(recurs):
        return tabulate(
            numbered([""] * width), [row for row in rows if row.line >= full[0].line], mark
        )
    below = [Row(row.line, ()) if row.cells == first.cells else row for row in below]
    return tabulate(numbered(first.cells[:width]), below, mark)


def _no_data(rows: Sequence[Row]) -> str:
    """Returns the message for a file with no data.

    It quotes a cell that was probably meant as a number, such as a whole row within quotes.
    """
    cause = tr(
        "The file holds no rows of data. Put each point on its own line, with one column for"
        " each feature."
    )
    cells = ((line, cell) for line, cells in rows[:SAMPLE] for cell in cells)
    for line, cell in cells:
        if QUANTITY.fullmatch(cell) and is_word(cell):
            example = tr("On line {line}, {cell} is not a number.")
            return sentences(cause, example.format(line=line, cell=quoted(cell)))
    return cause


class _Shape:
    """The pattern of a table's data rows, which tells them from headers, titles and remarks."""

    def __init__(self, rows: Sequence[Row], gapless: bool) -> None:
        self.width = usual_width(rows)
        self.gapless = gapless
        check_size(len(rows), self.width)
        sample = rows[: min(SAMPLE, max(_SAMPLE_CELLS // (self.width or 1), 2 * TITLE_ROWS))]
        counts = [(sum(map(is_number, cells)), cells) for _, cells in sample]
        enough = min(2, max((count for count, _ in counts), default=0)) or 1
        body = [cells for count, cells in counts if count >= enough and len(cells) == self.width]
        self.columns = list(zip(*body, strict=True))
        self._first = self.columns[0] if self.columns else ()
        self.numeric = [
            position
            for position, cells in enumerate(self.columns)
            if sum(map(is_number, cells)) > sum(map(is_word, cells))
            and not _is_category([each[position] for _, each in sample if len(each) > position])
        ]
        self._known = [set(cells) for cells in self.columns]

    def _count(self, cells: Sequence[str]) -> tuple[int, int]:
        """Counts the numbers and the words that a row has in the columns of numbers."""
        expected = [cells[position] for position in self.numeric if position < len(cells)]
        return sum(map(is_number, expected)), sum(map(is_word, expected))

    def _recurs(self, cells: Sequence[str]) -> bool:
        """Whether a cell holds a word that the data have in that column, such as a class."""
        pairs = zip(cells, self._known, strict=False)
        return any(is_word(cell) and cell in column for cell, column in pairs)

    def _names_the_label(self, cells: Sequence[str]) -> bool:
        """Whether a row names the label column, as the header "2019, 2020, class" does.

        A class that is named "target" is not mistaken for that, because it has more than one row.
        """
        # As pandas writes them: unnamed coordinates, and a label with any name.
        is_numbered = list(cells[:2]) == ["0", "1"] and not all(map(_is_whole, self._first))
        return any(
            (folded(cell) in LABEL_NAMES or (is_numbered and is_word(cell)))
            and column.count(cell) <= 1
            and len(set(column)) > 2
            for cell, column in zip(cells, self.columns, strict=False)
        )

    def _omits_row_names(self, names: Sequence[str]) -> bool:
        """Whether the header is one cell short, because R and pandas do not name the row names."""
        if not (len(names) == self.width - 1 >= 2 and self.columns and any(self.columns[-1])):
            return False
        if len(names) == 2:  # two words are as likely to be a title, unless the rows are numbered
            is_numbered = _is_run(self._first[self._first[0] == "0" :])
            return is_numbered and not is_identifier_name(names[0])
        are_names = all(is_word(cell) or _is_whole(cell) for cell in self._first)
        is_unique = len(set(self._first)) == len(self._first)
        return are_names and is_unique and not is_identifier_name(names[0])

    def is_data(self, cells: Sequence[str]) -> bool:
        numbers, words = self._count(cells)
        fits = len(cells) == self.width or not self.gapless
        enough = 0 < numbers >= min(2, len(self.numeric))
        return fits and enough and not words and not self._names_the_label(cells)

    def is_remark(self, cells: Sequence[str]) -> bool:
        """Whether a row has only words, such as units or a footnote, and so adds no class."""
        if any(map(is_number, cells)) or self._recurs(cells):
            return False
        return self._count(cells)[1] > 0 or not any(cells[1:])

    def is_title(self, cells: Sequence[str]) -> bool:
        if self.gapless:
            return len(cells) != self.width and not self._count(cells)[0]
        filled = [cell for cell in cells if cell]
        return len(filled) == 1 and is_word(filled[0]) and not self._recurs(cells)

    def as_header(self, cells: Sequence[str]) -> Sequence[str]:
        """Returns a name for each column from this row, or no names if the row is not a header."""
        first, *rest = cells
        # NumPy and MATLAB users write the header as a comment.
        if first in ("#", "%") and len(rest) == self.width:
            cells = rest
        elif first.startswith(("#", "% ")) and len(first) > 1:
            cells = [first[1:].strip(), *rest]
        if self._omits_row_names(cells):
            cells = ["", *cells]
        numbers, words = self._count(cells)
        wordy = words > numbers or self._names_the_label(cells)
        wordy = wordy or (words == numbers > 0 and not self._recurs(cells))
        # A first point with units, such as 3cm, 5cm, 1, is to be reported as skipped.
        expected = [cells[position] for position in self.numeric if position < len(cells)]
        if (numbers or self._recurs(cells)) and all(map(QUANTITY.fullmatch, expected)):
            wordy = self._names_the_label(cells)
        fits = len(cells) == self.width or not self.gapless
        # A line such as "Author, Li" above the table leaves most columns without a name.
        named = sum(map(bool, cells)) >= max(min(2, self.width), len(self.numeric) // 2)
        return cells if wordy and fits and named else ()


def _is_category(cells: Sequence[str]) -> bool:
    """Whether a column has a few numbers and a repeated word, as in 2, 3, 4, 5more."""
    counts = Counter(cells)
    often = max(3, len(cells) / 10)
    return len(counts) <= FEW_VALUES and any(is_word(c) and n >= often for c, n in counts.items())


def _is_whole(cell: str) -> bool:
    return cell.lstrip("-").isdigit()


def _is_run(cells: Sequence[str]) -> bool:
    return list(cells) == [str(count) for count in range(1, len(cells) + 1)]


def _merit(names: Sequence[str]) -> tuple[bool, int, bool]:
    """Scores a row so that the true header ranks above a title, group names and a row of units."""
    return (
        sum(bool(_UNIT.fullmatch(name)) for name in names) < 2,
        len({name for name in names if not is_missing(name)}),
        any(folded(name) in LABEL_NAMES for name in names),
    )


def _is_numbered_header(cells: Sequence[str], below: Sequence[Row]) -> bool:
    """Whether a row of numbers is the 0, 1, 2 that pandas writes above unnamed columns."""
    names = cells[1:] if not cells[0] else cells
    counts_up = len(names) >= 3 and names[0] == "0" and _is_run(names[1:])
    # Among whole numbers, 0, 1, 2 is as likely to be a point.
    has_fractions = all(set(".,") & set("".join(row.cells[:3])) for row in below)
    return counts_up and bool(below) and has_fractions
