"""Reads dates in their common written forms, as days since 1970-01-01."""

import math
import re
from datetime import UTC, datetime, timedelta
from typing import Literal

from kernelstudio.learning.data.kinds import EPOCH

DateOrder = Literal["day-first", "month-first"]

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_FIRST_SHORT_YEAR = 69  # as in POSIX, 69 is 1969 and 68 is 2068
_DAY = timedelta(days=1)
_YEAR, _NAME, _NTH = r"(?P<year>\d{4}|\d\d)", r"(?P<month>[a-z]{3,9})\.?", r"(?:st|nd|rd|th|\.)?"
_TIME = (
    r"(?:(?:,? |T)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]m)?)?"
)
_FORMS = [
    re.compile(r"(?:[a-z]{3,9},? )??" + form + _TIME, re.ASCII | re.IGNORECASE)  # after a weekday
    for form in (
        r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
        r"(?P<year>\d{4})[-/年](?P<month>\d\d?)月?",
        r"(?P<month>\d\d?)[-/](?P<year>\d{4})",
        rf"(?P<first>\d\d?)(?P<mark>[-/.])(?P<other>\d\d?)(?P=mark){_YEAR}",
        rf"(?P<day>\d\d?){_NTH}[- /]?{_NAME},?[- /]?{_YEAR}",
        rf"{_NAME}[- ](?P<day>\d\d?){_NTH},?[- ]{_YEAR}",
        rf"{_NAME}[- ](?P<year>\d{{4}})",
    )
]


def days(cell: str, order: DateOrder) -> float:
    """Returns the cell's date in days, or NaN. `order` matters only for a date such as 01/02/2024.

    A month alone stands for its first day. A time with a zone is taken in UTC.
    """
    try:
        moment = datetime.fromisoformat(cell)
    except ValueError:
        found = next(filter(None, (form.fullmatch(cell) for form in _FORMS)), None)
        return _days_of(found.groupdict(), order) if found else math.nan
    return (moment - (EPOCH.replace(tzinfo=UTC) if moment.tzinfo else EPOCH)) / _DAY


def _days_of(parts: dict[str, str], order: DateOrder) -> float:
    day, month, year = parts.get("day") or "1", parts.get("month", ""), int(parts["year"])
    if "first" in parts:
        day, month = parts["first"], parts["other"]
        if order == "month-first":
            day, month = month, day
    if len(parts["year"]) == 2:
        year += 1900 if year >= _FIRST_SHORT_YEAR else 2000
    named = (n for n, name in enumerate(_MONTHS, 1) if name.startswith(month.lower()))
    hour, minute = int(parts["hour"] or 0), int(parts["minute"] or 0)
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"].lower() == "pm")
    try:
        number = int(month) if month.isdigit() else next(named, 0)
        moment = EPOCH.replace(year, number, int(day), hour, minute)
    except ValueError:
        return math.nan
    return (moment - EPOCH + timedelta(seconds=float(parts["second"] or 0))) / _DAY


def is_date(cell: str) -> bool:
    return not (math.isnan(days(cell, "day-first")) and math.isnan(days(cell, "month-first")))
