"""The short list of the settings that the user has tried on the same points."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from kernelstudio.learning.analysis.assessment import Assessment
from kernelstudio.learning.analysis.evaluation import Roc
from kernelstudio.learning.analysis.search import Correction, corrected
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.settings import Settings

MOST_TRIALS = 10


class Trial(NamedTuple):
    """The scores of one choice of settings.

    It does not keep the model, which can hold a large Gram matrix.
    """

    settings: Settings
    score: float
    training_score: float | None
    losses: Floats
    roc: Roc | None
    training_roc: Roc | None
    has_won: bool  # whether `score` won a search
    estimate: float | None  # what to expect instead

    @classmethod
    def of(cls, scores: Assessment) -> Self | None:
        """Returns the trial for these scores, or None if there is no score."""
        found, training = scores.found, scores.training
        if found.score is None:
            return None
        curves, search = (found.roc, training.roc), (scores.standing.has_won, scores.estimate)
        settings = scores.trained.settings
        return cls(settings, found.score, training.score, found.losses, *curves, *search)


class Trials(NamedTuple):
    """The recent trials, with the correction for choosing the best of them.

    Choosing among them by their scores is a search, so the best score is optimistic.
    """

    newest_first: tuple[Trial, ...] = ()
    correction: Correction = Correction(0, None)

    def with_trial(self, trial: Trial) -> Self:
        kept = (trial, *self.other_than(trial.settings))[:MOST_TRIALS]
        return type(self)(kept, corrected([each.losses for each in kept], trial.settings.task))

    def other_than(self, settings: Settings) -> Sequence[Trial]:
        keywords = settings.keywords()
        return [each for each in self.newest_first if each.settings.keywords() != keywords]
