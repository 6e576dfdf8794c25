"""The one solver agrees with LIBSVM on weighted classification, one-class and regression."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.svm import SVC, SVR, OneClassSVM

from kernelstudio.learning.analysis.uniqueness import on_margin
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.gram import gram_of
from kernelstudio.learning.kernels.kernels import Gaussian, Laplacian, Linear, Polynomial, Sigmoid
from kernelstudio.learning.models.dual_fit import solve_dual
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.models.one_class import OneClassFit
from kernelstudio.learning.progress import unwatched
from kernelstudio.learning.qp.problem import Problem
from kernelstudio.learning.qp.starts import Start
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import train
from tests.learning.problems import preset


def solved(problem, warm_start=None):
    """Solves the problem. The tests read only what all dual fits share, so any kind will do."""
    count = len(problem.linear) // problem.gram.copies
    dataset = Dataset(problem.gram.points[:count], None)
    return solve_dual(problem, dataset, partial(OneClassFit, bound=1, nu=1), warm_start)


KERNELS = [Linear(), Polynomial(3, 0.3, 1.0), Gaussian(0.5), Gaussian(30.0), Laplacian(1.0)]


@dataclass(frozen=True)
class WideGaussian(Gaussian):
    """A Gaussian kernel for any number of features, which uses SciPy's distances."""

    def __call__(self, x, z):
        return np.exp(-self.gamma * cdist(x, z, "sqeuclidean"))


def weighted(kernel, points, targets, knob):
    labels, weights = np.sign(targets - 0.2), np.round(4 * targets) % 4 / 2
    ends = labels * knob * weights
    gram = gram_of(kernel, points, unwatched)
    problem = Problem(gram, labels, np.minimum(ends, 0), np.maximum(ends, 0))
    return problem, SVC(C=knob), labels, weights


def one_class(kernel, points, _, knob):
    count, nu = len(points), knob / 4
    gram = gram_of(kernel, points, unwatched, centre=False)
    problem = Problem(gram, np.zeros(count), np.zeros(count), np.ones(count), nu * count)
    return problem, OneClassSVM(nu=nu), np.zeros(count), np.ones(count)


def regression(kernel, points, targets, knob, epsilon=0.1):
    gram, count = gram_of(kernel, points, unwatched, copies=2), len(points)
    linear = np.concatenate([targets - epsilon, targets + epsilon])
    problem = Problem(gram, linear, np.repeat([0, -knob], count), np.repeat([knob, 0], count))
    return problem, SVR(C=knob, epsilon=epsilon), targets, np.ones(count)


MODELS = [weighted, one_class, regression]


def sample(count, features=2):
    random = np.random.default_rng(count)
    points = random.normal(size=(count, features)) + 1
    return points, np.sin(2 * points[:, 0]) + points[:, 1] / 2 + 0.2 * random.normal(size=count)


def assert_kkt(problem, matrix, fit):
    """Asserts the KKT conditions from the coefficients alone.

    If a point has two variables, they are the positive and negative parts of its cᵢ.
    """
    copies = len(problem.linear) // len(matrix)
    alpha = np.clip(np.tile(fit.coefficients, copies), problem.low, problem.high)
    assert_array_equal(alpha.reshape(copies, -1).sum(axis=0), fit.coefficients)
    assert alpha.sum() == pytest.approx(problem.total, abs=1e-10 * np.abs(alpha).sum())
    decision = matrix @ fit.coefficients + fit.b
    assert_allclose(fit.decision, decision, atol=fit.tolerance)
    gaps = problem.linear - np.tile(decision, copies)
    assert gaps[alpha < problem.high].max(initial=0) <= fit.tolerance
    assert gaps[alpha > problem.low].min(initial=0) >= -fit.tolerance


def solved_like_libsvm(model, kernel, points, targets, knob, warm_start=None):
    problem, peer, wanted, weights = model(kernel, points, targets, knob)
    solution, matrix = solved(problem, warm_start), kernel(points, points)
    assert solution.status is Status.OPTIMAL
    fit, used = solution.fit, weights > 0
    assert_kkt(problem, matrix, fit)
    assert_allclose(fit.function(points), fit.decision, atol=fit.tolerance)
    peer.set_params(kernel="precomputed", tol=1e-5)
    peer.fit(matrix[used][:, used], wanted[used], sample_weight=weights[used])
    sums = matrix[:, used][:, peer.support_] @ peer.dual_coef_[0]
    allowed = 2e-3 * max(1, np.abs(sums).max())  # LIBSVM keeps K in single precision
    assert_allclose(fit.decision - fit.b, sums, atol=allowed)
    low, high = fit.b_interval or (fit.b, fit.b)
    assert low - allowed <= peer.intercept_[0] <= high + allowed
    return solution


@pytest.mark.parametrize("count", [10, 120, 500])
@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
@pytest.mark.parametrize("model", MODELS)
def test_each_model_is_libsvms_from_cold(model, kernel, count):
    solution = solved_like_libsvm(model, kernel, *sample(count), 1.0)
    # Zero is the last resort, so a larger problem that reaches it had a guess that failed.
    assert count == 10 or Start.ZERO not in solution.route


@pytest.mark.parametrize("model", MODELS)
def test_each_model_is_libsvms_on_many_points_with_explicit_features(model):
    assert Start.NEWTON in solved_like_libsvm(model, Linear(), *sample(1600), 1.0).route


@pytest.mark.parametrize("model", MODELS)
def test_each_model_is_libsvms_on_more_features_than_points(model):
    points, targets = sample(70, 160)
    assert solved_like_libsvm(model, Linear(), points - 1, targets, 1.0).route[-1] is Start.SMO


@pytest.mark.parametrize(
    ("kernel", "features"),
    [*((kernel, 2) for kernel in KERNELS), (WideGaussian(0.2), 5), (Linear(), 7)],
    ids=repr,
)
@pytest.mark.parametrize("model", MODELS)
def test_each_model_is_libsvms_from_a_warm_start_after_any_edit(model, kernel, features):
    random, (points, targets), knob = np.random.default_rng(0), sample(90, features), 1.0
    solution = solved_like_libsvm(model, kernel, points, targets, knob)
    for edit in ["move", "add", "move", "remove", "knob", "target"] * 2:
        points, targets, index = points.copy(), targets.copy(), random.integers(len(points))
        if edit == "move":
            points[index] += 0.3 * random.normal(size=features)
        elif edit == "add":
            points = np.vstack([points, random.normal(size=features)])
            targets = np.append(targets, random.normal())
        elif edit == "remove":
            points, targets = np.delete(points, index, 0), np.delete(targets, index)
        elif edit == "knob":
            knob *= 1.3
        else:
            targets[index] = 0.7 - targets[index]
        solution = solved_like_libsvm(model, kernel, points, targets, knob, solution.warm_start)
        assert solution.route[0] is Start.WARM
        assert Start.ZERO not in solution.route


def test_a_warm_start_may_come_from_any_other_model():
    warm_start = None
    for first in MODELS:
        for model in MODELS:
            for each, count, features in ((first, 40, 2), (model, 80, 2), (model, 80, 3)):
                problem = (each, WideGaussian(), *sample(count, features), 1.0)
                warm_start = solved_like_libsvm(*problem, warm_start).warm_start


@pytest.mark.parametrize("count", [60, 1100])
@pytest.mark.parametrize("model", MODELS)
def test_each_model_reaches_a_local_optimum_of_an_indefinite_kernel(model, count):
    kernel, (points, targets) = Sigmoid(0.5, -1.0), sample(count)
    problem = model(kernel, points, targets, 1.0)[0]
    solution = solved(problem)
    assert solution.status is Status.INDEFINITE_KERNEL
    assert_kkt(problem, kernel(points, points), solution.fit)


@pytest.mark.parametrize("unit", [1e-9, 1e12])
def test_regression_is_the_same_in_any_unit_of_the_target(unit):
    points, targets = sample(100)
    plain = solved(regression(Gaussian(), points, targets, 1.0)[0]).fit
    other = solved(regression(Gaussian(), points, unit * (targets + 500), unit, unit / 10)[0])
    assert_allclose(other.fit.decision / unit - 500, plain.decision, atol=1e-5)


@pytest.mark.parametrize("epsilon", [0, 100])
@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
def test_a_tube_may_have_no_width_or_hold_every_point(kernel, epsilon):
    points, targets = sample(200)
    problem = regression(kernel, points, targets, 1.0, epsilon)[0]
    fit = solved(problem).fit
    assert_kkt(problem, kernel(points, points), fit)
    assert fit.is_flat == (epsilon > 0)


def test_regression_keeps_one_row_of_the_gram_matrix_for_each_point():
    cold = solved(regression(Laplacian(), *sample(120), 1.0)[0])
    warm = solved(regression(Laplacian(), *sample(120), 1.01)[0], cold.warm_start)
    rows = warm.warm_start.rows.values
    assert len(rows) <= rows.shape[1] == 120


@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
def test_a_total_that_fills_every_bound_is_the_only_solution(kernel):
    fit = solved(one_class(kernel, *sample(50), 4.0)[0]).fit
    assert_array_equal(fit.coefficients, 1)
    assert fit.decision.max() == pytest.approx(0, abs=1e-9)


def test_a_total_is_refused_beyond_the_bounds_and_on_centred_features():
    points, zeros = sample(5)[0], np.zeros(5)
    with pytest.raises(ValueError, match="centred"):
        Problem(gram_of(Linear(), points, unwatched), zeros, zeros, zeros + 1, 2.0)
    with pytest.raises(ValueError, match="bounds"):
        Problem(gram_of(Gaussian(), points, unwatched), zeros, zeros, zeros + 1, 6.0)


@pytest.mark.parametrize("space", ["linear", "polynomial", "gaussian", "laplacian"])
def test_a_points_weight_counts_as_that_many_copies_of_it(space):
    dataset, settings = preset("moons", count=80, noise=0.3), Settings("soft", space, {"C": 2})
    trained = None
    for seed in range(4):
        weights = np.random.default_rng(seed).integers(4, size=80)
        trained = train(replace(dataset, weights=weights), settings, previous=trained)
        (fit,), repeats = trained.fits, weights[weights > 0]
        (copies,) = train(dataset.subset(np.repeat(np.arange(80), weights)), settings).fits
        assert_allclose(np.repeat(fit.decision, repeats), copies.decision, atol=1e-5)
        assert fit.primal == pytest.approx(copies.dual)
        assert_array_equal(np.repeat(on_margin(fit), repeats), on_margin(copies))


def test_a_point_of_no_weight_takes_no_part_in_a_hard_margin():
    dataset = preset("xor").subset([0, 0, 1, 2, 3])

    def fitted(*weights):
        return train(replace(dataset, weights=weights), Settings("hard", "linear")).machines[0]

    assert_allclose(fitted(0, 1, 1, 1, 1).solution.witness, [0.5, 0.5, 0.5, 0.5])
    three = fitted(0, 0, 1, 5, 1)
    assert three.rows.tolist() == [2, 3, 4]
    assert_allclose(three.solution.fit.multipliers, [2, 2, 4])
    assert fitted(*(dataset.labels > 0)).solution.status is Status.NEEDS_TWO_CLASSES
