"""The files of a LIBSVM export. A model or a data file may need a second file, named after it."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.formats.atomic import beginning_of
from kernelstudio.formats.tables.new_rows import NewRows
from kernelstudio.formats.writers.libsvm_data import LibsvmInputs
from kernelstudio.formats.writers.libsvm_model import model_text
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.data.training_set import non_test_rows
from kernelstudio.learning.training import TrainedModel

_BEGINNINGS = re.compile(rb"(?P<model>svm_type )|(?P<ranges>x\r?\n)|(?P<data>[-+.\de]+ \d+:)")


class LibsvmExport(NamedTuple):
    text: str
    note: str  # on how its labels and features differ from the user's own
    second_text: str  # empty if there is no second file
    ending: str  # which the second file's name adds to the first's
    second_note: str  # in which {name} stands for that file

    def files(self, path: Path) -> dict[Path, bytes]:
        """Returns the bytes to write, by path.

        Raises InputError instead of replacing a file of another kind. The user never named the
        second file, so it may replace a file only if the first does too.
        """
        texts, second = {path: self.text}, Path(f"{path}{self.ending}")
        is_device = path.exists() and not path.is_file()
        if self.second_text and not is_device:
            if second.exists() and not path.exists():
                message = tr(
                    "This export needs a second file, {path}, but that file already exists. Use"
                    " another name."
                )
                raise InputError(message.format(path=second))
            texts[second] = self.second_text
        files = {each: text.encode() for each, text in texts.items()}
        for each, data in files.items():
            if (held := beginning_of(each)) and _kind(held) != _kind(data):
                message = tr(
                    "{path} already exists and is another kind of file, so it is not replaced. Use"
                    " another name."
                )
                raise InputError(message.format(path=each))
        return files

    def second_file_note(self, path: Path) -> str:
        return tr(self.second_note).format(name=path.name + self.ending) if self.second_text else ""


def _kind(data: bytes) -> str | None:
    return match.lastgroup if (match := _BEGINNINGS.match(data)) else None


def model_export(trained: TrainedModel) -> LibsvmExport:
    """Exports the model, and any range file. Raises InputError if LIBSVM cannot hold it."""
    text, inputs = model_text(trained), LibsvmInputs(trained)
    ranges = inputs.range_text() if inputs.needs_scaling else ""
    advice = tr_noop(
        "Before you give your own data file to svm-predict, run svm-scale -r {name} on that file."
    )
    return LibsvmExport(text, inputs.note(), ranges, ".range", advice)


def data_export(trained: TrainedModel, test: NewRows | None = None) -> LibsvmExport:
    """Exports the rows. Test rows go in a second file, so that `svm-train` never sees them.

    The test rows are `test`, or else the study's own.
    """
    inputs, dataset, rows = LibsvmInputs(trained), trained.dataset, non_test_rows(trained.dataset)
    if test is None:
        test_text = inputs.data_text(dataset, np.delete(np.arange(len(dataset)), rows))
    else:
        test_text = inputs.data_text(test.beside(dataset), np.arange(len(test.points)), test.points)
    advice = tr_noop("The test rows are in {name}.")
    return LibsvmExport(inputs.data_text(dataset, rows), inputs.note(), test_text, ".t", advice)
