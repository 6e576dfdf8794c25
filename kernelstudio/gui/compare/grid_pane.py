"""The grid of panels, under a strip that chooses which settings vary."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QPalette
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from kernelstudio.commands.figure_choices import with_variations
from kernelstudio.display import Variation
from kernelstudio.errors import InputError
from kernelstudio.figures.drawing.panel_grid import Grid
from kernelstudio.figures.original.caption import on_the_plane
from kernelstudio.gui.canvases.original_canvas import OriginalCanvas
from kernelstudio.gui.compare.panel_area import PanelArea
from kernelstudio.gui.compare.variation_chooser import VariationChooser
from kernelstudio.gui.widgets.actions import action, flat_button
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.labels import plain_label
from kernelstudio.i18n import tr
from kernelstudio.study import Study
from kernelstudio.variations import SETTINGS, Changes, names_that_vary, panels_of, usual_grid


class GridPane(QWidget):
    export_wanted = Signal()
    map_wanted = Signal()

    def __init__(self, original: OriginalCanvas, switch: QAction, pin: QAction) -> None:
        super().__init__()
        self._original, self._bench = original, original.bench
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.area: PanelArea | None = None
        self._panels: tuple[list[Changes], Grid | None] = [], None
        self._shown: object = None
        self.choosers = (
            VariationChooser(tr("The setting to compare")),
            VariationChooser(tr("A second setting to compare")),
        )
        self.hint, self.plane = (FixedText(muted=True, scale=0.92) for _ in range(2))
        self.refusal = plain_label()
        self.refusal.setAlignment(Qt.AlignmentFlag.AlignCenter)
        export = action(
            self, tr("Export this view…"), self.export_wanted.emit, picture="image-down"
        )
        leave = action(self, tr("Stop comparing"), switch.trigger, picture="x")

        self.strip = QWidget()
        self.strip.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        row = QHBoxLayout(self.strip)
        row.setContentsMargins(10, 4, 4, 4)
        self._words = QLabel(tr("Compare")), QLabel(tr("and"))
        for side, words in enumerate(self._words):
            row.addWidget(words)
            row.addWidget(self.choosers[side])
            self.choosers[side].chosen.connect(partial(self._choose, side))
        self.to_map = QPushButton(tr("Choose C and γ by cross-validation…"))
        self.to_map.clicked.connect(self.map_wanted)
        self.pin = flat_button(pin)
        self.pin.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        row.addWidget(self.pin)
        row.addStretch(1)
        row.addWidget(self.to_map)
        row.addWidget(flat_button(export))
        row.addWidget(flat_button(leave))
        footer = QVBoxLayout()
        footer.setContentsMargins(10, 0, 8, 3)
        footer.addWidget(self.hint)
        footer.addWidget(self.plane)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addWidget(self.strip)
        self._column.addWidget(self.refusal, 1)
        self._column.addLayout(footer)

    def follow_study(self) -> None:
        settings, vary = self._bench.study.settings, self._bench.study.view.vary
        self.plane.set_text(on_the_plane(self._bench.study) if vary else "")
        self.plane.setVisible(bool(self.plane.text()))
        if (settings, vary) == self._shown:
            return
        self._shown = settings, vary
        first, second, *_ = *vary, None, None
        self.choosers[0].show_variation(
            first, [*names_that_vary(settings, second), SETTINGS], settings
        )
        self.choosers[1].show_variation(second, ["", *names_that_vary(settings, first)], settings)
        is_pinned = first is not None and first.name == SETTINGS
        self.to_map.setVisible(is_pinned)
        for part in (self._words[1], self.choosers[1]):
            part.setVisible(not is_pinned)
        try:
            panels = panels_of(settings, vary) if vary else []
        except InputError as cause:  # as when the kernel is changed to one without γ
            panels = []
            self.refusal.setText(str(cause))
        self.refusal.setVisible(not panels)
        hint = tr(
            "Click a picture to use its settings. If you drag a point, it moves in every picture."
        )
        if is_pinned:
            hint = tr(
                "Change a setting and compare the pictures. A model is overfitting if it does much"
                " better in training than in cross-validation."
            )
        self.hint.set_text(hint if panels else "")
        self._show_panels(panels, Grid.of(vary))

    def _show_panels(self, panels: list[Changes], grid: Grid | None) -> None:
        if (panels, grid) == self._panels:
            return
        self._panels = panels, grid
        if self.area:
            self.area.hide()
            self.area.deleteLater()
        self.area = PanelArea(self._original, panels, grid) if panels and grid else None
        if self.area:
            self._column.insertWidget(1, self.area, 1)

    def _choose(self, side: int, variation: Variation | None) -> None:
        study = self._bench.study
        sides = [*study.view.vary, None][:2]
        sides[side] = variation
        try:
            self._bench.set_view(with_variations(study, _applying(study, sides, side)).view)
        except InputError as cause:
            self._bench.noticed.emit(str(cause))
            self._shown = None
            self.follow_study()
            self.hint.set_text(str(cause))


def _applying(study: Study, sides: list[Variation | None], chosen: int) -> tuple[Variation, ...]:
    """Returns the variations to use. The side that was not chosen is dropped if it cannot vary."""
    new, other = sides[chosen], sides[1 - chosen]
    is_pinned = new is not None and new.name == SETTINGS
    if other and (is_pinned or other.name not in names_that_vary(study.settings, new)):
        return (new or usual_grid(study.settings)[0],)
    return tuple(filter(None, sides))
