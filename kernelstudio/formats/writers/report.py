"""The objects that `solve --json` and `mercer --json` print. Programs rely on their keys."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from kernelstudio.formats.tables.report import ColumnReport
from kernelstudio.learning.analysis.assessment import Assessment
from kernelstudio.learning.analysis.separability import Separability
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.kinds import Kind
from kernelstudio.learning.data.training_set import non_test_rows
from kernelstudio.learning.solution import Solution
from kernelstudio.learning.training import Machine, TrainedModel

if TYPE_CHECKING:
    from kernelstudio.learning.kernels.mercer import MercerReport

_KEYS = (
    *("status", "points", "labels", "classes", "multipliers", "b", "decision", "w", "support"),
    *("margin", "mistakes", "primal", "dual", "updates", "witness", "features", "class_names"),
    *("predicted", "coefficients", "machines", "test", "eigenvalues", "embedding", "ties"),
    *("settings", "inputs", "columns", "skipped"),
)


class Report:
    """The results of a solve, with an attribute for each key of `solve --json`.

    An attribute with an entry for each point covers every row except the test rows. Attributes that
    need kernel values are computed when they are first read.
    """

    def __init__(
        self,
        trained: TrainedModel,
        scores: Assessment | None = None,
        labels: NDArray[Any] | None = None,
        columns: Iterable[ColumnReport] = (),
        skipped: Iterable[int] = (),
    ) -> None:
        """Collects the results of a trained model.

        `labels` gives the value that a prediction returns for each class, which by default is its
        name. `columns` describes the source's columns, and `skipped` lists the lines of skipped
        rows.
        """
        self._labels = labels
        self._trained, self._rows = trained, non_test_rows(trained.dataset)
        dataset, task, first = trained.dataset, trained.settings.task, trained.machines[0]
        self._classifies = bool(trained.fits) and task.needs_classes
        self._has_machines = is_multiclass(trained)
        solution = None if self._has_machines else first.solution
        facts = self._facts = _facts_of(solution) if solution else {}
        fit = solution.fit if solution and task.predicts else None
        self._fit, self._components = fit, facts.get("embedding")
        has_classes = dataset.classes is not None
        is_binary = has_classes and len(dataset.class_names) == 2

        self.status: str = trained.status.value
        self.settings: dict[str, Any] = trained.settings.keywords()
        self.features: list[str] = [dataset.feature_names[i] for i in trained.feature_columns]
        self._columns = columns
        self.skipped: list[int] = list(skipped)
        self.class_names: list[str] | None = list(dataset.class_names) if has_classes else None
        self.classes: dict[str, str] | None = dataset.sides if is_binary else None
        self.labels: Indices | None = dataset.labels[self._rows].astype(int) if is_binary else None
        self.coefficients: Floats | None = self._spread(first, fit.coefficients) if fit else None
        self.multipliers: Floats | None = self._multipliers(first) if fit else None
        self.b: float | None = float(fit.b) if fit else None
        self.w: Floats | None = None if fit is None or fit.w is None else fit.w.copy()
        self.margin: float | None = plain(facts.get("margin"))
        self.primal: float | None = plain(facts.get("primal"))
        self.dual: float | None = plain(facts.get("dual"))
        self.updates: int | None = plain(facts.get("updates"))
        self.witness: Floats | None = self._spread(first, solution.witness) if solution else None
        self.test: dict[str, Any] | None = held_out_report(scores, labels) if scores else None

    def as_dict(self) -> dict[str, Any]:
        """Returns the keys that every model has, and then any other facts that this fit reports."""
        values = {key: getattr(self, key) for key in _KEYS}
        return values | {key: value for key, value in self._facts.items() if key not in values}

    @cached_property
    def columns(self) -> list[dict[str, Any]]:
        return [each._asdict() | {"kind": each.kind.value} for each in self._columns]

    @cached_property
    def inputs(self) -> list[str]:
        return list(self._trained.preparation.input_names)

    @cached_property
    def points(self) -> NDArray[Any]:
        return user_points(self._trained.dataset, self._trained.feature_columns)

    @cached_property
    def decision(self) -> Floats | None:
        return self._trained.own_decision[0, self._rows] if self._fit else None

    @cached_property
    def support(self) -> Indices | None:
        fits, trained = self._trained.fits, self._trained
        is_sparse = bool(fits) and fits[0].is_sparse
        return np.searchsorted(self._rows, trained.support_vectors) if is_sparse else None

    @cached_property
    def mistakes(self) -> int | None:
        return len(self._trained.mistakes) if self._classifies else None

    @cached_property
    def ties(self) -> Indices | None:
        return np.searchsorted(self._rows, self._trained.ties) if self._classifies else None

    @cached_property
    def predicted(self) -> NDArray[Any] | None:
        trained, task = self._trained, self._trained.settings.task
        if not trained.fits or not task.predicts:
            return None
        return task.labelled(trained.dataset, trained.predicted[self._rows], self._labels)

    @cached_property
    def eigenvalues(self) -> Floats | None:
        spectrum = self._facts.get("eigenvalues")
        return spectrum() if spectrum else None

    @cached_property
    def embedding(self) -> Floats | None:
        if not isinstance(self._components, np.ndarray):
            return None
        if len(self._components) == len(self._rows):
            return self._components.copy()
        return answers(self._trained, self._trained.dataset.points[self._rows])  # a weight is 0

    @cached_property
    def machines(self) -> list[dict[str, Any]] | None:
        return [*map(self._machine, self._trained.machines)] if self._has_machines else None

    def _machine(self, machine: Machine) -> dict[str, Any]:
        trained, fit, (negative, positive) = self._trained, machine.solution.fit, machine.pair
        names, decision = trained.dataset.class_names, None
        if trained.fits:
            decision = trained.own_decision[trained.machines.index(machine), self._rows]
        elif fit:  # another machine has no solution
            decision = fit.function(trained.inputs(trained.dataset.points[self._rows]))
        return {
            "positive": names[positive],
            "negative": None if negative is None else names[negative],
            "status": machine.solution.status.value,
            "multipliers": self._multipliers(machine),
            "decision": decision,
            "b": float(fit.b) if fit else None,
            "dual": None,
            **_facts_of(machine.solution),
        }

    def _multipliers(self, machine: Machine) -> Floats | None:
        fit = machine.solution.fit
        has_any = fit is not None and (fit.is_sparse or machine.solution.classifier)
        return self._spread(machine, fit.multipliers) if fit and has_any else None

    def _spread(self, machine: Machine, values: Floats | None) -> Floats | None:
        return None if values is None else self._trained.scattered(machine, values)[self._rows]


def user_points(dataset: Dataset, columns: list[int]) -> NDArray[Any]:
    """Returns these columns as the user gave them, without the test rows.

    If all are numbers, a missing value is NaN. With words or dates the array holds objects, and a
    missing value is None.
    """
    rows = non_test_rows(dataset)
    if all(dataset.types[column].kind is Kind.NUMBER for column in columns):
        return dataset.points[rows].take(columns, axis=1)
    return np.array([dataset.cells(column) for column in columns], dtype=object).T[rows]


def _facts_of(solution: Solution) -> dict[str, Any]:
    return {fact.key: fact.value for fact in solution.facts()}


def solution_report(
    report: Report, separability: Separability, diagnoses: Iterable[str], queries: Floats | None
) -> dict[str, Any]:
    values, trained = report.as_dict(), report._trained
    values["separable"] = (Separability() if is_multiclass(trained) else separability)._asdict()
    values["predictions"] = None if queries is None else predictions(trained, queries)
    values["diagnoses"] = list(diagnoses)
    return {key: plain(value) for key, value in values.items()}


def mercer_report(report: "MercerReport") -> dict[str, Any]:
    keys = ("symmetric", "positive_semidefinite", "eigenvalues", "rank", "witness")
    return {key: plain(getattr(report, key)) for key in keys}


def is_multiclass(trained: TrainedModel) -> bool:
    return trained.settings.task.has_many_classes(trained.dataset)


def answers(
    trained: TrainedModel, points: Floats, labels: NDArray[Any] | None = None
) -> NDArray[Any]:
    """Returns each row's prediction: a class, a value, ±1 for inlier and outlier, or components."""
    task = trained.settings.task
    if task.predicts:
        return task.labelled(trained.dataset, trained.predict(points), labels)
    inputs, functions = trained.inputs(points), trained.fits[0].functions
    values, known = np.full((len(points), len(functions)), np.nan), np.isfinite(inputs).all(axis=1)
    if known.any():
        with np.errstate(all="ignore"):
            values[known] = np.column_stack([function(inputs[known]) for function in functions])
    return values


def predictions(trained: TrainedModel, queries: Floats) -> NDArray[Any] | None:
    """Returns f at each query if the model is one function, and otherwise its predictions."""
    if not trained.fits:
        return None
    if is_multiclass(trained) or not trained.settings.task.predicts:
        return answers(trained, queries)
    values: Floats = trained.decision(queries)[0]
    return values


def held_out_report(scores: Assessment, labels: NDArray[Any] | None) -> dict[str, Any]:
    evaluation = scores.found
    return {
        "count": len(evaluation.rows),
        "predicted": evaluation.task.labelled(evaluation.dataset, evaluation.predicted, labels),
        "correct": evaluation.correct,
        "accuracy": evaluation.accuracy,
        "confusion": evaluation.confusion,
        "rmse": evaluation.rmse,
        "baseline": evaluation.baseline,
        "precision": evaluation.precisions,
        "recall": evaluation.recalls,
        "f1": evaluation.f1_scores,
        "auc": evaluation.auc,
        "r2": evaluation.r2,
        "fold_scores": evaluation.fold_scores,
        "won_search": scores.standing.has_won,
        "estimate": scores.estimate,
    }


def plain(value: Any) -> Any:
    """Converts `value` to JSON's types. NaN and infinity become None."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value
