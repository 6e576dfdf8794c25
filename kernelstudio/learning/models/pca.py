"""Kernel PCA: the directions of greatest variance in feature space, as scikit-learn's `KernelPCA`.

With K centred, component k of point i is √eₖ·vₖᵢ, for the eigenvalues e and unit eigenvectors v.
Source: Schölkopf, Smola and Müller, "Nonlinear component analysis as a kernel eigenvalue problem"
(1998).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.arrays import EPSILON, Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.decision_functions import (
    Constant,
    DecisionFunction,
    Expansion,
    Hyperplane,
)
from kernelstudio.learning.kernels.definiteness import SMALL_SPECTRUM
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.kernels.mercer import MERCER_LIMIT
from kernelstudio.learning.linalg.lanczos import leading_eigenpairs
from kernelstudio.learning.models.fit import Fact, Fit, PointColumn
from kernelstudio.learning.models.model import Hints, Model, Outcome, Status
from kernelstudio.learning.models.plot import Plot
from kernelstudio.learning.models.python_source import Estimator
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.tasks import EMBEDDING
from kernelstudio.numerals import short

COMPONENTS = Parameter(
    "components", tr_noop("Components"), 2, (1, 10), (1, 1000), "integer",
    tr_noop(
        "The number of principal components to keep. A higher number keeps more of the variance in"
        " feature space."
    ),
)  # fmt: skip
# Entries of an eigenvector whose sizes agree to this share are tied, and the first sets its sign.
TIE = 1e-9
EIGENVALUES_PLOTTED = 20
# The limits on an eigenvector's residual, as shares of the largest eigenvalue. An eigenvalue that
# is only plotted has an error of about the residual's square.
COMPONENT_ERROR, PLOTTED_ERROR = 1e-13, 1e-6


@dataclass(frozen=True, eq=False)
class PcaFit(Fit):
    """The fit of kernel PCA. Its function f is the first component."""

    components: tuple[DecisionFunction, ...]
    expansions: tuple[Expansion, ...]  # the same functions
    embedding: Floats  # a row for each point, and a column for each component
    # The largest eigenvalues, in falling order: more than there are components, or else all N.
    leading: Floats
    total: float  # the sum of all the eigenvalues, or 0 if any is negative

    @cached_property
    def eigenvalues(self) -> Floats:
        """All N eigenvalues, in falling order. They take far longer than the fit does."""
        if len(self.leading) == len(self.dataset):
            return self.leading
        matrix = self.kernel.matrix(self.dataset.points, unwatched)
        values = np.linalg.eigvalsh(_centred(matrix, matrix.mean(axis=0)))[::-1]
        return np.maximum(_without_rounding(np.asarray(values), matrix), 0.0)

    @property
    def functions(self) -> tuple[DecisionFunction, ...]:
        return self.components

    def expansion(self, index: int = 0) -> Expansion:
        return self.expansions[index]

    def facts(self) -> tuple[Fact, ...]:
        words = ""
        if self.total > 0:
            share = 100 * float(self.leading[: len(self.components)].sum()) / self.total
            words = tr("{share}% of the variance is kept").format(share=short(share))
        spectrum = Fact("eigenvalues", lambda: self.eigenvalues, words)
        return spectrum, Fact("embedding", self.embedding)

    def columns(self) -> tuple[PointColumn, ...]:
        return tuple(
            PointColumn(f"PC{number}", f"PC{number}", values)
            for number, values in enumerate(self.embedding.T, 1)
        )

    def plot(self) -> Plot:
        caption = tr("An eigenvalue is variance × number of points. Faint components are not kept.")
        values = self.leading[:EIGENVALUES_PLOTTED]
        names = tr("component"), tr("eigenvalue")
        return Plot(tr("Eigenvalues"), caption, *names, values, kept=len(self.components))


@dataclass(frozen=True)
class Pca(Model):
    name = "pca"
    title = tr_noop("Kernel PCA")
    task = EMBEDDING
    parameters = (COMPONENTS,)
    takes_weights = False
    primal = (
        (tr_noop("maximise"), r"\mathrm{Var}_i\, (w \cdot \varphi(x_i))"),
        (tr_noop("subject to"), r"\Vert w \Vert = 1"),
    )
    dual = (
        (tr_noop("solve"), r"\sum_j\, c_j \kappa(x_i, x_j) + b = e\, c_i"),
        (tr_noop("subject to"), r"\sum_i\, c_i = 0,\;\;\; e \sum_i\, c_i^2 = 1"),
    )

    components: int = 2

    def fit(self, dataset: Dataset, kernel: Kernel, hints: Hints, progress: Progress) -> Outcome:
        points, features = dataset.points, kernel.features(dataset.points)
        if features is None and len(points) > MERCER_LIMIT:
            message = tr(
                "{count:,} points are too many for this model and kernel: the limit is {limit:,}."
            )
            raise InputError(message.format(count=len(points), limit=MERCER_LIMIT))
        matrix = kernel.matrix(points, progress) if features is None else features
        if not np.isfinite(np.vdot(matrix, matrix)):
            return Outcome(Status.ILL_CONDITIONED)
        means = matrix.mean(axis=0)
        found = None
        # For a kernel that may not be valid, the least eigenvalue matters too.
        if features is None and kernel.is_mercer and len(points) > SMALL_SPECTRUM:
            found = _leading(matrix, self.components, progress)
        values, vectors = found or _spectrum(matrix, means, is_gram=features is None)
        if kernel.is_mercer:  # a negative eigenvalue can only be rounding
            values = np.maximum(values, 0.0)
        total = float(matrix.trace() - means.sum() if found else values.sum() * (values[-1] >= 0))
        count = min(self.components, int((values >= 0).sum()))

        embedding, coefficients = np.zeros((2, len(points), count))
        functions: list[DecisionFunction] = [Constant(0.0)] * count
        for k in np.flatnonzero(values[:count]):
            vector, root = _signed(vectors[:, k]), np.sqrt(values[k])
            c = coefficients[:, k] = (vector - vector.mean()) / root
            embedding[:, k] = vector * root
            functions[k] = (
                Expansion(kernel, points, c, -float(means @ c))
                if features is None
                else Hyperplane(kernel, c @ (features - means), means, 0.0)
            )
        offsets = -means @ (
            coefficients if features is None else (features - means).T @ coefficients
        )
        expansions = tuple(
            Expansion(kernel, points, c, b)
            for c, b in zip(coefficients.T, offsets.tolist(), strict=True)
        )
        first, c, b = functions[0], expansions[0].weights, expansions[0].b
        rounding = len(points) * EPSILON * float(np.abs(embedding).max())
        fit = PcaFit(
            *(dataset, kernel, first, c, b, embedding[:, 0], float(values[0] > 0), rounding),
            components=tuple(functions),
            expansions=expansions,
            embedding=embedding,
            leading=values,
            total=total if values[0] else 0.0,
        )
        return Outcome(Status.INDEFINITE_KERNEL if values[-1] < 0 else Status.OPTIMAL, fit)

    def in_python(self, fits: Sequence[Fit]) -> Estimator:
        arguments = f'n_components={len(fits[0].functions)}, eigen_solver="dense"'
        return Estimator("decomposition.KernelPCA", arguments, "transform", has_b=False)


def _leading(matrix: Floats, components: int, progress: Progress) -> tuple[Floats, Floats] | None:
    """Returns the first few results of `_spectrum` for K, or None if it must find them all."""
    errors = np.full(max(EIGENVALUES_PLOTTED, components + 1), PLOTTED_ERROR)
    errors[: components + 1] = COMPONENT_ERROR

    def times(rows: Floats) -> Floats:
        products = (rows - rows.mean(axis=1, keepdims=True)) @ matrix
        return np.asarray(products - products.mean(axis=1, keepdims=True))

    found = leading_eigenpairs(times, len(matrix), errors, progress)
    return found and (_without_rounding(found[0], matrix), found[1].T)


def _centred(matrix: Floats, means: Floats) -> Floats:
    centred: Floats = matrix - (means - means.mean())
    centred -= means[:, None]
    return centred


def _without_rounding(values: Floats, matrix: Floats) -> Floats:
    """Returns the centred K's eigenvalues, with 0 for each that is only a rounding error."""
    largest = max(4 * matrix.max(), -4 * matrix.min(), np.abs(values).max())
    return np.where(np.abs(values) > EPSILON * len(matrix) * largest, values, 0.0)


def _spectrum(matrix: Floats, means: Floats, *, is_gram: bool) -> tuple[Floats, Floats]:
    """Returns the eigenvalues and eigenvectors of the centred Gram matrix, with the largest first.

    `matrix` is K, or the features. An eigenvalue that is only a rounding error becomes 0.
    """
    if is_gram:
        values, vectors = np.linalg.eigh(_centred(matrix, means))
        return _without_rounding(values[::-1], matrix), vectors[:, ::-1]
    noise = 4 * EPSILON * len(matrix) * float(np.abs(matrix).max())
    vectors, roots, _ = np.linalg.svd(matrix - means, full_matrices=False)
    values = np.where(roots > noise, roots**2, 0.0)
    return np.pad(values, (0, len(matrix) - len(values))), vectors


def _signed(vector: Floats) -> Floats:
    """Returns the vector or its negative, whichever makes the entry of largest size positive."""
    sizes = np.abs(vector)
    signed: Floats = vector * np.sign(vector[(sizes >= (1 - TIE) * sizes.max()).argmax()])
    return signed
