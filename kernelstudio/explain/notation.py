"""Numbers and sums as a textbook writes them: 1/8, −1/√2, x1 − 2·x2 + 3."""

import math
from collections.abc import Iterable
from fractions import Fraction

from kernelstudio.numerals import MINUS, SUBSCRIPTS, SUPERSCRIPTS, short

DIGITS = 4
# No fraction with a longer numerator or denominator is simple.
LARGEST_PART = 999
# A small problem's solution is accurate to this share of its size.
ROUNDING = 1e-12
# About q²·δ of all numbers lie within δ of a fraction with denominator q or less. A match is
# believed only if luck would give it less often than this.
COINCIDENCE = 1e-9


def simple_fraction(value: float) -> Fraction | None:
    """The simple fraction that equals `value` apart from rounding, or None if there is none."""
    if not abs(value) <= LARGEST_PART:
        return None
    fraction = Fraction(value).limit_denominator(LARGEST_PART)
    error = abs(value - float(fraction))
    is_close = error <= ROUNDING * abs(value) and error * fraction.denominator**2 <= COINCIDENCE
    return fraction if is_close and abs(fraction.numerator) <= LARGEST_PART else None


def decimal(value: float) -> str:
    """Writes a number as a decimal.

    A rounded number keeps its trailing zeros, so 0.2500 is near a quarter and 0.25 is exactly a
    quarter.
    """
    for digits in (DIGITS, DIGITS + 2):
        if math.isclose(float(f"{value:.{digits}g}"), value, rel_tol=ROUNDING):
            return short(value, digits)
    if 1e-4 <= abs(value) < 999.9:
        return f"{value:#.{DIGITS}g}".replace("-", MINUS)
    return short(value, DIGITS)


def number(value: float, noise: float = 0.0, *, roots: bool = False) -> str:
    """Writes `value` as a fraction if it is one, or as a decimal. Within `noise` of 0 it is "0"."""
    if abs(value) <= noise:
        return "0"
    sign = MINUS if value < 0 else ""
    if fraction := simple_fraction(abs(value)):
        # 0.37 and 0.376 are simpler than 37/100 and 47/125.
        is_decimal = fraction.denominator >= 100 and 10_000 % fraction.denominator == 0
        return sign + (decimal(float(fraction)) if is_decimal else str(fraction))
    if roots and abs(value) < LARGEST_PART and (square := simple_fraction(value * value)):
        return sign + _root(square)
    return decimal(value)


def _root(square: Fraction) -> str:
    top, bottom = square.numerator, square.denominator
    outer, inner = _square_part(top)
    lower_outer, lower_inner = _square_part(bottom)
    if inner > 1 and lower_inner > 1:
        return f"√({square})"
    above, below = _surd(outer, inner), _surd(lower_outer, lower_inner)
    if bottom == 1:
        return above
    return f"{above}/({below})" if lower_outer > 1 and lower_inner > 1 else f"{above}/{below}"


def _square_part(whole: int) -> tuple[int, int]:
    """The pair (a, b) for which whole = a²·b and a is as large as possible."""
    outer = max(a for a in range(1, math.isqrt(whole) + 1) if whole % (a * a) == 0)
    return outer, whole // outer**2


def _surd(outer: int, inner: int) -> str:
    return str(outer) if inner == 1 else f"{outer if outer > 1 else ''}√{inner}"


def vector(components: Iterable[str]) -> str:
    return f"({', '.join(components)})"


def signed(label: float) -> str:
    return "+1" if label > 0 else f"{MINUS}1"


def subscript(index: int) -> str:
    """A point's number as a subscript. Points are numbered from 1."""
    return str(index + 1).translate(SUBSCRIPTS)


def power_of_ten(exponent: int) -> str:
    if -2 <= exponent <= 2:
        return short(10.0**exponent)
    return "10" + str(exponent).translate(SUPERSCRIPTS).replace("-", "⁻")


def written_sum(terms: Iterable[tuple[str, str]]) -> str:
    """Writes the sum of coefficient·name, leaving out terms that are 0 and factors that are 1."""
    parts: list[str] = []
    for coefficient, name in terms:
        size = coefficient.removeprefix(MINUS)
        if size == "0":
            continue
        if name:
            factor = f"({size})" if "/" in size and not size.startswith("√(") else size
            size = name if size == "1" else f"{factor}{'' if name[0] in 'λα' else '·'}{name}"
        is_negative = coefficient.startswith(MINUS)
        if parts:
            # A line may break before a sign, but not after it.
            parts.append(f"{MINUS if is_negative else '+'}\N{NO-BREAK SPACE}{size}")
        else:
            parts.append(MINUS * is_negative + size)
    return " ".join(parts) or "0"
