"""Reads a formula by recursive descent.

sum     = product { (+ | −) product }
product = signed { (* | /) signed | power }        2x1 and x1 x2 are products
signed  = (+ | −) signed | power                   −x1^2 is −(x1²)
power   = atom { ² | ᵀ } [ ^ signed ]              2^3^2 is 2⁹
atom    = number | name | (sum) | |sum| | ⟨sum, sum⟩ | √ signed | function arguments
        | frac {sum} {sum}
"""

from dataclasses import replace
from functools import reduce

import numpy as np

from kernelstudio.i18n import tr
from kernelstudio.learning.formula.names import in_our_names
from kernelstudio.learning.formula.tokens import SPELLINGS, FormulaError, Token, tokens
from kernelstudio.learning.formula.tree import CONSTANTS, FREE, OPERATIONS, POINTS, Node

# Far beyond any formula that people write, and well within Python's limit on recursion.
LENGTH_LIMIT = 400
NESTING_LIMIT = 30
# In nodes. A product of vectors can double in size with each factor, once written in coordinates.
SIZE_LIMIT = 400

_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|", "‖": "‖"}


def tree_of(text: str, points: tuple[str, ...]) -> Node:
    """Returns the tree of a formula in these points and their coordinates."""
    if len(text) > LENGTH_LIMIT:
        message = tr("The formula is too long: the limit is {limit} characters.")
        raise FormulaError(message.format(limit=LENGTH_LIMIT), LENGTH_LIMIT, len(text))
    return _Parser(text, points).whole()


class _Parser:
    def __init__(self, text: str, points: tuple[str, ...]) -> None:
        self._text, self._points = text, points
        self._tokens = in_our_names(tokens(text), points)[::-1]
        self._last = self._next
        self._opened: list[Token] = []
        self._depth = 0

    def whole(self) -> Node:
        if self._next.kind == "end":
            example = "(x·z + 1)^2" if "z" in self._points else "(x1 − x2)^2"
            message = tr("Type a formula, such as {example}.").format(example=example)
            raise _error(message, self._next)
        start = [token.text for token in self._tokens[:-6:-1]]
        if "z" not in self._points and start == ["(", "x1", ",", "x2", ","]:
            del self._tokens[-5:-1]  # φ(x) = (x1, x2, h) is given by its h
        node = self._sum()
        if self._next.kind != "end":
            raise self._unexpected()
        return _number(node)

    @property
    def _next(self) -> Token:
        return self._tokens[-1]

    def _take(self) -> Token:
        self._last = self._tokens.pop()
        return self._last

    def _sum(self) -> Node:
        node = self._product()
        while self._next.kind in ("+", "-"):
            node = _joined(self._take().kind, node, self._product())
        return node

    def _product(self) -> Node:
        node = self._signed()
        while True:
            if self._next.kind in ("*", "×"):
                node = _joined(self._take().kind, node, self._signed())
            elif self._next.kind == "/":
                node = self._quotient(node)
            elif self._factor_follows():
                node = self._beside(node)
            else:
                return node

    def _quotient(self, above: Node) -> Node:
        """Parses a division, and any factor that follows it without a sign.

        In 1/2x1 the fraction is a coefficient. But 1/2π and 1/x1x2 are ambiguous, so they are
        refused.
        """
        slash, below = self._take(), self._signed()
        node = _joined("/", above, below)
        if not self._factor_follows():
            return node
        factor = self._signed()
        if below.value is None or factor.value is not None:
            message = tr("This division can be read in two ways. Add brackets: a/(b c) or (a/b) c.")
            raise FormulaError(message, slash.start, factor.stop)
        return _joined("*", node, factor)

    def _factor_follows(self) -> bool:
        kind = self._next.kind
        if kind in ("|", "‖"):
            return not self._opened or self._opened[-1].kind != kind
        return kind in ("name", "free", "function", "frac", "√", "<", *_CLOSERS)

    def _beside(self, left: Node) -> Node:
        is_index = self._last.text in POINTS and self._next.kind in ("(", "[")
        right = self._signed()
        if is_index and not right.is_vector:
            raise _error(tr("Write a coordinate without brackets, as in x1."), right)
        return _joined("*", left, right)

    def _signed(self) -> Node:
        self._depth += 1
        if self._depth > NESTING_LIMIT:
            message = tr(
                "The formula has too many levels of brackets or powers: the limit is {limit}."
            )
            raise _error(message.format(limit=NESTING_LIMIT), self._next)
        if self._next.kind in ("+", "-"):
            sign, node = self._take(), self._signed()
            if sign.kind == "-":
                node = _made("negative", (node,), sign, node, node.is_vector)
        else:
            node = self._power()
        self._depth -= 1
        return node

    def _power(self) -> Node:
        node = self._atom()
        while self._next.kind in ("raised", "transpose"):
            if (token := self._take()).kind == "raised":
                node = _joined("^", node, _literal(token))
            elif not node.is_vector:
                raise _error(tr("Only a point can be transposed, as in xᵀz."), token)
        if self._next.kind == "^":
            self._take()
            return _joined("^", node, self._signed())
        return node

    def _atom(self) -> Node:
        token = self._next
        if token.kind == "number":
            return _literal(self._take())
        if token.kind == "name":
            return self._named(self._take())
        if token.kind == "free":
            return Node(FREE + self._take().text, start=token.start, stop=token.stop)
        if token.kind == "function":
            return self._call(self._take())
        if token.kind == "√":
            return _applied("sqrt", self._take(), [self._signed()], self._last)
        if token.kind == "frac":
            self._take()
            return replace(_joined("/", self._braced(), self._braced()), start=token.start)
        if token.kind == "<":
            return self._inner_product()
        if token.kind not in _CLOSERS:
            raise self._missing()
        (node,) = self._enclosed(_CLOSERS[token.kind], is_list=False)
        if token.kind in ("|", "‖"):
            return _applied("abs", token, [node], self._last)
        return replace(node, start=token.start, stop=self._last.stop)

    def _braced(self) -> Node:
        """Parses one of the two parts of a TeX fraction."""
        if self._next.kind != "{":
            raise self._missing()
        return self._atom()

    def _named(self, token: Token) -> Node:
        name, place = token.text, {"start": token.start, "stop": token.stop}
        if name in CONSTANTS:
            return Node(name, (), CONSTANTS[name], False, **place)
        if name[0] not in self._points:
            message = tr("A lift is a formula in x1 and x2. Only a kernel has a second point z.")
            raise _error(message, token)
        if name[1:] not in ("", "1", "2"):
            message = tr(
                "There is no coordinate {name}. The coordinates are {point}1 and {point}2."
            )
            raise _error(message.format(name=name, point=name[0]), token)
        return Node(name, (), None, name in POINTS, **place)

    def _call(self, function: Token) -> Node:
        exponent = None  # as in sin²x1
        if self._next.kind == "^":
            self._take()
        if self._last.kind == "^" or self._next.kind == "raised":
            if self._next.kind not in ("number", "raised") or not self._next.text.isdigit():
                raise _error(tr("Put the power after the brackets, as in sin(x1)^2."), self._next)
            exponent = _literal(self._take())
        if self._next.kind in ("(", "[", "{"):
            arguments = self._enclosed(_CLOSERS[self._next.kind], is_list=True)
        else:
            argument = self._signed()  # sin 2x1 cos x2 is sin(2·x1)·cos(x2)
            if argument.is_vector and self._next.kind == "*":  # tanh x·z
                argument = _joined(self._take().kind, argument, self._signed())
            while self._factor_follows() and self._next.kind != "function":
                argument = self._beside(argument)
            arguments = [argument]
        node = _applied(SPELLINGS[function.text], function, arguments, self._last)
        return node if exponent is None else _made("^", (node, exponent), node, node)

    def _inner_product(self) -> Node:
        opening = self._next
        if not {",", ">"} <= {token.kind for token in self._tokens}:
            raise self._unexpected()
        return _applied("dot", opening, self._enclosed(">", is_list=True), self._last)

    def _enclosed(self, closer: str, *, is_list: bool) -> list[Node]:
        opening = self._take()
        self._opened.append(opening)
        nodes = [self._sum()]
        while is_list and self._next.kind == ",":
            self._take()
            nodes.append(self._sum())
        if self._next.kind in ("end", ")", "]", "}") and self._next.kind != closer:
            message = tr("This {opening} is never closed. Add a {closer} to match it.")
            raise _error(message.format(opening=self._typed(opening), closer=closer), opening)
        if self._next.kind != closer:
            raise self._unexpected()
        self._opened.pop()
        self._take()
        return nodes

    def _typed(self, token: Token) -> str:
        return self._text[token.start : token.stop]

    def _missing(self) -> FormulaError:
        if self._next.kind == "end":
            message = tr("Something is missing after {sign}: a number, a name or a bracket.")
            return _error(message.format(sign=self._typed(self._last)), self._last)
        message = tr("Something is missing before {sign}: a number, a name or a bracket.")
        return _error(message.format(sign=self._typed(self._next)), self._next)

    def _unexpected(self) -> FormulaError:
        token = self._next
        if token.kind == "number":
            message = tr(
                "An operator is missing before {sign}. Write * for a product or ^ for a power."
            )
        elif token.kind == "," and self._last.kind == self._tokens[-2].kind == "number":
            message = tr("Write decimals with a point, as in 0.5.")
        elif token.kind == ",":
            message = tr("A formula gives one number, not a list. For a lift, give only h.")
        elif token.kind in ("<", ">"):
            message = tr(
                "A formula cannot contain a comparison. Use the function sign, min or max instead."
            )
        else:
            message = tr(
                "This {sign} has no opening bracket. Remove it, or add an opening bracket"
                " before it."
            )
        return _error(message.format(sign=self._typed(token)), token)


def _error(explanation: str, place: Token | Node) -> FormulaError:
    return FormulaError(explanation, place.start, place.stop)


def _literal(token: Token) -> Node:
    return Node("number", (), float(token.text), False, token.start, token.stop)


def _number(node: Node) -> Node:
    if node.is_vector:
        message = tr("This is a point, not a number. Use a coordinate, as in x1, or a length, ‖x‖.")
        raise _error(message, node)
    return node


def _joined(sign: str, left: Node, right: Node) -> Node:
    if sign == "^" and left.is_vector and left.operands and right.value == 2:
        left = _made("norm", (left,), left, left)  # (x − z)² is how many write ‖x − z‖²
    if sign == "*" and left.is_vector and right.is_vector:
        return _made("dot", (left, right), left, right)
    if sign == "×" and left.is_vector and right.is_vector:
        raise FormulaError(tr("Write the dot product as x·z."), left.stop, right.start)
    if sign == "^" or (sign in "+-" and left.is_vector != right.is_vector):
        left, right = _number(left), _number(right)
    if sign == "/" and _number(right).value == 0:
        raise _error(tr("This part divides by zero."), right)
    is_vector = left.is_vector or right.is_vector
    return _made(sign.replace("×", "*"), (left, right), left, right, is_vector)


def _applied(function: str, first: Token, arguments: list[Node], last: Token) -> Node:
    def made(*operands: Node) -> Node:
        return _made(function, tuple(map(_number, operands)), first, last)

    if function == "dot":
        if [argument.is_vector for argument in arguments] != [True, True]:
            message = tr("A dot product takes two points, as in ⟨x, z⟩.")
            raise FormulaError(message, first.start, last.stop)
        return _made("dot", tuple(arguments), first, last)
    if function in ("minimum", "maximum") and len(arguments) > 1:
        return reduce(made, arguments)
    function = "abs" if function == "norm" else function
    if len(arguments) != OPERATIONS[function].nin:
        one = tr("{name} takes one number, as in {name}(x1).")
        two = tr("{name} takes two numbers, as in {name}(x1, x2).")
        message = one if OPERATIONS[function].nin == 1 else two
        raise FormulaError(message.format(name=first.text), first.start, last.stop)
    if function == "abs" and arguments[0].is_vector:
        return _made("norm", tuple(arguments), first, last)
    if function == "abs" and arguments[0].kind in ("abs", "norm"):  # ||x|| is ‖x‖
        return replace(arguments[0], start=first.start, stop=last.stop)
    return made(*arguments)


def _made(
    kind: str,
    operands: tuple[Node, ...],
    first: Token | Node,
    last: Token | Node,
    is_vector: bool = False,
) -> Node:
    """Makes a node. If it is a constant, its value is computed now, in floating point."""
    node = Node(kind, operands, None, is_vector, first.start, last.stop)
    if node.size > SIZE_LIMIT:
        raise _error(tr("This formula is too large to compute."), node)
    values = [operand.value for operand in operands if operand.value is not None]
    if len(values) < len(operands):
        return node
    with np.errstate(all="ignore"):
        value = float(OPERATIONS[kind](*values))
    if np.isnan(value) or (np.isinf(value) and 0 in values):
        raise _error(tr("This part of the formula is not a real number."), node)
    if np.isinf(value):
        raise _error(tr("This number is too large."), node)
    return replace(node, value=value)
