"""Splits a formula into numbers, names and signs, however they were typed or pasted."""

import math
import re
import unicodedata
from difflib import get_close_matches
from typing import NamedTuple

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.formula.tree import FUNCTIONS

# What people call each function, and its name in the tree.
SPELLINGS = {name: name for name in (*FUNCTIONS, "dot", "norm")} | {
    "ln": "log", "lg": "log10", "sgn": "sign", "min": "minimum", "max": "maximum", "pow": "^",
    "power": "^", "asin": "arcsin", "acos": "arccos", "atan": "arctan", "atan2": "arctan2",
}  # fmt: skip

_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"
_DIGITS = str.maketrans(_RAISED + _LOWERED + "⁺⁻", "0123456789" * 2 + "+-", "_{}()^")
_LOOKALIKES = {
    "-": "−–—‐‒", "*": "·⋅∙•・∗@", "×": "✕⨯", "/": "÷∕⁄", "^": "ˆ∧", ".": "。",
    "[": "【〔", "]": "】〕", "<": "⟨〈《", ">": "⟩〉》", "|": "∣丨", "‖": "∥", "'": "’′",
    " ": "$\u200b\u2061\u2062\ufeff",
}  # fmt: skip
_PLAIN = {other: sign for sign, others in _LOOKALIKES.items() for other in others}
# TeX's commands, as pasted from notes. Any other, such as \exp, stands for its own name.
_TEX = {
    "cdot": "*", "times": "×", "top": "⊤", "langle": "<", "rangle": ">", "sqrt[3]": "cbrt",
    **dict.fromkeys(("|", "vert", "lvert", "rvert"), "‖"),
    **dict.fromkeys((*",;! ", "left", "right", "mathbf", "mathrm", "boldsymbol"), ""),
}  # fmt: skip
_TEX_COMMAND = re.compile(r"\\(sqrt\[3\]|(?!sqrt\[)[a-z]+|[|,;! {}])")
_KEPT = _RAISED + _LOWERED + "⁺⁻ᵀ"
_LETTER = "[a-zα-ω]"
# A name that ends in a digit needs its bracket, or log2x1 could not mean log(2·x1).
_FUNCTION = "|".join(
    name + (r"(?=\s*\()" if name[-1].isdigit() else "")
    for name in sorted(SPELLINGS, key=len, reverse=True)
)
_TOKEN = re.compile(
    rf"""
    (?P<space>\s+|(?:np|numpy|math|linalg)\.|(?<=[|‖])(?:_2|₂|_\{{2\}}))  # ‖x‖₂ is ‖x‖
  | (?P<fraction>[½¼¾⅓⅔])
  | (?P<frac>[dt]?frac(?=\s*\{{))
  | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?)
  | (?P<function>log(?:_2|₂|_10|₁₀)|(?:{_FUNCTION})(?!e))  # "sine" is not sin e
  | (?P<name>pi|π|e|x_?[ij](?![a-w])
      | [xyz](?:_?[0-9]+|_\{{[0-9]+\}}|[{_LOWERED}]+|\^\{{\([0-9]\)\}}|\([{_RAISED}]\))?)
  | (?P<raised>[⁺⁻]?[{_RAISED}]+)
  | (?P<transpose>ᵀ|\^t(?!an)|\^\{{\s*[t⊤]\}}|\^?\s*⊤|\.t(?![a-z])|')
  | (?P<power>\*\*|\.?\^|…+)  # a Chinese keyboard types …… for ^
  | (?P<sign>\.?[*/]|[-+×()\[\]{{}}<>|‖,√])
  | (?P<dot>\.(?=\s*[xz(]))
    """,
    re.VERBOSE,
)
_WORD = re.compile(r"[α-ω]|[a-z]+[0-9]*")
# One spelling for each. γ and σ are the kernels' own parameters, so their flags apply.
_GREEK = {
    "γ": "gamma", "σ": "sigma", "gamma": "gamma", "sigma": "sigma", "alpha": "α", "beta": "β",
    "delta": "δ", "epsilon": "ε", "theta": "θ", "lambda": "λ", "mu": "μ", "nu": "ν", "rho": "ρ",
    "tau": "τ", "omega": "ω",
}  # fmt: skip
# "h =", "z =", "κ(x, z) =" and the like, but not "x1 =".
_LEFT_SIDE = re.compile(rf"\s*(?:(?![xz][12]){_LETTER}+(?:_?3|₃)?\s*(?:\([^()]*\))?\s*)?:?=")


class FormulaError(InputError):
    """An error in a formula, at `text[start:stop]`. The range is empty for a missing part."""

    def __init__(self, explanation: str, start: int, stop: int) -> None:
        place = tr("In the formula, at character {place}: {explanation}")
        super().__init__(place.format(place=start + 1, explanation=explanation))
        self.explanation, self.start, self.stop = explanation, start, stop


class Token(NamedTuple):
    kind: str  # "number", "name", "free", "function", "frac", "raised", "transpose", "end", a sign
    text: str
    start: int
    stop: int


def tokens(text: str) -> list[Token]:
    plain = _TEX_COMMAND.sub(_without_tex, "".join(map(_plain, text)))
    plain = plain.rstrip(" .,;")  # the end of the sentence that it was copied from
    left_side = _LEFT_SIDE.match(plain)
    place, found = left_side.end() if left_side else 0, []
    while place < len(plain):
        if free := _free_name(plain, place):
            found.append(Token("free", _GREEK.get(free[0], free[0]), *free.span()))
            place = free.end()
            continue
        match = _TOKEN.match(plain, place)
        if match is None:
            raise _unknown(text, plain, place)
        kind, word = str(match.lastgroup), match[0]
        if kind in ("name", "function", "raised"):
            word = word.translate(_DIGITS).replace("π", "pi")
        if kind == "fraction":
            kind, word = "number", str(unicodedata.numeric(word))
        if kind == "number" and math.isinf(float(word)):
            raise FormulaError(tr("This number is too large."), *match.span())
        if kind != "space":
            kind = {"power": "^", "dot": "*", "sign": word[-1]}.get(kind, kind)
            found.append(Token(kind, word, *match.span()))
        place = match.end()
    end = found[-1].stop if found else len(text)
    return [*found, Token("end", "", end, end)]


def right_side(text: str) -> str:
    """Returns a formula as it was typed, without any left side such as "h =" or "κ(x, z) ="."""
    left_side = _LEFT_SIDE.match(_TEX_COMMAND.sub(_without_tex, "".join(map(_plain, text))))
    return text[left_side.end() if left_side else 0 :].strip()


def _free_name(plain: str, place: int) -> re.Match[str] | None:
    """Matches a free name at this place: a word that is no function, constant or coordinate.

    A letter before known names is a free name by itself, as a is in ax1.
    """
    word = _WORD.match(plain, place)
    is_inside = place and re.fullmatch(_LETTER, plain[place - 1]) and _TOKEN.match(plain, place)
    if word is None or is_inside or _is_known(plain, place, word.end()):
        return None
    if not word[0][0].isascii() or (word[0][1:] != "e" and _is_known(plain, place + 1, word.end())):
        letter = _WORD.match(plain, place, place + 1)
        return None if _TOKEN.match(plain, place) else letter
    is_call = plain[word.end() :].lstrip().startswith("(") and word[0] not in _GREEK
    is_slip = get_close_matches(word[0], SPELLINGS, 1, 0.8)
    return None if len(word[0]) > 2 and (is_call or is_slip) else word


def _is_known(plain: str, start: int, stop: int) -> bool:
    """Whether this part of the text has only known names and functions.

    It must not start with a digit, because a digit after a letter belongs to that letter's name.
    """
    if plain[start : start + 1].isdigit():
        return False
    while start < stop and (match := _TOKEN.match(plain, start)):
        start = match.end()
    return start >= stop


def _plain(character: str) -> str:
    """Returns the plain form of a character. It is one character, so positions do not move."""
    if character in _KEPT:
        return character
    usual = unicodedata.normalize("NFKC", character).lower()
    return _PLAIN.get(usual, usual) if len(usual) == 1 else character


def _without_tex(command: re.Match[str]) -> str:
    """Replaces a TeX command with plain text of the same length, so positions do not move."""
    return _TEX.get(command[1], command[1]).rjust(len(command[0]))


def _unknown(text: str, plain: str, place: int) -> FormulaError:
    words = re.finditer(f"{_LETTER}+[0-9{_LOWERED}]*", plain)
    word = next((word for word in words if word.start() <= place < word.end()), None)
    if word is None:
        return FormulaError(_about_sign(plain, place), place, place + 1)
    if close := get_close_matches(word[0], SPELLINGS, 1, 0.7):
        message = tr("There is no function named {name}. Did you mean {other}?")
        message = message.replace("{other}", close[0])
    else:
        message = tr("The name {name} is not known. Try exp, log, sqrt, sin, cos, tanh or abs.")
    return FormulaError(message.format(name=text[word.start() : word.end()]), *word.span())


def _about_sign(plain: str, place: int) -> str:
    sign = plain[place]
    if sign == "=":
        return tr("Type only the right-hand side of the formula, without “=”.")
    if sign == "%":
        return tr("For a remainder, write mod(a, b).")
    if sign in "_₁" and plain[:place].endswith(("|", "‖")):
        return tr("‖x‖ is the Euclidean length. Write any other norm in full, as in |x1| + |x2|.")
    shown = sign if sign.isprintable() else f"U+{ord(sign):04X}"
    return tr("The symbol {sign} cannot be used in a formula.").format(sign=shown)
