"""Lays out numbers and tables for a terminal."""

import math
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from kernelstudio.cli.spelling import as_printed
from kernelstudio.formats.tables.choices import quoted
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import EPSILON, Floats, Indices
from kernelstudio.learning.data.dataset import Dataset, numbered_features
from kernelstudio.learning.data.kinds import ColumnType, Kind
from kernelstudio.learning.data.training_set import feature_columns
from kernelstudio.learning.tasks import Task
from kernelstudio.numerals import short
from kernelstudio.study import Study

DIGITS = 6  # the optimality conditions are verified to about this many
FEATURES_SHOWN = 4  # with more, a table of points leaves out their coordinates
EIGENVALUES_SHOWN = 8
_ROWS_SHOWN = 20  # about a screenful; --json has them all


def point_table(
    dataset: Dataset, task: Task, rows: Indices, columns: Mapping[str, Sequence[str]]
) -> list[str]:
    """Returns a table of the first of these rows, with their features and the given columns."""
    shown, features = rows[:_ROWS_SHOWN], feature_columns(dataset, task)
    table = {tr("row") if dataset.row_names else tr("point"): [*map(dataset.row_name, shown)]}
    table |= feature_cells(dataset, features, dataset.points[shown], dataset.types)
    if (target := task.target_column(dataset)) is not None:
        table["y"] = cells(dataset.points[shown, target])
    table |= {name: list(column[:_ROWS_SHOWN]) for name, column in columns.items()}
    has_classes = dataset.classes is not None and target is None
    if dataset.classes is not None and has_classes:
        table[tr("class")] = [dataset.shown_class_names[place] for place in dataset.classes[shown]]
    lines = aligned([list(table), *zip(*table.values(), strict=True)], ends_in_name=has_classes)
    if (more := len(rows) - _ROWS_SHOWN) > 0:
        lines.append(
            "  " + tr("… and {count:,} more. Add --json to see them all.").format(count=more)
        )
    return lines


def feature_cells(
    dataset: Dataset, features: list[int], points: Floats, types: Sequence[ColumnType]
) -> dict[str, list[str]]:
    """Returns the cells of each feature by its heading, or nothing if there are many features.

    If all features are numbers, they are headed x1, x2 and so on, as in w and in a formula.
    """
    if len(features) > FEATURES_SHOWN:
        return {}
    if dataset.is_numeric:
        return dict(
            zip(numbered_features(len(features)), map(cells, points[:, features].T), strict=True)
        )
    return {
        quoted(dataset.feature_names[at]): cells(points[:, at])
        if types[at].kind is Kind.NUMBER
        else [types[at].text(value) or "–" for value in points[:, at].tolist()]
        for at in features
    }


def cells(values: Iterable[float]) -> list[str]:
    return ["–" if math.isnan(value) else short(value, DIGITS) for value in values]


def numbers(values: Iterable[float]) -> str:
    return ", ".join(cells(values))


def aligned(
    rows: Sequence[Sequence[str]], *, ends_in_name: bool = False, is_text: bool = False
) -> list[str]:
    """Aligns the columns to the right, or to the left if `is_text`.

    With `ends_in_name`, the last column is aligned to the left.
    """
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    if ends_in_name:
        widths[-1] = 0

    def padded(text: str, width: int) -> str:
        padding = " " * (width - _width(text))
        return text + padding if is_text else padding + text

    return ["  ".join(["", *map(padded, row, widths)]).rstrip() for row in rows]


def _width(text: str) -> int:
    """Returns the text's width in a terminal, where a Chinese character takes two cells."""
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in as_printed(text))


def without_rounding(values: Floats) -> Floats:
    """Replaces with 0 the values that are only rounding errors.

    The N values were computed together, so each is accurate to N·ε times the largest.
    """
    sizes = np.abs(values)
    return np.where(sizes > len(values) * EPSILON * sizes.max(initial=0), values, 0.0)


def weighted_points(study: Study, rows: Indices, heading: str, values: Floats) -> list[str]:
    used = np.flatnonzero(without_rounding(values))
    columns = {heading: cells(values[used])}
    return point_table(study.dataset, study.settings.task, rows[used], columns)
