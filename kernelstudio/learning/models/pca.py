"""Kernel PCA: the directions of greatest variance in feature space, as scikit-learn's `KernelPCA`.

With K centred, component k of point i is √eₖ·vₖᵢ, for the eigenvalues e and unit eigenvectors v.
Source: Schölkopf, Smola and Müller, "Nonlinear component analysis as a kernel eigenvalue problem"
(1998).
"""

from collections.abc import Sequence
from dataclasses import dataclass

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
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.kernels.mercer import MERCER_LIMIT
from kernelstudio.learning.models.fit import Fact, Fit, PointColumn
from kernelstudio.learning.models.model import Hints, Model, Outcome, Status
from kernelstudio.learning.models.plot import Plot
from kernelstudio.learning.models.python_source import Estimator
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.progress import Progress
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


@dataclass(frozen=True, eq=False)
class PcaFit(Fit):
    """The fit of kernel PCA. Its function f is the first component."""

    components: tuple[DecisionFunction, ...]
    expansions: tuple[Expansion, ...]  # the same functions
    embedding: Floats  # a row for each point, and a column for each component
    eigenvalues: Floats  # all N, descending

    @property
    def functions(self) -> tuple[DecisionFunction, ...]:
        return self.components

    def expansion(self, index: int = 0) -> Expansion:
        return self.expansions[index]

    def facts(self) -> tuple[Fact, ...]:
        words, total = "", float(self.eigenvalues.sum())
        if total > 0 and self.eigenvalues[-1] >= 0:
            share = 100 * float(self.eigenvalues[: len(self.components)].sum()) / total
            words = tr("{share}% of the variance is kept").format(share=short(share))
        return Fact("eigenvalues", self.eigenvalues, words), Fact("embedding", self.embedding)

    def columns(self) -> tuple[PointColumn, ...]:
        return tuple(
            PointColumn(f"PC{number}", f"PC{number}", values)
            for number, values in enumerate(self.embedding.T, 1)
        )

    def plot(self) -> Plot:
        caption = tr("An eigenvalue is variance × number of points. Faint components are not kept.")
        values = self.eigenvalues[:EIGENVALUES_PLOTTED]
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
        values, vectors = _spectrum(matrix, means, is_gram=features is None)
        if kernel.is_mercer:  # a negative eigenvalue can only be rounding
            values = np.maximum(values, 0.0)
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
            eigenvalues=values,
        )
        return Outcome(Status.INDEFINITE_KERNEL if values[-1] < 0 else Status.OPTIMAL, fit)

    def in_python(self, fits: Sequence[Fit]) -> Estimator:
        arguments = f'n_components={len(fits[0].functions)}, eigen_solver="dense"'
        return Estimator("decomposition.KernelPCA", arguments, "transform", has_b=False)


def _spectrum(matrix: Floats, means: Floats, *, is_gram: bool) -> tuple[Floats, Floats]:
    """Returns the eigenvalues and eigenvectors of the centred Gram matrix, with the largest first.

    `matrix` is K, or the features. An eigenvalue that is only a rounding error becomes 0.
    """
    noise = 4 * EPSILON * len(matrix) * float(np.abs(matrix).max())
    if is_gram:
        values, vectors = np.linalg.eigh(matrix - (means - means.mean()) - means[:, None])
        noise = max(noise, EPSILON * len(matrix) * float(np.abs(values).max()))
        return np.where(np.abs(values) > noise, values, 0.0)[::-1], vectors[:, ::-1]
    vectors, roots, _ = np.linalg.svd(matrix - means, full_matrices=False)
    values = np.where(roots > noise, roots**2, 0.0)
    return np.pad(values, (0, len(matrix) - len(values))), vectors


def _signed(vector: Floats) -> Floats:
    """Returns the vector or its negative, whichever makes the entry of largest size positive."""
    sizes = np.abs(vector)
    signed: Floats = vector * np.sign(vector[(sizes >= (1 - TIE) * sizes.max()).argmax()])
    return signed
