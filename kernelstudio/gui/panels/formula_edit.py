"""The text box for typing a lift or a kernel, which underlines and explains any error."""

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.appearance import appearance, current_style
from kernelstudio.gui.widgets.deferred import Deferred
from kernelstudio.gui.widgets.labels import plain_label
from kernelstudio.i18n import tr
from kernelstudio.learning.formula.tokens import FormulaError
from kernelstudio.learning.kernels.typed import TYPED, TypedLift
from kernelstudio.learning.settings import SPACES

# The pause in typing, in ms, after which a formula is tried or its fault is shown.
TYPING_PAUSE = 400


class _Line(QLineEdit):
    escaped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.fault: tuple[int, int] | None = None

    def cursor_at(self, place: int) -> int:
        """Converts an index in the text to Qt's cursor position.

        Qt counts UTF-16 units, and a pasted 𝑥 has two of them.
        """
        return place + sum(character > "\uffff" for character in self.text()[:place])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.isModified():
            self.escaped.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.fault is None:
            return
        metrics, text, cursor = QFontMetricsF(self.font()), self.text(), self.cursorRect()
        # The cursor is the one place whose position is known, however the text has scrolled.
        origin = cursor.center().x() + 1 - metrics.horizontalAdvance(text, self.cursorPosition())
        left, right = (origin + metrics.horizontalAdvance(text[:place]) for place in self.fault)
        left, right = max(left, 2), min(max(right, left + 6), self.width() - 2)
        alert = QColor(current_style().alert)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(alert, 1.2))
            steps = range(round((right - left) / 2) + 1)
            painter.drawPolyline(
                [QPointF(left + 2 * i, cursor.bottom() - 1 + 2 * (i % 2)) for i in steps]
            )
            alert.setAlphaF(0.16)
            if right > left:
                painter.fillRect(
                    round(left), cursor.top(), round(right - left), cursor.height(), alert
                )


class FormulaEdit(QWidget):
    """Puts a valid formula into the study as it is typed.

    An invalid one leaves the study unchanged.
    """

    faulted = Signal(bool)

    def __init__(self, bench: Workbench, *, shows_refusal: bool = True) -> None:
        """`shows_refusal` repeats the status line's reason why a formula could not be solved."""
        super().__init__()
        self._shows_refusal = shows_refusal
        self.bench = bench
        self.space = TypedLift.name
        self.line = _Line()
        self.message = plain_label()
        self._error: FormulaError | None = None
        self._followed: tuple[str, str] | None = None
        self._pause = Deferred(self, self._apply)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        layout.addWidget(self.line)
        layout.addWidget(self.message)
        self.setFocusProxy(self.line)
        self.line.setAccessibleName(tr("Formula"))

        self.line.textEdited.connect(self._typed)
        self.line.returnPressed.connect(self._entered)
        self.line.editingFinished.connect(self._left)
        self.line.escaped.connect(self._revert)
        bench.study_changed.connect(self._follow_study)
        bench.live.solved_changed.connect(self._explain)
        appearance.changed.connect(self._explain)
        self._revert()

    def set_space(self, space: str) -> None:
        """Sets whether a lift or a kernel is being typed.

        A study with a typed formula overrides this.
        """
        self.space = space
        is_lift = SPACES[space].is_lift
        self.line.setPlaceholderText("h = (x1 - x2)^2" if is_lift else "κ(x, z) = (x·z + 1)^2")
        self.line.setToolTip(
            tr("Type the height h as a formula in x1 and x2.")
            if is_lift
            else tr(
                "Type the kernel κ(x, z) as a formula in the points x and z, or in their"
                " coordinates x1, x2, z1 and z2."
            )
        )

    def try_formula(self, text: str) -> None:
        self.line.setText(text)
        self._apply()

    def _typed(self) -> None:
        self._show_error(None)
        self._pause.debounce(TYPING_PAUSE)

    def _entered(self) -> None:
        self._apply()
        if self._error:
            self.line.setCursorPosition(self.line.cursor_at(self._error.stop))

    def _left(self) -> None:
        if self._pause.is_pending:
            self._apply()

    def _apply(self) -> None:
        self._pause.cancel()
        space, text = self.space, self.line.text()
        try:
            TYPED[space](text)
        except FormulaError as error:
            self._show_error(error)
            return
        self._followed = (self.space, text)
        self.line.setModified(False)
        try:
            self.bench.edit(tr("Change the formula"), lambda study: study.with_space(space, text))
        finally:
            self._follow_study()  # if the edit failed, the study's own formula comes back
        self._show_error(None)

    def _follow_study(self) -> None:
        settings = self.bench.study.settings
        if (settings.space, settings.formula) != self._followed:
            self._revert()

    def _revert(self) -> None:
        settings, error = self.bench.study.settings, None
        self._pause.cancel()
        self._followed = (settings.space, settings.formula)
        self.set_space(settings.space if settings.kernel_kind.is_typed else self.space)
        self.line.setText(settings.formula if settings.kernel_kind.is_typed else "")
        if settings.kernel_kind.is_typed:
            try:
                TYPED[self.space](settings.formula)
            except FormulaError as fault:  # a file can hold any text
                error = fault
        self._show_error(error)

    def _show_error(self, error: FormulaError | None) -> None:
        self._error = error
        self.line.fault = (error.start, error.stop) if error else None
        self.line.update()
        self.faulted.emit(error is not None)
        self._explain()

    def _explain(self) -> None:
        solved, settings = self.bench.live.solved, self.bench.study.settings
        text = self._error.explanation if self._error else ""
        if (
            not text
            and solved
            and settings.kernel_kind.is_typed
            and solved.study.settings == settings
        ):
            text = solved.refusal
        if text:
            palette = self.message.palette()
            palette.setColor(QPalette.ColorRole.WindowText, QColor(current_style().alert))
            self.message.setPalette(palette)
        self.message.setText(text)
        self.message.setVisible(bool(text and (self._error or self._shows_refusal)))
        self.line.setAccessibleDescription(text)
