"""A study file that was edited by hand is refused with a reason, or else the window can show it."""

import json
from dataclasses import replace

import pytest

from kernelstudio.errors import InputError
from kernelstudio.formats.study.study_file import dumps, loads
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.study import Scene, Study
from tests.gui.lessons.conftest import at_a_window

POINTS = [[0, 1, 2, 0], [1, 0, 3, 1], [2, 2, 0, 4], [3, 1, 1, 2], [4, 4, 2, 1], [5, 3, 5, 3]]
TABLE = Study(Dataset(POINTS, [0, 1, 2] * 2, ("a", "b", "c")))
PLANE = Study.of_preset(PresetChoice("xor"))
NOTE = {"text": "n", "place": [0, 0]}
CHANGES = [
    {"view": {"slice": {"columns": [1, 1]}}},
    {"view": {"slice": {"columns": [0, 1], "through": [1]}}},
    {"view": {"slice": {"columns": [0, 1], "through": []}}},
    {"view": {"slice": {"columns": [0, 1]}}, "dataset": {"roles": {"ignored": [1]}}},
    {"view": {"pair": {"negative": 7, "positive": 9}}},
    {"view": {"pair": {"negative": 1, "positive": 1}}},
    {"view": {"pair": {"positive": 5}}, "settings": {"multiclass": "one-vs-rest"}},
    {"view": {"component": 50}},
    {"view": {"component": 50}, "settings": {"model": "pca"}},
    {"view": {"vary": [{"name": "nothing", "values": [1]}]}},
    {"view": {"vary": [{"name": "C", "values": []}]}},
    {"view": {"vary": [{"name": "C", "values": ["x", -1]}]}},
    {"view": {"vary": [{"name": "kernel", "values": [3, "none"]}]}},
    {"view": {"vary": [{"name": "C", "values": [1]}] * 3}},
    {"view": {"camera": {"elevation": 1e30, "azimuth": -1e30}}},
    {"view": {"limits": {"left": 0, "right": 1e-300, "bottom": -1e30, "top": 1e30}}},
    {"annotations": {"notes": [NOTE | {"columns": [99]}, NOTE | {"columns": []}]}},
    {"dataset": {"class_names": []}},
    {"dataset": {"class_names": ["a"], "classes": None}},
    {"dataset": {"class_names": ["", "", ""]}},
    {"dataset": {"classes": None}},
    {"dataset": {"roles": {"ignored": [0, 1, 2, 3]}}},
    {"dataset": {"roles": {"ignored": [99]}}},
    {"dataset": {"roles": {"ignored": [1], "target": 1}}, "settings": {"model": "svr"}},
    {"dataset": {"roles": {"ignored": [0, 1, 2, 3]}}, "settings": {"model": "svr"}},
    {"settings": {"class_weights": [["nobody", 2]]}},
    {"settings": {"space": "typed-kernel", "formula": "(("}},
    {"settings": {"space": "normal-density", "held_mean": [1e30, 0]}},
    {"preset": {"name": "iris"}},
]


@pytest.fixture
def you(qtbot, synchronous):
    yield from at_a_window(qtbot, PLANE)


@pytest.mark.parametrize("change", CHANGES, ids=json.dumps)
def test_a_study_that_opens_can_be_shown_edited_and_saved(you, change):
    for base in (TABLE, PLANE):
        document = json.loads(dumps(base))
        for key, entries in change.items():
            document[key] = document.get(key, {}) | entries
        try:
            study = loads(json.dumps(document).encode())
        except InputError as error:
            assert any(f"“{key}" in str(error) for key in change)
            continue
        you.window.document.reset(replace(study, scenes=(Scene(study),)))
        you.settle()
        you.window.grab()
        you.bench.edit("Delete", you.bench.study.with_dataset(study.dataset.removed([0])))
        you.settle()
        edited = you.window.document.as_seen()
        assert loads(dumps(edited)) == edited
