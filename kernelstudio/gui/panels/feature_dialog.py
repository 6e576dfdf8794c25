"""The dialog that chooses the columns that the model trains on."""

from collections.abc import Iterable
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from kernelstudio.commands.model_changes import with_features
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.labels import plain_label, without_icons
from kernelstudio.i18n import tr, trn
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.kinds import KIND_TITLES, Kind
from kernelstudio.learning.data.training_set import feature_columns
from kernelstudio.study import Study

Button, State = QDialogButtonBox.StandardButton, Qt.CheckState


def feature_count(study: Study, ticked: int) -> str:
    has_target = study.settings.task.target_column(study.dataset) is not None
    count = study.dataset.dimension - len(study.dataset.text_columns) - has_target
    return tr("Features used: {ticked:,} of {count:,}").format(ticked=ticked, count=count)


def _described(dataset: Dataset, column: int) -> str:
    """Returns a column's name.

    In a mixed table, it adds the type and the count of missing values.
    """
    name, kind = dataset.feature_names[column], dataset.types[column]
    if dataset.is_numeric:
        return name
    facts = [tr(KIND_TITLES[kind.kind])]
    if kind.kind is Kind.TEXT:
        facts = [tr("text, which cannot be a feature")]
    elif gaps := int(np.isnan(dataset.points[:, column]).sum()):
        facts.append(
            trn("{count:,} missing value", "{count:,} missing values", gaps).format(count=gaps)
        )
    return f"{name}  —  {', '.join(facts)}"


class FeatureDialog(QDialog):
    """A list of columns to tick. OK applies all the changes as one solve and one undo step."""

    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        super().__init__(parent)
        self._bench = bench
        self.setWindowTitle(tr("Choose the features"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.search = QLineEdit(placeholderText=tr("Find a column"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Find a column"))
        self.list = QListWidget()
        self.list.setUniformItemSizes(True)
        self.list.setAccessibleName(tr("Features"))
        self.tick_all = QPushButton(tr("Tick all shown"), autoDefault=False)
        self.untick_all = QPushButton(tr("Untick all shown"), autoDefault=False)
        self.count = plain_label(muted=True, wraps=False)
        self.buttons = QDialogButtonBox(Button.Ok | Button.Cancel)
        without_icons(self.buttons)
        self._ticked = set(feature_columns(bench.study.dataset, bench.study.settings.task))
        self._items = self._list_columns()
        self._lay_out()

        self.search.textChanged.connect(self._filter)
        self.list.itemChanged.connect(lambda item: self._note([item]))
        self.tick_all.clicked.connect(partial(self._tick_listed, State.Checked))
        self.untick_all.clicked.connect(partial(self._tick_listed, State.Unchecked))
        self.buttons.accepted.connect(self._apply)
        self.buttons.rejected.connect(self.reject)
        self._show_count()

    def _list_columns(self) -> dict[int, QListWidgetItem]:
        dataset, task = self._bench.study.dataset, self._bench.study.settings.task
        target, items = task.target_column(dataset), {}
        for column in range(dataset.dimension):
            if column != target:
                item = QListWidgetItem(_described(dataset, column), self.list)
                item.setCheckState(State.Checked if column in self._ticked else State.Unchecked)
                item.setData(Qt.ItemDataRole.UserRole, column)
                if dataset.types[column].kind is Kind.TEXT:
                    item.setFlags(Qt.ItemFlag.NoItemFlags)
                else:
                    items[column] = item
        return items

    def _lay_out(self) -> None:
        ticks, foot, column = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        ticks.addWidget(self.tick_all)
        ticks.addWidget(self.untick_all)
        foot.addWidget(self.count, 1)
        foot.addWidget(self.buttons)
        column.addWidget(self.search)
        column.addWidget(self.list)
        column.addLayout(ticks)
        column.addLayout(foot)
        self.resize(400, 460)

    def _note(self, items: Iterable[QListWidgetItem]) -> None:
        """Records these items' ticks. Reading every tick of a wide table would be slow."""
        for item in items:
            column = item.data(Qt.ItemDataRole.UserRole)
            if item.checkState() == State.Checked:
                self._ticked.add(column)
            else:
                self._ticked.discard(column)
        self._show_count()

    def _filter(self, text: str) -> None:
        for item in map(self.list.item, range(self.list.count())):
            item.setHidden(text.strip().casefold() not in item.text().casefold())

    def _tick_listed(self, state: Qt.CheckState) -> None:
        listed = [item for item in self._items.values() if not item.isHidden()]
        with QSignalBlocker(self.list):
            for item in listed:
                item.setCheckState(state)
        self._note(listed)

    def _show_count(self) -> None:
        ticked = len(self._ticked)
        self.count.setText(feature_count(self._bench.study, ticked))
        self.buttons.button(Button.Ok).setEnabled(ticked > 0)

    def _apply(self) -> None:
        change = partial(with_features, columns=sorted(self._ticked))
        if self._bench.edit(tr("Choose the features"), change):
            self.accept()
