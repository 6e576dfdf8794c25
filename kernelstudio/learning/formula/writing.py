"""Writes a formula's tree out again, as TeX and as Python. Typed text never reaches Python."""

from kernelstudio.learning.formula.tree import CONSTANTS, FREE, Node
from kernelstudio.numerals import exact

_SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(5)
_BINDING = {
    "+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "dot": _PRODUCT,
    "negative": _SIGN, "^": _POWER,
}  # fmt: skip
_TEX = {
    "pi": r"\pi ", "x1": "x_1", "x2": "x_2", "z1": "z_1", "z2": "z_2",
    FREE + "gamma": r"\gamma ", FREE + "sigma": r"\sigma ",
    "sqrt": r"\sqrt{%s}", "cbrt": r"\sqrt[3]{%s}", "abs": "|%s|", "norm": r"\Vert %s\Vert ",
    "floor": r"\lfloor %s\rfloor ", "ceil": r"\lceil %s\rceil ", "/": r"\frac{%s}{%s}",
    "log": r"\ln(%s)", "log2": r"\log_2(%s)", "log10": r"\log_{10}(%s)",
    "minimum": r"\min(%s, %s)", "maximum": r"\max(%s, %s)",
}  # fmt: skip


def _binding(node: Node) -> int:
    return _BINDING.get(node.kind, _ATOM)


def as_python(node: Node) -> str:
    """Returns a NumPy expression for a tree that is written in coordinates."""

    def bound(operand: Node, least: int) -> str:
        return as_python(operand) if _binding(operand) >= least else f"({as_python(operand)})"

    match node.kind, node.operands:
        case "number", _:
            return repr(node.value)
        case name, ():
            return f"np.{name}" if name in CONSTANTS else name
        case "negative", (operand,):
            return f"-{bound(operand, _POWER)}"
        case "^", (base, exponent):
            return f"{bound(base, _ATOM)} ** {bound(exponent, _ATOM).removesuffix('.0')}"
        case (("+" | "-" | "*" | "/"), (left, right)):
            return f"{bound(left, _binding(node))} {node.kind} {bound(right, _binding(node) + 1)}"
    return f"np.{node.kind}({', '.join(map(as_python, node.operands))})"


def as_tex(node: Node) -> str:
    def bracketed(operand: Node, if_needed: bool) -> str:
        return _in_brackets(as_tex(operand)) if if_needed else as_tex(operand)

    def later_term(operand: Node, least: int) -> str:
        tex = as_tex(operand)
        return _in_brackets(tex) if _binding(operand) < least or tex.startswith("{-}") else tex

    match node.kind, node.operands:
        case "number", _:
            mantissa, _, exponent = exact(node.value or 0).partition("e")
            return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa
        case name, () if name.startswith(FREE):  # letters and digits alone
            name = _TEX.get(name, name.removeprefix(FREE))
            return rf"\mathrm{{{name}}}" if name.isalnum() and len(name) > 1 else name
        case name, ():
            return _TEX.get(name, name)
        case "negative", (operand,):
            return "{-}" + later_term(operand, _PRODUCT)
        case "^", (base, exponent):
            is_compound = _binding(base) < _ATOM or base.kind in ("sqrt", "cbrt")
            is_compound |= base.kind == "number" and "^" in as_tex(base)
            return f"{bracketed(base, is_compound)}^{{{as_tex(exponent)}}}"
        case (("+" | "-"), (left, right)):
            return f"{as_tex(left)} {node.kind} {later_term(right, _PRODUCT)}"
        case (("*" | "dot"), (left, right)):
            first = bracketed(left, _binding(left) == _SUM or left.kind == "dot")
            second = later_term(right, _ATOM if right.kind == "dot" else _PRODUCT)
            needs_dot = node.kind == "dot" or second[0].isdigit() or right.kind == "/"
            return first + (r" \cdot " if needs_dot else r"\,") + second
    operands = tuple(map(as_tex, node.operands))
    if node.kind in _TEX:
        return _TEX[node.kind] % operands
    return rf"\mathrm{{{node.kind}}}" + _in_brackets(", ".join(operands))


def _in_brackets(tex: str) -> str:
    return rf"\left({tex}\right)" if r"\frac" in tex else f"({tex})"
