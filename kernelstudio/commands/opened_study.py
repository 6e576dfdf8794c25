"""A study with the table that it came from, as the command line and the API both hold it."""

from dataclasses import dataclass, field, replace
from typing import Self

from kernelstudio.commands.overrides import Overrides
from kernelstudio.formats.readers.arrays import dataset_table
from kernelstudio.formats.tables.choices import Note, quoted
from kernelstudio.formats.tables.importing import Choices, Imported, import_dataset
from kernelstudio.formats.tables.new_rows import NewRows, read_rows
from kernelstudio.formats.tables.report import ColumnReport, column_reports
from kernelstudio.formats.tables.table import Table
from kernelstudio.i18n import tr
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.data.training_set import arranged_for
from kernelstudio.learning.models.catalogue import default_model
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.tasks import Task
from kernelstudio.study import Study


@dataclass(frozen=True)
class OpenedStudy:
    study: Study
    choices: Choices = field(default_factory=Choices)
    imported: Imported | None = None  # None for a preset or a saved study
    notes: tuple[Note, ...] = ()  # what the user should be told of how it was made

    @classmethod
    def of_table(cls, table: Table, choices: Choices, name: str = "") -> Self:
        # A LIBSVM export has to know which of such a file's features the model leaves out.
        imported = import_dataset(
            table, replace(choices, whole_table=True) if table.is_sparse else choices
        )
        study = Study.of_table(imported.dataset, Settings(default_model(imported.task)), name=name)
        return cls(study, choices, imported, imported.notes)

    def overridden(self, overrides: Overrides) -> Self:
        """Returns the study with the model in the options, and the columns for its task."""
        before = self._read_for(overrides.task) if overrides.task else self
        study, task = before.study, overrides.task or before.study.settings.task
        has_chosen_features = (self.choices.features, self.choices.x, self.choices.y) != (None,) * 3
        may_rearrange = not self.imported or (task.has_target and not has_chosen_features)
        if task is not study.settings.task and may_rearrange:
            study = study.with_dataset(arranged_for(study.dataset, task))
        study = overrides.applied(study, is_new_table=self.imported is not None)
        return replace(
            before, study=study, notes=(*before.notes, *_assumptions(before.study, study))
        )

    def _read_for(self, task: Task) -> Self:
        """Imports the table again if the task needs it, because a regression predicts another
        column.
        """
        if not self.imported or task.has_target == self.choices.task.has_target:
            return self
        if task.has_target and self.choices.target is not None:  # the user chose the column
            return self
        table, choices = self.imported.origin.table, replace(self.choices, task=task)
        return self.of_table(table, choices, self.study.source.name)

    def new_rows(self, other: Study | Table, *, as_test: bool = False) -> NewRows:
        """Reads rows to predict, or test rows, with this study's columns and classes."""
        dataset, task = self.study.dataset, self.study.settings.task
        table = dataset_table(other.dataset, task) if isinstance(other, Study) else other
        origin = self.imported.origin if self.imported else None
        rows = read_rows(table, dataset, task, origin, as_test=as_test, dates=self.choices.dates)
        if not as_test and rows.names == [*map(str, table.lines)]:  # no column names them
            return rows._replace(names=[str(n) for n in range(1, len(rows.names) + 1)])
        return rows

    @property
    def skipped(self) -> tuple[int, ...]:
        """The lines of the rows that were skipped."""
        return self.imported.skipped if self.imported else ()

    @property
    def columns(self) -> tuple[ColumnReport, ...]:
        """The kind and role of each column of the source, under the chosen model."""
        imported, task = self.imported, self.study.settings.task
        if imported and task is imported.task:
            return imported.columns
        own = column_reports(self.study.dataset, task)
        if not imported:
            return own
        # The label comes after the other columns, whether or not it has become one of them.
        places = (*imported.origin.columns, imported.origin.picked.label)
        roles = {column: report.role for column, report in zip(places, own, strict=False)}
        reason = tr("This role follows from the model that you chose.")
        return tuple(
            report
            if roles.get(column, report.role) == report.role
            else report._replace(role=roles[column], reason=reason)
            for column, report in zip(imported.origin.table.columns, imported.columns, strict=True)
        )


def preset_study(choice: PresetChoice) -> Study:
    """Returns a study of the preset's points, with the default model for the preset's task."""
    return Study.of_preset(choice, Settings(default_model(choice.preset.task)))


def _assumptions(before: Study, after: Study) -> list[Note]:
    """Returns notes on anything unexpected that the model does with the columns or the weights."""
    dataset, settings, notes = after.dataset, after.settings, []
    column = settings.task.target_column(dataset)
    if column is not None and before.settings.task is not settings.task:
        message = tr("Column {column} is used as the value to predict.")
        notes.append(message.format(column=quoted(dataset.feature_names[column])))
    if dataset.dimension != before.dataset.dimension:
        message = (
            tr("Column {column} held the classes, and is now a feature.")
            if dataset.classes is None
            else tr("Column {column} is used as the label.")
        )
        notes.append(message.format(column=quoted(dataset.label_name)))
    if dataset.weights is not None and not settings.model_kind.takes_weights:
        notes.append(
            tr(
                "This model does not use the weights of the points. It only leaves out points with"
                " weight 0."
            )
        )
    return [*map(Note, notes)]
