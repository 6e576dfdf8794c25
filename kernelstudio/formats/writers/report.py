"""The objects that `solve --json` and `mercer --json` print. Their keys are a contract."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from kernelstudio.learning.analysis.separability import Separability
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.solution import Solution

if TYPE_CHECKING:
    from kernelstudio.learning.kernels.mercer import MercerReport


def solution_report(
    solution: Solution,
    separability: Separability,
    diagnoses: Iterable[str],
    queries: Floats | None = None,
) -> dict[str, Any]:
    dataset, model = solution.dataset, solution.classifier
    report = {
        "status": solution.status.value,
        "points": dataset.points,
        "labels": dataset.labels.astype(int),
        "classes": dataset.sides,
        "multipliers": model.multipliers if model else None,
        "b": model.b if model else None,
        "decision": model.decision if model else None,
        "w": model.w if model else None,
        "support": model.support_vectors if model and model.is_sparse else None,
        "margin": solution.margin,
        "mistakes": len(model.mistakes) if model else None,
        "primal": solution.fact("primal"),
        "dual": solution.fact("dual"),
        "separable": separability._asdict(),
        "updates": solution.fact("updates"),
        "witness": solution.witness,
        "predictions": None if queries is None else predictions(solution, queries),
        "diagnoses": list(diagnoses),
    }
    return {key: _plain(value) for key, value in report.items()}


def mercer_report(report: "MercerReport") -> dict[str, Any]:
    keys = ("symmetric", "positive_semidefinite", "eigenvalues", "rank", "witness")
    return {key: _plain(getattr(report, key)) for key in keys}


def predictions(solution: Solution, queries: Floats) -> Floats | None:
    """f at each query; NaN where the query is, or where f is not defined."""
    if solution.classifier is None:
        return None
    values, known = np.full(len(queries), np.nan), np.isfinite(queries).all(axis=1)
    if known.any():
        with np.errstate(all="ignore"):
            values[known] = solution.classifier.function(queries[known])
    return np.where(np.isfinite(values), values, np.nan)


def _plain(value: Any) -> Any:
    """`value` in JSON's own types, which have no NaN and no infinity."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value
