from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import hinge_loss, log_loss

from kernelstudio.errors import InputError
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.progress import unwatched
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve
from kernelstudio.tools.losses.maths import LOSSES, under_each_loss

MOONS = PresetChoice("moons", {"count": 40, "noise": 0.3}).dataset()


def test_the_totals_are_scikit_learns_weighted_losses():
    weights = np.random.default_rng(0).uniform(0.5, 2, 40)
    fit = solve(replace(MOONS, weights=weights), Settings(space="linear")).fit
    y, f = fit.labels, fit.decision
    assert {name: loss.total(fit) for name, loss in LOSSES.items()} == pytest.approx(
        {
            "zero-one": weights[fit.mistakes].sum(),
            "perceptron": weights[fit.mistakes] @ np.abs(f[fit.mistakes]),
            "hinge": hinge_loss(y, f, sample_weight=weights) * weights.sum(),
            "logistic": log_loss(y, 1 / (1 + np.exp(-f)), sample_weight=weights, normalize=False),
            "squared": weights @ (y - f) ** 2,
        }
    )


@pytest.mark.parametrize("preset", ["xor", "moons", "circles", "spirals", "outlier"])
def test_a_hard_margin_pays_exactly_no_hinge_loss(preset):
    assert LOSSES["hinge"].total(solve(PresetChoice(preset).dataset(), Settings("hard")).fit) == 0


def test_each_fit_does_best_by_its_own_loss():
    solutions = under_each_loss(solve(MOONS, Settings("hard", values={"C": 3})), {}, unwatched)
    fits = {name: solutions[name].fit for name in ("hinge", "logistic", "squared")}
    for name in fits:
        costs = {k: fit.norm_squared / 2 + 3 * LOSSES[name].total(fit) for k, fit in fits.items()}
        assert min(costs, key=costs.get) == name


def test_too_many_points_are_refused():
    solution = solve(PresetChoice("blobs", {"count": 2001}).dataset(), Settings(space="linear"))
    with pytest.raises(InputError, match="2,000"):
        under_each_loss(solution, {}, unwatched)
