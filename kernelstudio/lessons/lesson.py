"""A lesson and its steps, as immutable values."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from kernelstudio.i18n import tr
from kernelstudio.lessons.measures import NUMBERS, Condition, in_notation, written
from kernelstudio.lessons.question import ChoiceQuestion, Question
from kernelstudio.notation import margin_factor, margin_symbol
from kernelstudio.study import Scene

_MARGIN = re.compile(r"\{margin: (formula|meaning|[0-9]{1,9}(?:\.[0-9]+)?)\}")
_FIELD = r"\{(" + "|".join(NUMBERS) + r")\}"
_MATHS = r"\\\$|\$(?:\\.|[^$\\])*\$"  # a formula, or the \$ that stands for a dollar sign


class Hint(NamedTuple):
    """Says why a try missed. It applies when its conditions hold and its achievements are made."""

    text: str
    conditions: tuple[Condition, ...] = ()
    achievements: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Step(Scene):
    """A scene that may also ask for a prediction and set a task."""

    question: Question | None = None
    hides_tool: bool = False  # until the prediction is made, as the tool would show the answer
    task: str = ""  # a step without a task is only read
    then: str = ""  # explains what the task showed
    conditions: tuple[Condition, ...] = ()
    achievements: frozenset[str] = field(default_factory=frozenset)
    hints: tuple[Hint, ...] = ()
    # "points", "model", "space", "formula", "options" or parameters' names. None allows any change.
    may_change: frozenset[str] | None = None

    @property
    def needs_panels(self) -> bool:
        return bool(self.may_change and self.may_change - {"points"})

    def texts(self) -> Iterator[tuple[str, str]]:
        """Yields each text of the step, after its key in the lesson file."""
        question = self.question
        choices = question.choices if isinstance(question, ChoiceQuestion) else ()
        texts = {
            "text": self.text,
            "question": question.text if question else "",
            **{f"choices[{n}].text": choice.text for n, choice in enumerate(choices)},
            **{f"choices[{n}].why": choice.why for n, choice in enumerate(choices)},
            "task": self.task,
            **{f"hints[{n}].text": hint.text for n, hint in enumerate(self.hints)},
            "then": self.then,
        }
        return ((key, text) for key, text in texts.items() if text)


@dataclass(frozen=True)
class Lesson:
    name: str  # the title, as it was written
    steps: tuple[Step, ...]
    has_maths: bool = False  # whether text between dollar signs is typeset
    bundled_as: str = ""  # the name of its file, if it comes with the app
    is_lecture: bool = False  # the user's own scenes, played from a copy

    @classmethod
    def of_scenes(cls, name: str, scenes: Sequence[Scene]) -> Self:
        return cls(name, tuple(Step(**vars(scene)) for scene in scenes), is_lecture=True)

    @property
    def title(self) -> str:
        return tr(self.name) if self.bundled_as else self.name

    def worded(self, text: str) -> str:
        """Returns one of this lesson's texts, with its margins in the reader's notation.

        A bundled lesson is translated too. A teacher's own lesson is not.
        """
        if self.is_lecture:
            return text
        return _MARGIN.sub(_margin, tr(text) if self.bundled_as else text)

    def filled(self, text: str, numbers: Mapping[str, float | None]) -> str:
        """Returns the worded text with a number in place of each field, such as `{margin}`.

        Other braces stay, and so does everything inside a formula.
        """

        def number(match: re.Match[str]) -> str:
            name = match[1]
            return written(in_notation(name, numbers[name])) if name else match[0]

        pattern = f"{_MATHS}|{_FIELD}" if self.has_maths else _FIELD
        return re.sub(pattern, number, self.worded(text))


def fields_of(text: str) -> list[str]:
    """The names of the measures that `text` quotes."""
    return re.findall(_FIELD, text)


def _margin(field: re.Match[str]) -> str:
    """What a `{margin: …}` field shows. A number in it is written as 1/‖w‖."""
    if field[1] == "formula":
        return margin_symbol()
    if field[1] != "meaning":
        return written(in_notation("margin", float(field[1])))
    if margin_factor() == 2:
        return tr("twice the distance from the boundary to the nearest point")
    return tr("the distance from the boundary to the nearest point")
