"""A lesson, as an immutable value."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from kernelstudio.i18n import tr
from kernelstudio.lessons.measures import Condition
from kernelstudio.notation import margin_factor, margin_symbol
from kernelstudio.numerals import short
from kernelstudio.study import Scene

_MARGIN = re.compile(r"\{margin: ([\w.]+)\}")  # in the bundled lessons


@dataclass(frozen=True)
class Step(Scene):
    """A scene that may set a task."""

    task: str = ""  # without one, the step is only read
    then: str = ""  # what doing the task showed
    conditions: tuple[Condition, ...] = ()
    achievements: frozenset[str] = field(default_factory=frozenset)
    # "points", "model", "space", "formula", "options" or parameters' names. None allows any change.
    may_change: frozenset[str] | None = None

    @property
    def needs_panels(self) -> bool:
        return bool(self.may_change and self.may_change - {"points"})


@dataclass(frozen=True)
class Lesson:
    name: str  # the title, as it was written
    steps: tuple[Step, ...]
    is_bundled: bool = False
    is_lecture: bool = False  # the user's own scenes, played from a copy

    @classmethod
    def of_scenes(cls, name: str, scenes: Sequence[Scene]) -> Self:
        return cls(name, tuple(Step(**vars(scene)) for scene in scenes), is_lecture=True)

    @property
    def title(self) -> str:
        return self.worded(self.name)

    def worded(self, text: str) -> str:
        """One of this lesson's texts in the user's language. A teacher's own stays as written."""
        return _MARGIN.sub(_margin, tr(text)) if self.is_bundled else text


def _margin(field: re.Match[str]) -> str:
    """What depends on the reader's notation. A number is written as 1/‖w‖."""
    if field[1] == "formula":
        return margin_symbol()
    if field[1] == "meaning":
        is_full_width = margin_factor() == 2
        return tr("the street's width") if is_full_width else tr("its distance from that point")
    return short(margin_factor() * float(field[1]))
