"""The row of the export dialog that chooses an animation and its number of frames."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLabel, QLineEdit, QSpinBox, QWidget

from kernelstudio.commands.motion import FRAME_LIMITS, VIEW_OF, Motion, motion_of, usual_count
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.numerals import typeable
from kernelstudio.study import Study, ViewName
from kernelstudio.variations import label_of, usual_variation

# The teaching tools that have an animation go by the same names.
TITLES = {
    "lift": tr_noop("Lifting the points"),
    "turn": tr_noop("Rotating the lifted space"),
    "perceptron": tr_noop("The perceptron's steps"),
    "smo": tr_noop("The steps of SMO"),
}
_SWEEP = "="  # ends the key of a parameter, as a formula's free name could be one of the above


class AnimationForm(QWidget):
    chosen = Signal()  # another kind of animation, or none
    changed = Signal()

    def __init__(self, study: Study, tool: str | None) -> None:
        """Lists the animations. For a tool's figure, it lists only that tool's animation."""
        super().__init__()
        parameters = () if tool else study.settings.parameters
        usual = (usual_variation(each.name, study.settings) for each in parameters)
        self._ends = {name + _SWEEP: (values[0], values[-1]) for name, values, _ in usual}
        self.choice = QComboBox(maxVisibleItems=20)
        self.choice.addItem(tr("None (a still figure)"), "")
        for key in self._ends:
            name = label_of(key.removesuffix(_SWEEP))
            self.choice.addItem(tr("Changing {name}").format(name=name), key)
        for key, title in TITLES.items():
            if tool in (None, key):
                self.choice.addItem(tr(title), key)
        self.start, self.end, self.frames = QLineEdit(), QLineEdit(), QSpinBox()
        self.frames.setRange(*FRAME_LIMITS)
        self.frames.setToolTip(tr("The number of pictures in the animation"))
        titles = {
            self.choice: tr("A&nimation"),
            self.start: tr("First value"),
            self.end: tr("Last value"),
            self.frames: tr("Fra&mes"),
        }
        self._labels: Mapping[QWidget, QLabel] = {each: QLabel(titles[each]) for each in titles}
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for control, label in self._labels.items():
            label.setBuddy(control)
            control.setAccessibleName(label.text().replace("&", ""))
            row.addWidget(label)
            row.addWidget(control)
        row.addStretch()
        for box in (self.start, self.end):
            box.setMaximumWidth(9 * self.fontMetrics().horizontalAdvance("0"))
            box.textEdited.connect(self.changed)
        self.frames.valueChanged.connect(self.changed)
        self.choice.currentIndexChanged.connect(self._choose)
        self._choose()

    @property
    def key(self) -> str:
        """The key of the chosen animation, or "" for a still figure."""
        return str(self.choice.currentData())

    @property
    def view(self) -> ViewName | None:
        """The view that the chosen animation needs."""
        return VIEW_OF.get(self.key)

    def select(self, key: str) -> None:
        self.choice.setCurrentIndex(self.choice.findData(key))

    def motion(self, study: Study) -> Motion:
        """Returns the chosen animation.

        Raises InputError if it is invalid or does not suit `study`.
        """
        ends = {self.key.removesuffix(_SWEEP): (self.start.text(), self.end.text())}
        return motion_of(study, ends if self.key in self._ends else self.key, self.frames.value())

    def _choose(self) -> None:
        key, is_sweep = self.key, self.key in self._ends
        for box, value in zip((self.start, self.end), self._ends.get(key, ()), strict=False):
            box.setText(typeable(float(value)))
        with QSignalBlocker(self.frames):
            self.frames.setValue(usual_count(key))
        for control, is_used in ((self.start, is_sweep), (self.end, is_sweep), (self.frames, key)):
            control.setVisible(bool(is_used))
            self._labels[control].setVisible(bool(is_used))
        self.chosen.emit()
