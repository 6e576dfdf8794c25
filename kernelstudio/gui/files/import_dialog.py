"""The dialog that shows how each column of a data file will be used, and lets the user choose."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from kernelstudio.errors import InputError
from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.formats.tables.choices import ChoiceNeeded
from kernelstudio.formats.tables.columns import PLANE
from kernelstudio.formats.tables.importing import Choices, Imported, import_dataset
from kernelstudio.formats.tables.table import Table
from kernelstudio.gui.files.import_form import ImportForm, fill
from kernelstudio.gui.files.import_preview import RowsPreview, ScatterPreview, shortened
from kernelstudio.gui.state.waiting import give_way, rest_afterwards, wait_for
from kernelstudio.gui.widgets.appearance import current_style
from kernelstudio.gui.widgets.labels import plain_label, without_icons, wrapped_tip
from kernelstudio.gui.widgets.prompts import reading, tell
from kernelstudio.i18n import sentences, tr, tr_noop, trn
from kernelstudio.learning.progress import Cancelled

_LONGEST_MESSAGE = 400  # characters; more would push the buttons off a small screen
_CLASSES_IN_SIGHT = 4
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
    """Imports a file, with the dialog if one is needed. Returns None if the user closes the dialog.

    Raises InputError for a file that cannot be imported with any choices, and Cancelled if the user
    stops the reading.
    """
    table, title = None, reading(file.name)
    with suppress(ChoiceNeeded):
        table = None if always_ask else wait_for(title, partial(file.table, None, None, None))
        if table and len(table.sheets) <= 1:
            title = tr("Checking the columns")
            imported = wait_for(title, partial(import_dataset, table, Choices(whole_table=True)))
            if not _needs_a_look(imported):
                if imported.skipped:  # the dialog would have shown them
                    tell(parent, tr("Some rows were not imported."), imported.message)
                return imported
    dialog = ImportDialog(file, parent, table)
    give_way(title)
    dialog.ensurePolished()
    dialog.grab()  # lays it out and sets its type, so that showing it is a shorter step
    give_way(title)
    rest_afterwards()
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    # The dialog has shown the notes, so the window need not say them again.
    return replace(dialog.imported, notes=()) if accepted and dialog.imported else None


def _needs_a_look(imported: Imported) -> bool:
    """Returns whether the user should check a guess of the import, such as omitting a column."""
    guesses = {note.option for note in imported.notes}
    # In the plane, a wrong guess at the label shows at a glance.
    is_unseen = "label" in guesses and imported.dataset.dimension > PLANE
    return is_unseen or not guesses.isdisjoint({"features", "categories"})


def _why_not(error: InputError | Cancelled) -> str:
    return str(error) or tr("The preview was cancelled. Change any option to start it again.")


class ImportDialog(QDialog):
    """A dialog with options for reading the file, a form for its columns, and a preview."""

    def __init__(
        self, file: DataFile, parent: QWidget | None = None, table: Table | None = None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Import {name}").format(name=file.name))
        self.file = file
        self.table = table
        self.imported: Imported | None = None

        self.purpose, self.form = plain_label(), ImportForm()
        bold = self.purpose.font()
        bold.setBold(True)
        self.purpose.setFont(bold)
        self.form.changed.connect(self._preview)
        self.scatter, self.rows, self.message = ScatterPreview(), RowsPreview(), plain_label()
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

        self._last_row, self._labels = QHBoxLayout(), dict[QComboBox, QLabel]()
        self.sheet_box = self._box(tr("&Sheet"), is_shown=False)
        is_unknown = "encoding" in file.options and not file.encoding
        self.encoding_box = self._box(tr("&Encoding"), is_shown=is_unknown)
        self.decimal_box = self._box(tr("&Decimal separator"), is_shown="decimal" in file.options)
        tip = tr(
            "How the file stores its text. Choose another encoding if the words in the "
            "preview look wrong."
        )
        self.encoding_box.setToolTip(wrapped_tip(tip))
        automatic = (tr("Automatic"), None)
        fill(self.encoding_box, [automatic, *((tr(v), k) for k, v in _ENCODINGS.items())])
        marks = [(tr("Point: 1,234.5"), "point"), (tr("Comma: 1.234,5"), "comma")]
        fill(self.decimal_box, [automatic, *marks])
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.import_button = buttons.addButton(tr("Import"), QDialogButtonBox.ButtonRole.AcceptRole)
        without_icons(buttons)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._last_row.addWidget(buttons, 1)

        self.tabs = QTabWidget()
        self.tabs.addTab(self.form.columns, tr("Co&lumns"))
        self.tabs.addTab(self.rows, tr("First &rows"))
        self.tabs.setCornerWidget(self.form.all_features)
        side = QVBoxLayout()
        side.addWidget(self.form)
        side.addWidget(self.scatter, 1)
        side.addStretch()
        grid = QGridLayout(self)
        grid.setSpacing(10)
        grid.addWidget(self.purpose, 0, 0, 1, 2)
        grid.addLayout(side, 1, 0)
        grid.addWidget(self.tabs, 1, 1)
        grid.addWidget(self.message, 2, 0, 1, 2)
        grid.addLayout(self._last_row, 3, 0, 1, 2)
        self.import_button.setDefault(True)  # only now has it a dialog to be the default of
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(1, 1)
        self.form.classes.list.setFixedHeight(_CLASSES_IN_SIGHT * self.fontMetrics().height())
        self.resize(1040, 660)
        if table:
            self._offer(table)
        else:
            self._read()

    def _box(self, title: str, *, is_shown: bool) -> QComboBox:
        box, label = QComboBox(), QLabel(title)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(12)
        box.currentIndexChanged.connect(self._read)
        label.setBuddy(box)
        self._labels[box] = label
        for widget in (label, box):
            self._last_row.addWidget(widget)
            if not is_shown:
                widget.hide()
        return box

    def _read(self) -> None:
        self.table = None
        boxes = (self.encoding_box, self.sheet_box, self.decimal_box)
        read = partial(self.file.table, *(box.currentData() for box in boxes))
        try:
            self.table = wait_for(reading(self.file.name), read)
        except (InputError, Cancelled) as error:
            self.form.setEnabled(False)
            self.tabs.setEnabled(False)
            self._show(None, _why_not(error))
            return
        self._offer(self.table)

    def _offer(self, table: Table) -> None:
        if len(table.sheets) > 1 and not self.sheet_box.count():
            fill(self.sheet_box, [(name, name) for name in table.sheets], table.sheet)
            self.sheet_box.show()
            self._labels[self.sheet_box].show()
        self.form.setEnabled(True)
        self.tabs.setEnabled(True)
        self.form.show_table(table)
        question = self.form.question and sentences(
            tr("What should the model predict?"), self.form.question
        )
        self.purpose.setText(
            question or tr("Check how each column will be used, then click Import.")
        )

    def _preview(self) -> None:
        try:
            imported = self.form.imported()
        except (InputError, Cancelled) as error:
            self._show(None, _why_not(error))
            return
        count, d = len(imported.dataset), len(imported.origin.picked.features)
        # The list of columns already says why each one that is not used is set aside.
        said = imported.origin.picked.notes
        notes = [note.text for note in imported.notes if note not in said or note.option == "label"]
        total = trn("{count:,} point.", "{count:,} points.", count).format(count=count)
        features = trn("{count:,} feature.", "{count:,} features.", d).format(count=d)
        self._show(imported, sentences(total, features, *notes))

    def _show(self, imported: Imported | None, message: str) -> None:
        self.imported, style = imported, current_style()
        self.scatter.show_points(imported)
        self.rows.show_rows(self.table, self.form.picked.uses, imported.skipped if imported else ())
        palette = self.message.palette()
        palette.setColor(
            QPalette.ColorRole.WindowText, QColor(style.ink if imported else style.alert)
        )
        self.message.setPalette(palette)
        self.message.setText(shortened(message, _LONGEST_MESSAGE))
        self.import_button.setEnabled(imported is not None)
