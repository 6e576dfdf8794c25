"""The dialog that adds or edits one note."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QPlainTextEdit, QWidget

from kernelstudio.display import LONGEST_NOTE, Callout, drawable
from kernelstudio.figures.drawing.mixed_text import maths_fault
from kernelstudio.gui.annotations.live_dialog import Button, LiveDialog
from kernelstudio.gui.annotations.note_edits import with_note
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.labels import plain_label
from kernelstudio.i18n import tr


class NoteDialog(LiveDialog):
    """Edits one note, and deletes the note if its text is left empty."""

    def __init__(
        self,
        bench: Workbench,
        parent: QWidget,
        number: int,
        note: Callout,
        tip: tuple[float, float],
    ) -> None:
        """Opens the dialog. `tip` is where a new arrow will point, if the note has no arrow."""
        is_new = number == len(bench.study.annotations.notes)
        super().__init__(bench, parent, tr("Add a note") if is_new else tr("Edit the note"))
        self._number, self._note, self._tip = number, note, note.tip or tip
        self.text = QPlainTextEdit(note.text, tabChangesFocus=True)
        self.text.setAccessibleName(tr("The note's text"))
        self.text.setFixedHeight(5 * self.fontMetrics().lineSpacing())
        self.text.selectAll()
        self.text.installEventFilter(self)
        self.arrow = QCheckBox(tr("Show an &arrow"))
        self.arrow.setChecked(note.tip is not None)
        self.maths = QCheckBox(tr("Show text between $ signs as a &maths formula"))
        self.maths.setChecked(note.has_maths)
        for signal in (self.text.textChanged, self.arrow.toggled, self.maths.toggled):
            signal.connect(self._follow)
        if not is_new:
            role = QDialogButtonBox.ButtonRole.ResetRole
            self.buttons.addButton(tr("Delete the note"), role).clicked.connect(self._delete)
        hint = plain_label(tr("Shift+Enter starts a new line."), muted=True)
        self.open_with(self.text, hint, self.arrow, self.maths)
        self.text.setFocus()
        self._follow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            self.buttons.button(Button.Ok).click()
            return True
        return False

    def _follow(self) -> None:
        text, has_maths = drawable(self.text.toPlainText()).strip(), self.maths.isChecked()
        if len(text) > LONGEST_NOTE:
            message = tr("This note has {count:,} characters, but the limit is {limit:,}.")
            self.say(message.format(count=len(text), limit=LONGEST_NOTE))
            return
        self.say(maths_fault(text) if has_maths else "", blocks=False)
        tip = self._tip if self.arrow.isChecked() else None
        note = self._note._replace(text=text, tip=tip, has_maths=has_maths)
        self.show_study(with_note(self.before, self._number, note if text else None))

    def _delete(self) -> None:
        self.text.clear()
        self.accept()
