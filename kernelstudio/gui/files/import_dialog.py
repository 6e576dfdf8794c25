"""Asks which columns and classes to take from a data file, when the file does not settle it."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QWidget,
)

from kernelstudio.errors import InputError
from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.formats.tables.choices import ChoiceNeeded
from kernelstudio.formats.tables.classes import find_classes
from kernelstudio.formats.tables.columns import pick_columns
from kernelstudio.formats.tables.importing import Choices, Imported, import_dataset
from kernelstudio.formats.tables.table import Column, Table
from kernelstudio.gui.files.import_preview import (
    RowsPreview,
    ScatterPreview,
    column_name,
    shortened,
)
from kernelstudio.gui.shell.appearance import current_style
from kernelstudio.gui.widgets.labels import plain_label, without_icons
from kernelstudio.gui.widgets.prompts import tell
from kernelstudio.i18n import sentences, tr, tr_noop, trn

_CLASSES_OFFERED = 200  # a column with more values than this holds measurements
_PURPOSE = tr_noop("A study needs two coordinates and two classes. Choose them from this file.")
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "gb18030": tr_noop("Simplified Chinese (GBK)"),
    "cp950": tr_noop("Traditional Chinese (Big5)"),
    "cp932": tr_noop("Japanese (Shift JIS)"),
    "cp949": tr_noop("Korean (EUC-KR)"),
    "cp1252": tr_noop("Western European"),
    "cp1250": tr_noop("Central European"),
    "cp1251": tr_noop("Cyrillic"),
    "cp1253": tr_noop("Greek"),
    "cp1254": tr_noop("Turkish"),
    "cp1255": tr_noop("Hebrew"),
    "cp1256": tr_noop("Arabic"),
}


def choose_dataset(
    file: DataFile, parent: QWidget | None, *, always_ask: bool = False
) -> Imported | None:
    """None if the user cancels. Raises InputError for a file that no choice can mend."""
    table = None
    with suppress(ChoiceNeeded):
        table = file.table() if not always_ask else None
        if table and len(table.sheets) <= 1:
            imported = import_dataset(table)
            if imported.skipped:  # the dialog would have shown them
                tell(parent, tr("Not every row was imported."), imported.message)
            return imported
    dialog = ImportDialog(file, parent, table)
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return dialog.imported if accepted else None


class ImportDialog(QDialog):
    """Each choice refills those that depend on it: reading, then columns, then classes."""

    def __init__(
        self, file: DataFile, parent: QWidget | None = None, table: Table | None = None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Import {name}").format(name=file.name))
        self.file = file
        self.table = table
        self.imported: Imported | None = None
        self._classes: list[str] = []
        self._shape: tuple[str | None, int] | None = None

        self._form = QFormLayout()
        self.purpose = plain_label(tr(_PURPOSE), muted=True)
        self._form.addRow(self.purpose)
        self.x_box = self._box(tr("&Horizontal axis"), self._list_classes)
        self.y_box = self._box(tr("&Vertical axis"), self._list_classes)
        self.label_box = self._box(tr("&Label"), self._list_classes)
        self.positive_box = self._box(tr("&Positive class"), self._change_positive)
        self.negative_box = self._box(tr("&Negative class"), self._change_negative)
        self._form.addRow(plain_label())
        self.sheet_box = self._box(tr("&Sheet"), self._read)
        self.encoding_box = self._box(tr("&Encoding"), self._read)
        self.decimal_box = self._box(tr("&Decimal mark"), self._read)
        automatic = (tr("Automatic"), None)
        _fill(self.encoding_box, [automatic, *((tr(v), k) for k, v in _ENCODINGS.items())])
        marks = [(tr("Point: 1,234.5"), "point"), (tr("Comma: 1.234,5"), "comma")]
        _fill(self.decimal_box, [automatic, *marks])
        self._form.setRowVisible(self.sheet_box, False)
        self._form.setRowVisible(self.decimal_box, "decimal" in file.options)
        self._form.setRowVisible(
            self.encoding_box, "encoding" in file.options and not file.encoding
        )

        self.scatter, self.rows, self.message = ScatterPreview(), RowsPreview(), plain_label()
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.import_button = buttons.addButton(tr("Import"), QDialogButtonBox.ButtonRole.AcceptRole)
        without_icons(buttons)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

        grid = QGridLayout(self)
        grid.setSpacing(12)
        grid.addLayout(self._form, 0, 0)
        grid.addWidget(self.scatter, 0, 1)
        grid.addWidget(self.rows, 1, 0, 1, 2)
        grid.addWidget(self.message, 2, 0, 1, 2)
        grid.addWidget(buttons, 3, 0, 1, 2)
        self.import_button.setDefault(True)  # only now has it a dialog to be the default of
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(0, 2)
        grid.setRowStretch(1, 1)
        self._form.setVerticalSpacing(6)
        self.resize(860, 620)
        if table:
            self._list_columns(table)
        else:
            self._read()

    def _box(self, title: str, on_change: Callable[[], None]) -> QComboBox:
        box = QComboBox()
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(20)
        box.currentIndexChanged.connect(lambda _: on_change())
        self._form.addRow(title, box)
        return box

    def _read(self) -> None:
        self.table = None
        boxes = (self.encoding_box, self.sheet_box, self.decimal_box)
        try:
            self.table = self.file.table(*(box.currentData() for box in boxes))
        except InputError as error:
            self._refuse(str(error))
            return
        self._list_columns(self.table)

    def _list_columns(self, table: Table) -> None:
        if len(table.sheets) > 1 and not self.sheet_box.count():
            _fill(self.sheet_box, [(name, name) for name in table.sheets])
            self._form.setRowVisible(self.sheet_box, True)
        boxes = (self.x_box, self.y_box, self.label_box)
        positions = [box.currentIndex() for box in boxes]
        doubt: InputError | None = None
        # Another encoding or decimal mark leaves the columns where the user found them.
        if self._shape != (shape := (table.sheet, len(table.columns))):
            self._shape = shape
            try:
                picked = pick_columns(table)
                x, y, *_ = (*picked.features, None)
                label, doubt = picked.label, picked.doubt
                positions = [table.columns.index(c) if c else -1 for c in (x, y, label)]
            except InputError as error:
                positions, doubt = [-1] * len(boxes), error
            self.purpose.setText(str(doubt) if doubt and -1 not in positions else tr(_PURPOSE))
        names = [(column_name(column), position) for position, column in enumerate(table.columns)]
        for box, position in zip(boxes, positions, strict=True):
            _fill(box, names, position)
        if -1 in positions and doubt:
            self._refuse(str(doubt))
        else:
            self._list_classes()

    def _list_classes(self) -> None:
        if not (columns := self._columns()):
            self._preview()
            return
        x, y, label = columns
        names = [entry.name for entry in find_classes(label, x, y)[0]][-_CLASSES_OFFERED:]
        if names != self._classes:
            self._classes = names
            offered = [*((shortened(name), name) for name in names), (tr("All the others"), None)]
            boxes = (self.positive_box, self.negative_box)
            for box, position in zip(boxes, _usual_sides(names), strict=True):
                _fill(box, offered, position)
        self._preview()

    def _change_positive(self) -> None:
        self._make_way(self.negative_box, self.positive_box.currentIndex())

    def _change_negative(self) -> None:
        self._make_way(self.positive_box, self.negative_box.currentIndex())

    def _make_way(self, other: QComboBox, taken: int) -> None:
        """With just two classes, taking the other side's swaps them."""
        if other.currentIndex() == taken < len(self._classes) == 2:
            with QSignalBlocker(other):
                other.setCurrentIndex(1 - taken)
        self._preview()

    def _columns(self) -> list[Column]:
        """The two coordinates and the label; none until all three are chosen."""
        positions = [box.currentIndex() for box in (self.x_box, self.y_box, self.label_box)]
        if self.table is None or -1 in positions:
            return []
        return [self.table.columns[position] for position in positions]

    def _preview(self) -> None:
        if self.table is None:  # the message still says why
            return
        if not (columns := self._columns()):
            self._refuse(tr("Choose the two coordinates and the label."))
            return
        x, y, label = columns
        sides = (self.positive_box.currentData(), self.negative_box.currentData())
        try:
            self.imported = import_dataset(self.table, Choices(x, y, label, *sides))
        except InputError as error:
            self._refuse(str(error))
            return
        count = len(self.imported.dataset)
        total = trn("{count:,} point.", "{count:,} points.", count).format(count=count)
        self._show(sentences(total, self.imported.message))

    def _refuse(self, reason: str) -> None:
        self.imported = None
        self._show(reason)

    def _show(self, message: str) -> None:
        imported, style = self.imported, current_style()
        self.scatter.show_points(imported.dataset if imported else None)
        self.rows.show_rows(self.table, self._columns(), imported.skipped if imported else ())
        palette = self.message.palette()
        palette.setColor(
            QPalette.ColorRole.WindowText, QColor(style.ink if imported else style.alert)
        )
        self.message.setPalette(palette)
        self.message.setText(message)
        self.import_button.setEnabled(imported is not None)


def _usual_sides(names: list[str]) -> tuple[int, int]:
    """Where the positive and the negative class start in a list of `names` and "the others"."""
    others = len(names)
    if len(names) <= 1:
        return others, others  # the label itself tells which side a lone class is on
    return others - 1, 0 if len(names) == 2 else others


def _fill(box: QComboBox, items: Iterable[tuple[str, object]], position: int = 0) -> None:
    with QSignalBlocker(box):
        box.clear()
        for text, value in items:
            box.addItem(text, value)
        box.setCurrentIndex(position)
