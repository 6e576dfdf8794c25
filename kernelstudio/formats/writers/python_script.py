"""A short script that reproduces a trained model with scikit-learn: its data, and its results.

Nothing that the user typed reaches it as code: a formula is written from its parsed tree, and a
name as a string literal.
"""

import math
import textwrap
from collections.abc import Iterable

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.explain.workings import noise_in_f, weights
from kernelstudio.formats.writers.libsvm_out import require_fits
from kernelstudio.formats.writers.python_fit import WIDTH, comment, fit_source
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.evaluation import on_test_rows
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.training_set import (
    non_test_rows,
    target_column,
    training_rows,
)
from kernelstudio.learning.tasks import Task
from kernelstudio.learning.training import TrainedModel
from kernelstudio.numerals import exact, zeroed

# Past this, the numbers alone take 10 MB, which an editor hardly opens.
VALUE_LIMIT = 500_000
_DIGITS = 6  # that scikit-learn's answers can be relied on for
_IMPORTS = {
    "cdist(": "from scipy.spatial.distance import cdist",
    "norm.pdf(": "from scipy.stats import norm",
    "StandardScaler(": "from sklearn.preprocessing import StandardScaler",
    "compute_sample_weight(": "from sklearn.utils.class_weight import compute_sample_weight",
}


def script(trained: TrainedModel) -> str:
    """It defines X, and f for rows in the same units. Raises InputError if there is no model."""
    require_fits(trained)
    if (count := len(trained.dataset) * len(trained.feature_columns)) > VALUE_LIMIT:
        message = tr("{count:,} values are too many for a script: the limit is {limit:,}.")
        raise InputError(message.format(count=count, limit=VALUE_LIMIT))
    source = fit_source(trained)
    code = [*_preparation(trained), *source.lines, *_results(trained, source.results)]
    imports = [line for name, line in _IMPORTS.items() if any(name in each for each in code)]
    lines = ["import numpy as np", *sorted(imports + source.imports), "", *_data(trained), ""]
    return "\n".join(lines + code) + "\n"


def _listed(items: Iterable[str]) -> str:
    """A list over as few lines as it needs."""
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) >= WIDTH:
            lines.append("")
        lines[-1] += f"{item}, "
    if len(lines) == 1:
        return f"[{lines[0].removesuffix(', ')}]"
    return "[\n" + textwrap.indent("\n".join(map(str.rstrip, lines)), "    ") + "\n]"


def _codes(trained: TrainedModel) -> list[int]:
    """Each class's value of y."""
    count = len(trained.dataset.class_names)
    return [-1, 1] if count == 2 else list(range(count))


def _targets(trained: TrainedModel) -> Floats | None:
    dataset, task = trained.dataset, trained.settings.task
    if task is Task.CLASSIFICATION:
        return np.array(_codes(trained), dtype=np.float64)[dataset.classes]
    return None if (column := target_column(dataset, task)) is None else dataset.points[:, column]


def _data(trained: TrainedModel) -> list[str]:
    dataset, columns, targets = trained.dataset, trained.feature_columns, _targets(trained)

    def arrays(rows: Indices, suffix: str) -> list[str]:
        points = map(repr, dataset.points[rows][:, columns].tolist())
        lines = [f"X{suffix} = np.array({_listed(points)})"]
        if targets is not None:
            lines.append(f"y{suffix} = np.array({_listed(map(exact, targets[rows]))})")
        return lines

    rows = non_test_rows(dataset)
    lines = arrays(rows, "")
    if dataset.weights is not None:
        lines.append(f"weights = np.array({_listed(map(exact, dataset.weights[rows]))})")
    if dataset.is_test is not None:
        lines += arrays(np.flatnonzero(dataset.is_test), "_test")
    lines.append(f"axes = {tuple(dataset.feature_names[column] for column in columns)!r}")
    if trained.settings.task is Task.CLASSIFICATION:
        lines.append(f"classes = {dict(zip(_codes(trained), dataset.class_names, strict=True))!r}")
    return lines


def _preparation(trained: TrainedModel) -> list[str]:
    """What `training.prepared` does."""
    dataset, settings, lines = trained.dataset, trained.settings, []
    names = ("X", "weights") if _targets(trained) is None else ("X", "y", "weights")
    leaving_out = [
        *comment(tr("A point of weight 0 takes no part.")),
        f"{', '.join(names)} = {', '.join(f'{name}[weights > 0]' for name in names)}",
    ]
    rows = training_rows(dataset)
    if len(rows) < len(non_test_rows(dataset)):
        lines += leaving_out
    if settings.class_weights and settings.task is Task.CLASSIFICATION:
        by_class: object = settings.class_weights
        if settings.class_weights != "balanced":
            assert dataset.classes is not None
            named, codes = dict(settings.class_weights), _codes(trained)
            present = np.unique(dataset.classes[rows])
            by_class = {codes[i]: named.get(dataset.class_names[i], 1) for i in present}
        own = "" if dataset.weights is None else "weights * "
        lines.append(f"weights = {own}compute_sample_weight({by_class!r}, y)")
    if len(np.unique(np.concatenate([m.rows for m in trained.machines]))) < len(rows):
        lines += leaving_out
    if trained.scaler:
        lines.append("scale = StandardScaler().fit(X).transform")
    return [*lines, ""] if lines else []


def _printed(name: str, expression: str, ours: object) -> str:
    return f'print("{name}", {expression})  # Kernel Studio: {ours}'


def _rounded(name: str, expression: str, ours: Floats | float) -> str:
    """To the places that show our values, so that a 0 does not print as 1e-17."""
    sizes = np.abs(np.ravel(ours))
    places = _DIGITS
    if sizes.any():
        most, least = (math.ceil(math.log10(s)) for s in (sizes.max(), sizes[sizes > 0].min()))
        places = max(_DIGITS - most, _DIGITS // 2 - least)
    text = " ".join(f"{each + 0.0:.{_DIGITS}g}" for each in np.ravel(ours))
    shown = f"[{text}]" if np.ndim(ours) else text
    return _printed(name, f"np.round({expression}, {places}) + 0", shown)


def _results(trained: TrainedModel, available: dict[str, str]) -> list[str]:
    """Each result that the script can work out, with ours beside it."""
    solution, fit, lines = trained.machines[0].solution, trained.fits[0], []
    for key, name in (("support_vectors", "support vectors:"), ("updates", "updates:")):
        if key in available and solution.fact(key) is not None:
            lines.append(_printed(name, available[key], solution.fact(key)))
    if "w" in available and fit.w is not None and (w := weights(solution)) is not None:
        lines.append(_rounded("w =", available["w"], w))
    if "b" in available:
        lines.append(_rounded("b =", "b", zeroed(fit.b, noise_in_f(fit))))
    tested = on_test_rows(trained)
    match trained.settings.task:
        case Task.CLASSIFICATION:
            lines.append(_printed("mistakes:", "np.sum(predict(X) != y)", _mistakes(trained)))
            if tested:
                share = "np.mean(predict(X_test) == y_test)"
                lines.append(_rounded("test accuracy:", share, tested.accuracy or 0.0))
        case Task.REGRESSION:
            error = "np.sqrt(np.mean((y{0} - f(X{0})) ** 2))".format
            lines.append(_rounded("RMS error:", error(""), solution.fact("rmse") or 0.0))
            if tested:
                lines.append(_rounded("test RMS error:", error("_test"), tested.rmse or 0.0))
        case Task.NOVELTY:
            lines.append(_printed("outliers:", "np.sum(predict(X) < 0)", _mistakes(trained)))
            if tested:
                count = int((tested.predicted < 0).sum())
                lines.append(_printed("test outliers:", "np.sum(predict(X_test) < 0)", count))
        case Task.EMBEDDING:
            squares = [float(column.values @ column.values) for column in fit.columns()]
            lines.append(_rounded("eigenvalues:", "np.sum(f(X) ** 2, axis=0)", np.array(squares)))
            if trained.dataset.is_test is not None:
                lines.append('print("test rows:", f(X_test))')
    return lines


def _mistakes(trained: TrainedModel) -> int:
    """Among the rows that the script keeps."""
    kept = np.concatenate([machine.rows for machine in trained.machines])
    return int(np.isin(trained.mistakes, kept).sum())
