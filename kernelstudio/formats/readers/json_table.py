"""Reads tables in JSON: records, as drawdata writes them, and each of pandas' layouts."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from kernelstudio.errors import InputError
from kernelstudio.formats.json_entries import parse
from kernelstudio.formats.readers.arrays import wanted_arrays
from kernelstudio.formats.tables.cells import as_cell
from kernelstudio.formats.tables.table import Heading, Row, Table, check_size, numbered, tabulate
from kernelstudio.i18n import sentences, tr

_START = re.compile(r"\s*(\{|\[\s*[\[{\]])")
_REMARK = re.compile(r"^[ \t]*(?:```|//|#).*", re.MULTILINE)  # a code fence or a comment
_HEAD = 10_000  # characters, among which the first bracket is looked for
_BETWEEN_LINES = re.compile(r"\}(?=[ \t]*[\r\n]\s*\{)")  # a string holds no raw line end


def is_json(text: str) -> bool:
    return bool(_START.match(_REMARK.sub("", text[:_HEAD])))


def json_table(text: str) -> Table | None:
    """Returns the table in JSON text, or None if the JSON is not a table.

    Rows are numbered from 1, and not by their lines.
    """
    text = _REMARK.sub("", text)
    if text.lstrip().startswith("{") and _BETWEEN_LINES.search(text):  # a record on each line
        text = "[" + _BETWEEN_LINES.sub("},", text) + "]"
    try:
        return _table(parse(text.encode(errors="replace")).value)
    except _NoTable:
        return None
    except InputError as error:
        raise InputError(sentences(tr("The JSON file cannot be read."), str(error))) from None


class _NoTable(Exception):
    pass


def _table(value: Any) -> Table:
    match value:
        case [*records] if _all(records, dict):
            records = [dict(_flattened(record)) for record in records]
            names = _keys(records)
            return _tabulated(_named(names), ([*map(r.get, names)] for r in records), len(records))
        case [*rows] if _all(rows, list):
            first, *rest = rows
            has_header = _all(first, str) and bool(rest) and not _all(rest[0], str)
            names, rows = (first, rest) if has_header else ([""] * len(first), rows)
            return _tabulated(_named(names), rows, len(rows))
        case {"columns": [*names], "data": [*rows]} if _all(rows, list):
            return _tabulated(_named(names), rows, len(rows))
        case {"schema": {"primaryKey": [*index]}, "data": [*records]} if _all(records, dict):
            return _table([{k: v for k, v in r.items() if k not in index} for r in records])
        case {"data": [*records]} if _all(records, dict):
            return _table(records)
        case dict() if "settings" in value and "points" in value:
            raise _NoTable  # a study without its "format" entry
        case dict() if _all(value.values(), dict):
            return _table(_records(value))
        case dict() if _all(value.values(), list):
            return _from_lists(value)
    raise _NoTable


def _flattened(record: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yields a record's names and values. A nested record gives names such as size.width."""
    for key, value in record.items():
        if isinstance(value, dict) and value:
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _records(nested: Mapping[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """Returns a record for each row of a dict of dicts.

    pandas nests rows in columns, or columns in rows. The rows are the level whose keys are numbers
    or, failing that, the level with more keys.
    """
    inner = _keys(nested.values())
    outer_rank, inner_rank = ((all(map(str.isdigit, keys)), len(keys)) for keys in (nested, inner))
    if outer_rank > inner_rank:
        return list(nested.values())
    check_size(len(inner), len(nested))
    return [{name: column.get(key) for name, column in nested.items()} for key in inner]


def _from_lists(lists: Mapping[str, list[Any]]) -> Table:
    """Reads a dict of lists: a list for each column, points and labels, or one list of records."""
    first, *others = lists.values()
    if not others and _all(first, dict):
        return _table(first)
    if not others:
        raise _NoTable
    if not any(_all(values, list) for values in lists.values()):
        if any(len(values) != len(first) for values in others):
            raise InputError(
                tr("The columns have different lengths. Give every column one value for each row.")
            )
        return _tabulated(_named(lists), zip(first, *others, strict=True), len(first))
    points, *labels = (lists[name] for name in wanted_arrays(list(lists)))
    if not (labels and _all(points, list)):
        raise _NoTable
    if len(points) != len(labels[0]):
        raise InputError(tr("y must hold one label for each row of X."))
    width = len(points[0])
    headings = [*numbered(f"x{n + 1}" for n in range(width)), Heading("y", width + 1, "label")]
    rows = ([*point, label] for point, label in zip(points, labels[0], strict=True))
    return _tabulated(headings, rows, len(points))


def _tabulated(headings: Sequence[Heading], rows: Iterable[Sequence[Any]], count: int) -> Table:
    """Makes a table of these rows. They are read only once `count` is known to be within the
    limits.
    """
    check_size(count, len(headings))
    cells = ([*map(as_cell, row)] if len(row) == len(headings) else () for row in rows)
    return tabulate(headings, [Row(n, row) for n, row in enumerate(cells, 1)], "point")


def _named(names: Iterable[Any]) -> list[Heading]:
    """Returns headings with these names.

    The names 0, 1, 2 of pandas' unnamed columns are dropped, because they would be confused with
    the columns' own numbers.
    """
    return numbered(
        "" if len(name) == 1 and name.isdigit() else name for name in map(as_cell, names)
    )


def _keys(records: Iterable[dict[str, Any]]) -> list[str]:
    return list(dict.fromkeys(key for record in records for key in record))


def _all(values: Iterable[Any], kind: type) -> bool:
    """Whether there are values, and all are of this kind."""
    return {type(value) for value in values} == {kind}
