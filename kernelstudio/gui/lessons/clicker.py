"""Handles the keys that a presenter's clicker sends, and keeps those keys from the views."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPalette
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QRadioButton, QWidget

from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.lessons.attempt import Attempt

_Key = Qt.Key
_STEPS: dict[int, int] = {
    **dict.fromkeys((_Key.Key_PageDown, _Key.Key_Right, _Key.Key_Down, _Key.Key_Space), 1),
    **dict.fromkeys((_Key.Key_PageUp, _Key.Key_Left, _Key.Key_Up, _Key.Key_Backspace), -1),
}
_BLANKING = (_Key.Key_B, _Key.Key_Period)
_KEYS = (*_STEPS, *_BLANKING, _Key.Key_Home, _Key.Key_End, _Key.Key_Escape)
_NOT_FOR_TYPING = (_Key.Key_PageDown, _Key.Key_PageUp, _Key.Key_Down, _Key.Key_Up, _Key.Key_Escape)


class Clicker(QObject):
    """Turns the steps of a slide show, or of a lesson that fills the screen."""

    stopped = Signal()
    turned = Signal(int)  # the index of the step to go to
    question_skipped = Signal()

    def __init__(
        self, pane: QWidget, bench: Workbench, attempt: Callable[[], Attempt | None]
    ) -> None:
        super().__init__(pane)
        self._pane, self._bench, self._attempt = pane, bench, attempt
        self.blank = QWidget(pane, visible=False, autoFillBackground=True)
        self.blank.setPalette(QPalette(Qt.GlobalColor.black))
        self.blank.setCursor(Qt.CursorShape.BlankCursor)

    def listen(self) -> None:
        """Starts to filter keys at the native window, which gets them before any widget does."""
        window = self._pane.window()
        self.blank.setParent(window)
        window.winId()  # makes the native window, if it has not been shown yet
        window.windowHandle().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.MouseButtonRelease, QEvent.Type.Resize):
            self.blank.hide()
        if not (isinstance(event, QKeyEvent) and self._claims(event)):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress and not self._bench.in_gesture:
            self._press(event.key())
        return True

    def _claims(self, event: QKeyEvent) -> bool:
        attempt, window, key = self._attempt(), self._pane.window(), event.key()
        has_modifier = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if not attempt or key not in _KEYS or has_modifier or QApplication.activePopupWidget():
            return False
        if key == _Key.Key_Escape:  # otherwise it cancels a drag, or leaves the presentation
            return attempt.lesson.is_lecture and not self._bench.in_gesture
        focus = window.focusWidget()
        is_choosing = isinstance(focus, QRadioButton) and self._pane.isAncestorOf(focus)
        is_typing = is_choosing or isinstance(focus, QLineEdit | QAbstractSpinBox)
        is_playing = attempt.lesson.is_lecture or window.isFullScreen()
        return is_playing and (key in _NOT_FOR_TYPING or not is_typing)

    def _press(self, key: int) -> None:
        pane, attempt = self._pane, self._attempt()
        assert attempt
        if key == _Key.Key_Escape:
            self.stopped.emit()
        elif self.blank.isVisible():
            self.blank.hide()
        elif key in _BLANKING:
            self.blank.setGeometry(pane.window().rect())
            self.blank.raise_()
            self.blank.show()
        elif _STEPS.get(key) == 1 and attempt.awaits_prediction:
            pane.setFocus()
            self.question_skipped.emit()  # the class has answered aloud
        else:
            last = len(attempt.lesson.steps) - 1
            index = {_Key.Key_Home: 0, _Key.Key_End: last}.get(_Key(key), attempt.index)
            index += _STEPS.get(key, 0)
            if 0 <= index <= last:
                pane.setFocus()  # out of any text box, which would keep the next keys
                self.turned.emit(index)
