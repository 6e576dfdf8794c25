"""The API's `Study`, and the three ways to make one: from arrays, a preset or a file."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelstudio.api.arrays import (
    Points,
    as_text,
    cells,
    entries_for_points,
    labels_as_given,
    labels_as_written,
)
from kernelstudio.api.keywords import checked, naming_keywords, takes, warn
from kernelstudio.api.result import Result, thread_pools
from kernelstudio.api.tuning import Tuning
from kernelstudio.commands.held_out import check_held_out, evaluated
from kernelstudio.commands.opened_study import OpenedStudy
from kernelstudio.commands.options import (
    ANYTHING,
    CELLS,
    COLUMNS,
    HELD_OUT,
    MODEL,
    NUMBER,
    READING,
    SEARCH,
    Option,
    among,
)
from kernelstudio.commands.overrides import Overrides, ignored_note
from kernelstudio.commands.tuning import Tuned, own_values, with_own_width
from kernelstudio.errors import InputError
from kernelstudio.formats.opening import open_source
from kernelstudio.formats.tables.importing import Choices
from kernelstudio.formats.tables.new_rows import NewRows
from kernelstudio.formats.tables.table import Table, of_columns
from kernelstudio.formats.writers.report import user_points
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import check_count, numbered_features
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.data.training_set import feature_columns, non_test_rows
from kernelstudio.learning.training import train
from kernelstudio.study import Study


class PublicStudy:
    """Points with their classes, their values or neither, and the settings to solve them under.

    Parameters
    ----------
    points : array of shape (N, d) or (N,), a dict of columns, or a data frame
        It may hold words, dates and gaps (None or NaN), which are taken as in a data file. Every
        column of a plain array of numbers is a feature. Otherwise identifiers and free text are
        set aside, with a warning.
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
        Of the columns. The default is their own names, or else x1, x2 and so on.

    Examples
    --------
    >>> study = Study([[3, 3], [4, 3], [1, 1]], ["yes", "yes", "no"])
    >>> study.solve(kernel="linear").predict([[0, 0], [5, 5]]).tolist()
    ['no', 'yes']
    """

    _opened: OpenedStudy
    _labels: NDArray[Any] | None = None  # for each class, as it was given in an array
    _names: Sequence[str] = ()  # of every column of the array, even one that is no feature

    @takes(*CELLS)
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
        **keywords: Any,
    ) -> None:
        options = checked(CELLS, keywords)
        given = Points.of(points, is_one_row=labels is not None and np.size(labels) == 1)
        count, dimension = len(given.columns[0]), len(given.columns)
        if not count:
            raise InputError(tr("There are no points."))
        self._names = [*map(str, axis_names)]
        if self._names == ["x1", "x2"]:
            self._names = given.names or numbered_features(dimension)
        if len(self._names) != dimension:
            raise InputError(tr("Each feature needs one name."))
        if positive is None and negative is None:
            check_count(count, dimension)

        # As a table, so that classes, words and gaps are treated exactly as in a file.
        is_matrix = given.is_numeric and not given.names  # then every column is a feature
        columns = [cells(column, truths_are_words=not is_matrix) for column in given.columns]
        others = {"label": labels, "target": target, "weight": weight, "id": id}
        others = {role: values for role, values in others.items() if values is not None}
        columns += [entries_for_points(role, values, count) for role, values in others.items()]  # type: ignore[arg-type]
        names = [*self._names, *("y" if role == "target" else "" for role in others)]
        table = of_columns(zip(names, [None] * len(names), columns, strict=True))
        options["categories"] = [
            *options.get("categories", ()),
            *(table.columns[place] for place in given.categories),
        ]
        options |= zip(others, table.columns[dimension:], strict=True)
        choices = Choices(
            features=table.columns[:dimension] if is_matrix else None,
            no_label=labels is None and target is None,
            positive=as_text(positive),
            negative=as_text(negative),
            whole_table=not is_matrix,
            **options,
        )
        with naming_keywords(lacking=("label", "no_label")):
            self._opened = OpenedStudy.of_table(table, choices)
        warn(note.text for note in self._opened.notes)
        if labels is not None:
            self._labels = labels_as_given(self._study.dataset.class_names, labels)

    @classmethod
    def _of(cls, opened: OpenedStudy) -> Self:
        wrapper = cls.__new__(cls)
        wrapper._opened = opened
        return wrapper

    @property
    def _study(self) -> Study:
        return self._opened.study

    @property
    def points(self) -> NDArray[Any]:
        """The training rows' features as you gave them: read-only, with shape (N, d)."""
        dataset, task = self._study.dataset, self._study.settings.task
        points = user_points(dataset, feature_columns(dataset, task))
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
        opened, overrides, test, given, notes = self._prepared(parameters, HELD_OUT)
        warn(notes)
        with thread_pools().limit(limits=1):
            return self._result(opened, overrides, test, given.get("folds"))

    @takes(*MODEL, *SEARCH)
    def tune(self, **parameters: Any) -> Tuning:
        """Scores a grid of C and γ, by cross-validation or on the rows of `test`.

        The model's keywords are as in `solve`.
        `vary` takes your own values, such as {"C": [0.1, 1, 10], "bandwidth": [0.3, 1]}.
        """
        opened, _, test, given, notes = self._prepared(parameters, SEARCH)
        warn(notes)
        with thread_pools().limit(limits=1), naming_keywords():
            tuned = Tuned.of(opened.study, given["vary"], test, given.get("folds"))
            best = replace(opened, study=tuned.study)
            folds = tuned.found.fold_count if tuned.study.dataset.is_test is None else None
            return Tuning(tuned.as_dict(), self._result(best, Overrides({}), None, folds))

    def _prepared(
        self, parameters: Mapping[str, Any], own: Sequence[Option]
    ) -> tuple[OpenedStudy, Overrides, NewRows | None, dict[str, Any], list[str]]:
        """The study under the model's keywords, with any test rows, the values of the method's
        `own` keywords, and what the user should be warned of."""
        free = (Option(name, "", NUMBER) for name in parameters)
        # In Python, the test rows may be another study.
        own = [each._replace(kind=ANYTHING) if each.name == "test" else each for each in own]
        model = checked([*free, *MODEL, *own], parameters)
        check_held_out(model)
        if isinstance(weights := model.get("class_weight"), Mapping):
            model["class_weight"] = {as_text(name): weight for name, weight in weights.items()}
        given = {name: model.pop(name) for name in among(own, model)}
        held_out, test = list(among(HELD_OUT, given)), given.get("test")
        given["vary"] = own_values(given.get("vary"))
        overrides = Overrides(with_own_width(model, given["vary"]))
        with naming_keywords():
            opened = self._opened.overridden(overrides)
            unused = overrides.unused(opened.study)
            if not opened.study.settings.task.predicts:
                unused, test = unused + held_out, None
            rows = None if test is None else opened.new_rows(_test_source(test), as_test=True)
        notes = [note for note in opened.notes if note not in self._opened.notes]
        texts = [note.text for note in (*notes, *(rows.notes if rows else ()))]
        return opened, overrides, rows, given, [*texts, *map(ignored_note, unused)]

    def _result(
        self, opened: OpenedStudy, overrides: Overrides, test: NewRows | None, folds: int | None
    ) -> Result:
        study, labels = opened.study, self._labels
        if labels is None:
            labels = labels_as_written(study.dataset.class_names)
        trained = train(study.dataset, study.settings, start=study.multipliers)
        scores = evaluated(study, trained, overrides, test, folds)
        return Result(opened, trained, scores, labels, self._names)

    def __repr__(self) -> str:
        count, names = len(self.points), self.class_names or ()
        if len(names) == 2:
            return f"<Study of {count} points: {names[1]!r} against {names[0]!r}>"
        return f"<Study of {count} points{f' in {len(names)} classes' if names else ''}>"


def preset(name: str, **parameters: float) -> PublicStudy:
    """A ready-made set of points, such as `preset("circles", count=100, noise=0.05)`."""
    given = checked([Option(key, "", NUMBER) for key in parameters], parameters)
    return PublicStudy._of(OpenedStudy(Study.of_preset(PresetChoice(name.lower(), given))))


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
        if choices != Choices(dates=choices.dates):  # which a file of test rows may need
            raise InputError(tr("A study has no columns or classes to choose."))
        return PublicStudy._of(OpenedStudy(opened, choices))
    with naming_keywords():
        made = OpenedStudy.of_table(opened.table(**among(READING, given)), choices, opened.name)
    warn(note.text for note in made.notes)
    return PublicStudy._of(made)


def _test_source(test: object) -> Study | Table:
    if isinstance(test, PublicStudy):
        return test._study
    if not isinstance(test, str | os.PathLike):
        raise InputError(tr("Give the test rows as a Study, or as the name of a file."))
    opened = open_source(Path(test).expanduser())
    return opened if isinstance(opened, Study) else opened.table()
