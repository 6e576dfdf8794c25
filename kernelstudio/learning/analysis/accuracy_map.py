"""The map of scores over C and γ, by cross-validation or on validation rows.

A score is the accuracy, or for a regression the RMS error.
"""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from kernelstudio.learning.analysis.cross_validation import fold_count, stratified_folds
from kernelstudio.learning.analysis.evaluation import Evaluation
from kernelstudio.learning.analysis.grid_search import grid_predictions
from kernelstudio.learning.analysis.parameter_grid import Cell, OwnValues, ParameterGrid
from kernelstudio.learning.analysis.search import Correction, Search
from kernelstudio.learning.arrays import Floats, Indices, Mask
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.settings import Settings

# Rows are filled together while their Gram matrices have this many values in all. They then share
# the preparation of each fold, and still appear within about a second.
VALUES_AT_ONCE = 8_000_000


@dataclass(frozen=True, eq=False)
class AccuracyMap:
    """A map of scores over a grid of settings. It is filled row by row, and may be incomplete."""

    dataset: Dataset
    grid: ParameterGrid
    folds: Indices  # of each row, or −1 if it is not scored. Validation rows are one fold
    filled: tuple[float, ...] = ()  # NaN where a fold has no verified solution
    losses: tuple[Floats, ...] = ()  # for each filled cell, those of the scored rows

    @classmethod
    def of(
        cls,
        dataset: Dataset,
        settings: Settings,
        folds: int | None = None,
        seed: int = 0,
        *,
        own: OwnValues | None = None,
        validation: Mask | None = None,
    ) -> Self:
        """Returns an empty map. Raises InputError if the points or the model do not suit a map.

        `validation` marks test rows that score the cells in place of folds.
        """
        grid, task = ParameterGrid.of(dataset, settings, own), settings.task
        if validation is not None:
            return cls(dataset, grid, np.where(validation, 0, -1))
        count = fold_count(dataset, task) if folds is None else folds
        return cls(dataset, grid, stratified_folds(dataset, task, count, seed))

    @property
    def fold_count(self) -> int:
        return int(self.folds.max()) + 1

    @property
    def is_validated(self) -> bool:
        """Whether test rows score the cells, and not folds of the training rows."""
        return self.fold_count == 1

    @property
    def point_count(self) -> int:
        return int(np.count_nonzero(self.folds >= 0))

    @property
    def is_error(self) -> bool:
        """Whether the scores are RMS errors, so that the lowest score is the best."""
        return self.grid.base.task.has_target

    @property
    def size(self) -> int:
        return math.prod(self.grid.shape)

    @property
    def is_complete(self) -> bool:
        return len(self.filled) == self.size

    @property
    def scores(self) -> Floats:
        waiting = (math.nan,) * (self.size - len(self.filled))
        return np.reshape(self.filled + waiting, self.grid.shape)

    @property
    def merits(self) -> Floats:
        """The scores, with a sign that makes a higher value better."""
        return -self.scores if self.is_error else self.scores

    @property
    def best(self) -> Cell | None:
        """The cell with the best score. A tie goes to the lowest γ, and then to the lowest C."""
        if np.isnan(self.filled).all():
            return None
        return divmod(int(np.nanargmax(self.merits)), len(self.grid.penalties))

    def search(self, cell: Cell, settings: Settings, correction: Correction) -> Search:
        """Returns a record that this cell was chosen. `settings` are the study's, with the cell's
        values.
        """
        score, scored = float(self.scores[cell]), np.flatnonzero(self.folds >= 0)
        return Search.of(self.dataset, settings, score, correction, scored)

    def has_tried(self, cell: Cell) -> bool:
        return cell[0] * len(self.grid.penalties) + cell[1] < len(self.filled)

    def extended(self, progress: Progress = unwatched) -> Self:
        """Returns the map with one more row filled, or several if the points are few.

        `progress` is told the share of the whole map. Raises InputError.
        """
        grid, (height, width) = self.grid, self.grid.shape
        first = len(self.filled) // width
        at_once = VALUES_AT_ONCE // (self.fold_count * len(self.dataset) ** 2)
        count = min(max(1, at_once), height - first)
        rows = [grid.base.with_values(**grid.values((first + row, 0))) for row in range(count)]

        def watch(share: float | None) -> None:
            progress(None if share is None else (first + share * count) / height)

        predicted = grid_predictions(
            self.dataset, self.folds, rows, grid.across.name, grid.penalties, watch
        )
        return self._with_cells(predicted.reshape(-1, len(self.dataset)))

    def completed(self, progress: Progress = unwatched) -> Self:
        return self if self.is_complete else self.extended(progress).completed(progress)

    def _with_cells(self, predicted: Floats) -> Self:
        rows, task = np.flatnonzero(self.folds >= 0), self.grid.base.task
        found = [Evaluation(self.dataset, task, rows, each[rows]) for each in predicted]
        scores = (math.nan if each.score is None else each.score for each in found)
        losses = (*self.losses, *(each.losses for each in found))
        return replace(self, filled=(*self.filled, *scores), losses=losses)
