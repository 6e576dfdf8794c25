"""The actions that choose the mouse's tool and zoom the view, for the menus and the toolbar."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence

from kernelstudio.gui.canvases.original_canvas import Mode, OriginalCanvas
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.actions import action
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.i18n import tr, tr_noop

ZOOM_STEP = 1.5

Keys = QKeySequence.StandardKey

_TOOLS = (
    (Mode.ADD, "plus", "A", tr_noop("Add")),
    (Mode.BRUSH, "spray-can", "B", tr_noop("Brush")),
    (Mode.SELECT, "square-dashed-mouse-pointer", "S", tr_noop("Select")),
    (Mode.ERASE, "eraser", "E", tr_noop("Erase")),
    (Mode.PAN, "hand", "M", tr_noop("Pan")),
)


class EditingActions(QObject):
    changed = Signal()  # the tool, the switch for test points, or the kind of study

    def __init__(self, bench: Workbench, canvas: OriginalCanvas, parent: QObject) -> None:
        super().__init__(parent)
        self._bench, self._canvas = bench, canvas
        self.tools = [
            self._action(tr(title), picture, tr(mode.value), key)
            for mode, picture, key, title in _TOOLS
        ]
        self.tools_for_looking = [self._tool(Mode.SELECT), self._tool(Mode.PAN)]
        group = QActionGroup(self)
        for tool in self.tools:
            tool.setCheckable(True)
            group.addAction(tool)
        self.tools[0].setChecked(True)
        group.triggered.connect(self._choose_tool)
        self._is_guarding = False  # whether Select was chosen for the user, not by them
        self.test_points = self._action(
            tr("Place test points"),
            "circle",
            tr("The points that you add become test points, which are not used in training"),
            "T",
        )
        self.test_points.setCheckable(True)
        self.test_points.toggled.connect(self._place_test_points)
        self.snap = self._action(
            tr("Snap to the grid"),
            "magnet",
            tr("Show a grid, and place points only where its lines cross"),
            "G",
        )
        self.snap.setCheckable(True)
        self.snap.toggled.connect(canvas.set_snap)
        self.fit = self._action(
            tr("Show all the points"), "scan", tr("Zoom to show all the points"), "Ctrl+0"
        )
        self.zoom_in = action(
            self, tr("Zoom in"), self._zoom_in, keys=Keys.ZoomIn, picture="zoom-in"
        )
        self.zoom_in.setShortcuts([*self.zoom_in.shortcuts(), QKeySequence("Ctrl+=")])
        self.zoom_out = action(
            self, tr("Zoom out"), self._zoom_out, keys=Keys.ZoomOut, picture="zoom-out"
        )
        self.fit.triggered.connect(canvas.fit)
        bench.study_replaced.connect(self._suit_tool)
        self._suit_tool()

    @property
    def offers_drawing(self) -> bool:
        """Whether the toolbar shows the drawing tools.

        A table's rows are measurements, so for a table they are hidden until the user chooses one.
        """
        is_looking = any(tool.isChecked() for tool in self.tools_for_looking)
        return not (self._bench.study.is_table and is_looking)

    def choose(self, mode: Mode) -> None:
        self._tool(mode).trigger()

    def guard_rows(self) -> None:
        """Chooses the Select tool, so that a click cannot add a false row to a table."""
        self.choose(Mode.SELECT)
        self._is_guarding = True

    def choose_usual_tool(self) -> None:
        self.choose(Mode.ADD)
        self._suit_tool()

    def _tool(self, mode: Mode) -> QAction:
        return self.tools[[tool[0] for tool in _TOOLS].index(mode)]

    def _action(self, title: str, picture: str, tip: str, keys: str) -> QAction:
        made = QAction(icon(picture), title, self)
        made.setShortcut(QKeySequence(keys))
        shortcut = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        made.setToolTip(tr("{tip} ({shortcut})").format(tip=tip, shortcut=shortcut))
        return made

    def _suit_tool(self) -> None:
        self.test_points.setChecked(False)
        if self._bench.study.is_table:
            self.guard_rows()
        elif self._is_guarding:
            self.choose(Mode.ADD)
        self.changed.emit()

    def _choose_tool(self, action: QAction) -> None:
        self._is_guarding = False
        self._canvas.set_mode(_TOOLS[self.tools.index(action)][0])
        self.changed.emit()

    def _place_test_points(self, is_on: bool) -> None:
        self._canvas.places_test_points = is_on
        self.changed.emit()

    def _zoom_in(self) -> None:
        self._canvas.zoom(ZOOM_STEP)

    def _zoom_out(self) -> None:
        self._canvas.zoom(1 / ZOOM_STEP)
