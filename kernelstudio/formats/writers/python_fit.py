"""The lines of a script that fit the model, from the spellings that it and its kernel declare."""

import textwrap
from typing import NamedTuple

import numpy as np

from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.kernels.lifts import Lift
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.models.spellings import Estimator, Loop
from kernelstudio.learning.tasks import Task
from kernelstudio.learning.training import TrainedModel

WIDTH = 96
_SINGLE_PRECISION = float(np.finfo(np.float32).eps)  # in which LIBSVM keeps kernel values
_NOTICEABLE = 0.01  # an error in f, against the margin's 1, that is worth a warning
_FAR = 10  # spreads from the origin, beyond which scikit-learn's rounding calls for centring
_ON_THE_BOUNDARY = 1e-6  # LIBSVM's error in a one-class f, as a share of ρ

_ONE_AGAINST_ONE = """
def one_against_one(first, second):
    rows = (y == first) | (y == second)
    return machine(X[rows], np.where(y[rows] == second, 1, -1){weights}{steps})

present = np.unique(y).tolist()
machines = {{(i, j): one_against_one(i, j) for i in present for j in present if i < j}}

def predict(points):
    votes = np.zeros((len(points), len(classes)))
    for (first, second), f in machines.items():
        votes[np.arange(len(points)), np.where(f(points) > 0, second, first)] += 1
    return votes.argmax(axis=1)
"""
_ONE_AGAINST_THE_REST = """
present = np.unique(y)
machines = {{i: machine(X, np.where(y == i, 1, -1){weights}{steps}) for i in present.tolist()}}

def predict(points):
    return present[np.argmax([f(points) for f in machines.values()], axis=0)]
"""


class FitSource(NamedTuple):
    lines: list[str]
    imports: list[str]
    results: dict[str, str]  # the expression for each result that the lines make available


def comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(text, WIDTH)]


def fit_source(trained: TrainedModel) -> FitSource:
    """From X, y, `weights` and `scale`, as they apply, to f or `machines`, and `predict`."""
    spelling, task = trained.settings.estimator().in_python(trained.fits), trained.settings.task
    kernel, dimension = trained.fits[0].kernel, len(trained.feature_columns)
    seen = "scale({})" if trained.scaler else "{}"
    is_weighted = any(fit.dataset.weights is not None for fit in trained.fits)
    if isinstance(spelling, Loop):
        above, source = kernel.source(dimension), _loop(spelling, seen)
    else:
        source = _estimator(spelling, trained, seen, is_weighted)
        above = kernel.source(dimension) if _needs_matrix(spelling, kernel) else []
        above = kernel.lift_source(dimension) if isinstance(kernel, Lift) else above
    above += comment(spelling.note)
    if task is Task.CLASSIFICATION and len(trained.dataset.class_names) > 2:
        lines = above + _machines(trained, spelling, source.lines, is_weighted)
        return FitSource(lines, source.imports, {})
    if isinstance(spelling, Loop):
        above.append(f"steps = {spelling.steps[0]}")
    predict = []
    if task is Task.NOVELTY:
        tie = _ON_THE_BOUNDARY * max(abs(trained.fits[0].b), 1.0)
        predict = [f"    return np.where(f(points) < {-tie:.0e}, -1, 1)"]
    elif task is Task.CLASSIFICATION:
        predict = ["    return np.where(f(points) > 0, 1, -1)"]
    below = ["def predict(points):", *predict, ""] if predict else []
    return source._replace(lines=above + source.lines + below)


def _machines(
    trained: TrainedModel, spelling: Estimator | Loop, body: list[str], is_weighted: bool
) -> list[str]:
    is_one_against_one = trained.machines[0].pair.negative is not None
    names, weights, steps, lines = "X, y", "", "", []
    if is_weighted:
        names, weights = f"{names}, weights", ", weights" + "[rows]" * is_one_against_one
    if isinstance(spelling, Loop):
        keys = [tuple(m.pair) if is_one_against_one else m.pair.positive for m in trained.machines]
        lines.append(f"steps = {dict(zip(keys, spelling.steps, strict=True))!r}")
        names += ", steps"
        steps = ", steps[first, second]" if is_one_against_one else ", steps[i]"
    vote = _ONE_AGAINST_ONE if is_one_against_one else _ONE_AGAINST_THE_REST
    return [
        *lines,
        f"def machine({names}):",
        textwrap.indent("\n".join([*body, "return f"]), "    "),
        vote.format(weights=weights, steps=steps),
    ]


def _loop(loop: Loop, seen: str) -> FitSource:
    lines = [
        f"inputs = {seen.format('X')}",
        loop.lines,
        "",
        "def f(points):",
        f"    return kernel({seen.format('points')}, inputs[c != 0]) @ c[c != 0] + b",
        "",
    ]
    return FitSource(lines, [], {"updates": "int(np.abs(c).sum())", "b": "b"})


def _is_linear(kernel: Kernel) -> bool:
    """Whether the estimator is given φ(x) itself."""
    return isinstance(kernel, Lift) or kernel.sklearn_name == "linear"


def _needs_matrix(estimator: Estimator, kernel: Kernel) -> bool:
    return not (_is_linear(kernel) or (estimator.takes_kernel and kernel.sklearn_name))


def _estimator(
    estimator: Estimator, trained: TrainedModel, seen: str, is_weighted: bool
) -> FitSource:
    """`seen` is the expression for what the estimator sees of the rows in its braces."""
    fit, task = trained.fits[0], trained.settings.task
    kernel, lines, points = fit.kernel, list[str](), fit.dataset.points
    arguments = [f'kernel="{kernel.sklearn_name}"', *map("=".join, kernel.arguments.items())]
    if isinstance(kernel, Lift):
        seen, arguments, points = f"lift({seen})", ['kernel="linear"'], kernel.features(points)
    elif _needs_matrix(estimator, kernel):
        seen, arguments = f"kernel({seen}, {seen.format('X')})", ['kernel="precomputed"']
        if not estimator.takes_kernel:
            lines += comment(tr("Features whose dot products are κ, from the Gram matrix."))
            lines += [
                f"values, vectors = np.linalg.eigh({seen.format('X')})",
                "kept = values > 1e-13 * values.max()",
                "basis = vectors[:, kept] / np.sqrt(values[kept])",
            ]
            seen += " @ basis"

    # A free b takes up a shift of the features. The one-class SVM's b is tied to the origin.
    may_shift = _is_linear(kernel) and estimator.has_b and task is not Task.NOVELTY
    may_shift |= kernel.sklearn_name == "rbf" and estimator.takes_kernel
    is_centred = may_shift and bool((np.abs(points.mean(axis=0)) > _FAR * points.std(axis=0)).any())
    if is_centred:
        lines += comment(tr("Centring leaves f as it is, and spares scikit-learn's precision."))
        lines.append(f"centre = {seen.format('X')}.mean(axis=0)")
        seen, points = f"{seen} - centre", points - points.mean(axis=0)

    module, name = estimator.path.split(".")
    arguments = [*arguments * estimator.takes_kernel, estimator.arguments]
    given = [seen.format("X"), *["y"] * (task in (Task.CLASSIFICATION, Task.REGRESSION))]
    given += ["sample_weight=weights"] * is_weighted
    lines += _warnings(estimator, trained, points)
    lines.append(f"model = {name}({', '.join(arguments)}).fit({', '.join(given)})")
    # Where w = 0, many sets of support vectors are optimal.
    results = {} if fit.is_flat else {"support_vectors": "len(model.support_)"}
    if estimator.has_b:
        results |= {"b": "b", "w": "model.coef_.ravel()"}
        shift = f" - {results['w']} @ centre" if is_centred and _is_linear(kernel) else ""
        lines.append(f"b = model.intercept_.item(){shift}")
    answer = f"model.{estimator.method}({seen.format('points')})"
    lines += ["", "def f(points):", f"    return {answer}", ""]
    return FitSource(lines, [f"from sklearn.{module} import {name}"], results)


def _warnings(estimator: Estimator, trained: TrainedModel, inputs: Floats) -> list[str]:
    fit = trained.fits[0]
    if any(machine.solution.status is Status.INDEFINITE_KERNEL for machine in trained.machines):
        return comment(tr("This kernel is indefinite, so scikit-learn may find another solution."))
    if fit.is_flat:
        return comment(tr("Here w = 0, so scikit-learn's rounding may decide its predictions."))
    diagonal = (inputs**2).sum(axis=1) if _is_linear(fit.kernel) else fit.kernel.diagonal(inputs)
    norms, values = np.sqrt(np.abs(diagonal)), fit.dataset.values
    error = _SINGLE_PRECISION * norms.max() * (fit.multipliers @ norms)
    if not estimator.is_libsvm or error <= _NOTICEABLE * (1 if values is None else np.ptp(values)):
        return []
    return comment(
        tr("LIBSVM keeps kernel values in single precision, so here it may be only roughly right.")
    )
