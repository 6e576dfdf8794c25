"""The dialog that previews a figure or an animation, and then saves or copies it."""

from dataclasses import replace

from PySide6.QtCore import QSettings, Signal
from PySide6.QtGui import QColor, QImage, QPalette
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QProgressBar,
    QVBoxLayout,
    QWidget,
)

from kernelstudio.commands import publish
from kernelstudio.commands.motion import FILE_KINDS, Motion
from kernelstudio.commands.publish_animation import frame_size
from kernelstudio.errors import InputError
from kernelstudio.figures.drawing.panel_grid import Grid
from kernelstudio.figures.export import page
from kernelstudio.figures.view import Painter
from kernelstudio.gui.export.animation_form import TITLES, AnimationForm
from kernelstudio.gui.export.animation_preview import AnimationPreview
from kernelstudio.gui.export.export_form import ExportForm
from kernelstudio.gui.export.export_preview import ExportPreview
from kernelstudio.gui.export.figure_maker import FigureMaker, with_options
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.appearance import current_style
from kernelstudio.gui.widgets.deferred import Deferred
from kernelstudio.gui.widgets.labels import plain_label, without_icons
from kernelstudio.gui.widgets.preferences import stored
from kernelstudio.gui.widgets.prompts import file_to_write
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.study import FigureOptions

_STILL_KIND, _MOVING_KIND = "export/format", "export/animation-format"
_ANIMATION_FILES = {
    "gif": tr_noop("A GIF of {count:,} frames, each {width:,} × {height:,} pixels"),
    "pdf": tr_noop("A PDF of {count:,} pages, one for each frame"),
    "html": tr_noop(
        "A web page with a slider that moves through {count:,} frames. The page works offline."
    ),
}
_PAUSE = 120  # ms after a change before the preview follows, so that typing "17.5" draws once


class ExportDialog(QDialog):
    exported = Signal(object)  # the options of the figure that was saved or copied

    def __init__(
        self,
        bench: Workbench,
        options: FigureOptions,
        name: str,
        painter: Painter | None,
        parent: QWidget,
        tool: str | None = None,
    ) -> None:
        """Builds the dialog.

        For a teaching tool's figure, `tool` is its name and `painter` draws it.
        """
        super().__init__(parent)
        self.setWindowTitle(tr("Export figure"))
        self._bench, self._name = bench, name
        self._maker = FigureMaker(bench, self, painter)
        self._caption_maker = FigureMaker(bench, self)
        self._grid = None if painter else Grid.of(bench.study.view.vary)
        self._pause = Deferred(self, self._redraw)
        risk = publish.reason_to_leave_out(bench.study)
        self.form = ExportForm(options, self._grid, risk, for_tool=painter is not None)
        self.animation = AnimationForm(bench.study, tool)
        self.animation.setHidden(bool(self._grid) or tool not in (None, *TITLES))
        self.preview, self.message = ExportPreview(), plain_label()
        self.player = AnimationPreview(self.preview)
        self.progress = QProgressBar()
        self.progress.setAccessibleName(tr("Progress"))
        self.progress.hide()
        self.message.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        buttons, role = QDialogButtonBox(), QDialogButtonBox.ButtonRole
        self.save_button = buttons.addButton(tr("&Save…"), role.AcceptRole)
        self.copy_button = buttons.addButton(tr("&Copy"), role.ActionRole)
        self.caption_button = buttons.addButton(tr("Copy caption"), role.ActionRole)
        self.caption_button.setToolTip(
            tr("Copies the caption as text, to paste into your document.")
        )
        self.caption_button.setVisible(painter is None)
        buttons.addButton(QDialogButtonBox.StandardButton.Cancel)
        without_icons(buttons)

        pictures = QVBoxLayout()
        for part in (self.animation, self.preview, self.player, self.progress):
            pictures.addWidget(part, int(part is self.preview))
        grid = QGridLayout(self)
        grid.setHorizontalSpacing(14)
        grid.addWidget(self.form, 0, 0)
        grid.addLayout(pictures, 0, 1, 1, 2)
        grid.addWidget(self.message, 1, 0, 1, 2)
        grid.addWidget(buttons, 1, 2)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(0, 1)
        self.save_button.setDefault(True)
        self.resize(1040, 600)

        self.form.changed.connect(self._update)
        self.form.kind.currentIndexChanged.connect(self._describe)
        self.animation.changed.connect(self._update)
        self.animation.chosen.connect(self._follow_animation)
        self._maker.progressed.connect(self._show_progress)
        self.preview.resized.connect(self._redraw_soon)
        self._maker.delivered.connect(self._finish)
        self._maker.refused.connect(self._fail)
        buttons.accepted.connect(self._save)
        buttons.rejected.connect(self.reject)
        self.caption_button.clicked.connect(self._copy_caption)
        self.copy_button.clicked.connect(self._copy)
        self._follow_animation()

    def done(self, result: int) -> None:
        self._pause.cancel()
        self._maker.cancel()
        self._caption_maker.cancel()
        self.player.clear()
        super().done(result)

    @property
    def _kind_setting(self) -> str:
        return _MOVING_KIND if self.animation.key else _STILL_KIND

    def _motion(self) -> Motion:
        return self.animation.motion(with_options(self._bench.study, self.form.options))

    def _follow_animation(self) -> None:
        is_moving = bool(self.animation.key)
        kinds = FILE_KINDS if is_moving else publish.KINDS
        self.form.offer_kinds(kinds, stored(self._kind_setting, kinds[0]))
        self.player.setVisible(is_moving)
        if view := self.animation.view:
            self.form.show_only(view)
        self._update()

    def _update(self) -> None:
        self._maker.cancel()
        self.player.clear()
        self.preview.fade()
        self._describe()
        self._redraw_soon()

    def _redraw_soon(self) -> None:
        if self.form.isEnabled():  # a preview must not take the place of a save under way
            self._pause.debounce(_PAUSE)

    def _redraw(self) -> None:
        if self._objection("pdf"):
            return
        if self.animation.key:
            recorder = self.player.recorder(self._maker.post)
            self._maker.record(self.form.options, self._motion(), recorder, self._describe)
        else:
            draw = self.preview.drawer()
            self._maker.make(self.form.options, lambda figure, _: draw(figure), self._show_preview)

    def _show_preview(self, image: QImage) -> None:
        self.preview.show_image(image)
        self._describe()

    def _objection(self, kind: str) -> str:
        if self.form.fault:
            return self.form.fault
        try:
            publish.check(self.form.options, kind, self._grid)
            if self.animation.key:
                self._motion()
        except InputError as cause:
            return str(cause)
        return ""

    def _describe(self) -> None:
        kind = self.form.kind.currentData()
        objection = self._objection(kind)
        self.save_button.setEnabled(not objection)
        self.copy_button.setEnabled(not self.animation.key and not self._objection("png"))
        if objection:
            self._say(objection, is_alert=True)
        elif not self._bench.live.is_current:
            self._say(tr("Waiting for the solver to finish…"))
        elif self.animation.key:
            width, height = frame_size(self.form.options)
            count = self.player.count or self._motion().frames
            self._say(tr(_ANIMATION_FILES[kind]).format(count=count, width=width, height=height))
        elif kind == "png":
            width, height = page.pixels(self.form.options)
            self._say(tr("{width:,} × {height:,} pixels").format(width=width, height=height))
        else:
            self._say(tr("A vector figure, which stays sharp at any size. Its fonts are included."))

    def _say(self, text: str, *, is_alert: bool = False) -> None:
        style, palette = current_style(), self.message.palette()
        ink = QColor(style.alert if is_alert else style.muted)
        palette.setColor(QPalette.ColorRole.WindowText, ink)
        self.message.setPalette(palette)
        self.message.setText(text)

    def _save(self) -> None:
        kind = self.form.kind.currentData()
        if path := file_to_write(self, tr("Save figure"), kind.upper(), f".{kind}", self._name):
            QSettings().setValue(self._kind_setting, kind)
            options, embed_study = self.form.options, self.form.embed_study
            self._start_work()
            if self.animation.key:
                self._maker.save_animation(options, self._motion(), path, embed_study)
            else:
                self._maker.save(options, path, embed_study)

    def _copy(self) -> None:
        self._start_work()
        self._maker.copy(self.form.options, self.form.embed_study)

    def _copy_caption(self) -> None:
        """Copies the caption as text, even if the figure is set to have no caption."""

        def copy(caption: str) -> None:
            QApplication.clipboard().setText(caption)
            self._say(tr("Copied the caption."))

        options = replace(self.form.options, caption=True)
        self._caption_maker.make(options, lambda figure, _: str(figure.get_label()), copy)

    def _start_work(self) -> None:
        self._pause.cancel()
        for control in (self.form, self.animation, self.save_button, self.copy_button):
            control.setEnabled(False)
        if self.animation.key:
            self.player.pause()
            self.player.hide()
            self.progress.setValue(0)
            self.progress.show()
        self._say(tr("Drawing the frames…") if self.animation.key else tr("Drawing the figure…"))

    def _show_progress(self, share: float) -> None:
        self.progress.setValue(round(100 * share))

    def _finish(self) -> None:
        self.exported.emit(self.form.options)
        if self.animation.key == "lift":
            self._bench.achieved.emit("gif-exported")  # which a lesson may be waiting for
        self.accept()

    def _fail(self, cause: str) -> None:
        self.form.setEnabled(True)
        self.animation.setEnabled(True)
        self.progress.hide()
        self.player.setVisible(bool(self.animation.key))
        self._describe()
        self._say(cause, is_alert=True)
