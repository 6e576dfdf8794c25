"""Writes a short script that reproduces a trained model and its results with scikit-learn.

Nothing that the user typed reaches it as code: a formula is written from its parsed tree, and a
name as a string literal.
"""

import math
from itertools import groupby

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.explain.workings import noise_in_f, weights
from kernelstudio.formats.writers.libsvm_model import require_fits
from kernelstudio.formats.writers.python_fit import comment, fit_source, listed
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.evaluation import on_test_rows
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.kinds import Kind
from kernelstudio.learning.data.training_set import (
    non_test_rows,
    training_rows,
)
from kernelstudio.learning.tasks import Classification, NewCoordinates, Novelty, Regression
from kernelstudio.learning.training import TrainedModel
from kernelstudio.numerals import exact, zeroed

# Past this, the numbers alone take 10 MB, which an editor hardly opens.
VALUE_LIMIT = 500_000
_DIGITS = 6  # that scikit-learn's answers can be relied on for
_IMPORTS = {
    "cdist(": "from scipy.spatial.distance import cdist",
    "norm.pdf(": "from scipy.stats import norm",
    "make_column_transformer(": "from sklearn.compose import make_column_transformer",
    "SimpleImputer(": "from sklearn.impute import SimpleImputer",
    "make_pipeline(": "from sklearn.pipeline import make_pipeline",
    "FunctionTransformer(": "from sklearn.preprocessing import FunctionTransformer",
    "OneHotEncoder(": "from sklearn.preprocessing import OneHotEncoder",
    "StandardScaler(": "from sklearn.preprocessing import StandardScaler",
    "compute_sample_weight(": "from sklearn.utils.class_weight import compute_sample_weight",
}
# For each kind of column, the steps that fill and encode it.
_FILL_A_NUMBER = 'SimpleImputer(strategy="median")'
_STEPS = {
    Kind.NUMBER: [_FILL_A_NUMBER],
    Kind.DATE: ["FunctionTransformer(days_since_1970)", _FILL_A_NUMBER],
    Kind.CATEGORY: [
        'SimpleImputer(strategy="most_frequent")',
        'OneHotEncoder(drop="if_binary", handle_unknown="ignore")',
    ],
}
_DAYS_SINCE_1970 = """def days_since_1970(dates):
    return (dates.astype("datetime64[s]") - np.datetime64("1970")) / np.timedelta64(1, "D")
"""


def script(trained: TrainedModel) -> str:
    """Returns a script that defines X, and f for rows in the same units as X.

    Raises InputError if there is no model.
    """
    require_fits(trained)
    if (count := len(trained.dataset) * len(trained.feature_columns)) > VALUE_LIMIT:
        message = tr(
            "{count:,} values are too many for a script: the limit is {limit:,}. Use fewer"
            " rows or features."
        )
        raise InputError(message.format(count=count, limit=VALUE_LIMIT))
    preparation = _preparation(trained)
    source = fit_source(trained, "prepare({})" if preparation else "{}")
    code = [
        *comment(tr("Train the model on the points X.")),
        *_weighting(trained),
        *preparation,
        *source.lines,
        *comment(tr("Print the results. The comments give Kernel Studio's results, to compare.")),
        *_results(trained, source.results),
    ]
    imports = [line for name, line in _IMPORTS.items() if any(name in each for each in code)]
    lines = ["import numpy as np", *sorted(imports + source.imports), "", *_data(trained), ""]
    return "\n".join(lines + code) + "\n"


def _codes(trained: TrainedModel) -> list[int]:
    """Returns the value of y that stands for each class in the script."""
    count = len(trained.dataset.class_names)
    return [-1, 1] if count == 2 else list(range(count))


def _targets(trained: TrainedModel) -> Floats | None:
    dataset, task = trained.dataset, trained.settings.task
    if (classes := task.classes(dataset)) is None:
        return task.truth(dataset)
    return np.array(_codes(trained), dtype=np.float64)[classes]


def _cells(dataset: Dataset, column: int) -> list[str]:
    gap = "None" if dataset.types[column].kind is Kind.DATE else "np.nan"
    return [gap if cell is None else repr(cell) for cell in dataset.cells(column)]


def _data(trained: TrainedModel) -> list[str]:
    dataset, columns, targets = trained.dataset, trained.feature_columns, _targets(trained)

    cells = np.array([_cells(dataset, column) for column in columns], dtype=object).T
    kind = "" if all(dataset.types[c].kind is Kind.NUMBER for c in columns) else ", dtype=object"

    def arrays(rows: Indices, suffix: str) -> list[str]:
        points = (f"[{', '.join(row)}]" for row in cells[rows].tolist())
        lines = [f"X{suffix} = np.array({listed(points)}{kind})"]
        if targets is not None:
            lines.append(f"y{suffix} = np.array({listed(map(exact, targets[rows]))})")
        return lines

    rows = non_test_rows(dataset)
    lines = arrays(rows, "")
    if dataset.weights is not None:
        lines.append(f"weights = np.array({listed(map(exact, dataset.weights[rows]))})")
    if dataset.is_test is not None:
        lines += arrays(np.flatnonzero(dataset.is_test), "_test")
    lines.append(f"axes = {tuple(dataset.feature_names[column] for column in columns)!r}")
    if trained.settings.task.needs_classes:
        lines.append(f"classes = {dict(zip(_codes(trained), dataset.class_names, strict=True))!r}")
    return lines


def _weighting(trained: TrainedModel) -> list[str]:
    """Returns the lines that apply the class weights, and leave out the rows of weight 0."""
    dataset, settings, lines = trained.dataset, trained.settings, []
    names = ("X", "weights") if _targets(trained) is None else ("X", "y", "weights")
    leaving_out = [
        *comment(tr("Points with weight 0 are not used in training.")),
        f"{', '.join(names)} = {', '.join(f'{name}[weights > 0]' for name in names)}",
    ]
    rows = training_rows(dataset)
    if len(rows) < len(non_test_rows(dataset)):
        lines += leaving_out
    if settings.class_weights and settings.task.needs_classes:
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
    return [*lines, ""] if lines else []


def _preparation(trained: TrainedModel) -> list[str]:
    """Returns the lines that define `prepare`, the script's version of `Preparation`, if it is
    needed.
    """
    dataset, columns = trained.dataset, trained.feature_columns
    scaling = ["StandardScaler()"] if trained.scaler else []
    if dataset.is_numeric:
        return ["prepare = StandardScaler().fit(X).transform", ""] if scaling else []
    kinds = [dataset.types[column].kind for column in columns]
    lines = [_DAYS_SINCE_1970] if Kind.DATE in kinds else []
    for kind in dict.fromkeys(kinds):
        steps = _STEPS[kind] + scaling * (kind is not Kind.CATEGORY)
        lines.append(f"{kind} = make_pipeline{listed(steps, '()')}")
    # The inputs keep the order of their columns, so that w does too.
    runs = groupby(range(len(kinds)), kinds.__getitem__)
    parts = [*(f"({kind}, {list(places)})" for kind, places in runs), "sparse_threshold=0"]
    return [*lines, f"prepare = make_column_transformer{listed(parts, '()')}.fit(X).transform", ""]


def _printed(name: str, expression: str, ours: object) -> str:
    return f'print("{name}", {expression})  # Kernel Studio: {ours}'


def _rounded(name: str, expression: str, ours: Floats | float) -> str:
    """Returns a line that prints a rounded result, so that a 0 does not print as 1e-17."""
    sizes = np.abs(np.ravel(ours))
    places = _DIGITS
    if sizes.any():
        most, least = (math.ceil(math.log10(s)) for s in (sizes.max(), sizes[sizes > 0].min()))
        places = max(_DIGITS - most, _DIGITS // 2 - least)
    text = " ".join(f"{each + 0.0:.{_DIGITS}g}" for each in np.ravel(ours))
    shown = f"[{text}]" if np.ndim(ours) else text
    return _printed(name, f"np.round({expression}, {places}) + 0", shown)


def _results(trained: TrainedModel, available: dict[str, str]) -> list[str]:
    """Returns a line that prints each result, with our own value in a comment beside it."""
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
        case Classification():
            lines.append(_printed("misclassified:", "np.sum(predict(X) != y)", _mistakes(trained)))
            if tested:
                share = "np.mean(predict(X_test) == y_test)"
                lines.append(_rounded("test accuracy:", share, tested.accuracy or 0.0))
        case Regression():
            error = "np.sqrt(np.mean((y{0} - f(X{0})) ** 2))".format
            lines.append(_rounded("RMS error:", error(""), solution.fact("rmse") or 0.0))
            if tested:
                lines.append(_rounded("test RMS error:", error("_test"), tested.rmse or 0.0))
        case Novelty():
            lines.append(_printed("outliers:", "np.sum(predict(X) < 0)", _mistakes(trained)))
            if tested:
                count = int((tested.predicted < 0).sum())
                lines.append(_printed("test outliers:", "np.sum(predict(X_test) < 0)", count))
        case NewCoordinates():
            squares = [float(column.values @ column.values) for column in fit.columns()]
            lines.append(_rounded("eigenvalues:", "np.sum(f(X) ** 2, axis=0)", np.array(squares)))
            if trained.dataset.is_test is not None:
                lines.append('print("test rows:", f(X_test))')
    return lines


def _mistakes(trained: TrainedModel) -> int:
    """Counts the misclassified points or outliers among the rows that the script keeps."""
    kept = np.concatenate([machine.rows for machine in trained.machines])
    return int(np.isin(trained.mistakes, kept).sum())
