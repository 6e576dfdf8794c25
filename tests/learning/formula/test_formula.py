import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.mathtext import MathTextParser

from kernelstudio.learning.formula.formula import parse
from kernelstudio.learning.formula.tokens import SPELLINGS, FormulaError

LIFT, KERNEL = ("x",), ("x", "z")
x1, x2, z1, z2 = np.random.default_rng(0).uniform(-2, 2, (4, 9))
COORDINATES = {"x1": x1, "x2": x2, "z1": z1, "z2": z2}
DOT, DISTANCE = x1 * z1 + x2 * z2, np.hypot(x1 - z1, x2 - z2)

READINGS = [
    ("(x1-x2)^2", (x1 - x2) ** 2),
    ("(x1 - x2)**2", (x1 - x2) ** 2),
    ("exp(-(x1^2+x2^2))", np.exp(-(x1**2) - x2**2)),
    ("-x1^2", -(x1**2)),
    ("−x₁²", -(x1**2)),
    ("(-x1)^2", x1**2),
    ("x1^2+1", x1**2 + 1),
    ("2^3^2 x1", 512 * x1),
    ("x1²^3", x1**6),
    ("x1⁻¹", 1 / x1),
    ("x1^-2", x1**-2.0),
    ("x1^7 - x2^15", x1**7 - x2**15),
    ("2x1", 2 * x1),
    ("x1 x2", x1 * x2),
    ("2x1x2^2", 2 * x1 * x2**2),
    ("x1(x2+1)(x1-1)", x1 * (x2 + 1) * (x1 - 1)),
    ("x1·x2 × 3 ÷ 4", x1 * x2 * 0.75),
    ("1/2x1", x1 / 2),
    ("x1/x2/3", x1 / x2 / 3),
    ("x1/(x2/3)", 3 * x1 / x2),
    ("x1-(x2-1)", x1 - x2 + 1),
    ("x1--x2", x1 + x2),
    ("√2x1x2", 2**0.5 * x1 * x2),
    ("√(x1²+x2²)", np.hypot(x1, x2)),
    ("2πx1", 2 * np.pi * x1),
    ("e^-x1^2", np.exp(-(x1**2))),
    ("2e^x1", 2 * np.exp(x1)),
    ("2e-1x1", 0.2 * x1),
    ("2e-x1", 2 * np.e - x1),
    ("|x1|", abs(x1)),
    ("2|x1||x2|", 2 * abs(x1 * x2)),
    ("||x1|-|x2||", abs(abs(x1) - abs(x2))),
    ("（Ｘ１－ｘ２）＾２", (x1 - x2) ** 2),
    ("【x1——x2】……2 + 0。5", (x1 + x2) ** 2 + 0.5),
    ("MAX（x1，x2，0）", np.maximum(np.maximum(x1, x2), 0)),
    ("Z = SIN(X1)", np.sin(x1)),
    ("f(x1, x2) = x_1^{2}", x1**2),
    ("𝑥1 .* np.cos(x2)", x1 * np.cos(x2)),
    ("sin 2x1 cos x2", np.sin(2 * x1) * np.cos(x2)),
    ("sin²x1 + cos^2(x2)", np.sin(x1) ** 2 + np.cos(x2) ** 2),
    ("sin(x1)^2", np.sin(x1) ** 2),
    ("ln|x1| + log2(4) + log₁₀(100)", np.log(abs(x1)) + 4),
    ("atan2(x2, x1) + pow(x1, 2)", np.arctan2(x2, x1) + x1**2),
    ("|x|^2", x1**2 + x2**2),
    ("3", np.full(9, 3.0)),
    ("κ(x, z) = (x·z + 1)^2", (DOT + 1) ** 2),
    ("x^T z + xᵀz + x.z + ⟨x, z⟩ + dot(x, z)", 5 * DOT),
    ("exp(-||x-z||^2/2)", np.exp(-(DISTANCE**2) / 2)),
    ("‖x − z‖ + norm(2x - 2z)", 3 * DISTANCE),
    ("(x-z)^2", DISTANCE**2),
    ("x·z/(|x||z|)", DOT / np.hypot(x1, x2) / np.hypot(z1, z2)),
    ("exp(−½‖x − z‖₂²)。", np.exp(-(DISTANCE**2) / 2)),
    ("||x-z||_2 + np.linalg.norm(x - z);", 2 * DISTANCE),
    ("tanh x·z", np.tanh(DOT)),
    ("x'z + x'*z + x.T @ z", 3 * DOT),
    ("K(x, y) = x·y + x'y", 2 * DOT),
    ("k(x, x′) = (x − x′)'(x − x′) + x1 x1′", DISTANCE**2 + x1 * z1),
    ("(xᵢ·xⱼ + 1)² + x_i·x_j", (DOT + 1) ** 2 + DOT),
    ("x⁽¹⁾z⁽²⁾ + (x^{(2)})^2", x1 * z2 + x2**2),
    (r"$\kappa(x, z) = \exp\left(-\frac{\|x - z\|_2^2}{2 \cdot 3^2}\right)$",
     np.exp(-(DISTANCE**2) / 18)),
    (r"\mathbf{x}^\top \mathbf{z} + x^{\top}z + \langle x, z \rangle", 3 * DOT),
    (r"2\frac{1}{x_1}x_2 + \sqrt[3]{x_1}\,\sqrt{\pi}", 2 * x2 / x1 + np.cbrt(x1) * np.pi**0.5),
]  # fmt: skip


@pytest.mark.parametrize(("text", "expected"), READINGS, ids=[text for text, _ in READINGS])
def test_a_formula_means_what_people_mean_by_it(text, expected):
    formula = parse(text, KERNEL)
    assert formula(**COORDINATES) == pytest.approx(expected, rel=1e-12)
    assert eval(formula.source, {"np": np, **COORDINATES}) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    "text",
    ["φ(x) = (x1, x2, x1 x2^2)", "x₃ = x₁x₂²", "x_3 = x_1x_2^2", "z = xy²", "h = xy²", "x(y)^2"],
)
def test_a_lift_may_be_written_whole_or_in_x_and_y(text):
    assert parse(text, LIFT)(x1=x1, x2=x2) == pytest.approx(x1 * x2**2)


@pytest.mark.parametrize("text", ["x·y + x·z", "x1 x2 + y1 y2", "xi·z"])
def test_a_kernel_in_a_mixture_of_names_is_refused(text):
    with pytest.raises(FormulaError, match="two points are x and z"):
        parse(text, KERNEL)


@pytest.mark.parametrize(
    ("text", "blamed", "hint"),
    [
        ("", "", "Type a formula"),
        ("x1 +", "+", "missing after"),
        ("x1 + * 2", "*", "missing before"),
        ("2*(x1 + 1", "(", "never closed"),
        ("（x1 + 1]", "（", "never closed"),
        ("|x1", "|", "never closed"),
        ("x1) + 1", ")", "no opening bracket"),
        ("z = x1^2 + y^2", "y", "x1 and x2"),
        ("1/x1x2", "/x1x2", "Add brackets"),
        ("exp(-|x|^2/2(0.5)^2)", "/2(0.5)^2", "Add brackets"),
        (r"\sqrt[4]{x1}", "\\", "cannot be used"),
        (r"\frac{x1}", "}", "missing after"),
        ("x^2", "x", "a point, not a number"),
        ("x + 1", "x", "a point, not a number"),
        ("x1 + x3", "x3", "x1 and x2"),
        ("x[0]", "[0]", "without brackets"),
        ("x1 z1", "z1", "Only a kernel"),
        ("1 + Sqr(x1)", "Sqr", "sqrt"),
        ("sine(x1)", "sine", "sin"),
        ("x1 2", "2", "^ for a power"),
        ("|x|₁", "₁", "|x1| + |x2|"),
        ("0,5x1", ",", "with a point"),
        ("φ(x) = (x1², x2², x1 x2)", ",", "only h"),
        ("x1 > 0", ">", "sign"),
        ("x1 = 2", "=", "right-hand side"),
        ("sin(x1, x2)", "sin(x1, x2)", "one number"),
        ("max(x1)", "max(x1)", "two numbers"),
        ("sin^-1(x1)", "-", "after the brackets"),
        ("x1/(1-1)", "(1-1)", "zero"),
        ("x1 + √-1", "√-1", "not a real number"),
        ("x1 + 1e999", "1e999", "too large"),
        ("9^9^9^9", "9^9^9", "too large"),
        ("x1^9**9**9", "9**9**9", "too large"),
        ("__import__('os')", "_", "cannot be used"),
        ("x1.real", ".", "cannot be used"),
        ("x1\x00", "\x00", "U+0000"),
    ],
)
def test_a_fault_is_pointed_at_with_a_hint(text, blamed, hint):
    with pytest.raises(FormulaError) as raised:
        parse(text, LIFT)
    error = raised.value
    assert text[error.start : error.stop] == blamed
    assert hint in error.explanation
    assert f"character {error.start + 1}" in str(error)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("x1+" * 100_000 + "1", "too long"),
        ("(" * 150 + "x1" + ")" * 150, "too many levels"),
        ("-" * 300 + "x1", "too many levels"),
        ("x1^" * 100 + "2", "too many levels"),
        ("√" * 300 + "x1", "too many levels"),
        ("xz" * 100, "too large"),
        ("e" * 400, "too large"),
    ],
    ids=range(7),
)
def test_an_absurd_formula_is_refused(text, limit):
    with pytest.raises(FormulaError, match=limit):
        parse(text, KERNEL)


@pytest.mark.parametrize(
    "text",
    ["x1" * 200, "+".join("1" * 200), "/".join(["x1"] * 130), "√(" * 14 + "x1" + ")" * 14,
     "x1/(" * 6 + "x1" + ")" * 6, "exp(1/" * 3 + "x1" + ")" * 3],
    ids=range(6),
)  # fmt: skip
def test_the_largest_formulas_can_still_be_worked_out_and_typeset(text):
    formula = parse(text, LIFT)
    with np.errstate(all="ignore"):
        expected = eval(formula.source, {"np": np, "x1": np.array([1.01])})
    assert formula(x1=np.array([1.01])) == pytest.approx(expected)
    assert MathTextParser("path").parse(f"${formula.tex}$").width > 0


def test_every_function_can_be_typeset():
    for name in sorted(set(SPELLINGS) - {"dot"}):
        takes_two = re.match("min|max|mod|pow|a.*tan2", name)
        formula = parse(f"{name}(x1{', x2' * bool(takes_two)})", LIFT)
        assert MathTextParser("path").parse(f"${formula.tex}$").width > 0


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        ("1/2x1", r"\frac{1}{2}\,x_1"),
        ("(-x1)^2", "({-}x_1)^{2}"),
        ("(x1^2)^3", "(x_1^{2})^{3}"),
        ("x1-(x2+1)", "x_1 - (x_2 + 1)"),
        ("2*3*(1/2)", r"2 \cdot 3 \cdot \frac{1}{2}"),
        ("(x·z)(x·z)", r"(x \cdot z)\,(x \cdot z)"),
    ],
)
def test_the_typeset_formula_shows_how_it_was_read(text, tex):
    assert parse(text, KERNEL).tex == tex


def test_where_a_formula_is_undefined_it_is_nan_without_a_warning():
    values = parse("sqrt(x1) + 1/x2", LIFT)(x1=np.array([-1.0, 1, 4]), x2=np.array([1.0, 0, 1]))
    assert values.tolist() == pytest.approx([np.nan, np.nan, 3], nan_ok=True)


def test_the_source_has_the_shape_of_a_gram_matrix_whatever_it_uses():
    names = {"np": np, "x1": x1[:, None], "x2": x2[:, None], "z1": z1[:4], "z2": z2[:4]}
    for text in ("2", "x2", "z1", "x·z"):
        assert eval(parse(text, KERNEL).source, names).shape == (9, 4)


PIECES = [*"()|‖+-*/^,²√<>xze2 .=ᵀ", "x1", "x2", "z1", "sin", "max", "0.5", "dot", "pow"]
PIECES += [*"y'{}½", "\\frac", "\\|", "(x1,x2,"]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=6))
def test_any_text_is_either_read_or_refused_in_one_line(text):
    try:
        formula = parse(text, KERNEL).given({})
    except FormulaError as error:
        assert 0 <= error.start <= error.stop <= len(text)
        assert len(str(error).splitlines()) == 1
    else:
        with np.errstate(all="ignore"):
            expected = eval(formula.source, {"np": np, **COORDINATES})
        expected = np.where(np.isfinite(expected), expected, np.nan)
        assert formula(**COORDINATES) == pytest.approx(expected, nan_ok=True)
