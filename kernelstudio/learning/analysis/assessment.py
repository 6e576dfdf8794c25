"""Combines a model's test score with its training score, and with any search that affects it."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple, Self

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.cross_validation import FOLDS, cross_validated, fold_count
from kernelstudio.learning.analysis.evaluation import Evaluation, on_rows, on_test_rows
from kernelstudio.learning.analysis.search import Search
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.training_set import training_rows
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import TrainedModel


class Standing(Enum):
    """Whether and how the scored rows were used to choose the settings."""

    HELD_OUT = auto()  # none, and no search chose the settings
    UNTOUCHED = auto()  # none, although a search on other rows chose the settings
    CORRECTED = auto()  # they chose the settings, and the search's estimate corrects for that
    FLATTERING = auto()  # they may have chosen the settings, and no estimate applies
    SEARCHED = auto()  # they were used in a search that chose other settings

    @property
    def has_won(self) -> bool:
        """Whether the score was, or may have been, the best of a search. It is then too high."""
        return self in (Standing.CORRECTED, Standing.FLATTERING)


def standing_of(
    searches: Sequence[Search], dataset: Dataset, settings: Settings, *, on_test_rows: bool
) -> tuple[Standing, Search | None]:
    """Returns how the scored rows were used to choose the settings, and the search that used them.

    The score is on the dataset's test rows, or else from cross-validation of its training rows.
    """

    def judged(search: Search) -> Standing:
        same_training, same_test = search.unchanged(dataset)
        is_chosen = search.chose(settings)
        if on_test_rows and search.spares_test_rows(dataset):
            return Standing.UNTOUCHED if is_chosen else Standing.HELD_OUT
        if not is_chosen:
            return Standing.SEARCHED if search.settings.task is settings.task else Standing.HELD_OUT
        is_same = same_training and (
            search.used_test_rows and same_test if on_test_rows else not search.used_test_rows
        )
        has_estimate = is_same and search.estimate is not None
        return Standing.CORRECTED if has_estimate else Standing.FLATTERING

    # Where several searches bear on a score, the newest of the most telling kind describes it.
    found = {judged(search): search for search in searches}
    order = Standing.CORRECTED, Standing.FLATTERING, Standing.SEARCHED, Standing.UNTOUCHED
    return next(((each, found[each]) for each in order if each in found), (Standing.HELD_OUT, None))


class Assessment(NamedTuple):
    trained: TrainedModel
    found: Evaluation  # on test rows, or by cross-validation
    standing: Standing = Standing.HELD_OUT
    search: Search | None = None

    @classmethod
    def of(cls, trained: TrainedModel, found: Evaluation, searches: Sequence[Search]) -> Self:
        dataset, is_test = trained.dataset, found.folds is None
        if (
            searches and is_test and found.dataset is not dataset
        ):  # the test rows came from another file
            own = () if dataset.is_test is None else dataset.is_test.nonzero()[0]
            dataset = dataset.removed(own).joined(found.dataset)
        judged = standing_of(searches, dataset, trained.settings, on_test_rows=is_test)
        return cls(trained, found, *judged)

    @property
    def training(self) -> Evaluation:
        """The evaluation on the rows that the model was trained on."""
        return on_rows(self.trained, training_rows(self.trained.dataset))

    @property
    def estimate(self) -> float | None:
        """The score to expect on new rows, if `found` was the best score of a search."""
        is_corrected = self.standing is Standing.CORRECTED
        return self.search.estimate if self.search and is_corrected else None


def tested(
    trained: TrainedModel, folds: int = FOLDS, seed: int = 0, progress: Progress = unwatched
) -> Evaluation:
    """Evaluates the model on its test rows or, if there are none, in at most this many folds.

    Raises InputError.
    """
    dataset, settings = trained.dataset, trained.settings
    if not settings.task.predicts:
        raise InputError(tr("This model makes no predictions, so there is nothing to test."))
    count = fold_count(dataset, settings.task, folds) if dataset.is_test is None else 0
    if not trained.fits:
        raise InputError(tr("There is no model to test."))
    found = on_test_rows(trained) or cross_validated(dataset, settings, count, seed, progress)
    if count and found.unanswered == len(found.rows):
        raise InputError(tr("The model has no solution in any fold, so there are no predictions."))
    return found
