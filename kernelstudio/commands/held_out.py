"""Tests a model on rows that it was not trained on, for the command line and the API."""

from collections.abc import Mapping
from typing import Any

from kernelstudio.commands.options import HELD_OUT, among
from kernelstudio.commands.overrides import Overrides
from kernelstudio.errors import InputError
from kernelstudio.formats.tables.new_rows import NewRows
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.assessment import Assessment
from kernelstudio.learning.analysis.cross_validation import cross_validated
from kernelstudio.learning.analysis.evaluation import Evaluation, on_other_rows, on_test_rows
from kernelstudio.learning.training import TrainedModel
from kernelstudio.study import Study


def check_held_out(given: Mapping[str, Any]) -> None:
    if len(among(HELD_OUT, given)) > 1:
        raise InputError(tr("Give either test rows or a number of folds, not both."))


def evaluated(
    study: Study,
    trained: TrainedModel,
    overrides: Overrides,
    test: NewRows | None,
    folds: int | None,
) -> Assessment | None:
    """Scores the model by `folds`, or on `test`, or else on the study's own test rows if it has
    any.
    """
    dataset, task = trained.dataset, trained.settings.task
    if not trained.fits or not task.predicts:
        return None
    found: Evaluation | None
    if folds is not None:
        found = cross_validated(dataset, trained.settings, folds, refit=overrides.fitted)
    elif test is not None:
        found = on_other_rows(trained, test.beside(dataset))
    else:
        found = on_test_rows(trained)
    return Assessment.of(trained, found, study.searches) if found else None
