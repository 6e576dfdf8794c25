import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kernelstudio.errors import InputError
from kernelstudio.formats.opening import open_source
from kernelstudio.formats.study.study_file import SIZE_LIMIT, dumps, is_study, loads
from kernelstudio.learning.data.dataset import POINT_LIMIT, Dataset
from kernelstudio.learning.data.presets import PRESETS, PresetChoice
from kernelstudio.learning.settings import SPACES, Settings
from kernelstudio.solved_study import SolvedStudy, with_multipliers
from kernelstudio.study import Camera, FigureOptions, Limits, Study, ViewOptions

VERSION_1 = (Path(__file__).parents[2] / "released/inputs/version_1.kstudio").read_bytes()
VERSION_2 = Path(__file__).with_name("version_2.kstudio").read_bytes()
coordinates = st.floats(-1e15, 1e15)
words = st.text(st.characters(min_codepoint=ord(" "), codec="utf-8"))


def changed(old, new):
    assert old.encode() in VERSION_1
    return VERSION_1.replace(old.encode(), new.encode(), 1)


def test_a_version_1_file_opens_with_all_that_it_holds():
    values = {"C": 2.5, "update_limit": 500, "degree": 3, "gamma": 0.25, "coef0": -1, "sigma": 4}
    points, names = [[1, 0], [1, 1], [-1, 0], [-1, 1]], ("否", "cost_$ <b>")
    figure = FigureOptions(("original", "support"), 7, 3, "in", 600, "greyscale", *[False] * 3)
    study = loads(VERSION_1)
    assert study == Study(
        Dataset.binary(points, [1, 1, -1, -1], class_names=names, feature_names=("密度", 'x "2"')),
        Settings("hard", "linear", values, "(x1 - x2)^2", (0.5, -0.25)),
        ViewOptions(Limits(-3, 3.5, -1, 2), Camera(30, 45), "features", figure),
        PresetChoice("blobs", {"count": 4, "noise": 0, "seed": 7}),
        chosen=frozenset({"model"}),
    )
    assert loads(dumps(study)) == study


@pytest.mark.parametrize("seen", [(0.125, 0.375) * 2, (0.5, 0.0) * 2, (0.0, 0.5) * 2])
def test_where_lambda_is_not_unique_the_one_that_was_seen_comes_back(seen):
    study = loads(dumps(replace(loads(VERSION_1), multipliers=seen)))
    assert SolvedStudy.of(study).classifier.multipliers.tolist() == list(seen)


def test_multipliers_that_are_not_optimal_are_not_believed():
    study = replace(loads(VERSION_1), multipliers=(9.0, 0.0, 0.0, 1.0))
    assert SolvedStudy.of(study).classifier.w == pytest.approx([1, 0])


@pytest.mark.parametrize("space", SPACES)
@pytest.mark.parametrize("penalty", [0.01, 1000])
def test_a_study_reopens_with_the_same_solution(space, penalty):
    formula = "exp(-|x - z|^2)" if space == "typed-kernel" else "x1^3"
    settings = Settings(space=space, values={"C": penalty}, formula=formula)
    first = SolvedStudy.of(Study.of_preset(PresetChoice("moons", {"count": 60}), settings))
    again = SolvedStudy.of(loads(dumps(with_multipliers(first.study, first.trained))))
    assert again.classifier.support_vectors.tolist() == first.classifier.support_vectors.tolist()
    assert again.classifier.decision == pytest.approx(first.classifier.decision, abs=1e-6)


@given(st.lists(st.tuples(coordinates, coordinates)), st.lists(words, min_size=4, max_size=4))
def test_points_and_names_come_back_bit_for_bit(points, names):
    points += [(-0.0, 5e-324), (0.1 + 0.2, 1e15)]
    labels = np.resize([1, -1], len(points))
    study = Study(
        Dataset.binary(points, labels, class_names=names[:2], feature_names=names[2:])
    ).fitted()
    again = loads(dumps(study))
    assert again == study
    assert again.dataset.points.tobytes() == study.dataset.points.tobytes()


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_is_saved_as_standard_json(name):
    study = Study.of_preset(PresetChoice(name))
    document = json.loads(dumps(study))
    assert len(document["dataset"]["points"]) == len(study.dataset)
    assert loads(dumps(study)) == study


@pytest.mark.parametrize("limits", [(0, 1, 2, 2), (-np.inf, 0, 0, 1), (0, np.nan, 0, 1)])
def test_no_view_can_make_a_saved_study_unreadable(limits):
    study = replace(loads(VERSION_1), view=ViewOptions(Limits(*limits)))
    assert loads(dumps(study)).dataset == study.dataset


def test_control_characters_in_a_name_become_spaces():
    assert loads(changed("密度", r"a\u0000b\n")).dataset.feature_names[0] == "a b "


def test_the_largest_study_opens_even_when_an_editor_has_indented_it():
    study = Study.of_preset(PresetChoice("moons", {"count": POINT_LIMIT}))
    study = replace(study, multipliers=(1e-5 / 3,) * POINT_LIMIT)
    assert loads(json.dumps(json.loads(dumps(study)), indent=4).encode()) == study


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_study_opens_after_an_editor_has_saved_it(encoding):
    text = json.dumps(json.loads(VERSION_1), sort_keys=True, indent="\t")
    data = text.replace("\n", "\r\n").encode(encoding)
    assert is_study(data)
    assert loads(data) == loads(VERSION_1)


def test_the_manual_s_examples_open():
    manual = (Path(__file__).parents[3] / "docs" / "study-files.md").read_text(encoding="utf-8")
    table, shortest = (loads(text.encode()) for text in re.findall("```json(.*?)```", manual, re.S))
    assert SolvedStudy.of(table).trained.predicted.tolist() == [0, 1, 2, 2]
    assert shortest.dataset == Dataset.of_classes([[3, 3]], [[1, 1]])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 4, "future": []', "newer Kernel Studio, in version 4"),
        ('"version": 1', '"version": "1"', "“version” must be a finite number"),
        ('"version": 1', '"version": 0', "“version” must be above 0"),
        ("kernelstudio-study", "other", "not a Kernel Studio study"),
        ("[1.0, 1.0, 1]", "[1.0, NaN, 1]", "“points[1][1]” must be a finite number"),
        ("[1.0, 1.0, 1]", "[1e999, 1, 1]", "“points[1][0]” must be a finite number"),
        ("[1.0, 1.0, 1]", f"[{'9' * 5000}, 1, 1]", "“points[1][0]” must be a finite number"),
        ("[1.0, 1.0, 1]", "[1e16, 1, 1]", "no larger than 1e15"),
        ("[1.0, 1.0, 1]", '["1", 1, 1]', "“points[1][0]” must be a finite number"),
        ("[1.0, 1.0, 1]", "[1, 1, true]", "“points[1][2]” must be a finite number"),
        ("[1.0, 1.0, 1]", "[1, 1, 0]", "label in “points[1]” must be −1 or 1"),
        ("[1.0, 1.0, 1]", "[1, 1]", "length of “points[1]” must be 3, not 2"),
        ("[1.0, 1.0, 1],", "[1.0, 1.0, 1]", "not valid JSON at line 30"),
        ("[1.0, 1.0, 1]", "[" * 100_000, "nested too deeply"),
        ("[1.0, 1.0, 1]", "[0,0,1]," * POINT_LIMIT + "[0,0,1]", "limit is 20,000"),
        ("0.125,", "", "length of “multipliers” must be 4, not 3"),
        ('"C": 2.5', '"C": -1', "C must be a number from"),
        ('"C": 2.5', '"C": 2.5, "C": 3', "“C” is given twice"),
        ('"gamma"', '"gama"', "no such entry as “settings.parameters.gama”"),
        ('"hard"', r'"hard\n"', r"is “hard\n”, but"),
        ('"hard"', '"medium"', "must be one of: soft, hard, perceptron"),
        ('"left": -3.0', '"left": 4', "left must be less than right"),
        ('"left": -3.0', '"left": -1e308', "“view.limits.left” must be no larger"),
        ('"left": -3.0,', "", "“view.limits.left” is missing"),
        ('"dpi": 600', '"dpi": 72.5', "whole number"),
        ('["original", "support"]', "[]", "at least one view"),
    ],
    ids=lambda text: text[:24],
)
def test_a_fault_is_named(old, new, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        loads(changed(old, new))


def test_a_study_past_the_size_limit_is_refused():
    with pytest.raises(InputError, match="limit of 200 MB"):
        loads(VERSION_1 + b" " * SIZE_LIMIT)


def test_a_file_cut_anywhere_is_called_cut_short():
    for length in range(1, len(VERSION_1.rstrip())):
        with pytest.raises(InputError, match="end of the file is missing"):
            loads(VERSION_1[:length])


@pytest.mark.parametrize("data", [VERSION_1, VERSION_2], ids=["1", "2"])
def test_a_wrong_type_anywhere_is_refused_or_harmless(data):
    def variants(value):
        yield from (None, True, -1, 1e300, "\ud800", [], [[]], {}, {"name": {}})
        if isinstance(value, dict):
            yield from ({**value, key: new} for key in value for new in variants(value[key]))
        elif isinstance(value, list):
            yield from ([new, *value[1:]] for new in variants(value[0]))

    refused = 0
    for document in variants(json.loads(data)):
        try:
            study = loads(json.dumps(document).encode())
        except InputError as error:
            refused += 1
            assert b"\n" not in str(error).encode()
        else:
            assert loads(dumps(study)) == study
    assert refused > 300


@pytest.mark.parametrize(
    ("data", "cause"), [(b"", "empty"), (bytes(4096), "empty"), (VERSION_1[700:], "damaged")]
)
def test_a_study_file_without_its_beginning_is_not_read_as_a_table(tmp_path, data, cause):
    (path := tmp_path / "lost.kstudio").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        open_source(path)
