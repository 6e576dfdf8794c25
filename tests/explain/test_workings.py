import math
from fractions import Fraction

import numpy as np
import pytest

from kernelstudio.explain.notation import number, simple_fraction, written_sum
from kernelstudio.explain.workings import workings
from kernelstudio.learning.data import textbook
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve


def read(dataset, model, space="linear", **values):
    lines = workings(solve(dataset, Settings(model, space, values)))
    return {name: text.replace("\N{NO-BREAK SPACE}", " ") for name, text in lines}


def test_li_hangs_three_points_read_as_in_the_book():
    assert read(textbook.three(), "hard") == {
        "Primal": "½‖w‖² = 1/4",
        "Dual": "Σλ − ½‖w‖² = 1/2 − 1/4 = 1/4",
        "Duality gap": "primal − dual = 0",
        "Multipliers": "λ = (1/4, 0, 1/4)",
        "Constraint": "Σλy = 1/4 − 1/4 = 0",
        "Weight vector": "w = Σλy·x = (1/2, 1/2)",
        "Offset": "b = −2",
        "Margin": "1/‖w‖ = √2",
        "Decision function": "f(x) = (1/2)·x1 + (1/2)·x2 − 2",
        "Maximise": "λ₁ + λ₂ + λ₃ − ½(18λ₁² + 25λ₂² + 2λ₃² + 42λ₁λ₂ − 12λ₁λ₃ − 14λ₂λ₃)",
        "Subject to": "λ₁ + λ₂ − λ₃ = 0,  λᵢ ≥ 0",
    }


def test_li_hangs_five_points_read_as_in_the_book():
    lines = read(textbook.five(), "hard")
    assert lines["Multipliers"] == "λ = (1/2, 0, 2, 0, 5/2)"
    assert lines["Decision function"] == "f(x) = −x1 + 2·x2 − 2"
    assert lines["Margin"] == "1/‖w‖ = 1/√5"


def test_li_hangs_dual_perceptron_reads_as_in_the_book():
    lines = read(textbook.three(), "perceptron")
    assert lines["Multipliers"] == "λ = (2, 0, 5)"
    assert lines["Decision function"] == "f(x) = x1 + x2 − 3"
    assert lines["Gram matrix"] == "(18, 21, 6)\n(21, 25, 7)\n(6, 7, 2)"


def test_xor_under_the_quadratic_kernel_reads_as_in_the_book():
    xor = Dataset.binary([(-1, -1), (-1, 1), (1, -1), (1, 1)], [-1, 1, 1, -1])
    lines = read(xor, "hard", "polynomial")
    assert lines["Multipliers"] == "λ = (1/8, 1/8, 1/8, 1/8)"
    assert (lines["Offset"], lines["Decision function"]) == ("b = 0", "f(x) = −x1·x2")
    assert lines["Weight vector"].splitlines() == [
        "w = Σλy·φ(x) = (0, 0, 0, 0, −1/√2, 0)",
        "φ(x) = (1, √2·x1, √2·x2, x1², √2·x1·x2, x2²)",
    ]
    assert "9λ₄² − 2λ₁λ₂ − 2λ₁λ₃ + 2λ₁λ₄" in lines["Maximise"]


def test_the_soft_primal_shows_both_terms_and_b_its_interval():
    lines = read(Dataset.of_classes([(2, 0)], [(0, 0)]), "soft", C=0.1)
    assert lines["Primal"] == "½‖w‖² + C·Σξ = 1/50 + 4/25 = 9/50"
    assert lines["Offset"] == "b = −1/5 (every b from −1 to 3/5 is optimal, and this is the middle)"


def test_the_dual_is_written_out_even_when_it_has_no_optimum():
    xor = Dataset.binary([(0, 0), (0, 1), (1, 0), (1, 1)], [-1, 1, 1, -1])
    assert list(read(xor, "hard")) == ["Maximise", "Subject to"]


def test_no_random_number_passes_for_a_fraction_or_a_root():
    values = np.random.default_rng(0).lognormal(0, 2, 10_000)
    assert not [v for v in values if set(number(v, roots=True)) & set("/√")]


def test_fractions_are_recognised_through_rounding():
    for top, bottom in np.random.default_rng(0).integers(1, 200, (500, 2)).tolist():
        assert simple_fraction(top / bottom * (1 + 2e-16)) == Fraction(top, bottom)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.125 + 1e-9, "0.1250"),
        (0.333333, "0.333333"),
        (math.pi, "3.142"),
        (0.99999999, "1.000"),
        (-0.37, "−0.37"),
        (0.697, "0.697"),
        (1e-20, "1e−20"),
        (12345.0, "12,345"),
        (-2 / 3, "−2/3"),
    ],
)
def test_a_number_never_looks_more_exact_than_it_is(value, text):
    assert number(value) == text


def test_a_root_of_a_fraction_gets_no_second_brackets():
    written = written_sum([("√(3/2)", "x1"), ("1/√2", "x2")])
    assert written.split() == ["√(3/2)·x1", "+", "(1/√2)·x2"]
