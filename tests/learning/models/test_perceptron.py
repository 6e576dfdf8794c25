from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.kernels import Linear
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.models.perceptron import trace
from kernelstudio.learning.solution import solve
from tests.learning.oracles import assert_witness, gram_matrix, perceptron
from tests.learning.problems import preset


def counts_by_the_book(matrix, labels, limit):
    counts = np.zeros(len(labels), dtype=int)
    while counts.sum() < limit:
        wrong = np.flatnonzero(labels * ((matrix + 1) @ (counts * labels)) <= 0)
        if not len(wrong):
            break
        counts[wrong[0]] += 1
    return counts


def test_three_points_take_the_textbooks_seven_updates():
    solution = solve(preset("li-hang-3"), perceptron("linear"))
    found = solution.classifier
    assert (solution.status, solution.fact("updates")) == (Status.CONVERGED, 7)
    assert [*found.w, found.b] == [1, 1, -3]
    assert found.multipliers.tolist() == [2, 0, 5]
    assert trace(solution.dataset, Linear()).corrected.tolist() == [0, 2, 2, 2, 0, 2, 2]


def test_it_has_no_margin_and_no_support_vectors():
    found = solve(preset("blobs"), perceptron("linear"))
    assert [fact.key for fact in found.facts()] == ["updates", "mistakes"]
    assert not len(found.fit.support_vectors)
    assert not found.fit.slack.any()


def test_ties_in_decimals_are_mistakes_as_in_exact_arithmetic():
    for seed in range(20):
        random = np.random.default_rng(seed)
        tenths, labels = random.integers(-9, 10, (6, 2)), np.resize([1, -1], 6)
        solution = solve(Dataset.binary(tenths / 10, labels), perceptron("linear", update_limit=60))
        exact = (tenths @ tenths.T).astype(object) * Fraction(1, 100)
        assert_array_equal(solution.classifier.multipliers, counts_by_the_book(exact, labels, 60))


@pytest.mark.parametrize("space", ["polynomial", "gaussian", "laplacian", "sigmoid"])
def test_with_a_kernel_it_makes_the_books_updates(space):
    dataset, settings = preset("moons", count=40), perceptron(space, degree=3, update_limit=150)
    found, matrix = solve(dataset, settings).classifier, gram_matrix(dataset.points, settings)
    counts = counts_by_the_book(matrix, dataset.labels, 150)
    assert_array_equal(found.multipliers, counts)
    expected = ((matrix + 1) @ (counts * dataset.labels)).astype(float)
    assert_allclose(found.decision, expected, atol=1e-9)
    assert_allclose(found.function(dataset.points), expected, atol=1e-9)


@pytest.mark.parametrize("limit", [1, 10**9])
def test_on_xor_it_cannot_converge_whatever_the_limit(limit):
    solution = solve(preset("xor"), perceptron("linear", update_limit=limit))
    assert solution.status is Status.NOT_SEPARABLE
    assert_witness(solution)


def test_a_run_that_stopped_early_continues_to_the_same_end():
    circles, settings = preset("circles"), perceptron("normal-density")
    early = solve(circles, settings.with_values(update_limit=300))
    assert (early.status, early.witness) == (Status.NOT_CONVERGED, None)
    assert early.fact("updates") == 300
    continued, whole = solve(circles, settings, previous=early), solve(circles, settings)
    assert (continued.status, continued.fact("updates")) == (
        Status.CONVERGED,
        whole.fact("updates"),
    )
    assert_array_equal(continued.classifier.multipliers, whole.classifier.multipliers)
    again = solve(circles, early.settings, previous=continued)
    assert_array_equal(again.classifier.multipliers, early.classifier.multipliers)


def test_converging_on_the_last_update_allowed_counts():
    statuses = [
        solve(preset("li-hang-3"), perceptron("linear", update_limit=limit)).status
        for limit in (6, 7)
    ]
    assert statuses == [Status.NOT_CONVERGED, Status.CONVERGED]


def test_an_edit_starts_the_run_afresh():
    before = solve(preset("li-hang-3"), perceptron("linear"))
    dataset = before.dataset.moved([2], (-1, -1))
    assert solve(dataset, before.settings, previous=before).fact("updates") == 1


def test_the_lifted_circles_converge_within_the_default_limit():
    for seed in range(20):
        solution = solve(preset("circles", seed=seed), perceptron("normal-density"))
        assert solution.status is Status.CONVERGED
        assert not len(solution.classifier.mistakes)
