"""Applies what a user types into one cell of the table."""

import math
from dataclasses import replace
from datetime import datetime, timedelta

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.kinds import EPOCH, Kind
from kernelstudio.numerals import typed_number
from kernelstudio.study import Study


def number_in(text: str) -> float:
    if (number := typed_number(text)) is None:
        raise InputError(tr("“{text}” is not a number.").format(text=text))
    return number


def with_cell(study: Study, row: int, text: str, *, column: int) -> Dataset:
    """Returns the dataset with one cell changed to `text`.

    In a table, empty text makes the value missing. A new word is added to the column's words.
    """
    dataset, text = study.dataset, " ".join(text.split())
    types, points = list(dataset.types), dataset.points.copy()
    kind = types[column]
    if text == kind.text(points[row, column]):
        return dataset
    if not text and (study.is_table or not dataset.is_numeric):
        if column == study.settings.task.target_column(dataset):
            raise InputError(tr("The value to predict cannot be left empty."))
        value = math.nan
    elif kind.has_words:
        alike = [word for word in kind.words if word.casefold() == text.casefold()]
        if alike and kind.kind is Kind.CATEGORY and text not in alike:
            text = alike[0]
        types[column] = kind._replace(words=tuple(dict.fromkeys((*kind.words, text))))
        value = types[column].words.index(text)
    else:
        value = _days_in(text) if kind.kind is Kind.DATE else number_in(text)
    points[row, column] = value
    return replace(dataset, points=points, column_types=tuple(types))


def _days_in(text: str) -> float:
    try:
        return (datetime.fromisoformat(text).replace(tzinfo=None) - EPOCH) / timedelta(days=1)
    except ValueError:
        message = tr("“{text}” is not a date. Type the year, month and day, as in 2024-01-31.")
        raise InputError(message.format(text=text)) from None
