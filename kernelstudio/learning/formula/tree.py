"""A formula as a tree, and its value. Only the operations listed here can ever run."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kernelstudio.learning.arrays import Floats

# Each is named as in NumPy, so the name is also what a script calls.
FUNCTIONS: dict[str, np.ufunc] = {
    "sqrt": np.sqrt, "cbrt": np.cbrt, "exp": np.exp, "abs": np.abs, "sign": np.sign,
    "log": np.log, "log2": np.log2, "log10": np.log10,
    "sin": np.sin, "cos": np.cos, "tan": np.tan,
    "arcsin": np.arcsin, "arccos": np.arccos, "arctan": np.arctan, "arctan2": np.arctan2,
    "sinh": np.sinh, "cosh": np.cosh, "tanh": np.tanh,
    "floor": np.floor, "ceil": np.ceil, "mod": np.mod,
    "minimum": np.minimum, "maximum": np.maximum,
}  # fmt: skip
OPERATIONS: dict[str, np.ufunc] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power,
    "negative": np.negative, **FUNCTIONS,
}  # fmt: skip
CONSTANTS = {"pi": np.pi, "e": np.e}
POINTS = ("x", "z")
FREE = "$"  # before a free name, which can then never be taken for an operation
# Up to this power, repeated products are several times faster than `pow`.
_MULTIPLIED_OUT = 12


@dataclass(frozen=True, eq=False)
class Node:
    """A node of a formula's tree.

    `kind` is an operation, "dot", "norm", "number", a constant, a coordinate, a point or a free
    name.
    """

    kind: str
    operands: tuple["Node", ...] = ()
    value: float | None = None  # if it is the same everywhere
    is_vector: bool = False
    start: int = 0  # its place in the text
    stop: int = 0

    @cached_property
    def size(self) -> int:
        """An upper bound on the number of nodes, once the formula is written out in coordinates."""
        copies = 2 if self.kind in ("dot", "norm") else 1
        return copies * (1 + sum(operand.size for operand in self.operands))

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset([self.kind]).union(*(operand.kinds for operand in self.operands))


def in_coordinates(node: Node, axis: int = 1) -> Node:
    """Returns the formula without vectors. For a vector, it returns the component along `axis`."""

    def squared_length(vector: Node) -> Node:
        two = Node("number", value=2.0)
        return Node("+", tuple(Node("^", (in_coordinates(vector, i), two)) for i in (1, 2)))

    match node.kind, node.operands:
        case (("x" | "z"), _):
            return Node(f"{node.kind}{axis}")
        case "dot", (left, right):
            pairs = ((in_coordinates(left, i), in_coordinates(right, i)) for i in (1, 2))
            return Node("+", tuple(Node("*", pair) for pair in pairs))
        case "^", (Node(kind="norm", operands=(vector,)), Node(value=2.0)):
            return squared_length(vector)
        case "norm", (vector,):
            return Node("sqrt", (squared_length(vector),))
    operands = [in_coordinates(operand, axis) for operand in node.operands]
    return replace(node, operands=tuple(operands), is_vector=False)


def substituted(node: Node, values: Mapping[str, float]) -> Node:
    """Returns the tree with each free name replaced by its value, or by 1 if it has none."""
    if node.kind.startswith(FREE):
        value = values.get(node.kind.removeprefix(FREE), 1.0)
        number = Node("number", value=abs(value))
        return Node("negative", (number,), value) if value < 0 else number
    return replace(node, operands=tuple(substituted(each, values) for each in node.operands))


def value_of(node: Node, coordinates: Mapping[str, Floats]) -> Floats | float:
    """Evaluates a tree that is written in coordinates."""
    if node.value is not None:
        return node.value
    if not node.operands:
        return coordinates[node.kind]
    operands = [value_of(operand, coordinates) for operand in node.operands]
    if node.kind == "^" and node.operands[1].value in range(2, _MULTIPLIED_OUT + 1):
        power = operands[0] * operands[0]
        for _ in range(int(operands[1]) - 2):
            power *= operands[0]
        return power
    result: Floats = OPERATIONS[node.kind](*operands)
    return result
