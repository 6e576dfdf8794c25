"""Plain spellings for the signs that a console's encoding lacks, such as “lambda” for λ."""

import codecs
import io
import sys
import unicodedata

_HANDLER = "kernelstudio.spell"
_SPELLINGS = {
    "−": "-", "–": "-", "—": "-", "·": "*", "×": "x", "“": '"', "”": '"', "‘": "'", "’": "'",
    "≤": "<=", "≥": ">=", "≠": "!=", "±": "+/-", "→": "->", "√": "sqrt", "‖": "||", "▸": ">",
    "²": "^2", "³": "^3", "ᵀ": "^T", "½": "1/2", "λ": "lambda", "Σ": "sum ",
}  # fmt: skip


def spell_what_the_console_lacks() -> None:
    codecs.register_error(_HANDLER, _spell)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_HANDLER)


def as_printed(text: str) -> str:
    """Returns `text` as it will appear on standard output."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, _HANDLER).decode(encoding)


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text, place = error.object, error.start
    is_separator = text[place - 1 : place + 2] == " · "
    return "|" if is_separator else _spelling(text[place]), place + 1


def _spelling(sign: str) -> str:
    if sign in _SPELLINGS:
        return _SPELLINGS[sign]
    name = unicodedata.name(sign, "")
    if name.startswith("GREEK") and " LETTER " in name:
        return name.partition(" LETTER ")[2].lower()
    unaccented = unicodedata.normalize("NFKD", sign).encode("ascii", "ignore")
    # A user's name in another script keeps its code, so that two names stay apart.
    return (unaccented or sign.encode("ascii", "backslashreplace")).decode()
