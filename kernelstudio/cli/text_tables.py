"""Numbers and tables, laid out for a terminal."""

import math
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from kernelstudio.cli.spelling import as_printed
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.data.dataset import Dataset, numbered_features
from kernelstudio.learning.data.training_set import feature_columns
from kernelstudio.learning.tasks import Task
from kernelstudio.numerals import short

DIGITS = 6  # the optimality conditions are verified to about this many
FEATURES_SHOWN = 4  # with more, a table of points leaves out their coordinates
_ROWS_SHOWN = 20  # about a screenful; --json has them all


def point_table(
    dataset: Dataset, task: Task, rows: Indices, columns: Mapping[str, Sequence[str]]
) -> list[str]:
    """The first of these rows, by name or by number from 1, with a cell of each column."""
    shown, features = rows[:_ROWS_SHOWN], feature_columns(dataset, task)
    table = {tr("row") if dataset.row_names else tr("point"): [*map(dataset.row_name, shown)]}
    if len(features) <= FEATURES_SHOWN:
        for name, column in zip(numbered_features(len(features)), features, strict=True):
            table[name] = cells(dataset.points[shown, column])
    if (target := task.target_column(dataset)) is not None:
        table[tr("value")] = cells(dataset.points[shown, target])
    table |= {name: list(column[:_ROWS_SHOWN]) for name, column in columns.items()}
    has_classes = dataset.classes is not None and target is None
    if dataset.classes is not None and has_classes:
        table[tr("class")] = [dataset.shown_class_names[place] for place in dataset.classes[shown]]
    lines = aligned([list(table), *zip(*table.values(), strict=True)], ends_in_name=has_classes)
    if (more := len(rows) - _ROWS_SHOWN) > 0:
        lines.append("  " + tr("… and {count:,} more. Give --json for all.").format(count=more))
    return lines


def cells(values: Iterable[float]) -> list[str]:
    return ["–" if math.isnan(value) else short(value, DIGITS) for value in values]


def numbers(values: Iterable[float]) -> str:
    return ", ".join(cells(values))


def aligned(rows: Sequence[Sequence[str]], *, ends_in_name: bool = False) -> list[str]:
    """To the right. A name in the last column may be of any width, and stands to the left."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    if ends_in_name:
        widths[-1] = 0
    return ["  ".join(["", *map(_padded, row, widths)]) for row in rows]


def _padded(text: str, width: int) -> str:
    return " " * (width - _width(text)) + text


def _width(text: str) -> int:
    """In a terminal's cells, of which a Chinese character takes two."""
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in as_printed(text))
