"""The main window: a workspace with its scenes, its menus and its welcome banner."""

from PySide6.QtCore import QTimer

from kernelstudio.gui.state.document import Document
from kernelstudio.gui.widgets.term_tips import TermTips
from kernelstudio.gui.window.menus import Menus
from kernelstudio.gui.window.scene_actions import SceneActions
from kernelstudio.gui.window.welcome import Welcome
from kernelstudio.gui.window.workspace import Workspace


class MainWindow(Workspace):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.scenes = SceneActions(self)
        self.menus = Menus(self, self.scenes.menu, self.rebuild_all)
        work = self.bench.history.indexChanged, self.bench.study_replaced, self.dock.changed
        self.welcome = Welcome(
            self.files.new.trigger, self._start_first_lesson, self.files.open.trigger, work
        )
        self.welcome.offered.connect(self.menus.toolbar.keep_to_essentials)
        self.rows_of_window.insertWidget(0, self.welcome)
        TermTips(self)
        self.arrangement.restore()
        self.views.original.setFocus()

    def rebuild_all(self) -> None:
        for window in self.opened:
            assert isinstance(window, MainWindow)
            # The menu that asked for this must finish before its window goes.
            QTimer.singleShot(0, window, window._rebuild)

    def _rebuild(self) -> None:
        """Hands the document, with its history, to a window in the new language or notation."""
        self.presentation.leave()
        self.arrangement.save()
        window = self.open_another(self.document)
        if tab := self.dock.tab:
            window.dock.open_afresh(self.dock.name, tab.name, self.dock.state, fills=False)
        window.explanation.open(self.explanation.switch.isChecked())
        window.lessons.take_over(self.lessons)
        if not self.welcome.isHidden():
            window.welcome.offer()
        self.hands_over = True
        self.close()

    def _start_first_lesson(self) -> None:
        self.start_lesson(self.lessons.bundled()[0])
