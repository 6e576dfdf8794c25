"""Weka's ARFF and KEEL's files: @attribute lines, then @data and the rows."""

import re
from collections.abc import Sequence

from kernelstudio.errors import InputError
from kernelstudio.formats.cells import tidy
from kernelstudio.formats.delimited import find_separator, split_rows
from kernelstudio.formats.table import Heading, Role, Table, tabulate
from kernelstudio.i18n import tr

_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))\s*(.*)""", re.IGNORECASE)
_OUTPUT = re.compile(r"@outputs?\s+(.*)", re.IGNORECASE)


def arff_table(lines: Sequence[str]) -> Table | None:
    lines = ["" if line.lstrip().startswith("%") else line.strip() for line in lines]
    start = next((i + 1 for i, line in enumerate(lines) if line.lower() == "@data"), 0)
    attributes = [
        (tidy(match[1] or match[2] or match[3] or ""), match[4].lower())
        for match in map(_ATTRIBUTE.fullmatch, lines[:start])
        if match
    ]
    if not attributes:
        return None
    body = [""] * start + lines[start:]  # the blanks keep the line numbers
    if any(line.startswith("{") for line in body):
        raise InputError(tr("Sparse ARFF files cannot be read. Save it as plain ARFF or as CSV."))

    outputs = [tidy(match[1]) for match in map(_OUTPUT.fullmatch, lines[:start]) if match]
    last, last_kind = attributes[-1]
    label = outputs[0] if outputs else last if last_kind.startswith("{") else None
    headings = [
        Heading(name, number, "label" if name == label else _role(kind))
        for number, (name, kind) in enumerate(attributes, 1)
    ]
    quote = '"' if any('"' in line for line in body) else "'"
    rows = split_rows(body, find_separator(body), quote)
    return tabulate(headings, [row for row in rows if any(row.cells)], "point")


def _role(kind: str) -> Role | None:
    if kind.startswith("{"):
        return "category"
    return None if kind.startswith(("real", "numeric", "integer")) else "aside"
