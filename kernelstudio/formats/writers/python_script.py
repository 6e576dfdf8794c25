"""A short script that reproduces a solution with scikit-learn.

Nothing that the user typed reaches it as code: a formula is written from its parsed tree, and a
name as a string literal.
"""

import math
import textwrap
from collections.abc import Iterable

import numpy as np

from kernelstudio.formats.writers.libsvm_out import classifier_of
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.kernels import Gaussian, Kernel, Linear
from kernelstudio.learning.kernels.lifts import Lift
from kernelstudio.learning.models.fit import Classifier
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.models.perceptron import TIE
from kernelstudio.learning.models.svm import SvmFit
from kernelstudio.learning.solution import Solution
from kernelstudio.learning.training import TrainedModel
from kernelstudio.numerals import exact

_WIDTH = 96
_SINGLE_PRECISION = float(np.finfo(np.float32).eps)  # in which SVC keeps kernel values
_NOTICEABLE = 0.01  # an error in f, against the margin's 1, that is worth a warning
_FAR = 10  # spreads from the origin, beyond which SVC's rounding calls for centring

_IMPORTS = {
    "cdist(": "from scipy.spatial.distance import cdist",
    "norm.pdf(": "from scipy.stats import norm",
    "SVC(": "from sklearn.svm import SVC",
}


def script(trained: TrainedModel) -> str:
    """It defines X, y, b and the decision function f. Raises InputError if there is no model."""
    solution = trained.machines[0].solution
    model, dataset = classifier_of(solution), solution.dataset
    fit = _svm(solution, solution.svm) if solution.svm else _perceptron(solution)
    imports = [line for name, line in _IMPORTS.items() if name in fit]
    negative, positive = dataset.class_names
    pairs = (f"[{x1!r},\0{x2!r}]" for x1, x2 in dataset.points.tolist())
    lines = [
        "import numpy as np",
        *imports,
        "",
        f"X = np.array({_listed(pairs)})",
        f"y = np.array({_listed(map(exact, dataset.labels))})",
        f"axes = {dataset.feature_names!r}",
        f"classes = {{-1: {negative!r}, 1: {positive!r}}}",
        "",
        fit,
        f'print("b =", b)  # Kernel Studio: {model.b:.8g}',
        f'print("mistakes:", np.sum(y * f(X) <= 0))  # Kernel Studio: {len(model.mistakes)}',
    ]
    return "\n".join(lines) + "\n"


def _listed(items: Iterable[str]) -> str:
    """A list over as few lines as it needs. A NUL marks a space at which not to break."""
    lines = textwrap.wrap(", ".join(items), _WIDTH, break_on_hyphens=False)
    body = lines[0] if len(lines) == 1 else "".join(f"\n    {line}" for line in lines) + "\n"
    return f"[{body}]".replace("\0", " ")


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(text, _WIDTH)]


def _svm(solution: Solution, model: SvmFit) -> str:
    kernel, points = solution.kernel, solution.dataset.points
    lines, inputs = list[str](), "{}"
    if isinstance(kernel, Lift):
        lines, inputs, arguments = kernel.lift_source(2), "lift({})", ['kernel="linear"']
        points = kernel.features(points)
    elif kernel.sklearn_name:
        values = (f"{name}={value}" for name, value in kernel.arguments.items())
        arguments = [f'kernel="{kernel.sklearn_name}"', *values]
    else:
        lines, arguments = kernel.source(2), ["kernel=kernel"]

    is_far = bool((np.abs(points.mean(axis=0)) > _FAR * points.std(axis=0)).any())
    is_centred = is_far and isinstance(kernel, Lift | Linear | Gaussian)
    if is_centred:
        lines += _comment(tr("Centring leaves f as it is, and spares SVC's single precision."))
        lines.append(f"centre = {inputs.format('X')}.mean(axis=0)")
        inputs, points = f"{inputs} - centre", points - points.mean(axis=0)

    bound = solution.settings.C
    if model.bound == math.inf:
        lines += _comment(tr("Any C above the largest multiplier gives the hard margin."))
        bound = 10.0 ** math.ceil(math.log10(2 * model.multipliers.max()))
    lines += _warnings(solution, model, Linear() if isinstance(kernel, Lift) else kernel, points)
    arguments += [f"C={exact(bound)}", "tol=1e-8", "max_iter=10**7"]
    lines += [
        f"model = SVC({', '.join(arguments)}).fit({inputs.format('X')}, y)",
        "b = model.intercept_[0]"
        + (" - model.coef_[0] @ centre" if is_centred and model.w is not None else ""),
        "",
        "def f(X):",
        f"    return model.decision_function({inputs.format('X')})",
        "",
        f'print("support vectors:", len(model.support_))  # Kernel Studio: '
        f"{len(model.support_vectors)}",
    ]
    if model.w is not None:
        ours = " ".join(f"{each:.8g}" for each in model.w)
        lines.append(f'print("w =", model.coef_[0])  # Kernel Studio: [{ours}]')
    return "\n".join(lines)


def _warnings(solution: Solution, model: Classifier, kernel: Kernel, inputs: Floats) -> list[str]:
    if solution.status is Status.INDEFINITE_KERNEL:
        return _comment(tr("This kernel is indefinite, so SVC may find another local solution."))
    diagonal = (inputs**2).sum(axis=1) if isinstance(kernel, Linear) else kernel.diagonal(inputs)
    norms = np.sqrt(np.abs(diagonal))
    if _SINGLE_PRECISION * norms.max() * (model.multipliers @ norms) < _NOTICEABLE:
        return []
    return _comment(
        tr("SVC keeps kernel values in single precision, so here it may be only roughly right.")
    )


def _perceptron(solution: Solution) -> str:
    converged = solution.status is Status.CONVERGED
    updates = solution.fact("updates")
    limit = solution.settings.values["update_limit"] if converged else updates
    why = tr("scikit-learn's perceptron sweeps the points. This one corrects the first mistake.")
    lines = [
        *solution.kernel.source(2),
        *_comment(why),
        "multipliers, sums, rounding, b = *np.zeros((3, len(y))), 0",
        f"for _ in range({limit}):",
        "    mistakes = np.flatnonzero(y * (sums + b) <= rounding)",
        "    if len(mistakes) == 0:",
        "        break",
        "    i = mistakes[0]",
        "    column = kernel(X, X[[i]])[:, 0]",
        "    multipliers[i] += 1",
        "    sums += y[i] * column",
        f"    rounding += {2 * TIE:.2g} * np.abs(column)",
        "    b += y[i]",
        "used = multipliers > 0",
        "",
        "def f(points):",
        "    return kernel(points, X[used]) @ (multipliers * y)[used] + b",
        "",
        f'print("updates:", int(multipliers.sum()))  # Kernel Studio: {updates}',
    ]
    return "\n".join(lines)
