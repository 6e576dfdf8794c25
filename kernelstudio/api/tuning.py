"""The API's `Tuning`: the scores of a search over C and γ, and the best model."""

from typing import Any

import numpy as np

from kernelstudio.api.result import Result
from kernelstudio.learning.arrays import Floats


class Tuning:
    """The scores of a search over C and γ, and the best model, as `Study.tune` returns them.

    The attributes, apart from `result`, have the names of the keys of `kernelstudio tune --json`.

    Attributes
    ----------
    C, alpha, gamma, bandwidth : list, or None
        The values that were tried. Kernel ridge regression has alpha instead of C.
    metric : str
        The kind of score: "accuracy", or "rmse" for a regression.
    scores : array of shape (len(gamma), len(C))
        The score of each pair of values. It is NaN where no solution was found.
    best : dict
        The best values, and their "score". The best of many scores tends to be too optimistic.
    estimate : float
        The score to expect on new points, with that optimism removed.
    test : dict
        The best model's scores on the study's own test points, if it has any.
    settings : dict
        The best settings, as keywords that `Study.solve` takes.
    folds : list
        The cross-validation fold of each row.
    result : Result
        The model with the best settings. Its report and its saved study record the search.

    Examples
    --------
    >>> tuning = preset("moons").tune(vary={"C": [0.01, 10], "gamma": [1]})
    >>> tuning.result.settings["C"]
    10.0
    """

    def __init__(self, report: dict[str, Any], result: Result) -> None:
        self.C: list[float] | None = report["C"]
        self.alpha: list[float] | None = report.get("alpha")
        self.gamma: list[float | None] = report["gamma"]
        self.bandwidth: list[float] | None = report["bandwidth"]
        self.metric: str = report["metric"]
        self.scores: Floats = np.array(report["scores"], dtype=np.float64)
        self.best: dict[str, Any] | None = report["best"]
        self.estimate: float | None = report["estimate"]
        self.test: dict[str, Any] | None = report["test"]
        self.settings: dict[str, Any] | None = report["settings"]
        self.folds: list[int | None] | None = report["folds"]
        self.result = result

    def __repr__(self) -> str:
        return f"<Tuning: best {self.best}, estimate {self.estimate}>"
