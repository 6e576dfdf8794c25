"""Reads lesson files, which a teacher writes in TOML. Nothing in a lesson file is ever run."""

import json
import math
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from kernelstudio.errors import InputError
from kernelstudio.formats.json_entries import Entry, parse
from kernelstudio.formats.lessons.lesson_setup import set_up
from kernelstudio.formats.opening import contents
from kernelstudio.formats.tables.choices import quoted
from kernelstudio.i18n import tr
from kernelstudio.lessons.attempt import CHANGEABLE
from kernelstudio.lessons.lesson import Hint, Lesson, Step
from kernelstudio.lessons.measures import FLAGS, NAMES, NUMBERS, Among, Between, Condition
from kernelstudio.lessons.question import (
    MOST_CHOICES,
    Choice,
    ChoiceQuestion,
    NumberQuestion,
    Question,
)
from kernelstudio.locations import resource
from kernelstudio.study import VIEW_NAMES, Study
from kernelstudio.tools.catalogue import ACHIEVEMENTS, OVERFITTING, TOOLS

SUFFIX = ".toml"
SIZE_LIMIT = 100_000  # bytes; the longest bundled lesson takes less than a tenth of this
STEP_LIMIT = 100

_QUESTION_KEYS = ("question", "choices", "answer", "tolerance", "hides_tool")
_TASK_KEYS = ("task", "done_when", "hints", "then")
_STEP_KEYS = ("setup", "view", "tool", "tab", "text", "may_change", *_QUESTION_KEYS, *_TASK_KEYS)


def bundled_lessons() -> list[Lesson]:
    """The lessons that come with the app, in the order in which they are taken."""
    paths = sorted(resource("lessons").glob(f"*{SUFFIX}"))
    return [replace(load_lesson(path), bundled_as=path.stem) for path in paths]


def lesson_messages() -> Iterator[str]:
    """Yields every text of the bundled lessons, for the translation catalogue."""
    for lesson in bundled_lessons():
        yield lesson.name
        for step in lesson.steps:
            yield from (text for _, text in step.texts())


def load_lesson(path: Path) -> Lesson:
    """Reads a lesson file. A fault raises an InputError that names the step and the key."""
    entries = _toml(contents(path)).members(("title", "maths", "step"), ("title", "step"))
    title, tables = " ".join(_words(entries["title"]).split()), entries["step"].value
    if not (isinstance(tables, list) and tables and all(isinstance(t, dict) for t in tables)):
        raise InputError(tr("Each step must begin with the line [[step]], in double brackets."))
    if len(tables) > STEP_LIMIT:
        raise InputError(tr("A lesson may have up to {limit} steps.").format(limit=STEP_LIMIT))
    steps: list[Step] = []
    for number, table in enumerate(tables, 1):
        try:
            steps.append(_step(Entry(table), steps[-1].study if steps else Study(), path.parent))
        except InputError as cause:
            raise fault_in_step(number, cause) from None
    return Lesson(title, tuple(steps), has_maths="maths" in entries and entries["maths"].flag())


def fault_in_step(number: int, cause: object) -> InputError:
    return InputError(tr("Step {number}: {cause}").format(number=number, cause=cause))


def _toml(data: bytes) -> Entry:
    if len(data) > SIZE_LIMIT:
        message = tr("The lesson is larger than the limit of {limit} kB.")
        raise InputError(message.format(limit=SIZE_LIMIT // 1000))
    try:
        # It goes through JSON, so that a lesson's values are checked as strictly as a study's.
        return parse(json.dumps(tomllib.loads(data.decode("utf-8-sig")), default=str).encode())
    except UnicodeDecodeError:
        raise InputError(tr("The lesson is not text in UTF-8. Save it in that encoding.")) from None
    except (ValueError, RecursionError) as cause:
        raise InputError(tr("The lesson is not valid TOML: {cause}.").format(cause=cause)) from None


def _step(entry: Entry, before: Study, folder: Path) -> Step:
    entries = entry.members(_STEP_KEYS, ["text"])
    if entries.keys() & {*_TASK_KEYS, *_QUESTION_KEYS}:
        entry.members(_STEP_KEYS, ["task", "done_when"])
    tool = entries["tool"].one_of(ACHIEVEMENTS) if "tool" in entries else ""
    study = set_up(entries["setup"], before, folder) if "setup" in entries else before
    text, task, then = (
        _words(entries[key]) if key in entries else "" for key in ("text", "task", "then")
    )
    step = Step(study, text, tool, task=task, then=then)
    if view := entries.get("view"):
        step = replace(step, view=view.one_of(VIEW_NAMES))
    if tab := entries.get("tab"):
        if not (tabs := _tabs_of(tool)):
            tab.refuse(tr("{name} needs the step to open a tool that has tabs."))
        step = replace(step, tab=tab.one_of(tabs))
    if free := entries.get("may_change"):
        step = replace(step, may_change=frozenset(e.one_of(CHANGEABLE) for e in _each(free)))
    if goal := entries.get("done_when"):
        conditions, achievements = _goal(goal, tool)
        step = replace(step, conditions=conditions, achievements=achievements)
    if hints := entries.get("hints"):
        step = replace(step, hints=tuple(_hint(each, tool) for each in _each(hints)))
    if entries.keys() & _QUESTION_KEYS:
        step = replace(step, question=_question(entry.members(_STEP_KEYS, ["question"])))
    if hides := entries.get("hides_tool"):
        _need_tool(hides, tool)
        step = replace(step, hides_tool=hides.flag())
    return _with_map_moved(step) if tool == OVERFITTING else step


def _question(entries: Mapping[str, Entry]) -> Question:
    text = _words(entries["question"])
    if ("choices" in entries) == ("answer" in entries):
        message = tr("{name} needs either {choices} or {answer}, but not both.")
        entries["question"].refuse(message, choices=quoted("choices"), answer=quoted("answer"))
    tolerance = entries.get("tolerance")
    if "choices" in entries:
        if tolerance:
            tolerance.refuse(tr("{name} is used only when the answer is a number."))
        return _choice_question(text, entries["choices"])
    if tolerance and tolerance.number() < 0:
        tolerance.refuse(tr("{name} must be 0 or more."))
    given = entries["answer"]
    answer = given.one_of(NUMBERS) if isinstance(given.value, str) else given.number()
    return NumberQuestion(text, answer, tolerance.number() if tolerance else 0.0)


def _choice_question(text: str, entry: Entry) -> ChoiceQuestion:
    tables = [each.members(("text", "correct", "why"), ["text"]) for each in entry.items()]
    if not 2 <= len(tables) <= MOST_CHOICES:
        entry.refuse(tr("{name} must list from 2 to {limit} choices."), limit=MOST_CHOICES)
    correct = [
        n for n, table in enumerate(tables) if "correct" in table and table["correct"].flag()
    ]
    if len(correct) != 1:
        entry.refuse(tr("Exactly one of {name} must have {mark}."), mark=quoted("correct = true"))
    if why := tables[correct[0]].get("why"):
        message = tr("{name} is only for a wrong choice. Explain the correct choice in {then}.")
        why.refuse(message, then=quoted("then"))
    choices = (Choice(_words(t["text"]), _words(t["why"]) if "why" in t else "") for t in tables)
    return ChoiceQuestion(text, tuple(choices), correct[0])


def _hint(entry: Entry, tool: str) -> Hint:
    entries = entry.members(("when", "text"), ["text"])
    text = _words(entries["text"])
    return Hint(text, *_goal(entries["when"], tool)) if "when" in entries else Hint(text)


def _goal(entry: Entry, tool: str) -> tuple[tuple[Condition, ...], frozenset[str]]:
    """The conditions and the achievements that a `done_when`, or a hint's `when`, asks for."""
    wanted = entry.members(("did", *NUMBERS, *FLAGS, *NAMES))
    if not wanted or any(each.value == [] for each in wanted.values()):
        entry.refuse(tr("{name} must say what to wait for."))
    achievements = _achievements(wanted.pop("did"), tool) if "did" in wanted else frozenset()
    return tuple(_condition(key, each) for key, each in wanted.items()), achievements


def _tabs_of(tool: str) -> list[str]:
    if tool == OVERFITTING:
        return ["compare", "cross-validate"]
    return [tab.name for tab in TOOLS[tool].tabs if tab.name] if tool in TOOLS else []


def _with_map_moved(step: Step) -> Step:
    """Updates a step for release 1.0.0, where the map of C and γ was a tab of "overfitting"."""
    waits_for_map = step.achievements and "solution-pinned" not in step.achievements
    if step.tab == "cross-validate" or waits_for_map:
        return replace(step, tool="held-out", tab="map")
    return replace(step, tab="")


def _words(entry: Entry) -> str:
    if not entry.text().strip():
        entry.refuse(tr("{name} must not be empty."))
    return entry.text().strip()


def _each(entry: Entry) -> list[Entry]:
    """The items of a list. A single value counts as a list of one."""
    return entry.items() if isinstance(entry.value, list) else [entry]


def _need_tool(entry: Entry, tool: str) -> None:
    if not tool:
        entry.refuse(tr("{name} needs the step to open a {tool}."), tool=quoted("tool"))


def _achievements(entry: Entry, tool: str) -> frozenset[str]:
    _need_tool(entry, tool)
    return frozenset(each.one_of(ACHIEVEMENTS[tool]) for each in _each(entry))


def _condition(key: str, entry: Entry) -> Condition:
    if key in FLAGS:
        return Among(key, (entry.flag(),))
    if key in NAMES:
        return Among(key, tuple(each.one_of(NAMES[key][1]) for each in _each(entry)))
    if not isinstance(entry.value, dict):
        return Between(key, entry.number(), entry.number())
    ends = {name: end.number() for name, end in entry.members(("min", "max")).items()}
    low, high = ends.get("min", -math.inf), ends.get("max", math.inf)
    if not ends or low > high:
        entry.refuse(tr("{name} needs a min, a max or both, with min ≤ max."))
    return Between(key, low, high)
