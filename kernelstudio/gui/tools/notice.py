"""The message that replaces a tool's page when the page has nothing to show."""

from PySide6.QtWidgets import QPushButton, QWidget

from kernelstudio.commands.model_changes import with_model
from kernelstudio.gui.panels.plane_offer import PlaneOffer
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.labels import plain_label, stack
from kernelstudio.i18n import tr
from kernelstudio.learning.models.catalogue import default_model
from kernelstudio.learning.tasks import CLASSIFICATION
from kernelstudio.tools.declaration import Need


class Notice(QWidget):
    """Says why the page is empty, and offers a change to the study if one would help."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self.text, self.offer = plain_label(), PlaneOffer(bench)
        self.classify = QPushButton(tr("Use the soft margin"))
        stack(self, self.text, self.offer, self.classify).addStretch()
        self.classify.clicked.connect(self._classify)

    def say(self, words: str, unmet: Need) -> None:
        has_choice = unmet is Need.PLANE and self._bench.study.dataset.dimension > 2
        self.text.setText(words)
        self.text.setVisible(not has_choice)  # the offer has words of its own
        self.offer.setVisible(has_choice)
        self.classify.setVisible(unmet in (Need.CLASSES, Need.SVM, Need.SOFT_MARGIN))
        self.setVisible(bool(words))

    def _classify(self) -> None:
        model = default_model(CLASSIFICATION)
        self._bench.edit(tr("Change the model"), lambda study: with_model(study, model))
