"""Results in words, for a person at a terminal."""

import math
import shlex
import subprocess
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from kernelstudio.cli.arguments import flag
from kernelstudio.cli.spelling import as_printed
from kernelstudio.commands.overrides import keywords, parameters_in_use
from kernelstudio.explain.advice import suggest
from kernelstudio.explain.notation import ROUNDING
from kernelstudio.explain.verdict import diagnosed_verdict
from kernelstudio.explain.workings import noise_in_f, weights
from kernelstudio.formats.writers.report import predictions
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import EPSILON, Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import Solution
from kernelstudio.numerals import exact, short, zeroed
from kernelstudio.scene import Scene

if TYPE_CHECKING:
    from kernelstudio.learning.kernels.mercer import MercerReport

_DIGITS = 6  # the optimality conditions are verified to about this many
_ROWS_SHOWN = 20  # about a screenful; --json has them all
_EIGENVALUES_SHOWN = 8


def solution_summary(scene: Scene, queries: Floats | None) -> str:
    solution, dataset = scene.solution, scene.study.dataset
    assert solution is not None
    lines = [_settings_line(solution.settings), _classes_line(dataset)]
    if dataset.feature_names != ("x1", "x2"):
        lines.append("x1 = {}, x2 = {}".format(*dataset.feature_names))
    lines.append(diagnosed_verdict(scene).text)
    if fixes := suggest(scene):
        lines += ["", tr("Tried, and found to help (give these in place of the model's flags):")]
        lines += [f"  {_flags(fix.study.settings)}" for fix in fixes]
    noise = 0.0
    if model := solution.classifier:
        noise, w = noise_in_f(model), None if model.w is None else weights(solution)
        lines += ["", *([] if w is None else [f"w = ({_numbers(w)})"])]
        lines.append(f"b = {short(zeroed(model.b, noise), _DIGITS)}")
        if len(model.support_vectors):
            lines += ["", tr("Support vectors:")]
            lines += _points(dataset, model.support_vectors, "λ", model.multipliers)
    if solution.witness is not None:
        lines += ["", tr("With these weights, both classes give the same point in feature space:")]
        lines += _weighted_points(dataset, tr("weight"), solution.witness)
    if queries is not None and (values := predictions(solution, queries)) is not None:
        decisions = [_decision(solution, x, f, noise) for x, f in zip(queries, values, strict=True)]
        rows = [
            [str(n), *_cells([*point, f]), dataset.class_name(f) if abs(f) > 0 else "–"]
            for n, (point, f) in enumerate(zip(queries.tolist(), decisions, strict=True), 1)
        ]
        lines += ["", tr("Predictions:")]
        lines += _aligned([[tr("row"), "x1", "x2", "f(x)", tr("class")], *rows])
    return "\n".join(lines)


def mercer_summary(report: "MercerReport", dataset: Dataset) -> str:
    if report.asymmetry:
        i, j = report.asymmetry
        forward, backward = _cells([report.gram[i, j], report.gram[j, i]])
        pair = f"K[{i + 1}, {j + 1}] = {forward}, K[{j + 1}, {i + 1}] = {backward}"
        return "\n".join([tr("The Gram matrix is not symmetric, so this is not a kernel."), pair])
    values = _without_rounding(np.asarray(report.eigenvalues))
    half = _EIGENVALUES_SHOWN // 2
    few = len(values) <= _EIGENVALUES_SHOWN
    shown = _numbers(values) if few else f"{_numbers(values[:half])}, …, {_numbers(values[-half:])}"
    finding = (
        tr("The Gram matrix of these points is symmetric and positive semidefinite.")
        if report.positive_semidefinite
        else tr("The Gram matrix has a negative eigenvalue, so this is not a kernel.")
    )
    rank = (
        tr("Rank at least {rank:,} of {count:,}")
        if report.may_hide_rank
        else tr("Rank: {rank:,} of {count:,}")
    ).format(rank=report.rank, count=len(values))
    lines = [finding, rank, tr("Eigenvalues: {values}").format(values=shown), ""]
    if report.witness is None or report.witness_value is None:
        lines.append(tr("That is evidence, not proof: a kernel must pass on every set of points."))
    else:
        message = tr("With these weights c, cᵀKc = {value}, but no squared length is negative:")
        lines.append(message.format(value=short(report.witness_value, _DIGITS)))
        lines += _weighted_points(dataset, "c", report.witness)
    return "\n".join(lines)


def _flags(settings: Settings) -> str:
    words = []
    for name, value in keywords(settings).items():
        words += [flag(name), value if isinstance(value, str) else exact(value)]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _decision(solution: Solution, query: Floats, f: float, noise: float) -> float:
    """0 for an f that is only rounding. Far from every point, a tiny f can be exact."""
    model = solution.classifier
    if model is None or not abs(f) <= noise:
        return f
    with np.errstate(all="ignore"):
        terms = solution.kernel(query[None], solution.dataset.points)[0] * model.multipliers
    return zeroed(f, ROUNDING * float(np.abs(terms).sum()) + abs(model.b))


def _without_rounding(values: Floats) -> Floats:
    """For N numbers that were worked out together, each to within N·ε of the largest."""
    sizes = np.abs(values)
    return np.where(sizes > len(values) * EPSILON * sizes.max(initial=0), values, 0.0)


def _settings_line(settings: Settings) -> str:
    space = settings.formula if settings.kind.is_typed else tr(settings.kind.title)
    values = (f"{name} = {exact(settings.values[name])}" for name in parameters_in_use(settings))
    return " · ".join([tr(settings.model_kind.title), space, *values])


def _classes_line(dataset: Dataset) -> str:
    positives = int((dataset.labels > 0).sum())
    return tr(
        "Points: {positives:,} positive ({positive}), {negatives:,} negative ({negative})"
    ).format(positives=positives, negatives=len(dataset) - positives, **dataset.sides)


def _weighted_points(dataset: Dataset, heading: str, values: Floats) -> list[str]:
    return _points(dataset, np.flatnonzero(_without_rounding(values)), heading, values)


def _points(dataset: Dataset, indices: Indices, heading: str, values: Floats) -> list[str]:
    """Points are numbered from 1, as in the window."""
    rows = [
        [
            str(i + 1),
            *_cells([*dataset.points[i], values[i]]),
            dataset.class_name(dataset.labels[i]),
        ]
        for i in indices[:_ROWS_SHOWN]
    ]
    lines = _aligned([[tr("point"), "x1", "x2", heading, tr("class")], *rows])
    if (more := len(indices) - _ROWS_SHOWN) > 0:
        lines.append("  " + tr("… and {count:,} more. Give --json for all.").format(count=more))
    return lines


def _cells(values: Iterable[float]) -> list[str]:
    return ["–" if math.isnan(value) else short(value, _DIGITS) for value in values]


def _numbers(values: Iterable[float]) -> str:
    return ", ".join(_cells(values))


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Numbers to the right. The last column is a name, which may be of any width."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(["", *map(_padded, row[:-1], widths), row[-1]]) for row in rows]


def _padded(text: str, width: int) -> str:
    return " " * (width - _width(text)) + text


def _width(text: str) -> int:
    """In a terminal's cells, of which a Chinese character takes two."""
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in as_printed(text))
