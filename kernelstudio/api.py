"""The Python API: a thin, stable face on the values that the window and command line use."""

import io
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from kernelstudio import study as internal
from kernelstudio.commands.overrides import (
    ignored_note,
    keywords,
    overridden,
    unused,
    with_multipliers,
    with_view,
)
from kernelstudio.errors import InputError
from kernelstudio.explain.advice import suggest
from kernelstudio.explain.diagnoses import diagnose
from kernelstudio.explain.verdict import diagnosed_verdict
from kernelstudio.formats.opening import open_source
from kernelstudio.formats.study import study_file
from kernelstudio.formats.tables.cells import DecimalMark, tidy
from kernelstudio.formats.tables.choices import ChoiceNeeded, Note
from kernelstudio.formats.tables.importing import Choices, import_dataset
from kernelstudio.formats.tables.table import Row, numbered, tabulate
from kernelstudio.formats.writers.report import predictions, solution_report
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import check_count
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.numerals import exact
from kernelstudio.scene import Scene

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NOTEBOOK_DPI = 96  # a screen's, as a notebook shows a picture pixel for pixel


class Study:
    """Labelled points in the plane, with the settings to solve them under.

    `points` has shape (N, 2), and `labels` holds N numbers or names. With more than two classes,
    `positive` and `negative` choose two, or one alone stands against the rest.
    """

    def __init__(
        self,
        points: ArrayLike,
        labels: ArrayLike,
        *,
        positive: object = None,
        negative: object = None,
        axis_names: tuple[str, str] = ("x1", "x2"),
    ) -> None:
        places, classes = _points(points), np.asarray(labels, dtype=object)
        if classes.shape not in ((len(places),), (len(places), 1)) or len(axis_names) != 2:
            raise InputError(tr("Each point needs two coordinates and one label."))
        if positive is None and negative is None:
            check_count(len(places))
        # As a table, so that classes and gaps are treated exactly as in a file.
        pairs = enumerate(zip(places.tolist(), classes.ravel(), strict=True), 1)
        rows = [Row(n, [*map(exact, place), _text(label) or "?"]) for n, (place, label) in pairs]
        table = tabulate(numbered([*map(str, axis_names), ""]), rows, "point")
        with _naming_keywords():
            imported = import_dataset(table, Choices(1, 2, 3, _text(positive), _text(negative)))
        _warn(imported.notes)
        self._study = internal.Study(imported.dataset)

    @classmethod
    def _of(cls, study: internal.Study) -> Self:
        wrapper = cls.__new__(cls)
        wrapper._study = study
        return wrapper

    @property
    def points(self) -> Floats:
        """Read-only, with shape (N, 2)."""
        return self._study.dataset.points

    @property
    def labels(self) -> Floats:
        """Read-only: −1 or +1 for each point."""
        return self._study.dataset.labels

    @property
    def classes(self) -> dict[str, str]:
        """The names of the "negative" and the "positive" class."""
        return self._study.dataset.sides

    def solve(
        self,
        *,
        model: str | None = None,
        kernel: str | None = None,
        lift: str | None = None,
        kernel_formula: str | None = None,
        **parameters: float,
    ) -> "Result":
        """The keywords are the command line's flags: `kernel="poly", degree=3, C=10`."""
        if not all(isinstance(space, str | None) for space in (kernel, lift, kernel_formula)):
            raise InputError(tr("Give a kernel or a lift as text: its name, or a formula."))
        study = overridden(self._study, _numbers(parameters), model, kernel, lift, kernel_formula)
        _warn(Note(ignored_note(name)) for name in unused(study.settings, parameters))
        with threadpool_limits(1):
            return Result(Scene.of(study))

    def __repr__(self) -> str:
        negative, positive = self._study.dataset.class_names
        return f"<Study of {len(self.points)} points: {positive!r} against {negative!r}>"


class Result:
    """What `Study.solve` returns. Its attributes are named as in `kernelstudio solve --json`."""

    def __init__(self, scene: Scene) -> None:
        assert scene.solution is not None
        self._scene, self._solution = scene, scene.solution
        names = (diagnosis.name for diagnosis in diagnose(scene))
        report = solution_report(scene.solution, scene.separability, names)

        def array(key: str, kind: type = float) -> Any:
            return None if report[key] is None else np.array(report[key], dtype=kind)

        self.status: str = report["status"]
        self.multipliers: Floats | None = array("multipliers")
        self.b: float | None = report["b"]
        self.decision: Floats | None = array("decision")
        self.w: Floats | None = array("w")
        self.support: Indices | None = array("support", np.intp)
        self.margin: float | None = report["margin"]
        self.mistakes: int | None = report["mistakes"]
        self.primal: float | None = report["primal"]
        self.dual: float | None = report["dual"]
        self.separable: dict[str, bool | None] = report["separable"]
        self.updates: int | None = report["updates"]
        self.witness: Floats | None = array("witness")
        self.diagnoses: list[str] = report["diagnoses"]

    def decision_function(self, points: ArrayLike) -> Floats:
        """f(x) for each row of `points`. It is above 0 on the positive class's side."""
        values = predictions(self._solution, _points(points))
        if values is None:
            reason = diagnosed_verdict(self._scene).text
            raise InputError(tr("There is no classifier. {reason}").format(reason=reason))
        return values

    def draw(self, view: str | None = None, *, lifted_as: str | None = None) -> "Figure":
        """A new matplotlib figure of "original", "lifted", "support" or "all"."""
        from kernelstudio.figures.export.printout import draw

        scene = self._seen_as(view, lifted_as)
        return draw(scene, scene.study.view.figure)

    def export(
        self, path: str | os.PathLike[str], view: str | None = None, *, lifted_as: str | None = None
    ) -> None:
        """Writes that figure as PNG, SVG or PDF, with the study inside it."""
        from kernelstudio.commands.publish import export_figure

        export_figure(self._seen_as(view, lifted_as), Path(path).expanduser())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a study file, which the window opens."""
        study_file.save(
            with_multipliers(self._scene.study, self._solution), Path(path).expanduser()
        )

    def _seen_as(self, view: str | None, lifted_as: str | None) -> Scene:
        return replace(self._scene, study=with_view(self._scene.study, view, lifted_as))

    @cached_property
    def _suggestions(self) -> list[str]:
        with threadpool_limits(1):
            fixes = suggest(self._scene)
        calls = (
            ", ".join(f"{name}={value!r}" for name, value in keywords(fix.study.settings).items())
            for fix in fixes
        )
        return [tr("Tried, and found to help: {call}").format(call=f"solve({c})") for c in calls]

    def __str__(self) -> str:
        """The result in words, with its diagnoses and what was found to help."""
        return "\n".join([diagnosed_verdict(self._scene).text, *self._suggestions])

    def __repr__(self) -> str:
        return f"<Result: {self.status}>"

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.draw().savefig(picture, format="png", dpi=_NOTEBOOK_DPI)
        return picture.getvalue()


def preset(name: str, **parameters: float) -> Study:
    """A ready-made set of points, such as `preset("circles", count=100, noise=0.05)`."""
    return Study._of(internal.Study.of_preset(PresetChoice(name.lower(), _numbers(parameters))))


def load(
    path: str | os.PathLike[str],
    *,
    x: str | int | None = None,
    y: str | int | None = None,
    label: str | int | None = None,
    positive: object = None,
    negative: object = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    decimal: DecimalMark | None = None,
) -> Study:
    """Opens a data file, a study file or an exported figure. Skipped rows give a warning."""
    if decimal not in (None, "point", "comma"):
        raise InputError(tr("The decimal mark must be point or comma."))
    opened = open_source(Path(path).expanduser())
    choices = Choices(x, y, label, _text(positive), _text(negative))
    if isinstance(opened, internal.Study):
        if choices != Choices():
            raise InputError(tr("A study has no columns or classes to choose."))
        return Study._of(opened)
    with _naming_keywords():
        imported = import_dataset(opened.table(encoding, _text(sheet), decimal), choices)
    _warn(imported.notes)
    return Study._of(internal.Study(imported.dataset))


def _numbers(parameters: dict[str, float]) -> dict[str, float]:
    for name, value in parameters.items():
        if not isinstance(value, Real):  # such as scikit-learn's gamma="scale"
            message = tr("{name} must be a number, not {value}.")
            raise InputError(message.format(name=name, value=repr(value)))
    return parameters


def _points(values: ArrayLike) -> Floats:
    try:
        points = np.array(values, dtype=np.float64, ndmin=2)
    except (TypeError, ValueError):
        points = np.empty(0)
    if points.shape[1:] != (2,):
        raise InputError(tr("The points must be rows of two numbers."))
    return points


def _text(value: object) -> str | None:
    if value is None:
        return None
    return exact(float(value)) if isinstance(value, float | np.floating) else tidy(str(value))


def _warn(notes: Iterable[Note]) -> None:
    for note in notes:
        warnings.warn(note.text, stacklevel=3)


@contextmanager
def _naming_keywords() -> Iterator[None]:
    try:
        yield
    except ChoiceNeeded as error:
        options = ", ".join(f"{option}=" for option in error.options)
        advice = tr("Choose with {flags}.").format(flags=options)
        raise InputError(sentences(str(error), advice)) from None
