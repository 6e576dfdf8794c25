"""The dialog that edits the title, the names of the axes and classes, and the markers' size."""

from dataclasses import replace

from PySide6.QtWidgets import QFormLayout, QLineEdit, QSpinBox, QWidget

from kernelstudio.commands.renaming import with_names
from kernelstudio.display import LONGEST_TITLE, MARKER_SCALES, drawable
from kernelstudio.errors import InputError
from kernelstudio.figures.original.points import shows_classes
from kernelstudio.figures.original.regression import hidden_target
from kernelstudio.gui.annotations.live_dialog import LiveDialog
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.icons import class_icon
from kernelstudio.gui.widgets.labels import scrolling
from kernelstudio.i18n import tr

_ROWS_IN_SIGHT = 10


class LabelsDialog(LiveDialog):
    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        super().__init__(bench, parent, tr("Title and labels"))
        study, rows = bench.study, QWidget()
        dataset, self._form = study.dataset, QFormLayout(rows)
        self._form.setContentsMargins(0, 0, 0, 0)
        self.title = self._add_field(tr("Title"), study.annotations.title)
        self.title.setMaxLength(LONGEST_TITLE)
        roles = tr("Horizontal axis"), tr("Vertical axis"), tr("Colour scale")
        self.axes = {
            column: self._add_field(role, dataset.feature_names[column])
            for role, column in zip(
                roles, (*study.slice.columns, hidden_target(study)), strict=True
            )
            if column is not None
        }
        self.classes = [
            self._add_field(tr("Class {number}").format(number=number), name)
            for number, name in enumerate(dataset.shown_class_names * shows_classes(study), 1)
        ]
        for index, field in enumerate(self.classes):
            field.addAction(class_icon(index), QLineEdit.ActionPosition.LeadingPosition)
        self.marker_size = QSpinBox(suffix="%", singleStep=10)
        self.marker_size.setKeyboardTracking(False)
        self.marker_size.setRange(*(round(100 * scale) for scale in MARKER_SCALES))
        self.marker_size.setValue(round(100 * study.annotations.marker_scale))
        self.marker_size.valueChanged.connect(self._follow)
        self._form.addRow(tr("Marker size"), self.marker_size)
        self.open_with(scrolling(rows) if self._form.rowCount() > _ROWS_IN_SIGHT else rows)

    def _add_field(self, label: str, text: str) -> QLineEdit:
        field = QLineEdit(text)
        field.textChanged.connect(self._follow)
        self._form.addRow(label, field)
        return field

    def _follow(self) -> None:
        def typed(field: QLineEdit) -> str:
            return drawable(field.text()).replace("\n", " ").strip()

        annotations = replace(
            self.before.annotations,
            title=typed(self.title),
            marker_scale=self.marker_size.value() / 100,
        )
        features = {column: typed(field) for column, field in self.axes.items()}
        try:
            study = with_names(self.before, features, dict(enumerate(map(typed, self.classes))))
            self.say("")
        except InputError as error:
            study = self.bench.study
            self.say(str(error))
        self.show_study(replace(study, annotations=annotations))
