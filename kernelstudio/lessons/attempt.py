"""A learner's attempt at one step of a lesson: the prediction, the tries and the result."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from kernelstudio.i18n import sentences, tr, tr_noop
from kernelstudio.learning.settings import PARAMETERS
from kernelstudio.lessons.lesson import Hint, Lesson, Step, fields_of
from kernelstudio.lessons.measures import (
    NUMBERS,
    Condition,
    Situation,
    in_notation,
    new_points,
    written,
)
from kernelstudio.lessons.misses import miss_in_words
from kernelstudio.lessons.question import ChoiceQuestion, NumberQuestion
from kernelstudio.numerals import as_typed
from kernelstudio.study import Study

CHANGEABLE = {
    "points": tr_noop("the points"),
    "model": tr_noop("the model"),
    "space": tr_noop("the kernel or lift"),
    "formula": tr_noop("the formula"),
    "options": tr_noop("the options"),
    **{name: parameter.label for name, parameter in PARAMETERS.items()},
}
# Up to this many new or moved points are an exercise. More are work, which closing offers to save.
EXERCISE_POINTS = 10

_OPTIONS = ("standardise", "class_weights", "multiclass")

Numbers = dict[str, float | None]


class Verdict(NamedTuple):
    """Compares the learner's prediction with the result."""

    words: str = ""
    is_correct: bool = False


@dataclass
class Attempt:
    lesson: Lesson
    index: int
    achieved: set[str] = field(default_factory=set)
    prediction: float | None = None  # a number, or the index of a choice
    skips_question: bool = False
    # The last situation in which the task was done, and the numbers that the step quotes from it.
    # They stay while the learner goes on experimenting, and so does the tick.
    success: Situation | None = None
    findings: Numbers | None = None
    # Why the latest try missed: a setting that must not change, a hint, or an unmet condition.
    miss: str | Hint | Condition | None = None
    miss_numbers: Numbers = field(default_factory=dict)
    _on_arrival: list[object] | None = None  # the values of the task's measures before any try

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    @property
    def is_last(self) -> bool:
        return self.index == len(self.lesson.steps) - 1

    @property
    def is_done(self) -> bool:
        return self.findings is not None

    @property
    def awaits_prediction(self) -> bool:
        is_past = self.prediction is not None or self.skips_question or self.is_done
        return self.step.question is not None and not is_past

    def resumed(self) -> "Attempt":
        """The attempt to go on with when the learner comes back to this step."""
        if self.is_done:
            return self
        return Attempt(self.lesson, self.index, set(), self.prediction, self.skips_question)

    def observe(self, now: Situation) -> None:
        """Notes whether the task is done now, and if not, why the learner's try has missed."""
        step = self.step
        if not step.task:
            return
        values: list[object] = [condition.read(now) for condition in step.conditions]
        self._on_arrival = values if self._on_arrival is None else self._on_arrival
        changes, self.miss = _changes(step.study, now.study), None
        forbidden = set() if step.may_change is None else changes - step.may_change
        if forbidden:
            self.miss = next(name for name in CHANGEABLE if name in forbidden)
        elif self._meets(step, now):
            asked = step.question.answer if isinstance(step.question, NumberQuestion) else None
            names = fields_of(step.then) + ([asked] if isinstance(asked, str) else [])
            self.success, self.findings = now, _read(names, now)
        elif not self.is_done:
            self._find_miss(now, has_tried=bool(changes) or values != self._on_arrival)

    def _meets(self, goal: Step | Hint, now: Situation) -> bool:
        is_achieved = goal.achievements <= self.achieved
        return is_achieved and all(condition.holds(now) for condition in goal.conditions)

    def _find_miss(self, now: Situation, has_tried: bool) -> None:
        # What a tool noticed is a try too, although it may leave the study as it was.
        hints = (hint for hint in self.step.hints if has_tried or hint.achievements)
        unmet = (each for each in self.step.conditions if has_tried and not each.holds(now))
        if hint := next((hint for hint in hints if self._meets(hint, now)), None):
            self.miss, self.miss_numbers = hint, _read(fields_of(hint.text), now)
        elif condition := next(unmet, None):
            self.miss, self.miss_numbers = condition, _read({condition.measure} & {*NUMBERS}, now)

    def is_only_exercise(self, study: Study) -> bool:
        """Whether the learner's changes to `study` are only those that the step asked for."""
        if self.lesson.is_lecture:
            return True
        if study.annotations != self.step.study.annotations:
            return False
        given = self.step.study.dataset
        if "points" in (self.step.may_change or ()):
            return new_points(given, study.dataset) <= EXERCISE_POINTS
        return study.dataset == given

    def hint(self) -> str:
        """Says why the latest try missed. It is empty before any try, and once the task is done."""
        miss = self.miss
        if miss is None or self.is_done:
            return ""
        if isinstance(miss, str):
            words = tr("In this step you must not change {name}. Undo that, or reset the step.")
            return words.format(name=tr(CHANGEABLE[miss]))
        if isinstance(miss, Hint):
            return self.lesson.filled(miss.text, self.miss_numbers)
        return miss_in_words(miss, self.miss_numbers.get(miss.measure))

    def verdict(self) -> Verdict:
        """It is empty until the task is done, and for a step without a question."""
        question, guess, worded = self.step.question, self.prediction, self.lesson.worded
        if question is None or self.findings is None:
            return Verdict()
        if isinstance(question, ChoiceQuestion):
            result = _quoted(worded(question.choices[question.correct].text))
            text, why = question.choices[int(guess or 0)]
            predicted, why = _quoted(worded(text)), worded(why)
            is_correct = guess == question.correct
        else:
            given = question.answer
            value = in_notation(given, self.findings[given]) if isinstance(given, str) else given
            result = written(value) if isinstance(given, str) else as_typed(given)
            predicted, why = as_typed(guess or 0), ""
            is_correct = guess is not None and value is not None and question.accepts(guess, value)
        if guess is None:
            words, why = tr("The answer is {result}."), ""
        elif not is_correct:
            words = tr("You predicted {prediction}, but the answer is {result}.")
        elif predicted == result:
            words = tr("You predicted {prediction}, and that is correct.")
        else:
            words = tr("You predicted {prediction}, which is close to the answer, {result}.")
        return Verdict(
            sentences(words.format(prediction=predicted, result=result), why), is_correct
        )

    def conclusion(self) -> str:
        """The step's `then` with the learner's own numbers. It is empty until the task is done."""
        return "" if self.findings is None else self.lesson.filled(self.step.then, self.findings)


def _quoted(text: str) -> str:
    return f"“{text}”"


def _read(names: Iterable[str], now: Situation) -> Numbers:
    return {name: NUMBERS[name](now) for name in names}


def _changes(before: Study, after: Study) -> set[str]:
    """The names, as in `may_change`, of the things that differ and that `after` uses."""
    old, new = before.settings, after.settings
    differs = {
        "points": before.dataset != after.dataset,
        "model": old.model != new.model,
        "space": old.space != new.space,
        "formula": new.kernel_kind.is_typed and old.formula != new.formula,
        "options": any(getattr(old, name) != getattr(new, name) for name in _OPTIONS),
        **{
            parameter.name: old.values[parameter.name] != new.values[parameter.name]
            for parameter in new.parameters
        },
    }
    return {name for name, has_changed in differs.items() if has_changed}
