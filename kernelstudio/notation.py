"""The reader's notation: λ or α for the multipliers, and the margin as 1/‖w‖ or 2/‖w‖.

Like the language, it is a preference that changes what is shown, and never a file or JSON.
"""

from typing import Literal, NamedTuple


class Notation(NamedTuple):
    multiplier: Literal["λ", "α"] = "λ"
    margin_factor: Literal[1, 2] = 1


_current = Notation()


def set_notation(notation: Notation) -> None:
    global _current
    _current = notation


def margin_factor() -> int:
    """1 for the distance from the boundary to each margin, and 2 for the whole band."""
    return _current.margin_factor


def margin_symbol() -> str:
    return f"{margin_factor()}/‖w‖"
