"""A file of data, whose kind is told by what it holds and never by its name."""

import codecs
from dataclasses import dataclass, field, replace

from kernelstudio.errors import InputError
from kernelstudio.formats.arff import arff_table
from kernelstudio.formats.cells import DecimalMark, reads_two_ways
from kernelstudio.formats.choices import ChoiceNeeded, Note, quoted
from kernelstudio.formats.delimited import SPACE, find_separator, split_rows
from kernelstudio.formats.layout import find_table
from kernelstudio.formats.libsvm_in import libsvm_table
from kernelstudio.formats.matlab import is_matlab, matlab_table
from kernelstudio.formats.orange import orange_table
from kernelstudio.formats.points_csv import exported_table
from kernelstudio.formats.table import CELL_LIMIT, Table, check_size
from kernelstudio.formats.workbook import is_workbook, workbook_table
from kernelstudio.i18n import tr

SIZE_LIMIT = 20_000_000  # bytes
_COMPRESSED = (b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!")
_FROM_PYTHON = (b"\x93NUMPY", b"\x80\x04\x95", b"\x80\x05\x95", b"PAR1")  # npy, pickle, Parquet
# Left to choose among all encodings, the detector reads short Chinese files as Korean.
_LIKELY_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]


@dataclass(frozen=True)
class DataFile:
    """The bytes are kept, so that the user can have them read again in another way."""

    name: str
    data: bytes = field(repr=False)
    encoding: str | None = None  # where it is known, as for pasted text

    @property
    def options(self) -> tuple[str, ...]:
        """The arguments of `table` that apply to this kind of file."""
        if is_workbook(self.data):
            return ("sheet", "decimal")
        return () if is_matlab(self.data) else ("encoding", "decimal")

    def table(
        self,
        encoding: str | None = None,
        sheet: str | None = None,
        decimal: DecimalMark | None = None,
    ) -> Table:
        if len(self.data) > SIZE_LIMIT:
            message = tr("The file is larger than the limit of {limit} MB for data.")
            raise InputError(message.format(limit=SIZE_LIMIT // 10**6))
        if not self.data.strip():
            raise InputError(tr("The file is empty."))
        if is_workbook(self.data):
            return workbook_table(self.data, sheet, decimal)
        if is_matlab(self.data):
            return matlab_table(self.data)
        if self.data.startswith(_COMPRESSED):
            raise InputError(tr("The file is compressed. Unpack it first."))
        if self.data.startswith(_FROM_PYTHON):
            raise InputError(tr("The file is neither a study nor a table. Save the points as CSV."))

        named = encoding or self.encoding
        text, used = _decoded(self.data, named) if named else _detected(self.data)
        table = _text_table(text, decimal)
        notes = table.notes
        if not named and not used.startswith("utf") and not text.isascii():
            notes += (Note(tr("The text is read as {name}.").format(name=used), "encoding"),)
        return replace(table, notes=notes, encoding=used)


def _decoded(data: bytes, encoding: str) -> tuple[str, str]:
    try:
        return data.decode(encoding), codecs.lookup(encoding).name
    except LookupError:
        message = tr("There is no encoding named {name}.")
    except ValueError:
        message = tr("The file is not text in the encoding {name}.")
    raise ChoiceNeeded(message.format(name=quoted(encoding)), "encoding")


def _detected(data: bytes) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=_LIKELY_ENCODINGS).best()
    if match is None:
        message = tr("The file is not a table, or its text has an unusual encoding.")
        raise ChoiceNeeded(message, "encoding")
    return str(match), codecs.lookup(match.encoding).name


def _text_table(text: str, mark: DecimalMark | None) -> Table:
    if text.lstrip("\ufeff \r\n").startswith(("{", "[{", "[[", "<?xml", "<!", "<html")):
        raise InputError(tr("The file is neither a study nor a table. Save the points as CSV."))
    # Not splitlines(), which also breaks at characters that editors do not count as line ends.
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    # Empty lines are no rows, but each still takes time.
    check_size(sum(map(bool, lines)) if len(lines) <= CELL_LIMIT else len(lines), 1)
    # A fence comes with a table copied from a chat, and "sep=;" is a hint meant for Excel.
    lines = ["" if line.startswith(("```", "sep=")) else line for line in lines]
    if table := arff_table(lines) or libsvm_table(lines):
        return table
    separator = find_separator(lines)
    rows = split_rows(lines, separator)
    declared = exported_table(rows, mark) or orange_table(rows, mark)
    table = declared or find_table(rows, mark, gapless=separator == SPACE)
    # These are what a spreadsheet writes where 80.000 is eighty thousand.
    return _noting_doubtful_point(table) if separator in ";\t" else table


def _noting_doubtful_point(table: Table) -> Table:
    cells = (cell for column in table.columns if not column.mark for cell in column.cells)
    if cell := next((cell for cell in cells if "." in cell and reads_two_ways(cell)), None):
        message = tr("The point in {cell} is read as a decimal point, not as marking thousands.")
        note = Note(message.format(cell=quoted(cell)), "decimal")
        return replace(table, notes=(*table.notes, note))
    return table
