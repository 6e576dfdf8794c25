import numpy as np
import pytest

from kernelstudio.learning.data.dataset import POINT_LIMIT
from kernelstudio.learning.kernels.gram import KernelGram
from kernelstudio.learning.kernels.kernels import Gaussian
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.progress import Cancelled, unwatched
from kernelstudio.learning.qp import basis
from kernelstudio.learning.solution import solve
from tests.learning.oracles import assert_optimal, hard, perceptron, soft
from tests.learning.problems import distorted, preset


def cancelling_after(calls):
    left = iter(range(calls))

    def progress(share):
        assert share is None or 0 <= share <= 1
        if next(left, None) is None:
            raise Cancelled

    return progress


@pytest.mark.parametrize(
    "settings", [soft("linear", C=100), soft("polynomial", degree=3, C=1e4), soft("gaussian", C=10)]
)
def test_the_most_points_allowed_are_solved(settings):
    dataset = preset("moons", count=POINT_LIMIT)
    found = solve(dataset, settings).classifier
    used, labels = found.support_vectors, dataset.labels
    weights = (found.multipliers * labels)[used]
    sample = np.union1d(used[::20], np.arange(0, POINT_LIMIT, 20))
    kernel = settings.kernel(dataset.points)
    decision = kernel(dataset.points[sample], dataset.points[used]) @ weights + found.b
    assert decision == pytest.approx(found.decision[sample], abs=1e-5)
    assert found.primal == pytest.approx(found.dual, rel=1e-6)
    assert found.functional_margin[found.multipliers < settings.C].min() > 1 - 1e-6


@pytest.mark.parametrize(
    "settings",
    [
        soft("linear"),
        soft("gaussian", C=100),
        soft("laplacian", C=100),
        soft("sigmoid"),
        hard("polynomial", degree=5),
        perceptron("gaussian"),
    ],
)
def test_a_solve_can_be_cancelled_at_its_start_and_in_its_middle(settings):
    dataset, calls = preset("moons", count=1200, noise=0.3), []
    solve(dataset, settings, progress=calls.append)
    assert len(calls) > 4
    for allowed in (0, len(calls) // 2, len(calls) - 1):
        with pytest.raises(Cancelled):
            solve(dataset, settings, progress=cancelling_after(allowed))


def test_a_cancelled_solve_leaves_its_starting_point_sound():
    settings = soft("laplacian", C=10)
    before = solve(preset("moons", count=300, noise=0.3), settings)
    dataset = before.dataset.moved(before.classifier.support_vectors[:1], (2, 2))
    for allowed in range(4):
        with pytest.raises(Cancelled):
            solve(dataset, settings, previous=before, progress=cancelling_after(allowed))
    assert_optimal(solve(dataset, settings, previous=before))


def test_thousands_of_free_multipliers_under_a_low_rank_need_no_large_factor():
    tiny = distorted(preset("circles", count=POINT_LIMIT, noise=0.3), "tiny", None)
    gram = KernelGram(Gaussian(), tiny.points, unwatched)
    for count in (3_000, POINT_LIMIT):
        assert 0 < len(basis.working_set_among(gram, np.arange(count)).core.indices) < 100
    assert solve(tiny, soft("gaussian", C=862)).status is Status.OPTIMAL
