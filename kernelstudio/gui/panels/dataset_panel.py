"""The Dataset group of the side panel, which chooses a preset and its parameters."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from PySide6.QtWidgets import QPushButton

from kernelstudio.commands.model_changes import with_preset
from kernelstudio.gui.panels.column_choice import ColumnChoice
from kernelstudio.gui.panels.parameter_row import ParameterRow
from kernelstudio.gui.panels.study_panel import StudyPanel
from kernelstudio.gui.state.own_work import has_own_points, preset_points
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.gui.widgets.labels import (
    choice_box,
    heading,
    plain_label,
    plain_tip,
    shortened,
    stack,
    wrapped_tip,
)
from kernelstudio.gui.widgets.prompts import Role, ask
from kernelstudio.i18n import tr
from kernelstudio.learning.data.presets import PRESETS, SEED, PresetChoice
from kernelstudio.study import Study, ViewOptions

_FILE_NAME_LENGTH = 34


@contextmanager
def replacing_points(bench: Workbench) -> Iterator[None]:
    """Wraps an edit that replaces the points, and tells the user if their own were replaced."""
    loses_points = has_own_points(bench.study)
    yield
    if loses_points:
        bench.noticed.emit(
            tr("Your own points were replaced. Choose Edit → Undo to get them back.")
        )


class DatasetPanel(StudyPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.preset = choice_box(tr("Example dataset"))
        self.preset.setPlaceholderText(tr("Your own points"))
        for name, preset in PRESETS.items():
            self.preset.addItem(tr(preset.title), name)
        declared = {p.name: p for preset in PRESETS.values() for p in preset.parameters}
        self.rows = {name: ParameterRow(bench, p) for name, p in declared.items() if p is not SEED}
        self.new_sample = QPushButton(icon("dices"), tr("New random sample"))
        self.credit = plain_label(muted=True)
        self.columns = ColumnChoice(bench)
        stack(
            self,
            heading(tr("Dataset")),
            self.preset,
            *self.rows.values(),
            self.new_sample,
            self.credit,
            self.columns,
        )

        self.on_choice(self.preset.activated, self._choose_preset)
        self.on_choice(self.new_sample.clicked, self._draw_sample)
        for row in self.rows.values():
            row.chosen.connect(self._choose_value)
        self._show()

    def _show(self) -> None:
        study = self._bench.study
        choice, is_edited, file = study.preset, has_own_points(study), study.source.name
        if (choice, is_edited, file) == self._shown:
            return
        self._shown = choice, is_edited, file
        self.preset.setToolTip(plain_tip(file) if file else "")
        if is_edited:
            edited = choice is not None and len(preset_points(choice)) > 0
            self.preset.setPlaceholderText(
                tr("{preset}, edited").format(preset=tr(choice.preset.title))
                if choice and edited
                else shortened(file, _FILE_NAME_LENGTH) or tr("Your own points")
            )
        self.preset.setCurrentIndex(
            -1 if is_edited else self.preset.findData(choice.name if choice else "empty")
        )
        values = choice.values if choice else {}
        for name, row in self.rows.items():
            row.setVisible(name in values)
            # With edits at stake, the slider asks once, when it is let go.
            row.slider.setTracking(not is_edited)
            if name in values:
                row.show_value(values[name])
        self.new_sample.setVisible(SEED.name in values)
        tip = tr(
            "Replaces the points with new random points in the same pattern. The current"
            " points were made with random seed {seed}."
        )
        self.new_sample.setToolTip(wrapped_tip(tip.format(seed=int(values.get(SEED.name, 0)))))
        credit = tr(choice.preset.credit) if choice else ""
        self.credit.setText(credit)
        self.credit.setVisible(bool(credit))

    def _choose_preset(self) -> None:
        choice = PresetChoice(self.preset.currentData())
        study = self._drawn_from(choice)
        name = tr("Load {name}").format(name=tr(choice.preset.title))
        seen = study.view
        view = ViewOptions(camera=seen.camera, lifted_as=seen.lifted_as, figure=seen.figure)
        with replacing_points(self._bench):
            self._bench.load(name, replace(study, view=view))

    def _choose_value(self, name: str, value: float) -> None:
        self._draw_again(self.rows[name].edit_name, name, value, repeats=True)

    def _draw_sample(self) -> None:
        if choice := self._bench.study.preset:
            seed = (choice.values[SEED.name] + 1) % (SEED.limits[1] + 1)
            self._draw_again(self.new_sample.text(), SEED.name, seed, repeats=False)

    def _draw_again(self, edit_name: str, parameter: str, value: float, *, repeats: bool) -> None:
        choice = self._bench.study.preset
        if choice is None or value == choice.values[parameter]:
            return
        if not has_own_points(self._bench.study) or self._may_discard_edits():
            study = self._drawn_from(PresetChoice(choice.name, {**choice.values, parameter: value}))
            self._bench.edit(edit_name, study, repeats=repeats)

    def _drawn_from(self, choice: PresetChoice) -> Study:
        return with_preset(self._bench.study, choice, preset_points(choice))

    def _may_discard_edits(self) -> bool:
        answer = ask(
            self,
            tr("Discard your edits to the points?"),
            tr(
                "This change makes a new set of points for the example, so your edits will be"
                " lost. Edit → Undo can restore them."
            ),
            [(tr("Cancel"), Role.RejectRole), (tr("Discard edits"), Role.DestructiveRole)],
        )
        return answer == Role.DestructiveRole
