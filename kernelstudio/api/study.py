"""The API's `Study`, and the three ways to make one: from arrays, a preset or a file."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelstudio.api.arrays import as_text, cells, floats, labels_as_given, labels_as_written
from kernelstudio.api.keywords import checked, naming_keywords, takes
from kernelstudio.api.result import Result, thread_pools
from kernelstudio.commands.held_out import check_held_out, evaluated
from kernelstudio.commands.options import (
    ANYTHING,
    COLUMNS,
    HELD_OUT,
    MODEL,
    NUMBER,
    READING,
    Option,
    among,
)
from kernelstudio.commands.overrides import Overrides, assumptions, ignored_note
from kernelstudio.errors import InputError
from kernelstudio.formats.opening import open_source
from kernelstudio.formats.readers.arrays import dataset_table
from kernelstudio.formats.tables.cells import NumberCells
from kernelstudio.formats.tables.importing import Choices, import_dataset
from kernelstudio.formats.tables.new_rows import NewRows, Origin, read_rows
from kernelstudio.formats.tables.table import Table, of_columns
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import check_count, numbered_features
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.data.training_set import feature_columns, non_test_rows
from kernelstudio.learning.models.catalogue import default_model
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.tasks import Task
from kernelstudio.learning.training import train
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

# In Python, the test rows may be another study.
_HELD_OUT = tuple(
    each._replace(kind=ANYTHING) if each.name == "test" else each for each in HELD_OUT
)


class PublicStudy:
    """Points with their classes, their values or neither, and the settings to solve them under.

    Parameters
    ----------
    points : array of shape (N, d), or (N,) for one feature
        A row with a NaN is skipped, with a warning.
    labels : array of shape (N,), optional
        Each point's class, as a number or a name. The default model is then "soft".
    target : array of shape (N,), optional
        In place of `labels`, the values to predict. The default model is then "svr".
        With neither, it is "one-class".
    weight : array of shape (N,), optional
        Multiplies each point's C. A weight of 0 leaves the point out.
    id : array of shape (N,), optional
        A name for each row.
    positive, negative : a class, optional
        Both take two classes from more. One alone stands against the rest.
    axis_names : d names, optional
        Of the features. The default is x1, x2 and so on.

    Examples
    --------
    >>> study = Study([[3, 3], [4, 3], [1, 1]], ["yes", "yes", "no"])
    >>> study.solve(kernel="linear").predict([[0, 0], [5, 5]]).tolist()
    ['no', 'yes']
    """

    _origin: Origin | None = None  # None for a preset or a saved study, which has its own settings
    _labels: NDArray[Any] | None = None  # for each class, as it was given in an array

    def __init__(
        self,
        points: ArrayLike,
        labels: ArrayLike | None = None,
        *,
        target: ArrayLike | None = None,
        weight: ArrayLike | None = None,
        id: ArrayLike | None = None,
        positive: object = None,
        negative: object = None,
        axis_names: Sequence[str] = ("x1", "x2"),
    ) -> None:
        places = floats(points)
        if places.ndim == 1:  # a value of one feature for each point, or else a lone point
            is_lone = labels is not None and np.size(labels) == 1
            places = places[None] if is_lone else places[:, None]
        if places.ndim != 2 or not places.size:
            raise InputError(tr("The points must be rows of numbers, all of one length."))
        count, dimension = places.shape
        names = [*map(str, axis_names)]
        if names == ["x1", "x2"]:
            names = [*numbered_features(dimension)]
        if len(names) != dimension:
            raise InputError(tr("Each feature needs one name."))
        if positive is None and negative is None:
            check_count(count, dimension)

        # As a table, so that classes and gaps are treated exactly as in a file.
        given = {"label": labels, "target": target, "weight": weight, "id": id}
        others = {role: cells(role, v, count) for role, v in given.items() if v is not None}
        columns: list[tuple[str, Sequence[str]]]
        columns = [*zip(names, map(NumberCells, places.T), strict=True)]
        columns += [("y" if role == "target" else "", cells) for role, cells in others.items()]
        table = of_columns((name, None, cells) for name, cells in columns)
        roles: dict[str, Any] = dict(zip(others, table.columns[dimension:], strict=True))
        choices = Choices(
            features=table.columns[:dimension],
            no_label=labels is None and target is None,
            positive=as_text(positive),
            negative=as_text(negative),
            **roles,
        )
        _warn(self._import(table, choices, lacking=("label", "no_label")))
        if labels is not None:
            self._labels = labels_as_given(self._study.dataset.class_names, labels)

    def _import(
        self, table: Table, choices: Choices, lacking: Sequence[str] = (), name: str = ""
    ) -> list[str]:
        with naming_keywords(lacking):
            imported = import_dataset(table, choices)
        self._study = Study.of_table(
            imported.dataset, Settings(default_model(imported.task)), name=name
        )
        self._origin = imported.origin
        return [note.text for note in imported.notes]

    @classmethod
    def _of(cls, study: Study) -> Self:
        wrapper = cls.__new__(cls)
        wrapper._study = study
        return wrapper

    @property
    def points(self) -> Floats:
        """The training rows' features: read-only, with shape (N, d)."""
        dataset, task = self._study.dataset, self._study.settings.task
        points = dataset.points[non_test_rows(dataset)].take(feature_columns(dataset, task), axis=1)
        points.flags.writeable = False
        return points

    @property
    def features(self) -> list[str]:
        """The names of the d features."""
        dataset, task = self._study.dataset, self._study.settings.task
        return [dataset.feature_names[column] for column in feature_columns(dataset, task)]

    @property
    def class_names(self) -> list[str] | None:
        """Numbers by value and words alphabetically; of two, the negative first."""
        dataset = self._study.dataset
        return None if dataset.classes is None else list(dataset.class_names)

    @property
    def labels(self) -> Floats | None:
        """Read-only: −1 or +1 for each point. None without exactly two classes."""
        if self.classes is None:
            return None
        labels = self._study.dataset.labels[non_test_rows(self._study.dataset)]
        labels.flags.writeable = False
        return labels

    @property
    def classes(self) -> dict[str, str] | None:
        """The names of the "negative" and the "positive" class. None without exactly two."""
        return self._study.dataset.sides if len(self.class_names or ()) == 2 else None

    @takes(*MODEL, *HELD_OUT)
    def solve(self, **parameters: Any) -> Result:
        """Fits a model. The keywords are the command line's flags, and the study is not changed.

        For an array or a data file, what you leave out is chosen to suit the data, and
        `Result.settings` says what was used. `class_weight` also takes a dict such as {"cat": 2},
        and `test` takes a Study. Any other keyword is a free name in a formula. A keyword that does
        not apply gives a warning.

        Examples
        --------
        >>> line = Study([0, 1, 2, 3], target=[0, 1, 2, 3])
        >>> round(line.solve(kernel="linear", epsilon=0.5, C=100).b, 6)
        0.5
        """
        free = (Option(name, "", NUMBER) for name in parameters)
        given = checked([*free, *MODEL, *_HELD_OUT], parameters)
        check_held_out(given)
        if isinstance(weights := given.get("class_weight"), Mapping):
            given["class_weight"] = {as_text(name): weight for name, weight in weights.items()}
        held_out = list(among(HELD_OUT, given))
        test, folds = given.pop("test", None), given.pop("folds", None)
        overrides = Overrides(given)
        study = overrides.applied(self._study, is_new_table=self._origin is not None)
        unused = overrides.unused(study)
        if not study.settings.task.predicts:
            unused, test = unused + held_out, None
        rows = None if test is None else self._test_rows(test, study.settings.task)
        _warn([*assumptions(self._study, study), *map(ignored_note, unused)])
        _warn(note.text for note in (rows.notes if rows else ()))
        labels = self._labels
        if labels is None:
            labels = labels_as_written(study.dataset.class_names)
        with thread_pools().limit(limits=1):
            trained = train(study.dataset, study.settings, start=study.multipliers)
            evaluation = evaluated(trained, overrides, rows, folds)
            return Result(SolvedStudy(study, trained), evaluation, labels)

    def _test_rows(self, test: "PublicStudy | str | os.PathLike[str]", task: Task) -> NewRows:
        if not isinstance(test, PublicStudy | str | os.PathLike):
            raise InputError(tr("Give the test rows as a Study, or as the name of a file."))
        opened = (
            test._study if isinstance(test, PublicStudy) else open_source(Path(test).expanduser())
        )
        with naming_keywords():
            table = (
                dataset_table(opened.dataset, task) if isinstance(opened, Study) else opened.table()
            )
            return read_rows(table, self._study.dataset, task, self._origin, as_test=True)

    def __repr__(self) -> str:
        count, names = len(self.points), self.class_names or ()
        if len(names) == 2:
            return f"<Study of {count} points: {names[1]!r} against {names[0]!r}>"
        return f"<Study of {count} points{f' in {len(names)} classes' if names else ''}>"


def preset(name: str, **parameters: float) -> PublicStudy:
    """A ready-made set of points, such as `preset("circles", count=100, noise=0.05)`."""
    given = checked([Option(key, "", NUMBER) for key in parameters], parameters)
    return PublicStudy._of(Study.of_preset(PresetChoice(name.lower(), given)))


@takes(*COLUMNS, *READING)
def load(path: str | os.PathLike[str], **keywords: Any) -> PublicStudy:
    """Opens a data file, a study file or an exported figure. Skipped rows give a warning.

    A column goes by its name, or by its number from 1.

    Examples
    --------
    >>> load("penguins.csv", label="species").solve(folds=5)  # doctest: +SKIP
    <Result: optimal>
    """
    given = checked((*COLUMNS, *READING), keywords)
    for name in given.keys() & {"positive", "negative", "sheet"}:
        given[name] = as_text(given[name])
    opened, choices = open_source(Path(path).expanduser()), Choices(**among(COLUMNS, given))
    if isinstance(opened, Study):
        if choices != Choices():
            raise InputError(tr("A study has no columns or classes to choose."))
        return PublicStudy._of(opened)
    with naming_keywords():
        table = opened.table(**among(READING, given))
    study = PublicStudy.__new__(PublicStudy)
    _warn(study._import(table, choices, name=opened.name))
    return study


def _warn(notes: Iterable[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)
