"""The API's `Tuning`: the scores of a search over C and γ, and the model that won it."""

from typing import Any

import numpy as np

from kernelstudio.api.result import Result
from kernelstudio.learning.arrays import Floats


class Tuning:
    """What `Study.tune` returns. Its attributes are named as in `kernelstudio tune --json`.

    Attributes
    ----------
    C, alpha, gamma, bandwidth : lists, or None
        The values that were tried.
    metric : str
        "accuracy" or "rmse".
    scores : array
        It has a row for each γ and a column for each C, and NaN where there is no solution.
    best : dict
        The winning values and their "score", which is partly luck.
    estimate : float
        The score to expect on new rows, corrected for the search.
    test : dict
        The winner's scores on the study's own test rows, if it has any.
    settings : dict
        The winning settings, as keywords that `solve` takes.
    folds : list
        The fold of each row.
    result : Result
        The model with the winning settings. Its report and its saved study remember the search.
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
