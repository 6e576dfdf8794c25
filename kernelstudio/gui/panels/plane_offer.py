"""Offers to train on only two columns, for a lift or a tool that needs two features."""

from PySide6.QtWidgets import QPushButton

from kernelstudio.commands.model_changes import with_features
from kernelstudio.gui.panels.study_panel import StudyPanel
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.labels import choice_box, plain_label, stack
from kernelstudio.i18n import tr
from kernelstudio.learning.data.training_set import feature_columns


class PlaneOffer(StudyPanel):
    """Two lists of columns that follow the study, and a button.

    Its owner decides when it is shown.
    """

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.sentence = plain_label()
        self.choosers = choice_box(tr("First column")), choice_box(tr("Second column"))
        self.button = QPushButton(tr("Use only these two columns"))
        stack(self, self.sentence, *self.choosers, self.button)

        for chooser in self.choosers:
            chooser.currentIndexChanged.connect(self._check_choice)
        self.on_choice(self.button.clicked, self._accept)
        self.hide()

    def setVisible(self, is_visible: bool) -> None:
        super().setVisible(is_visible)
        self._show()

    def _show(self) -> None:
        if self.isHidden():  # listing a thousand columns takes a while
            return
        study = self._bench.study
        dataset, task, in_view = study.dataset, study.settings.task, study.view.slice.columns
        if (shown := (dataset.feature_names, dataset.roles, task, in_view)) == self._shown:
            return
        self._shown = shown
        features, target = feature_columns(dataset, task), task.target_column(dataset)
        sentence = tr(
            "This works with two features only, but the model uses {count:,}. Choose two columns:"
        )
        self.sentence.setText(sentence.format(count=len(features)))
        offered = sorted({*range(dataset.dimension)} - {target, *dataset.text_columns})
        likely = [c for c in dict.fromkeys([*(in_view or ()), *features, *offered]) if c != target]
        for place, chooser in enumerate(self.choosers):
            chooser.clear()
            for column in offered:
                chooser.addItem(dataset.feature_names[column], column)
            chooser.setCurrentIndex(offered.index(likely[place]) if place < len(likely) else -1)

    def _columns(self) -> set[int]:
        return {chooser.currentData() for chooser in self.choosers} - {None}

    def _check_choice(self) -> None:
        self.button.setEnabled(len(self._columns()) == 2)

    def _accept(self) -> None:
        columns = self._columns()
        self._bench.edit(tr("Choose the features"), lambda study: with_features(study, columns))
