"""The side panel's options: standardising, class weights and the multiclass method."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox

from kernelstudio.commands.model_changes import with_standardising
from kernelstudio.gui.panels.parameter_row import ParameterRow
from kernelstudio.gui.panels.study_panel import StudyPanel
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.labels import choice_box, shortened, stack, wrapped_tip
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.data.dataset import COORDINATE_LIMIT
from kernelstudio.learning.data.preparation import Preparation
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.settings import ClassWeights
from kernelstudio.learning.training import class_weights
from kernelstudio.study import Study

_WEIGHT = Parameter(
    "weight", "", 1.0, (0.01, 100), (0, COORDINATE_LIMIT), "log",
    tr_noop(
        "With a higher weight, a misclassified point of this class costs more. "
        "With a weight of 0, the model is not trained on this class."
    ),
)  # fmt: skip


def options_matter(study: Study) -> bool:
    """Returns whether an option is in use, or the data is a table or has more than two classes."""
    dataset, settings = study.dataset, study.settings
    about_classes = bool(settings.class_weights) or len(dataset.class_names) > 2
    return settings.standardise or study.is_table or (about_classes and _classifies(study))


def _classifies(study: Study) -> bool:
    return study.settings.task.classes(study.dataset) is not None


class TrainingOptions(StudyPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._named: tuple[str, ...] = ()
        self.standardise = QCheckBox(tr("Standardise the features"))
        self.standardise.setToolTip(
            wrapped_tip(
                tr(
                    "Rescales each feature to mean 0 and standard deviation 1 before training, so"
                    " that a feature with large numbers does not hide the others. The table and"
                    " the axes still show the original units."
                )
            )
        )
        self.multiclass = choice_box(tr("Method for more than two classes"))
        self.multiclass.addItem(tr("Multiclass: one-vs-one"), "one-vs-one")
        self.multiclass.addItem(tr("Multiclass: one-vs-rest"), "one-vs-rest")
        tip = tr(
            "One-vs-one trains a binary classifier for each pair of classes, and the "
            "classifiers vote. One-vs-rest trains one for each class against all the other "
            "classes."
        )
        self.multiclass.setToolTip(wrapped_tip(tip))
        self.weighting = choice_box(tr("Class weights"))
        self.weighting.addItem(tr("Class weights: equal"), "equal")
        self.weighting.addItem(tr("Class weights: balanced"), "balanced")
        self.weighting.addItem(tr("Class weights: custom"), "typed")
        tip = tr(
            "A class's weight sets how much its misclassified points cost. “Balanced” "
            "gives a higher weight to a class with fewer points. “Custom” lets you set "
            "each weight."
        )
        self.weighting.setToolTip(wrapped_tip(tip))
        self.rows: list[ParameterRow] = []  # for typed weights, one for each class
        self._column = stack(self, self.standardise, self.multiclass, self.weighting)

        self.on_choice(self.standardise.clicked, self._choose_standardising)
        self.on_choice(self.multiclass.activated, self._choose_multiclass)
        self.on_choice(self.weighting.activated, self._choose_weighting)
        self._show()

    def _show(self) -> None:
        study = self._bench.study
        settings, names, classifies = study.settings, study.dataset.class_names, _classifies(study)
        if (settings, names, classifies) == self._shown:
            return
        self._shown = settings, names, classifies
        self.standardise.setChecked(settings.standardise)
        self.multiclass.setVisible(classifies and len(names) > 2)
        self.multiclass.setCurrentIndex(self.multiclass.findData(settings.multiclass))
        typed = self._typed_weights()
        # A weight of 0 leaves its class out under any model, so it must stay in reach.
        weighs = classifies and (settings.model_kind.takes_weights or 0 in typed.values())
        weighting = "typed" if typed else settings.class_weights or "equal"
        self.weighting.setVisible(weighs)
        self.weighting.setCurrentIndex(self.weighting.findData(weighting))
        self._make_rows(study.dataset.shown_class_names if weighs and typed else ())
        for row, name in zip(self.rows, names, strict=False):
            row.show_value(typed.get(name, 1.0))

    def _make_rows(self, names: tuple[str, ...]) -> None:
        if names == self._named:
            return
        for row in self.rows:
            row.hide()
            row.deleteLater()
        self._named, self.rows = names, []
        for index, name in enumerate(names):
            label = tr("Class {name}").format(name=shortened(name))
            row = ParameterRow(self._bench, replace(_WEIGHT, name=str(index), label=label))
            row.chosen.connect(self._choose_weight)
            self.rows.append(row)
            self._column.addWidget(row)

    def _typed_weights(self) -> dict[str, float]:
        weights = self._bench.study.settings.class_weights
        return {} if weights == "balanced" else dict(weights)

    def _choose_standardising(self) -> None:
        is_on = self.standardise.isChecked()
        name = tr("Standardise") if is_on else tr("Stop standardising")
        self._bench.edit(name, lambda study: with_standardising(study, is_on))

    def _choose_multiclass(self) -> None:
        study = self._bench.study
        settings = replace(study.settings, multiclass=self.multiclass.currentData())
        self._bench.edit(tr("Change the model"), study.with_settings(settings))

    def _choose_weighting(self) -> None:
        study, weighting = self._bench.study, self.weighting.currentData()
        if weighting != "typed":
            self._set_weights("balanced" if weighting == "balanced" else ())
        elif not self._typed_weights():  # they start where they are, so the boundary stays
            training = Preparation(study.dataset, study.settings.task).training_set()
            now = class_weights(training, study.settings)
            self._set_weights(tuple(zip(study.dataset.class_names, now.tolist(), strict=True)))

    def _choose_weight(self, index: str, weight: float) -> None:
        name = self._bench.study.dataset.class_names[int(index)]
        self._set_weights(tuple({**self._typed_weights(), name: weight}.items()), repeats=True)

    def _set_weights(self, weights: ClassWeights, repeats: bool = False) -> None:
        study = self._bench.study
        changed = study.with_settings(replace(study.settings, class_weights=weights))
        self._bench.edit(tr("Change the class weights"), changed, repeats=repeats)
