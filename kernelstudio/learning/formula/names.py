"""Converts other books' names for the points and their coordinates to ours."""

from kernelstudio.i18n import tr
from kernelstudio.learning.formula.tokens import FormulaError, Token


def in_our_names(tokens: list[Token], points: tuple[str, ...]) -> list[Token]:
    """Returns the tokens with our names for the points and coordinates.

    A lift may be written in x and y. A kernel may be written in x and y, x and x′, or xᵢ and xⱼ.
    These styles cannot be mixed.
    """
    names = {token.text for token in tokens if token.kind == "name"}
    ours: dict[str, str] = {}
    if "z" not in points:
        if "y" in names and not names & {"x1", "x2"}:
            ours = {"x": "x1", "y": "x2"}
        message = tr("A lift cannot use the name {name}. A point’s coordinates are x1 and x2.")
    else:
        if not any(name[0] == "z" for name in names):
            tokens, ours = _primes_as_z(tokens), {"y": "z", "xi": "x", "xj": "z"}
        message = tr("A kernel cannot use the name {name}. Its two points are x and z.")
    renamed = [token._replace(text=ours.get(token.text, token.text)) for token in tokens]
    for token in renamed:
        if token.kind == "name" and token.text.startswith(("y", "xi", "xj")):
            raise FormulaError(message.format(name=token.text), token.start, token.stop)
    return renamed


def _primes_as_z(tokens: list[Token]) -> list[Token]:
    """Renames x′ to z, unless the second point has a name. In x′y the prime is a transpose."""
    if any(token.text in ("y", "xj") for token in tokens):
        return tokens
    merged: list[Token] = []
    for token in tokens:
        if token.text == "'" and merged and merged[-1].text in ("x", "x1", "x2"):
            name = merged.pop()
            merged.append(name._replace(text="z" + name.text[1:], stop=token.stop))
        else:
            merged.append(token)
    return merged
