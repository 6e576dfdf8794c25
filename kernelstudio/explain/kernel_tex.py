"""A kernel as TeX, for the tools that work its values out and have no parameters beside them."""

from kernelstudio.learning.formula.formula import parse
from kernelstudio.learning.kernels.kernels import Gaussian, Kernel, Laplacian, Polynomial, Sigmoid
from kernelstudio.learning.kernels.lifts import HeightLift


def number_tex(value: float) -> str:
    return parse(f"{value:.6g}", ()).tex


def kernel_tex(kernel: Kernel) -> str:
    """With its parameters' values. A lift is written as φ, since z is the second point here."""
    if isinstance(kernel, HeightLift) and kernel.tex.startswith("z = "):
        return rf"\varphi(x) = (x_1,\; x_2,\; {kernel.tex.removeprefix('z = ')})"
    if not isinstance(kernel, Polynomial | Sigmoid | Gaussian | Laplacian):
        return kernel.tex
    gamma = "" if kernel.gamma == 1 else f"{kernel.gamma:.6g} "
    if isinstance(kernel, Gaussian | Laplacian):
        formula = f"exp(-{gamma}|x - z|{'^2' * isinstance(kernel, Gaussian)})"
    else:
        inner = f"{gamma}(x·z)" + (f"{kernel.coef0:+.6g}" if kernel.coef0 else "")
        formula = (
            f"({inner})^{kernel.degree}" if isinstance(kernel, Polynomial) else f"tanh({inner})"
        )
    return rf"\kappa(x, z) = {parse(formula, ('x', 'z')).tex}"
