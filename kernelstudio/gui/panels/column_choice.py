"""Which columns are features, and which is predicted. Plain points need neither control."""

from PySide6.QtWidgets import QPushButton

from kernelstudio.commands.model_changes import with_target
from kernelstudio.gui.panels.feature_dialog import FeatureDialog, feature_count
from kernelstudio.gui.panels.study_panel import StudyPanel
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.labels import choice_box, stack
from kernelstudio.i18n import tr
from kernelstudio.learning.data.training_set import feature_columns, target_column


class ColumnChoice(StudyPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.target, self.features = choice_box(tr("Value to predict")), QPushButton()
        self.features.setToolTip(tr("Choose the features"))
        stack(self, self.target, self.features)
        self.on_choice(self.target.activated, self._choose_target)
        self.features.clicked.connect(self.choose_features)
        self._show()

    def choose_features(self) -> None:
        FeatureDialog(self._bench, self.window()).open()

    def _show(self) -> None:
        study = self._bench.study
        dataset, task = study.dataset, study.settings.task
        if (shown := (dataset.feature_names, dataset.roles, task)) == self._shown:
            return
        self._shown = shown
        target = target_column(dataset, task)
        self.target.clear()
        if target is not None:
            entry = tr("Predict: {name}")
            for column in dataset.possible_targets:
                self.target.addItem(entry.format(name=dataset.feature_names[column]), column)
            self.target.setCurrentIndex(self.target.findData(target))
        self.features.setText(feature_count(study, len(feature_columns(dataset, task))) + "…")
        has_choice = dataset.dimension > 2 or bool(dataset.roles.ignored)
        self.target.setVisible(target is not None)
        self.features.setVisible(has_choice)
        self.setHidden(target is None and not has_choice)

    def _choose_target(self) -> None:
        study, column = self._bench.study, self.target.currentData()
        if column != target_column(study.dataset, study.settings.task):
            self._bench.edit(tr("Choose the value to predict"), with_target(study, column))
