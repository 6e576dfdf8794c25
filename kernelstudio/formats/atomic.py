"""Writing a file so that it is either wholly new or wholly as it was."""

import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr

_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def write_atomically(path: Path, data: bytes) -> None:
    """Writes through a symbolic link and keeps permissions. Raises InputError if it cannot."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a device or a pipe must not be replaced by a file
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        message = tr("Cannot write {path}: {reason}.")
        raise InputError(message.format(path=path, reason=tr(error.strerror or ""))) from None


def _replace(target: Path, data: bytes) -> None:
    # Renaming needs only the folder's permission, so the file's own is checked here.
    is_there = target.exists()
    if is_there and not (os.access(target, os.W_OK) and target.stat().st_mode & _WRITABLE):
        raise InputError(tr("Cannot write {path}: it is read-only.").format(path=target))
    draft = target.with_name(f".kernelstudio-{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            if is_there:
                with suppress(OSError):  # memory sticks and some shares have no permissions
                    shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())  # or a power cut could keep the rename and lose the bytes
        draft.replace(target)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise
