"""The kinds of column, and how a cell of each kind is stored as one number."""

import math
from datetime import datetime, timedelta
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kernelstudio.i18n import tr_noop
from kernelstudio.learning.arrays import Floats
from kernelstudio.numerals import exact

EPOCH = datetime(1970, 1, 1)
_SECONDS_IN_A_DAY = 86_400
_DAYS = (datetime.min - EPOCH).days, (datetime.max - EPOCH).days


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"  # one of a few words
    DATE = "date"
    TEXT = "text"  # such as names or remarks, which are never a feature


KIND_TITLES = {
    Kind.NUMBER: tr_noop("number"),
    Kind.CATEGORY: tr_noop("category"),
    Kind.DATE: tr_noop("date"),
    Kind.TEXT: tr_noop("text"),
}


class ColumnType(NamedTuple):
    """What the numbers in one column of a dataset stand for.

    A date is stored as days since 1970-01-01, and a word as its index in `words`. A missing value
    is NaN.
    """

    kind: Kind = Kind.NUMBER
    words: tuple[str, ...] = ()  # of a category or of text

    @property
    def has_words(self) -> bool:
        return self.kind in (Kind.CATEGORY, Kind.TEXT)

    def cell(self, stored: float) -> float | str | None:
        """Returns a stored value as the user knows it: a number, a word, an ISO date, or None."""
        if math.isnan(stored):
            return None
        if self.has_words:
            return self.words[int(stored)]
        return iso_date(stored) if self.kind is Kind.DATE else float(stored)

    def text(self, stored: float) -> str:
        """Returns a stored value as text for a CSV file. A missing value is empty."""
        cell = self.cell(stored)
        return exact(cell) if isinstance(cell, float) else cell or ""

    def nearest(self, values: Floats) -> Floats:
        """Returns the nearest values that a column of this type can hold."""
        if self.has_words:
            return np.asarray(np.clip(np.round(values), 0, len(self.words) - 1) + 0.0)
        return np.clip(values, *_DAYS) if self.kind is Kind.DATE else values

    def can_hold(self, values: Floats) -> bool:
        has_a_word = bool(self.words) or not self.has_words
        return has_a_word and bool((self.nearest(values) == values).all())


NUMBER = ColumnType()


@lru_cache(maxsize=64)
def alphabetical(words: tuple[str, ...]) -> tuple[list[str], Floats]:
    """Returns the sorted words, and each word's rank. A last NaN is the rank of a missing value."""
    order = sorted(range(len(words)), key=lambda at: words[at].casefold())
    return [words[at] for at in order], np.append(np.argsort(order), np.nan)


def iso_date(days: float) -> str:
    """Returns a date such as 1960-01-31, followed by the time of day unless that is midnight."""
    seconds = round(days * _SECONDS_IN_A_DAY)
    moment = EPOCH + timedelta(seconds=seconds)
    return moment.isoformat(" ") if seconds % _SECONDS_IN_A_DAY else moment.date().isoformat()
