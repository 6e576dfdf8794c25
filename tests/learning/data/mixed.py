"""Random tables with words, dates and missing values, and scikit-learn's pipeline for them."""

from dataclasses import replace

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.kinds import NUMBER, ColumnType, Kind
from kernelstudio.learning.data.training_set import with_feature_columns
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study

TYPES = {
    "age": NUMBER,
    "sex": ColumnType(Kind.CATEGORY, ("female", "male")),
    "port": ColumnType(Kind.CATEGORY, ("S", "C", "Q", "rare")),
    "name": ColumnType(Kind.TEXT, ("Ann", "Bo", "Cy")),
    "day": ColumnType(Kind.DATE),
    "fare": NUMBER,
}


def mixed(seed=0, count=60):
    """Returns a random table of mixed columns.

    The word "rare" is in one row only, and only the fare has no missing values.
    """
    random = np.random.default_rng(seed)
    points = np.column_stack(
        [
            random.normal(30, 12, count),
            *(random.integers(0, words, count) for words in (2, 3, 3)),
            random.integers(18_000, 18_400, count),
            random.exponential(30, count),
        ]
    )
    classes = points[:, 0] / 12 + 2 * points[:, 1] + (points[:, 2] == 1) + random.normal(size=count)
    points[:, :5][random.random((count, 5)) < 0.15] = np.nan
    points[0, 2] = 3
    return Dataset(
        points,
        classes > np.median(classes),
        ("no", "yes"),
        tuple(TYPES),
        column_types=tuple(TYPES.values()),
        label_name="survived",
    )


def mixed_studies(count=40):
    """Yields studies with every feature, a category on an axis, or two inputs that lack values."""
    dataset = replace(mixed(count=count), is_test=np.arange(count) % 7 == 0)
    for model, columns in (
        ("soft", [0, 1, 2, 4, 5]),
        ("soft", [2, 0]),
        ("soft", [0, 1]),
        ("svr", [2]),
        ("one-class", [4, 2]),
    ):
        settings = Settings(model, standardise=True)
        yield Study(with_feature_columns(dataset, settings.task, columns), settings)


def as_objects(dataset):
    """Returns the table for scikit-learn, with words as strings and NaN for a missing value."""
    table = dataset.points.astype(object)
    for column, kind in enumerate(dataset.types):
        if kind.has_words:
            table[:, column] = [np.nan if cell is None else cell for cell in dataset.cells(column)]
    return table


def usual_preparation(dataset, columns, standardise=True):
    def steps(column):
        if dataset.types[column].has_words:
            encoder = OneHotEncoder(drop="if_binary", handle_unknown="ignore")
            return make_pipeline(SimpleImputer(strategy="most_frequent"), encoder)
        return make_pipeline(SimpleImputer(strategy="median"), *[StandardScaler()] * standardise)

    return make_column_transformer(*((steps(c), [c]) for c in columns), sparse_threshold=0)
