"""A data file. Its format is recognised from its contents, and never from its name."""

import codecs
import io
import math
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

from kernelstudio.errors import InputError
from kernelstudio.formats.readers.arff import arff_table
from kernelstudio.formats.readers.delimited import SPACE, find_separator, split_rows
from kernelstudio.formats.readers.exported import exported_table
from kernelstudio.formats.readers.json_table import is_json, json_table
from kernelstudio.formats.readers.libsvm_in import libsvm_table
from kernelstudio.formats.readers.matlab import is_matlab, matlab_table
from kernelstudio.formats.readers.numpy_files import is_numpy, numpy_table
from kernelstudio.formats.readers.orange import orange_table
from kernelstudio.formats.readers.workbook import is_workbook, workbook_table
from kernelstudio.formats.tables.cells import DecimalMark, reads_two_ways
from kernelstudio.formats.tables.choices import ChoiceNeeded, Note, quoted
from kernelstudio.formats.tables.layout import find_table
from kernelstudio.formats.tables.table import ROW_LIMIT, Table, check_size
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import Progress, unwatched

SIZE_LIMIT = 60_000_000  # bytes
# A text is handled in pieces of about this length, because one operation on a very long text would
# block other threads. The length must be even, for the sake of UTF-16.
_PIECE = 1_000_000
# After an even number of bytes, a byte below the digits ends a character in each likely encoding.
_TO_A_CHARACTERS_END = re.compile(rb"(?s:..){0,10000}?(?s:.)[\0-/]")
_BYTE_ORDER_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_COMPRESSED = (b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!")
# Pickles, Parquet, Feather and HDF5.
_FOREIGN = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05", b"PAR1", b"ARROW1", b"\x89HDF")
# Left to choose among all encodings, the detector reads short Chinese files as Korean.
_LIKELY_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]


@dataclass(frozen=True)
class DataFile:
    """The name and bytes of a data file, kept so that it can be read again with other options."""

    name: str
    data: bytes = field(repr=False)
    encoding: str | None = None  # where it is known, as for pasted text

    @property
    def options(self) -> tuple[str, ...]:
        """The arguments of `table` that apply to this kind of file."""
        if is_numpy(self.data) or is_matlab(self.data):
            return ()
        return ("sheet", "decimal") if is_workbook(self.data) else ("encoding", "decimal")

    def table(
        self,
        encoding: str | None = None,
        sheet: str | None = None,
        decimal: DecimalMark | None = None,
        progress: Progress = unwatched,
    ) -> Table:
        if len(self.data) > SIZE_LIMIT:
            message = tr(
                "The file is larger than the limit of {limit} MB for data. Remove some rows or"
                " columns."
            )
            raise InputError(message.format(limit=SIZE_LIMIT // 10**6))
        if not self.data or self.data.isspace():
            raise InputError(tr("The file is empty."))
        if is_numpy(self.data):
            return numpy_table(self.data)
        if is_workbook(self.data):
            return workbook_table(self.data, sheet, decimal)
        if is_matlab(self.data):
            return matlab_table(self.data)
        if self.data.startswith(_COMPRESSED):
            raise InputError(
                tr("The file is compressed. Extract it, then open the table that is inside.")
            )
        if self.data.startswith(_FOREIGN):
            raise _no_table()

        named = encoding or self.encoding
        pieces, used = _decoded(self.data, named) if named else _detected(self.data)
        table = _text_table(pieces, decimal, progress)
        notes = table.notes
        if not named and not used.startswith("utf") and not self.data.isascii():
            notes += (
                Note(
                    tr("The text is read with the encoding {name}.").format(name=used), "encoding"
                ),
            )
        return replace(table, notes=notes, encoding=used)


def _decoded(data: bytes, encoding: str) -> tuple[list[str], str]:
    """Returns the text in pieces of whole lines, and the encoding's standard name.

    Every kind of line end becomes "\\n".
    """
    try:
        name = codecs.lookup(encoding).name
        # A stream must be told the byte order, which is taken to be the usual one.
        lacks_order = name in ("utf-16", "utf-32") and not data.startswith(_BYTE_ORDER_MARKS)
        text = io.TextIOWrapper(io.BytesIO(data), f"{name}-le" if lacks_order else name)
        first, *others = [*iter(lambda: text.read(_PIECE) + text.readline(), "")] or [""]
        return [first.removeprefix("\ufeff"), *others], name
    except LookupError:
        message = tr("There is no encoding named {name}.")
    except ValueError:
        message = tr("The file is not text in the encoding {name}.")
    raise ChoiceNeeded(message.format(name=quoted(encoding)), "encoding")


def _detected(data: bytes) -> tuple[list[str], str]:
    from charset_normalizer import from_bytes

    # The encodings that fit, best first. UTF-8 almost never fits by chance, so it is preferred.
    matches = from_bytes(
        _sample(data),
        threshold=math.inf,
        cp_isolation=_LIKELY_ENCODINGS,
        preemptive_behaviour=False,
    )
    for match in sorted(matches, key=lambda match: match.encoding != "utf_8"):
        with suppress(ChoiceNeeded):  # it fits the sample, but not the rest
            return _decoded(data, match.encoding)
    message = tr("The file is not a table, or its text has an unusual encoding.")
    raise ChoiceNeeded(message, "encoding")


def _sample(data: bytes) -> bytes:
    """Returns the first piece of the file that is not plain ASCII, or else the last piece."""
    piece, end = b"", 0
    while piece.isascii() and end < len(data):
        cut = _TO_A_CHARACTERS_END.match(data, end + _PIECE)
        piece = data[end : cut.end() if cut else None]
        end += len(piece)
    return piece


def _text_table(pieces: list[str], mark: DecimalMark | None, progress: Progress) -> Table:
    # One character is found faster than four.
    is_binary = any("\0" in piece and "\0" * 4 in piece.rstrip("\0") for piece in pieces)
    if is_binary or pieces[0].lstrip("\ufeff \n").startswith(("<?xml", "<!", "<html")):
        raise _no_table()
    if is_json(pieces[0]):
        if table := json_table("".join(pieces)):
            return table
        raise _no_table()
    lines = [""]
    for piece in pieces:
        # Not splitlines(), which also breaks at characters that editors do not count as line ends.
        lines[-1:] = piece.split("\n")
    # Empty lines are not rows, but each still takes time to read.
    check_size(sum(map(bool, lines)) if len(lines) <= 10 * ROW_LIMIT else len(lines), 1)
    # ``` comes with a table copied from a chat, and "sep=;" is a hint meant for Excel.
    lines = ["" if line.startswith(("```", "sep=")) else line for line in lines]
    if table := arff_table(lines) or libsvm_table(lines):
        return table
    separator = find_separator(lines)
    rows = split_rows(lines, separator, progress=progress)
    declared = exported_table(rows, mark) or orange_table(rows, mark)
    table = declared or find_table(rows, mark, gapless=separator == SPACE)
    while rows:  # freeing millions of cells in one step would hold up the window's thread
        rows.pop()
    # Spreadsheets use these separators in countries where 80.000 means eighty thousand.
    return _noting_doubtful_point(table) if separator in ";\t" else table


def _no_table() -> InputError:
    return InputError(
        tr(
            "The file is neither a study nor a table. Save your data as a CSV file, and open that"
            " file."
        )
    )


def _noting_doubtful_point(table: Table) -> Table:
    cells = (cell for column in table.columns if not column.mark for cell in column.cells)
    if cell := next((cell for cell in cells if "." in cell and reads_two_ways(cell)), None):
        message = tr("The dot in {cell} is read as a decimal point, not as a thousands separator.")
        note = Note(message.format(cell=quoted(cell)), "decimal")
        return replace(table, notes=(*table.notes, note))
    return table
