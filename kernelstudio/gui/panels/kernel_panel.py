"""The side panel's controls for the model, the kernel or lift, and the parameters that apply."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from kernelstudio.commands.model_changes import with_model
from kernelstudio.errors import InputError
from kernelstudio.gui.panels.formula_edit import FormulaEdit
from kernelstudio.gui.panels.formula_label import FormulaLabel
from kernelstudio.gui.panels.parameter_row import ParameterRow
from kernelstudio.gui.panels.plane_offer import PlaneOffer
from kernelstudio.gui.panels.study_panel import StudyPanel
from kernelstudio.gui.panels.training_options import TrainingOptions, options_matter
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.actions import disclosure
from kernelstudio.gui.widgets.labels import add_group, choice_box, heading, stack, wrapped_tip
from kernelstudio.i18n import tr
from kernelstudio.learning.kernels.kernels import BANDWIDTH, GAMMA, gamma_of
from kernelstudio.learning.kernels.lifts import SIGMA, NormalDensity
from kernelstudio.learning.kernels.typed import DEFAULT_FORMULAS
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.settings import PARAMETERS, SPACES, Settings
from kernelstudio.learning.tasks import TASKS
from kernelstudio.learning.training import prepared
from kernelstudio.notation import width_symbol

_GAMMA_FROM_SIGMA = r",\;\; \gamma = 1/(2\sigma^2)"


def _formula_tip(settings: Settings) -> str:
    if settings.kernel_kind is NormalDensity:
        return tr(SIGMA.effect)
    if settings.is_lift:
        return tr("The lift uses this formula to give each point its new features.")
    return tr("In the kernel's formula, x and z are any two points.")


class KernelPanel(StudyPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._formulas = dict(DEFAULT_FORMULAS)  # each typed space keeps its own
        self.model, self.space = choice_box(tr("Model")), choice_box(tr("Kernel or lift"))
        self._list_models()
        self._list_spaces()
        self.formula, self.formula_edit = FormulaLabel(), FormulaEdit(bench, shows_refusal=False)
        self.hold_mean = QCheckBox(tr("Keep the mean μ fixed"))
        tip = tr(
            "This lift is centred on μ, the mean of the training points. Tick this box to stop"
            " μ from changing when you move or add points."
        )
        self.hold_mean.setToolTip(wrapped_tip(tip))
        self.rows = {p.name: ParameterRow(bench, p) for p in (*PARAMETERS.values(), BANDWIDTH)}
        self.plane_offer, self.options = PlaneOffer(bench), TrainingOptions(bench)
        self.disclosure = disclosure(tr("Options"), self.options)
        self._options_matter = self._keeps_gamma = False

        own = [*{self.rows[p.name]: p for kind in MODELS.values() for p in kind.parameters}]
        self._column = stack(
            self,
            *(heading(tr("Model and kernel")), self.model, *own, self.space),
            *(self.formula, self.formula_edit, self.plane_offer),
            *(row for row in self.rows.values() if row not in own),
            *(self.hold_mean, self.disclosure, self.options),
        )
        self._column.setAlignment(self.disclosure, Qt.AlignmentFlag.AlignLeft)

        self.on_choice(self.model.activated, self._choose_model)
        self.on_choice(self.space.activated, self._choose_space)
        self.on_choice(self.hold_mean.clicked, self._hold_mean)
        for row in self.rows.values():
            row.chosen.connect(self._choose_value)
        bench.study_replaced.connect(self._start_afresh)
        self._show()

    def keep_gamma(self, is_kept: bool) -> None:
        """Shows γ whatever the notation, for a lesson that asks for values of it."""
        if is_kept != self._keeps_gamma:
            self._keeps_gamma, self._shown = is_kept, None
            self._show()

    def _list_models(self) -> None:
        for task in TASKS:
            models = {name: tr(kind.title) for name, kind in MODELS.items() if kind.task is task}
            add_group(self.model, tr(task.title), models)

    def _list_spaces(self) -> None:
        kernels = {name: kind for name, kind in SPACES.items() if not kind.is_lift}
        for name, kind in kernels.items():
            self.space.addItem(tr("Kernel: {name}").format(name=tr(kind.title)), name)
        self.space.insertSeparator(len(kernels))
        for name, kind in SPACES.items():
            if name not in kernels:
                self.space.addItem(tr("Lift: {name}").format(name=tr(kind.title)), name)

    def _show(self) -> None:
        study = self._bench.study
        settings, matter = study.settings, options_matter(study)
        if matter and not self._options_matter:  # they never close by themselves under the mouse
            self.disclosure.setChecked(True)
        self._options_matter = matter
        features = len(study.slice.preparation.inputs)
        if (settings, features) == self._shown:
            return
        self._shown = settings, features
        self.plane_offer.setVisible(settings.kernel_kind.needs_plane and features > 2)
        self.model.setCurrentIndex(self.model.findData(settings.model))
        self.space.setCurrentIndex(self.space.findData(settings.space))
        values = settings.values_in_use
        wants_sigma = width_symbol() == "σ" and not self._keeps_gamma
        if shows_sigma := settings.kernel_kind.has_bandwidth and wants_sigma:
            values[BANDWIDTH.name] = float(f"{1 / math.sqrt(2 * values.pop(GAMMA.name)):.5g}")
        for parameter in settings.parameters:
            if parameter.name not in self.rows:  # a free name in a typed formula
                row = self.rows[parameter.name] = ParameterRow(self._bench, parameter)
                row.chosen.connect(self._choose_value)
                self._column.insertWidget(self._column.indexOf(self.hold_mean), row)
        for name, row in self.rows.items():
            row.setVisible(name in values)
            if name in values:
                row.show_value(values[name])
        self.hold_mean.setVisible(settings.kernel_kind is NormalDensity)
        self.hold_mean.setChecked(settings.held_mean is not None)
        self.formula_edit.setVisible(settings.kernel_kind.is_typed)
        if settings.kernel_kind.is_typed:
            self._formulas[settings.space] = settings.formula
        try:
            tex = settings.kernel(np.empty((0, min(features, 2)))).tex
        except InputError:  # the status line gives the reason
            tex = ""
        self.formula.set_tex(tex + _GAMMA_FROM_SIGMA if shows_sigma else tex)
        self.formula.setToolTip(wrapped_tip(_formula_tip(settings)))

    def _choose_model(self) -> None:
        before, model = self._bench.study, self.model.currentData()
        self._bench.edit(tr("Change the model"), lambda study: with_model(study, model))
        if before.dataset.classes is None and self._bench.study.dataset.classes is not None:
            note = tr(
                "The points had no classes, so they are all in one class now. Select some points"
                " and press F to move them to the other class."
            )
            self._bench.noticed.emit(note)

    def _start_afresh(self) -> None:
        self.disclosure.setChecked(options_matter(self._bench.study))

    def _choose_space(self) -> None:
        study, space = self._bench.study, self.space.currentData()
        if space != study.settings.space:
            changed = study.with_space(space, self._formulas.get(space))
            self._bench.edit(tr("Change the kernel"), changed)

    def _choose_value(self, name: str, value: float) -> None:
        study = self._bench.study
        values = {GAMMA.name: gamma_of(value)} if name == BANDWIDTH.name else {name: value}
        changed = study.with_settings(study.settings.with_values(**values), *values)
        self._bench.edit(self.rows[name].edit_name, changed, repeats=True)

    def _hold_mean(self) -> None:
        study, holds = self._bench.study, self.hold_mean.isChecked()
        points = prepared(study.dataset, study.settings)[0].points
        mean = NormalDensity().fitted(points).mean if holds else None
        name = tr("Fix the mean μ") if holds else tr("Let the mean μ change")
        self._bench.edit(name, study.with_settings(replace(study.settings, held_mean=mean)))
