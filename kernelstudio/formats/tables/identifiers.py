"""Finds identifier columns, which only say which row is which.

As a feature, an identifier would let a model learn the order of the rows, and so score well on pure
noise.
"""

import re

import numpy as np

from kernelstudio.formats.tables.cells import folded
from kernelstudio.formats.tables.column_kinds import SHORT_TABLE, counts_up
from kernelstudio.formats.tables.table import Column, Table

# Names of identifiers, the most certain first. An id may repeat: a patient can have several rows.
_ID = re.compile(r"(.* )?(id|uuid)( .*)?|.*(编号|学号)")
# R adds X and X.1, readr adds ...1, and pandas adds Unnamed: 0 each time that a table is saved.
_INDEX = re.compile(r"(.* )?idx|index|no|nr|#|row( ?names?| number)?|unnamed:( \d+)+|.*序号|索引")
_POSSIBLE = re.compile(r".*id|.* (no|nr|num|number|code|key)|x( \d+)?|\d+")
_BETWEEN_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z])|[-_. ]+")
_COORDINATE = re.compile(r"[xy]|[xX]\d+")
_NEARLY_ALL = 0.8  # which allows for a few rows that someone has deleted, or entered twice


def _words(name: str) -> str:
    """Splits a name into lower-case words. PatientId and patient_id both give "patient id"."""
    return folded(_BETWEEN_WORDS.sub(" ", name))


def is_identifier_name(name: str) -> bool:
    return bool(_ID.fullmatch(_words(name)) or _INDEX.fullmatch(_words(name)))


def is_named_as_identifier(table: Table, column: Column) -> bool:
    """Whether the column is named like an identifier, and its values agree with that."""
    if not column.is_whole:
        return False
    if not column.name:  # R and pandas write no name above the rows' own
        first, *others = table.columns
        return column is first and bool(others) and all(each.name for each in others)
    is_varied = 2 * column.value_count > column.filled
    return is_identifier_name(column.name) and (
        is_varied or bool(_ID.fullmatch(_words(column.name)))
    )


def may_be_identifier(table: Table, column: Column) -> bool:
    """Whether the column numbers the rows, or has distinct whole numbers and a name such as X."""
    if counts_rows(table, column):
        return True
    is_long = len(column.distinct) >= SHORT_TABLE and not _is_coordinate(table, column)
    is_named = bool(_POSSIBLE.fullmatch(_words(column.name)))
    return is_long and is_named and column.is_whole and is_unique(column)


def counts_rows(table: Table, column: Column) -> bool:
    """Whether the column numbers the rows from 0 or 1. In a short table, it must come first."""
    values = column.distinct
    if column.words or not 2 <= len(values) == column.filled or _is_coordinate(table, column):
        return False
    if len(values) < SHORT_TABLE:
        is_in_order = np.array_equal(values, column.values[~column.is_missing])
        return column is table.columns[0] and counts_up(column) and is_in_order
    is_unbroken = bool(np.mean(np.diff(values) == 1) >= _NEARLY_ALL)
    return column.is_whole and values[0] in (0, 1) and is_unbroken


def is_unique(column: Column) -> bool:
    """Whether nearly every row has a different value in this column."""
    return column.value_count > _NEARLY_ALL * len(column.cells)


def _is_coordinate(table: Table, column: Column) -> bool:
    if column.name == "X":
        after = table.columns[table.columns.index(column) + 1 :]
        return bool(after) and after[0].name == "Y"
    return bool(_COORDINATE.fullmatch(column.name))
