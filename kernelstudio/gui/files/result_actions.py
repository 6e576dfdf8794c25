"""Takes the result out of the app: as a table, as LIBSVM's files, or as a Python script."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication, QWidget

from kernelstudio.errors import InputError
from kernelstudio.gui.state.document import Document
from kernelstudio.gui.widgets.prompts import file_to_write, tell
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.training import TrainedModel
from kernelstudio.solved_study import SolvedStudy


class ResultActions(QObject):
    """Each waits for the solution of the current study, and says so if that takes time."""

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._window, self._bench = document, window, document.bench
        self._waiting: Callable[[SolvedStudy], None] | None = None
        # Queued, so that no dialog opens before the views have the solved study.
        self._bench.live.solved_changed.connect(self._resume, Qt.ConnectionType.QueuedConnection)

    def export_points(self) -> None:
        from kernelstudio.formats.writers.points_csv import points_csv

        def export(solved: SolvedStudy) -> None:
            data = points_csv(solved.study.dataset, solved.trained)
            name = tr("{name} solved").format(name=self._document.name)
            self._write(data, tr("Export points"), tr("CSV table"), ".csv", name)

        self._when_solved(export)

    def export_libsvm_data(self) -> None:
        from kernelstudio.formats.writers.libsvm_out import data_text

        def export(solved: SolvedStudy) -> None:
            trained, name, kind = _trained(solved), self._document.name, tr("LIBSVM data")
            data, title = data_text(trained).encode(), tr("Export LIBSVM data")
            is_written = self._write(data, title, kind, ".libsvm", name, _note(trained))
            # Apart, so that `svm-train` never sees them.
            if is_written and (data := data_text(trained, test=True).encode()):
                title, name = tr("Export the test rows"), tr("{name} test").format(name=name)
                self._write(data, title, kind, ".libsvm", name, _note(trained))

        self._when_solved(export)

    def export_libsvm_model(self) -> None:
        from kernelstudio.formats.writers.libsvm_out import model_text

        def export(solved: SolvedStudy) -> None:
            trained, name = _trained(solved), self._document.name
            data, title = model_text(trained).encode(), tr("Export LIBSVM model")
            self._write(data, title, tr("LIBSVM model"), ".model", name, _note(trained))

        self._when_solved(export)

    def copy_as_python(self) -> None:
        from kernelstudio.formats.writers.python_script import script

        def copy(solved: SolvedStudy) -> None:
            QApplication.clipboard().setText(script(_trained(solved)))
            self._bench.noticed.emit(tr("Copied a Python script that reproduces this result."))

        self._when_solved(copy)

    def _when_solved(self, action: Callable[[SolvedStudy], None]) -> None:
        self._waiting = action
        if not self._bench.live.is_current:
            self._bench.noticed.emit(tr("Waiting for the solver to finish…"))
        self._resume()

    def _resume(self) -> None:
        if self._waiting and self._bench.live.is_current:
            action, self._waiting = self._waiting, None
            try:
                self._bench.live.when_current(action)
            except InputError as cause:
                tell(self._window, tr("This result cannot be exported."), str(cause))

    def _write(
        self, data: bytes, title: str, kind: str, suffix: str, name: str, note: str = ""
    ) -> bool:
        from kernelstudio.formats.atomic import write_atomically

        if path := file_to_write(self._window, title, kind, suffix, name):
            try:
                write_atomically(path, data)
            except InputError as cause:
                tell(self._window, tr("The file was not written."), str(cause))
            else:
                self._bench.noticed.emit(
                    sentences(tr("Wrote {name}.").format(name=path.name), note)
                )
                return True
        return False


def _note(trained: TrainedModel) -> str:
    from kernelstudio.formats.writers.libsvm_out import translation_note

    return translation_note(trained)


def _trained(solved: SolvedStudy) -> TrainedModel:
    if solved.trained is None:
        raise InputError(solved.refusal)
    return solved.trained
