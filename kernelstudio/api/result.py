"""The API's `Result`: a solved study's numbers, predictions and figures."""

import io
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import ThreadpoolController

from kernelstudio.api.arrays import Points, cells
from kernelstudio.api.keywords import checked, naming_keywords, takes, warn
from kernelstudio.commands.opened_study import OpenedStudy
from kernelstudio.commands.options import (
    ANIMATION,
    EMBED_STUDY,
    FIGURE,
    NAME_ROWS,
)
from kernelstudio.errors import InputError
from kernelstudio.explain.advice import suggest
from kernelstudio.explain.diagnoses import diagnose
from kernelstudio.explain.verdict import diagnosed_verdict
from kernelstudio.formats.study import study_file
from kernelstudio.formats.tables.cells import folded
from kernelstudio.formats.tables.table import of_columns
from kernelstudio.formats.writers.report import Report, answers, is_multiclass
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.assessment import Assessment
from kernelstudio.learning.analysis.cross_validation import FOLDS
from kernelstudio.learning.analysis.importance import importances
from kernelstudio.learning.analysis.pulls import pulls_on
from kernelstudio.learning.analysis.separability import Separability, separability
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.kinds import NUMBER
from kernelstudio.learning.data.training_set import non_test_rows
from kernelstudio.learning.training import TrainedModel
from kernelstudio.solved_study import SolvedStudy, with_multipliers

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NOTEBOOK_DPI = 96  # a screen's, as a notebook shows a picture pixel for pixel
thread_pools = cache(ThreadpoolController)  # finding them takes longer than a small solve


class Result(Report):
    """What `Study.solve` returns. Its attributes are named as in `kernelstudio solve --json`.

    One that does not exist for the model is None. With more than two classes, so are those of a
    single machine, and `machines` has them.

    Attributes
    ----------
    status : str
        "optimal", or what fell short.
    settings : dict
        What was used, as keywords that `solve` takes.
    coefficients, multipliers, decision : arrays of shape (N,)
        c, λ and f at each point, where f(x) = Σ cᵢκ(x, xᵢ) + b.
    b, margin, primal, dual : float
    w : array
        Under the linear kernel or a lift. It is in standardised units if the model is.
    support : array of indices
    predicted : array of shape (N,)
        As `predict` gives for the training rows.
    mistakes, updates : int
    ties : array of indices
        The points whose prediction is a tie, which goes to the first of the tied classes.
    witness : array of shape (N,)
        If there is no hard margin, weights under which both classes give the same point.
    machines : list of dict
        With "positive", "negative", "status", "multipliers", "decision", "b" and "dual".
    test : dict
        With "count", "predicted", "correct", "accuracy", "confusion", "rmse", "baseline",
        "precision", "recall", "f1", "auc", "r2", "fold_scores", "won_search" and "estimate".
    eigenvalues, embedding : arrays of shape (N,) and (N, components)
        Of kernel PCA.
    inputs : list of str
        The names of what the kernel sees, such as "Sex=male". `w` follows these.
    columns, skipped : lists
        What became of each column of the source, and the lines of the rows that were skipped.
    points, features, labels, classes, class_names
        As the study has them.
    """

    def __init__(
        self,
        opened: OpenedStudy,
        trained: TrainedModel,
        scores: Assessment | None,
        labels: NDArray[Any],
        array_names: Sequence[str],
    ) -> None:
        """`array_names` are those of every column of the array that the study was made from."""
        super().__init__(trained, scores, labels, opened.columns, opened.skipped)
        self._opened, self._solved = opened, SolvedStudy(opened.study, trained)
        self._array_names, self._scores = array_names, scores

    @cached_property
    def _solved_study(self) -> SolvedStudy:
        """With its separability, which can take longer to decide than the solve did."""
        assert self._solved.solution is not None
        with thread_pools().limit(limits=1):
            return replace(self._solved, separability=separability(self._solved.solution))

    @cached_property
    def separable(self) -> dict[str, bool | None]:
        """Of two classes: "by_line", which is by a hyperplane, and "in_feature_space"."""
        found = Separability() if is_multiclass(self._trained) else self._solved_study.separability
        return found._asdict()

    @cached_property
    def diagnoses(self) -> list[str]:
        """The names of those that apply."""
        with thread_pools().limit(limits=1):
            return [diagnosis.name for diagnosis in diagnose(self._solved_study)]

    def predict(self, points: ArrayLike) -> NDArray[Any]:
        """The answer for each of M rows of d features, in their own units.

        The rows take any form that a Study does, and named columns are matched by name. A gap is
        filled from the training rows, and a new word is taken as none of the known ones.

        The answer is a label of the type that was given, a value, or +1 for an inlier and −1 for
        an outlier, with shape (M,). Kernel PCA gives the components, with shape (M, components).
        """
        rows, notes = self._whole_rows(points)
        warn(notes)
        return answers(self._trained, rows, self._labels)

    def decision_function(self, points: ArrayLike) -> Floats:
        """f(x) for each of M rows of d features. It is above 0 on the positive class's side.

        The shape is (M,), or with more than two classes (M, machines). Kernel PCA has an f for
        each component, and gives what `predict` does.
        """
        rows, notes = self._whole_rows(points)
        warn(notes)
        if not self._trained.settings.task.predicts:
            return answers(self._trained, rows)
        values = self._trained.decision(rows)
        return values.T if is_multiclass(self._trained) else values.ravel()

    def pulls(self, point: ArrayLike) -> dict[str, Any]:
        """The terms of f(x) = Σ cᵢκ(x, xᵢ) + b at one row, with the largest first.

        The keys are "support" (indices of the points), "terms" (each one's c·κ), "b" and "f". With
        more than two classes, "machine" is the place in `machines` of the closest decision.
        """
        rows, notes = self._whole_rows(point)
        warn(notes)
        if len(rows) != 1:
            raise InputError(tr("Give one row at a time."))
        found = pulls_on(self._trained, rows[0])
        return {
            "machine": self._trained.machines.index(found.machine),
            "support": np.searchsorted(non_test_rows(self._trained.dataset), found.rows),
            "terms": found.terms,
            "b": float(found.b),
            "f": found.f,
        }

    def importances(self) -> dict[str, float]:
        """For each feature, the fall in accuracy or the rise in RMS error when it is shuffled.

        It is measured on the test rows or the folds that `solve` was given, or else in five folds.
        """
        found = self._scores.found if self._scores else None
        folds = found.fold_count if found else None
        with thread_pools().limit(limits=1):
            test = found.dataset if found and folds is None else None
            measured = importances(self._trained, test, folds or FOLDS)
        return dict(zip(measured.names, measured.means.tolist(), strict=True))

    def _whole_rows(self, points: ArrayLike) -> tuple[Floats, list[str]]:
        """These rows with a place for every column of the dataset, and notes on reading them."""
        trained, features = self._trained, self.features
        given = Points.of(points, is_one_row=len(features) > 1)
        names: Sequence[str] = given.names or ()
        if {*map(folded, names)}.isdisjoint(map(folded, features)):  # then they go by their places
            names = self._array_names if len(given.columns) != len(features) else features
        if len(names) != len(given.columns):
            message = tr("Each row needs a value for each feature: {count:,} in all.")
            raise InputError(message.format(count=len(features)))
        if not trained.fits:
            reason = diagnosed_verdict(self._solved_study).text
            raise InputError(tr("There is no classifier. {reason}").format(reason=reason))

        dataset = trained.dataset
        types = dict(zip(dataset.feature_names, dataset.types, strict=True))
        is_number = [types.get(name) == NUMBER for name in names]
        rows = np.zeros((len(given.columns[0]), dataset.dimension))
        if names == features and given.is_numeric and all(is_number):  # which needs no reading
            rows[:, trained.feature_columns] = np.transpose(given.columns)
            if np.isfinite(rows).all():
                return rows, []
        if not len(rows):
            return rows, []
        table = of_columns(
            (name, None, cells(column, truths_are_words=not numeric))
            for name, column, numeric in zip(names, given.columns, is_number, strict=True)
        )
        with naming_keywords():
            read = self._opened.new_rows(table)
        return read.points, [note.text for note in read.notes]

    @takes(*FIGURE)
    def draw(self, view: str | None = None, **keywords: Any) -> "Figure":
        """A new matplotlib figure of "original", "lifted", "support" or "all".

        `show` and `hide` take lists such as ["w", "width"], `vary` takes a dict such as
        {"C": [1, 100], "gamma": [0.1, 1, 10]}, and `size` may be (width, height) in cm.
        `plane` is "fitted", "principal", or the names of two features.
        """
        from kernelstudio.figures.export.printout import draw

        solved = self._seen_as(view=view, **keywords)
        return draw(solved, solved.study.view.figure)

    @takes(*FIGURE, *ANIMATION, EMBED_STUDY)
    def export(
        self, path: str | os.PathLike[str], view: str | None = None, **keywords: Any
    ) -> None:
        """Writes the figure that `draw` gives, as PNG, SVG or PDF.

        With `animate` it writes a GIF, a PDF with a page for each frame, or an HTML page.
        That may be "lift", "turn", "steps", "gamma=0.1:10" or {"gamma": (0.1, 10)}.
        """
        from kernelstudio.commands.motion import motion_of, view_for
        from kernelstudio.commands.publish import export_figure
        from kernelstudio.commands.publish_animation import export_animation

        given = checked((*FIGURE, *ANIMATION, EMBED_STUDY), {"view": view, **keywords})
        file, embed_study = Path(path).expanduser(), given.pop(EMBED_STUDY.name, None)
        animate, frames = (given.pop(option.name, None) for option in ANIMATION)
        solved = self._seen_as(**{"view": view_for(animate), **given})
        if animate is not None:
            with thread_pools().limit(limits=1):
                export_animation(
                    solved, motion_of(solved.study, animate, frames), file, embed_study
                )
        elif frames is not None:
            raise InputError(tr("Only an animation has frames. Say what to animate."))
        else:
            export_figure(solved, file, embed_study)

    @takes(NAME_ROWS, EMBED_STUDY)
    def report(self, path: str | os.PathLike[str], **keywords: Any) -> None:
        """Writes a one-page PDF of the data, the model, its scores and its picture.

        The scores are on the test rows or the folds that `solve` was given, or else in five folds.
        """
        from kernelstudio.commands.report import export_report, report_contents

        given = checked((NAME_ROWS, EMBED_STUDY), keywords)
        solved, names_rows = self._solved_study, given.get(NAME_ROWS.name, False)
        with thread_pools().limit(limits=1):
            contents = report_contents(
                solved,
                self._scores,
                columns=self._opened.columns,
                skipped=len(self.skipped),
                names_rows=names_rows,
            )
        export_report(contents, Path(path).expanduser(), given.get(EMBED_STUDY.name))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a study file, which the window opens. It never replaces a data file."""
        study_file.save(
            with_multipliers(self._solved.study, self._trained), Path(path).expanduser()
        )

    def _seen_as(self, **keywords: Any) -> SolvedStudy:
        from kernelstudio.commands.figure_choices import with_figure

        study = with_figure(self._solved_study.study, **checked(FIGURE, keywords))
        return replace(self._solved_study, study=study)

    @cached_property
    def _suggestions(self) -> list[str]:
        with thread_pools().limit(limits=1):
            fixes = suggest(self._solved_study)
        calls = (
            ", ".join(
                f"{name}={value!r}"
                for name, value in fix.study.settings.keywords().items()
                if value is not None and value is not False
            )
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
