"""The actions that edit points, for the menus and the toolbar."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence

from kernelstudio.gui.canvases.original_canvas import Mode, OriginalCanvas
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.i18n import tr, tr_noop, trn

ZOOM_STEP = 1.5
# A class's name is cut to this many characters in a menu or on a button.
NAME_LENGTH = 18

Keys = QKeySequence.StandardKey

_TOOLS = (
    (Mode.ADD, "plus", "A", tr_noop("Add")),
    (Mode.BRUSH, "spray-can", "B", tr_noop("Brush")),
    (Mode.SELECT, "square-dashed-mouse-pointer", "S", tr_noop("Select")),
    (Mode.ERASE, "eraser", "E", tr_noop("Erase")),
    (Mode.PAN, "hand", "H", tr_noop("Pan")),
)


class EditingActions(QObject):
    def __init__(self, bench: Workbench, canvas: OriginalCanvas, parent: QObject) -> None:
        super().__init__(parent)
        self._bench, self._canvas = bench, canvas
        self.tools = [
            self._action(tr(title), picture, tr(mode.value), key)
            for mode, picture, key, title in _TOOLS
        ]
        self.classes = [
            self._action("", "positive", tr("Place points of the positive class"), "P", "positive"),
            self._action("", "negative", tr("Place points of the negative class"), "N", "negative"),
        ]
        self._exclusive(self.tools).triggered.connect(self._choose_tool)
        self._exclusive(self.classes).triggered.connect(self._choose_class)
        self.snap = self._action(
            tr("Snap to the grid"), "magnet", tr("Show a grid, and place points only on it"), "G"
        )
        self.snap.setCheckable(True)
        self.snap.toggled.connect(canvas.set_snap)
        self.fit = self._action(
            tr("Fit the points"), "scan", tr("Bring every point into view"), "Ctrl+0"
        )
        self.zoom_in = self._action(tr("Zoom in"), "zoom-in", tr("Zoom in"), Keys.ZoomIn)
        self.zoom_in.setShortcuts([*self.zoom_in.shortcuts(), QKeySequence("Ctrl+=")])
        self.zoom_out = self._action(tr("Zoom out"), "zoom-out", tr("Zoom out"), Keys.ZoomOut)
        self.select_all = self._action(
            tr("Select all"), "square-dashed", tr("Select every point"), Keys.SelectAll
        )
        self.flip = self._action(
            tr("Flip the class"), "repeat-2", tr("Give the selected points the other class"), "F"
        )
        self.delete = self._action(tr("Delete"), "trash-2", tr("Delete the selected points"), "Del")
        self.delete.setShortcuts([self.delete.shortcut(), QKeySequence("Backspace")])
        self.fit.triggered.connect(canvas.fit)
        self.zoom_in.triggered.connect(self._zoom_in)
        self.zoom_out.triggered.connect(self._zoom_out)
        self.select_all.triggered.connect(self._select_all)
        self.flip.triggered.connect(self._flip)
        self.delete.triggered.connect(self._delete)
        bench.study_changed.connect(self._follow)
        bench.selection_changed.connect(self._follow)
        self._follow()

    def _action(
        self, title: str, picture: str, tip: str, keys: str | Keys, ink: str = "ink"
    ) -> QAction:
        action = QAction(icon(picture, ink), title, self)
        action.setShortcut(QKeySequence(keys))
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(tr("{tip} ({shortcut})").format(tip=tip, shortcut=shortcut))
        return action

    def _exclusive(self, actions: list[QAction]) -> QActionGroup:
        group = QActionGroup(self)
        for action in actions:
            action.setCheckable(True)
            group.addAction(action)
        actions[0].setChecked(True)
        return group

    def _follow(self) -> None:
        dataset, has_selection = self._bench.study.dataset, len(self._bench.selection) > 0
        for action, label in zip(self.classes, (1, -1), strict=True):
            name = " ".join(dataset.class_name(label).split())
            name = name if len(name) <= NAME_LENGTH else name[: NAME_LENGTH - 1] + "…"
            action.setText(tr("Class {name}").format(name=name.replace("&", "&&")))
        self.select_all.setEnabled(len(dataset) > 0)
        self.flip.setEnabled(has_selection)
        self.delete.setEnabled(has_selection)

    def _choose_tool(self, action: QAction) -> None:
        self._canvas.set_mode(_TOOLS[self.tools.index(action)][0])

    def _choose_class(self, action: QAction) -> None:
        self._canvas.class_index = 1 if action is self.classes[0] else 0

    def _zoom_in(self) -> None:
        self._canvas.zoom(ZOOM_STEP)

    def _zoom_out(self) -> None:
        self._canvas.zoom(1 / ZOOM_STEP)

    def _select_all(self) -> None:
        self._bench.select(range(len(self._bench.study.dataset)))

    def _flip(self) -> None:
        self._canvas.end_gesture()
        study, selection = self._bench.study, self._bench.selection
        name = trn("Flip point", "Flip points", len(selection))
        self._bench.edit(name, study.with_dataset(study.dataset.flipped(selection)))

    def _delete(self) -> None:
        self._canvas.end_gesture()
        study, selection = self._bench.study, self._bench.selection
        name = trn("Delete point", "Delete points", len(selection))
        self._bench.edit(name, study.with_dataset(study.dataset.removed(selection)))
