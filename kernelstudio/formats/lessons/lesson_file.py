"""Lesson files: TOML that a teacher can write. Nothing in one is ever run."""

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
from kernelstudio.lessons.lesson import Lesson, Step
from kernelstudio.lessons.measures import FLAGS, NAMES, NUMBERS, Among, Between, Condition
from kernelstudio.locations import resource
from kernelstudio.study import VIEW_NAMES, Study
from kernelstudio.tools.catalogue import ACHIEVEMENTS, OVERFITTING, TOOLS

SUFFIX = ".toml"
SIZE_LIMIT = 100_000  # bytes; the longest bundled lesson takes a twentieth of this
STEP_LIMIT = 100

_STEP_KEYS = ("setup", "view", "tool", "tab", "text", "task", "done_when", "may_change", "then")


def bundled_lessons() -> list[Lesson]:
    """In the order of the chapter."""
    paths = sorted(resource("lessons").glob(f"*{SUFFIX}"))
    return [replace(load_lesson(path), is_bundled=True) for path in paths]


def lesson_messages() -> Iterator[str]:
    """Every text of the bundled lessons, as gettext is asked for it."""
    for lesson in bundled_lessons():
        yield lesson.name
        for step in lesson.steps:
            yield from filter(None, (step.text, step.task, step.then))


def load_lesson(path: Path) -> Lesson:
    """Raises InputError, naming the step and the key, for anything but a valid lesson."""
    entries = _toml(contents(path)).members(("title", "step"), ("title", "step"))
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
            message = tr("Step {number}: {cause}")
            raise InputError(message.format(number=number, cause=cause)) from None
    return Lesson(title, tuple(steps))


def _toml(data: bytes) -> Entry:
    if len(data) > SIZE_LIMIT:
        message = tr("The lesson is larger than the limit of {limit} kB.")
        raise InputError(message.format(limit=SIZE_LIMIT // 1000))
    try:
        # By way of JSON, so that a lesson's values are checked as strictly as a study's.
        return parse(json.dumps(tomllib.loads(data.decode("utf-8-sig")), default=str).encode())
    except UnicodeDecodeError:
        raise InputError(tr("The lesson is not text in UTF-8. Save it in that encoding.")) from None
    except (ValueError, RecursionError) as cause:
        raise InputError(tr("The lesson is not valid TOML: {cause}.").format(cause=cause)) from None


def _step(entry: Entry, before: Study, folder: Path) -> Step:
    entries = entry.members(_STEP_KEYS, ["text"])
    if entries.keys() & {"task", "done_when", "then"}:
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
        wanted = goal.members(("did", *NUMBERS, *FLAGS, *NAMES))
        if not wanted or any(each.value == [] for each in wanted.values()):
            goal.refuse(tr("{name} must say what to wait for."))
        step = replace(
            step,
            achievements=_achievements(wanted, tool),
            conditions=tuple(_condition(key, e) for key, e in wanted.items() if key != "did"),
        )
    return _with_map_moved(step) if tool == OVERFITTING else step


def _tabs_of(tool: str) -> list[str]:
    if tool == OVERFITTING:
        return ["compare", "cross-validate"]
    return [tab.name for tab in TOOLS[tool].tabs if tab.name] if tool in TOOLS else []


def _with_map_moved(step: Step) -> Step:
    """In lessons for release 1.0.0, the map of C and γ is a tab of the tool "overfitting"."""
    waits_for_map = step.achievements and "solution-pinned" not in step.achievements
    if step.tab == "cross-validate" or waits_for_map:
        return replace(step, tool="held-out", tab="map")
    return replace(step, tab="")


def _words(entry: Entry) -> str:
    if not entry.text().strip():
        entry.refuse(tr("{name} must not be empty."))
    return entry.text().strip()


def _each(entry: Entry) -> list[Entry]:
    """One value needs no brackets round it."""
    return entry.items() if isinstance(entry.value, list) else [entry]


def _achievements(wanted: Mapping[str, Entry], tool: str) -> frozenset[str]:
    if "did" not in wanted:
        return frozenset()
    if not tool:
        wanted["did"].refuse(tr("{name} needs the step to open a {tool}."), tool=quoted("tool"))
    known = ACHIEVEMENTS[tool]
    return frozenset(entry.one_of(known) for entry in _each(wanted["did"]))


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
        entry.refuse(tr("{name} needs a min, a max or both, with min no more than max."))
    return Between(key, low, high)
