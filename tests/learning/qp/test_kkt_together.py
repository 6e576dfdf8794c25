"""Testing several α at once passes nothing that the KKT test of a single α would refuse."""

import numpy as np
import pytest

from kernelstudio.learning.kernels.gram import gram_of
from kernelstudio.learning.kernels.kernels import Gaussian
from kernelstudio.learning.progress import unwatched
from kernelstudio.learning.qp.problem import Problem, check_kkt, check_kkt_together
from kernelstudio.learning.qp.solver import solve_qp


@pytest.mark.parametrize("penalty", [0.01, 1, 1000])
@pytest.mark.parametrize("gamma", [0.1, 2, 500])
def test_both_tests_judge_an_optimum_and_its_disturbed_copies_alike(penalty, gamma):
    random = np.random.default_rng(0)
    points, y = random.standard_normal((60, 3)), random.choice([-1.0, 1.0], 60)
    gram = gram_of(Gaussian(gamma), points, unwatched)
    problem = Problem(gram, y, np.minimum(penalty * y, 0), np.maximum(penalty * y, 0))
    best = solve_qp(problem).optimum.alpha
    unbalanced = best.copy()
    unbalanced[np.abs(best).argmax()] *= 1 - 1e-7
    alphas = np.array([best, unbalanced, 0 * best, *(best * (1 - gap) for gap in (1e-4, 0.5))])
    sums = np.array([gram.sums(alpha) for alpha in alphas])

    together = check_kkt_together(gram.norms, y, problem.low, problem.high, alphas, sums)

    alone = [check_kkt(problem, *pair) for pair in zip(alphas, sums, strict=True)]
    assert [*map(bool, together)] == [*map(bool, alone)] == [True, False, False, False, False]
    assert together[0].ends == alone[0].ends and together[0].tolerance == alone[0].tolerance
    assert alone[0].rounding <= together[0].rounding < 1e-8
