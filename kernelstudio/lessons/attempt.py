"""A learner's go at one step of a lesson."""

import re
from dataclasses import dataclass, field

from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.settings import PARAMETERS
from kernelstudio.lessons.lesson import Lesson, Step
from kernelstudio.lessons.measures import NUMBERS, Situation, as_shown, new_points
from kernelstudio.notation import margin_factor
from kernelstudio.numerals import short
from kernelstudio.study import Study

CHANGEABLE = {
    "points": tr_noop("the points"),
    "model": tr_noop("the model"),
    "space": tr_noop("the kernel or lift"),
    "formula": tr_noop("the formula"),
    "options": tr_noop("the options"),
    **{name: parameter.label for name, parameter in PARAMETERS.items()},
}
# Up to this many new or moved points are an exercise. More are work, which closing must ask about.
EXERCISE_POINTS = 10

_OPTIONS = ("standardise", "class_weights", "multiclass")
_FIELD = re.compile(r"\{(" + "|".join(NUMBERS) + r")\}")


@dataclass
class Attempt:
    lesson: Lesson
    index: int
    achieved: set[str] = field(default_factory=set)
    # The numbers when the task last stood done. It stays ticked while the learner plays on.
    findings: dict[str, float | None] | None = None

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    @property
    def is_last(self) -> bool:
        return self.index == len(self.lesson.steps) - 1

    @property
    def is_done(self) -> bool:
        return self.findings is not None

    def observe(self, now: Situation) -> None:
        step = self.step
        if (
            step.task
            and step.achievements <= self.achieved
            and not self.strays(now.study)
            and all(condition.holds(now) for condition in step.conditions)
        ):
            self.findings = {name: read(now) for name, read in NUMBERS.items()}

    def strays(self, study: Study) -> list[str]:
        """In words, what has changed although the step's conclusion counts on it."""
        allowed = self.step.may_change
        changed = set() if allowed is None else _changes(self.step.study, study) - allowed
        return [tr(words) for name, words in CHANGEABLE.items() if name in changed]

    def is_only_exercise(self, study: Study) -> bool:
        """Whether `study` holds nothing of the learner's but what the step asked for."""
        if self.lesson.is_lecture:
            return True
        if study.annotations != self.step.study.annotations:
            return False
        given = self.step.study.dataset
        if "points" in (self.step.may_change or ()):
            return new_points(given, study.dataset) <= EXERCISE_POINTS
        return study.dataset == given

    def conclusion(self) -> str:
        """The step's `then`, with each `{margin}` and the like filled in. Other braces stay."""

        def number(match: re.Match[str]) -> str:
            value = (self.findings or {}).get(match[1])
            # A teacher's words round it cannot follow the reader's notation, so nor does it.
            factor = margin_factor() if match[1] == "margin" and self.lesson.is_bundled else 1
            return "—" if value is None else short(as_shown(factor * value))

        return _FIELD.sub(number, self.lesson.worded(self.step.then))


def _changes(before: Study, after: Study) -> set[str]:
    """What differs, among the things that now play a part."""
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
