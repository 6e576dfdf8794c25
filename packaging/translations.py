"""Brings each catalogue up to date with the source and the lessons, and compiles it."""

import ast
import io
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages import mofile, pofile
from babel.messages.catalog import Catalog

import kernelstudio
from kernelstudio.formats.lessons.lesson_file import lesson_messages
from kernelstudio.i18n import DOMAIN, LANGUAGES
from kernelstudio.locations import resource

TRANSLATED = [code for code in LANGUAGES if code != "en"]
# Words of argparse and of the operating system, which the source hands to `tr` as they come.
BORROWED = {
    "argparse": (
        "usage: ",
        "options",
        "show this help message and exit",
        "argument %(argument_name)s: %(message)s",
        "expected one argument",
        "ignored explicit argument %r",
        "the following arguments are required: %s",
    ),
    "strerror": (
        "File name too long",
        "Is a directory",
        "No space left on device",
        "No such file or directory",
        "Not a directory",
        "Permission denied",
        "Read-only file system",
    ),
}


def catalogue_path(code: str) -> Path:
    return resource("translations", code, "LC_MESSAGES", f"{DOMAIN}.po")


def marked(source: str) -> Iterator[str | tuple[str, str]]:
    """Yields the messages that the source marks for translation.

    Babel's own extractor would miss a call inside an f-string.
    """
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        match call.func, call.args:
            case ast.Name("tr" | "tr_noop"), [ast.Constant(str(message))]:
                yield message
            case ast.Name("trn"), [ast.Constant(str(singular)), ast.Constant(str(plural)), _]:
                yield singular, plural


def template() -> Catalog:
    messages = Catalog()
    package = Path(kernelstudio.__file__).parent
    for path in sorted(package.rglob("*.py")):
        for message in marked(path.read_text("utf-8")):
            messages.add(message, locations=[(path.relative_to(package).as_posix(), 0)])
    for name, texts in {"lessons": lesson_messages(), **BORROWED}.items():
        for message in texts:
            messages.add(message, locations=[(name, 0)])
    for message in messages:
        message.flags.discard("python-format")  # Babel would find a field in "95% of"
    return messages


def read(code: str) -> Catalog:
    with catalogue_path(code).open("rb") as file:
        return pofile.read_po(file, locale=code)


def missing(code: str) -> list[str]:
    catalogue, absent = read(code), []
    for wanted in filter(lambda message: message.id, template()):
        found = catalogue.get(wanted.id)
        forms = found and (found.string if found.pluralizable else [found.string])
        if not forms or not all(forms) or found.fuzzy:
            absent.append(wanted.id)
    return absent


def compiled(catalogue: Catalog) -> bytes:
    data = io.BytesIO()
    mofile.write_mo(data, catalogue)
    return data.getvalue()


def updated(code: str) -> Catalog:
    """The catalogue with the source's new messages, and without those that it has dropped."""
    catalogue = read(code)
    catalogue.update(template(), no_fuzzy_matching=True, update_creation_date=False)
    return catalogue


def write(code: str, catalogue: Catalog) -> None:
    path = catalogue_path(code)
    with path.open("wb") as file:
        pofile.write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
    path.with_suffix(".mo").write_bytes(compiled(read(code)))


def main() -> int:
    for code in TRANSLATED:
        write(code, updated(code))
    absent = [(code, message) for code in TRANSLATED for message in missing(code)]
    for code, message in absent:
        print(f"{code} lacks: {message!r}")
    return 1 if absent else 0


if __name__ == "__main__":
    sys.exit(main())
