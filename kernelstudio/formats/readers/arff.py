"""Reads Weka's ARFF files and KEEL's files: @attribute lines, then @data and the rows."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kernelstudio.formats.tables.cells import number, tidy
from kernelstudio.formats.tables.table import Heading, Row, Table, check_size, tabulate
from kernelstudio.learning.data.kinds import Kind

_DATA = re.compile(r"\s*@data[\s,]*(%.*)?", re.IGNORECASE)
# As in Weka, commas and spaces both separate values, and a quotation ends with its line.
_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'?|"(?:\\.|[^"\\])*"?|%.*|[{}]|[^\0- ,%{}'"]+""")
_ESCAPE = re.compile(r"""\\([0-3][0-7]{2}|[0-7]{1,2}|.)""")
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


class _Attribute(NamedTuple):
    name: str
    kind: str  # "{" for a nominal one
    values: tuple[str, ...]  # of a nominal one

    def heading(self, number: int, *, is_answer: bool) -> Heading:
        if self.kind.startswith(("real", "numeric", "integer")):
            return Heading(self.name, number, "target" if is_answer else None, Kind.NUMBER)
        if self.kind == "{":
            return Heading(self.name, number, "label" if is_answer else None, Kind.CATEGORY)
        if self.kind == "date":  # it is text if its format is not one that is known
            return Heading(self.name, number)
        return Heading(self.name, number, "aside", Kind.TEXT)


def arff_table(lines: Sequence[str]) -> Table | None:
    start = next((n for n, line in enumerate(lines, 1) if _DATA.fullmatch(line)), 0)
    header = [tokens for tokens in map(_tokens, lines[:start]) if len(tokens) > 1]
    attributes = list(_attributes(header))
    if not attributes:
        return None
    outputs = [_text(name) for key, name, *_ in header if key.lower() in ("@output", "@outputs")]
    answer = (*outputs, attributes[-1].name)[0]
    headings = [
        each.heading(n, is_answer=each.name == answer) for n, each in enumerate(attributes, 1)
    ]

    body = [
        (n, line) for n, line in enumerate(lines[start:], start + 1) if line.lstrip()[:1] not in "%"
    ]
    check_size(len(body), len(attributes))
    rows, weights = [], []
    for n, line in body:
        if tokens := _tokens(line):
            tokens, weight = _without_weight(tokens)
            rows.append(Row(n, _cells(tokens, line, attributes)))
            weights.append(weight)
    table = tabulate(headings, rows, "point")
    listed = {n: frozenset(attribute.values) for n, attribute in enumerate(attributes, 1)}
    columns = tuple(replace(c, declared=listed[c.number or 0]) for c in table.columns)
    is_weighted = any(weight != 1 for weight in weights)
    return replace(table, columns=columns, weights=np.array(weights) if is_weighted else None)


def _tokens(line: str) -> list[str]:
    """Splits a line into its values and braces. Quotes are kept, and a comment is dropped."""
    return [token for token in _TOKEN.findall(line) if token[0] != "%"]


def _text(token: str) -> str:
    if token[0] in "'\"":
        token = _ESCAPE.sub(_unescaped, token[1:].removesuffix(token[0]))
    return tidy(token)


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code, 8)) if code[0] in "01234567" else _CONTROLS.get(code, code)


def _attributes(header: Sequence[Sequence[str]]) -> Iterator[_Attribute]:
    depth = 0  # the attributes within a relational one are not columns
    for key, name, *rest in header:
        if key.lower() == "@end":
            depth = max(depth - 1, 0)
        elif key.lower() == "@attribute":
            kind, *values = rest or [""]
            if not depth:
                values = values[: values.index("}")] if kind == "{" and "}" in values else []
                yield _Attribute(_text(name), kind.lower(), tuple(map(_text, values)))
            depth += kind.lower() == "relational"


def _without_weight(tokens: list[str]) -> tuple[list[str], float]:
    match tokens:
        case [*values, "{", weight, "}"] if values:
            value = number(weight)
            return values, 1.0 if math.isnan(value) else value
    return tokens, 1.0


def _cells(tokens: list[str], line: str, attributes: Sequence[_Attribute]) -> Sequence[str]:
    """Returns a cell for each attribute, or no cells if the row does not fit the attributes."""
    if tokens[0] == "{":
        return _sparse_cells(tokens, attributes)
    if len(tokens) != len(attributes) and not set(line) & set("'\"{"):
        # Weka refuses spaces in unquoted values, and semicolons, but their meaning is plain.
        values = line.partition("%")[0].strip().rstrip(",;")
        tokens = [cell.strip() or "?" for cell in values.split(";" if ";" in values else ",")]
    if len(tokens) != len(attributes):
        return ()
    return [*map(_cell, tokens, attributes)]


def _sparse_cells(tokens: list[str], attributes: Sequence[_Attribute]) -> Sequence[str]:
    """Returns the cells of a sparse row, which lists indices and values.

    An attribute that the row leaves out is 0 or, if it is nominal, has its first value.
    """
    given = dict(zip(tokens[1:-1:2], tokens[2:-1:2], strict=False))
    is_whole = tokens[-1] == "}" and 2 * len(given) == len(tokens) - 2
    cells = [
        _cell(given.pop(str(i)), attribute) if str(i) in given else (*attribute.values[:1], "0")[0]
        for i, attribute in enumerate(attributes)
    ]
    return cells if is_whole and not given else ()


def _cell(token: str, attribute: _Attribute) -> str:
    """Returns a token's text. An unquoted ? is missing, even if '?' is one of the attribute's
    values.
    """
    return "" if token == "?" and "?" in attribute.values else _text(token)
