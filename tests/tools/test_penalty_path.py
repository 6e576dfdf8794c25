import numpy as np
import pytest
from pytest import approx

from kernelstudio.errors import InputError
from kernelstudio.learning.data import textbook
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve
from kernelstudio.tools.path import maths as penalty_path
from kernelstudio.tools.path.maths import trace_path
from tests.tools.awkward import KINDS, awkward, violation_of

SPAN = (1e-3, 1e6)


@pytest.mark.parametrize("space", ["linear", "gaussian", "polynomial", "product"])
@pytest.mark.parametrize("kind", KINDS)
def test_the_path_is_optimal_between_its_breakpoints_too(kind, space):
    for seed in range(2):
        solution = awkward(kind, space, seed)
        path, dataset = trace_path(solution, SPAN), solution.dataset
        assert path.edges[[0, -1]] == approx(SPAN) and (np.diff(path.edges) > 0).all()
        for piece in path.pieces:
            for C in np.geomspace(piece.start, piece.end, 4):
                multipliers, bounds = piece.at(C), C * dataset.point_weights
                assert (multipliers <= bounds * (1 + 1e-7)).all()
                assert abs(multipliers @ dataset.labels) <= 1e-7 * multipliers.sum()
                assert violation_of(solution, multipliers, bounds) < 1e-5
        penalties = 10 ** np.random.default_rng(seed).uniform(-3, 6, 8)
        for C, margin in zip(penalties, path.margins(penalties), strict=True):
            fit = solve(dataset, solution.settings.with_values(C=C)).svm
            assert margin == approx(fit.margin or np.nan, rel=1e-5, nan_ok=True)
            if kind == "plain":  # where λ is unique
                assert path.piece_at(C).at(C) == approx(fit.multipliers, rel=1e-4)


def test_li_hangs_three_points_reach_the_hard_margin_at_a_quarter():
    path = trace_path(solve(textbook.three(), Settings("soft", "linear")), SPAN)
    assert path.edges[1:-1] == approx([0.25]) and path.hard_from == approx(0.25)
    assert path.support_counts.tolist() == [2, 2] and path.full_counts.tolist() == [2, 0]
    assert path.margins(np.array([0.1, 7])) == approx([1 / (0.1 * 8**0.5), 2**0.5])


def test_xor_has_no_margin_for_any_c():
    xor = Dataset.of_classes([(0, 0), (1, 1)], [(0, 1), (1, 0)])
    path = trace_path(solve(xor, Settings("soft", "linear")), SPAN)
    assert np.isnan(path.margins(np.geomspace(*SPAN))).all() and path.hard_from is None


def test_an_indefinite_kernel_and_too_many_points_are_refused(monkeypatch):
    with pytest.raises(InputError, match="not a valid kernel"):
        trace_path(awkward("plain", "sigmoid", 0), SPAN)
    monkeypatch.setattr(penalty_path, "POINT_LIMIT", 13)
    with pytest.raises(InputError, match="up to 13 points"):
        trace_path(awkward("plain", "linear", 0), SPAN)
