"""The controls that choose the features and the column to predict.

They are hidden for points that have only two coordinates and a class.
"""

from functools import partial

from PySide6.QtWidgets import QPushButton

from kernelstudio.commands.model_changes import with_target
from kernelstudio.gui.panels.feature_dialog import FeatureDialog, feature_count
from kernelstudio.gui.panels.study_panel import StudyPanel
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.labels import choice_box, stack
from kernelstudio.i18n import tr
from kernelstudio.learning.data.training_set import feature_columns, possible_labels


class ColumnChoice(StudyPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.target, self.features = choice_box(tr("Column to predict")), QPushButton()
        self.features.setToolTip(tr("Choose the columns that the model learns from"))
        self.target.setToolTip(tr("Choose the column that the model predicts"))
        stack(self, self.target, self.features)
        self.on_choice(self.target.activated, self._choose_target)
        self.features.clicked.connect(self.choose_features)
        self._show()

    def choose_features(self) -> None:
        FeatureDialog(self._bench, self.window()).open()

    def _show(self) -> None:
        study = self._bench.study
        dataset, task = study.dataset, study.settings.task
        shown = dataset.feature_names, dataset.roles, dataset.label_name, dataset.column_types, task
        if shown == self._shown:
            return
        self._shown = shown
        self._list_targets()
        self.features.setText(feature_count(study, len(feature_columns(dataset, task))) + "…")
        has_choice = dataset.dimension > 2 or bool(dataset.roles.ignored)
        has_targets = self.target.count() > 1
        self.target.setVisible(has_targets)
        self.features.setVisible(has_choice)
        self.setHidden(not (has_targets or has_choice))

    def _list_targets(self) -> None:
        """Lists the columns that can be predicted.

        Another column can replace the classes only if the classes came from a named column.
        """
        dataset, task = self._bench.study.dataset, self._bench.study.settings.task
        entry, target = tr("Predict: {name}"), task.target_column(dataset)
        has_label = task.needs_classes and bool(dataset.label_name)
        self.target.clear()
        if has_label:
            self.target.addItem(entry.format(name=dataset.label_name), None)
        if has_label or target is not None:
            labels = possible_labels(dataset) if dataset.dimension > 1 else []
            for column in sorted((*dataset.possible_targets, *labels)):
                self.target.addItem(entry.format(name=dataset.feature_names[column]), column)
            self.target.setCurrentIndex(0 if has_label else self.target.findData(target))

    def _choose_target(self) -> None:
        study, column = self._bench.study, self.target.currentData()
        if column != study.settings.task.target_column(study.dataset):
            self._bench.edit(
                tr("Choose the column to predict"), partial(with_target, column=column)
            )
