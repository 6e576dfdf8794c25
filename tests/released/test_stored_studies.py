"""The studies and figures that releases 1.0.0 and 1.1.0 stored still open whole."""

import json

import pytest

from kernelstudio.display import Annotations, Callout
from kernelstudio.formats.opening import open_source
from kernelstudio.formats.study.study_file import dumps, loads
from tests.released.record import OUTPUTS, run

STUDIES = sorted(path.name for path in OUTPUTS.glob("*.kstudio"))
FIGURES = {"figure": "carried.kstudio", "trees": "trees.kstudio"}  # and the study in each


def stored(name):
    return json.loads((OUTPUTS / name).read_bytes())


def test_there_is_a_study_of_each_earlier_version_alone_and_in_a_figure():
    assert {stored(name)["version"] for name in FIGURES.values()} == {1, 2}


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_opens_with_what_its_file_says(name):
    study, written = open_source(OUTPUTS / name), stored(name)
    dataset, settings = study.dataset, dict(written.get("settings", {}))
    if written["version"] == 1:
        rows = zip(dataset.points.tolist(), dataset.labels, strict=True)
        assert [[*point, label] for point, label in rows] == written["points"]
        assert (dataset.sides, list(dataset.feature_names)) == (written["classes"], written["axes"])
    else:
        for key in written["dataset"].keys() - {"roles"}:
            assert (
                json.loads(json.dumps(getattr(dataset, key), default=lambda a: a.tolist()))
                == (written["dataset"][key])
            )
    assert settings.pop("parameters", {}).items() <= study.settings.values.items()
    for key, value in settings.items():
        assert getattr(study.settings, key) == (tuple(value) if isinstance(value, list) else value)
    assert list(study.multipliers or ()) == written.get("multipliers", [])


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_is_the_same_after_it_is_saved_again(name, tmp_path):
    study = open_source(OUTPUTS / name)
    run("solve", OUTPUTS / name, "--save", tmp_path / name)
    assert open_source(tmp_path / name) == loads(dumps(study)) == study


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_opens_as_the_study_that_it_was_made_from(name, kind):
    assert open_source(OUTPUTS / f"{name}.{kind}") == open_source(OUTPUTS / FIGURES[name])


def test_a_lecture_keeps_its_scenes():
    first, second = open_source(OUTPUTS / "lecture.kstudio").scenes
    assert (first.text, first.tool, first.tab, first.view) == ("First", "dual", "points", "lifted")
    assert first.study.annotations == Annotations("XOR", 1.5, (Callout("here", (0, 1)),))
    assert second.study == open_source(OUTPUTS / "trees.kstudio")
    assert second.study.slice.columns == (2, 0)
    assert (first.study.source.is_imported, second.study.source.is_imported) == (False, True)


@pytest.mark.parametrize("tool", ["overfitting", "diagnoses", "formula"])
def test_a_scene_keeps_a_tool_that_has_no_tabs_now(tmp_path, tool):
    text = (OUTPUTS / "lecture.kstudio").read_text(encoding="utf-8")
    (tmp_path / "old.kstudio").write_text(text.replace('"dual"', f'"{tool}"'), encoding="utf-8")
    first, _ = open_source(tmp_path / "old.kstudio").scenes
    assert (first.tool, first.tab) == (tool, "")


def test_a_study_that_was_saved_with_a_dpi_of_0_and_too_long_a_title_opens():
    study = open_source(OUTPUTS / "unchecked.kstudio")
    assert (study.view.figure.dpi, study.annotations.title) == (200, "t" * 300)


@pytest.mark.parametrize(
    ("name", "is_imported"),
    [("preset", False), ("table", True), ("trees", True), ("preset_with_test_file", True)],
)
def test_only_a_preset_s_points_are_known_not_to_be_imported(name, is_imported):
    assert open_source(OUTPUTS / f"{name}.kstudio").source.is_imported == is_imported
