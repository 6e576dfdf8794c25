"""Reads spreadsheets, using calamine."""

import io
import re
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from kernelstudio.errors import InputError
from kernelstudio.formats.readers.damage import refusing_damage
from kernelstudio.formats.readers.exported import exported_table
from kernelstudio.formats.readers.orange import orange_table
from kernelstudio.formats.tables.cells import DecimalMark, folded, is_number, reads_two_ways, tidy
from kernelstudio.formats.tables.choices import Note, listed, quoted
from kernelstudio.formats.tables.column_kinds import SHORT_TABLE
from kernelstudio.formats.tables.layout import SAMPLE, find_table
from kernelstudio.formats.tables.table import UNPACKED_LIMIT, Row, Table, check_size
from kernelstudio.i18n import tr
from kernelstudio.numerals import exact

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Calamine stores the whole rectangle around the cells, so one distant cell can exhaust memory.
_SPAN_LIMIT = 10_000_000
_LAST_DAY = 2_958_466  # Excel counts days up to the end of the year 9999
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br="([A-Z]{1,7})(\d{1,10})"[^<>]*(?<!/)>')
_FORMATTED_NUMBER = re.compile(
    rb'(?P<start><(?:\w+:)?c\b[^<>]*?)\ss="\d+"(?P<rest>[^<>]*(?<!/)>'
    rb"(?:<(?:\w+:)?f\b[^<>]*>(?:[^<>]*</(?:\w+:)?f>)?)?"  # its formula
    rb"<(?:\w+:)?v>(?P<value>-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)<)"
)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def workbook_table(data: bytes, sheet: str | None, mark: DecimalMark | None) -> Table:
    """Returns the table on the named sheet, or on the first visible sheet that holds data."""
    with refusing_damage(
        tr(
            "The workbook is damaged, or locked with a password. Open it in a spreadsheet program,"
            " and save a copy without a password."
        )
    ):
        if data.startswith(_ZIP):
            _check_archive(data)
            data = _without_impossible_dates(data)
        filled, chosen, rows = _read(data, sheet)

    table = exported_table(rows, mark) or orange_table(rows, mark) or find_table(rows, mark)
    notes = table.notes
    if not sheet and len(filled) > 1:
        message = tr("The sheet {sheet} is read. Other sheets also hold data: {others}.")
        others = listed([quoted(name) for name in filled[1:]])
        notes += (Note(message.format(sheet=quoted(chosen), others=others), "sheet"),)
    if empty := [
        column.title for column in table.columns if not any(column.cells) and not column.role
    ]:
        message = tr(
            "These columns are empty: {columns}. If they hold formulas, open the workbook in a"
            " spreadsheet program and save it again."
        )
        notes += (Note(message.format(columns=listed(empty))),)
    return replace(table, notes=notes, sheets=filled, sheet=chosen)


def _read(data: bytes, sheet: str | None) -> tuple[tuple[str, ...], str, list[Row]]:
    """Returns the names of the sheets with data, the name of the chosen sheet, and its rows."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
    filled = [
        entry
        for entry in sheets
        if _holds_data(book.get_sheet_by_name(entry.name).to_python(nrows=SAMPLE))
    ]
    visible = [entry for entry in filled if entry.visible == SheetVisibleEnum.Visible]
    offered = tuple(entry.name for entry in visible or filled)
    chosen = _named(sheet, book.sheet_names) if sheet else (*offered, sheets[0].name)[0]
    cells = book.get_sheet_by_name(chosen)
    check_size(cells.height, cells.width)
    top, left = cells.start or (0, 0)
    grid = cells.to_python()
    # A class merged down several rows is stored in the first only.
    for (first, column), (last, _) in cells.merged_cell_ranges or ():
        if first >= top and 0 <= column - left < cells.width:
            for above, row in pairwise(grid[first - top : last - top + 1]):
                row[column - left] = above[column - left]
    return offered, chosen, _rows(grid, top, left)


def _holds_data(grid: Sequence[Sequence[object]]) -> bool:
    """Whether a sheet has a row with two numbers, or several rows of several cells."""
    rows = [[cell for cell in map(_text, row) if cell] for row in grid]
    is_long = sum(len(row) > 1 for row in rows) >= SHORT_TABLE
    return is_long or any(sum(map(is_number, row)) >= 2 for row in rows)


def _without_impossible_dates(data: bytes) -> bytes:
    """Returns the workbook without the formats of its large numbers.

    Calamine fails on a sheet that shows a very large number as a date.
    """

    def plain(cell: re.Match[bytes]) -> bytes:
        is_large = abs(float(cell["value"])) >= _LAST_DAY
        return cell["start"] + cell["rest"] if is_large else cell[0]

    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(copy, "w") as target:
        for name in source.namelist():
            target.writestr(name, _FORMATTED_NUMBER.sub(plain, source.read(name)))
    return copy.getvalue()


def _named(sheet: str, names: list[str]) -> str:
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    if name := (by_number | {folded(name): name for name in names}).get(folded(sheet)):
        return name
    message = tr("There is no sheet {name}. The sheets are: {sheets}.")
    raise InputError(message.format(name=quoted(sheet), sheets=listed([*map(quoted, names)])))


def _rows(grid: Sequence[Sequence[object]], top: int, left: int) -> list[Row]:
    """Returns the sheet's rows of text, with the same row and column numbers as on the sheet."""
    check_size(len(grid), left + len(grid[0]) if grid else 0)
    return [Row(line, [*[""] * left, *map(_text, row)]) for line, row in enumerate(grid, top + 1)]


def _text(value: object) -> str:
    if not isinstance(value, float):
        return tidy(str(value))
    text = exact(value)
    # A stored 1.234 must never be read as 1234, so it gets a 0 that removes the ambiguity.
    return text + "0" if reads_two_ways(text) else text


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if not {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            raise InputError(
                tr(
                    "The file is a zip archive, not a workbook. Extract it, then open the table"
                    " that is inside."
                )
            )
        if sum(member.file_size for member in archive.infolist()) > UNPACKED_LIMIT:
            message = tr(
                "When it is uncompressed, the file is larger than the limit of {limit} MB."
                " Remove some rows or columns."
            )
            raise InputError(message.format(limit=UNPACKED_LIMIT // 10**6))
        for member in archive.infolist():
            content = archive.read(member)  # which tests its checksum, as calamine may not
            if member.filename.lower().endswith(".xml"):
                places = _FILLED_CELL.findall(content)
                height = max((int(row) for _, row in places), default=0)
                width = max(map(_column_number, {letters for letters, _ in places}), default=0)
                if height * width > _SPAN_LIMIT:
                    check_size(height, width)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * int(26**i) for i, letter in enumerate(reversed(letters)))
