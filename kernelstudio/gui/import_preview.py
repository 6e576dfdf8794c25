"""The import dialog's two previews: the first rows of a table, and its points."""

from collections.abc import Collection

import numpy as np
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem

from kernelstudio.formats.table import Column, Table
from kernelstudio.gui.appearance import current_style
from kernelstudio.i18n import tr
from kernelstudio.learning.dataset import Dataset

ROWS_SHOWN = 50
_NAME_LENGTH = 28  # characters; a longer name would squeeze the plot
_WIDEST_COLUMN = 220
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def shortened(name: str) -> str:
    return name if len(name) <= _NAME_LENGTH else name[: _NAME_LENGTH - 1] + "…"


def column_name(column: Column) -> str:
    return shortened(column.name) or tr("Column {number}").format(number=column.number)


class RowsPreview(QTableWidget):
    """Rows go by their line in the file. Chosen columns are tinted, and skipped rows struck out."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("The first rows of the file"))
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.horizontalHeader().setMaximumSectionSize(_WIDEST_COLUMN)
        self.horizontalHeader().setMinimumSectionSize(72)
        self.horizontalHeader().setDefaultAlignment(_RIGHT)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)

    def show_rows(
        self, table: Table | None, chosen: Collection[Column], skipped: Collection[int]
    ) -> None:
        columns, lines = (table.columns, table.lines[:ROWS_SHOWN]) if table else ((), ())
        self.setColumnCount(len(columns))
        self.setRowCount(len(lines))
        self.setVerticalHeaderLabels([str(line) for line in lines])
        self.setHorizontalHeaderLabels([column_name(column) for column in columns])
        style = current_style()
        tint = QColor(style.accent)
        tint.setAlphaF(0.1)
        struck = self.font()
        struck.setStrikeOut(True)
        for position, column in enumerate(columns):
            for row, line in enumerate(lines):
                item = QTableWidgetItem(column.cells[row])
                item.setTextAlignment(_RIGHT)
                item.setForeground(QColor(style.ink if column in chosen else style.muted))
                if column in chosen:
                    item.setBackground(tint)
                if line in skipped:
                    item.setForeground(QColor(style.alert))
                    item.setFont(struck)
                self.setItem(row, position, item)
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
            axes.set_xlabel(shortened(dataset.axis_names[0]), **style.text())
            axes.set_ylabel(shortened(dataset.axis_names[1]), **style.text())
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
