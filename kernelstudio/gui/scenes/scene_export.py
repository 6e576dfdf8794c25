"""The dialog that previews the scenes' pages and saves them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from matplotlib.figure import Figure
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QSpinBox,
    QWidget,
)

from kernelstudio.commands.publish import reason_to_leave_out
from kernelstudio.commands.publish_scenes import (
    KINDS,
    Output,
    cut_short,
    finish,
    key_path,
    planned,
    usual_options,
    write,
)
from kernelstudio.errors import InputError
from kernelstudio.gui.export.export_form import COLOURS, EMBED_TIP
from kernelstudio.gui.export.export_preview import ExportPreview
from kernelstudio.gui.state.background import Background
from kernelstudio.gui.state.document import Document
from kernelstudio.gui.state.waiting import wait_for
from kernelstudio.gui.widgets.deferred import Deferred
from kernelstudio.gui.widgets.labels import choice_box, plain_label, without_icons, wrapped_tip
from kernelstudio.gui.widgets.prompts import file_to_write, may_replace
from kernelstudio.i18n import sentences, tr, tr_noop
from kernelstudio.learning.progress import Progress
from kernelstudio.study import FigureOptions

_LAYOUTS = {
    "pages": tr_noop("One page for each scene"),
    "worksheet": tr_noop("Worksheet and answer key"),
    "grid": tr_noop("All scenes in one figure"),
}
_PAUSE = 120  # ms after a resize before the preview follows


class SceneExport(QDialog):
    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle(tr("Export the scenes"))
        self._document, self._study = document, document.as_seen()
        self._printer, self._pause = Background(), Deferred(self, self._show_page)
        self._figures: list[Figure] = []
        self._page_drawer = Background()
        self.arrangement, self.kind = choice_box(tr("Layout")), choice_box(tr("Format"))
        self.colours = choice_box(tr("Colours"))
        for box, entries in ((self.arrangement, _LAYOUTS), (self.colours, COLOURS)):
            for key, title in entries.items():
                box.addItem(tr(title), key)
        self.colours.setCurrentIndex(self.colours.findData(self._study.view.figure.colours))
        self.legend, self.caption = QCheckBox(tr("&Legend")), QCheckBox(tr("C&aption"))
        self.embed, self.risk = (
            QCheckBox(tr("&Include the study in the file")),
            plain_label(muted=True),
        )
        self.embed.setToolTip(wrapped_tip(tr(EMBED_TIP)))
        self.preview, self.message = ExportPreview(), plain_label()
        self.page = QSpinBox(minimum=1, maximum=1)
        self.page.setAccessibleName(tr("Page shown"))
        self.buttons = QDialogButtonBox()
        self.save_button = self.buttons.addButton(
            tr("&Save…"), QDialogButtonBox.ButtonRole.AcceptRole
        )
        self.buttons.addButton(QDialogButtonBox.StandardButton.Cancel)
        without_icons(self.buttons)
        self._lay_out()

        self.arrangement.currentIndexChanged.connect(self._follow_layout)
        self.colours.currentIndexChanged.connect(self._redraw)
        for switch in (self.legend, self.caption):
            switch.clicked.connect(self._redraw)
        self.page.valueChanged.connect(self._show_page)
        self.preview.resized.connect(lambda: self._pause.debounce(_PAUSE))
        self._printer.finished.connect(lambda then: then())
        self._printer.refused.connect(self._fail)
        self._page_drawer.finished.connect(self.preview.show_image)
        self.buttons.accepted.connect(self._save)
        self.buttons.rejected.connect(self.reject)
        self._follow_layout()

    def done(self, result: int) -> None:
        self._pause.cancel()
        self._printer.cancel()
        self._page_drawer.cancel()
        super().done(result)

    def _lay_out(self) -> None:
        self._form = QWidget()
        form = QFormLayout(self._form)
        form.setContentsMargins(0, 0, 0, 0)
        for box in (self.arrangement, self.kind, self.colours, self.page):
            form.addRow(box.accessibleName(), box)
        for part in (self.legend, self.caption, self.embed, self.risk):
            form.addRow(part)
        self._form.setFixedWidth(46 * self.fontMetrics().averageCharWidth())
        grid = QGridLayout(self)
        grid.setHorizontalSpacing(14)
        grid.addWidget(self._form, 0, 0)
        grid.addWidget(self.preview, 0, 1, 1, 2)
        grid.addWidget(self.message, 1, 0, 1, 2)
        grid.addWidget(self.buttons, 1, 2)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(0, 1)
        self.save_button.setDefault(True)
        self.resize(1040, 560)

    @property
    def _options(self) -> FigureOptions:
        return replace(
            usual_options(self._study),
            colours=self.colours.currentData(),
            legend=self.legend.isChecked(),
            caption=self.caption.isChecked(),
        )

    def _planned(self, path: Path) -> list[Output]:
        return planned(self._study, self.arrangement.currentData(), path, self._options)

    def _follow_layout(self) -> None:
        """Updates the form to suit the chosen layout.

        A worksheet's questions need their legend and caption. Only its answer key may hold the
        study.
        """
        layout = self.arrangement.currentData()
        is_worksheet = layout == "worksheet"
        self.kind.clear()
        for kind in KINDS[layout]:
            self.kind.addItem(kind.upper(), kind)
        for switch in (self.legend, self.caption):
            switch.setChecked(True)
            switch.setEnabled(not is_worksheet)
        shown = replace(self._study.scenes[0].study, scenes=self._study.scenes)
        risk = reason_to_leave_out(shown)
        self.embed.setText(
            tr("&Include the study in the answer key")
            if is_worksheet
            else tr("&Include the study in the file")
        )
        self.embed.setChecked(self._options.may_embed_study and not risk)
        self.risk.setText(risk)
        self._redraw()

    def _redraw(self) -> None:
        self._page_drawer.cancel()
        self._figures = []
        self.preview.fade()
        self._print(Path("preview.pdf"), self._take_pages)

    def _print(self, path: Path, then: Callable[[Sequence[Output]], None]) -> None:
        self._printer.cancel()
        self.message.setText(tr("Drawing the figure…"))
        try:
            outputs = self._planned(path)
        except InputError as cause:
            self._fail(str(cause))
            return

        def draw(progress: Progress) -> Callable[[], None]:
            finish(outputs, progress)
            return partial(then, outputs)

        self._printer.submit(draw)

    def _take_pages(self, outputs: Sequence[Output]) -> None:
        self._figures = [figure for each in outputs for figure in each.sheet.figures]
        self.page.setSuffix(f" / {len(self._figures)}")
        self.page.setMaximum(len(self._figures))
        note = tr("Each A4 page has a line for the student's name, and two questions.")
        self.message.setText(sentences(note if outputs[0].is_two_up else "", cut_short(outputs)))
        self._show_page()

    def _show_page(self) -> None:
        if self._figures:
            draw, figure = self.preview.drawer(), self._figures[self.page.value() - 1]
            self._page_drawer.submit(lambda progress: draw(figure))

    def _save(self) -> None:
        layout, kind = self.arrangement.currentData(), self.kind.currentData()
        name = f"{self._document.name} - {layout}"
        path = file_to_write(self, tr("Export the scenes"), kind.upper(), f".{kind}", name)
        if path and (layout != "worksheet" or may_replace(self, key_path(path))):
            self._set_working(True)
            self._print(path, self._write)

    def _write(self, outputs: Sequence[Output]) -> None:
        job = partial(write, outputs, self.embed.isChecked(), key_only=True)
        title = tr("Saving {name}").format(name=outputs[0].path.name)
        try:
            warning = wait_for(title, lambda _: job(), may_cancel=False)
        except InputError as cause:
            self._fail(str(cause))
        else:
            wrote = (tr("Saved {name}.").format(name=each.path.name) for each in outputs)
            self._document.bench.noticed.emit(sentences(*wrote, warning))
            self.accept()

    def _set_working(self, is_working: bool) -> None:
        for control in (self._form, self.save_button):
            control.setEnabled(not is_working)

    def _fail(self, cause: str) -> None:
        self._set_working(False)
        self.message.setText(sentences(tr("The scenes were not exported."), cause))
