"""The scenes in a row below the views, with the selected one's text and buttons."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLineEdit, QSizePolicy, QVBoxLayout

from kernelstudio.errors import InputError
from kernelstudio.gui.scenes.thumbnail_strip import ThumbnailStrip
from kernelstudio.gui.scenes.thumbnails import Thumbnails
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.actions import action, flat_button
from kernelstudio.i18n import tr
from kernelstudio.study import Scene

_SIDE_WIDTH = 260


class Tray(QFrame):
    chosen = Signal(object)  # a scene, to be shown in the window

    def __init__(
        self, bench: Workbench, play: QAction, export: QAction, as_scene: Callable[[str], Scene]
    ) -> None:
        super().__init__(frameShape=QFrame.Shape.StyledPanel)
        self._bench, self.export = bench, export
        self._as_scene, self._shown = as_scene, bench.scenes
        self.thumbnails, self.strip = Thumbnails(bench, self), ThumbnailStrip()
        self.text = QLineEdit(placeholderText=tr("Type a line of text for this scene"))
        self.text.setAccessibleName(self.text.placeholderText())
        self.go_to = action(self, tr("Go to this scene"), self._go_to, keys="Return")
        self.retake = action(
            self,
            tr("Replace this scene with what the window shows now"),
            self._update,
            picture="repeat-2",
        )
        self.retake.setIconText(tr("Update"))
        self.delete = action(
            self, tr("Delete this scene"), self._delete, keys="Del", picture="trash-2"
        )
        own = [
            self.go_to,
            self.retake,
            action(self, tr("Edit the scene's text"), self._start_typing, keys="F2"),
            action(self, tr("Move the scene earlier"), partial(self._shift, -1), keys="Ctrl+Left"),
            action(self, tr("Move the scene later"), partial(self._shift, 1), keys="Ctrl+Right"),
            self.delete,
        ]
        for each in own:
            each.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.strip.addActions(own)
        self._lay_out([play, self.retake], [self.delete, self.export])

        self.strip.moved.connect(self._move)
        self.strip.itemDoubleClicked.connect(self._go_to)
        self.strip.currentRowChanged.connect(self._show_text)
        self.text.textEdited.connect(self._retitle)
        self.text.returnPressed.connect(self.strip.setFocus)
        self.thumbnails.drawn.connect(self._show_pictures)
        bench.scenes_changed.connect(self._show)
        self._show()

    def _lay_out(self, worded: list[QAction], bare: list[QAction]) -> None:
        self.setAccessibleName(tr("Scenes"))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        buttons = QHBoxLayout()
        buttons.setSpacing(2)
        self.buttons = {each: flat_button(each) for each in (*worded, *bare)}
        for each, button in self.buttons.items():
            each.setToolTip(each.text())
            if each in worded:
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            buttons.addWidget(button)
        buttons.insertStretch(len(worded))
        self.text.setMinimumWidth(_SIDE_WIDTH)
        side = QVBoxLayout()
        side.addStretch()
        side.addWidget(self.text)
        side.addLayout(buttons)
        side.addStretch()
        row = QHBoxLayout(self)
        row.setContentsMargins(4, 2, 8, 2)
        row.addWidget(self.strip, 3)
        row.addLayout(side, 1)

    @property
    def _selected(self) -> Scene:
        return self._bench.scenes[self.strip.currentRow()]

    def _show(self) -> None:
        scenes, before, self._shown = self._bench.scenes, self._shown, self._bench.scenes
        self.strip.show_texts([scene.text for scene in scenes])
        if scenes[:-1] == before:  # one has just been captured
            self.strip.setCurrentRow(len(scenes) - 1)
        self._show_pictures()
        self._show_text()

    def _show_pictures(self) -> None:
        self.strip.show_pictures([self.thumbnails.of(scene) for scene in self._bench.scenes])

    def _show_text(self) -> None:
        if self._bench.scenes and self._selected.text != self.text.text():
            self.text.setText(self._selected.text)
            self.text.setCursorPosition(0)

    def _start_typing(self) -> None:
        self.text.setFocus()
        self.text.selectAll()

    def _go_to(self) -> None:
        self.chosen.emit(self._selected)

    def _put(self, name: str, *instead: Scene, repeats: bool = False) -> None:
        scenes, row = self._bench.scenes, self.strip.currentRow()
        changed = (*scenes[:row], *instead, *scenes[row + 1 :])
        try:
            self._bench.edit_scenes(name, changed, repeats_on=row if repeats else None)
        except InputError as cause:
            self._bench.noticed.emit(str(cause))

    def _update(self) -> None:
        self._put(tr("Update a scene"), self._as_scene(self._selected.text))

    def _delete(self) -> None:
        self._put(tr("Delete a scene"))

    def _retitle(self, text: str) -> None:
        """Stores the scene's text after each key, so that Save and the autosave have it all."""
        self._put(tr("Edit a scene's text"), replace(self._selected, text=text), repeats=True)

    def _shift(self, by: int) -> None:
        row = self.strip.currentRow()
        if 0 <= row + by < self.strip.count():
            self._move(row, row + by)

    def _move(self, origin: int, target: int) -> None:
        scenes = list(self._bench.scenes)
        scenes.insert(target, scenes.pop(origin))
        self._bench.edit_scenes(tr("Move a scene"), tuple(scenes))
        self.strip.setCurrentRow(target)
