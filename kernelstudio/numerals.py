"""Writes numbers for people to read, and reads the numbers that people type."""

import math
import re
import unicodedata

MINUS = "−"
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_DEFAULT_NAMES = re.compile(r"(?:√?[0-9.,e]+·)?(?:x[0-9]+[⁰¹²³⁴-⁹]*·?)+")  # and products of them


def subscripted(name: str) -> str:
    """Writes x1 as x₁, and √2·x1·x2 as √2·x₁·x₂. A name of the user's own stays as it is."""
    if not _DEFAULT_NAMES.fullmatch(name):
        return name
    return re.sub("x[0-9]+", lambda found: found[0].translate(SUBSCRIPTS), name)


def with_subscripts(text: str) -> str:
    """Writes each x1 or z2 in a formula or a sentence as x₁ or z₂."""
    return re.sub(r"\b[xz][12](?![0-9A-Za-z_])", lambda found: found[0].translate(SUBSCRIPTS), text)


def as_typed(value: float) -> str:
    """Writes a value in full if somebody could have typed it, and otherwise to four digits."""
    return short(value, 8) if short(value, 8) == short(value, 11) else short(value, 4)


def short(value: float, digits: int = 3) -> str:
    """Writes `value` to a few significant digits, such as 0.305, −12,000 or 1.5e−7."""
    rounded = float(f"{value:.{digits}g}") + 0.0  # the sum turns −0 into 0
    if 1000 <= abs(rounded) < 1e7:
        text = f"{value:,.0f}" if digits <= math.log10(abs(rounded)) + 1 else f"{rounded:,.15g}"
    elif rounded == 0 or 1e-4 <= abs(rounded) < 1000 or not math.isfinite(rounded):
        text = f"{rounded:.15g}"
    else:
        mantissa, exponent = f"{rounded:.{digits - 1}e}".split("e")
        text = f"{float(mantissa):.15g}e{int(exponent)}"
    return text.replace("-", MINUS)


def told_apart(first: float, second: float) -> tuple[str, str]:
    """Writes two numbers to three digits, or to more if they would look the same."""
    digits = next((n for n in range(3, 15) if f"{first:.{n}g}" != f"{second:.{n}g}"), 15)
    return short(first, digits), short(second, digits)


def zeroed(value: float, noise: float) -> float:
    """The value, or 0 if it is no larger than its own rounding error, `noise`."""
    return 0.0 if abs(value) <= noise else value


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def typeable(value: float) -> str:
    """Like `exact`, but without the rounding error of arithmetic: 50 for 49.99999999999999."""
    return exact(float(f"{value:.12g}"))


def typed_number(text: str) -> float | None:
    """What the user meant by `-1.5`, `−1,5`, `1e-3` or `1/8`; None if it is no finite number.

    `1,000` is refused, as it is one in some countries and a thousand in others.
    """
    plain = unicodedata.normalize("NFKC", text).replace(MINUS, "-").replace("。", ".")
    parts = [_decimal(part.strip()) for part in plain.split("/")]
    match parts:
        case [float(value)]:
            pass
        case [float(top), float(bottom)] if bottom:
            value = top / bottom
        case _:
            return None
    return value if math.isfinite(value) else None


def _decimal(text: str) -> float | None:
    whole, comma, rest = text.partition(",")
    if comma and len(rest) == 3 and rest.isdigit() and whole.lstrip("+-0"):
        return None
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


def percent(share: float) -> str:
    """A share as a whole percentage. Only a share of 1 is written as 100."""
    return str(min(math.floor(100 * share + 0.5 + 1e-9), 100 if share == 1 else 99))
