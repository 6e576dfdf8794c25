"""Strict reading of JSON, with messages that say where the fault is."""

import json
import math
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.choices import listed, quoted
from kernelstudio.i18n import tr

_INDEX_LIMIT = 1_000_000  # far more than there are classes, columns or components
_READ_AT_ONCE = 5_000_000  # bytes
_CONTROLS_TO_SPACES = dict.fromkeys(range(ord(" ")), " ")
# A line that holds one string of Base64 and a comma, as each row of a large dataset does.
_PACKED_ROW = re.compile(rb'(\n *")([A-Za-z0-9+/=]+)(?=",)')
_PLACEHOLDER = "\0"  # valid JSON never holds this character


class _InterruptibleDecoder(json.JSONDecoder):
    """Reads with the library's scanner in Python, which lets other threads run meanwhile.

    It puts the next of `rows` in the place of each placeholder.
    """

    def __init__(self, rows: Iterator[str], **options: Any) -> None:
        super().__init__(**options)
        self._rows, self.parse_string = rows, self._string
        self.scan_once = json.scanner.py_make_scanner(self)  # type: ignore[attr-defined]

    def _string(self, text: str, start: int, strict: bool) -> tuple[str, int]:
        if text.startswith(_PLACEHOLDER, start) and (row := next(self._rows, None)):
            return row, start + len(f'{_PLACEHOLDER}"')
        return json.decoder.scanstring(text, start, strict)  # type: ignore[attr-defined,no-any-return]


def _without_packed_rows(data: bytes) -> tuple[bytes, list[str]]:
    """Returns the JSON with a placeholder for each packed row, and those rows.

    The rows are nearly all of a large study. Decoding them in one call would stop other threads.
    """
    rows, placeholder = [], _PLACEHOLDER.encode()

    def take_out(line: re.Match[bytes]) -> bytes:
        rows.append(line[2].decode())
        return line[1] + placeholder

    return data if placeholder in data else _PACKED_ROW.sub(take_out, data), rows


def parse(data: bytes) -> "Entry":
    # Whole numbers become floats, as Python refuses or overflows on very long ones.
    options: dict[str, Any] = {"parse_int": float, "object_pairs_hook": _without_repeats}
    if len(data) > _READ_AT_ONCE:
        data, rows = _without_packed_rows(data)
        options |= {"cls": _InterruptibleDecoder, "rows": iter(rows)}
    try:
        return Entry(json.loads(data, **options))
    except RecursionError:
        raise InputError(tr("The brackets in the file are nested too deeply.")) from None
    except UnicodeDecodeError as error:
        if error.end >= len(data):
            raise InputError(tr("The end of the file is missing.")) from None
        raise InputError(tr("Part of the file is not text in UTF-8.")) from None
    except json.JSONDecodeError as error:
        # A file that was cut fails in its last word, or in a string that never ends.
        rest = error.doc[error.pos :].rstrip("\0 \r\n")
        is_cut = error.msg.startswith("Unterminated") or not set(rest) & set(",]}\n")
        if is_cut and not error.msg.startswith("Extra"):
            raise InputError(tr("The end of the file is missing.")) from None
        message = tr("The text is not valid JSON at line {line}, column {column}.")
        raise InputError(message.format(line=error.lineno, column=error.colno)) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise InputError(tr("The entry {name} is given twice.").format(name=_shown(key)))
        members[key] = value
    return members


def _shown(name: str) -> str:
    return quoted("".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in name[:100]))


@dataclass(frozen=True)
class Entry:
    """A JSON value with its place in the document, such as `points[3][0]`.

    Each method checks the value's type and returns the value, or raises InputError.
    """

    value: Any
    place: str = ""

    def refuse(self, message: str, **fields: object) -> NoReturn:
        raise InputError(message.format(name=_shown(self.place or "JSON"), **fields))

    def members(self, known: Collection[str], needed: Iterable[str] = ()) -> dict[str, "Entry"]:
        """Returns the entries of a JSON object. An entry that is null counts as left out."""
        if not isinstance(self.value, dict):
            self.refuse(tr("{name} must be an object, in curly brackets."))
        prefix = f"{self.place}." if self.place else ""
        entries = {key: Entry(value, prefix + key) for key, value in self.value.items()}
        for key, entry in entries.items():
            if key not in known:
                entry.refuse(tr("There is no such entry as {name}."))
        for key in needed:
            if self.value.get(key) is None:
                Entry(None, prefix + key).refuse(tr("The entry {name} is missing."))
        return {key: entry for key, entry in entries.items() if entry.value is not None}

    def items(self, count: int | None = None) -> list["Entry"]:
        if not isinstance(self.value, list):
            self.refuse(tr("{name} must be a list, in square brackets."))
        if count is not None and len(self.value) != count:
            message = tr("The length of {name} must be {count:,}, not {found:,}.")
            self.refuse(message, count=count, found=len(self.value))
        return [Entry(item, f"{self.place}[{index}]") for index, item in enumerate(self.value)]

    def number(self) -> float:
        if not (isinstance(self.value, float) and math.isfinite(self.value)):
            self.refuse(tr("{name} must be a finite number."))
        return self.value

    def numbers(self, count: int | None = None) -> list[float]:
        values = self.value
        # Naming each item's place is slow for a long list, so it is done only if an item is wrong.
        fits = isinstance(values, list) and count in (None, len(values))
        if fits and all(isinstance(value, float) and math.isfinite(value) for value in values):
            return list(values)
        return [item.number() for item in self.items(count)]

    def positive(self) -> float:
        if self.number() <= 0:
            self.refuse(tr("{name} must be above 0."))
        return self.number()

    def whole(self) -> int:
        if not self.positive().is_integer():
            self.refuse(tr("{name} must be a whole number."))
        return int(self.value)

    def index(self) -> int:
        if not (0 <= self.number() <= _INDEX_LIMIT and self.number().is_integer()):
            self.refuse(
                tr("{name} must be a whole number from 0 to {limit:,}."), limit=_INDEX_LIMIT
            )
        return int(self.value)

    def text(self) -> str:
        if not isinstance(self.value, str):
            self.refuse(tr("{name} must be text, in quotation marks."))
        # JSON can spell half of a surrogate pair, which nothing can encode.
        return self.value.encode(errors="replace").decode()

    def label(self) -> str:
        """Returns the text with spaces in place of control characters.

        Control characters cannot be drawn, and would make an exported SVG invalid.
        """
        return self.text().translate(_CONTROLS_TO_SPACES)

    def flag(self) -> bool:
        if not isinstance(self.value, bool):
            self.refuse(tr("{name} must be true or false."))
        return self.value

    def one_of(self, names: Collection[str]) -> Any:
        if self.text() not in names:
            message = tr("{name} is {found}, but must be one of: {names}.")
            self.refuse(message, found=_shown(self.value), names=listed(list(names)))
        return self.value
