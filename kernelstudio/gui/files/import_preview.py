"""The import dialog's two previews: the first rows of a table, and its points."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.layout_engine import TightLayoutEngine
from PySide6.QtGui import QColor, QFont, QShowEvent
from PySide6.QtWidgets import QSizePolicy

from kernelstudio.figures.drawing import table_sheet
from kernelstudio.figures.drawing.legend import Key, MarkerRow, RowLegend, Rows, in_rows
from kernelstudio.figures.drawing.plane_axes import add_points
from kernelstudio.figures.drawing.point_looks import PointLooks, class_key
from kernelstudio.figures.drawing.ticks import ticks
from kernelstudio.figures.setup.fonts import load_fallbacks
from kernelstudio.figures.theme import UNLABELLED, Style
from kernelstudio.formats.tables.column_kinds import FEW_VALUES
from kernelstudio.formats.tables.columns import Use
from kernelstudio.formats.tables.importing import Imported
from kernelstudio.formats.tables.table import Column, Table
from kernelstudio.gui.tools.painted_canvas import PaintedCanvas
from kernelstudio.gui.widgets.appearance import current_style
from kernelstudio.gui.widgets.column_table import ColumnModel, ColumnTable, Index, Role
from kernelstudio.gui.widgets.deferred import PAUSE_MS
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.kinds import NUMBER, ColumnType
from kernelstudio.learning.data.training_set import feature_columns
from kernelstudio.numerals import subscripted

ROWS_SHOWN = 50
_FIRST_COLUMNS, _LAST_COLUMNS = 16, 4  # of a wide table, whose cells would take seconds to measure
_NAME_LENGTH = 28  # characters; a longer name would squeeze the plot
_WIDEST_COLUMN = 220
_LEGEND_WIDTH = 205  # in points
_LEGEND_ROWS = 3
_SHORT_NAME_LENGTH = 14  # characters; two such names fit on a row of the legend
_COMPARED = 60  # features, among which the two to draw are chosen
_TICKS = 4  # along an axis of dates or of words
_PADDING = 0.4  # around the plot, as a share of the font's size


def shortened(name: str, length: int = _NAME_LENGTH) -> str:
    return name if len(name) <= length else name[: length - 1] + "…"


def column_name(column: Column) -> str:
    return shortened(column.name) or tr("Column {number}").format(number=column.number)


class _MarkedCells(ColumnModel):
    """The cells of the preview, with the used columns tinted and the skipped rows struck out."""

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
    """A table of the file's first rows, numbered by their line in the file."""

    cells: _MarkedCells

    def __init__(self) -> None:
        super().__init__(tr("The first rows of the file"), _MarkedCells)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setShowGrid(True)
        self.setAlternatingRowColors(False)
        self.horizontalHeader().setMaximumSectionSize(_WIDEST_COLUMN)
        self.horizontalHeader().setMinimumSectionSize(72)

    def show_rows(
        self, table: Table | None, uses: Mapping[Column, Use], skipped: Collection[int]
    ) -> None:
        columns, lines = (table.columns, table.lines[:ROWS_SHOWN]) if table else ((), ())
        if len(columns) > _FIRST_COLUMNS + _LAST_COLUMNS:
            gap = Column("…", None, None, ["…"] * len(lines), None)
            columns = (*columns[:_FIRST_COLUMNS], gap, *columns[-_LAST_COLUMNS:])
        used = {column for column, use in uses.items() if use.role != "unused"}
        self.cells.chosen = {place for place, column in enumerate(columns) if column in used}
        self.cells.skipped = set(lines).intersection(skipped)
        shown = [
            table_sheet.NumberColumn.of_words(column_name(column), column.cells[:ROWS_SHOWN])
            for column in columns
        ]
        keys = np.array(lines, dtype=np.intp) - 1
        self.show_columns(keys, [column._replace(align="right") for column in shown])
        if self.isVisible():
            self.resizeColumnsToContents()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.resizeColumnsToContents()


class ScatterPreview(PaintedCanvas):
    def __init__(self) -> None:
        super().__init__(tr("A scatter plot of the chosen columns"))
        self.places: Floats = np.empty((0, 2))  # of the points that were drawn last
        self.setMinimumSize(240, 160)
        self.setMaximumHeight(300)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_points(self, imported: Imported | None) -> None:
        def paint(figure: Figure, style: Style) -> None:
            self.places = _plot(figure, imported, style) if imported else self.places[:0]

        self.paint(paint, 0 if self.isVisible() else PAUSE_MS)  # the dialog paints itself first


def _plot(figure: Figure, imported: Imported, style: Style) -> Floats:
    """Plots two features, or one and the value to predict, and returns the points' places.

    Numbers that vary are preferred.
    """
    dataset, task, axes = imported.dataset, imported.task, figure.add_subplot()
    features, target = feature_columns(dataset, task), task.target_column(dataset)
    if len(features) > 2:
        features = sorted(features[:_COMPARED], key=lambda at: _dullness(dataset, at))
    shown = features[:2] if target is None else [features[0], target]
    names = [shortened(subscripted(dataset.feature_names[column])) for column in shown]
    words = (word for column in shown for word in dataset.types[column].words)
    load_fallbacks([*names, *words, *dataset.class_names])
    axes.set_facecolor(style.paper)
    axes.spines[:].set_color(style.rule)
    axes.tick_params(color=style.rule, labelcolor=style.muted, labelsize=style.font_size)
    axes.set_xlabel(names[0], **style.text())
    axes.set_ylabel(names[-1], **style.text())
    axes.yaxis.set_visible(len(shown) == 2)
    places = np.pad(dataset.points[:, shown], ((0, 0), (0, 2 - len(shown))))
    drawn = _scatter(axes, dataset, places, style)
    for axis, column in zip((axes.xaxis, axes.yaxis), shown, strict=False):
        _label_ticks(axis, dataset.types[column])
    for _ in range(2):  # the first layout may change the ticks
        TightLayoutEngine(pad=_PADDING).execute(figure)
    return drawn


def _scatter(axes: Axes, dataset: Dataset, places: Floats, style: Style) -> Floats:
    """Draws the rows that have both values, and returns their places."""
    is_drawn = ~np.isnan(places).any(axis=1)
    classes = np.full(len(dataset), UNLABELLED) if dataset.classes is None else dataset.classes
    add_points(axes, places[is_drawn], PointLooks(style, classes[is_drawn]))
    axes.autoscale_view()
    if dataset.classes is not None:
        RowLegend(axes, _legend_rows(dataset, style), style, (0.5, 1))
    return np.asarray(places[is_drawn])


def _legend_rows(dataset: Dataset, style: Style) -> Rows:
    """Returns the legend. If room is short, it cuts the names, and then counts the last classes."""
    counted = list(zip(dataset.shown_class_names, dataset.class_counts, strict=True))
    for length in (_NAME_LENGTH, _SHORT_NAME_LENGTH):
        names = (f"{shortened(name, length)} ({count:,})" for name, count in counted)
        keys = [class_key(style, index, name) for index, name in enumerate(names)]
        rows = in_rows(keys, 0.9 * style.font_size, _LEGEND_WIDTH)
        if len(rows) <= _LEGEND_ROWS:
            return rows
    kept = rows[: _LEGEND_ROWS - 1]
    more = tr("and {count:,} more classes").format(count=len(keys) - sum(map(len, kept)))
    return (*kept, (Key(MarkerRow(()), more),))


def _dullness(dataset: Dataset, column: int) -> tuple[bool, bool]:
    """Returns a sort key that puts constant columns, and columns with few values, last."""
    count = len(np.unique(dataset.points[:, column]))
    return count < 2, count <= FEW_VALUES or dataset.types[column].has_words


def _label_ticks(axis: Axis, kind: ColumnType) -> None:
    """Labels an axis of dates or categories in the same way as the views do."""
    if kind != NUMBER:
        low, high = axis.get_view_interval()
        marks = ticks(low, high, (high - low) / _TICKS, kind)
        labels = [shortened(text, 12) for _, text in marks]
        axis.set_ticks([place for place, _ in marks], labels, parse_math=False)
