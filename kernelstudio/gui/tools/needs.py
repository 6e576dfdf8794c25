"""What a tool needs of a study, and the notice that stands in its place until it has that."""

from enum import Flag, auto

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from kernelstudio.commands.model_changes import with_model
from kernelstudio.gui.panels.plane_offer import PlaneOffer
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.labels import plain_label
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.models.catalogue import default_model
from kernelstudio.learning.models.svm import HardMargin, SoftMargin
from kernelstudio.learning.tasks import Task
from kernelstudio.study import Study


class Need(Flag):
    NOTHING = 0
    CLASSES = auto()  # a model that classifies
    SVM = auto()  # the hard or the soft margin
    SOFT_MARGIN = auto()
    PLANE = auto()  # exactly two features
    ANSWER = auto()  # that is not hidden

    def unmet(self, study: Study) -> "Need":
        """The first that the study lacks."""
        task = study.settings.task
        if Need.CLASSES in self and (
            task is not Task.CLASSIFICATION or study.dataset.classes is None
        ):
            return Need.CLASSES
        if Need.SVM in self and study.settings.model_kind not in (HardMargin, SoftMargin):
            return Need.SVM
        if Need.SOFT_MARGIN in self and study.settings.model_kind is not SoftMargin:
            return Need.SOFT_MARGIN
        if Need.PLANE in self and len(study.slice.preparation.inputs) != 2:
            return Need.PLANE
        if Need.ANSWER in self and study.view.hides_answer:
            return Need.ANSWER
        return Need.NOTHING


_REASONS = {
    Need.CLASSES: tr_noop(
        "This tool is about classifiers, so it needs a model that tells classes apart."
    ),
    Need.SVM: tr_noop("This tool solves the SVM's dual, so it needs a hard or a soft margin."),
    Need.SOFT_MARGIN: tr_noop("This tool varies the SVM's C, so it needs the soft margin."),
    Need.PLANE: tr_noop("This tool draws the plane, so it needs two features."),
    Need.ANSWER: tr_noop("The answer is hidden. Press H to show it."),
}


class NeedNotice(QWidget):
    """Covers `parent` while the study lacks what it needs, and says or offers the remedy."""

    def __init__(self, parent: QWidget, bench: Workbench, needs: Need) -> None:
        super().__init__(parent, autoFillBackground=True)
        self._bench, self._needs, self._covered = bench, needs, parent
        self.text, self.offer = plain_label(), PlaneOffer(bench)
        self.classify = QPushButton(tr("Use the soft margin"))
        column = QVBoxLayout(self)
        for part in (self.text, self.offer, self.classify):
            column.addWidget(part)
        column.addStretch()
        self.classify.clicked.connect(self._classify)
        bench.study_changed.connect(self._follow)
        parent.installEventFilter(self)
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show):
            self.setGeometry(self._covered.rect())
            self._follow()
        return False

    def _follow(self) -> None:
        study = self._bench.study
        unmet = self._needs.unmet(study)
        if bool(unmet) == self.isHidden():
            self.setVisible(bool(unmet))
            self.raise_()
            # What is covered must not be reached with the keyboard either.
            for child in self._covered.children():
                if isinstance(child, QWidget) and child is not self:
                    child.setEnabled(not unmet)
        if not unmet:
            return
        has_choice = unmet is Need.PLANE and study.dataset.dimension > 2
        self.text.setText(tr(_REASONS[unmet]))
        self.offer.setVisible(has_choice)
        self.text.setVisible(not has_choice)  # the offer says it
        self.classify.setVisible(unmet not in (Need.PLANE, Need.ANSWER))

    def _classify(self) -> None:
        study = with_model(self._bench.study, default_model(Task.CLASSIFICATION))
        self._bench.edit(tr("Change the model"), study)
