import numpy as np
import pytest
from pytest import approx

from kernelstudio.errors import InputError
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.kernels.typed import DEFAULT_FORMULAS
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve

XOR = PresetChoice("xor").dataset()
MOONS = PresetChoice("moons", {"count": 60}).dataset()


def lift(formula, model="hard"):
    return Settings(model, "typed-lift", formula=formula)


def kernel(formula, model="soft"):
    return Settings(model, "typed-kernel", formula=formula)


def test_a_typed_lift_cuts_xor_with_the_plane_z_equals_a_half():
    model = solve(XOR, lift("(x1-x2)^2")).classifier
    assert (*model.w, model.b) == approx((0, 0, 2, -1), abs=1e-9)


def test_a_lift_that_only_tilts_the_plane_does_not_separate_xor():
    assert solve(XOR, lift("2x1 - x2")).status is Status.NOT_SEPARABLE


@pytest.mark.parametrize(("space", "formula"), DEFAULT_FORMULAS.items())
def test_the_default_formulas_separate_xor(space, formula):
    assert solve(XOR, Settings("hard", space, formula=formula)).status is Status.OPTIMAL


@pytest.mark.parametrize(
    ("formula", "space"),
    [("exp(-|x-z|^2)", "gaussian"), ("(x·z+1)^2", "polynomial"), ("exp(-|x-z|)", "laplacian")],
)
def test_a_typed_kernel_gives_the_same_solution_as_the_built_in_one(formula, space):
    typed, built_in = solve(MOONS, kernel(formula)), solve(MOONS, Settings(space=space))
    assert typed.status is Status.OPTIMAL
    assert typed.classifier.decision == approx(built_in.classifier.decision, abs=1e-5)


def test_a_typed_kernel_with_a_negative_eigenvalue_is_called_indefinite():
    assert solve(MOONS, kernel("tanh(x·z)")).status is Status.INDEFINITE_KERNEL


@pytest.mark.parametrize("model", ["perceptron", "hard", "soft"])
def test_a_kernel_that_is_not_symmetric_is_refused_with_the_reason(model):
    with pytest.raises(InputError, match=r"not symmetric.*κ\(x, z\) = 0 but κ\(z, x\) = 1"):
        solve(XOR, kernel("x1 z2", model))


def test_rounding_alone_does_not_make_a_kernel_asymmetric():
    settings = kernel("exp(-(x1^2 - 2x1 z1 + z1^2 + x2^2 - 2x2 z2 + z2^2))")
    gram = settings.kernel(MOONS.points)(MOONS.points, MOONS.points)
    assert (gram != gram.T).any()
    assert solve(MOONS, settings).status is Status.OPTIMAL


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        (lift("1/(x1 - 1)"), r"point 3 \(1, 0\)"),
        (lift("exp(1000 x2)"), r"point 2 \(0, 1\)"),
        (kernel("x·z/(|x||z|)"), r"κ\(x, x\).*point 1 \(0, 0\)"),
        (kernel("sqrt(1.5 - |x-z|^2)"), r"point 1 \(0, 0\) and point 4 \(1, 1\)"),
    ],
)
def test_a_formula_that_is_not_finite_at_a_point_is_refused_by_name(settings, named):
    with pytest.raises(InputError, match=named):
        solve(XOR, settings)


def test_one_bad_pair_among_many_points_is_found():
    points = np.random.default_rng(0).uniform(-1, 1, (700, 2))
    points[[333, 650]] = (-3, 0), (3, 0)
    dataset = Dataset.binary(points, np.resize([1, -1], 700))
    with pytest.raises(InputError, match=r"point 334 .* point 651"):
        solve(dataset, kernel("sqrt(30 - |x-z|^2)"))


def test_a_point_moved_or_added_where_a_kernel_fails_is_caught_in_a_warm_solve():
    settings = kernel("x·z/(|x||z|)")
    previous = solve(MOONS, settings)
    for dataset, name in ((MOONS.moved([7], (0, 0)), 8), (MOONS.added((0, 0), 1), 61)):
        with pytest.raises(InputError, match=f"point {name} "):
            solve(dataset, settings, previous=previous)


@pytest.mark.parametrize("settings", [lift("sqrt(x1 x2)"), kernel("sqrt(x1 z1) + (x·z + 1)^2")])
def test_a_formula_may_be_undefined_away_from_the_points(settings):
    f = solve(XOR, settings).classifier.function
    assert np.isnan(f.on_grid(np.array([-1.0, 1.0]), np.array([1.0]))).tolist() == [[True, False]]


@pytest.mark.parametrize(
    ("formula", "names"),
    [
        ("a x·z + b exp(-γ|x - z|^2)", {"a", "b", "gamma"}),
        (r"\exp(-\gamma \|x - z\|^2 / \theta)", {"gamma", "θ"}),
        ("ax1z1 + 2c1", {"a", "c1"}),
        ("mix x·z + (1 - mix) exp(-|x - z|/width)", {"mix", "width"}),
        ("a(x·z + coef0)^degree", {"a", "coef0", "degree"}),
        ("e^(x·z) + pi", set()),
    ],
)
def test_each_free_name_is_a_parameter(formula, names):
    settings = Settings("hard", "typed-kernel", formula=formula)
    assert {parameter.name for parameter in settings.parameters} == names


def test_a_mixture_of_kernels_takes_its_weights_from_the_free_names():
    settings = Settings(space="typed-kernel", formula="a x·z + b^2 exp(-γ|x - z|^2)")
    x = MOONS.points
    kernel = settings.with_values(a=0.5, b=-3, gamma=2).kernel(x)
    expected = 0.5 * x @ x.T + 9 * np.exp(-2 * ((x[:, None] - x) ** 2).sum(axis=2))
    assert kernel(x, x) == pytest.approx(expected)
    script = {"np": np}
    exec("\n".join(kernel.source(2)), script)
    assert script["kernel"](x, x) == pytest.approx(expected)
    with pytest.raises(InputError, match="no parameter named c"):
        settings.with_values(c=1)
