"""The lift and the kernel that the user types."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import Verbatim, tr, tr_noop
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.formula.formula import Formula, parse
from kernelstudio.learning.kernels.kernels import BLOCK_SIZE, COEF0, DEGREE, GAMMA, Kernel, in_plane
from kernelstudio.learning.kernels.lifts import SIGMA, HeightLift
from kernelstudio.learning.kernels.mercer import asymmetric_pair, point_name, require_finite
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.progress import Progress
from kernelstudio.numerals import told_apart

Constants = tuple[tuple[str, float], ...]  # the value of each free name in a formula

_FREE = Parameter(
    "", "", 1.0, (0, 5), (-1e15, 1e15), "linear",
    tr_noop("This is a parameter of your formula. Its value is used wherever its name appears."),
)  # fmt: skip
# A formula that uses one of these names shares that parameter with the built-in kernels.
_SHARED = {parameter.name: parameter for parameter in (GAMMA, DEGREE, COEF0, SIGMA)}
# More sliders than this would not fit the panel.
FREE_LIMIT = 8


@dataclass(frozen=True)
class TypedLift(HeightLift):
    name = "typed-lift"
    title = tr_noop("Your own lift")
    tex = r"h(x_1, x_2)"
    is_typed = True
    points = ("x",)

    formula: str = "|x1 - x2|"
    constants: Constants = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "tex", f"h = {parse(self.formula, self.points).tex}")
        object.__setattr__(self, "numpy_features", f"X, {self.parsed.source}")

    @cached_property
    def parsed(self) -> Formula:
        return parse(self.formula, self.points).given(dict(self.constants))

    def height(self, x1: Floats, x2: Floats) -> Floats:
        return self.parsed(x1=x1, x2=x2)

    def check(self, points: Floats, checked: Floats, progress: Progress) -> None:
        super().check(points, checked, progress)
        if len(faults := np.flatnonzero(np.isnan(self.height(*in_plane(points))))):
            message = tr("The formula has no finite value at {point}.")
            raise InputError(message.format(point=point_name(points, faults[0])))


@dataclass(frozen=True)
class TypedKernel(Kernel):
    name = "typed-kernel"
    title = tr_noop("Your own kernel")
    tex = r"\kappa(x, z) = k(x_1, x_2, z_1, z_2)"
    needs_plane = True
    is_typed = True
    points = ("x", "z")

    formula: str = "1/(1 + |x - z|^2)"
    constants: Constants = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "tex", rf"\kappa(x, z) = {parse(self.formula, self.points).tex}")

    @cached_property
    def parsed(self) -> Formula:
        return parse(self.formula, self.points).given(dict(self.constants))

    def __call__(self, x: Floats, z: Floats) -> Floats:
        (x1, x2), (z1, z2) = in_plane(x), in_plane(z)
        return self.parsed(x1=x1[:, None], x2=x2[:, None], z1=z1, z2=z2)

    def diagonal(self, x: Floats) -> Floats:
        x1, x2 = in_plane(x)
        return self.parsed(x1=x1, x2=x2, z1=x1, z2=x2)

    @property
    def is_mercer(self) -> bool:
        return False

    def source(self, dimension: int) -> list[str]:
        second = "X[:, 1:], Z[:, 1]" if dimension > 1 else "0 * x1, 0 * z1"
        return [
            "def kernel(X, Z):",
            "    x1, z1 = X[:, :1], Z[:, 0]",
            f"    x2, z2 = {second}",
            f"    return {self.parsed.source}",
            "",
        ]

    def check(self, points: Floats, checked: Floats, progress: Progress) -> None:
        """Raises InputError unless κ is finite and symmetric for every pair with a new point."""
        super().check(points, checked, progress)
        shared = min(len(points), len(checked))
        is_new = np.ones(len(points), dtype=np.bool_)
        is_new[:shared] = (points[:shared] != checked[:shared]).any(axis=1)
        order, new = np.argsort(~is_new, kind="stable"), int(is_new.sum())
        step, size = max(1, BLOCK_SIZE // max(1, len(points))), 0.0
        for start in range(0, new, step):
            progress(start / new)
            rows, columns = order[start : min(start + step, new)], order[start:]
            x, z = points.take(rows, 0), points.take(columns, 0)
            forward, backward = self(x, z), self(z, x)
            require_finite(forward, points, rows, columns)
            require_finite(backward, points, columns, rows)
            size = max(size, float(np.abs(forward).max()))
            if pair := asymmetric_pair(forward, backward.T, size):
                one_way, other_way = told_apart(forward[pair], backward.T[pair])
                raise InputError(
                    tr(
                        "This formula is not symmetric, so it is not a kernel. For {x} and {z},"
                        " κ(x, z) = {forward} but κ(z, x) = {backward}."
                    ).format(
                        x=point_name(points, rows[pair[0]]),
                        z=point_name(points, columns[pair[1]]),
                        forward=one_way,
                        backward=other_way,
                    )
                )


TYPED: dict[str, type[TypedLift | TypedKernel]] = {
    kind.name: kind for kind in (TypedLift, TypedKernel)
}
DEFAULT_FORMULAS = {name: kind.formula for name, kind in TYPED.items()}


@lru_cache(maxsize=64)
def free_parameters(space: str, formula: str) -> tuple[Parameter, ...]:
    """Returns a parameter for each free name of a typed formula. An invalid formula has none."""
    try:
        names = parse(formula, TYPED[space].points).free_names if space in TYPED else ()
    except InputError:
        return ()
    return tuple(
        _SHARED.get(name) or replace(_FREE, name=name, label=Verbatim(name)) for name in names
    )
