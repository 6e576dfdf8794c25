"""Opens a file or pasted text, and decides whether it is a study or data."""

from pathlib import Path

from kernelstudio.errors import InputError
from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.formats.study.embedding import embedded_study
from kernelstudio.formats.study.study_file import SUFFIX, is_study, loads
from kernelstudio.i18n import tr
from kernelstudio.study import Study

# These are for file dialogs only. A file's format is recognised from its contents.
STUDY_SUFFIXES = (SUFFIX,)
FIGURE_SUFFIXES = (".png", ".svg", ".pdf", ".gif", ".html")
DATA_SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".dat", ".data", ".tab", ".arff"),
    *(".xlsx", ".xls", ".ods", ".libsvm", ".svm", ".mat"),
    *(".npy", ".npz", ".json", ".jsonl"),
)
FILE_LIMIT = 200_000_000  # bytes; a figure may be far larger than a table
_PIECE = 1_000_000  # bytes


def open_source(path: Path) -> Study | DataFile:
    """Returns the study in a study file or an exported figure, or else the file's data."""
    return source_in(contents(path), path)


def source_in(data: bytes, path: Path) -> Study | DataFile:
    if (study := embedded_study(data)) is not None:
        return study
    # A study that has lost its beginning can look like a table, so its name is checked too.
    is_meant_as_study = is_study(data) or path.suffix.lower() == SUFFIX
    return loads(data) if is_meant_as_study else DataFile(path.name, data)


def pasted(utf8: memoryview) -> DataFile:
    # Joining pieces lets other threads run, and one copy of a very long text would not.
    pieces = [bytes(utf8[start : start + _PIECE]) for start in range(0, len(utf8), _PIECE)]
    return DataFile(tr("Pasted text"), b"".join(pieces), "utf-8")


def contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            # A pipe has no size to ask for, so the reading is bounded too.
            if path.stat().st_size <= FILE_LIMIT:
                data = file.read(FILE_LIMIT + 1)
                if len(data) <= FILE_LIMIT:
                    return data
    except OSError as error:
        message = tr("Cannot open {path}: {reason}. Check the name and the folder.")
        raise InputError(message.format(path=path, reason=tr(error.strerror or ""))) from None
    message = tr("The file is larger than the limit of {limit} MB. Choose a smaller file.")
    raise InputError(message.format(limit=FILE_LIMIT // 10**6))
