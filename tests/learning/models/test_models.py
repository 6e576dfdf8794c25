"""Each model against scikit-learn, a closed form or its own optimality conditions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import KernelPCA
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVR, OneClassSVM

from kernelstudio.errors import InputError
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve
from kernelstudio.learning.training import train

SPACES = st.sampled_from(["linear", "polynomial", "gaussian", "laplacian"])
COSTS = st.sampled_from([0.01, 1, 100])
SQUARE = [(0, 0), (0, 1), (1, 0), (1, 1), (0.5, 0.5)]


@st.composite
def tables(draw):
    """Draws tables with repeated rows, weights, and a last column that depends on the others."""
    random = np.random.default_rng(draw(st.integers(0, 10_000)))
    count, features = draw(st.integers(4, 40)), draw(st.sampled_from([1, 2, 5, 30]))
    points = random.normal(size=(count, features)) / features**0.5
    points[: draw(st.integers(1, 3))] = points[0]
    last = np.sin(2 * points[:, 0]) + 0.2 * random.normal(size=count)
    weights = random.uniform(0.5, 3, count) if draw(st.booleans()) else None
    return Dataset(np.column_stack([points, last]), np.arange(count) % 2, weights=weights)


def solved(dataset, model, space, **values):
    if not isinstance(dataset, Dataset):
        dataset = Dataset(np.array(dataset, dtype=float), None)
    return train(dataset, Settings(model, space, values)).machines[0].solution


def checked(dataset, model, space, **values):
    """Returns the fit and its Gram matrix, after checking that f is the sum that it reports."""
    solution = solved(dataset, model, space, **values)
    assert solution.status is Status.OPTIMAL
    fit, points = solution.fit, solution.dataset.points
    gram = solution.kernel(points, points)
    assert gram @ fit.coefficients + fit.b == pytest.approx(fit.decision, abs=1e-6)
    assert fit.function(points) == pytest.approx(fit.decision, abs=1e-6)
    return fit, gram


@given(tables(), SPACES, COSTS)
def test_ridge_agrees_with_scikit_learn(dataset, space, alpha):
    fit, gram = checked(dataset, "ridge", space, alpha=alpha)
    peer = KernelRidge(alpha, kernel="precomputed")
    peer.fit(gram, dataset.points[:, -1], dataset.weights)
    assert fit.coefficients == pytest.approx(peer.dual_coef_, abs=1e-6)
    assert fit.b == 0


@given(tables(), SPACES, COSTS)
def test_least_squares_solves_its_bordered_system(dataset, space, C):
    fit, gram = checked(dataset, "least-squares", space, C=C)
    ones = np.ones((len(gram), 1))
    system = np.block([[gram + np.diag(0.5 / (C * dataset.point_weights)), ones], [ones.T, 0]])
    expected = np.linalg.solve(system, np.append(dataset.labels, 0))
    assert [*fit.coefficients, fit.b] == pytest.approx(expected, abs=1e-6)


@given(tables(), SPACES, st.sampled_from([1e-6, 1, 1e4]))
def test_logistic_regression_meets_its_optimality_conditions(dataset, space, C):
    fit, _ = checked(dataset, "logistic", space, C=C)
    pull = dataset.point_weights / (1 + np.exp(np.minimum(fit.functional_margin, 500)))
    assert fit.multipliers / C == pytest.approx(pull, abs=1e-7)
    assert fit.coefficients.sum() == pytest.approx(0, abs=1e-7 * C)


@given(tables(), COSTS)
def test_linear_logistic_regression_agrees_with_scikit_learn(dataset, C):
    fit, _ = checked(dataset, "logistic", "linear", C=C)
    peer = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12)
    peer.fit(dataset.points, dataset.labels, dataset.weights)
    assert fit.w == pytest.approx(peer.coef_[0], abs=1e-5)
    assert fit.probability(fit.decision) == pytest.approx(
        peer.predict_proba(dataset.points)[:, 1], abs=1e-6
    )


@given(tables(), SPACES, st.sampled_from([0.1, 1, 10]), st.sampled_from([0, 0.1, 0.5]))
def test_svr_closes_its_duality_gap_and_agrees_with_libsvm(dataset, space, C, epsilon):
    fit, gram = checked(dataset, "svr", space, C=C, epsilon=epsilon)
    facts = {fact.key: fact.value for fact in fit.facts()}
    assert facts["primal"] == pytest.approx(facts["dual"], abs=1e-4)
    peer = SVR(kernel="precomputed", C=C, epsilon=epsilon, tol=1e-9)
    peer.fit(gram, dataset.points[:, -1], dataset.weights)
    assert fit.decision - fit.b == pytest.approx(peer.predict(gram) - peer.intercept_, abs=2e-3)


@given(tables(), SPACES, st.sampled_from([0.05, 0.33, 0.9]))
def test_one_class_agrees_with_libsvm_and_nu_bounds_its_shares(dataset, space, nu):
    fit, gram = checked(dataset, "one-class", space, nu=nu)
    peer = OneClassSVM(kernel="precomputed", nu=nu, tol=1e-9).fit(gram, None, dataset.weights)
    assert fit.decision - fit.b == pytest.approx(peer.score_samples(gram), abs=2e-3)
    shares = dataset.point_weights / dataset.point_weights.sum()
    assert shares[fit.mistakes].sum() - 1e-9 <= nu <= shares[fit.support_vectors].sum() + 1e-9


@given(tables(), SPACES)
def test_kernel_pca_agrees_with_scikit_learn(dataset, space):
    fit, gram = checked(dataset, "pca", space)
    peer = KernelPCA(2, kernel="precomputed", eigen_solver="dense")
    assert np.abs(fit.embedding) == pytest.approx(np.abs(peer.fit_transform(gram)), abs=1e-6)
    assert fit.eigenvalues[:2] == pytest.approx(peer.eigenvalues_, abs=1e-8)
    assert fit.functions[1](dataset.points) == pytest.approx(fit.embedding[:, 1], abs=1e-6)


def clusters(copies):
    """Equal clusters that are far apart, so that each eigenvalue is repeated."""
    cluster = np.random.default_rng(0).standard_normal((420 // copies, 2))
    return np.vstack([cluster + 100 * number for number in range(copies)])


@pytest.mark.parametrize(
    ("points", "gamma", "components"),
    [
        (np.random.default_rng(0).standard_normal((450, 9)), 0.1, 2),
        (np.random.default_rng(1).standard_normal((700, 3)), 0.3, 30),
        (np.random.default_rng(2).standard_normal((400, 1)), 1e-3, 3),
        (np.random.default_rng(3).standard_normal((400, 5)), 1e3, 2),
        (np.repeat([[0.0, 0], [1, 0], [0, 2]], 130, axis=0), 1, 4),
        (np.zeros((320, 2)), 1, 2),
        (clusters(3), 0.5, 2),
        (clusters(12), 0.5, 2),
    ],
)
def test_kernel_pca_of_many_points_has_the_leading_eigenpairs(points, gamma, components):
    settings = Settings("pca", values={"gamma": gamma, "components": components})
    fit = solve(Dataset(points, None), settings).fit
    centring = np.eye(len(points)) - 1 / len(points)
    centred = centring @ np.exp(-gamma * ((points[:, None] - points) ** 2).sum(axis=2)) @ centring
    exact = np.linalg.eigvalsh(centred)[::-1]
    close = {"abs": 1e-9 * max(1, exact[0])}

    assert fit.leading[:20] == pytest.approx(exact[:20], **close)
    assert fit.eigenvalues == pytest.approx(exact, **close)
    assert fit.total == pytest.approx(exact.sum(), **close)
    kept, embedding = exact[:components], fit.embedding
    assert centred @ embedding == pytest.approx(embedding * kept, **close)
    assert embedding.T @ embedding == pytest.approx(np.diag(kept), **close)
    assert fit.functions[1](points) == pytest.approx(embedding[:, 1], abs=1e-6)


def test_a_wide_tube_has_no_support_vector():
    fit = solved([(0, 0.01), (1, 0.03), (2, 0.02), (3, 0.08)], "svr", "linear").fit
    assert not len(fit.support_vectors)
    assert fit.decision == pytest.approx([0.045] * 4)


def test_the_tube_tilts():
    fit = solved([(x, x) for x in range(4)], "svr", "linear", epsilon=0.5, C=100).fit
    assert [*fit.w, fit.b] == pytest.approx([2 / 3, 0.5])


def test_far_from_the_points_a_gaussian_fit_is_b():
    fit = solved([(x, 2 * x) for x in range(5)], "svr", "gaussian", C=100).fit
    assert fit.function(np.array([[4.0], [10.0]])) == pytest.approx([7.9, 4])


def test_rounding_makes_no_outliers_of_points_on_the_boundary():
    fit = solved(SQUARE, "one-class", "gaussian", nu=0.01).fit
    assert fit.predict(fit.decision).tolist() == [1] * 5


def test_one_class_multipliers_have_libsvms_scale():
    fit = solved(SQUARE, "one-class", "gaussian").fit
    assert fit.multipliers == pytest.approx([0.625] * 4 + [0])
    assert (fit.b, fit.decision[4]) == pytest.approx((-1.16943, 0.34689), abs=1e-5)


def test_a_components_largest_entry_is_positive():
    fit = solved([(0, 0), (1, 0), (0, 2), (3, 1)], "pca", "gaussian", gamma=0.5).fit
    assert fit.embedding[:, 0] == pytest.approx([-0.54465, -0.49609, 0.31796, 0.72279], abs=1e-5)


def test_a_zero_eigenvalue_gives_zeros_and_a_negative_one_no_component():
    points = [(1, 0), (2, 0), (0, 1), (3, 3)]
    solution = solved(points, "pca", "sigmoid", coef0=0, components=3)
    assert solution.status is Status.INDEFINITE_KERNEL
    assert solution.fit.eigenvalues == pytest.approx([1.16884, 0, -0.08465, -0.41936], abs=1e-5)
    assert solution.fit.embedding[:, 1:].tolist() == [[0]] * 4


AWKWARD = {
    "no points": Dataset(),
    "one point": Dataset([(1, 2)], [1]),
    "copies": Dataset([(1, 2)] * 4, [0, 1, 0, 1]),
    "a constant target": Dataset([(x, 3) for x in range(6)], [0, 1] * 3),
    "huge values": Dataset([(1e15, 1), (-1e15, 2), (3, -1e15), (0, 0)], [0, 1, 1, 0]),
}


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("space", ["linear", "polynomial", "gaussian", "sigmoid", "parabola"])
@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_problem_gives_a_true_fit_or_a_status_that_says_why_not(model, space, name):
    solution = solved(AWKWARD[name], model, space)
    if (fit := solution.fit) is None:
        assert not solution.status.is_success
        return
    clear, size = fit.decision != 0, max(1, np.abs(fit.decision).max())  # rounding is given as 0
    f = fit.function(solution.dataset.points)
    assert f[clear] == pytest.approx(fit.decision[clear], abs=1e-3 * size)
    assert np.isfinite(fit.plot().y).all()
    assert all(np.isfinite(column.values).all() for column in fit.columns())


@pytest.mark.parametrize("model", ["ridge", "logistic", "least-squares", "pca"])
def test_too_many_points_for_a_whole_gram_matrix_are_refused(model):
    dataset = Dataset(np.random.default_rng(0).normal(size=(6001, 2)), np.arange(6001) % 2)
    with pytest.raises(InputError, match="6,001 points are too many"):
        solved(dataset, model, "gaussian")
    assert solved(dataset, model, "linear").status is Status.OPTIMAL
