"""Keeps a copy of unsaved work on disk.

The window that owns a copy locks it, so a copy that is not locked was left by a crash.
"""

import json
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QLockFile, QStandardPaths

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.study import Study

Stamp = tuple[int, int]  # a file's time of change and its size
_ROWS_AT_A_TIME, _REST = 150, 0.002  # in seconds


class AutosaveOrigin(NamedTuple):
    """A study's name, and the study file that Save writes to, if it has one."""

    name: str = ""
    path: Path | None = None
    stamp: Stamp | None = None  # of that file, when it was last read or written


def app_folder() -> Path:
    return Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    )


def _unhurried(rows: Iterable[Any]) -> Iterator[Any]:
    """Yields the rows with frequent pauses, so that writing them does not slow the window."""
    for count, row in enumerate(rows, 1):
        if count % _ROWS_AT_A_TIME == 0:
            time.sleep(_REST)
        yield row


class Autosave:
    """One autosaved copy: a study file, with a note of its origin and a lock beside it."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or app_folder() / "autosave" / f"{os.urandom(8).hex()}.kstudio"
        self._note = self.path.with_suffix(".json")
        # Qt breaks a lock whose process has gone, and never one that the system still holds.
        self._lock = QLockFile(str(self.path.with_suffix(".lock")))

    @classmethod
    def abandoned(cls) -> list["Autosave"]:
        """Locks and returns the copies whose windows have gone, newest first."""
        found = [cls(path) for path in (app_folder() / "autosave").glob("*.kstudio")]
        claimed = [copy for copy in found if copy._lock.tryLock(0) and copy.path.exists()]
        return sorted(claimed, key=lambda copy: -copy.written_at)

    @property
    def written_at(self) -> float:
        return self.path.stat().st_mtime

    def write(self, study: Study, origin: AutosaveOrigin) -> None:
        from kernelstudio.formats.atomic import write_atomically
        from kernelstudio.formats.study.study_file import save

        with suppress(OSError):  # then the lock fails, which is reported
            self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        if not (self._lock.isLocked() or self._lock.tryLock(0)):
            raise InputError(
                tr("Kernel Studio cannot write to the folder {folder}.").format(
                    folder=self.path.parent
                )
            )
        # The note has the copy's own stamp, so a kill between the two writes cannot tie one
        # study to another's file.
        save(study, self.path, _unhurried)
        note = [origin.name, origin.path and str(origin.path), origin.stamp, stamp_of(self.path)]
        write_atomically(self._note, json.dumps(note).encode())

    def read(self) -> tuple[Study, AutosaveOrigin]:
        """Returns the study and its origin. Raises InputError if the study is damaged.

        If the note of its origin is missing, the study has no name or file.
        """
        from kernelstudio.formats.opening import contents
        from kernelstudio.formats.study.study_file import loads

        study = loads(contents(self.path))
        with suppress(OSError, ValueError, TypeError):
            name, path, stamp, own = json.loads(self._note.read_bytes())
            if tuple(own) == stamp_of(self.path):
                return study, AutosaveOrigin(str(name), path and Path(path), stamp and tuple(stamp))
        return study, AutosaveOrigin()

    def set_aside(self) -> Path:
        """Keeps a copy that cannot be read, under a name that is not offered again."""
        kept = self.path
        with suppress(OSError):
            kept = self.path.replace(self.path.with_suffix(".damaged"))
        self.discard()
        return kept

    def release(self) -> None:
        """Unlocks the copy, so that it is offered at the next start."""
        self._lock.unlock()

    def discard(self) -> None:
        for path in (self.path, self._note):
            with suppress(OSError):
                path.unlink()
        self.release()


def stamp_of(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
