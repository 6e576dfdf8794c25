from dataclasses import replace
from pathlib import Path

import pytest

from kernelstudio.formats.opening import open_source
from kernelstudio.formats.study.study_file import save
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.study import Scene, Study

XOR = Study.of_preset(PresetChoice("xor"))
LECTURE = replace(XOR, scenes=(Scene(XOR, "One"),))


@pytest.fixture(autouse=True)
def lecture(run):
    save(LECTURE, Path("a.kstudio"))


def test_scenes_are_exported_with_their_own_settings(run):
    assert run("export a.kstudio --scenes grid -o a.png") == (0, "", "")
    code, _, err = run("export a.kstudio --scenes grid --model hard -o a.png")
    assert code == 0 and "--model does not apply" in err
    assert open_source(Path("a.png")).scenes == LECTURE.scenes


def test_a_worksheets_key_never_replaces_its_source(run):
    assert run("export a.kstudio --scenes worksheet -o a.pdf").code == 0
    code, _, err = run("export a-key.pdf --scenes worksheet -o a.pdf")
    assert code != 0 and "a-key.pdf is already used" in err


def test_one_figure_does_not_give_away_the_whole_lecture(run):
    run("export a.kstudio --view original -o a.png")
    assert open_source(Path("a.png")).scenes == ()
