"""The search over C and γ, for the command line and the API, and the user's own values for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from kernelstudio.commands.options import NUMBER, Option, number, varied
from kernelstudio.errors import InputError
from kernelstudio.formats.tables.new_rows import NewRows
from kernelstudio.formats.writers.report import held_out_report, plain
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.accuracy_map import AccuracyMap
from kernelstudio.learning.analysis.assessment import Assessment
from kernelstudio.learning.analysis.evaluation import on_test_rows
from kernelstudio.learning.analysis.parameter_grid import VARIABLE, OwnValues
from kernelstudio.learning.analysis.search import Search, corrected
from kernelstudio.learning.kernels.kernels import BANDWIDTH, GAMMA
from kernelstudio.learning.training import train
from kernelstudio.study import Study

MOST_VALUES = 25  # of one parameter


def own_values(vary: Any) -> OwnValues:
    """Reads the values to try from "C=0.1,1,10", several such texts, or a dict of lists.

    Raises InputError for a wrong name or value.
    """
    known, found = {each.name.lower(): each for each in VARIABLE}, {}
    for name, values in varied(vary or ()):
        if (parameter := known.get(name.lower())) is None:
            message = tr("The search cannot vary {name}. Choose from: {names}.")
            names = ", ".join(each.name for each in VARIABLE)
            raise InputError(message.format(name=name, names=names))
        if parameter.name in found:
            raise InputError(tr("Give all the values of {name} in one list.").format(name=name))
        option = Option("vary", "", NUMBER)
        numbers = {parameter.checked(option.checked(number(v), parameter.label)) for v in values}
        if not 0 < len(numbers) <= MOST_VALUES:
            message = tr("Give from 1 to {limit} values of {name}.")
            raise InputError(message.format(limit=MOST_VALUES, name=parameter.label))
        found[parameter.name] = tuple(sorted(numbers))
    if GAMMA.name in found and BANDWIDTH.name in found:
        raise InputError(
            tr(
                "Give only one of gamma and bandwidth, because they are two ways to set the same"
                " parameter."
            )
        )
    return found


def with_own_width(model: Mapping[str, Any], own: OwnValues) -> dict[str, Any]:
    """Returns the model's options, with the first γ or bandwidth to try if none was given.

    Widths to try count as a given width. So the features keep their own units, unless the user asks
    for standardising.
    """
    widths = {name: own[name][0] for name in (GAMMA.name, BANDWIDTH.name) if name in own}
    has_width = GAMMA.name in model or BANDWIDTH.name in model
    return dict(model) if has_width else {**model, **widths}


@dataclass(frozen=True, eq=False)
class Tuned:
    """The scores of a finished search, and the study with the best settings."""

    found: AccuracyMap
    study: Study
    search: Search | None  # None if no cell has a solution

    @classmethod
    def of(cls, study: Study, own: OwnValues, test: NewRows | None, folds: int | None) -> Self:
        """Runs the search, on the `test` rows if they are given, and otherwise by cross-validation.

        Raises InputError if the search does not suit the study.
        """
        dataset, validation, settings = study.dataset, None, study.settings
        if test is not None:
            dataset = dataset.joined(test.beside(dataset))
            validation = np.arange(len(dataset)) >= len(study.dataset)
        empty = AccuracyMap.of(dataset, settings, folds, own=own, validation=validation)
        for name in own.keys() - empty.grid.varied:
            raise InputError(
                tr("This model has no {name} to vary. Choose another parameter.").format(name=name)
            )
        found = empty.completed()
        if found.best is None:
            return cls(found, study, None)
        if settings.model != found.grid.base.model:
            study = study.with_model(found.grid.base.model)
        best = study.settings.with_values(**found.grid.values(found.best))
        search = found.search(found.best, best, corrected(found.losses, settings.task))
        if test is not None and study.dataset.is_test is None:
            study = study.with_imported_rows(dataset)
        return cls(found, study.with_search(search), search)

    @cached_property
    def test(self) -> Assessment | None:
        """The score of the best settings on the study's test rows, unless the search used those
        rows.
        """
        study = self.study
        if study.dataset.is_test is None or self.search is None:
            return None
        if self.found.folds[: len(study.dataset)][study.dataset.is_test].max() >= 0:
            return None
        trained = train(study.dataset, study.settings)
        scored = on_test_rows(trained)
        return Assessment.of(trained, scored, study.searches) if scored else None

    def as_dict(self) -> dict[str, Any]:
        """Returns the object that `tune --json` prints."""
        found, grid, best = self.found, self.found.grid, self.found.best
        report: dict[str, Any] = {
            "C": None,
            grid.across.name: list(grid.penalties),
            "gamma": list(grid.gammas) if grid.gammas else [None],
            "bandwidth": list(grid.bandwidths) or None,
            "metric": "rmse" if found.is_error else "accuracy",
            "scores": found.scores,
            "best": best
            and {"C": None, "gamma": None, **grid.values(best), **grid.as_given(best)}
            | {"score": found.scores[best]},
            "estimate": self.search and self.search.estimate,
            "test": self.test and held_out_report(self.test, None),
            "settings": best and grid.base.with_values(**grid.values(best)).keywords(),
            "folds": None
            if found.is_validated
            else [None if fold < 0 else fold for fold in found.folds.tolist()],
        }
        return {key: plain(value) for key, value in report.items()}
