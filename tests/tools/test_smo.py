import numpy as np
import pytest
from pytest import approx

from kernelstudio.errors import InputError
from kernelstudio.learning.data import textbook
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve
from kernelstudio.tools.smo import maths as smo
from kernelstudio.tools.smo.maths import Ending, run_smo
from tests.tools.awkward import KINDS, awkward, dual_of, violation_of

SPACES = ("linear", "gaussian", "polynomial", "product")


def check_steps(run):
    """Checks each step against the kernel itself, using none of SMO's own sums."""
    solution, dataset = run.solution, run.solution.dataset
    y, bounds = dataset.labels, run.bound * dataset.point_weights
    gram, now = solution.kernel(dataset.points, dataset.points), np.zeros(len(y))
    for position, step in enumerate(run.steps[:40]):
        (i, j), fit = step.pair, run.fit(position)
        assert fit.multipliers.tolist() == now.tolist()
        f = gram @ (now * y) + fit.b
        assert fit.function(dataset.points) == approx(f, abs=1e-8)
        assert step.errors == approx((f - y)[[i, j]], abs=1e-8)
        assert step.eta == approx(gram[i, i] + gram[j, j] - 2 * gram[i, j], abs=1e-10)
        assert run.violations[position] == approx(violation_of(solution, now, bounds), abs=1e-8)

        def moved_to(second, i=i, j=j, start=now):
            moved = start.copy()
            moved[i], moved[j] = start[i] + y[i] * y[j] * (start[j] - second), second
            return moved

        def is_feasible(multipliers):
            return (multipliers > -1e-10).all() and (multipliers < bounds + 1e-10).all()

        for end, outwards in ((step.low, -1e-6), (step.high, 1e-6)):
            if np.isfinite(end):
                assert is_feasible(moved_to(end)) and not is_feasible(moved_to(end + outwards))
        along = np.linspace(step.low, min(step.high, 2 * step.after[1] + 100), 21)
        parabola = [dual_of(solution, moved_to(second)) for second in along]
        assert run.dual_along(position, along) == approx(parabola, abs=1e-7)
        best = max(parabola)
        now = now.copy()
        now[[i, j]] = step.after
        assert (now >= 0).all() and (now <= bounds).all() and now @ y == approx(0, abs=1e-10)
        assert run.duals[position + 1] == approx(dual_of(solution, now))
        assert run.duals[position + 1] >= best - 1e-9
    assert (np.diff(run.duals) >= 0).all()


@pytest.mark.parametrize("space", SPACES)
@pytest.mark.parametrize("kind", [*KINDS, "apart"])
def test_each_step_is_the_best_on_its_segment_and_the_last_is_the_solvers_answer(kind, space):
    for seed, C in enumerate((0.05, 1, 20)):
        solution = awkward(kind, space, seed, "hard" if kind == "apart" else "soft", C=C)
        run = run_smo(solution)
        check_steps(run)
        best, end = solution.svm, run.fit(run.last)
        assert end.dual == approx(best.dual) and end.decision == approx(best.decision, abs=1e-6)
        # The duality gap is at most the violation for each unit of λ that is out of place.
        own = run.fit(len(run.steps))
        astray = np.abs(own.multipliers - best.multipliers).sum()
        assert -1e-8 <= best.dual - own.dual <= run.violations[-1] * astray + 1e-8
        assert (run.last == len(run.steps)) == (run.ending is Ending.EXACT)


def test_li_hangs_three_points_take_one_step():
    run = run_smo(solve(textbook.three(), Settings("hard", "linear")))
    (step,) = run.steps
    assert (step.pair, step.eta, step.after) == ((0, 2), approx(8), approx((0.25, 0.25)))
    assert run.ending is Ending.EXACT and run.fit(1).b == approx(-2)


def test_twins_of_opposite_classes_go_to_their_bound_or_rise_for_ever_without_one():
    twins = Dataset.of_classes([(0.3, 0.7), (2, 2)], [(0.3, 0.7)])
    step = run_smo(solve(twins, Settings(values={"C": 3}))).steps[0]
    assert (step.eta, step.unclipped, step.after) == (0, None, (3, 3))
    assert run_smo(solve(twins, Settings("hard"))).ending is Ending.UNBOUNDED


def test_without_a_hard_margin_the_run_claims_no_answer():
    xor = Dataset.of_classes([(0, 0), (1, 1)], [(0, 1), (1, 0)])
    run = run_smo(solve(xor, Settings("hard", "linear")))
    check_steps(run)
    assert run.ending is Ending.UNFINISHED and run.last == len(run.steps) and not run.optimum


def test_an_indefinite_kernel_still_raises_the_dual_and_ends_at_its_own_kkt_point():
    runs = [run_smo(awkward("plain", "sigmoid", seed, C=5, coef0=1)) for seed in range(8)]
    assert any(step.eta < 0 for run in runs for step in run.steps)
    for run in runs:
        check_steps(run)
        assert run.last == len(run.steps) and not run.optimum
        assert violation_of(run.solution, run.fit(run.last).multipliers, 5) <= 1e-3


def test_too_many_points_are_refused(monkeypatch):
    monkeypatch.setattr(smo, "POINT_LIMIT", 13)
    with pytest.raises(InputError, match="up to 13 points, but the dataset has 14"):
        run_smo(awkward("plain", "linear", 0))
