"""Records the searches that chose a study's settings, and corrects their scores.

The best of many scores is partly luck, so it is higher than the same settings will get on new rows.
A study therefore remembers each search that chose its settings.
"""

import hashlib
import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.training_set import feature_columns, training_rows
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.tasks import Task

DRAWS = 500  # of the bootstrap
_DRAWS_AT_ONCE = 50  # which keeps their counts to 8 MB
REMEMBERED = 12  # searches in one study
# A search keeps a checksum of this many of the rows that it scored. If a tenth of those rows are
# held out later, the chance that none of these is among them is about one in a thousand.
SAMPLED = 64


class Correction(NamedTuple):
    """The number of settings compared, and the score to expect of the best on new rows."""

    compared: int
    estimate: float | None  # None if a single row was scored


def corrected(losses: Sequence[Floats], task: Task) -> Correction:
    """Applies the bootstrap bias correction of Tsamardinos, Greasidou and Borboudakis (2018).

    `losses` has `Evaluation.losses` for each of the settings. Each draw takes the rows with
    replacement, picks the settings that do best on those, and scores them on the other rows.
    """
    known = np.array([each for each in losses if np.isfinite(each).all()])
    if not len(known) or (size := known.shape[1]) < 2:
        return Correction(len(losses), None)
    random, means = np.random.default_rng(0), []
    for _ in range(DRAWS // _DRAWS_AT_ONCE):
        drawn = random.integers(size, size=(_DRAWS_AT_ONCE, size))
        counts = np.array([np.bincount(each, minlength=size) for each in drawn], dtype=np.float64)
        winners, is_left = (counts @ known.T).argmin(axis=1), counts == 0
        sums, left = (known[winners] * is_left).sum(axis=1), is_left.sum(axis=1)
        means += (sums[left > 0] / left[left > 0]).tolist()
    return Correction(len(losses), score_of(float(np.mean(means)), task))


def score_of(mean_loss: float, task: Task) -> float:
    """Returns the RMS error of a regression, and otherwise the accuracy."""
    return float(np.sqrt(mean_loss)) if task.has_target else 1 - mean_loss


@dataclass(frozen=True)
class Search:
    """A record that the user chose `settings` by comparing their score with those of other
    settings.
    """

    settings: Settings
    count: int  # of the settings that were compared
    # These two digests tell whether the rows are still the ones that the search saw.
    training_rows: str
    test_rows: str
    sample: tuple[str, ...]  # the checksums of some of the rows that it scored
    estimate: float | None = None  # the score to expect on new rows
    used_test_rows: bool = False  # as its validation set, in place of cross-validation

    @classmethod
    def of(
        cls,
        dataset: Dataset,
        settings: Settings,
        score: float,
        correction: Correction,
        scored: Indices,
    ) -> Self:
        """Returns the record of a search, in which these settings got `score` on the `scored` rows.

        The corrected estimate is never better than that score.
        """
        estimate, worse = correction.estimate, max if settings.task.has_target else min
        if estimate is not None and np.isfinite(score):
            estimate = float(worse(estimate, score))
        else:
            estimate = None
        digests = _digests(dataset, settings.task)
        sample = _checksums(dataset.points[scored[:: math.ceil(len(scored) / SAMPLED)]])
        used_test_rows = dataset.is_test is not None and bool(dataset.is_test[scored].any())
        return cls(settings, correction.compared, *digests, sample, estimate, used_test_rows)

    def chose(self, settings: Settings) -> bool:
        return self.settings.keywords() == settings.keywords()

    def unchanged(self, dataset: Dataset) -> tuple[bool, bool]:
        """Returns whether the training rows are unchanged, and the same for the test rows."""
        training, test = _digests(dataset, self.settings.task)
        return training == self.training_rows, test == self.test_rows

    def spares_test_rows(self, dataset: Dataset) -> bool:
        """Whether it is known that this search did not score the dataset's test rows."""
        same_training, same_test = self.unchanged(dataset)
        if same_test or (same_training and not self.used_test_rows):
            return not self.used_test_rows
        is_seen = np.isin(_checksums(dataset.points), self.sample)
        # If no row can be recognised at all, the columns may have changed.
        return bool(same_training or is_seen.any()) and not is_seen[dataset.is_test].any()


def remembered(searches: Sequence[Search], new: Search) -> tuple[Search, ...]:
    """Returns the searches with `new` added at the end.

    If a larger search chose the same settings on the same rows, it is kept in place of `new`. A
    second search of fewer settings does not undo the first.
    """

    def is_alike(old: Search) -> bool:
        how = ((s.training_rows, s.test_rows, s.used_test_rows) for s in (old, new))
        return old.chose(new.settings) and len(set(how)) == 1

    largest = max([new, *filter(is_alike, searches)], key=lambda each: each.count)
    return (*(old for old in searches if not is_alike(old)), largest)[-REMEMBERED:]


@lru_cache(maxsize=1)  # the status line asks on every frame of a slider
def _digests(dataset: Dataset, task: Task) -> tuple[str, str]:
    columns, truth = feature_columns(dataset, task), task.truth(dataset)
    is_test = np.zeros(0) if dataset.is_test is None else dataset.is_test

    def digest(rows: Indices, *parts: Floats | None) -> str:
        found = hashlib.sha256()
        for part in (part for part in parts if part is not None):
            found.update(_in_one_form(part[rows]).tobytes())
        return found.hexdigest()[:16]

    return (
        digest(training_rows(dataset), dataset.points[:, columns], truth, dataset.point_weights),
        digest(np.flatnonzero(is_test), dataset.points),
    )


def _checksums(points: Floats) -> tuple[str, ...]:
    return tuple(f"{zlib.crc32(row.tobytes()):08x}" for row in _in_one_form(points))


def _in_one_form(values: Floats) -> Floats:
    """Gives all missing values one form, and turns −0.0 into 0, so that saving keeps the same
    bytes.
    """
    return np.asarray(np.fmax(values, -np.inf) + 0.0, dtype="<f8")
