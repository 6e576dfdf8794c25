"""The question that asks the learner to predict what a step's task will show."""

from dataclasses import dataclass
from typing import NamedTuple

from kernelstudio.lessons.measures import ZERO, as_shown

MOST_CHOICES = 6


class Choice(NamedTuple):
    text: str
    why: str = ""  # why this choice is wrong


@dataclass(frozen=True)
class ChoiceQuestion:
    """The learner's prediction is the index of a choice."""

    text: str
    choices: tuple[Choice, ...]
    correct: int


@dataclass(frozen=True)
class NumberQuestion:
    """The learner's prediction is a number."""

    text: str
    answer: float | str  # a number, or the name of the measure that the task ends with
    tolerance: float = 0.0

    def accepts(self, prediction: float, result: float) -> bool:
        """Whether the prediction is near enough to the result, or to the result as it is shown."""
        miss = min(abs(prediction - each) for each in (result, as_shown(result)))
        return miss <= self.tolerance + ZERO


Question = ChoiceQuestion | NumberQuestion
