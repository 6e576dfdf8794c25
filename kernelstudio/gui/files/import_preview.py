"""The import dialog's two previews: the first rows of a table, and its points."""

from collections.abc import Collection
from typing import Any

import numpy as np
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtGui import QColor, QFont

from kernelstudio.figures.drawing import table_sheet
from kernelstudio.figures.drawing.legend import SAMPLE_COUNT, Key, RowLegend, in_rows
from kernelstudio.figures.drawing.pen import Marker
from kernelstudio.figures.setup.fonts import load_fallbacks
from kernelstudio.figures.theme import UNLABELLED
from kernelstudio.formats.tables.importing import Imported
from kernelstudio.formats.tables.table import Column, Table
from kernelstudio.gui.widgets.appearance import current_style
from kernelstudio.gui.widgets.column_table import ColumnModel, ColumnTable, Index, Role
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.training_set import feature_columns, target_column
from kernelstudio.numerals import subscripted

ROWS_SHOWN = 50
_FIRST_COLUMNS, _LAST_COLUMNS = 16, 4  # of a wide table, whose cells would take seconds to measure
_NAME_LENGTH = 28  # characters; a longer name would squeeze the plot
_WIDEST_COLUMN = 220
_LEGEND_WIDTH = 300  # in points
_LEGEND_ROWS = 4


def shortened(name: str, length: int = _NAME_LENGTH) -> str:
    return name if len(name) <= length else name[: length - 1] + "…"


def column_name(column: Column) -> str:
    return shortened(column.name) or tr("Column {number}").format(number=column.number)


class _MarkedCells(ColumnModel):
    """Chosen columns are tinted, and skipped rows struck out."""

    chosen: Collection[int] = ()
    skipped: Collection[int] = ()

    def data(self, index: Index, role: int = 0) -> Any:
        style, is_chosen = current_style(), index.column() in self.chosen
        is_skipped = self.key_at(index.row()) + 1 in self.skipped
        if role == Role.ForegroundRole:
            return QColor(style.alert if is_skipped else style.ink if is_chosen else style.muted)
        if role == Role.BackgroundRole and is_chosen:
            tint = QColor(style.accent)
            tint.setAlphaF(0.1)
            return tint
        if role == Role.FontRole and is_skipped:
            struck = QFont()
            struck.setStrikeOut(True)
            return struck
        return super().data(index, role)


class RowsPreview(ColumnTable):
    """Rows go by their line in the file."""

    cells: _MarkedCells

    def __init__(self) -> None:
        super().__init__(tr("The first rows of the file"), _MarkedCells)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setShowGrid(True)
        self.setAlternatingRowColors(False)
        self.horizontalHeader().setMaximumSectionSize(_WIDEST_COLUMN)
        self.horizontalHeader().setMinimumSectionSize(72)

    def show_rows(
        self, table: Table | None, chosen: Collection[Column], skipped: Collection[int]
    ) -> None:
        columns, lines = (table.columns, table.lines[:ROWS_SHOWN]) if table else ((), ())
        if len(columns) > _FIRST_COLUMNS + _LAST_COLUMNS:
            gap = Column("…", None, None, ["…"] * len(lines), None)
            columns = (*columns[:_FIRST_COLUMNS], gap, *columns[-_LAST_COLUMNS:])
        self.cells.chosen = {place for place, column in enumerate(columns) if column in chosen}
        self.cells.skipped = set(lines).intersection(skipped)
        shown = [
            table_sheet.NumberColumn.of_words(column_name(column), column.cells[:ROWS_SHOWN])
            for column in columns
        ]
        keys = np.array(lines, dtype=np.intp) - 1
        self.show_columns(keys, [column._replace(align="right") for column in shown])
        self.resizeColumnsToContents()


class ScatterPreview(FigureCanvasQTAgg):
    def __init__(self) -> None:
        super().__init__(Figure(dpi=96, layout="constrained", facecolor=current_style().paper))
        self.setAccessibleName(tr("A scatter plot of the chosen columns"))
        self.setMinimumSize(440, 240)
        self.axes = self.figure.add_subplot()

    def show_points(self, imported: Imported | None) -> None:
        """The first two features that vary; or the first, and the value to predict."""
        style, axes = current_style(), self.axes
        axes.clear()
        axes.set_visible(imported is not None)
        if imported is not None:
            dataset, task = imported.dataset, imported.task
            features, target = feature_columns(dataset, task), target_column(dataset, task)
            if len(features) > 2:
                is_constant = np.ptp(dataset.points, axis=0) == 0
                features.sort(key=is_constant.item)
            shown = features[:2] if target is None else [features[0], target]
            names = [shortened(subscripted(dataset.feature_names[column])) for column in shown]
            load_fallbacks([*names, *dataset.class_names])
            axes.set_facecolor(style.paper)
            axes.spines[:].set_color(style.rule)
            axes.tick_params(color=style.rule, labelcolor=style.muted, labelsize=style.font_size)
            axes.set_xlabel(names[0], **style.text())
            axes.set_ylabel(names[-1], **style.text())
            axes.yaxis.set_visible(len(shown) == 2)
            self._scatter(dataset, np.pad(dataset.points[:, shown], ((0, 0), (0, 2 - len(shown)))))
        self.draw_idle()

    def _scatter(self, dataset: Dataset, places: Floats) -> None:
        style, keys = current_style(), []
        if dataset.classes is None:
            self.axes.plot(*places.T, **style.class_points(UNLABELLED, len(dataset)))
            return
        for index, name in enumerate(dataset.shown_class_names):
            points = places[dataset.classes == index]
            self.axes.plot(*points.T, **style.class_points(index, len(dataset)))
            marker = Marker.of(style.class_points(index, SAMPLE_COUNT))
            keys.append(Key(marker, f"{shortened(name)} ({len(points):,})"))
        rows = in_rows(keys, 0.9 * style.font_size, _LEGEND_WIDTH)
        RowLegend(self.axes, rows[:_LEGEND_ROWS], style, (0.5, 1))
