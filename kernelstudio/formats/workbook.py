"""Spreadsheets, read by calamine."""

import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from kernelstudio.errors import InputError
from kernelstudio.formats.cells import DecimalMark, folded, is_number, reads_two_ways, tidy
from kernelstudio.formats.choices import Note, listed, quoted
from kernelstudio.formats.layout import SAMPLE, find_table
from kernelstudio.formats.orange import orange_table
from kernelstudio.formats.points_csv import exported_table
from kernelstudio.formats.table import Row, Table, check_size
from kernelstudio.i18n import tr
from kernelstudio.numerals import exact

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
UNPACKED_LIMIT = 100_000_000  # bytes; about twice what a sheet at the limit of cells takes
# Calamine fills the rectangle round a sheet's cells, so one stray cell far away exhausts memory.
_SPAN_LIMIT = 10_000_000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br="([A-Z]{1,7})(\d{1,10})"[^<>]*(?<!/)>')


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def workbook_table(data: bytes, sheet: str | None, mark: DecimalMark | None) -> Table:
    """The table on the named sheet, or on the first that holds numbers."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if data.startswith(_ZIP):
            _check_archive(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = book.sheet_names
        tops = {name: book.get_sheet_by_name(name).to_python(nrows=SAMPLE) for name in names}
        filled = tuple(
            name
            for name, top in tops.items()
            if any(sum(is_number(_text(cell)) for cell in row) >= 2 for row in top)
        )
        chosen = _named(sheet, names) if sheet else next(iter(filled or names), "")
        cells = book.get_sheet_by_name(chosen)
        check_size(cells.height, cells.width)
        top, left = cells.start or (0, 0)
        grid = cells.to_python()
        # A class merged down several rows is stored in the first only.
        for (first, column), (last, _) in cells.merged_cell_ranges or ():
            if first >= top and 0 <= column - left < cells.width:
                for above, row in pairwise(grid[first - top : last - top + 1]):
                    row[column - left] = above[column - left]
        rows = _rows(grid, top, left)
    except (CalamineError, zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError):
        message = tr("The file is not a workbook, or is damaged or locked with a password.")
        raise InputError(message) from None

    table = exported_table(rows, mark) or orange_table(rows, mark) or find_table(rows, mark)
    notes = table.notes
    if not sheet and len(filled) > 1:
        message = tr("The sheet {sheet} is read. These hold numbers too: {others}.")
        others = listed([quoted(name) for name in filled[1:]])
        notes += (Note(message.format(sheet=quoted(chosen), others=others), "sheet"),)
    return replace(table, notes=notes, sheets=filled, sheet=chosen)


def _named(sheet: str, names: list[str]) -> str:
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    if name := (by_number | {folded(name): name for name in names}).get(folded(sheet)):
        return name
    message = tr("There is no sheet {name}. The sheets are: {sheets}.")
    raise InputError(message.format(name=quoted(sheet), sheets=listed([*map(quoted, names)])))


def _rows(grid: Sequence[Sequence[object]], top: int, left: int) -> list[Row]:
    """The cells, numbered as on the sheet."""
    check_size(len(grid), left + len(grid[0]) if grid else 0)
    return [Row(line, [*[""] * left, *map(_text, row)]) for line, row in enumerate(grid, top + 1)]


def _text(value: object) -> str:
    if not isinstance(value, float):
        return tidy(str(value))
    text = exact(value)
    # A stored 1.234 is no thousand, whatever the cells of text beside it use; 1.2340 cannot be.
    return text + "0" if reads_two_ways(text) else text


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if not {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            raise InputError(tr("The file is a zip archive, not a workbook. Unpack it first."))
        if sum(member.file_size for member in archive.infolist()) > UNPACKED_LIMIT:
            message = tr("The workbook unpacks to more than the limit of {limit} MB.")
            raise InputError(message.format(limit=UNPACKED_LIMIT // 10**6))
        for member in archive.infolist():
            if member.filename.lower().endswith(".xml"):
                places = _FILLED_CELL.findall(archive.read(member))
                height = max((int(row) for _, row in places), default=0)
                width = max(map(_column_number, {letters for letters, _ in places}), default=0)
                if height * width > _SPAN_LIMIT:
                    check_size(height, width)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * int(26**i) for i, letter in enumerate(reversed(letters)))
