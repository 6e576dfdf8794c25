"""Saves and loads study files: versioned, readable JSON that keeps every number exactly."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from kernelstudio.errors import InputError
from kernelstudio.formats.atomic import beginning_of, write_atomically
from kernelstudio.formats.json_entries import Entry, parse
from kernelstudio.formats.study.document import read_study, scenes_size, study_entries
from kernelstudio.formats.study.json_layout import Pace, laid_out
from kernelstudio.formats.study.migrations import migrated_study
from kernelstudio.i18n import tr
from kernelstudio.numerals import short
from kernelstudio.study import Scene, Study

SUFFIX = ".kstudio"
FORMAT = "kernelstudio-study"
VERSION = 3
# Bytes. The file has room for the largest dataset, which takes 54 MB, beside a full set of scenes,
# so no change to the points can make it too large. The scenes alone fit inside a PDF.
SIZE_LIMIT, SCENES_LIMIT = 200_000_000, 70_000_000
_START = 1_000_000  # bytes, which nearly always tell whether a file is a study


def is_study(data: bytes) -> bool:
    """Whether these bytes are meant as a study, even a damaged one."""
    encoding, mark = json.detect_encoding(data), f'"{FORMAT}"'
    start = data[:_START].decode(encoding, errors="replace")
    # A study below a comment or a code fence is reported as damaged, and not read as a table.
    if not start.lstrip().startswith(("{", "/", "```")):
        return False
    return mark in start or mark in data[:SIZE_LIMIT].decode(encoding, errors="replace")


def save(study: Study, path: Path, pace: Pace = iter) -> None:
    check_replaceable(path)
    write_atomically(path, dumps(study, pace))


def check_replaceable(path: Path) -> None:
    """Refuses to write a study over a file of another kind, such as the user's data."""
    if path.suffix.lower() != SUFFIX and (held := beginning_of(path)) and not is_study(held):
        message = tr(
            "{path} already exists and is not a study, so it is not replaced. Use a name that ends"
            " in {suffix}."
        )
        raise InputError(message.format(path=path, suffix=SUFFIX))


def dumps(study: Study, pace: Pace = iter) -> bytes:
    document = {"format": FORMAT, "version": VERSION, **study_entries(study, pace)}
    return _within_limit(laid_out(document))


def check_room(scenes: Sequence[Scene]) -> None:
    """Refuses scenes that would be too large for a study file."""
    if scenes_size(scenes) > SCENES_LIMIT:
        message = tr(
            "There is no room for this scene: a study's scenes can take up to {limit} MB. "
            "Delete a scene, or start another study."
        )
        raise InputError(message.format(limit=SCENES_LIMIT // 10**6))


def _within_limit(data: bytes) -> bytes:
    if len(data) > SIZE_LIMIT:
        message = tr(
            "The study is larger than the limit of {limit} MB. Use fewer points or scenes."
        )
        raise InputError(message.format(limit=SIZE_LIMIT // 10**6))
    return data


def loads(data: bytes) -> Study:
    """Reads a study from bytes. Raises InputError, with the cause, if it is not valid."""
    if not _within_limit(data).lstrip(b"\0 \t\r\n"):
        raise InputError(tr("The study file is empty. Open another copy of it."))
    root = _or_damaged(lambda: parse(data))
    if not isinstance(root.value, dict) or root.value.get("format") != FORMAT:
        raise InputError(
            tr(
                "The file is JSON, but not a Kernel Studio study. Choose a file that Kernel Studio"
                " saved."
            )
        )
    # The version comes first, as a newer one may change everything else.
    version = _or_damaged(Entry(root.value.get("version"), "version").whole)
    if version > VERSION:
        message = tr(
            "The study was saved by a newer Kernel Studio, in version {found} of the file format."
            " This Kernel Studio reads only up to version {known}. Update Kernel Studio to open"
            " the study."
        )
        raise InputError(message.format(found=short(version), known=VERSION))
    study: Study = _or_damaged(
        lambda: read_study(root) if version == VERSION else migrated_study(root.value, version)
    )
    return study


def _or_damaged(read: Callable[[], Any]) -> Any:
    try:
        return read()
    except InputError as cause:
        raise InputError(
            tr(
                "The study is damaged. {cause} Open another copy, or correct the file in a text"
                " editor."
            ).format(cause=cause)
        ) from None
