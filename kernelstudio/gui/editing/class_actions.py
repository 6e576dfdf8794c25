"""The class that new points get, and the actions that add, rename and remove classes."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QWidget

from kernelstudio.commands.class_changes import (
    with_class_added,
    with_class_removed,
    with_class_renamed,
)
from kernelstudio.errors import InputError
from kernelstudio.gui.canvases.original_canvas import OriginalCanvas
from kernelstudio.gui.state.class_order import listed_classes
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.actions import action
from kernelstudio.gui.widgets.icons import class_icon
from kernelstudio.gui.widgets.labels import literal, plain_tip, shortened
from kernelstudio.gui.widgets.prompts import ask_text
from kernelstudio.i18n import tr, trn
from kernelstudio.learning.data.dataset import CLASS_LIMIT

_DIGITS, _LETTERS = "1234567890", "PN"


class ClassActions(QObject):
    listed = Signal()  # the classes or their names have changed

    def __init__(self, bench: Workbench, canvas: OriginalCanvas, window: QWidget) -> None:
        super().__init__(window)
        self._bench, self._canvas, self._window = bench, canvas, window
        self._shown: object = None
        self._order: list[int] = []
        self._names: tuple[str, ...] = ()
        group = QActionGroup(self)
        # One for each place in the list. Those past its end are hidden.
        self.choices = [QAction(group, checkable=True) for _ in range(CLASS_LIMIT)]
        group.triggered.connect(self._choose)
        self.add = action(self, tr("Add a class"), self._add, keys="Ctrl+Shift+A")
        self.rename = action(self, tr("Rename the class…"), self._rename)
        self.remove = action(self, tr("Remove the class and its points"), self._remove)
        bench.study_replaced.connect(self._start_afresh)
        bench.study_changed.connect(self._show)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._canvas.class_index = next(iter(listed_classes(self._bench.study)), 1)
        self._shown, self._names = None, ()
        self._show()

    def _show(self) -> None:
        study = self._bench.study
        order, names = listed_classes(study), study.dataset.shown_class_names
        if (order, names) == self._shown:
            return
        current = self._canvas.class_index
        # When another class comes or goes, the chosen one may have a new index.
        if len(names) != len(self._names) and current < len(self._names):
            current = names.index(self._names[current]) if self._names[current] in names else -1
        self._shown, self._order, self._names = (order, names), order, names
        for place, choice in enumerate(self.choices):
            choice.setVisible(place < len(order))
            if place < len(order):
                self._describe(choice, place)
        self.add.setEnabled(0 < len(order) < CLASS_LIMIT)
        self.rename.setEnabled(len(order) > 0)
        self.remove.setEnabled(len(order) > 2)
        if order:
            self._choose_index(current if current in order else order[0])
        self.listed.emit()

    def _describe(self, choice: QAction, place: int) -> None:
        index, is_pair = self._order[place], len(self._order) == 2
        name = self._names[index]
        keys = [*_LETTERS[place : place + is_pair], *_DIGITS[place : place + 1]]
        title = tr("Class {name}").format(name=literal(shortened(name)))
        tip = tr("Add points of class {name}").format(name=name)
        if keys:
            tip = tr("{tip} ({shortcut})").format(tip=tip, shortcut=", ".join(keys))
        choice.setText(title)
        choice.setIconText(title if is_pair else literal(shortened(name)))
        choice.setIcon(class_icon(index))
        choice.setToolTip(plain_tip(tip))
        choice.setShortcuts([QKeySequence(key) for key in keys])

    def _choose(self, choice: QAction) -> None:
        self._choose_index(self._order[self.choices.index(choice)])

    def _choose_index(self, index: int) -> None:
        self.choices[self._order.index(index)].setChecked(True)
        self._canvas.class_index = index
        self._canvas.update()

    def _add(self) -> None:
        self._canvas.end_gesture()
        if self._bench.edit(tr("Add a class"), with_class_added):
            self._choose_index(len(self._names) - 1)

    def _rename(self) -> None:
        index = self._canvas.class_index
        name = ask_text(self._window, tr("Rename the class"), tr("New name:"), self._names[index])
        if name is None:
            return
        try:
            self._bench.edit(
                tr("Rename the class"), lambda study: with_class_renamed(study, index, name)
            )
        except InputError as error:
            self._bench.noticed.emit(str(error))

    def _remove(self) -> None:
        self._canvas.end_gesture()
        study, index = self._bench.study, self._canvas.class_index
        is_done = self._bench.edit(tr("Remove the class"), lambda s: with_class_removed(s, index))
        if is_done and (n := int(study.dataset.class_counts[index])):
            note = trn(
                "The class and its {n:,} point were removed. Choose Edit → Undo to get them back.",
                "The class and its {n:,} points were removed. Choose Edit → Undo to get them back.",
                n,
            )
            self._bench.noticed.emit(note.format(n=n))
