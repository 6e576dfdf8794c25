"""The export dialog's controls for a figure's views, size, appearance and format."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QSpinBox,
    QWidget,
)

from kernelstudio.errors import InputError
from kernelstudio.figures.drawing.panel_grid import Grid
from kernelstudio.figures.export import page
from kernelstudio.gui.widgets.labels import heading, plain_label, wrapped_tip
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.study import FigureOptions, ViewName

_VIEWS: dict[ViewName, str] = {
    "original": tr_noop("Original space"),
    "lifted": tr_noop("Lifted space"),
    "support": tr_noop("Support vectors"),
}
_UNITS = {"cm": tr_noop("Centimetres"), "in": tr_noop("Inches")}
COLOURS = {
    "colour": tr_noop("Colour"),
    "greyscale": tr_noop("Greyscale"),
    "transparent": tr_noop("Transparent background"),
}
EMBED_TIP = tr_noop(
    "Stores the points and settings inside the file. You can then open the file in"
    " Kernel Studio and continue your work."
)
# The boxes take absurd numbers too, so that the dialog can say what is wrong with them.
_MOST_TYPED = 99_999


class ExportForm(QWidget):
    """The controls for a figure's options.

    A tool's figure has no choice of views and no caption. A grid's panels all show one view.
    """

    changed = Signal()

    def __init__(
        self, options: FigureOptions, grid: Grid | None, risk: str, *, for_tool: bool
    ) -> None:
        """Builds the form. `risk` warns of private data that embedding the study would reveal."""
        super().__init__()
        self.options, self._grid, self._risk = options, grid, risk
        self.fault = ""  # why the last change was refused, which left `options` as they were
        self._form = form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(5)

        self.views = {}
        if not for_tool:
            self._section(tr("Views"))
            self.views = {name: self._switch(tr(title)) for name, title in _VIEWS.items()}
        self._section(tr("Size"))
        presets = {preset.title: tr(preset.title) for preset in page.PRESETS}
        self.preset = self._choice(tr("&Preset"), presets | {"": tr("Custom")})
        self.width_box, self.height_box = (
            QDoubleSpinBox(maximum=_MOST_TYPED, decimals=2, singleStep=0.5) for _ in range(2)
        )
        self.dpi = QSpinBox(maximum=_MOST_TYPED, singleStep=50)
        self.dpi.setToolTip(
            wrapped_tip(
                tr(
                    "DPI means dots per inch. A higher DPI makes a PNG sharper, "
                    "and its file larger."
                )
            )
        )
        self._add(tr("&Width"), self.width_box)
        self._add(tr("&Height"), self.height_box)
        self.unit = self._choice(tr("&Unit"), {key: tr(name) for key, name in _UNITS.items()})
        self._add(tr("&DPI"), self.dpi)
        self._section(tr("Appearance"))
        self.colours = self._choice(tr("C&olours"), {k: tr(name) for k, name in COLOURS.items()})
        self.legend, self.caption = self._switch(tr("&Legend")), self._switch(tr("C&aption"))
        form.setRowVisible(self.caption, not for_tool)
        self._section(tr("File"))
        self.kind = self._choice(tr("&Format"), {})
        self.embed = self._switch(tr("&Include the study in the file"))
        self.embed.setToolTip(wrapped_tip(tr(EMBED_TIP)))
        self.embed.setChecked(options.may_embed_study and not risk)
        if risk:
            form.addRow(plain_label(risk, muted=True))
        self._show(options)

        for view in self.views.values():
            view.setAutoExclusive(grid is not None)
            view.clicked.connect(self._choose_views)
        self.preset.currentIndexChanged.connect(self._choose_preset)
        self.unit.currentIndexChanged.connect(self._choose_unit)
        self.width_box.valueChanged.connect(self._choose_width)
        self.height_box.valueChanged.connect(self._choose_height)
        self.dpi.valueChanged.connect(self._read)
        self.colours.currentIndexChanged.connect(self._read)
        for switch in (self.legend, self.caption, self.embed):
            switch.clicked.connect(self._read)

    @property
    def embed_study(self) -> bool | None:
        """Whether to embed a study that may hold private data, or None if there is no such risk.

        This choice applies to one figure only, and is never remembered.
        """
        return self.embed.isChecked() if self._risk else None

    def offer_kinds(self, kinds: Sequence[str], preferred: str) -> None:
        """Lists the file formats to choose from, without emitting a signal."""
        with QSignalBlocker(self.kind):
            self.kind.clear()
            for kind in kinds:
                self.kind.addItem(kind.upper(), kind)
            self.kind.setCurrentIndex(max(0, self.kind.findData(preferred)))

    def show_only(self, view: ViewName) -> None:
        self._take(lambda now: page.with_views(now, (view,), keeps_own_size=True))

    def _section(self, title: str) -> None:
        label = heading(title)
        label.setContentsMargins(0, 12 if self._form.rowCount() else 0, 0, 0)
        self._form.addRow(label)

    def _add(self, title: str, control: QWidget) -> None:
        control.setAccessibleName(title.replace("&", ""))
        self._form.addRow(title, control)

    def _choice(self, title: str, entries: dict[str, str]) -> QComboBox:
        box = QComboBox()
        for key, text in entries.items():
            box.addItem(text, key)
        self._add(title, box)
        return box

    def _switch(self, title: str) -> QCheckBox:
        switch = QCheckBox(title)
        self._form.addRow(switch)
        return switch

    def _choose_views(self) -> None:
        chosen = tuple(name for name, switch in self.views.items() if switch.isChecked())
        if self._grid:
            self._change(views=chosen)
        else:
            self._take(lambda now: page.with_views(now, chosen, keeps_own_size=True))

    def _choose_preset(self, index: int) -> None:
        if index < len(page.PRESETS):
            self._take(lambda now: page.PRESETS[index].applied(now, self._grid))

    def _choose_unit(self) -> None:
        self._take(lambda now: page.in_unit(now, self.unit.currentData()))

    def _choose_width(self, width: float) -> None:
        self._change(width=width)

    def _choose_height(self, height: float) -> None:
        self._change(height=height)

    def _read(self) -> None:
        self._change(
            dpi=self.dpi.value(),
            colours=self.colours.currentData(),
            legend=self.legend.isChecked(),
            caption=self.caption.isChecked(),
            may_embed_study=self.options.may_embed_study if self._risk else self.embed.isChecked(),
        )

    def _change(self, **changes: Any) -> None:
        self._take(lambda now: replace(now, **changes))

    def _take(self, change: Callable[[FigureOptions], FigureOptions]) -> None:
        try:
            self.options, self.fault = change(self.options), ""
        except InputError as cause:
            self.fault = str(cause)
        else:
            self._show(self.options)
        self.changed.emit()

    def _show(self, options: FigureOptions) -> None:
        for name, switch in self.views.items():
            switch.setChecked(name in options.views)
        self.legend.setChecked(options.legend)
        self.caption.setChecked(options.caption)
        preset = page.preset_of(options, self._grid)
        choices = (preset.title if preset else "", options.unit, options.colours)
        for choice, key in zip((self.preset, self.unit, self.colours), choices, strict=True):
            with QSignalBlocker(choice):
                choice.setCurrentIndex(choice.findData(key))
        for box, side in ((self.width_box, options.width), (self.height_box, options.height)):
            if box.value() != side:  # setting it would reformat what is being typed
                with QSignalBlocker(box):
                    box.setValue(side)
        if self.dpi.value() != options.dpi:
            with QSignalBlocker(self.dpi):
                self.dpi.setValue(options.dpi)
