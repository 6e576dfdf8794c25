"""A kernel as TeX, for the tools that work its values out and have no parameters beside them."""

from kernelstudio.learning.formula.formula import parse
from kernelstudio.learning.kernels.kernels import Kernel


def number_tex(value: float) -> str:
    return parse(f"{value:.6g}", ()).tex


def kernel_tex(kernel: Kernel) -> str:
    """With its parameters' values. A lift is written as φ, since z is the second point here."""
    if kernel.tex.startswith("z = "):
        return rf"\varphi(x) = (x_1,\; x_2,\; {kernel.tex.removeprefix('z = ')})"
    if formula := kernel.formula_with_values:
        return rf"\kappa(x, z) = {parse(formula, ('x', 'z')).tex}"
    return kernel.tex
