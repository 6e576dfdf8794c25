"""Formulas to start from, and how formulas are written."""

from typing import NamedTuple

from kernelstudio.i18n import later
from kernelstudio.learning.kernels.typed import TypedKernel, TypedLift


class Starter(NamedTuple):
    formula: str
    note: str


STARTERS = {
    TypedLift.name: (
        Starter("(x1 - x2)^2", later("a valley")),
        Starter("x1 x2", later("a saddle")),
        Starter("x1^2 + x2^2", later("a bowl")),
        Starter("exp(-(x1^2 + x2^2))", later("a bump")),
        Starter("|x1 - x2|", later("a fold")),
        Starter("max(x1, x2)", later("a corner")),
        Starter("sin(π x1) sin(π x2)", later("an egg box")),
        Starter("(x1 - 0.5)^3", later("a bend")),
        Starter("cos(3π/2 |x| - atan2(x2, x1))", later("a spiral")),
        Starter("x1 + x2", later("only a tilt")),
    ),
    TypedKernel.name: (
        Starter("(x·z + 1)^3", later("cubic")),
        Starter("exp(-|x - z|^2)", later("Gaussian")),
        Starter("1/(1 + |x - z|^2)", later("Cauchy")),
        Starter("exp(-|x1 - z1| - |x2 - z2|)", later("city-block distance")),
        Starter("exp(-2 sin(π/2 (x1 - z1))^2 - 2 sin(π/2 (x2 - z2))^2)", later("periodic")),
        Starter("x·z + exp(-4|x - z|^2)", later("a sum of kernels")),
        Starter("tanh(x·z)", later("is it a kernel?")),
        Starter("|x - z|", later("is it a kernel?")),
        Starter("max(0, 1 - |x - z|)", later("is it a kernel?")),
        Starter("x1 z2", later("is it a kernel?")),
    ),
}

SYNTAX = (
    (later("Coordinates"), "x1,  x2,  z1,  z2,  x₁"),
    (later("Sums, products"), "+  -  *  /  ·  ×,  2x1,  x1 x2"),
    (later("Powers, roots"), "x1^2,  x1**2,  x1²,  √x1"),
    (later("Whole points"), "x·z,  xᵀz,  |x - z|,  |x|^2"),
    (later("Pasted TeX"), r"\frac{x_1}{2},  \sqrt{x_2},  \|x\|"),
    (later("Size, constants"), "|x1|,  π,  pi,  e,  1.5e-3"),
    (
        later("Functions"),
        "exp ln log2 log10 sqrt cbrt abs sign min max mod floor ceil sinh cosh tanh",
    ),
    (later("Angles"), "sin cos tan asin acos atan atan2"),
)
