"""A window's panels, views and actions, laid out and connected. `MainWindow` adds the menus."""

from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar, Self, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent, QPalette
from PySide6.QtWidgets import QMainWindow, QVBoxLayout, QWidget

from kernelstudio.commands.examples import Example
from kernelstudio.gui.canvases.font_fallback import follow_names
from kernelstudio.gui.editing.class_actions import ClassActions
from kernelstudio.gui.editing.editing_actions import EditingActions
from kernelstudio.gui.editing.selection_actions import SelectionActions
from kernelstudio.gui.export.exporting import Exporting
from kernelstudio.gui.files.file_actions import FileActions
from kernelstudio.gui.files.prediction_actions import PredictionActions
from kernelstudio.gui.lessons.lesson_slot import LessonSlot
from kernelstudio.gui.panels.dataset_panel import DatasetPanel, replacing_points
from kernelstudio.gui.panels.explanation_line import ExplanationLine
from kernelstudio.gui.panels.kernel_panel import KernelPanel
from kernelstudio.gui.panels.point_table import PointTable
from kernelstudio.gui.panels.row_tabs import RowTabs
from kernelstudio.gui.panels.status_line import StatusLine
from kernelstudio.gui.stage.presentation import Presentation
from kernelstudio.gui.stage.tool_dock import ToolDock
from kernelstudio.gui.stage.view_area import ViewArea
from kernelstudio.gui.stage.window_layout import WindowLayout
from kernelstudio.gui.state.document import Document
from kernelstudio.gui.state.plane_fitter import PlaneFitter
from kernelstudio.gui.state.waiting import give_way
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.actions import action
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.gui.widgets.labels import scrolling
from kernelstudio.gui.widgets.splitter import Splitter
from kernelstudio.i18n import tr
from kernelstudio.study import TYPED_UP_TO, Scene, Study, ViewName, ViewOptions
from kernelstudio.tools import held_out
from kernelstudio.tools.catalogue import DIAGNOSES, OVERFITTING, TOOLS

if TYPE_CHECKING:
    from kernelstudio.lessons.lesson import Lesson

_SIDEBAR_WIDTH, _DOCK_WIDTH = 296, 420


class Workspace(QMainWindow):
    # Nothing else owns a top-level window, so Python would collect it.
    opened: ClassVar[list["Workspace"]] = []

    def __init__(self, document: Document) -> None:
        super().__init__()
        Workspace.opened.append(self)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.document, self.bench = document, document.bench
        self.hands_over = False  # its document to another window, so that closing asks nothing
        follow_names(self.bench)
        PlaneFitter.of(self.bench)
        self.dataset_panel, self.kernel_panel = DatasetPanel(self.bench), KernelPanel(self.bench)
        self.table = PointTable(self.bench)
        self.views = ViewArea(self.bench)
        self.dock = ToolDock(self.bench, self.views)
        self.lessons, self.explanation = LessonSlot(document), ExplanationLine(self.bench)
        self.status = StatusLine(self.bench, self.explanation.switch)
        self.files, self.exporting = FileActions(document, self), Exporting(document, self)
        self.predictions = new = PredictionActions(self.bench, self.files, self)
        self.rows = RowTabs(self.bench, self.table, (new.open, new.paste, new.export, new.remove))
        self.report = action(self, tr("Write a report…"), self._write_report)
        self._lay_out()
        self.arrangement = WindowLayout(self, self.sidebar)
        self.presentation = Presentation(
            self, self.bench, self.arrangement, self.views, self.dock, self.lessons, self.status
        )
        self.editing = EditingActions(self.bench, self.views.original, self)
        self.classes = ClassActions(self.bench, self.views.original, self)
        self.selection = SelectionActions(self.bench, self.views.original, self)

        for pane in self.views.panes.values():
            pane.export_wanted.connect(self._export_view)
        self.dock.export_wanted.connect(self.exporting.export_painter)
        self.dock.test_file_wanted.connect(self.files.load_test_file)
        self.dock.report_wanted.connect(self.report.trigger)
        self.dock.changed.connect(lambda: self.status.follow_tool(self.dock.tab))
        self.files.table_coming.connect(self._prepare_results)
        self.files.table_opened.connect(self._show_results)
        self.views.map_wanted.connect(self._open_map)
        self.lessons.starting.connect(self._import_tools)
        self.lessons.arranged.connect(self.arrange_for)
        self.lessons.panels_requested.connect(self._show_settings)
        for moved_on in (
            self.lessons.arranged,
            self.lessons.closed,
            self.presentation.switch.toggled,
        ):
            moved_on.connect(self._suit_sliders_to_lesson, Qt.ConnectionType.QueuedConnection)
        self.lessons.chosen.connect(self.start_lesson)
        self.lessons.closed.connect(self._return_to_points)
        self.files.emptied.connect(self._return_to_points)
        self.files.window_requested.connect(self.open_another)
        self.files.table_opened.connect(self.editing.guard_rows)
        document.changed.connect(self._show_title)
        self._show_title()

    def open_another(self, document: Document | None = None) -> Self:
        window = type(self)(document or Document(Workbench(Study())))
        window.show()
        return window

    def open_tool(self, name: str) -> None:
        """Opens a tool.

        In a presentation the tool fills the screen, so that its text is large enough.
        """
        fills = self.dock.is_filling if self.dock.name else self.presentation.is_on
        self.dock.prepare(name)
        self.dock.open(name, fills)
        if name:
            self.dock.take_focus()

    def as_scene(self, study: Study, text: str = "") -> Scene:
        """Returns `study` with the views and the tool that the window shows now."""
        dock, tab = self.dock, self.dock.tab
        view = cast(
            ViewName | None, None if self.views.compare.isChecked() else self.views.maximised
        )
        name = dock.name or (DIAGNOSES if self.explanation.switch.isChecked() else "")
        return Scene(study, text, name, tab.name if tab else "", view, dock.is_filling, dock.state)

    def arrange_for(self, scene: Scene) -> None:
        """Shows the views and the tool of a scene, or of a lesson's step."""
        self.editing.choose_usual_tool()  # lessons speak of clicks that add and drags that move
        self.explanation.open(scene.tool == DIAGNOSES)
        if scene.tool == OVERFITTING:
            self.views.pin_settings()
        self.views.maximise(scene.view)
        name = scene.tool if scene.tool in TOOLS else ""
        self.dock.open_afresh(
            name, scene.tab, scene.tool_state, scene.tool_fills, self.lessons.is_running
        )

    def load_example(self, example: Example) -> None:
        study = replace(example.study(), view=ViewOptions(figure=self.bench.study.view.figure))
        title = tr(example.title)
        with replacing_points(self.bench):
            self.document.load(tr("Load {name}").format(name=title), study, title)

    def start_lesson(self, lesson: "Lesson") -> None:
        """Starts a lesson.

        If this window holds the user's work, the lesson opens in a new window.
        """
        holds_work = self.document.path is not None or self.document.is_modified
        window = self.open_another() if holds_work and not self.lessons.is_running else self
        window.lessons.start(lesson)

    def present(self, is_on: bool) -> None:
        self.presentation.show(is_on)

    def reset_layout(self) -> None:
        self.presentation.leave()
        self.views.maximise(None)
        self.open_tool("")
        self.arrangement.reset()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and not self.presentation.is_usual:
            self.presentation.leave()
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.hands_over:
            self.lessons.forget_exercise()
            if not self.files.confirm_close():
                event.ignore()
                return
            self.document.close()
        if self.presentation.is_usual:
            self.arrangement.save()
        elif self.presentation.is_on:
            appearance.set_type_size(None)
        if self in self.opened:
            self.opened.remove(self)

    def _lay_out(self) -> None:
        panels = QWidget()
        column = QVBoxLayout(panels)
        column.setContentsMargins(10, 8, 10, 8)
        column.setSpacing(12)
        column.addWidget(self.dataset_panel)
        column.addWidget(self.kernel_panel)
        column.addWidget(self.rows, 1)  # last, so that it takes up the others' changes of height
        self.sidebar = scrolling(panels)
        self.sidebar.setMinimumWidth(240)
        widths = {self.sidebar: _SIDEBAR_WIDTH, self.views: 1, self.dock: _DOCK_WIDTH}
        body = Splitter("body", Qt.Orientation.Horizontal, widths)
        body.setStretchFactor(1, 1)
        centre = QWidget()
        self.rows_of_window = column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.lessons)  # across the window, so that no tool or panel moves Next
        column.addWidget(body, 1)
        rule = QWidget(autoFillBackground=True, minimumHeight=1, maximumHeight=1)
        rule.setBackgroundRole(QPalette.ColorRole.Mid)
        column.addWidget(rule)
        column.addWidget(self.status)
        column.addWidget(self.explanation)
        self.setCentralWidget(centre)

    def _import_tools(self, lesson: "Lesson") -> None:
        for name in TOOLS.keys() & {step.tool for step in lesson.steps}:
            self.dock.import_tool(name)

    def _show_settings(self, needs_options: bool) -> None:
        """A presentation has controls of its own for every setting except the options."""
        panels = self.arrangement.panels
        if panels.isChecked() != (needs_options or not self.presentation.is_on):
            panels.trigger()

    def _prepare_results(self, study: Study) -> None:
        """Builds the Results tool before the table's solve starts, which would slow that down."""
        if self._wants_results(study):
            self.dock.prepare(held_out.TOOL.name)

    def _show_results(self) -> None:
        """Opens the Results tool for a table that was just imported."""
        if self._wants_results(self.bench.study):
            give_way(tr(held_out.TOOL.title))
            self.dock.open(held_out.TOOL.name)
            self.dock.pane.show_tab("results")

    def _wants_results(self, study: Study) -> bool:
        """Returns whether the Results tool should open after an import.

        It does not for a few points in the plane, or during a lesson, a presentation or another
        tool.
        """
        is_table = len(study.dataset) > TYPED_UP_TO or study.dataset.dimension > 2
        is_free = not (self.dock.name or self.lessons.is_running or self.presentation.is_on)
        return is_table and is_free and study.settings.task.is_supervised

    def _write_report(self) -> None:
        """Writes the report with the Results tool's folds, so that both give the same scores."""
        folds, seed = held_out.asked_folds(self.dock.state_of(held_out.TOOL.name))
        self.files.results.write_report(self.files.skipped, folds, seed)

    def _open_map(self) -> None:
        self.open_tool(held_out.TOOL.name)
        self.dock.pane.show_tab("map")

    def _suit_sliders_to_lesson(self) -> None:
        attempt = self.lessons.pane.attempt if self.lessons.pane else None
        for panel in self.findChildren(KernelPanel):
            panel.keep_gamma(attempt is not None and not attempt.lesson.is_lecture)

    def _return_to_points(self) -> None:
        """Shows all the views, and moves the keyboard focus from the last control to the points."""
        self.views.maximise(None)
        self.editing.choose_usual_tool()
        self.views.take_focus()

    def _export_view(self, name: str) -> None:
        if self.views.panes[name].canvas.borrower:  # it shows the tool's picture
            self.dock.export.trigger()
        else:
            self.exporting.export_views((self.views.panes[name].name,))

    def _show_title(self) -> None:
        # Qt shows "[*]" as the modified mark, and a doubled one as itself.
        name = self.document.name.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] — Kernel Studio")
        self.setWindowModified(self.document.is_modified)
