"""Sample formulas for typed lifts and kernels, and a guide to the syntax of formulas."""

from typing import NamedTuple

from kernelstudio.i18n import tr_noop
from kernelstudio.learning.kernels.typed import TypedKernel, TypedLift


class Starter(NamedTuple):
    formula: str
    note: str


STARTERS = {
    TypedLift.name: (
        Starter("(x1 - x2)^2", tr_noop("a valley")),
        Starter("x1*x2", tr_noop("a saddle")),
        Starter("x1^2 + x2^2", tr_noop("a bowl")),
        Starter("exp(-(x1^2 + x2^2))", tr_noop("a hill")),
        Starter("|x1 - x2|", tr_noop("a fold")),
        Starter("max(x1, x2)", tr_noop("a corner")),
        Starter("sin(π*x1) * sin(π*x2)", tr_noop("hills and valleys")),
        Starter("(x1 - 0.5)^3", tr_noop("an S-shaped bend")),
        Starter("cos(1.5π*|x| - atan2(x2, x1))", tr_noop("a spiral")),
        Starter("x1 + x2", tr_noop("a tilted plane")),
    ),
    TypedKernel.name: (
        Starter("(x·z + 1)^3", tr_noop("cubic")),
        Starter("exp(-|x - z|^2)", tr_noop("Gaussian")),
        Starter("1/(1 + |x - z|^2)", tr_noop("Cauchy")),
        Starter("exp(-|x1 - z1| - |x2 - z2|)", tr_noop("Manhattan distance")),
        Starter("exp(-2 sin(π/2 (x1 - z1))^2 - 2 sin(π/2 (x2 - z2))^2)", tr_noop("periodic")),
        Starter("x·z + exp(-4|x - z|^2)", tr_noop("a sum of kernels")),
        Starter("p x·z + q exp(-γ|x - z|^2)", tr_noop("a weighted sum, with sliders")),
        Starter("(x·z + r)^2 exp(-γ|x - z|^2)", tr_noop("a product, with sliders")),
        Starter("tanh(x·z)", tr_noop("is it a kernel?")),
        Starter("|x - z|", tr_noop("is it a kernel?")),
        Starter("max(0, 1 - |x - z|)", tr_noop("is it a kernel?")),
        Starter("x1*z2", tr_noop("is it a kernel?")),
    ),
}

SYNTAX = (
    (tr_noop("Coordinates"), "x1,  x2,  z1,  z2,  x₁"),
    (tr_noop("Sums, products"), "+  -  *  /  ·  ×,  2x1,  x1 x2"),
    (tr_noop("Powers, roots"), "x1^2,  x1**2,  x1²,  √x1"),
    (tr_noop("Vectors"), "x·z,  xᵀz,  |x - z|,  |x|^2"),
    (tr_noop("Pasted TeX"), r"\frac{x_1}{2},  \sqrt{x_2},  \|x\|"),
    (tr_noop("Sliders"), "a,  p,  r1,  γ"),
    (tr_noop("Absolute value, constants"), "|x1|,  π,  pi,  e,  1.5e-3"),
    (
        tr_noop("Functions"),
        "exp ln log2 log10 sqrt cbrt abs sign min max mod floor ceil sinh cosh tanh",
    ),
    (tr_noop("Trigonometry"), "sin cos tan asin acos atan atan2"),
)
