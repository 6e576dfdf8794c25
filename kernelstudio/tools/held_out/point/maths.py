"""Tells whether a table's columns are the pixels of a square image."""

import math
from functools import lru_cache

import numpy as np

from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.tasks import Task

SMALLEST_SIDE = 6
_SAMPLE = 300  # rows, which are enough to measure a correlation
_CLEAR = 0.15  # a difference between two mean correlations that chance does not give


@lru_cache(maxsize=1)
def pixel_columns(dataset: Dataset, task: Task) -> Indices | None:
    """Returns the columns arranged as a square image, or None if they do not look like one.

    A square number of columns is not enough. In an image, a pixel is more like the one below it
    than like the one that is half a line further on.
    """
    numbers = [at for at, each in enumerate(dataset.types) if not each.has_words]
    columns = np.array([at for at in numbers if at != task.target_column(dataset)], dtype=np.intp)
    side = math.isqrt(len(columns))
    if side < SMALLEST_SIDE or side**2 != len(columns) or len(dataset) < 3:
        return None
    sample = np.nan_to_num(dataset.points[:: math.ceil(len(dataset) / _SAMPLE), columns])
    is_image = _correlation(sample, side) > max(_correlation(sample, side // 2), 0) + _CLEAR
    return columns.reshape(side, side) if is_image else None


def _correlation(sample: Floats, apart: int) -> float:
    """Returns the mean correlation of the pairs of columns that vary and are this far apart."""
    spread = sample.std(axis=0)
    scores = (sample - sample.mean(axis=0)) / np.where(spread > 0, spread, 1)
    pairs = np.count_nonzero(spread[apart:] * spread[:-apart])
    return float((scores[:, apart:] * scores[:, :-apart]).mean(axis=0).sum() / max(pairs, 1))
