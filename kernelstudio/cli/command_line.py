"""Builds the study that a command line describes, and collects notes for the user."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kernelstudio.cli.arguments import flag, free_names
from kernelstudio.commands.advice import with_advice
from kernelstudio.commands.held_out import check_held_out
from kernelstudio.commands.opened_study import OpenedStudy, preset_study
from kernelstudio.commands.options import COLUMNS, HELD_OUT, MODEL, PRESET, READING, among
from kernelstudio.commands.overrides import Overrides, ignored_note
from kernelstudio.commands.tuning import own_values, with_own_width
from kernelstudio.errors import InputError
from kernelstudio.formats.opening import contents, source_in
from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.formats.study.study_file import check_replaceable, is_study
from kernelstudio.formats.tables.choices import ChoiceNeeded, Note
from kernelstudio.formats.tables.importing import Choices
from kernelstudio.formats.tables.new_rows import NewRows
from kernelstudio.formats.tables.table import Table
from kernelstudio.i18n import tr
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.tasks import CLASSIFICATION, NOVELTY, Task
from kernelstudio.study import Study

# Mercer's test is of the kernel alone.
_BEYOND_THE_KERNEL = {
    *("model", "class_weight", "multiclass"),
    *(parameter.name for model in MODELS.values() for parameter in model.parameters),
}


class CommandLine:
    """A command's study, files and notes.

    It reads the files at once, so that a fault in any of them is reported before a long solve.
    """

    def __init__(self, command: str, given: Mapping[str, Any]) -> None:
        self.command, self.given = command, given
        self.file: Path | None = given.get("file")
        self.remarks: list[str] = []
        self._inputs: set[object] = set()
        self.is_study_file = self.is_figure = False
        self._idle = list(among((*PRESET, *READING), given))

        is_mercer, model = command == "mercer", among(MODEL, given)
        idle = [name for name in model if is_mercer and name in _BEYOND_THE_KERNEL]
        model = {name: value for name, value in model.items() if name not in idle}
        self.own_values = own_values(given.get("vary") if command == "tune" else None)
        model = with_own_width(model, self.own_values)
        self.overrides = Overrides(free_names(given.get("set", ())) | model)
        check_held_out(given)
        opened = self._opened(NOVELTY if is_mercer else self.overrides.task or CLASSIFICATION)
        self.opened = opened.overridden(self.overrides)
        self.study = self.opened.study
        self._note(self.file, opened.notes if is_mercer else self.opened.notes)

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
                message = tr(
                    "{path} is already used in this command, as an input or another output."
                    " Write to another file."
                )
                raise InputError(message.format(path=path))
            taken.add(_identity(path))

    def check_study_output(self, *others: Path | None) -> None:
        """Checks --save and these other outputs, so that a wrong name is reported before a long
        solve.
        """
        save = self.given.get("save")
        self.check_outputs(save, *others, update=save if self.is_study_file else None)
        if save:
            check_replaceable(save)

    def _open(self, path: Path) -> Study | DataFile:
        self._inputs.add(_identity(path))
        data = contents(path)
        with _naming(path):
            opened = source_in(data, path)
        if isinstance(opened, Study) and path == self.file:
            self.is_study_file = is_study(data)
            self.is_figure = not self.is_study_file
        return opened

    def _opened(self, task: Task) -> OpenedStudy:
        if (self.file is None) == ("preset" not in self.given):
            raise InputError(tr("Give either a file or --preset, such as --preset xor."))
        opened = self._preset() if self.file is None else self._open(self.file)
        given = among(COLUMNS, self.given)
        if isinstance(opened, Study):
            for name in sorted(given.keys() - {"dates"}):  # which the other files may need
                message = tr("{flag} is for data files, not for a preset or a study. Leave it out.")
                raise InputError(message.format(flag=flag(name)))
            return OpenedStudy(opened, Choices(**given))
        assert self.file is not None
        with _naming(self.file):
            table = self._table(opened)
            made = OpenedStudy.of_table(table, Choices(**given, task=task), opened.name)
        takes_test = self.command in ("solve", "tune", "report")
        if table.test and takes_test and "test" not in self.given:
            message = tr(
                "The file also holds test rows. To use them, add --test with the name of this file."
            )
            self._note(self.file, [Note(message)])
        return made

    def _preset(self) -> Study:
        name = self.given["preset"].lower()
        own = [parameter.name for parameter in PresetChoice(name).preset.parameters]
        self._use(own)
        values = {key: self.given[key] for key in own if key in self.given}
        return preset_study(PresetChoice(name, values))

    def _rows(self, path: Path, *, as_test: bool = False) -> NewRows:
        opened = self._open(path)
        with _naming(path):
            other = opened if isinstance(opened, Study) else self._table(opened)
            rows = self.opened.new_rows(other, as_test=as_test)
        self._note(path, rows.notes)
        return rows

    def _table(self, file: DataFile) -> Table:
        self._use(file.options)
        return file.table(**among(READING, self.given))

    def _use(self, names: Iterable[str]) -> None:
        self._idle = [name for name in self._idle if name not in names]

    def _note(self, path: Path | None, notes: Iterable[Note]) -> None:
        for text, option in notes:
            text = with_advice(text, filter(None, [option]), flag)
            self.remark(f"{path}: {text}" if path else text)


def _identity(path: Path) -> object:
    """Returns a value that is equal for all names of one file.

    Another name may be a link, or may differ in case on a file system that ignores case.
    """
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)  # `resolve` raises on a loop of links
    return status.st_dev, status.st_ino


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Adds the file's name to an error, and advice on which flags to use."""
    try:
        yield
    except ChoiceNeeded as error:
        raise InputError(f"{path}: {with_advice(str(error), error.options, flag)}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
