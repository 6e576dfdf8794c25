"""The import dialog's two previews: the first rows of a table, and its points."""

from collections.abc import Collection
from typing import Any

import numpy as np
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtGui import QColor, QFont

from kernelstudio.figures.tools import table_sheet
from kernelstudio.formats.tables.table import Column, Table
from kernelstudio.gui.shell.appearance import current_style
from kernelstudio.gui.widgets.column_table import ColumnModel, ColumnTable, Index, Role
from kernelstudio.i18n import tr
from kernelstudio.learning.data.dataset import Dataset

ROWS_SHOWN = 50
_NAME_LENGTH = 28  # characters; a longer name would squeeze the plot
_WIDEST_COLUMN = 220


def shortened(name: str) -> str:
    return name if len(name) <= _NAME_LENGTH else name[: _NAME_LENGTH - 1] + "…"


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
        self.setMinimumSize(360, 240)
        self.axes = self.figure.add_subplot()

    def show_points(self, dataset: Dataset | None) -> None:
        style, axes = current_style(), self.axes
        axes.clear()
        axes.set_visible(dataset is not None)
        if dataset is not None:
            axes.set_facecolor(style.paper)
            axes.spines[:].set_color(style.rule)
            axes.tick_params(color=style.rule, labelcolor=style.muted, labelsize=style.font_size)
            axes.set_xlabel(shortened(dataset.feature_names[0]), **style.text())
            axes.set_ylabel(shortened(dataset.feature_names[1]), **style.text())
            self._scatter(dataset)
        self.draw_idle()

    def _scatter(self, dataset: Dataset) -> None:
        style, handles, names = current_style(), [], []
        for label in (1, -1):
            points = dataset.points[np.equal(dataset.labels, label)]
            handles += self.axes.plot(*points.T, **style.points(label, len(dataset)))
            names.append(f"{shortened(dataset.class_name(label))} ({len(points):,})")
        # The names are set afterwards, as a legend drops one that begins with an underscore.
        legend = self.axes.legend(
            handles,
            ["+", "−"],
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=2,
            frameon=False,
            borderaxespad=0.1,
            handletextpad=0.1,
            markerscale=style.marker_size / style.point_size(len(dataset)),
        )
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set(text=name, **style.text())
