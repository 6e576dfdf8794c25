"""The compiled loops and their NumPy forms give the same bits, and both are right."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from kernelstudio.learning.compiled.machine_code import machine_code
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.kernels import Gaussian, Laplacian
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve


def in_both_forms(work):
    assert machine_code.wait(), "the loops could not be compiled"
    compiled = work()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(machine_code, "addresses", {})
        return compiled, work()


@given(
    kind=st.sampled_from([Gaussian, Laplacian]),
    shape=st.tuples(
        st.sampled_from([2, 3, 17, 600]), st.sampled_from([1, 2, 4, 7, 9, 20, 80, 900])
    ),
    count=st.sampled_from([1, 2, 30, 200]),
    gamma=st.sampled_from([1e-30, 1e-6, 0.05, 1, 40, 1e30]),
    shift=st.sampled_from([0, 1e9]),
)
@settings(max_examples=150)
def test_rows_are_the_same_in_both_forms_and_exact_to_rounding(kind, shape, count, gamma, shift):
    random = np.random.default_rng(shape)
    points = random.standard_normal(shape) + shift * random.integers(3, size=(shape[0], 1))
    compiled, plain = in_both_forms(lambda: kind(gamma).against(points)(points[:count]))
    assert compiled.tobytes() == plain.tobytes()
    exponents = gamma * cdist(points[:count], points) ** kind.distance_power
    # Rounding in an exponent is magnified by the exponent's size.
    allowed = 1e-15 * (1 + 2 * exponents) * np.exp(-exponents) + 1e-149
    assert (np.abs(compiled - np.exp(-exponents)) <= allowed).all()
    assert (compiled.diagonal() == 1).all()


@given(
    model=st.sampled_from(["soft", "hard", "svr", "one-class"]),
    space=st.sampled_from(["gaussian", "laplacian", "polynomial"]),
    count=st.sampled_from([14, 60, 160, 1100]),
    penalty=st.sampled_from([0.01, 1, 30]),
    seed=st.integers(0, 1000),
)
@settings(max_examples=16)
def test_a_solve_gives_the_same_bits_in_both_forms(model, space, count, penalty, seed):
    random = np.random.default_rng(seed)
    points = random.standard_normal((count, 12 if space == "polynomial" else 3)).round(1)
    values = np.sin(2 * points[:, 0]) + points[:, 1] / 2
    dataset = Dataset(points, values > np.median(values), values=values)
    chosen = Settings(model, space, {"C": penalty, "gamma": 0.3, "degree": 3})
    compiled, plain = in_both_forms(lambda: solve(dataset, chosen))
    assert compiled.status == plain.status == "optimal" and "smo" in compiled.route
    assert compiled.fit.coefficients.tobytes() == plain.fit.coefficients.tobytes()
    assert compiled.fit.decision.tobytes() == plain.fit.decision.tobytes()
