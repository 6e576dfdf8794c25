"""Binary classifiers that are solved together get the answers that each would get alone."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.svm import SVC

from kernelstudio.learning import training
from kernelstudio.learning.compiled.machine_code import machine_code
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.qp.smo.block import Block
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve
from kernelstudio.learning.training import train

GAUSSIAN = Settings(values={"gamma": 0.3})


def table(counts, seed=0, dimension=4):
    random = np.random.default_rng(seed)
    classes = random.permutation(np.repeat(np.arange(len(counts)), counts))
    centres = random.standard_normal((len(counts), dimension))
    points = centres[classes] + random.standard_normal((len(classes), dimension))
    return Dataset(points, classes, tuple("abcdefghij"[: len(counts)]))


@pytest.fixture
def solved_alone(monkeypatch):
    """The class names of each binary classifier that `train` solves by the general method."""
    names = []

    def watched(dataset, *others, **options):
        names.append(dataset.class_names)
        return solve(dataset, *others, **options)

    monkeypatch.setattr(training, "solve", watched)
    return names


def assert_same_as_alone(trained):
    for machine in trained.machines:
        ours, alone = machine.solution, solve(machine.solution.dataset, trained.settings)
        assert ours.status == alone.status == "optimal"
        assert ours.fit.decision == pytest.approx(alone.fit.decision, abs=1e-6)
        assert ours.fit.dual == pytest.approx(alone.fit.dual, rel=1e-6)
        assert ours.fit.b_interval == pytest.approx(alone.fit.b_interval, abs=1e-6)
        assert ours.fit.is_flat == alone.fit.is_flat


@given(
    counts=st.lists(st.sampled_from([1, 6, 15, 40]), max_size=3),
    model=st.sampled_from(["soft", "soft", "soft", "hard"]),
    multiclass=st.sampled_from(["one-vs-one", "one-vs-rest"]),
    penalty=st.sampled_from([1e-4, 0.05, 1, 100]),
    oddities=st.sets(st.sampled_from(["weights", "test rows", "empty class", "duplicates"])),
    seed=st.integers(0, 1000),
)
@settings(max_examples=60)
def test_each_classifier_agrees_with_libsvm(counts, model, multiclass, penalty, oddities, seed):
    dataset = table([9, *[0] * ("empty class" in oddities), 20, 5, *counts], seed)
    random = np.random.default_rng(seed)
    if "duplicates" in oddities:
        copies = dataset.subset(range(8))
        dataset = dataset.joined(copies)
        if model == "soft":  # which also allows one place to have two classes
            dataset = dataset.joined(replace(copies, classes=copies.classes[::-1]))
    if "weights" in oddities:
        dataset = replace(dataset, weights=random.choice([0.2, 1, 3], len(dataset)))
    if "test rows" in oddities:
        dataset = dataset.assigned(range(0, len(dataset), 9), is_test=True)
    trained = train(
        dataset, replace(GAUSSIAN.with_values(C=penalty), model=model, multiclass=multiclass)
    )

    assert_same_as_alone(trained)
    X, y = dataset.points, dataset.classes
    is_trained_on = np.full(len(y), True) if dataset.is_test is None else ~dataset.is_test
    for machine, f in zip(trained.machines, trained.own_decision, strict=True):
        negative, positive = machine.pair
        rows = is_trained_on & (negative is None or np.isin(y, machine.pair))
        weights = dataset.point_weights[rows] if model == "soft" else None
        peer = SVC(C=penalty if model == "soft" else 1e8, gamma=0.3, tol=1e-9)
        peer.fit(X[rows], y[rows] == positive, sample_weight=weights)
        # LIBSVM keeps K in single precision, so its error grows with the multipliers.
        error = 1e-6 * (1 + np.abs(peer.dual_coef_).sum())
        fit, expected = machine.solution.fit, peer.decision_function(X)
        assert f - fit.b == pytest.approx(expected - peer.intercept_, abs=error)
        low, high = fit.b_interval or (fit.b, fit.b)
        assert low - error <= peer.intercept_[0] <= high + error


@pytest.mark.parametrize("space", ["gaussian", "laplacian"])
def test_small_classes_need_no_solve_of_their_own(space, solved_alone):
    trained = train(table([20, 12, 30, 7, 20]), replace(GAUSSIAN, space=space))
    assert len(trained.machines) == 10 and not solved_alone
    assert_same_as_alone(trained)


def test_only_the_pair_whose_f_is_constant_is_solved_alone(solved_alone):
    dataset = table([25, 10, 0])
    twins = dataset.subset(np.flatnonzero(dataset.classes == 1)).flipped(range(10))
    trained = train(dataset.joined(twins), GAUSSIAN)
    assert solved_alone == [("b", "c")] and trained.fits[2].is_flat
    assert_same_as_alone(trained)


@pytest.mark.parametrize("claims_success", [True, False])
def test_an_unfinished_answer_is_never_reported(claims_success, solved_alone, monkeypatch):
    improve = Block.improve

    def stops_early(block, aim, *_):
        return improve(block, aim) if solved_alone else improve(block, 0.01) and claims_success

    monkeypatch.setattr(Block, "improve", stops_early)
    trained = train(table([20, 20, 20]), GAUSSIAN)
    assert len(solved_alone) == 3
    assert_same_as_alone(trained)


@pytest.mark.parametrize("dimension", [2, 5, 100])
def test_a_moved_point_starts_from_the_answers_that_were_found_together(dimension):
    dataset, chosen = table([20, 15, 25], 1, dimension), GAUSSIAN.with_values(gamma=1 / dimension)
    moved = dataset.moved([0], dataset.points[0] + 0.3)
    trained = train(moved, chosen, previous=train(dataset, chosen))
    assert [machine.solution.route for machine in trained.machines].count(("warm",)) == 2
    assert_same_as_alone(trained)


def test_a_symmetric_pattern_in_the_plane_gets_the_very_multipliers_of_a_solve_alone():
    angles = np.arange(8) * np.pi / 4
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    rings = Dataset(np.vstack([ring, 2 * ring, 3 * ring, 4 * ring]), np.repeat(range(4), 8), "abcd")
    chosen = Settings(values={"gamma": 1, "C": 100})
    for fit in train(rings, chosen).fits:
        assert fit.multipliers.tolist() == solve(fit.dataset, chosen).fit.multipliers.tolist()


def test_the_compiled_and_numpy_forms_give_the_same_bits(monkeypatch):
    assert machine_code.wait(), "the loops could not be compiled"
    dataset = table([20, 12, 50, 7])
    compiled = train(dataset, GAUSSIAN).own_decision
    monkeypatch.setattr(machine_code, "addresses", {})
    assert train(dataset, GAUSSIAN).own_decision.tobytes() == compiled.tobytes()
