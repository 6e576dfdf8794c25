"""The menu bar and the toolbar, which share their actions."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from operator import attrgetter

from PySide6.QtCore import QObject, QSettings
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.gui.editing.label_actions import labels_menu
from kernelstudio.gui.editing.layer_menu import LayerMenu
from kernelstudio.gui.lessons.lesson_menu import LessonMenu
from kernelstudio.gui.widgets.actions import action, add_choices, fill, list_entries, submenu
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.gui.window.help import HelpMenu
from kernelstudio.gui.window.language import SYSTEM, choose_language, chosen_language
from kernelstudio.gui.window.notation_menu import notation_menu
from kernelstudio.gui.window.toolbar import Toolbar
from kernelstudio.gui.window.workspace import Workspace
from kernelstudio.i18n import LANGUAGES, tr
from kernelstudio.study import VIEW_NAMES
from kernelstudio.tools.catalogue import TOOL_GROUPS, TOOLS

Key = QKeySequence.StandardKey


class Menus(QObject):
    def __init__(self, window: Workspace, scenes: QMenu, rebuild: Callable[[], None]) -> None:
        super().__init__(window)
        self._window, self._scenes, self._rebuild = window, scenes, rebuild
        bar = window.menuBar()
        self._add_file(bar.addMenu(tr("&File")))
        self._add_edit(bar.addMenu(tr("&Edit")))
        self._add_view(bar.addMenu(tr("&View")))
        self._add_examples(bar.addMenu(tr("E&xamples")))
        self._add_tools(bar.addMenu(tr("&Tools")))
        self.lessons = LessonMenu(bar, window.lessons, window.start_lesson)
        bar.addMenu(self.lessons)
        self.help = HelpMenu(window)
        bar.addMenu(self.help)
        self.toolbar = Toolbar(
            window.editing, window.classes, (self.undo, self.redo),
            window.presentation.switch, window.exporting.export,
        )  # fmt: skip
        window.addToolBar(self.toolbar)
        for menu in window.findChildren(QMenu):
            menu.setToolTipsVisible(True)

    def _add_file(self, menu: QMenu) -> None:
        window, files = self._window, self._window.files
        new_window = action(self, tr("New window"), window.open_another, keys="Ctrl+Shift+N")
        close = action(self, tr("Close window"), window.close, keys="Ctrl+W")
        leave = action(self, tr("Quit"), QApplication.closeAllWindows, keys="Ctrl+Q")
        leave.setMenuRole(QAction.MenuRole.QuitRole)
        new = window.predictions
        predicting = [new.open, new.paste, new.remove]
        more_rows = submenu(menu, tr("Test or pre&dict"), [files.load_test], predicting)
        results = [
            files.export_points,
            new.export,
            files.export_libsvm_data,
            files.export_libsvm_model,
        ]
        exports = submenu(menu, tr("Other e&xports"), [window.report, window.dock.export], results)
        fill(
            menu,
            [files.new, new_window, files.open, files.recent.menuAction()],
            [files.import_data, more_rows],
            [files.save, files.save_as],
            [window.exporting.export, exports],
            [close, leave],
        )

    def _add_edit(self, menu: QMenu) -> None:
        window, editing = self._window, self._window.editing
        history = window.bench.history
        self.undo = history.createUndoAction(self, tr("Undo"))
        self.redo = history.createRedoAction(self, tr("Redo"))
        self.undo.setIcon(icon("undo-2"))
        self.redo.setIcon(icon("redo-2"))
        self.undo.setShortcuts(Key.Undo)
        redo_keys = (
            *QKeySequence.keyBindings(Key.Redo),
            *map(QKeySequence, ("Ctrl+Y", "Ctrl+Shift+Z")),
        )
        self.redo.setShortcuts(list({keys.toString(): keys for keys in redo_keys}.values()))
        choose_features = window.dataset_panel.columns.choose_features
        self.features = action(self, tr("Choose the features…"), choose_features)
        selection, classes = window.selection, window.classes
        self.classes = QMenu(tr("Classes"), menu)
        classes.listed.connect(self._list_classes)
        self._list_classes()
        selected = QMenu(tr("Selected points"), menu)
        selected.addActions(selection.changes)
        window.table.addActions([*selection.changes, window.table.results])
        copy_view = QMenu(tr("Copy one view as a picture"), menu)
        for pane in window.views.panes.values():
            copy = partial(window.exporting.copy_views, (pane.name,))
            copy_view.addAction(action(self, pane.title.text(), copy))
        files = window.files
        fill(
            menu,
            [self.undo, self.redo],
            [window.exporting.copy, copy_view.menuAction(), files.copy_as_python, files.paste],
            [selection.select_all, selected.menuAction(), self.classes.menuAction(), self.features],
            [labels_menu(window.views.original, menu).menuAction()],
            [
                submenu(
                    menu, tr("Drawing tools"), editing.tools, [editing.test_points, editing.snap]
                )
            ],
        )

    def _add_view(self, menu: QMenu) -> None:
        window, views, editing = self._window, self._window.views, self._window.editing
        alone = [
            action(
                self,
                tr("Maximise: {view}").format(view=views.panes[name].title.text()),
                partial(views.toggle_maximised, name),
                keys=f"Ctrl+{number}",
            )
            for number, name in enumerate(VIEW_NAMES, 1)
        ]
        together = action(self, tr("Show all three views"), views.show_all, keys="Ctrl+4")
        switch = action(
            self, tr("Switch between feature space and surface"), views.switch.toggle, keys="Ctrl+L"
        )
        theme, language = QMenu(tr("Theme"), menu), QMenu(tr("Language"), menu)
        themes = {"system": tr("Same as the system"), "light": tr("Light"), "dark": tr("Dark")}
        self.themes = add_choices(theme, themes, appearance.theme, self._choose_theme)
        languages = {SYSTEM: tr("Same as the system"), **LANGUAGES}
        self.languages = add_choices(language, languages, chosen_language(), self._choose_language)
        present = window.presentation.switch
        self.notation = notation_menu(menu, self._rebuild)
        self.reset = action(self, tr("Reset the layout"), window.reset_layout)
        self.layers = LayerMenu(window.bench, menu)
        zoom = submenu(menu, tr("Zoom"), [editing.zoom_in, editing.zoom_out, editing.fit])
        lifted = submenu(menu, tr("Lifted space"), [switch, views.lifted.edge_on])
        panels = [window.arrangement.panels, window.table.results]
        layout = submenu(menu, tr("Layout"), [*alone, together], panels, [self.reset])
        fill(
            menu,
            [self.layers.menuAction(), self.layers.hide_answer, window.explanation.switch],
            [zoom, lifted, views.compare],
            [layout, present, self._scenes.menuAction()],
            [theme.menuAction(), language.menuAction(), self.notation.menuAction()],
        )

    def _add_examples(self, menu: QMenu) -> None:
        self.examples = menu
        for group, examples in groupby(EXAMPLES.values(), attrgetter("group")):
            place = menu.addMenu(tr(group)) if group else menu
            for example in examples:
                load = partial(self._window.load_example, example)
                place.addAction(action(self, tr(example.title), load))
            if not group:
                menu.addSeparator()

    def _add_tools(self, menu: QMenu) -> None:
        self.tools = menu
        window = self._window
        for group, tools in TOOL_GROUPS.items():
            place = menu.addMenu(tr(group))
            for tool in tools:
                opening = partial(window.open_tool, tool.name)
                place.addAction(action(self, tr(tool.title), opening, keys=tool.keys))
            if TOOLS["held-out"] in tools:
                place.addAction(window.views.pin)
        menu.addSeparator()
        menu.addActions([window.dock.maximise, window.dock.dismiss])

    def _list_classes(self) -> None:
        classes = self._window.classes
        choices = [choice for choice in classes.choices if choice.isVisible()]
        list_entries(self.classes, choices, [classes.add, classes.rename, classes.remove])

    def _choose_language(self, choice: str) -> None:
        choose_language(choice)
        self._rebuild()

    def _choose_theme(self, theme: str) -> None:
        QSettings().setValue("theme", theme)
        appearance.set_theme(theme)
