import io
import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from matplotlib.figure import Figure

from kernelstudio.display import Annotations, Callout
from kernelstudio.errors import InputError
from kernelstudio.formats.opening import open_source
from kernelstudio.formats.study import dataset_entry, embedding
from kernelstudio.formats.study.study_file import SIZE_LIMIT, dumps, loads
from kernelstudio.learning.data.dataset import POINT_LIMIT, VALUE_LIMIT, Dataset, Roles
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.data.slices import SliceChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import Pair
from kernelstudio.study import Camera, FigureOptions, Limits, Scene, Source, Study, ViewOptions
from tests.learning.data.mixed import mixed

VERSION_2 = Path(__file__).with_name("version_2.kstudio").read_bytes()
XOR = Study.of_preset(PresetChoice("xor"))
WHOLE = Study(
    Dataset(
        [[1, 0.1, 5, -2], [2, 0.4, 6, 1e-9], [3, 0.2, 9, 0], [4, 0.3, 7, 8]],
        [0, 1, 2, 1],
        ("ash", "榆", 'oak "2"'),
        ("height", "密度", "age", "cost_$"),
        weights=[1, 0.5, 2, 0],
        is_test=[False, False, False, True],
        row_names=("a", "", "=c", "d"),
        roles=Roles(frozenset({3}), 1),
    ),
    Settings(
        *("logistic", "polynomial", {"C": 2.5, "degree": 3, "nu": 0.25}, "x1^2", (0.5, -1)),
        standardise=True,
        class_weights=(("榆", 2.0),),
        multiclass="one-vs-rest",
    ),
    ViewOptions(
        *(Limits(-3, 3.5, -1, 2), Camera(30, 45), "features", FigureOptions(("lifted",), dpi=600)),
        *(SliceChoice((2, 0), (1, 0.1, 5, -2), "principal"), Pair(None, 2), 1, False),
    ),
    PresetChoice("blobs", {"count": 4}),
    chosen=frozenset({"model"}),
    source=Source(is_imported=True),
    multipliers=(0.5, 0.25, 0.25, 0.0),
)


def test_a_version_2_file_opens_with_all_that_it_holds():
    for study in (loads(VERSION_2), loads(dumps(WHOLE))):
        assert study == WHOLE
        assert study.multipliers == WHOLE.multipliers


def test_words_dates_and_gaps_come_back():
    study = Study(mixed())
    assert loads(dumps(study)) == study


def test_a_file_that_does_not_say_where_its_points_came_from_counts_as_imported():
    document = json.loads(dumps(XOR))
    assert not loads(dumps(XOR)).source.is_imported
    del document["source"]
    assert loads(json.dumps(document).encode()).source.is_imported


@pytest.mark.parametrize(
    "make",
    [
        lambda: FigureOptions(dpi=0),
        lambda: FigureOptions(views=()),
        lambda: FigureOptions(views=("lifted", "lifted")),
        lambda: FigureOptions(width=0),
        lambda: FigureOptions(height=float("nan")),
        lambda: Annotations("t" * 301),
        lambda: Annotations(marker_scale=9),
        lambda: Annotations(notes=(Callout("n" * 401, (0, 0)),)),
        lambda: Annotations(notes=(Callout("n", (0, 0)),) * 51),
    ],
)
def test_a_value_that_a_file_may_not_hold_cannot_enter_a_study(make):
    with pytest.raises(InputError):
        make()


def test_words_are_made_drawable_as_they_enter_so_they_reopen_the_same():
    study = replace(XOR, annotations=Annotations("a\nb\x01", notes=(Callout("c\r\nd", (0, 0)),)))
    assert (study.annotations.title, study.annotations.notes[0].text) == ("a b ", "c\nd")
    assert loads(dumps(study)) == study


@pytest.mark.parametrize("multipliers", [(1.0,), (0.0, 1.0, float("nan"), float("inf"))])
def test_multipliers_that_could_not_be_read_back_are_left_out(multipliers):
    study = replace(XOR, multipliers=multipliers)
    opened = loads(dumps(replace(study, scenes=(Scene(study),))))
    assert (opened.multipliers, opened.scenes[0].study.multipliers) == (None, None)


def test_a_slice_along_a_column_that_has_gone_is_dropped():
    assert WHOLE.with_dataset(XOR.dataset).view.slice.columns is None


@pytest.mark.parametrize(
    ("part", "change"),
    [
        ("dataset", {"points": np.eye(4), "feature_names": ()}),
        ("dataset", {"points": np.eye(4)[:, :1], "feature_names": ()}),
        ("dataset", {"classes": None}),
        ("dataset", {"class_names": ("a", "b", "c")}),
        ("dataset", {"weights": [1, 2, 1, 1]}),
        ("dataset", {"is_test": [True, False, False, False]}),
        ("dataset", {"row_names": tuple("abcd")}),
        ("dataset", {"roles": Roles(target=0)}),
        ("dataset", {"values": [1, 2, 3, 4], "value_name": "t"}),
        ("settings", {"model": "ridge"}),
        ("settings", {"space": "parabola"}),
        ("settings", {"values": {"epsilon": 0.5}}),
        ("settings", {"standardise": True}),
        ("settings", {"class_weights": "balanced"}),
        ("settings", {"multiclass": "one-vs-rest"}),
        ("view", {"slice": SliceChoice((1, 0))}),
        ("view", {"pair": Pair(0, 2)}),
        ("view", {"component": 1}),
        ("view", {"equal_scales": False}),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else value,
)
def test_each_entry_comes_back(part, change):
    study = replace(XOR, **{part: replace(getattr(XOR, part), **change)})
    assert json.loads(dumps(study))["version"] == 3
    assert loads(dumps(study)) == study


@given(
    arrays(float, st.tuples(st.integers(0, 5), st.integers(1, 5)), elements=st.floats(-1e15, 1e15)),
    st.sampled_from([0, dataset_entry.READABLE_VALUES]),
)
def test_any_table_comes_back_bit_for_bit_as_text_or_packed(points, readable):
    study = Study(Dataset(points, None))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dataset_entry, "READABLE_VALUES", readable)
        again = loads(dumps(study))
    assert again == study
    assert again.dataset.points.tobytes() == points.tobytes()


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_the_largest_dataset_reopens_from_a_figure(tmp_path, kind):
    points = np.zeros((POINT_LIMIT, VALUE_LIMIT // POINT_LIMIT))
    points[:, 0] = weights = np.random.default_rng(0).random(POINT_LIMIT)
    study, picture = Study(Dataset(points, None, weights=weights)), io.BytesIO()
    Figure((1, 1)).savefig(picture, format=kind)
    path = tmp_path / f"large.{kind}"
    path.write_bytes(getattr(embedding, f"into_{kind}")(picture.getvalue(), study))
    assert open_source(path) == study


def test_a_study_that_could_not_be_reopened_is_not_written():
    dataset = replace(XOR.dataset, row_names=("n" * (SIZE_LIMIT // 4),) * 4)
    with pytest.raises(InputError, match="limit of 200 MB"):
        dumps(Study(dataset))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (
            "[2.0, 0.4, 6.0, 1e-09]",
            "[2, 0.4]",
            "“dataset.points[1]” must have as many values as the first",
        ),
        ("[2.0, 0.4, 6.0, 1e-09]", '"AAAA"', "“dataset.points[1]” must be a list of numbers, or"),
        ("[0, 1, 2, 1]", "[0, 1, 3, 1]", "Each point's class needs a name"),
        ("[0, 1, 2, 1]", "[0, 1.5, 2, 1]", "“dataset.classes[1]” must be a whole number"),
        ('"target": 1', '"target": 4', "“dataset.roles.target” must be one of the columns"),
        ('"榆", 2.0', '"榆", -2', "A weight must be a number from 0"),
        ('"columns": [2, 0]', '"columns": [0, 999]', "“view.slice.columns” must be two of the"),
        ('["ash", "榆", "oak \\"2\\""]', "[]", "“dataset.class_names” must name at least two"),
        ('["lifted"]', '["lifted", "lifted"]', "“view.figure” cannot be used. A figure cannot"),
        ('"dataset"', '"points"', "no such entry as “points”"),
    ],
)
def test_a_fault_is_named(old, new, cause):
    assert old.encode() in VERSION_2
    with pytest.raises(InputError, match=re.escape(cause)):
        loads(VERSION_2.replace(old.encode(), new.encode()))
