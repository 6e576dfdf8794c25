"""The actions that capture, play and export scenes. The tray is built when there is a scene."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMenu

from kernelstudio.errors import InputError
from kernelstudio.gui.state.waiting import import_on_thread
from kernelstudio.gui.widgets.actions import action
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.gui.window.workspace import Workspace
from kernelstudio.i18n import tr
from kernelstudio.study import FigureOptions, Scene

if TYPE_CHECKING:
    from kernelstudio.gui.scenes.tray import Tray

_FOR_SCENES = ("kernelstudio.figures.export.scene_pages", "kernelstudio.formats.study.study_file")


class SceneActions(QObject):
    def __init__(self, window: Workspace) -> None:
        super().__init__(window)
        self._window, self._bench = window, window.bench
        self.tray: Tray | None = None
        tip = tr(
            "Keeps what the window shows now as a scene. You can play scenes in order, like slides."
        )
        self.capture = action(self, tr("Capture a scene"), self._capture, keys="Ctrl+K", tip=tip)
        self.play = action(self, tr("Play the scenes"), self._play, keys="F5", picture="play")
        self.play.setIconText(tr("Play"))
        resume = action(self, tr("Play from the selected scene"), self._resume, keys="Shift+F5")
        for each in (self.capture, self.play, resume):
            each.setAutoRepeat(False)
        self.menu = QMenu(tr("Scenes"), window)
        self.menu.addActions([self.capture, self.play, resume])
        window.addActions(self.menu.actions())  # so that the keys work while the menus are hidden
        self.export = action(self, tr("Export the scenes…"), self._export, picture="image-down")
        self.export.setIconText(tr("Export the scenes"))
        self.menu.addAction(self.export)
        self._need_scenes = [resume, self.export]
        self._bench.scenes_changed.connect(self._show_tray)
        appearance.changed.connect(self._show_tray)
        self._show_tray()

    def as_scene(self, text: str = "") -> Scene:
        """Returns what the window shows now, as a scene."""
        window, study = self._window, self._window.document.as_seen()
        study = replace(study, scenes=(), view=replace(study.view, figure=FigureOptions()))
        return window.as_scene(study, text)

    def _go_to(self, scene: Scene) -> None:
        view = replace(scene.study.view, figure=self._bench.study.view.figure)
        self._bench.load(tr("Go to a scene"), replace(scene.study, view=view))
        self._window.arrange_for(scene)

    def _capture(self) -> None:
        lecture = self._window.document.lecture.bench
        import_on_thread(tr("Capture a scene"), *_FOR_SCENES)
        scenes = (*lecture.scenes, self.as_scene())
        try:
            lecture.edit_scenes(tr("Capture a scene"), scenes)
        except InputError as cause:
            self._bench.noticed.emit(str(cause))
            return
        message = tr("Scene {number} was captured. Press F5 to play the scenes.")
        self._bench.noticed.emit(message.format(number=len(scenes)))

    def _resume(self) -> None:
        self._play(self.tray.strip.currentRow() if self.tray else 0)

    def _play(self, index: int = 0) -> None:
        """Plays the scenes in a new window, where nothing can change the open study."""
        from kernelstudio.gui.state.document import Document
        from kernelstudio.gui.state.workbench import Workbench
        from kernelstudio.lessons.lesson import Lesson

        window, scenes = self._window, self._bench.scenes
        if scenes:
            window.present(False)
            player = type(window)(Document(Workbench(scenes[index].study), window.document))
            player.move(window.pos())  # to the same screen
            player.lessons.start(Lesson.of_scenes(window.document.name, scenes), index)
            player.present(True)
            player.bench.noticed.emit(
                tr("Press the arrow keys to change the scene. Press Esc to stop playing.")
            )
        elif window.lessons.is_running:
            window.present(True)
        else:
            self._bench.noticed.emit(
                tr("There are no scenes to play. Press Ctrl+K to capture the window as a scene.")
            )

    def _export(self) -> None:
        from kernelstudio.gui.scenes.scene_export import SceneExport

        dialog = SceneExport(self._window.document, self._window)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def _show_tray(self) -> None:
        has_scenes = bool(self._bench.scenes)
        if has_scenes and self.tray is None:
            from kernelstudio.gui.scenes.tray import Tray

            self.tray = Tray(self._bench, self.play, self.export, self.as_scene)
            self.tray.chosen.connect(self._go_to)
            self._window.views.column.addWidget(self.tray)
        if self.tray:
            self.tray.setVisible(has_scenes and not appearance.is_large)
        for each in self._need_scenes:
            each.setEnabled(has_scenes)
