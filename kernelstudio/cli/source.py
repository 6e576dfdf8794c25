"""The study that a command line describes, and the remarks that it calls for."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kernelstudio.cli.arguments import flag, free_names
from kernelstudio.commands.held_out import check_held_out
from kernelstudio.commands.options import COLUMNS, HELD_OUT, MODEL, PRESET, READING, among
from kernelstudio.commands.overrides import Overrides, assumptions, ignored_note
from kernelstudio.errors import InputError
from kernelstudio.formats.opening import contents, source_in
from kernelstudio.formats.readers.arrays import dataset_table
from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.formats.study.study_file import is_study
from kernelstudio.formats.tables.choices import ChoiceNeeded, Note
from kernelstudio.formats.tables.importing import Choices, import_dataset
from kernelstudio.formats.tables.new_rows import NewRows, Origin, read_rows
from kernelstudio.formats.tables.table import Table
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.models.catalogue import MODELS, default_model
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.tasks import NOVELTY, Task
from kernelstudio.study import Study

# Mercer's test is of the kernel alone.
_BEYOND_THE_KERNEL = {
    *("model", "class_weight", "multiclass"),
    *(parameter.name for model in MODELS.values() for parameter in model.parameters),
}


class Source:
    """Reads the files at once, so that a fault in any of them shows before a long solve."""

    def __init__(self, command: str, given: Mapping[str, Any]) -> None:
        self.command, self.given = command, given
        self.file: Path | None = given.get("file")
        self.remarks: list[str] = []
        self.origin: Origin | None = None
        self._inputs: set[object] = set()
        self.is_study_file = self.is_figure = False
        self._idle = list(among((*PRESET, *READING), given))

        is_mercer, model = command == "mercer", among(MODEL, given)
        idle = [name for name in model if is_mercer and name in _BEYOND_THE_KERNEL]
        model = {name: value for name, value in model.items() if name not in idle}
        self.overrides = Overrides(free_names(given.get("set", ())) | model)
        if command == "solve":
            check_held_out(given)
        task = NOVELTY if is_mercer else MODELS[model.get("model", Settings.model)].task
        opened = self._study(task)
        self.study = self.overrides.applied(opened, is_new_table=self.origin is not None)
        self.remarks += [] if is_mercer else assumptions(opened, self.study)

        predict, test = given.get("predict"), given.get("test")
        if not self.study.settings.task.predicts and command == "solve":
            idle, test = list(among(HELD_OUT, given)), None
        self.queries = self._rows(predict) if predict else None
        self.test = self._rows(test, as_test=True) if test else None
        self.ignore([*self._idle, *self.overrides.unused(self.study), *idle])

    def ignore(self, names: Iterable[str]) -> None:
        self.remark(*(ignored_note(name, flag) for name in names))

    def remark(self, *remarks: str) -> None:
        self.remarks = list(dict.fromkeys(filter(None, [*self.remarks, *remarks])))

    def is_at(self, path: Path) -> bool:
        """Whether the study was read from this file."""
        return self.file is not None and _identity(path) == _identity(self.file)

    def check_outputs(self, *paths: Path | None, update: Path | None) -> None:
        """Refuses to write over an input, or to write two things to one file.

        `update` is the output that is of the source's own kind, and so may replace it.
        """
        taken = set(self._inputs)
        if update and self.is_at(update):
            taken.remove(_identity(update))
        for path in filter(None, paths):
            if _identity(path) in taken:
                message = tr("{path} is already used in this command. Write to another file.")
                raise InputError(message.format(path=path))
            taken.add(_identity(path))

    def _open(self, path: Path) -> Study | DataFile:
        self._inputs.add(_identity(path))
        data = contents(path)
        with _naming(path):
            opened = source_in(data, path)
        if isinstance(opened, Study) and path == self.file:
            self.is_study_file = is_study(data)
            self.is_figure = not self.is_study_file
        return opened

    def _study(self, task: Task) -> Study:
        if (self.file is None) == ("preset" not in self.given):
            raise InputError(tr("Give either a file or --preset, such as --preset xor."))
        opened = self._preset() if self.file is None else self._open(self.file)
        choices = among(COLUMNS, self.given)
        if isinstance(opened, Study):
            for name in choices:
                message = tr("{flag} is for data files, not for a preset or a study.")
                raise InputError(message.format(flag=flag(name)))
            return opened
        assert self.file is not None
        with _naming(self.file):
            imported = import_dataset(self._table(opened), Choices(**choices, task=task))
        self.origin = imported.origin
        self._note(self.file, imported.notes)
        if imported.origin.table.test and self.command == "solve" and "test" not in self.given:
            message = tr("The file also holds test rows. To use them, give it to --test too.")
            self._note(self.file, [Note(message)])
        return Study.of_table(
            imported.dataset, Settings(default_model(imported.task)), name=opened.name
        )

    def _preset(self) -> Study:
        name = self.given["preset"].lower()
        own = [parameter.name for parameter in PresetChoice(name).preset.parameters]
        self._use(own)
        values = {key: self.given[key] for key in own if key in self.given}
        return Study.of_preset(PresetChoice(name, values))

    def _rows(self, path: Path, *, as_test: bool = False) -> NewRows:
        opened, dataset, task = self._open(path), self.study.dataset, self.study.settings.task
        with _naming(path):
            table = (
                dataset_table(opened.dataset, task)
                if isinstance(opened, Study)
                else self._table(opened)
            )
            rows = read_rows(table, dataset, task, self.origin, as_test=as_test)
        self._note(path, rows.notes)
        return rows

    def _table(self, file: DataFile) -> Table:
        self._use(file.options)
        return file.table(**among(READING, self.given))

    def _use(self, names: Iterable[str]) -> None:
        self._idle = [name for name in self._idle if name not in names]

    def _note(self, path: Path, notes: Iterable[Note]) -> None:
        for text, option in notes:
            if option:
                text = sentences(text, tr("Give {flag} to change that.").format(flag=flag(option)))
            self.remarks.append(f"{path}: {text}")


def _identity(path: Path) -> object:
    """The same for any name of one file: a link, or other capitals where they do not count."""
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)  # `resolve` raises on a loop of links
    return status.st_dev, status.st_ino


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Adds the file's name to an error, and the flags that would settle it."""
    try:
        yield
    except ChoiceNeeded as error:
        advice = tr("Choose with {flags}.").format(flags=", ".join(map(flag, error.options)))
        raise InputError(f"{path}: {sentences(str(error), advice)}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
