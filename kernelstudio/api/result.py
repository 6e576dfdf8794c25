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


@cache
def thread_pools() -> ThreadpoolController:
    """Returns the thread pools of the matrix libraries. Finding them takes longer than a solve."""
    return ThreadpoolController().select(user_api="blas")


class Result(Report):
    """A trained model, as `Study.solve` returns it.

    The model is f(x) = Σ cᵢκ(x, xᵢ) + b, where κ is the kernel and the xᵢ are the N training
    points. The attributes have the names of the keys of `kernelstudio solve --json`. An attribute
    that does not apply to the model is None. With more than two classes there are several binary
    classifiers, so attributes such as `b` are None and `machines` holds their values.

    Attributes
    ----------
    status : str
        "optimal", or "converged" for the perceptron. Any other value says what went wrong,
        such as "not_separable". Print the result to read an explanation.
    settings : dict
        The settings that were used, as keywords that `Study.solve` takes.
    coefficients : array of shape (N,)
        The coefficient c of each training point.
    multipliers : array of shape (N,)
        The Lagrange multiplier λ of each training point.
    b : float
        The bias.
    w : array
        The weights, for the linear kernel or a lift. If the features are standardised, the
        weights apply to the standardised features.
    margin : float
        The margin 1/‖w‖, measured in feature space.
    support : array of int
        The indices of the support vectors, counted from 0.
    decision : array of shape (N,)
        The decision value f(x) of each training point.
    predicted : array of shape (N,)
        The prediction for each training point, as `predict` gives it.
    mistakes : int
        The number of misclassified training points.
    ties : array of int
        The indices of the points where classes tie. The first of those classes is predicted.
    primal, dual : float
        The values of the primal and the dual objective.
    updates : int
        The number of updates that the perceptron made.
    witness : array of shape (N,)
        If no hard margin exists, a weight for each point that proves it: with these weights,
        the two classes have the same weighted mean in feature space.
    machines : list of dict
        With more than two classes, a dict for each binary classifier. Its keys include
        "positive", "negative", "status", "multipliers", "decision", "b" and "dual".
    test : dict
        The scores on the test points, or from cross-validation. Its keys are "count",
        "predicted", "correct", "accuracy", "confusion", "rmse", "baseline", "precision",
        "recall", "f1", "auc", "r2", "fold_scores", "won_search" and "estimate".
    eigenvalues : array of shape (N,)
        For kernel PCA, the eigenvalues of the centred Gram matrix, with the largest first.
    embedding : array of shape (N, components)
        For kernel PCA, the components of each training point.
    inputs : list of str
        The names of the numbers that the kernel gets, such as "Age" and "Sex=male". For the
        linear kernel, `w` has one weight for each.
    columns : list of dict
        The "name", "kind", "role", "missing" count and "reason" of each column of the data.
    skipped : list of int
        The line numbers of the rows that were skipped.
    points, features, labels, classes, class_names
        The same as in the Study.

    Examples
    --------
    >>> study = Study([[3, 3], [4, 3], [1, 1]], ["yes", "yes", "no"])
    >>> result = study.solve(kernel="linear", model="hard")
    >>> result.w.round(6).tolist(), round(result.b, 6), result.support.tolist()
    ([0.5, 0.5], -2.0, [0, 2])
    """

    def __init__(
        self,
        opened: OpenedStudy,
        trained: TrainedModel,
        scores: Assessment | None,
        labels: NDArray[Any],
        array_names: Sequence[str],
    ) -> None:
        """Made by `Study.solve`. You do not need to create a Result yourself."""
        super().__init__(trained, scores, labels, opened.columns, opened.skipped)
        self._opened, self._solved = opened, SolvedStudy(opened.study, trained)
        self._array_names, self._scores = array_names, scores

    @cached_property
    def _solved_study(self) -> SolvedStudy:
        """The solved study with its separability, which can take longer to decide than the solve
        did.
        """
        assert self._solved.solution is not None
        with thread_pools().limit(limits=1):
            return replace(self._solved, separability=separability(self._solved.solution))

    @cached_property
    def separable(self) -> dict[str, bool | None]:
        """Whether the two classes are separable, as a dict with two keys.

        "by_line" says whether they are linearly separable in the original space, and
        "in_feature_space" whether they are separable with this kernel or lift. A value is None if
        it could not be decided, or if there are not exactly two classes.
        """
        found = Separability() if is_multiclass(self._trained) else self._solved_study.separability
        return found._asdict()

    @cached_property
    def diagnoses(self) -> list[str]:
        """The names of the problems found with this model, such as "scales" or "all-support".

        Print the result to read an explanation of each.
        """
        with thread_pools().limit(limits=1):
            return [diagnosis.name for diagnosis in diagnose(self._solved_study)]

    def predict(self, points: ArrayLike) -> NDArray[Any]:
        """Predicts the class or the value of each new point.

        Parameters
        ----------
        points : array of shape (M, d), a dict of columns, or a data frame
            The new points, in the same units as the training points. Named columns are matched
            by name. A missing value is filled in from the training points. A category that is
            not in the training points matches none of the known categories.

        Returns
        -------
        array of shape (M,)
            For classification, labels of the type that you gave. For regression, the values. For
            the one-class SVM, +1 for an inlier and −1 for an outlier. For kernel PCA, the
            components, with shape (M, components).

        Examples
        --------
        >>> study = Study([[3, 3], [4, 3], [1, 1]], ["yes", "yes", "no"])
        >>> result = study.solve(kernel="linear", model="hard")
        >>> result.predict([[0, 0], [5, 5]]).tolist()
        ['no', 'yes']
        """
        rows, notes = self._whole_rows(points)
        warn(notes)
        return answers(self._trained, rows, self._labels)

    def decision_function(self, points: ArrayLike) -> Floats:
        """Computes the decision value f(x) of each new point.

        Parameters
        ----------
        points : array of shape (M, d), a dict of columns, or a data frame
            The new points, as in `predict`.

        Returns
        -------
        array of shape (M,)
            The values, which are above 0 on the side of the positive class. With more than two
            classes, the array has a column for each binary classifier in `machines`. For kernel
            PCA, it is the same as the result of `predict`.

        Examples
        --------
        >>> study = Study([[3, 3], [4, 3], [1, 1]], ["yes", "yes", "no"])
        >>> result = study.solve(kernel="linear", model="hard")
        >>> result.decision_function([[0, 0], [5, 5]]).round(6).tolist()
        [-2.0, 3.0]
        """
        rows, notes = self._whole_rows(points)
        warn(notes)
        if not self._trained.settings.task.predicts:
            return answers(self._trained, rows)
        values = self._trained.decision(rows)
        return values.T if is_multiclass(self._trained) else values.ravel()

    def pulls(self, point: ArrayLike) -> dict[str, Any]:
        """Splits f(x) = Σ cᵢκ(x, xᵢ) + b at one point into its terms, to explain a prediction.

        Parameters
        ----------
        point : array of shape (d,)
            One new point.

        Returns
        -------
        dict
            "terms" holds the terms cᵢκ(x, xᵢ), with the largest in size first. "support" holds
            the index of each term's training point. "b" is the bias, and "f" is the total. With
            more than two classes, the terms are those of the binary classifier that made the
            closest decision, and "machine" is its index in `machines`.

        Examples
        --------
        >>> study = Study([[3, 3], [4, 3], [1, 1]], ["yes", "yes", "no"])
        >>> result = study.solve(kernel="linear", model="hard")
        >>> parts = result.pulls([5, 5])
        >>> parts["terms"].round(6).tolist(), round(parts["f"], 6)
        ([7.5, -2.5], 3.0)
        """
        rows, notes = self._whole_rows(point)
        warn(notes)
        if len(rows) != 1:
            raise InputError(tr("This method takes one row at a time. Give a single row."))
        found = pulls_on(self._trained, rows[0])
        return {
            "machine": self._trained.machines.index(found.machine),
            "support": np.searchsorted(non_test_rows(self._trained.dataset), found.rows),
            "terms": found.terms,
            "b": float(found.b),
            "f": found.f,
        }

    def importances(self) -> dict[str, float]:
        """Measures how much the model depends on each feature, by shuffling that feature.

        It uses the test points or the folds that you gave to `solve`, or else 5-fold
        cross-validation.

        Returns
        -------
        dict
            For each feature's name, how much the shuffling lowers the accuracy, or raises the
            RMS error of a regression.

        Examples
        --------
        >>> importances = preset("iris").solve(kernel="linear").importances()
        >>> max(importances, key=importances.get)
        'petal length (cm)'
        """
        found = self._scores.found if self._scores else None
        folds = found.fold_count if found else None
        with thread_pools().limit(limits=1):
            test = found.dataset if found and folds is None else None
            measured = importances(self._trained, test, folds or FOLDS)
        return dict(zip(measured.names, measured.means.tolist(), strict=True))

    def _whole_rows(self, points: ArrayLike) -> tuple[Floats, list[str]]:
        """Returns these rows with every column of the dataset, and notes on how they were read."""
        trained, features = self._trained, self.features
        given = Points.of(points, is_one_row=len(features) > 1)
        names: Sequence[str] = given.names or ()
        if {*map(folded, names)}.isdisjoint(map(folded, features)):  # then match them by position
            names = self._array_names if len(given.columns) != len(features) else features
        if len(names) != len(given.columns):
            message = tr(
                "Each row needs a value for each feature: {count:,} in all. These rows have"
                " {found:,}."
            )
            raise InputError(message.format(count=len(features), found=len(given.columns)))
        if not trained.fits:
            reason = diagnosed_verdict(self._solved_study).text
            raise InputError(
                tr("There is no model to predict with. {reason}").format(reason=reason)
            )

        dataset = trained.dataset
        types = dict(zip(dataset.feature_names, dataset.types, strict=True))
        is_number = [types.get(name) == NUMBER for name in names]
        rows = np.zeros((len(given.columns[0]), dataset.dimension))
        if (
            names == features and given.is_numeric and all(is_number)
        ):  # then no conversion is needed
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
        """Draws the result in a new matplotlib figure.

        The keywords below choose what is drawn. In Python, `show` and `hide` also take lists such
        as ["w", "width"], and `vary` takes a dict such as {"C": [1, 100], "gamma": [0.1, 1, 10]}.
        `size` can be (width, height) in cm, and `plane` can be a pair of feature names.

        Returns
        -------
        matplotlib.figure.Figure

        Examples
        --------
        >>> result = preset("circles").solve(lift="paraboloid")
        >>> figure = result.draw("lifted", title="The circles, lifted")
        """
        from kernelstudio.figures.export.printout import draw

        solved = self._seen_as(view=view, **keywords)
        return draw(solved, solved.study.view.figure)

    @takes(*FIGURE, *ANIMATION, EMBED_STUDY)
    def export(
        self, path: str | os.PathLike[str], view: str | None = None, **keywords: Any
    ) -> None:
        """Saves a figure or an animation of the result.

        It takes the same keywords as `draw`. `animate` also takes a dict such as
        {"gamma": (0.1, 10)}.

        Parameters
        ----------
        path : str or path
            The file to write. For a figure, its name ends in .png, .svg or .pdf. For an
            animation, it ends in .gif, .pdf (a page for each frame) or .html.

        Examples
        --------
        >>> result = preset("circles").solve(lift="paraboloid")
        >>> result.export("circles.svg", "original")  # doctest: +SKIP
        >>> result.export("lift.gif", animate="lift")  # doctest: +SKIP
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
            raise InputError(
                tr("Only an animation has frames. Give animate= too, or leave out frames=.")
            )
        else:
            export_figure(solved, file, embed_study)

    @takes(NAME_ROWS, EMBED_STUDY)
    def report(self, path: str | os.PathLike[str], **keywords: Any) -> None:
        """Saves a one-page PDF about the data, the model and how well it predicts.

        The scores come from the test points or the folds that you gave to `solve`, or else from
        5-fold cross-validation.

        Parameters
        ----------
        path : str or path
            The file to write. Its name ends in .pdf.

        Examples
        --------
        >>> preset("iris").solve(folds=10).report("iris.pdf")  # doctest: +SKIP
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
        """Saves the data and the settings as a study file, which the window and `load` can open.

        Parameters
        ----------
        path : str or path
            The file to write. Its name should end in .kstudio. Under any other name, a file that
            is not a study is never replaced.

        Examples
        --------
        >>> preset("moons").solve(C=10).save("moons.kstudio")  # doctest: +SKIP
        """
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
        return [
            tr("These settings were tried, and they help: {call}").format(call=f"solve({c})")
            for c in calls
        ]

    def __str__(self) -> str:
        """Describes the result in words, with any problems and the settings that were found to
        help.
        """
        return "\n".join([diagnosed_verdict(self._solved_study).text, *self._suggestions])

    def __repr__(self) -> str:
        return f"<Result: {self.status}>"

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.draw().savefig(picture, format="png", dpi=_NOTEBOOK_DPI)
        return picture.getvalue()
