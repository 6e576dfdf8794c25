"""Study files: versioned JSON that a person can read, and that loses no bit of a point."""

import json
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from kernelstudio.errors import InputError
from kernelstudio.formats.atomic import write_atomically
from kernelstudio.formats.json_entries import Entry, parse
from kernelstudio.formats.study import version_1, version_2
from kernelstudio.formats.study.json_layout import Pace, Rows, laid_out
from kernelstudio.formats.study.options import STUDY
from kernelstudio.i18n import tr
from kernelstudio.learning.data.dataset import check_count
from kernelstudio.numerals import short
from kernelstudio.study import Study

SUFFIX = ".kstudio"
FORMAT = "kernelstudio-study"
VERSION = 2
# Bytes. The largest dataset takes 54 MB, and pypdf reads no attachment of more than 75 MB.
SIZE_LIMIT = 75_000_000


def is_study(data: bytes) -> bool:
    """Whether these bytes are meant as a study, even a damaged one."""
    text = data[:SIZE_LIMIT].decode(json.detect_encoding(data), errors="replace")
    # A comment or a chat's fence above it is a fault to name, and no reason to read a table.
    return text.lstrip().startswith(("{", "/", "```")) and f'"{FORMAT}"' in text


def save(study: Study, path: Path, pace: Pace = iter) -> None:
    write_atomically(path, dumps(study, pace))


def dumps(study: Study, pace: Pace = iter) -> bytes:
    """In version 1 if the study fits it, so that release 1.0.0 opens the file too."""
    version, entries = (1, version_1.entries) if version_1.fits(study) else (2, version_2.entries)
    document = {"format": FORMAT, "version": version, **entries(study, pace)}
    if study.multipliers is not None and len(study.multipliers) == len(study.dataset):
        document["multipliers"] = Rows(repr(float(each)) for each in pace(study.multipliers))
    return _within_limit(laid_out(document))


def _within_limit(data: bytes) -> bytes:
    if len(data) > SIZE_LIMIT:
        message = tr("The study is larger than the limit of {limit} MB.")
        raise InputError(message.format(limit=SIZE_LIMIT // 10**6))
    return data


def loads(data: bytes) -> Study:
    """Raises InputError, naming the cause, for anything but a whole and valid study."""
    if not _within_limit(data).strip(b"\0 \t\r\n"):
        raise InputError(tr("The study file is empty."))
    root = _or_damaged(lambda: parse(data))
    if not isinstance(root.value, dict) or root.value.get("format") != FORMAT:
        raise InputError(tr("The file is JSON, but not a Kernel Studio study."))
    # The version comes first, as a newer one may change everything else.
    version = _or_damaged(Entry(root.value.get("version"), "version").whole)
    if version > VERSION:
        message = tr(
            "The study was saved by a newer Kernel Studio, in version {found} of the format. "
            "This one reads up to version {known}: update it to open the study."
        )
        raise InputError(message.format(found=short(version), known=VERSION))
    layout = version_1 if version == 1 else version_2
    if isinstance(points := layout.listed_points(root.value), list):
        check_count(len(points))
    study: Study = _or_damaged(lambda: _study(root, layout))
    return study


def _or_damaged(read: Callable[[], Any]) -> Any:
    try:
        return read()
    except InputError as cause:
        raise InputError(tr("The study is damaged. {cause}").format(cause=cause)) from None


def _study(root: Entry, layout: ModuleType) -> Study:
    keys = ("format", "version", *STUDY, *layout.DATASET_KEYS, "multipliers")
    entries = root.members(keys, layout.DATASET_KEYS[:1])
    dataset = layout.dataset(entries)
    parts = {key: read(entries[key]) for key, read in STUDY.items() if key in entries}
    if saved := entries.get("multipliers"):
        parts["multipliers"] = tuple(saved.numbers(len(dataset)))
    study = Study(dataset, scenes=version_2.scenes(entries, dataset), **parts)
    return version_1.with_scales(study) if layout is version_1 else study
