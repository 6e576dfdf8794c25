import json
from dataclasses import replace

import numpy as np
import pytest

from kernelstudio.display import Annotations, Callout
from kernelstudio.errors import InputError
from kernelstudio.formats.study.document import scenes_size
from kernelstudio.formats.study.study_file import check_room, dumps, loads
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.study import Camera, Scene, Study, ViewOptions
from tests.learning.data.mixed import mixed

XOR, MOONS = (Study.of_preset(PresetChoice(name)) for name in ("xor", "moons"))
DRESSED = replace(
    MOONS.with_model("hard"),
    view=ViewOptions(camera=Camera(40, 10), layers=frozenset({"w"}), hides_answer=True),
    annotations=Annotations("Two moons", 2.0, (Callout("here", (0.0, 1.0)),)),
).fitted()
LECTURE = replace(
    XOR,
    scenes=(
        Scene(replace(XOR, multipliers=(0.5, 0.0, 0.25, 1.0)), 'A "line" fails, 直线'),
        Scene(MOONS),
        Scene(
            DRESSED,
            "$5 <b>",
            "dual",
            "f",
            "lifted",
            tool_fills=True,
            tool_state={"x": (0.5, 2.0), "step": 3, "reveal": True, "loss": "hinge"},
        ),
    ),
)


def test_scenes_come_back_whole():
    opened = loads(dumps(LECTURE))
    assert opened == LECTURE
    assert opened.scenes[0].study.multipliers == (0.5, 0.0, 0.25, 1.0)


def test_points_that_scenes_share_are_stored_once():
    document = json.loads(dumps(LECTURE))
    assert list(document["datasets"]) == ["1"]
    assert [scene.get("dataset") for scene in document["scenes"]] == [None, "1", "1"]


@pytest.mark.parametrize(
    ("key", "value"),
    [("dataset", "7"), ("tool", "hammer"), ("tab", -1), ("multipliers", [1]), ("scenes", [])],
)
def test_a_damaged_scene_is_named(key, value):
    document = json.loads(dumps(LECTURE))
    document["scenes"][1][key] = value
    with pytest.raises(InputError, match=rf"scenes\[1\]\.{key}"):
        loads(json.dumps(document).encode())


@pytest.mark.parametrize("key", ["datasets", "scenes"])
@pytest.mark.parametrize("value", [3, "text", [1], {"1": 2}])
def test_scenes_of_the_wrong_shape_are_refused(key, value):
    with pytest.raises(InputError, match=key):
        loads(json.dumps(json.loads(dumps(LECTURE)) | {key: value}).encode())


@pytest.mark.parametrize("shape", [(0, 2), (300, 1), (2000, 2), (2000, 51), (60, 2000)])
def test_scenes_never_take_more_room_than_was_counted(shape):
    random = np.random.default_rng(0)
    numbers = -1e-200 * random.random(shape)
    names = tuple(f"行 {row}" for row in range(shape[0]))
    table = Study(Dataset(numbers, None, row_names=names), multipliers=tuple(numbers[:, 0]))
    scenes = (*LECTURE.scenes, Scene(table), Scene(Study(mixed())), Scene(table, "again"))
    taken = len(dumps(Study(scenes=scenes))) - len(dumps(Study()))
    assert taken <= scenes_size(scenes) < 2 * taken


def test_the_largest_table_can_be_captured_then_changed_and_still_saved():
    table = Study(Dataset(np.random.default_rng(0).random((5000, 1000)), None))
    changed = table.with_dataset(table.dataset.moved([0], 0.5))
    check_room([Scene(table)] * 3)
    lecture = replace(changed, scenes=(Scene(table),))
    assert loads(dumps(lecture)) == lecture
    with pytest.raises(InputError, match="no room for this scene"):
        check_room([Scene(table), Scene(changed)])
