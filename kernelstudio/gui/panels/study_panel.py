"""The base of the side panels, which keeps their controls in step with the study."""

from collections.abc import Callable

from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QWidget

from kernelstudio.errors import InputError
from kernelstudio.gui.state.workbench import Workbench


class StudyPanel(QWidget):
    """A panel whose controls show the study. A subclass makes its controls, then calls `_show`."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._shown: object = None  # the part of the study that `_show` last put in the controls
        bench.study_changed.connect(self._show)

    def _show(self) -> None:
        raise NotImplementedError

    def on_choice(self, chosen: SignalInstance, edit: Callable[[], None]) -> None:
        """Connects a control's signal to an edit. Even a failed edit shows the study again."""

        def attempt() -> None:
            try:
                edit()
            except InputError as error:
                self._bench.noticed.emit(str(error))
            finally:
                self._shown = None
                self._show()

        chosen.connect(attempt)
