"""Matches rows to predict, which have their own columns, to a dataset's columns by name."""

from functools import lru_cache

import numpy as np

from kernelstudio.learning.data.dataset import Dataset


@lru_cache(maxsize=4)  # a slider makes a new study for every frame, with the same rows
def in_columns_of(rows: Dataset, dataset: Dataset) -> Dataset:
    """Returns `rows` with the dataset's columns. A column that they lack has only missing values.

    Each word gets the same code as in the dataset. Words that the dataset lacks get the next codes.
    """
    points, types = np.full((len(rows), dataset.dimension), np.nan), list(dataset.types)
    unmatched: dict[str, list[int]] = {}
    for at, name in enumerate(rows.feature_names):
        unmatched.setdefault(name, []).append(at)
    for column, name in enumerate(dataset.feature_names):
        if not unmatched.get(name):
            continue
        at, kind = unmatched[name].pop(0), types[column]
        own, values = rows.types[at], rows.points[:, at]
        if kind.has_words and own.has_words:
            places = {word: n for n, word in enumerate(dict.fromkeys((*kind.words, *own.words)))}
            numbers = np.array([*(places[word] for word in own.words), np.nan])
            points[:, column] = numbers[np.nan_to_num(values, nan=-1).astype(np.intp)]
            types[column] = kind._replace(words=tuple(places))
        elif kind == own:
            points[:, column] = values
    names = dataset.feature_names
    return Dataset(
        points, None, feature_names=names, row_names=rows.row_names, column_types=tuple(types)
    )
