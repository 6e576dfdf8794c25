"""The Python API: a thin, stable face on the values that the window and command line use."""

import io
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import ThreadpoolController

from kernelstudio import study as internal
from kernelstudio.commands.held_out import evaluated
from kernelstudio.commands.overrides import (
    Names,
    Overrides,
    assumptions,
    ignored_note,
    keywords,
    with_layers,
    with_multipliers,
)
from kernelstudio.errors import InputError
from kernelstudio.explain.advice import suggest
from kernelstudio.explain.diagnoses import diagnose
from kernelstudio.explain.verdict import diagnosed_verdict
from kernelstudio.formats.opening import open_source
from kernelstudio.formats.readers.arrays import dataset_table
from kernelstudio.formats.study import study_file
from kernelstudio.formats.tables.cells import DecimalMark, NumberCells, tidy
from kernelstudio.formats.tables.choices import ChoiceNeeded
from kernelstudio.formats.tables.importing import Choices, import_dataset
from kernelstudio.formats.tables.new_rows import NewRows, Origin, read_rows
from kernelstudio.formats.tables.table import Table, of_columns
from kernelstudio.formats.writers.report import Report, answers, is_multiclass
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.analysis.evaluation import Evaluation
from kernelstudio.learning.analysis.separability import Separability, separability
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import check_count, numbered_features
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.data.training_set import feature_columns, non_test_rows
from kernelstudio.learning.models.catalogue import default_model
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.tasks import Task
from kernelstudio.learning.training import train
from kernelstudio.numerals import exact
from kernelstudio.solved_study import SolvedStudy

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from kernelstudio.commands.figure_choices import Vary

_NOTEBOOK_DPI = 96  # a screen's, as a notebook shows a picture pixel for pixel
_thread_pools = cache(ThreadpoolController)  # finding them takes longer than a small solve


class Study:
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

    _origin: Origin | None = None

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
        places = _floats(points)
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
        others = {role: _cells(role, v, count) for role, v in given.items() if v is not None}
        columns: list[tuple[str, Sequence[str]]]
        columns = [*zip(names, map(NumberCells, places.T), strict=True)]
        columns += [("y" if role == "target" else "", cells) for role, cells in others.items()]
        table = of_columns((name, None, cells) for name, cells in columns)
        roles: dict[str, Any] = dict(zip(others, table.columns[dimension:], strict=True))
        choices = Choices(
            features=table.columns[:dimension],
            no_label=labels is None and target is None,
            positive=_text(positive),
            negative=_text(negative),
            **roles,
        )
        _warn(self._import(table, choices, lacking=("label", "no_label")))

    def _import(self, table: Table, choices: Choices, lacking: Sequence[str] = ()) -> list[str]:
        with _naming_keywords(lacking):
            imported = import_dataset(table, choices)
        self._study = internal.Study.of_table(
            imported.dataset, Settings(default_model(imported.task))
        )
        self._origin = imported.origin
        return [note.text for note in imported.notes]

    @classmethod
    def _of(cls, study: internal.Study) -> Self:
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

    def solve(
        self,
        *,
        model: str | None = None,
        kernel: str | None = None,
        lift: str | None = None,
        kernel_formula: str | None = None,
        standardise: bool | None = None,
        class_weight: str | Mapping[Any, float] | None = None,
        multiclass: str | None = None,
        test: "Study | str | os.PathLike[str] | None" = None,
        folds: int | None = None,
        **parameters: float | str,
    ) -> "Result":
        """Fits a model. The keywords are the command line's flags, and the study is not changed.

        Parameters
        ----------
        model : {"soft", "hard", "perceptron", "logistic", "least-squares"} for classes,
            {"svr", "ridge"} for a target, or {"one-class", "pca"} for the points alone
        kernel : {"gaussian", "linear", "polynomial", "laplacian", "sigmoid"}
            Or else a `lift`, by name or as a formula, or a `kernel_formula`.
        standardise : bool
            Scales each feature to mean 0 and standard deviation 1, from the training rows.
        class_weight : "balanced", or a weight for each class, such as {"cat": 2}
        multiclass : {"one-vs-one", "one-vs-rest"}
        test : Study or path
            Rows on which to score the model, in `Result.test`.
        folds : int
            In place of `test`, scores it by stratified cross-validation.
        **parameters
            C, gamma (a number or "scale"), bandwidth, degree, coef0, sigma, epsilon, alpha, nu,
            components and update_limit. One that does not apply gives a warning.

        Examples
        --------
        >>> line = Study([0, 1, 2, 3], target=[0, 1, 2, 3])
        >>> round(line.solve(kernel="linear", epsilon=0.5, C=100).b, 6)
        0.5
        """
        if not all(isinstance(space, str | None) for space in (kernel, lift, kernel_formula)):
            raise InputError(tr("Give a kernel or a lift as text: its name, or a formula."))
        if folds is not None and (test is not None or not isinstance(folds, Integral)):
            raise InputError(tr("Give either test rows or a whole number of folds."))
        if isinstance(class_weight, Mapping):
            class_weight = {_text(name): weight for name, weight in class_weight.items()}
        overrides = Overrides(
            parameters, model, kernel, lift, kernel_formula, standardise, class_weight, multiclass
        )
        study = overrides.applied(self._study)
        unused = overrides.unused(study)
        if study.settings.task is Task.EMBEDDING:
            unused += ["test"] * (test is not None) + ["folds"] * (folds is not None)
            test = None
        rows = None if test is None else self._test_rows(test, study.settings.task)
        _warn([*assumptions(self._study, study), *map(ignored_note, unused)])
        _warn(note.text for note in (rows.notes if rows else ()))
        with _thread_pools().limit(limits=1):
            trained = train(study.dataset, study.settings, start=study.multipliers)
            return Result(SolvedStudy(study, trained), evaluated(trained, overrides, rows, folds))

    def _test_rows(self, test: "Study | str | os.PathLike[str]", task: Task) -> NewRows:
        if not isinstance(test, Study | str | os.PathLike):
            raise InputError(tr("Give the test rows as a Study, or as the name of a file."))
        opened = test._study if isinstance(test, Study) else open_source(Path(test).expanduser())
        with _naming_keywords():
            table = (
                dataset_table(opened.dataset, task)
                if isinstance(opened, internal.Study)
                else opened.table()
            )
            return read_rows(table, self._study.dataset, task, self._origin, as_test=True)

    def __repr__(self) -> str:
        count, names = len(self.points), self.class_names or ()
        if len(names) == 2:
            return f"<Study of {count} points: {names[1]!r} against {names[0]!r}>"
        return f"<Study of {count} points{f' in {len(names)} classes' if names else ''}>"


class Result(Report):
    """What `Study.solve` returns. Its attributes are named as in `kernelstudio solve --json`.

    One that does not exist for the model is None. With more than two classes, so are those of a
    single machine, and `machines` has them.

    Attributes
    ----------
    status : str
        "optimal", or what fell short.
    coefficients, multipliers, decision : arrays of shape (N,)
        c, λ and f at each point, where f(x) = Σ cᵢκ(x, xᵢ) + b.
    b, margin, primal, dual : float
    w : array
        Under the linear kernel or a lift. It is in standardised units if the model is.
    support : array of indices
    predicted : array of shape (N,)
        As `predict` gives for the training rows.
    mistakes, updates : int
    witness : array of shape (N,)
        If there is no hard margin, weights under which both classes give the same point.
    machines : list of dict
        With "positive", "negative", "status", "multipliers", "decision", "b" and "dual".
    test : dict
        With "count", "predicted", "correct", "accuracy", "confusion" and "rmse".
    eigenvalues, embedding : arrays of shape (N,) and (N, components)
        Of kernel PCA.
    points, features, labels, classes, class_names
        As the study has them.
    """

    def __init__(self, solved: SolvedStudy, evaluation: Evaluation | None = None) -> None:
        assert solved.trained is not None
        super().__init__(solved.trained, evaluation)
        self._solved = solved

    @cached_property
    def _solved_study(self) -> SolvedStudy:
        """With its separability, which can take longer to decide than the solve did."""
        assert self._solved.solution is not None
        with _thread_pools().limit(limits=1):
            return replace(self._solved, separability=separability(self._solved.solution))

    @cached_property
    def separable(self) -> dict[str, bool | None]:
        """Of two classes: "by_line", which is by a hyperplane, and "in_feature_space"."""
        found = Separability() if is_multiclass(self._trained) else self._solved_study.separability
        return found._asdict()

    @cached_property
    def diagnoses(self) -> list[str]:
        """The names of those that apply."""
        with _thread_pools().limit(limits=1):
            return [diagnosis.name for diagnosis in diagnose(self._solved_study)]

    def predict(self, points: ArrayLike) -> NDArray[Any]:
        """The answer for each of M rows of d features, in their own units.

        It is a name from `class_names`, a value, or +1 for an inlier and −1 for an outlier, with
        shape (M,). Kernel PCA gives the components, with shape (M, components).
        """
        return answers(self._trained, self._whole_rows(points))

    def decision_function(self, points: ArrayLike) -> Floats:
        """f(x) for each of M rows of d features. It is above 0 on the positive class's side.

        The shape is (M,), or with more than two classes (M, machines). Kernel PCA has an f for
        each component, and gives what `predict` does.
        """
        if self._trained.settings.task is Task.EMBEDDING:
            return self.predict(points)
        values = self._trained.decision(self._whole_rows(points))
        return values.T if is_multiclass(self._trained) else values.ravel()

    def _whole_rows(self, points: ArrayLike) -> Floats:
        """From the features alone, rows with a place for every column of the dataset."""
        trained, given = self._trained, _floats(points)
        count = len(trained.feature_columns)
        if given.ndim < 2:
            given = given.reshape(-1, 1) if count == 1 else given.reshape(1, -1)
        if given.shape[1:] != (count,):
            message = tr("Each row needs a number for each feature: {count:,} in all.")
            raise InputError(message.format(count=count))
        if not trained.fits:
            reason = diagnosed_verdict(self._solved_study).text
            raise InputError(tr("There is no classifier. {reason}").format(reason=reason))
        rows = np.zeros((len(given), trained.dataset.dimension))
        rows[:, trained.feature_columns] = given
        return rows

    def draw(
        self,
        view: str | None = None,
        *,
        lifted_as: str | None = None,
        show: Names = None,
        hide: Names = None,
        vary: "Vary | None" = None,
        size: str | tuple[float, float] | None = None,
        title: str | None = None,
    ) -> "Figure":
        """A new matplotlib figure of "original", "lifted", "support" or "all".

        Parameters
        ----------
        show, hide : names of layers, such as ["w", "width"]
            `hide="answer"` leaves out all that comes from the solution.
        vary : one or two names with their values, such as {"C": [1, 100], "gamma": [0.1, 1, 10]}
            A grid with a panel for each. A name is "kernel", "model" or a parameter's.
        size : "slide", "one-column", "two-columns", or (width, height) in cm
        title : str
        """
        from kernelstudio.figures.export.printout import draw

        solved = self._seen_as(show, hide, view, lifted_as, vary, size, title)
        return draw(solved, solved.study.view.figure)

    def export(
        self,
        path: str | os.PathLike[str],
        view: str | None = None,
        *,
        lifted_as: str | None = None,
        show: Names = None,
        hide: Names = None,
        vary: "Vary | None" = None,
        size: str | tuple[float, float] | None = None,
        title: str | None = None,
    ) -> None:
        """Writes that figure as PNG, SVG or PDF, with the study inside it."""
        from kernelstudio.commands.publish import export_figure

        solved = self._seen_as(show, hide, view, lifted_as, vary, size, title)
        export_figure(solved, Path(path).expanduser())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a study file, which the window opens."""
        study_file.save(
            with_multipliers(self._solved.study, self._trained), Path(path).expanduser()
        )

    def _seen_as(self, show: Names, hide: Names, *choices: Any) -> SolvedStudy:
        from kernelstudio.commands.figure_choices import with_figure

        study = with_figure(with_layers(self._solved_study.study, show, hide), *choices)
        return replace(self._solved_study, study=study)

    @cached_property
    def _suggestions(self) -> list[str]:
        with _thread_pools().limit(limits=1):
            fixes = suggest(self._solved_study)
        calls = (
            ", ".join(f"{name}={value!r}" for name, value in keywords(fix.study.settings).items())
            for fix in fixes
        )
        return [tr("Tried, and found to help: {call}").format(call=f"solve({c})") for c in calls]

    def __str__(self) -> str:
        """The result in words, with its diagnoses and what was found to help."""
        return "\n".join([diagnosed_verdict(self._solved_study).text, *self._suggestions])

    def __repr__(self) -> str:
        return f"<Result: {self.status}>"

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.draw().savefig(picture, format="png", dpi=_NOTEBOOK_DPI)
        return picture.getvalue()


def preset(name: str, **parameters: float) -> Study:
    """A ready-made set of points, such as `preset("circles", count=100, noise=0.05)`."""
    for key, value in parameters.items():
        if not isinstance(value, Real):
            message = tr("{name} must be a number, not {value}.")
            raise InputError(message.format(name=key, value=repr(value)))
    return Study._of(internal.Study.of_preset(PresetChoice(name.lower(), parameters)))


def load(
    path: str | os.PathLike[str],
    *,
    features: Iterable[str | int] | str | None = None,
    x: str | int | None = None,
    y: str | int | None = None,
    label: str | int | None = None,
    target: str | int | None = None,
    no_label: bool = False,
    id: str | int | None = None,
    weight: str | int | None = None,
    positive: object = None,
    negative: object = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    decimal: DecimalMark | None = None,
) -> Study:
    """Opens a data file, a study file or an exported figure. Skipped rows give a warning.

    A column goes by its name, or by its number from 1.

    Parameters
    ----------
    features : list of columns, optional
        The default is every column of numbers that has no other role. `x` and `y` name two.
    label, target : a column, optional
        That of the classes, or that of the values to predict. `no_label` says there is neither.
    id, weight : a column, optional
        That of the rows' names, and that of their weights.
    positive, negative : a class, optional
        Both take two classes from more. One alone stands against the rest.
    encoding, sheet, decimal : optional
        A text's encoding, a workbook's sheet, and "point" or "comma" for numbers such as 1,234.

    Examples
    --------
    >>> load("penguins.csv", label="species").solve(standardise=True, folds=5)  # doctest: +SKIP
    <Result: optimal>
    """
    if decimal not in (None, "point", "comma"):
        raise InputError(tr("The decimal mark must be point or comma."))
    opened = open_source(Path(path).expanduser())
    if isinstance(features, str):
        features = [name.strip() for name in features.split(",")]
    choices = Choices(
        *(x, y, label, _text(positive), _text(negative)),
        features=None if features is None else list(features),
        target=target,
        no_label=no_label,
        id=id,
        weight=weight,
    )
    if isinstance(opened, internal.Study):
        if choices != Choices():
            raise InputError(tr("A study has no columns or classes to choose."))
        return Study._of(opened)
    with _naming_keywords():
        table = opened.table(encoding, _text(sheet), decimal)
    study = Study.__new__(Study)
    _warn(study._import(table, choices))
    return study


def _floats(values: ArrayLike) -> Floats:
    try:
        return np.array(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(tr("The points must be rows of numbers, all of one length.")) from None


def _cells(role: str, values: ArrayLike, count: int) -> Sequence[str]:
    entries = np.asarray(values, dtype=None if isinstance(values, np.ndarray) else object)
    if entries.shape not in ((count,), (count, 1)):
        raise InputError(tr("Each point needs one {entry}.").format(entry=role))
    if entries.dtype.kind not in "biufU":
        return [_text(entry) or "" for entry in entries.astype(object).ravel()]
    if role in ("target", "weight") and entries.dtype.kind != "U":
        return NumberCells(entries.ravel())
    kinds, places = np.unique(entries.ravel(), return_inverse=True)
    names = [_text(kind) or "" for kind in kinds.tolist()]
    return [names[place] for place in places.tolist()]


def _text(value: object) -> str | None:
    if value is None:
        return None
    return exact(float(value)) if isinstance(value, float | np.floating) else tidy(str(value))


def _warn(notes: Iterable[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)


@contextmanager
def _naming_keywords(lacking: Sequence[str] = ()) -> Iterator[None]:
    """Adds the keywords that would settle an error, but for those that the caller is `lacking`."""
    try:
        yield
    except ChoiceNeeded as error:
        options = ", ".join(f"{option}=" for option in error.options if option not in lacking)
        advice = tr("Choose with {flags}.").format(flags=options)
        raise InputError(sentences(str(error), advice)) from None
