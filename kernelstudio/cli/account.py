"""Describes what was solved: the settings, the rows, and the role of each column."""

from collections.abc import Container, Iterator, Sequence

from kernelstudio.cli.arguments import flag
from kernelstudio.cli.text_tables import (
    FEATURES_SHOWN,
    aligned,
)
from kernelstudio.commands.opened_study import OpenedStudy
from kernelstudio.formats.tables.choices import listed
from kernelstudio.formats.tables.report import ROLE_TITLES, ColumnReport
from kernelstudio.i18n import tr
from kernelstudio.learning.data.dataset import Dataset, numbered_features
from kernelstudio.learning.data.kinds import KIND_TITLES, Kind
from kernelstudio.learning.data.preparation import Preparation
from kernelstudio.learning.data.training_set import feature_columns
from kernelstudio.learning.settings import Settings
from kernelstudio.numerals import exact
from kernelstudio.study import Study

_SHOWN = 20  # of a long list of names; --json has them all


def account(opened: OpenedStudy) -> list[str]:
    study, imported, columns = opened.study, opened.imported, opened.columns
    training = Preparation(study.dataset, study.settings.task).training_set()
    settings = [tr(study.settings.model_kind.title), *_settings_words(study.settings)]
    lines = [" · ".join(settings), _points_line(training)]
    if opened.skipped:
        lines.append(tr("Rows skipped: {count:,}").format(count=len(opened.skipped)))
    lines += _columns_lines(study, training)
    if training.row_names and imported and not imported.origin.picked.id:
        lines.append(tr("Each row is named by its line number in the file."))
    if all(_is_plain(column) or column.role in ("label", "target") for column in columns):
        return lines
    return [*lines, "", *_column_table(columns), ""]


def _is_plain(column: ColumnReport) -> bool:
    return column.role == "feature" and column.kind is Kind.NUMBER and not column.missing


def _column_table(columns: Sequence[ColumnReport]) -> list[str]:
    """Returns a table of the columns. If many are complete numeric features, those are only
    counted.
    """
    plain = sum(map(_is_plain, columns))
    is_shortened = plain > _SHOWN
    rows = [
        [
            column.name,
            tr(KIND_TITLES[column.kind]),
            tr(ROLE_TITLES[column.role]),
            f"{column.missing:,}" if column.missing else "",
            "" if column.role == "feature" else column.reason,
        ]
        for column in columns
        if not (is_shortened and _is_plain(column))
    ]
    lines = aligned(
        [[tr("column"), tr("type"), tr("role"), tr("missing"), ""], *rows], is_text=True
    )
    others = tr("The other {count:,} columns are features, with a number in every row.")
    return lines + ["  " + others.format(count=plain)] * is_shortened


def kernel_line(settings: Settings) -> str:
    """Returns a line with the settings that the Gram matrix depends on."""
    of_the_model = {parameter.name for parameter in settings.model_kind.parameters}
    parts = _settings_words(settings, but={*of_the_model, "class_weight", "multiclass"})
    return " · ".join(parts)


def _settings_words(settings: Settings, but: Container[str] = ()) -> Iterator[str]:
    yield settings.formula if settings.kernel_kind.is_typed else tr(settings.kernel_kind.title)
    for name, value in settings.values_in_use.items():
        if name not in but:
            yield f"{name} = {exact(value)}"
    for name, choice in settings.preparation().items():
        if choice and name not in but:
            yield tr("standardised") if choice is True else f"{flag(name)[2:]} = {choice}"


def _points_line(training: Dataset) -> str:
    if training.classes is None or training.values is not None:
        return tr("Training points: {counts}").format(counts=f"{len(training):,}")
    counts = training.class_counts.tolist()
    if len(counts) == 2:
        negative, positive = training.shown_class_names
        return tr(
            "Training points: {positives:,} positive ({positive}), {negatives:,} negative"
            " ({negative})"
        ).format(positives=counts[1], negatives=counts[0], positive=positive, negative=negative)
    pairs = zip(counts, training.shown_class_names, strict=True)
    return tr("Training points: {counts}").format(
        counts=tr(", ").join(f"{n:,} ({name})" for n, name in pairs)
    )


def _columns_lines(study: Study, training: Dataset) -> list[str]:
    """Returns lines that name the features and the target. `training` holds the kernel's inputs."""
    dataset, inputs = study.dataset, training.feature_names
    names = tuple(dataset.feature_names[at] for at in feature_columns(dataset, study.settings.task))
    symbols, lines = numbered_features(len(names)), []
    if names != inputs:
        message = tr("Features, after conversion to numbers ({count:,}): {names}")
        shown = [*inputs[:_SHOWN], *["…"] * (len(inputs) > _SHOWN)]
        lines.append(message.format(count=len(inputs), names=", ".join(shown)))
    elif len(names) > FEATURES_SHOWN:
        message = tr("Features ({count:,}): {names}")
        lines.append(message.format(count=len(names), names=listed(list(names))))
    elif names != symbols and dataset.is_numeric:
        lines.append(", ".join(map("{} = {}".format, symbols, names)))
    if training.values is not None:
        lines.append(tr("Value to predict (y): {name}").format(name=training.value_name))
    return lines
