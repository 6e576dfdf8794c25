"""The study that a command line describes, and the remarks that it calls for."""

import os
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from kernelstudio.cli.arguments import PRESET_PARAMETERS, flag, given
from kernelstudio.commands.overrides import PARAMETER_NAMES, ignored_note, overridden, unused
from kernelstudio.errors import InputError
from kernelstudio.formats.opening import contents, source_in
from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.formats.study.study_file import is_study
from kernelstudio.formats.tables.choices import ChoiceNeeded, Note
from kernelstudio.formats.tables.importing import Choices, Imported, import_dataset
from kernelstudio.formats.tables.new_rows import read_rows
from kernelstudio.formats.tables.table import Table
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.study import Study

_CHOICES = ("x", "y", "label", "positive", "negative")
_READING = ("encoding", "sheet", "decimal")


class Source:
    """Reads the files at once, so that a fault in any of them shows before a long solve."""

    def __init__(self, arguments: Namespace) -> None:
        self.arguments = arguments
        self.remarks: list[str] = []
        self._imported: Imported | None = None
        self._inputs: set[object] = set()
        self.is_study_file = self.is_figure = False
        self._idle = list(given(arguments, (*PRESET_PARAMETERS, *_READING)))

        values = given(arguments, PARAMETER_NAMES)
        space = (arguments.kernel, arguments.lift, arguments.kernel_formula)
        self.study = overridden(self._study(), values, arguments.model, *space)
        predict = getattr(arguments, "predict", None)
        self.queries = self._queries(predict) if predict else None
        self.ignore([*self._idle, *unused(self.study.settings, values)])

    def ignore(self, names: Iterable[str]) -> None:
        remarks = (ignored_note(name, flag) for name in names)
        self.remarks += [remark for remark in remarks if remark not in self.remarks]

    def check_outputs(self, *paths: Path | None, update: Path | None) -> None:
        """Refuses to write over an input, or to write two things to one file.

        `update` is the output that is of the source's own kind, and so may replace it.
        """
        taken = set(self._inputs)
        if update and _identity(update) == _identity(self.arguments.file):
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
        if isinstance(opened, Study) and path == self.arguments.file:
            self.is_study_file = is_study(data)
            self.is_figure = not self.is_study_file
        return opened

    def _study(self) -> Study:
        arguments = self.arguments
        if (arguments.file is None) == (arguments.preset is None):
            raise InputError(tr("Give either a file or --preset, such as --preset xor."))
        opened = self._preset() if arguments.file is None else self._open(arguments.file)
        if isinstance(opened, Study):
            for name in given(arguments, _CHOICES):
                message = tr("{flag} is for data files, not for a preset or a study.")
                raise InputError(message.format(flag=flag(name)))
            return opened
        with _naming(arguments.file):
            choices = Choices(*(getattr(arguments, name) for name in _CHOICES))
            self._imported = import_dataset(self._table(opened), choices)
        self._note(arguments.file, self._imported.notes)
        return Study(self._imported.dataset)

    def _preset(self) -> Study:
        name = self.arguments.preset.lower()
        own = [parameter.name for parameter in PresetChoice(name).preset.parameters]
        self._use(own)
        return Study.of_preset(PresetChoice(name, given(self.arguments, own)))

    def _queries(self, path: Path) -> Floats:
        opened = self._open(path)
        if isinstance(opened, Study):
            return opened.dataset.points
        with _naming(path):
            table = self._table(opened)
            origin = self._imported.origin if self._imported else None
            points, _, _, notes = read_rows(
                table, self.study.dataset, self.study.settings.task, origin
            )
        self._note(path, notes)
        return points

    def _table(self, file: DataFile) -> Table:
        self._use(file.options)
        return file.table(*(getattr(self.arguments, name) for name in _READING))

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
