"""Exports the result as a table, as LIBSVM files, as a report or as a Python script."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication, QWidget

from kernelstudio.errors import InputError
from kernelstudio.gui.state.document import Document
from kernelstudio.gui.state.waiting import wait_for
from kernelstudio.gui.widgets.prompts import file_to_write, telling_why_not
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.training import TrainedModel
from kernelstudio.solved_study import SolvedStudy

if TYPE_CHECKING:
    from kernelstudio.commands.libsvm_export import LibsvmExport


class ResultActions(QObject):
    """The actions that export a study's result.

    Each waits for the current study to be solved, and says that it is waiting.
    """

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._window, self._bench = document, window, document.bench
        self._waiting: Callable[[SolvedStudy], None] | None = None
        # Queued, so that no dialog opens before the views have the solved study.
        self._bench.live.solved_changed.connect(self._resume, Qt.ConnectionType.QueuedConnection)

    def export_points(self) -> None:
        from kernelstudio.formats.writers.points_csv import points_csv

        def export(solved: SolvedStudy) -> None:
            title, kind = tr("Export points"), tr("CSV table")
            data = wait_for(title, lambda _: points_csv(solved.study.dataset, solved.trained))
            name = tr("{name} solved").format(name=self._document.name)
            if path := file_to_write(self._window, title, kind, ".csv", name):
                self._write({path: data})

        self._when_solved(export)

    def export_answers(self) -> None:
        from kernelstudio.formats.writers.points_csv import answers_csv

        def export(solved: SolvedStudy) -> None:
            trained, rows, decision = _trained(solved), solved.study.new_rows, solved.new_decision
            if rows is None or decision is None:
                raise InputError(
                    tr(
                        "The model has no solution for these points and settings, so it cannot"
                        " make predictions."
                    )
                )
            name = tr("{name} predictions").format(name=self._document.name)
            title, kind = tr("Export predictions"), tr("CSV table")
            if path := file_to_write(self._window, title, kind, ".csv", name):
                self._write({path: wait_for(title, lambda _: answers_csv(rows, trained, decision))})

        self._when_solved(export)

    def export_libsvm_data(self) -> None:
        from kernelstudio.commands.libsvm_export import data_export

        self._export_libsvm(data_export, tr("Export LIBSVM data"), tr("LIBSVM data"), ".libsvm")

    def export_libsvm_model(self) -> None:
        from kernelstudio.commands.libsvm_export import model_export

        self._export_libsvm(model_export, tr("Export LIBSVM model"), tr("LIBSVM model"), ".model")

    def _export_libsvm(
        self, make: Callable[[TrainedModel], "LibsvmExport"], title: str, kind: str, suffix: str
    ) -> None:
        def export(solved: SolvedStudy) -> None:
            made = wait_for(title, lambda _: make(_trained(solved)))
            if path := file_to_write(self._window, title, kind, suffix, self._document.name):
                self._write(made.files(path), made.note, made.second_file_note(path))

        self._when_solved(export)

    def write_report(self, skipped: int, folds: int, seed: int) -> None:
        """Asks for the report's options and saves it.

        `skipped` counts the rows left out at import.
        """
        from kernelstudio.gui.files.report_dialog import ReportDialog

        def write(solved: SolvedStudy) -> None:
            dialog = ReportDialog(solved.study, self._window)
            name = tr("{name} report").format(name=self._document.name)
            with telling_why_not(self._window, tr("The report was not saved.")):
                if dialog.exec() and (
                    path := file_to_write(self._window, dialog.windowTitle(), "PDF", ".pdf", name)
                ):
                    self._write({path: dialog.pdf(solved, skipped, folds, seed)})
            dialog.deleteLater()

        self._when_solved(write)

    def copy_as_python(self) -> None:
        from kernelstudio.formats.writers.python_script import script

        def copy(solved: SolvedStudy) -> None:
            text = wait_for(tr("Writing the script"), lambda _: script(_trained(solved)))
            QApplication.clipboard().setText(text)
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
            with telling_why_not(self._window, tr("This result cannot be exported.")):
                self._bench.live.when_current(action)

    def _write(self, files: dict[Path, bytes], *notes: str) -> None:
        from kernelstudio.formats.atomic import write_atomically

        def write(_: object) -> None:
            for path, data in files.items():
                write_atomically(path, data)

        name = next(iter(files)).name
        with telling_why_not(self._window, tr("The file was not saved.")):
            wait_for(tr("Saving {name}").format(name=name), write, may_cancel=False)
            wrote = tr("Saved {name}.").format(name=name)
            self._bench.noticed.emit(sentences(wrote, *notes))


def _trained(solved: SolvedStudy) -> TrainedModel:
    if solved.trained is None:
        raise InputError(solved.refusal)
    return solved.trained
