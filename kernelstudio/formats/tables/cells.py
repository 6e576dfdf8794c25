"""Reads a table's cell as a number, a word or a missing value."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, compress, islice
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from kernelstudio.learning.arrays import Floats
from kernelstudio.numerals import exact

DecimalMark = Literal["point", "comma"]

_MISSING = frozenset(
    {"", "-", "--", "–", "—", ".", "?", "~", "na", "n/a", "n.a.", "nan", "null", "<null>", "<na>"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "nat", "\\n"}
    | {"#nv", "#wert!", "#bezug!", "#zahl!"}  # as German Excel writes them
)
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\u200e\u200f\ufeff]")
# Not NFKC, which would turn 10² into 102.
_TO_ASCII = str.maketrans("０１２３４５６７８９．，＋－−–’", "0123456789.,+---'")


def _numeral(mark: str, grouping: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{grouping} ']\d{{3}})+|\d+"
    return re.compile(rf"[+-]?(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?", re.A)


_WITH_POINT = _numeral(".", ",")
_WITH_COMMA = _numeral(",", ".")
_PLAIN = re.compile(r"[+-]?\d+(?:\.\d*)?(?:[eE][+-]?\d+)?", re.ASCII)
_SURELY_A_NUMBER = re.compile(r"-?\d{1,20}(?:\.\d*)?", re.ASCII).fullmatch  # the usual cell
_PLAIN_SIGNS = re.compile(r"[-+.eE0-9\0]*")
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥￥₹₩₽]|USD|EUR|GBP|CHF|CNY|元)"
# Money or a percentage. Accountants put a negative amount in brackets.
_AMOUNT = re.compile(
    rf"(?P<bracket>\()?(?P<sign>[-+]?)(?P<before>{_CURRENCY} ?)?(?P<digits>[-+]?[\d.,' ]*\d)"
    rf"(?(before)| ?(?:{_CURRENCY}|[%％])?)(?(bracket)\))"
)
# The most common form of `_AMOUNT`, such as $1,234.50, which can be read in one step.
_USUAL_AMOUNT = re.compile(r"[$€£¥]((?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?)", re.ASCII)
_ENOUGH = 500  # cells, to show how a column writes its gaps and its decimal mark
_CELLS_AT_ONCE = 100_000  # so many are turned from rows into columns in a few milliseconds
_FIRST_CELLS = 20
_BETWEEN_CELLS = "\0"  # which `tidy` leaves in no cell
_POINT = _WITH_POINT, str.maketrans("", "", ", '")
_COMMA = _WITH_COMMA, str.maketrans(",", ".", ". '")
_READINGS = {"point": (_POINT, _COMMA), "comma": (_COMMA, _POINT)}  # in the order of trying


class NumberCells(Sequence[str]):
    """The cells of a column that already holds numbers. Each becomes text when it is read."""

    def __init__(self, values: ArrayLike) -> None:
        self.values = np.asarray(values, dtype=np.float64)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, place: Any) -> Any:
        values = self.values[place]
        return NumberCells(values) if isinstance(place, slice) else exact(float(values))


class PackedCells(Sequence[str]):
    """The cells of a large table's column, stored as one string.

    A string for each cell would take six times the memory, and freeing millions of them would block
    the window.
    """

    def __init__(self, text: str, count: int) -> None:
        self.text, self._count = text, count

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[str]:
        # Many readers need only the first few cells, so the rest are split later.
        *first, rest = self.text.split(_BETWEEN_CELLS, _FIRST_CELLS)
        return chain(first, chain.from_iterable(map(str.split, [rest], [_BETWEEN_CELLS])))

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice) and not place.start and (place.stop or -1) >= 0:
            return self.text.split(_BETWEEN_CELLS, place.stop)[place]
        return self._cells[place]

    @cached_property
    def _cells(self) -> tuple[str, ...]:
        """The separate cells. They are made on demand, because few columns need them."""
        return tuple(self)


def transposed(rows: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    """Turns rows of equal length into columns. The cells must have been through `tidy`."""
    step = _CELLS_AT_ONCE // (len(rows[0]) or 1)
    if len(rows) <= step:
        return list(zip(*rows, strict=True))
    join, blocks = _BETWEEN_CELLS.join, (rows[at : at + step] for at in range(0, len(rows), step))
    pieces = [[join(cells) for cells in zip(*block, strict=True)] for block in blocks]
    return [PackedCells(join(column), len(rows)) for column in zip(*pieces, strict=True)]


def tidy(cell: str) -> str:
    """Returns the cell's text on one line, without padding or invisible characters."""
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", _UNPRINTABLE.sub("", cell))
    return " ".join(cell.split())


def tidy_row(cells: Sequence[str]) -> Sequence[str]:
    """Applies `tidy` to each cell. A quick check shows that most rows need no change."""
    text = " ".join(filter(None, cells))
    is_plain = text.isprintable() and unicodedata.is_normalized("NFC", text)
    is_tidy = is_plain and "  " not in text and text == text.strip()
    return cells if is_tidy else [*map(tidy, cells)]


def as_cell(value: object) -> str:
    """Returns the text of a value from a typed file. Anything but a number or text gives ""."""
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if isinstance(value, str | bool):
        return tidy(str(value).encode(errors="replace").decode())  # without lone surrogates
    return exact(value) if isinstance(value, int | float) else ""


def folded(text: str) -> str:
    """Returns a form of the text in which case and letter width make no difference."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def _bare(cell: str) -> str:
    """Returns a number's text in ASCII, without a currency or percent sign."""
    cell = cell if cell.isascii() else cell.translate(_TO_ASCII)
    if amount := _AMOUNT.fullmatch(cell):
        return ("-" if amount["bracket"] else "") + amount["sign"] + amount["digits"]
    return cell


def number(cell: str, mark: DecimalMark = "point") -> float:
    """Returns the cell's number, or NaN. `mark` matters only for a cell such as 1,234."""
    if cell[:1].islower():  # a word, which need not be tried against every pattern
        return math.nan
    if mark == "point" and (amount := _USUAL_AMOUNT.fullmatch(cell)):
        cell = amount[1].replace(",", "")
    elif mark == "comma" or not _PLAIN.fullmatch(cell):
        cell = _bare(cell)
        for pattern, plainly in _READINGS[mark]:
            if pattern.fullmatch(cell):
                cell = cell.translate(plainly)
                break
        else:
            return math.nan
    return value if math.isfinite(value := float(cell)) else math.nan


def numbers(cells: Sequence[str], mark: DecimalMark) -> Floats:
    """Applies `number` to each cell. It is five times as fast if all are plain or missing."""
    values = cells.values if isinstance(cells, NumberCells) else None
    if values is None and mark == "point":
        values = _plain_numbers(cells)
    if values is None:
        known = {cell: number(cell, mark) for cell in set(cells)}
        values = np.fromiter(map(known.__getitem__, cells), np.float64, len(cells))
    return np.where(np.isfinite(values), values, np.nan)


def _plain_numbers(cells: Sequence[str]) -> Floats | None:
    """Returns the numbers if each cell is missing or in Python's notation, or else None."""
    if any(map(is_word, cells[:1])):
        return None
    if (values := _floats(cells)) is not None:
        return values
    cells = tuple(cells)
    gaps = {"", *filter(is_missing, set(cells[:_ENOUGH]))}
    is_known = ~np.fromiter(map(gaps.__contains__, cells), np.bool_, len(cells))
    if (known := _floats([*compress(cells, is_known)])) is None:
        return None
    values = np.full(len(cells), np.nan)
    values[is_known] = known
    return values


def _floats(cells: Sequence[str]) -> Floats | None:
    text = _joined(cells)
    if text and _PLAIN_SIGNS.fullmatch(text):  # NumPy also reads "infinity"
        with suppress(ValueError):
            line = text.replace(_BETWEEN_CELLS, ",")
            return np.loadtxt([line], delimiter=",", ndmin=1)
    return None


def _joined(cells: Sequence[str]) -> str:
    return cells.text if isinstance(cells, PackedCells) else _BETWEEN_CELLS.join(cells)


def is_number(cell: str) -> bool:
    return bool(_SURELY_A_NUMBER(cell)) or not math.isnan(number(cell))


def is_word(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)


def reads_two_ways(cell: str) -> bool:
    return is_number(cell) and number(cell, "point") != number(cell, "comma")


def marks_shown(cells: Sequence[str]) -> set[DecimalMark]:
    """Returns the decimal marks that these cells certainly use.

    For example, 0.25, 1,5 and $1,234 each show their mark, but 1,234 does not.
    """
    text = _joined(cells)
    if not any(sign in text for sign in ".,．，"):
        return set()
    proofs = filter(None, map(_mark_shown, cells))
    return set(islice(proofs, _ENOUGH if "," in text or "，" in text else 1))


def _mark_shown(cell: str) -> DecimalMark | None:
    bare = _bare(cell)
    point, comma = _WITH_POINT.fullmatch(bare), _WITH_COMMA.fullmatch(bare)
    if bool(point) != bool(comma):
        return "point" if point else "comma"
    return "point" if point and "," in bare and not set(cell).isdisjoint("$£¥￥₹") else None
