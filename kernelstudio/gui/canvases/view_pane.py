"""A view with its title above and its caption below."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from kernelstudio.figures.lifted.embedding import EmbeddingKind
from kernelstudio.figures.lifted.geometry import LiftedPicture
from kernelstudio.figures.view import View
from kernelstudio.gui.canvases.canvas import ViewCanvas
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.actions import action, flat_button
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.i18n import tr
from kernelstudio.study import LiftedAs, ViewName


class ViewPane(QWidget):
    maximise_wanted = Signal(str)
    export_wanted = Signal(str)

    def __init__(self, name: ViewName, canvas: ViewCanvas[Any], caption_lines: int) -> None:
        super().__init__()
        self.name, self.canvas = name, canvas
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.title = FixedText(bold=True)
        self.caption = FixedText(caption_lines, muted=True, scale=0.92)
        self.export = action(self, tr("Export this view…"), self._export, picture="image-down")
        self.maximise = action(self, "", self._maximise)
        self.show_maximised(False)

        self.header = QHBoxLayout()
        self.header.setContentsMargins(10, 3, 4, 0)
        self.header.setSpacing(2)
        self.header.addWidget(self.title, 1)
        self.header.addWidget(flat_button(self.export))
        self.header.addWidget(flat_button(self.maximise))
        footer = QHBoxLayout()
        footer.setContentsMargins(10, 0, 8, 3)
        footer.addWidget(self.caption)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(self.header)
        column.addWidget(canvas, 1)
        column.addLayout(footer)
        # The canvas connected first, so its view already shows the new scene.
        canvas.bench.live.scene_changed.connect(self._show_words)
        self.title.set_text(canvas.view.title())

    def show_maximised(self, is_maximised: bool) -> None:
        self.maximise.setText(tr("Show all three views") if is_maximised else tr("Maximise"))
        self.maximise.setIcon(icon("minimize-2" if is_maximised else "maximize-2"))

    def _show_words(self) -> None:
        if self.canvas.view in self.canvas.bench.live.pictures:
            self.title.set_text(self.canvas.view.title())
            self.caption.set_text(self.canvas.view.caption())
        elif self.canvas.bench.live.scene is None:
            self.caption.set_text("")

    def _maximise(self) -> None:
        self.maximise_wanted.emit(self.name)

    def _export(self) -> None:
        self.export_wanted.emit(self.name)


class LiftedSwitch(QWidget):
    """Between the two true pictures of the lifted view."""

    def __init__(self, bench: Workbench, view: View[LiftedPicture]) -> None:
        super().__init__()
        self._bench, self._view = bench, view
        words: dict[LiftedAs, tuple[str, str]] = {
            "features": (tr("Features"), tr("Feature space, where the boundary is a plane")),
            "surface": (tr("Surface"), tr("The decision surface: f(x) over the plane")),
        }
        self.buttons = {name: QToolButton(autoRaise=True) for name in words}
        row, group = QHBoxLayout(self), QButtonGroup(self)
        row.setContentsMargins(0, 0, 6, 0)
        row.setSpacing(0)
        for name, button in self.buttons.items():
            button.setText(words[name][0])
            button.setToolTip(words[name][1])
            button.setCheckable(True)
            button.setAccessibleName(button.toolTip())
            row.addWidget(button)
            group.addButton(button)
        group.buttonClicked.connect(self._choose)
        bench.live.scene_changed.connect(self._show)
        self._show()

    def toggle(self) -> None:
        self.buttons["surface" if self._bench.study.lifted_as == "features" else "features"].click()

    def _show(self) -> None:
        """Marks the picture that is shown, which is the other one if the wanted cannot exist."""
        live, wanted = self._bench.live, self._bench.study.lifted_as
        shown, picture = wanted, live.pictures.get(self._view)
        is_answered = live.scene and live.scene.study.lifted_as == wanted
        if is_answered and isinstance(picture, LiftedPicture):
            if picture.embedding.is_feature_space:
                shown = "features"
            elif picture.embedding.kind is EmbeddingKind.SURFACE:
                shown = "surface"
        self.buttons[shown].setChecked(True)
        for name, button in self.buttons.items():
            button.setEnabled(name == shown or name != wanted)

    def _choose(self, button: QToolButton) -> None:
        study = self._bench.study
        chosen = next(name for name, each in self.buttons.items() if each is button)
        # Going back to the usual picture lets the next lift or kernel show its own usual one.
        usual = replace(study, view=replace(study.view, lifted_as=None)).lifted_as
        self._bench.set_view(replace(study.view, lifted_as=None if chosen == usual else chosen))
