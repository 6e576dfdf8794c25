"""Puts a table's cells on the clipboard, in the two forms that spreadsheets paste."""

import html
import math
import re
from collections.abc import Iterable

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from kernelstudio.formats.writers.spreadsheet_text import guarded, is_plain_number, quoted
from kernelstudio.numerals import MINUS, exact

Cell = float | str
# A spreadsheet reads these attributes. The first of each pair is Excel's, the second LibreOffice's.
_TEXT = """<td style='mso-number-format:"\\@"' sdnum="1033;0;@">{}</td>"""
_NUMBER = '<td x:num="{0}" sdval="{0}">{0}</td>'
_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?)?", re.ASCII)
_BREAKS = re.compile(r"[\t\r\n]+")


def copy_cells(rows: Iterable[Iterable[Cell]]) -> None:
    """Copies rows of cells.

    Numbers keep every digit, and text never becomes a spreadsheet formula.
    """
    lines, table = [], []
    for row in rows:
        texts, tags = zip(*map(_written, row), strict=True)
        lines.append("\t".join(texts) + "\n")
        table.append(f"<tr>{''.join(tags)}</tr>")
    content = QMimeData()
    content.setText("".join(lines))
    content.setHtml(f'<meta charset="utf-8"><table>{"".join(table)}</table>')
    QApplication.clipboard().setMimeData(content)


def _written(cell: Cell) -> tuple[str, str]:
    """Returns the cell as tab-separated text and as HTML."""
    if not isinstance(cell, str):
        number = exact(cell)
        return (number, _NUMBER.format(number)) if math.isfinite(cell) else ("", "<td></td>")
    value = cell.replace(MINUS, "-")
    if is_plain_number(value) or _DATE.fullmatch(value):  # such as the class −1
        return value, f"<td>{value}</td>"
    text = guarded(_BREAKS.sub(" ", cell))
    return quoted(text) if '"' in text else text, _TEXT.format(html.escape(cell))
