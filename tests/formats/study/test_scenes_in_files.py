import json
from dataclasses import replace

import pytest

from kernelstudio.display import Annotations, Callout
from kernelstudio.errors import InputError
from kernelstudio.formats.study.study_file import dumps, loads
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.study import Camera, Scene, Study, ViewOptions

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
        Scene(DRESSED, "$5 <b>", "dual", 2, "lifted", tool_fills=True),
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
