"""Independent checks of the solver's answers, which use none of its own kernels or checks."""

import math
import warnings

import clarabel
import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from kernelstudio.learning.models.model import Status
from kernelstudio.learning.settings import Settings

EPSILON = np.finfo(float).eps
# The formulas that the tests type, and what they mean.
TYPED_LIFTS = {
    "x1*x2^2": lambda x1, x2: x1 * x2**2,
    "exp(-(x1^2+x2^2))": lambda x1, x2: np.exp(-(x1**2 + x2**2)),
    "x1+x2": lambda x1, x2: x1 + x2,
}
TYPED_KERNELS = {
    "(x1*z1+x2*z2+1)^2": lambda x1, x2, z1, z2: (x1 * z1 + x2 * z2 + 1) ** 2,
    "exp(-(x1-z1)^2-(x2-z2)^2)": lambda x1, x2, z1, z2: np.exp(-((x1 - z1) ** 2) - (x2 - z2) ** 2),
    "1/(1+(x1-z1)^2+(x2-z2)^2)": lambda x1, x2, z1, z2: 1 / (1 + (x1 - z1) ** 2 + (x2 - z2) ** 2),
    "x1*z1": lambda x1, x2, z1, z2: x1 * z1,
    "x1*z1-x2*z2": lambda x1, x2, z1, z2: x1 * z1 - x2 * z2,
}


def hard(space, formula="", **values):
    return Settings("hard", space, values, formula)


def soft(space, formula="", **values):
    return Settings("soft", space, values, formula)


def perceptron(space, formula="", **values):
    return Settings("perceptron", space, values, formula)


def explicit_features(points, settings):
    """Returns φ of the points for the linear kernel and the lifts, and None for other kernels."""
    x1, x2 = points.T
    sigma = settings.values["sigma"]

    def densities():
        squares = (points - points.mean(axis=0)) ** 2
        return np.exp(-squares / (2 * sigma**2)).sum(axis=1) / (sigma * math.sqrt(2 * math.pi))

    columns = {
        "linear": lambda: (x1, x2),
        "squared-difference": lambda: (x1, x2, (x1 - x2) ** 2),
        "product": lambda: (x1, x2, x1 * x2),
        "paraboloid": lambda: (x1, x2, x1**2 + x2**2),
        "parabola": lambda: (x1, x2, x1**2),
        "normal-density": lambda: (x1, x2, densities()),
        "quadratic": lambda: (x1**2, math.sqrt(2) * x1 * x2, x2**2),
        "typed-lift": lambda: (x1, x2, TYPED_LIFTS[settings.formula](x1, x2)),
    }.get(settings.space)
    return None if columns is None else np.column_stack(columns()).astype(np.longdouble)


def gram_matrix(points, settings):
    """Returns K in extended precision. Explicit features are centred, which changes only b."""
    if (features := explicit_features(points, settings)) is not None:
        features = features - features.mean(axis=0)
        return features @ features.T
    x1, x2 = np.asarray(points, dtype=np.longdouble).T[:, :, None]
    gamma, coef0, degree = (settings.values[name] for name in ("gamma", "coef0", "degree"))
    product, squares = x1 * x1.T + x2 * x2.T, (x1 - x1.T) ** 2 + (x2 - x2.T) ** 2
    return {
        "polynomial": lambda: (gamma * product + coef0) ** degree,
        "gaussian": lambda: np.exp(-gamma * squares),
        "laplacian": lambda: np.exp(-gamma * np.sqrt(squares)),
        "sigmoid": lambda: np.tanh(gamma * product + coef0),
        # A typed kernel is its formula in double precision, whatever cancels inside it.
        "typed-kernel": lambda: TYPED_KERNELS[settings.formula](
            *points.T[:, :, None], *points.T
        ).astype(np.longdouble),
    }[settings.space]()


def dual_objective(matrix, weights):
    return float(np.abs(weights).sum() - weights @ matrix @ weights / 2)


def assert_optimal(solution):
    """Asserts that λ meets the optimality conditions, and that the reported f follows from λ."""
    points, labels, found = solution.dataset.points, solution.dataset.labels, solution.classifier
    bound = solution.settings.C if solution.settings.model == "soft" else math.inf
    multipliers, matrix = found.multipliers, gram_matrix(points, solution.settings)
    assert ((multipliers >= 0) & (multipliers <= bound)).all(), "λ is out of bounds"
    assert abs(multipliers @ labels) <= 1e-10 * multipliers.sum(), "Σλy is not 0"
    tolerance = max(1e-6, 10 * EPSILON * float((np.abs(matrix) @ multipliers).max()))
    assert tolerance <= 1.001e-3, "it is ill-conditioned"
    sums = matrix @ (multipliers * labels)
    offsets = found.decision - sums
    decision = sums + (offsets.max() + offsets.min()) / 2
    assert np.abs(decision - found.decision).max() <= tolerance, "f is not λ's"
    margins = labels * decision
    assert margins[multipliers < bound].min(initial=1) >= 1 - tolerance, "a point is too near"
    assert margins[multipliers > 0].max(initial=1) <= 1 + tolerance, "a support vector is too far"
    assert np.abs(found.function(points) - decision).max() <= 2 * tolerance, "f(x) is not λ's"


def assert_witness(solution):
    """Asserts that both classes' weights are convex, and give the same point in feature space."""
    labels, witness = solution.dataset.labels, solution.witness
    assert (witness >= 0).all()
    assert math.isclose(witness[labels > 0].sum(), 1)
    assert math.isclose(witness[labels < 0].sum(), 1)
    points, signed = solution.dataset.points, witness * labels
    if (features := explicit_features(points, solution.settings)) is not None:
        allowed = 1e-9 * np.ptp(features, axis=0) + 1e-14 * np.abs(features).max(axis=0)
        assert (np.abs(signed @ features) <= allowed).all(), "the hulls do not meet there"
    else:
        signed, matrix = signed[witness > 0], gram_matrix(points[witness > 0], solution.settings)
        allowed = 1e-14 * (np.abs(signed) @ np.abs(matrix) @ np.abs(signed))
        assert abs(signed @ matrix @ signed) <= allowed, "the hulls do not meet there"


def assert_true(solution):
    """Asserts that an SVM's solution is correct for the status that it claims."""
    if solution.status is Status.NOT_SEPARABLE:
        assert_witness(solution)
    elif solution.status is Status.OPTIMAL or solution.classifier is not None:
        assert_optimal(solution)
    else:
        assert_may_be_refused(solution)


def assert_may_be_refused(solution):
    """Asserts that the solver had a good reason to give no answer.

    Either a class is missing, rounding in f could exceed 1e-3, or an indefinite kernel leaves a
    hard margin with no optimum.
    """
    points, labels, settings = solution.dataset.points, solution.dataset.labels, solution.settings
    if solution.status is Status.NEEDS_TWO_CLASSES:
        assert len(set(labels)) < 2
        return
    matrix = gram_matrix(points, settings)
    if solution.status is Status.INDEFINITE_KERNEL:
        assert settings.model == "hard"
        assert np.linalg.eigvalsh((matrix / np.abs(matrix).max()).astype(float))[0] < 0
        return
    assert solution.status is Status.ILL_CONDITIONED
    size = np.abs(matrix).max()
    if (features := explicit_features(points, settings)) is not None:
        size = np.sqrt(size * (features**2).sum(axis=1).max())
    # Rounding is at most 10ε·size·Σλ, so only a Σλ above this can excuse a refusal.
    least = 1e-3 / (10 * EPSILON * float(size))
    if settings.model == "soft":
        assert settings.C * len(labels) > least, "no λ within C could be ill-conditioned"
    elif np.isfinite(scaled := (matrix / size).astype(float)).all():
        # If no λ reaches a moderate C and no point is misclassified, that is the hard margin.
        penalty = least * float(size) / 1e6
        weights = libsvm_weights(scaled, labels, penalty)
        sums = scaled @ weights
        gap = sums[labels > 0].min() - sums[labels < 0].max()
        assert np.abs(weights).max() >= penalty or gap < 1.9, "LIBSVM finds the hard margin"


def libsvm_weights(matrix, labels, penalty):
    machine = SVC(kernel="precomputed", C=penalty, tol=1e-7, max_iter=20_000)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        machine.fit(matrix.astype(float), labels)
    weights = np.zeros(len(labels))
    weights[machine.support_] = machine.dual_coef_[0]
    return weights


def clarabel_plane(features, labels):
    """Returns the hard margin's w and b, by solving the primal problem with Clarabel."""
    size = features.shape[1]
    options = clarabel.DefaultSettings()
    options.verbose = False
    options.tol_gap_abs = options.tol_gap_rel = options.tol_feas = 1e-11
    result = clarabel.DefaultSolver(
        sparse.csc_matrix(np.diag([1.0] * size + [0.0])),
        np.zeros(size + 1),
        sparse.csc_matrix(_constraints(features, labels)),
        -np.ones(len(labels)),
        [clarabel.NonnegativeConeT(len(labels))],
        options,
    ).solve()
    return np.array(result.x[:-1]), result.x[-1]


def is_separable_by_lp(features, labels):
    constraints = _constraints(features, labels)
    cost = np.zeros(constraints.shape[1])
    result = linprog(cost, constraints, -np.ones(len(labels)), bounds=(None, None))
    return {0: True, 2: False}[result.status]


def _constraints(features, labels):
    """Returns the matrix A for which y·(w·φ + b) ≥ 1 becomes A·(w, b) ≤ −1."""
    return -labels[:, None] * np.column_stack([features, np.ones(len(labels))]).astype(float)
