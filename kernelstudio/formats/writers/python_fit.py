"""Writes the lines of a script that train the model, from what the model and its kernel declare."""

import textwrap
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from kernelstudio.formats.writers.sklearn_limits import centred_features, doubt_about, is_linear
from kernelstudio.formats.writers.ties import tie_threshold
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.models.dual_fit import DualFit
from kernelstudio.learning.models.python_source import Estimator, Loop
from kernelstudio.learning.training import TrainedModel
from kernelstudio.numerals import exact

WIDTH = 96

_ONE_AGAINST_ONE = """
def one_against_one(first, second):
    rows = (y == first) | (y == second)
    return machine(X[rows], np.where(y[rows] == second, 1, -1){arguments})

present = np.unique(y).tolist()
machines = {{(i, j): one_against_one(i, j) for i in present for j in present if i < j}}

def predict(points):
    votes = np.zeros((len(points), len(classes)))
    for (first, second), f in machines.items():
        votes[np.arange(len(points)), np.where(f(points) > {tie}, second, first)] += 1
    return votes.argmax(axis=1)
"""
_ONE_AGAINST_THE_REST = """
present = np.unique(y)
machines = {{i: machine(X, np.where(y == i, 1, -1){arguments}) for i in present.tolist()}}

def predict(points):
    scores = np.array([f(points) for f in machines.values()])
    return present[np.argmax(scores >= scores.max(axis=0) - {tie}, axis=0)]
"""


class FitSource(NamedTuple):
    lines: list[str]  # from X, y and `weights` to f
    imports: list[str]
    results: dict[str, str]  # the expression for each result that the lines make available
    # The other variables that the lines use, each with the source of its value in each machine.
    given: dict[str, list[str]]


def comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(text, WIDTH)]


def listed(items: Iterable[str], brackets: str = "[]") -> str:
    """Returns the source of a list, or of a dict's entries, on as few lines as possible."""
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) >= WIDTH:
            lines.append("")
        lines[-1] += f"{item}, "
    body = lines[0].removesuffix(", ")
    if len(lines) > 1:
        body = "\n" + textwrap.indent("\n".join(map(str.rstrip, lines)), "    ") + "\n"
    return brackets[0] + body + brackets[1]


def fit_source(trained: TrainedModel, seen: str) -> FitSource:
    """Returns the source that defines f or `machines`, and `predict`.

    `seen` is the expression for the kernel's inputs, with braces where the rows go.
    """
    in_python, task = trained.settings.estimator().in_python(trained.fits), trained.settings.task
    kernel, dimension = trained.fits[0].kernel, trained.fits[0].dataset.dimension
    is_weighted = any(fit.dataset.weights is not None for fit in trained.fits)
    above = kernel.source(dimension) + comment(in_python.note)
    if isinstance(in_python, Loop):
        results = {"updates": "int(np.abs(c).sum())", "b": "b"}
        given = {"steps": [*map(str, in_python.steps)]}
        source = FitSource(_expansion(in_python.lines.splitlines(), seen), [], results, given)
    elif doubt := doubt_about(in_python, trained):
        source = _stated(in_python, trained, seen, doubt)
    else:
        source = _estimator(in_python, trained, seen, is_weighted)
        if not _needs_matrix(in_python, kernel):
            above = kernel.lift_source(dimension)
            above += comment(in_python.note)
    if task.has_many_classes(trained.dataset):
        return source._replace(lines=above + _machines(trained, source, is_weighted), results={})
    above += [f"{name} = {values[0]}" for name, values in source.given.items()]
    below = []
    if task.crossed_out_title:  # the answer is a side of the boundary
        tie = exact(tie_threshold(trained))
        is_positive = f"> {tie}" if task.needs_classes else f">= -{tie}"
        below = ["def predict(points):", f"    return np.where(f(points) {is_positive}, 1, -1)", ""]
    return source._replace(lines=above + source.lines + below)


def _machines(trained: TrainedModel, source: FitSource, is_weighted: bool) -> list[str]:
    is_one_against_one = trained.machines[0].pair.negative is not None
    keys = [tuple(m.pair) if is_one_against_one else m.pair.positive for m in trained.machines]
    arguments = {"weights": "weights" + "[rows]" * is_one_against_one} if is_weighted else {}
    lines = []
    for name, values in source.given.items():
        lines.append(f"{name} = {listed(map('{}: {}'.format, keys, values), '{}')}")
        arguments[name] = name + ("[first, second]" if is_one_against_one else "[i]")
    vote = _ONE_AGAINST_ONE if is_one_against_one else _ONE_AGAINST_THE_REST
    return [
        *lines,
        f"def machine({', '.join(['X', 'y', *arguments])}):",
        textwrap.indent("\n".join([*source.lines, "return f"]), "    "),
        vote.format(
            arguments="".join(f", {a}" for a in arguments.values()),
            tie=exact(tie_threshold(trained)),
        ),
    ]


def _expansion(lines: list[str], seen: str) -> list[str]:
    """Wraps lines that compute the coefficients c and the bias b, and adds the definition of f."""
    return [
        f"inputs = {seen.format('X')}",
        *lines,
        "",
        "def f(points):",
        f"    return kernel({seen.format('points')}, inputs) @ c + b",
        "",
    ]


def _stated(estimator: Estimator, trained: TrainedModel, seen: str, doubt: str) -> FitSource:
    """Returns source that states our own solution, for when scikit-learn may find another."""
    given: dict[str, list[str]] = {"c": [], "b": []}
    for fit in trained.fits:
        terms = [fit.expansion(index) for index in range(len(fit.functions))]
        c = np.column_stack([term.weights for term in terms])
        b = np.array([term.b for term in terms])
        if trained.settings.task.predicts:
            c, b = c[:, 0] * (not fit.is_flat), b[0]  # if w = 0, the terms only add rounding
        given["c"].append(f"np.array({listed(map(repr, c.tolist()))})")
        given["b"].append(repr(b.tolist()))
    note = tr(
        "So this script uses the coefficients c and the bias b that Kernel Studio found,"
        " instead of training this model:"
    )
    lines = [
        *comment(sentences(doubt, note)),
        f"# {_constructor(estimator, trained.fits[0].kernel)}",
    ]
    return FitSource(_expansion(lines, seen), [], {"b": "b"} if estimator.has_b else {}, given)


def _needs_matrix(estimator: Estimator, kernel: Kernel) -> bool:
    return not (is_linear(kernel) or (estimator.takes_kernel and kernel.sklearn_name))


def _constructor(estimator: Estimator, kernel: Kernel) -> str:
    arguments = [f'kernel="{kernel.sklearn_name}"', *map("=".join, kernel.arguments.items())]
    if kernel.is_lift:
        arguments = ['kernel="linear"']
    elif _needs_matrix(estimator, kernel):
        arguments = ['kernel="precomputed"']
    arguments = [*arguments * estimator.takes_kernel, estimator.arguments]
    return f"{estimator.path.split('.')[1]}({', '.join(arguments)})"


def _estimator(
    estimator: Estimator, trained: TrainedModel, seen: str, is_weighted: bool
) -> FitSource:
    fit, task = trained.fits[0], trained.settings.task
    kernel, lines = fit.kernel, list[str]()
    if kernel.is_lift:
        seen = f"lift({seen})"
    elif _needs_matrix(estimator, kernel):
        seen = f"kernel({seen}, {seen.format('X')})"
        if not estimator.takes_kernel:
            lines += comment(
                tr(
                    "This model takes no kernel, so the Gram matrix is turned into features whose"
                    " dot products equal κ."
                )
            )
            lines += [
                f"values, vectors = np.linalg.eigh({seen.format('X')})",
                "kept = values > 1e-13 * values.max()",
                "basis = vectors[:, kept] / np.sqrt(values[kept])",
            ]
            seen += " @ basis"
    if is_centred := any(centred_features(estimator, trained, each)[1] for each in trained.fits):
        lines += comment(
            tr(
                "Subtracting the mean does not change f, and it makes scikit-learn's rounding"
                " errors smaller."
            )
        )
        lines.append(f"centre = {seen.format('X')}.mean(axis=0)")
        seen = f"{seen} - centre"

    arguments = [seen.format("X"), *["y"] * (task.truth(trained.dataset) is not None)]
    arguments += ["sample_weight=weights"] * is_weighted
    lines.append(f"model = {_constructor(estimator, kernel)}.fit({', '.join(arguments)})")
    results, given = {"support_vectors": "len(model.support_)"}, {}
    answer = f"model.{estimator.method}({seen.format('points')})"
    if estimator.has_b:
        results |= {"b": "b", "w": "model.coef_.ravel()"}
        shift = f" - {results['w']} @ centre" if is_centred and is_linear(kernel) else ""
        lines.append(f"b = model.intercept_.item(){shift}")
    if any(isinstance(each, DualFit) and each.b_interval for each in trained.fits):
        note = tr(
            "Many values of b are equally good here, and scikit-learn may choose any of them. The"
            " next line shifts f so that it uses the b that Kernel Studio chose."
        )
        lines += [*comment(note), "shift, b = chosen_b - b, chosen_b"]
        given["chosen_b"], answer = [repr(float(f.b)) for f in trained.fits], f"{answer} + shift"
    lines += ["", "def f(points):", f"    return {answer}", ""]
    module, name = estimator.path.split(".")
    return FitSource(lines, [f"from sklearn.{module} import {name}"], results, given)
