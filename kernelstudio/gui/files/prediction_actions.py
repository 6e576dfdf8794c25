"""The actions that load new rows, from a file or the clipboard, for the model to predict."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from kernelstudio.errors import InputError
from kernelstudio.gui.files.file_actions import FileActions
from kernelstudio.gui.files.pasted_text import pasted_text
from kernelstudio.gui.state.waiting import wait_for
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.actions import action
from kernelstudio.gui.widgets.prompts import telling_why_not
from kernelstudio.i18n import sentences, tr, trn
from kernelstudio.learning.data.dataset import Roles
from kernelstudio.learning.progress import Progress
from kernelstudio.study import Study

if TYPE_CHECKING:
    from kernelstudio.formats.readers.data_file import DataFile


class PredictionActions(QObject):
    def __init__(self, bench: Workbench, files: FileActions, window: QWidget) -> None:
        super().__init__(window)
        self._bench, self._files, self._window = bench, files, window
        self.open = action(self, tr("Predict new rows from a file…"), self._open)
        self.paste = action(
            self, tr("Predict new rows from the clipboard"), self._paste, keys="Ctrl+Shift+V"
        )
        self.export = action(self, tr("Export predictions as CSV…"), files.results.export_answers)
        tip = tr("Removes the rows that you loaded for prediction. The training points stay.")
        self.remove = action(self, tr("Remove the new rows"), self._remove, tip=tip)
        self.open.setIconText(tr("Open…"))
        self.paste.setIconText(tr("Paste"))
        self.export.setIconText(tr("Export…"))
        self.remove.setIconText(tr("Remove"))
        bench.study_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        study = self._bench.study
        can_predict = study.settings.task.predicts and len(study.dataset) > 0
        self.open.setEnabled(can_predict)
        self.paste.setEnabled(can_predict)
        self.export.setEnabled(can_predict and study.new_rows is not None)
        self.remove.setEnabled(study.new_rows is not None)

    def _open(self) -> None:
        from kernelstudio.formats.opening import open_source

        if path := self._files.data_file(tr("Open rows to predict")):
            self._take(lambda: open_source(path))

    def _paste(self) -> None:
        from kernelstudio.formats.opening import pasted

        with telling_why_not(self._window, tr("The model cannot make predictions for these rows.")):
            if text := pasted_text(tr("Predict new rows")):
                self._take(lambda: pasted(text))
            else:
                self._bench.noticed.emit(
                    tr(
                        "There is nothing to paste. First copy the rows, together with their column"
                        " headings."
                    )
                )

    def _take(self, read: "Callable[[], DataFile | Study]") -> None:
        from kernelstudio.formats.tables.new_rows import read_rows

        study, origin, step = self._bench.study, self._files.origin, tr("Predict new rows")
        dataset, task = study.dataset, study.settings.task

        def make(progress: Progress) -> tuple[Study, str]:
            if isinstance(source := read(), Study):
                raise InputError(
                    tr(
                        "This file is a saved study. Choose a data file, such as a CSV file, for"
                        " the new rows."
                    )
                )
            found = read_rows(source.table(progress=progress), dataset, task, origin)
            rows = replace(found.beside(dataset), is_test=None, roles=Roles())
            total = trn("Loaded {count:,} new row.", "Loaded {count:,} new rows.", len(rows))
            message = sentences(total.format(count=len(rows)), *(n.text for n in found.notes))
            return replace(study, new_rows=rows).fitted(), message

        with telling_why_not(self._window, tr("The model cannot make predictions for these rows.")):
            changed, message = wait_for(step, make)
            self._bench.load(step, changed, is_derived=True)
            self._bench.noticed.emit(message)

    def _remove(self) -> None:
        self._bench.edit(self.remove.text(), replace(self._bench.study, new_rows=None))
