"""A parsed formula, which can be evaluated, typeset or written as Python."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.formula.parser import tree_of
from kernelstudio.learning.formula.tree import FREE, Node, in_coordinates, substituted, value_of
from kernelstudio.learning.formula.writing import as_python, as_tex

# Longer or deeper TeX would be too small to read, and matplotlib's parser recurses too far.
TEX_LENGTH_LIMIT = 300
TEX_NESTING_LIMIT = 7


@dataclass(frozen=True, eq=False)
class Formula:
    tree: Node
    points: tuple[str, ...]

    def __call__(self, **coordinates: Floats) -> Floats:
        """Evaluates the formula, and returns a new array with NaN where the value is not finite."""
        values = np.empty(np.broadcast(*coordinates.values()).shape)
        with np.errstate(all="ignore"):
            values[...] = value_of(self._in_coordinates, coordinates)
        # NaN passes through later sums in silence, where ∞ − ∞ would raise a warning.
        values[np.isinf(values)] = np.nan
        return values

    @cached_property
    def free_names(self) -> tuple[str, ...]:
        return tuple(sorted(kind[1:] for kind in self.tree.kinds if kind.startswith(FREE)))

    def given(self, values: Mapping[str, float]) -> "Formula":
        """Returns the formula with a value for each free name. Only then can it be evaluated."""
        return Formula(substituted(self.tree, values), self.points) if self.free_names else self

    @cached_property
    def tex(self) -> str:
        """The formula in TeX, or dots if it is too large to typeset."""
        tex = as_tex(self.tree)
        nesting = max(accumulate((sign in "{(") - (sign in ")}") for sign in tex))
        return tex if len(tex) <= TEX_LENGTH_LIMIT and nesting <= TEX_NESTING_LIMIT else r"\cdots"

    @cached_property
    def source(self) -> str:
        """The formula as a NumPy expression, whose result has the coordinates' common shape."""
        used = {kind[0] for kind in self._in_coordinates.kinds if kind[1:] in ("1", "2")}
        absent = [f"0 * {point}1" for point in self.points if point not in used]
        return " + ".join([as_python(self._in_coordinates), *absent])

    @cached_property
    def _in_coordinates(self) -> Node:
        return in_coordinates(self.tree)


@lru_cache(maxsize=64)
def parse(text: str, points: tuple[str, ...]) -> Formula:
    """Parses a formula in `points`, which is ("x",) or ("x", "z").

    Raises FormulaError, which gives the position of the fault.
    """
    return Formula(tree_of(text, points), points)
