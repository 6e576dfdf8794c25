"""The reader's notation: λ or α, the margin as 1/‖w‖ or 2/‖w‖, and the Gaussian's γ or σ.

Like the language, it is a preference that changes what is shown, and never a file or JSON.
"""

import re
from typing import Literal, NamedTuple


class Notation(NamedTuple):
    multiplier: Literal["λ", "α"] = "λ"
    margin_factor: Literal[1, 2] = 1
    width: Literal["γ", "σ"] = "γ"


_current = Notation()
_RIDGE_ALPHA = re.compile("(?<![0-9])α")  # but not the one in "Watermelon 3.0α"


def set_notation(notation: Notation) -> None:
    global _current
    _current = notation


def notated(text: str) -> str:
    """Rewrites the app's own words or TeX in the reader's notation. `tr` does this already.

    Never pass it the user's text. Where the multipliers are α, kernel ridge's α becomes αᵣ.
    """
    if _current.multiplier == "λ":
        return text
    text = _RIDGE_ALPHA.sub("αᵣ", text).replace(r"\alpha", r"\alpha_\mathrm{r}")
    return text.replace("λ", "α").replace(r"\lambda", r"\alpha")


def margin_factor() -> int:
    """1 if the margin is measured from the boundary, or 2 if between the two margin lines."""
    return _current.margin_factor


def margin_symbol() -> str:
    return f"{margin_factor()}/‖w‖"


def width_symbol() -> str:
    """The parameter that the Gaussian kernel's slider sets."""
    return _current.width
