"""The model, the kernel or lift, and only those parameters that apply."""

import math
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from kernelstudio.commands.overrides import parameters_in_use
from kernelstudio.errors import InputError
from kernelstudio.gui.panels.formula_edit import FormulaEdit
from kernelstudio.gui.panels.parameter_row import ParameterRow
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.labels import choice_box, heading
from kernelstudio.gui.widgets.typeset import FormulaLabel
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.kernels.kernels import GAMMA, Gaussian
from kernelstudio.learning.kernels.lifts import Lift, NormalDensity
from kernelstudio.learning.kernels.typed import DEFAULT_FORMULAS
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.settings import PARAMETERS, SPACES, Settings

# The Gaussian kernel's γ, seen another way.
_WIDTH = Parameter(
    "σ", "σ", 1 / math.sqrt(2), (0.007, 22), (1e-15, 1e14), "log",
    tr_noop("A higher σ widens each point's reach, so the boundary is smoother. γ = 1/(2σ²)."),
)  # fmt: skip


class KernelPanel(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._shown: Settings | None = None
        self._formulas = dict(DEFAULT_FORMULAS)  # each typed space keeps its own
        self.model, self.space = choice_box(tr("Model")), choice_box(tr("Kernel or lift"))
        for name, kind in MODELS.items():
            self.model.addItem(tr(kind.title), name)
        self._list_spaces()
        self.formula, self.formula_edit = FormulaLabel(), FormulaEdit(bench)
        self.hold_mean = QCheckBox(tr("Hold μ where it is"))
        self.hold_mean.setToolTip(tr("Otherwise μ is the mean of the points, and moves with them."))
        self.rows = {p.name: ParameterRow(bench, p) for p in (*PARAMETERS.values(), _WIDTH)}

        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        own = [*{self.rows[p.name]: p for kind in MODELS.values() for p in kind.parameters}]
        for widget in (
            *(heading(tr("Model and kernel")), self.model, *own, self.space),
            *(self.formula, self.formula_edit),
            *(row for row in self.rows.values() if row not in own),
            self.hold_mean,
        ):
            column.addWidget(widget)

        self.model.activated.connect(self._choose_model)
        self.space.activated.connect(self._choose_space)
        self.hold_mean.clicked.connect(self._hold_mean)
        for row in self.rows.values():
            row.chosen.connect(self._choose_value)
        bench.study_changed.connect(self._show)
        self._show()

    def _list_spaces(self) -> None:
        kernels = {name: kind for name, kind in SPACES.items() if not issubclass(kind, Lift)}
        for name, kind in kernels.items():
            self.space.addItem(tr("Kernel: {name}").format(name=tr(kind.title)), name)
        self.space.insertSeparator(len(kernels))
        for name, kind in SPACES.items():
            if name not in kernels:
                self.space.addItem(tr("Lift: {name}").format(name=tr(kind.title)), name)

    def _show(self) -> None:
        settings = self._bench.study.settings
        if settings == self._shown:
            return
        self._shown = settings
        self.model.setCurrentIndex(self.model.findData(settings.model))
        self.space.setCurrentIndex(self.space.findData(settings.space))
        values = {name: settings.values[name] for name in parameters_in_use(settings)}
        if settings.kind is Gaussian:
            values[_WIDTH.name] = float(f"{1 / math.sqrt(2 * values[GAMMA.name]):.5g}")
        for name, row in self.rows.items():
            row.setVisible(name in values)
            if name in values:
                row.show_value(values[name])
        self.hold_mean.setVisible(settings.kind is NormalDensity)
        self.hold_mean.setChecked(settings.held_mean is not None)
        self.formula_edit.setVisible(settings.kind.is_typed)
        if settings.kind.is_typed:
            self._formulas[settings.space] = settings.formula
        try:
            self.formula.set_tex(settings.kernel(self._bench.study.dataset.points[:0]).tex)
        except InputError:  # the status line gives the reason
            self.formula.set_tex("")

    def _choose_model(self) -> None:
        model = self.model.currentData()
        self._bench.edit(tr("Change the model"), self._bench.study.with_model(model))

    def _choose_space(self) -> None:
        study, space = self._bench.study, self.space.currentData()
        if space != study.settings.space:
            changed = study.with_space(space, self._formulas.get(space))
            self._bench.edit(tr("Change the kernel"), changed)

    def _choose_value(self, name: str, value: float) -> None:
        study = self._bench.study
        values = {GAMMA.name: 1 / (2 * value**2)} if name == _WIDTH.name else {name: value}
        changed = study.with_settings(study.settings.with_values(**values))
        self._bench.edit(self.rows[name].edit_name, changed, repeats=True)

    def _hold_mean(self, holds: bool) -> None:
        study = self._bench.study
        mean = NormalDensity().fitted(study.dataset.points).mean if holds else None
        name = tr("Hold μ") if holds else tr("Release μ")
        self._bench.edit(name, study.with_settings(replace(study.settings, held_mean=mean)))
