"""The files of a LIBSVM export. Each may bring a second file, named after the first."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.new_rows import NewRows
from kernelstudio.formats.writers.libsvm_data import LibsvmInputs
from kernelstudio.formats.writers.libsvm_model import model_text
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.data.training_set import non_test_rows
from kernelstudio.learning.training import TrainedModel


class LibsvmExport(NamedTuple):
    text: str
    note: str  # on how its labels and features differ from the user's own
    second_text: str  # empty if there is no second file
    ending: str  # which the second file's name adds to the first's
    second_note: str  # in which {name} stands for that file

    def files(self, path: Path) -> dict[Path, bytes]:
        """What to write, by path. The user never named the second file, so it replaces one that
        is there only if the first does too. Raises InputError otherwise."""
        files, second = {path: self.text.encode()}, Path(f"{path}{self.ending}")
        if not self.second_text or (path.exists() and not path.is_file()):  # such as a pipe
            return files
        if second.exists() and not path.exists():
            message = tr("This export also writes {path}, which exists already. Use another name.")
            raise InputError(message.format(path=second))
        return files | {second: self.second_text.encode()}

    def second_file_note(self, path: Path) -> str:
        return tr(self.second_note).format(name=path.name + self.ending) if self.second_text else ""


def model_export(trained: TrainedModel) -> LibsvmExport:
    """The model, with a range file if it needs one. Raises InputError if LIBSVM cannot hold it."""
    text, inputs = model_text(trained), LibsvmInputs(trained)
    ranges = inputs.range_text() if inputs.needs_scaling else ""
    advice = tr_noop("Before svm-predict, put your own rows through svm-scale -r {name}.")
    return LibsvmExport(text, inputs.note(), ranges, ".range", advice)


def data_export(trained: TrainedModel, test: NewRows | None = None) -> LibsvmExport:
    """The rows. These test rows, or else the study's own, go where `svm-train` never sees them."""
    inputs, dataset, rows = LibsvmInputs(trained), trained.dataset, non_test_rows(trained.dataset)
    if test is None:
        test_text = inputs.data_text(dataset, np.delete(np.arange(len(dataset)), rows))
    else:
        test_text = inputs.data_text(test.beside(dataset), np.arange(len(test.points)), test.points)
    advice = tr_noop("The test rows are in {name}.")
    return LibsvmExport(inputs.data_text(dataset, rows), inputs.note(), test_text, ".t", advice)
