"""Reads text whose values are separated by commas, semicolons, tabs, bars or spaces."""

import csv
import re
from collections.abc import Sequence
from statistics import median_low

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.cells import is_number, tidy, tidy_row
from kernelstudio.formats.tables.layout import SAMPLE, usual_width
from kernelstudio.formats.tables.table import Row, check_size
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import Progress, counted, unwatched

SPACE = " "
# On a tie the earlier is used, because a comma may be a decimal mark and a space part of a name.
SEPARATORS = ("\t", ";", ",", "|", SPACE)
_SAMPLE_CHARACTERS = 20_000  # of a line, which keeps the trial readings quick
_PROBES = 9  # lines, spread over the file
_FULL_WIDTH = str.maketrans("，；", ",;")
_WIDE_GAP = re.compile(r"\s{2,}|\t")
_NUMBERS_IN_A_ROW = re.compile(r"[-+.\d]+(?:[ ;,]+[-+.\d]+)+")


def find_separator(lines: Sequence[str]) -> str:
    """Returns the separator that gives the most consistent table, and the most numbers."""
    sample = [line[:_SAMPLE_CHARACTERS] for line in lines if line.strip()][:SAMPLE]
    signs = "".join({sign for line in sample for sign in set(line)})
    # Any white space counts as a space, and a wide comma as a comma.
    present = signs.translate(_FULL_WIDTH) + SPACE * any(map(str.isspace, signs))

    def merit(separator: str) -> tuple[int, ...]:
        if separator not in present:
            return 0, 0, 0, 0
        # Line by line, so that a stray quotation mark spoils only its own.
        dialect = _dialect(separator)
        records = (next(csv.reader([line], dialect)) for line in _prepared(sample, separator))
        rows = [Row(0, tidy_row(record[:SAMPLE])) for record in records]
        width = usual_width(rows)
        alike = [cells for _, cells in rows if len(cells) == width > 1]
        counts = [(sum(map(is_number, cells)), _is_clean(cells)) for cells in alike]
        clean = [count for count, is_clean in counts if is_clean and count]
        return len(clean), sum(n > 1 for n in clean), sum(n > 0 for n, _ in counts), len(alike)

    return max(SEPARATORS, key=merit)


def split_rows(
    lines: Sequence[str], separator: str, quote: str = '"', progress: Progress = unwatched
) -> list[Row]:
    _check_widths(lines, separator)
    prepared = counted(_prepared(lines, separator), progress)
    reader = csv.reader(prepared, _dialect(separator), quotechar=quote)
    rows: list[Row] = []
    line, cells = 1, 0
    try:
        for record in reader:
            if reader.line_num > line and _holds_a_row(record, separator):
                raise csv.Error
            cells += len(record)
            if record:
                rows.append(Row(line, tidy_row(record)))
            line = reader.line_num + 1
    except csv.Error:
        message = tr(
            "Line {line} has a quotation mark that is not closed, or a value that is too long."
            " Correct that line."
        )
        raise InputError(message.format(line=line)) from None
    check_size(len(rows), cells // max(len(rows), 1))
    return _with_whole_names(rows, lines) if separator == SPACE else rows


def _check_widths(lines: Sequence[str], separator: str) -> None:
    """Refuses a table that is far too large from a few of its lines, before all are split."""
    filled = [line for line in lines if line]
    sample = [line.strip(separator) for line in filled[:: len(filled) // _PROBES + 1]]
    if len(sample) > 2 and not any('"' in line for line in sample[1:]):
        cells = (line.split(None if separator == SPACE else separator) for line in sample)
        check_size(len(filled) - 1, median_low(map(len, cells)))


def _with_whole_names(rows: list[Row], lines: Sequence[str]) -> list[Row]:
    """Splits overlong rows again at wide gaps, so that a name with spaces stays in one cell."""
    width = usual_width(rows)
    for position, (line, cells) in enumerate(rows):
        if len(cells) > width:
            parts = [tidy(part) for part in _WIDE_GAP.split(lines[line - 1].strip())]
            if len(parts) == width and not any(map(_NUMBERS_IN_A_ROW.fullmatch, parts)):
                rows[position] = Row(line, parts)
    return rows


def _dialect(separator: str) -> type[csv.Dialect]:
    class Separated(csv.excel):
        delimiter = separator
        skipinitialspace = True

    return Separated


def _prepared(lines: Sequence[str], separator: str) -> list[str]:
    # A row of MATLAB ends in a semicolon, and Excel pads rows with its own separator.
    lines = [line.rstrip(",;".replace(separator, "")) for line in lines]
    if separator == SPACE:
        return [" ".join(line.split()) + "\n" for line in lines]
    if separator == "|":
        return [line.strip().removeprefix("|").removesuffix("|") + "\n" for line in lines]
    # A Chinese keyboard types the wide forms; where the plain one is there too, they are text.
    wide = separator in ",;"
    return [
        (line.translate(_FULL_WIDTH) if wide and separator not in line else line) + "\n"
        for line in lines
    ]


def _is_clean(cells: Sequence[str]) -> bool:
    """Whether a row has no cell that another separator would split into more numbers."""
    return not any(_NUMBERS_IN_A_ROW.fullmatch(cell) and not is_number(cell) for cell in cells)


def _holds_a_row(record: Sequence[str], separator: str) -> bool:
    """Whether a quoted cell that spans several lines contains a row of data."""
    swallowed = (line for cell in record for line in cell.split("\n")[1:])
    return any(
        sum(is_number(part.strip()) for part in line.split(separator)) >= 2 for line in swallowed
    )
