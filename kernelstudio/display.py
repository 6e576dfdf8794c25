"""What a study draws: its layers, the user's own words, and the settings that it compares."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr, tr_noop

Layer = Literal[
    "regions", "shading", "boundary", "margins", "support", "slack", "mistakes", "numbers",
    "hulls", "w", "width", "equations", "sheet", "plane",
]  # fmt: skip
LAYERS: tuple[Layer, ...] = get_args(Layer)
LAYER_TITLES: dict[Layer, str] = {
    "regions": tr_noop("Regions"),
    "shading": tr_noop("Shading by f(x)"),
    "boundary": tr_noop("Boundary or curve"),
    "margins": tr_noop("Margin lines or tube"),
    "support": tr_noop("Support vectors"),
    "slack": tr_noop("Slack and residuals"),
    "mistakes": tr_noop("Misclassified points"),
    "numbers": tr_noop("Point numbers"),
    "hulls": tr_noop("Convex hulls"),
    "w": tr_noop("Weight vector w"),
    "width": tr_noop("Margin width"),
    "equations": tr_noop("Equations of the lines"),
    "sheet": tr_noop("Lifted surface"),
    "plane": tr_noop("Plane in the lifted space"),
}
GEOMETRY_LAYERS: tuple[Layer, ...] = ("hulls", "w", "width", "equations")  # of a straight boundary
DEFAULT_LAYERS = frozenset(LAYERS) - {"shading", *GEOMETRY_LAYERS}
# The layers that need no solution, and so stay while the answer is hidden.
QUESTION_LAYERS: frozenset[Layer] = frozenset({"numbers", "sheet"})

# A view may be zoomed far out from the farthest point, but its squares must not overflow.
FARTHEST_PLACE = 1e30
MARKER_SCALES = (0.4, 2.5)  # the least and the most
LONGEST_TITLE, LONGEST_NOTE, MOST_NOTES = 300, 400, 50
_UNDRAWABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def drawable(text: str) -> str:
    """The text with "\\n" for each line break, and a space for what no font or SVG can hold."""
    return _UNDRAWABLE.sub(" ", "\n".join(text.splitlines()))


class Callout(NamedTuple):
    """A note that the user placed in the original space. Both positions are in that space's
    coordinates.
    """

    text: str
    place: tuple[float, float]
    tip: tuple[float, float] | None = None  # of its arrow
    has_maths: bool = False  # whether text between dollar signs is typeset
    columns: tuple[int, ...] = (0, 1)  # along the axes of the plane that it was placed on
    is_on_fitted_plane: bool = False  # with no columns, this tells it from the principal plane


@dataclass(frozen=True)
class Annotations:
    title: str = ""
    marker_scale: float = 1.0
    notes: tuple[Callout, ...] = ()

    def __post_init__(self) -> None:
        low, high = MARKER_SCALES
        if not low <= self.marker_scale <= high:
            message = tr("The marker size must be from {low} to {high}.")
            raise InputError(message.format(low=low, high=high))
        if len(self.title) > LONGEST_TITLE:
            message = tr("A title can have at most {limit} characters.")
            raise InputError(message.format(limit=LONGEST_TITLE))
        if len(self.notes) > MOST_NOTES:
            raise InputError(tr("A study can have at most {limit} notes.").format(limit=MOST_NOTES))
        if any(len(note.text) > LONGEST_NOTE for note in self.notes):
            message = tr("A note can have at most {limit} characters.")
            raise InputError(message.format(limit=LONGEST_NOTE))
        notes = tuple(note._replace(text=drawable(note.text)) for note in self.notes)
        object.__setattr__(self, "title", drawable(self.title).replace("\n", " "))
        object.__setattr__(self, "notes", notes)


class PinnedValue(NamedTuple):
    name: str  # "model", "kernel", "formula" or a parameter's name
    value: str | float


class Variation(NamedTuple):
    """The rows or the columns of a grid of panels: what varies along them, and its values.

    The name is "kernel", "model" or the name of a parameter.
    """

    name: str
    values: tuple[str | float, ...]
    # For the name "settings", whose values are "pinned" and "current": what was pinned.
    pinned: tuple[PinnedValue, ...] = ()
