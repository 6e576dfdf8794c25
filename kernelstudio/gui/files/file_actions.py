"""The actions New, Open and Save, and the handling of pasted or dropped data.

The file readers are imported on first use, so that launch is quick.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QAction, QDropEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

from kernelstudio.commands.model_changes import with_table
from kernelstudio.errors import InputError
from kernelstudio.gui.files.clipboard_reader import text_in
from kernelstudio.gui.files.pasted_text import pasted_text
from kernelstudio.gui.files.recent_menu import RecentMenu
from kernelstudio.gui.files.recovery import work_to_restore
from kernelstudio.gui.files.result_actions import ResultActions
from kernelstudio.gui.files.saving import Saving
from kernelstudio.gui.state.autosave import stamp_of
from kernelstudio.gui.state.document import Document
from kernelstudio.gui.state.waiting import import_on_thread, wait_for
from kernelstudio.gui.state.workbench import Workbench, ready
from kernelstudio.gui.widgets.labels import wrapped_tip
from kernelstudio.gui.widgets.prompts import Role, ask, file_to_open, reading, tell, telling_why_not
from kernelstudio.i18n import sentences, tr, trn
from kernelstudio.learning.models.catalogue import default_model
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study, ViewOptions

if TYPE_CHECKING:
    from kernelstudio.formats.readers.data_file import DataFile
    from kernelstudio.formats.tables.choices import Note
    from kernelstudio.formats.tables.importing import Imported
    from kernelstudio.formats.tables.new_rows import Origin

_Key = QKeySequence.StandardKey


class FileActions(QObject):
    window_requested = Signal(Document)  # for restored work that needs a window of its own
    table_coming = Signal(object)  # with its study, just before that replaces the open one
    table_opened = Signal()  # its points are measurements, which a click should not add to
    emptied = Signal()  # by New, after which the user will want to draw
    _dropped = Signal(list, object)

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._window, self._bench = document, window, document.bench
        self._imported: tuple[str, Imported] | None = None  # the last table, and its study's name
        action, results = self._action, ResultActions(document, window)
        self.results = results
        self.new = action(tr("&New"), self._new, _Key.New)
        self.open = action(tr("&Open…"), self._open, _Key.Open)
        self.import_data = action(tr("&Import data and choose columns…"), self._import_asking)
        self.load_test = action(tr("Add &test rows from a file…"), self.load_test_file)
        self.save = action(tr("&Save"), self._save, _Key.Save)
        self.save_as = action(tr("Save &as…"), self._save_as, "Ctrl+Shift+S")
        # A text box with the focus claims this shortcut first, and pastes as usual.
        self.paste = action(tr("&Paste points"), self._paste, _Key.Paste)
        self.export_points = action(tr("Export &points as CSV…"), results.export_points)
        self.export_libsvm_data = action(tr("Export LIBSVM &data…"), results.export_libsvm_data)
        self.export_libsvm_model = action(tr("Export LIBSVM &model…"), results.export_libsvm_model)
        self.copy_as_python = action(tr("Copy as a P&ython script"), results.copy_as_python)
        self._add_tips()
        self.recent = RecentMenu(window)
        self._saving = Saving(window)
        self._saving.saved.connect(self._note_saved)
        self.recent.chosen.connect(self.open_path)
        # Queued, or the program that was dragged from would hang while a question is open.
        self._dropped.connect(self._receive, Qt.ConnectionType.QueuedConnection)
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def _action(self, title: str, run: Callable[[], object], key: _Key | str = "") -> QAction:
        action = QAction(title, self)
        action.setShortcut(QKeySequence(key))
        action.triggered.connect(run)
        self._window.addAction(action)  # so that the shortcut works while the menus are hidden
        return action

    def _add_tips(self) -> None:
        tips = {
            self.import_data: tr(
                "Opens a table, and lets you choose its features and the column to predict."
            ),
            self.load_test: tr(
                "Adds rows whose right answers are known. They are used to test the model, and "
                "not to train it."
            ),
            self.export_points: tr(
                "Saves a table of the points, with the model's result for each point."
            ),
            self.copy_as_python: tr(
                "Copies a script that trains the same model on the same points."
            ),
        }
        for action, tip in tips.items():
            action.setToolTip(wrapped_tip(tip))

    @property
    def origin(self) -> "Origin | None":
        """Where the study's columns were in their file, if it was the last file imported."""
        if self._imported is None:
            return None
        name, imported = self._imported
        now = self._document.name, self._bench.study.dataset.feature_names
        return imported.origin if (name, imported.dataset.feature_names) == now else None

    @property
    def skipped(self) -> int:
        """The number of rows that were skipped when the study's table was imported."""
        return len(self._imported[1].skipped) if self._imported and self.origin else 0

    def open_path(self, path: Path) -> None:
        """Opens a study or a figure, or imports data. If that fails, nothing changes."""
        self._open_file(Path(path), always_ask=False)

    def load_test_file(self) -> None:
        """Asks for a file, and appends its rows as test rows in one undo step."""
        if path := self.data_file(tr("Add test rows from a file")):
            title = tr("“{name}” cannot be used as a test file.").format(name=path.name)
            with telling_why_not(self._window, title):
                self._add_test_rows(path)

    def confirm_close(self) -> bool:
        """Asks whether to save any changes, and returns whether the study may be closed."""
        if not self._document.is_modified:
            return True
        answer = ask(
            self._window,
            tr("Do you want to save the changes to “{name}”?").format(name=self._document.name),
            tr("If you do not save, your changes will be lost."),
            [
                (tr("&Save"), Role.AcceptRole),
                (tr("&Don't save"), Role.DestructiveRole),
                (tr("Cancel"), Role.RejectRole),
            ],
        )
        if answer == Role.AcceptRole:
            return self._saving.save(self._document)
        return answer == Role.DestructiveRole

    def offer_recovery(self) -> None:
        for autosave, study, origin in work_to_restore(self._window):
            document = self._document
            is_untouched = not (document.is_modified or self._bench.history.count())
            if not (is_untouched and document.path in (None, origin.path)):
                document = Document(Workbench(study))
            document.recover(autosave, study, origin)
            if document is not self._document:
                self.window_requested.emit(document)

    def _new(self) -> None:
        if self.confirm_close():
            self._document.reset(Study())
            self.emptied.emit()

    def _open(self) -> None:
        from kernelstudio.formats.opening import DATA_SUFFIXES, FIGURE_SUFFIXES, STUDY_SUFFIXES

        kinds = [
            _kind(tr("Studies, data and figures"), STUDY_SUFFIXES, DATA_SUFFIXES, FIGURE_SUFFIXES),
            _kind(tr("Studies"), STUDY_SUFFIXES),
            _kind(tr("All files"), ("",)),
        ]
        if path := file_to_open(self._window, tr("Open"), kinds):
            self.open_path(path)

    def _import_asking(self) -> None:
        if path := self.data_file(tr("Import data")):
            self._open_file(path, always_ask=True)

    def data_file(self, title: str) -> Path | None:
        from kernelstudio.formats.opening import DATA_SUFFIXES

        kinds = [_kind(tr("Data"), DATA_SUFFIXES), _kind(tr("All files"), ("",))]
        return file_to_open(self._window, title, kinds)

    def _add_test_rows(self, path: Path) -> None:
        from kernelstudio.formats.opening import open_source
        from kernelstudio.formats.tables.new_rows import with_test_rows

        study, origin = self._bench.study, self.origin

        def read(progress: Progress) -> "tuple[Study, Sequence[Note]]":
            if isinstance(source := open_source(path), Study):
                raise InputError(
                    tr(
                        "This file is a saved study. Choose a data file, such as a CSV file, for"
                        " the test rows."
                    )
                )
            table, task = source.table(progress=progress), study.settings.task
            dataset, notes = with_test_rows(table, study.dataset, task, origin)
            return ready(study.with_imported_rows(dataset).fitted()), notes

        changed, notes = wait_for(reading(path.name), read)
        count = len(changed.dataset) - len(study.dataset)
        self._bench.load(tr("Add test rows"), changed, is_derived=True)
        total = trn("Added {count:,} test row.", "Added {count:,} test rows.", count)
        message = sentences(total.format(count=count), *(note.text for note in notes))
        self._bench.noticed.emit(message)
        if notes:  # what was left out or assumed decides what the result means
            tell(self._window, total.format(count=count), sentences(*(n.text for n in notes)))

    def _open_file(self, path: Path, always_ask: bool) -> None:
        path = path.absolute()
        if (stamp := stamp_of(path)) is None:
            self.recent.forget(path)
        with telling_why_not(self._window, tr("“{name}” cannot be opened.").format(name=path.name)):
            source, is_study_file = wait_for(reading(path.name), lambda _: _read(path))
            if not isinstance(source, Study):
                if self._import(source, path.stem, always_ask=always_ask):
                    self.recent.remember(path)
            elif self.confirm_close():
                if stamp_of(path) != stamp:  # the answer was to save, into this very file
                    self._open_file(path, always_ask)
                    return
                self._document.reset(source, path.stem, path if is_study_file else None)
                self.recent.remember(path)

    def _import(self, file: "DataFile", name: str, *, always_ask: bool = False) -> bool:
        """Imports a table in place of the points, and returns False if the user cancels.

        Pasted points have no `name`, and no file from which they could be loaded again.
        """
        import_on_thread(reading(file.name), "kernelstudio.formats.tables.importing")
        from kernelstudio.gui.files.import_dialog import choose_dataset

        imported = choose_dataset(file, self._window, always_ask=always_ask)
        if imported is None:
            return False
        document, before = self._document, self._bench.study
        view = ViewOptions(camera=before.view.camera, figure=before.view.figure)
        settings, is_saved = Settings(default_model(imported.task)), document.path is not None

        def make(progress: Progress) -> Study:
            table = Study.of_table(imported.dataset, settings, view, file.name)
            return ready(with_table(before, table, is_saved=is_saved))

        step = tr("Import points") if name else tr("Paste points")
        study = wait_for(step, make)
        self.table_coming.emit(study)
        document.load(step, study, name, is_kept=bool(name))
        self._imported = document.name, imported
        self.table_opened.emit()

        count = len(study.dataset)
        kept = tr("The settings that you chose or saved were kept.") if study.chosen else ""
        total = trn("Imported {count:,} point.", "Imported {count:,} points.", count)
        self._bench.noticed.emit(sentences(total.format(count=count), kept, imported.message))
        return True

    def _save(self) -> None:
        self._saving.save(self._document.lecture)

    def _save_as(self) -> None:
        self._saving.save_as(self._document.lecture)

    def _note_saved(self, path: Path) -> None:
        self.recent.remember(path)
        self._bench.noticed.emit(tr("Saved {name}.").format(name=path.name))

    def _paste(self) -> None:
        mime = QApplication.clipboard().mimeData()
        if mime and mime.hasUrls():
            self._receive(_local_files(mime), None)
            return
        with telling_why_not(self._window, tr("This text cannot be read as points.")):
            self._receive([], pasted_text(tr("Paste points")))

    def _receive(self, files: list[str], text: memoryview | None) -> None:
        def read(text: memoryview) -> "DataFile":
            from kernelstudio.formats.opening import pasted

            return pasted(text)

        if len(files) == 1:
            self.open_path(Path(files[0]))
        elif files:
            tell(self._window, tr("Nothing was opened."), tr("Open one file at a time."))
        elif text is None:
            hint = tr(
                "There is nothing to paste. First copy a table that has one row for each point."
            )
            self._bench.noticed.emit(hint)
        else:
            with telling_why_not(self._window, tr("This text cannot be read as points.")):
                self._import(wait_for(tr("Paste points"), lambda _: read(text)), "")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):  # entering and moving are of this class too
            return False
        mime = event.mimeData()
        is_usable = _local_files(mime) if mime.hasUrls() else mime.hasText()
        if not is_usable or event.source() is not None:
            return False
        # Never a move, after which a spreadsheet would delete its cells.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if event.type() == QEvent.Type.Drop:
            self._dropped.emit(_local_files(mime), None if mime.hasUrls() else text_in(mime))
        return True


def _read(path: Path) -> "tuple[Study | DataFile, bool]":
    """Returns what the file holds, and whether it is a study file."""
    from kernelstudio.formats.opening import contents, source_in
    from kernelstudio.formats.study.study_file import is_study

    source = source_in(data := contents(path), path)
    return (ready(source), is_study(data)) if isinstance(source, Study) else (source, False)


def _local_files(mime: QMimeData) -> list[str]:
    return [url.toLocalFile() for url in mime.urls() if url.isLocalFile()]


def _kind(title: str, *groups: tuple[str, ...]) -> str:
    return f"{title} ({' '.join(f'*{suffix}' for group in groups for suffix in group)})"
