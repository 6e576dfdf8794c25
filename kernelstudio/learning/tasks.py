"""The four tasks. Each says what a model learns from, and what it predicts.

Other code asks the task, and does not compare it with one of the four. If only one part of the app
needs to know something, such as how a task is drawn, that part has a class for each task.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr, tr_noop, trn
from kernelstudio.learning.arrays import Floats, Indices, Mask
from kernelstudio.learning.data.dataset import Dataset


@dataclass(frozen=True)
class Task:
    """The base class of the tasks, which learns from the points alone. Subclasses add to it."""

    title: ClassVar[str]
    # Whether a model gives each row one answer, which can be tested on rows that were held out.
    predicts: ClassVar[bool] = True
    needs_classes: ClassVar[bool] = False
    has_target: ClassVar[bool] = False  # whether a model learns the values of one column
    # What the rows that `crossed_out` picks are called, if it can pick any.
    crossed_out_title: ClassVar[str] = ""
    # The title of the third view, until a fit gives it one.
    plot_title: ClassVar[str] = tr_noop("Support vectors")

    @property
    def is_supervised(self) -> bool:
        """Whether each row comes with its right answer."""
        return self.needs_classes or self.has_target

    def check(self, dataset: Dataset) -> None:
        """Raises InputError if the dataset has nothing of the kind that this task learns."""

    def classes(self, dataset: Dataset) -> Indices | None:
        """Returns each row's class, if the model learns the classes."""
        return None

    def shown_classes(self, dataset: Dataset) -> Indices | None:
        """Returns each row's class, unless that would wrongly suggest that the model uses it."""
        return self.classes(dataset)

    def target_column(self, dataset: Dataset) -> int | None:
        """Returns the column whose values the model learns, if there is one."""
        return None

    def truth(self, dataset: Dataset) -> Floats | None:
        """Returns the right answer for each row, in the same form as the model's predictions."""
        return None

    def lacks_a_class(self, dataset: Dataset) -> bool:
        """Whether nothing can be learnt until a second class has a point."""
        return False

    def has_many_classes(self, dataset: Dataset) -> bool:
        """Whether the model learns more than two classes, with several binary classifiers."""
        return self.classes(dataset) is not None and len(dataset.class_names) > 2

    def crossed_out(self, predicted: Floats, truth: Floats | None) -> Mask:
        """Returns which predictions get a cross: the misclassified points, or the outliers."""
        return np.zeros(len(predicted), dtype=np.bool_)

    def crossed_out_words(self, count: int) -> str:
        """A count of the crossed-out points, such as "3 misclassified"."""
        return ""

    def crossed_out_sentence(self, count: int, total: int) -> str:
        """The same count in full, such as "3 of 40 training points are misclassified"."""
        return ""

    def answer_names(self, dataset: Dataset) -> dict[float, str]:
        """Returns the name of each possible answer, for display. It is empty if the answers are
        numbers.
        """
        return {}

    def labelled(
        self, dataset: Dataset, answers: Floats, labels: NDArray[Any] | None
    ) -> NDArray[Any]:
        """Converts predictions to the values that the API and JSON give.

        `labels` has a value for each class. If it is None, the class names are used.
        """
        return answers


class Classification(Task):
    """The task of predicting a class. An answer is the class's index in `class_names`."""

    title = tr_noop("Classification")
    crossed_out_title = tr_noop("Misclassified points")
    needs_classes = True

    def check(self, dataset: Dataset) -> None:
        if dataset.classes is None:
            raise InputError(
                tr("These points have no classes. Choose a model that does not need classes.")
            )

    def classes(self, dataset: Dataset) -> Indices | None:
        return dataset.classes

    def truth(self, dataset: Dataset) -> Floats | None:
        return None if dataset.classes is None else dataset.classes.astype(np.float64)

    def lacks_a_class(self, dataset: Dataset) -> bool:
        return not dataset.has_two_classes

    def crossed_out(self, predicted: Floats, truth: Floats | None) -> Mask:
        return np.asarray(predicted != truth)

    def crossed_out_words(self, count: int) -> str:
        return tr("{n:,} misclassified").format(n=count)

    def crossed_out_sentence(self, count: int, total: int) -> str:
        return trn(
            "{n:,} of {total:,} training points is misclassified",
            "{n:,} of {total:,} training points are misclassified",
            count,
        ).format(n=count, total=total)

    def answer_names(self, dataset: Dataset) -> dict[float, str]:
        return dict(enumerate(dataset.shown_class_names))

    def labelled(
        self, dataset: Dataset, answers: Floats, labels: NDArray[Any] | None
    ) -> NDArray[Any]:
        """Returns the label of each predicted class, or None for a row that has no prediction."""
        labels = np.array(dataset.class_names) if labels is None else labels
        is_known = ~np.isnan(answers)
        found = labels[np.where(is_known, answers, 0).astype(np.intp)]
        return found if is_known.all() else np.where(is_known, found.astype(object), np.array(None))


class Regression(Task):
    """The task of predicting one column's values from the other columns."""

    title = tr_noop("Regression")
    has_target = True

    def check(self, dataset: Dataset) -> None:
        if self.target_column(dataset) is None:
            raise InputError(tr("Regression needs a column with a number in every row."))

    def target_column(self, dataset: Dataset) -> int | None:
        (ignored, target), possible = dataset.roles, dataset.possible_targets
        if target in possible:
            return target
        return max({*possible} - ignored or possible, default=None)

    def truth(self, dataset: Dataset) -> Floats | None:
        target = self.target_column(dataset)
        return None if target is None else dataset.points[:, target]


class Novelty(Task):
    """The task of finding outliers. An answer is +1 for an inlier and −1 for an outlier."""

    title = tr_noop("Outlier detection")
    crossed_out_title = tr_noop("Outliers")

    def crossed_out(self, predicted: Floats, truth: Floats | None) -> Mask:
        return predicted < 0

    def crossed_out_words(self, count: int) -> str:
        return trn("{n:,} outlier", "{n:,} outliers", count).format(n=count)

    def crossed_out_sentence(self, count: int, total: int) -> str:
        return trn(
            "{n:,} of {total:,} training points is an outlier",
            "{n:,} of {total:,} training points are outliers",
            count,
        ).format(n=count, total=total)

    def answer_names(self, dataset: Dataset) -> dict[float, str]:
        return {1: tr("inlier"), -1: tr("outlier")}

    def labelled(
        self, dataset: Dataset, answers: Floats, labels: NDArray[Any] | None
    ) -> NDArray[Any]:
        return answers.astype(int) if np.isfinite(answers).all() else answers


class NewCoordinates(Task):
    """The task of finding new coordinates for the points.

    It does not use the classes, but shows them, so that the user sees how well they are separated.
    """

    title = tr_noop("Dimensionality reduction")
    plot_title = tr_noop("Eigenvalues")
    predicts = False

    def shown_classes(self, dataset: Dataset) -> Indices | None:
        return dataset.classes


CLASSIFICATION = Classification()
REGRESSION = Regression()
NOVELTY = Novelty()
EMBEDDING = NewCoordinates()
# In the order of the menu.
TASKS: tuple[Task, ...] = (CLASSIFICATION, REGRESSION, NOVELTY, EMBEDDING)
