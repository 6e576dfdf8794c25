"""Decides from its cells whether a column holds numbers, categories, dates or text."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from kernelstudio.formats.tables.choices import quoted
from kernelstudio.formats.tables.dates import is_date
from kernelstudio.formats.tables.table import Column
from kernelstudio.i18n import tr, trn
from kernelstudio.learning.data.kinds import Kind

WORD_LIMIT = 50  # a column with more different words than this is text
FEW_VALUES = 10  # whole numbers with no more values than this may stand for categories or classes
SHORT_TABLE = 10  # with fewer rows than this, a column can look like anything by chance
_DATES_TRIED = 20
# Among whole numbers, a larger share of different words means codes, and not typing mistakes.
_SHARE_OF_CODES = 0.1


class Finding(NamedTuple):
    kind: Kind
    reason: str


def kind_of(column: Column) -> Finding:
    """Returns the kind that the file declares or else the cells show, with a reason."""
    if column.kind:
        return Finding(column.kind, tr("The file gives its type."))
    if not column.filled:
        return Finding(Kind.NUMBER, tr("It has no values."))
    if not (words := column.words):
        return Finding(Kind.NUMBER, tr("It holds numbers."))
    # One or two words, such as "unknown", may mark missing values in most of the rows.
    has_word_for_gaps = len(words) <= 2 and len(column.distinct) >= FEW_VALUES
    is_mostly_numbers = 2 * words.total() <= column.filled or has_word_for_gaps
    tried = list(islice(words, _DATES_TRIED))
    if not is_mostly_numbers and 2 * sum(map(is_date, tried)) > len(tried):
        return Finding(Kind.DATE, tr("It holds dates."))

    example, count = quoted(tried[0]), column.value_count
    if is_mostly_numbers and not (column.is_whole and count <= FEW_VALUES and repeats(column)):
        if column.is_whole and len(words) > max(2, _SHARE_OF_CODES * count):
            reason = tr("It mixes numbers with codes such as {example}.")
            return Finding(Kind.TEXT, reason.format(example=example))
        reason = tr("It holds numbers, except in cells such as {example}.")
        return Finding(Kind.NUMBER, reason.format(example=example))
    if not repeats(column):
        reason = tr("It holds text that rarely repeats, such as {example}.")
        return Finding(Kind.TEXT, reason.format(example=example))
    if count > WORD_LIMIT:
        reason = tr("It has {count:,} different values, but the limit for categories is {limit}.")
        return Finding(Kind.TEXT, reason.format(count=count, limit=WORD_LIMIT))
    reason = trn(
        "It has {count:,} value, which repeats.",
        "It has {count:,} different values, which repeat.",
        count,
    )
    return Finding(Kind.CATEGORY, reason.format(count=count))


def repeats(column: Column) -> bool:
    """Whether the column's values repeat as categories do: at least twice each, on average."""
    return column.value_count < column.filled and column.value_count <= max(3, column.filled // 2)


def counts_up(column: Column) -> bool:
    """Whether the column's distinct numbers are 0, 1, 2, … or 1, 2, 3, …"""
    values = column.distinct
    return len(values) >= 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())
