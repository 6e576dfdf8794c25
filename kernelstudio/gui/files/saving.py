"""The actions Save and Save as, which ask first if any work could be lost."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from kernelstudio.gui.state.document import Document
from kernelstudio.gui.widgets.prompts import Role, ask, file_to_write, telling_why_not
from kernelstudio.i18n import tr


class Saving(QObject):
    """Saves a document. Each method returns whether the document was saved."""

    saved = Signal(Path)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window

    def save(self, document: Document) -> bool:
        path = document.path
        if path is None:
            return self.save_as(document)
        if document.was_changed_elsewhere:
            changed = tr("“{name}” has been changed by another window or program.")
            answer = ask(
                self._window,
                changed.format(name=path.name),
                tr("If you replace the file, those changes will be lost."),
                [
                    (tr("Save &as…"), Role.AcceptRole),
                    (tr("&Replace"), Role.DestructiveRole),
                    (tr("Cancel"), Role.RejectRole),
                ],
            )
            if answer != Role.DestructiveRole:
                return answer == Role.AcceptRole and self.save_as(document)
        return self._write(document, path)

    def save_as(self, document: Document) -> bool:
        from kernelstudio.formats.study.study_file import SUFFIX

        title, kind = tr("Save as"), tr("Kernel Studio study")
        folder = document.path and document.path.parent
        path = file_to_write(self._window, title, kind, SUFFIX, document.name, folder)
        return path is not None and self._write(document, path)

    def _write(self, document: Document, path: Path) -> bool:
        with telling_why_not(self._window, tr("The study was not saved. It is still open.")):
            if self._settle_replaced_work(document, path):
                document.save(path)
                self.saved.emit(path)
                return True
        return False

    def _settle_replaced_work(self, document: Document, path: Path) -> bool:
        """Asks about work that would be in no file after this save.

        Returns False if the user cancels.
        """
        at_risk = document.replaced_work(overwritten=path)
        if not at_risk:
            return True
        answer = ask(
            self._window,
            tr("Do you want to keep the points and notes that you had earlier?"),
            tr(
                "Your earlier points and notes were replaced when you loaded other points. They"
                " will be in the saved file only if you keep them as a scene (a snapshot inside"
                " the study)."
            ),
            [
                (tr("&Keep them as a scene"), Role.AcceptRole),
                (tr("&Do not keep them"), Role.DestructiveRole),
                (tr("Cancel"), Role.RejectRole),
            ],
        )
        if answer == Role.AcceptRole:
            document.keep_as_scenes(at_risk)
        return answer != Role.RejectRole
