"""Writes a file so that a failure leaves the old file unchanged."""

import os
import shutil
import stat
import time
import zlib
from contextlib import suppress
from pathlib import Path

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr

_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_DRAFT_START, _DRAFT_END = ".kernelstudio-", ".part"
_LONGEST_WRITE = 600  # seconds; an older draft was left by a program that was killed
_BEGINNING = 65_536  # bytes, which are enough to tell what kind of file it is


def beginning_of(path: Path) -> bytes:
    """Returns the first bytes of the file at `path`, or no bytes if there is no such file."""
    try:
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            return file.read(_BEGINNING)
    except OSError as error:
        raise _cannot_write(path, error) from None


def write_atomically(path: Path, data: bytes) -> None:
    """Writes the whole file, or raises InputError and leaves the old file unchanged.

    It follows a symbolic link, and keeps the file's permissions.
    """
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a device or a pipe must not be replaced by a file
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise _cannot_write(path, error) from None


def _cannot_write(path: Path, error: OSError) -> InputError:
    message = tr("Cannot write {path}: {reason}. Choose another name or folder.")
    return InputError(message.format(path=path, reason=tr(error.strerror or "")))


def _replace(target: Path, data: bytes) -> None:
    # Renaming needs only the folder's permission, so the file's own is checked here.
    is_there = target.exists()
    if is_there and not (os.access(target, os.W_OK) and target.stat().st_mode & _WRITABLE):
        raise InputError(
            tr("Cannot write {path}: the file is read-only. Choose another name.").format(
                path=target
            )
        )
    mark = f"{_DRAFT_START}{zlib.crc32(os.fsencode(target.name)):08x}-"
    _remove_leftovers(target.parent, mark)
    draft = target.with_name(f"{mark}{os.urandom(4).hex()}{_DRAFT_END}")
    try:
        with draft.open("xb") as file:
            if is_there:
                with suppress(OSError):  # memory sticks and some shares have no permissions
                    shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())  # otherwise a power cut could leave an empty file
        draft.replace(target)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise


def _remove_leftovers(folder: Path, mark: str) -> None:
    """Deletes the temporary files that a killed program left behind.

    Those with this mark are always deleted. The others are deleted only once they are old.
    """
    for draft in folder.glob(f"{_DRAFT_START}*{_DRAFT_END}"):
        with suppress(OSError):
            if draft.name.startswith(mark) or time.time() - draft.stat().st_mtime > _LONGEST_WRITE:
                draft.unlink()
