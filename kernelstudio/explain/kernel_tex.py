"""Writes a kernel in TeX with its parameters' values, for tools that show no sliders."""

from kernelstudio.learning.formula.formula import parse
from kernelstudio.learning.kernels.kernels import Kernel


def number_tex(value: float) -> str:
    return parse(f"{value:.6g}", ()).tex


def kernel_tex(kernel: Kernel) -> str:
    """The kernel's formula in TeX, with its parameters' values. A lift is written as φ(x)."""
    if kernel.tex.startswith("h = "):
        return rf"\varphi(x) = (x_1,\; x_2,\; {kernel.tex.removeprefix('h = ')})"
    if formula := kernel.formula_with_values:
        return rf"\kappa(x, z) = {parse(formula, ('x', 'z')).tex}"
    return kernel.tex
