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
from kernelstudio.commands.opened_study import OpenedStudy, preset_study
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
    """A set of training points, with their labels or target values if they have any.

    Call `solve` to train a model on the points, or `tune` to search for good settings. To make a
    study from a file or a built-in dataset, use `load` or `preset`.

    Parameters
    ----------
    points : array of shape (N, d) or (N,), a dict of columns, or a data frame
        N points with d features each. They may hold words, dates and missing values (None or
        NaN), which are read as in a data file. In a plain array of numbers, every column is a
        feature. Otherwise identifiers and free text are left out, with a warning.
    labels : array of shape (N,), optional
        The class of each point, as a number or a name. The default model is then "soft".
    target : array of shape (N,), optional
        The values y that a regression predicts, instead of `labels`. The default model is then
        "svr". With neither labels nor a target, it is "one-class".
    weight : array of shape (N,), optional
        A weight for each point, by which its C is multiplied. A weight of 0 leaves the point out.
    id : array of shape (N,), optional
        A name for each point.
    positive, negative : label, optional
        The positive and the negative class. If you give both, points of other classes are left
        out. If you give only one, all the other classes together form the opposite class.
    axis_names : list of d str, optional
        The names of the features. The default is the columns' own names, or else x1, x2 and so on.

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
        """The features of the training points as you gave them, in a read-only (N, d) array."""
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
        """The names of the classes, or None if the points have no labels.

        Numbers are sorted by value, and words alphabetically. With two classes, the negative class
        comes first.
        """
        dataset = self._study.dataset
        return None if dataset.classes is None else list(dataset.class_names)

    @property
    def labels(self) -> Floats | None:
        """The label y of each training point, −1 or +1, in a read-only array of shape (N,).

        It is None unless there are exactly two classes.
        """
        if self.classes is None:
            return None
        labels = self._study.dataset.labels[non_test_rows(self._study.dataset)]
        labels.flags.writeable = False
        return labels

    @property
    def classes(self) -> dict[str, str] | None:
        """The names of the two classes, under the keys "negative" and "positive".

        It is None unless there are exactly two classes.
        """
        return self._study.dataset.sides if len(self.class_names or ()) == 2 else None

    @takes(*MODEL, *HELD_OUT)
    def solve(self, **parameters: Any) -> Result:
        """Trains a model on the points. The study itself does not change.

        The keywords below are the same as the command line's options. In Python, `class_weight`
        also takes a dict such as {"cat": 2}, and `test` also takes a Study. Any other keyword sets
        a parameter of your own formula. A keyword that does not apply gives a warning.

        For an array or a data file, some settings that you leave out are chosen from the data, so
        the defaults below may not apply. `Result.settings` shows what was used.

        Returns
        -------
        Result
            The trained model. Print it to read the result in words.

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
        """Tries many values of C and γ, and finds the pair that predicts best.

        Each pair is scored by cross-validation, or on the rows of `test`. The model's keywords are
        the same as in `solve`. To choose the values yourself, give `vary` a dict such as
        {"C": [0.1, 1, 10], "bandwidth": [0.3, 1]}.

        Returns
        -------
        Tuning
            The score of every pair, and the best model.

        Examples
        --------
        >>> tuning = preset("moons").tune(vary={"C": [0.01, 10], "gamma": [0.01, 0.1, 1]})
        >>> tuning.scores.shape, tuning.best["C"], tuning.best["gamma"]
        ((3, 2), 10.0, 1.0)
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
        """Applies the model's keywords to the study.

        Returns the study, the overrides, any test rows, the values of the method's `own` keywords,
        and the warnings for the user.
        """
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
    """Makes a study from a built-in dataset.

    Parameters
    ----------
    name : str
        The dataset, such as "xor", "circles", "moons" or "iris". `kernelstudio solve --help`
        lists them all.
    **parameters : float
        The dataset's own settings, such as `count`, `noise` and `seed`.

    Returns
    -------
    Study

    Examples
    --------
    >>> preset("circles", count=100, noise=0.05).points.shape
    (100, 2)
    """
    given = checked([Option(key, "", NUMBER) for key in parameters], parameters)
    return PublicStudy._of(OpenedStudy(preset_study(PresetChoice(name.lower(), given))))


@takes(*COLUMNS, *READING)
def load(path: str | os.PathLike[str], **keywords: Any) -> PublicStudy:
    """Makes a study from a data file, a study file, or a figure with a study inside.

    The keywords below say how to read a data file. Give a column by its name, or by its number
    from 1. You get a warning if a row is skipped or a column is left out.

    Parameters
    ----------
    path : str or path
        The file, such as a CSV, Excel, ARFF, LIBSVM or .kstudio file.

    Returns
    -------
    Study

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
            raise InputError(
                tr(
                    "This file is a study, so its columns and classes are already chosen. Load it"
                    " without those keywords."
                )
            )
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
