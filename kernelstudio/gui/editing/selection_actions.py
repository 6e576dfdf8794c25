"""The actions on the selected points."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from kernelstudio.commands.cell_changes import number_in
from kernelstudio.errors import InputError
from kernelstudio.gui.canvases.original_canvas import OriginalCanvas
from kernelstudio.gui.state.class_order import listed_classes
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.actions import action, list_entries
from kernelstudio.gui.widgets.icons import class_icon
from kernelstudio.gui.widgets.labels import literal, shortened
from kernelstudio.gui.widgets.prompts import ask_text
from kernelstudio.i18n import tr, trn
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.numerals import exact


class SelectionActions(QObject):
    def __init__(self, bench: Workbench, canvas: OriginalCanvas, window: QWidget) -> None:
        super().__init__(window)
        self._bench, self._canvas, self._window = bench, canvas, window
        self.select_all = action(
            self, tr("Select all"), self._select_all, keys=QKeySequence.StandardKey.SelectAll,
            picture="square-dashed",
        )  # fmt: skip
        self.flip = action(
            self, tr("Switch to the other class"), self._flip, keys="F", picture="repeat-2"
        )
        self.classes = QMenu(tr("Set the class"), window)
        self.classes.aboutToShow.connect(self._list_classes)
        self.weigh = action(self, tr("Set the weight…"), self._weigh)
        self.hold_out = action(self, tr("Use as test points"), partial(self._hold_out, True))
        self.train_on = action(self, tr("Use as training points"), partial(self._hold_out, False))
        self.delete = action(self, tr("Delete"), self._delete, picture="trash-2")
        self.delete.setShortcuts([QKeySequence("Del"), QKeySequence("Backspace")])
        self.changes = [
            *(self.flip, self.classes.menuAction(), self.weigh),
            *(self.hold_out, self.train_on, self.delete),
        ]
        bench.study_changed.connect(self._follow)
        bench.selection_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        study, has_selection = self._bench.study, len(self._bench.selection) > 0
        classes = len(listed_classes(study))
        applies = {
            self.flip: classes > 0,
            self.classes.menuAction(): classes > 0,
            self.train_on: study.dataset.is_test is not None,
        }
        self.select_all.setEnabled(len(study.dataset) > 0)
        self.flip.setText(
            tr("Switch to the next class") if classes > 2 else tr("Switch to the other class")
        )
        for change in self.changes:
            change.setEnabled(has_selection and applies.get(change, True))

    def _list_classes(self) -> None:
        study = self._bench.study
        for old in self.classes.findChildren(QActionGroup):
            old.deleteLater()
        group = QActionGroup(self.classes)
        for index in listed_classes(study):
            name = literal(shortened(study.dataset.shown_class_names[index]))
            give = action(group, name, partial(self._give, tr("Set the class"), classes=index))
            give.setIcon(class_icon(index))
        list_entries(self.classes, group.actions())

    def _select_all(self) -> None:
        self._bench.select(range(len(self._bench.study.dataset)))

    def _change(self, name: str, change: Callable[[Dataset, Indices], Dataset]) -> None:
        self._canvas.end_gesture()
        rows = self._bench.selection
        self._bench.edit(name, lambda study: study.with_dataset(change(study.dataset, rows)))

    def _give(self, name: str, **entries: float) -> None:
        self._change(name, lambda dataset, rows: dataset.assigned(rows, **entries))

    def _flip(self) -> None:
        self._change(
            trn(
                "Switch the point's class", "Switch the points' classes", len(self._bench.selection)
            ),
            Dataset.flipped,
        )

    def _delete(self) -> None:
        name = trn("Delete point", "Delete points", len(self._bench.selection))
        self._change(name, Dataset.removed)

    def _hold_out(self, is_test: bool) -> None:
        self._give((self.hold_out if is_test else self.train_on).text(), is_test=is_test)

    def _weigh(self) -> None:
        now = self._bench.study.dataset.point_weights[self._bench.selection[0]]
        question = tr(
            "Weight of each selected point (a point with weight 0 is not used in training):"
        )
        if (text := ask_text(self._window, tr("Set the weight"), question, exact(now))) is None:
            return
        try:
            self._give(tr("Set the weight"), weights=number_in(text))
        except InputError as error:
            self._bench.noticed.emit(str(error))
