"""Lessons that use every feature of the formats of releases 1.0.0 and 2.0.0."""

import math
import tomllib

from kernelstudio.formats.lessons.lesson_file import load_lesson
from kernelstudio.lessons.lesson import Hint
from kernelstudio.lessons.measures import Between
from kernelstudio.lessons.question import Choice, NumberQuestion
from tests.released.record import INPUTS

PATH = INPUTS / "lesson.toml"


def test_a_lesson_keeps_its_words_tools_and_goals():
    lesson, written = load_lesson(PATH), tomllib.loads(PATH.read_text(encoding="utf-8"))
    assert lesson.title == written["title"]
    for step, table in zip(lesson.steps, written["step"], strict=True):
        if table.get("tab") == "cross-validate":  # the map is now the second tab of this tool
            table["tool"] = "held-out"
        for key in ("text", "task", "then", "tool", "view"):
            assert (getattr(step, key) or None) == table.get(key)
        assert step.may_change == (
            set(each(table["may_change"])) if "may_change" in table else None
        )
        goals = dict(table.get("done_when", {}))
        assert step.achievements == set(each(goals.pop("did", [])))
        assert [fields(condition) for condition in step.conditions] == [
            [key, *wanted(value)] for key, value in goals.items()
        ]
    assert [step.tab for step in lesson.steps[-8:]] == [
        "line",
        "steps",
        "orders",
        "problem",
        "points",
        "f",
        "",
        "map",
    ]


def test_a_lesson_keeps_its_studies():
    preset, listed, from_file, changed = (step.study for step in load_lesson(PATH).steps[1:5])
    values = {"C": 2, "gamma": 0.5, "degree": 3, "coef0": 2, "sigma": 1.5, "update_limit": 50}
    assert dict(preset.preset.values) == {"count": 12, "noise": 0.05, "seed": 3, "factor": 0.4}
    assert preset.settings.values == listed.settings.values
    assert {name: preset.settings.values[name] for name in values} == values
    assert (tuple(preset.view.limits), preset.view.lifted_as) == ((-2, 2, -1.5, 1.5), "features")
    assert listed.dataset.points[listed.dataset.labels > 0].tolist() == [[0, 1], [1, 0]]
    assert from_file.dataset.points.tolist() == [[1, 0], [1, 1], [-1, 0], [-1, 1]]
    assert changed.dataset == from_file.dataset
    assert [(s.settings.model, s.settings.space) for s in (preset, listed, from_file, changed)] == [
        ("hard", "polynomial"),
        ("perceptron", "typed-lift"),
        ("hard", "linear"),
        ("soft", "typed-kernel"),
    ]
    assert (listed.settings.formula, changed.settings.formula) == ("x1*x2", "x1*z1")


def test_a_lesson_keeps_its_questions_hints_and_maths():
    lesson = load_lesson(INPUTS / "lesson_with_questions.toml")
    chosen, measured, given = lesson.steps
    assert lesson.has_maths and not load_lesson(PATH).has_maths
    assert chosen.question.correct == 1 and chosen.question.choices == (
        Choice("It widens it", r"Then more points have $\xi > 0$."),
        Choice("It narrows it"),
        Choice("Nothing"),
    )
    assert chosen.hints == (Hint("C = {C} is lower than before.", (Between("C", -math.inf, 0.9),)),)
    assert (measured.question.answer, measured.question.tolerance) == ("support_vectors", 1)
    assert measured.hints == (Hint("Go on.", (), {"smo-stepped"}), Hint("Use the slider."))
    assert given.question == NumberQuestion("What is a quarter of 1?", 0.25, 0)
    assert given.conditions == (Between("elevation", 60, math.inf), Between("azimuth", 0, 180))
    assert [step.hides_tool for step in lesson.steps] == [False, True, False]


def each(value):
    return value if isinstance(value, list) else [value]


def fields(condition):
    return list(condition if isinstance(condition, tuple) else vars(condition).values())


def wanted(value):
    if isinstance(value, dict):
        return value.get("min", -math.inf), value.get("max", math.inf)
    return [tuple(each(value))] if isinstance(value, str | bool | list) else (value, value)
