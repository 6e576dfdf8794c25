import json
import re
from dataclasses import replace
from html import unescape

import numpy as np
import pytest
from matplotlib.colors import to_rgb

from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.commands.publish import export_figure
from kernelstudio.display import Annotations, Callout
from kernelstudio.errors import InputError
from kernelstudio.figures.drawing.mixed_text import maths_fault
from kernelstudio.figures.theme import DARK, LIGHT, UNLABELLED
from kernelstudio.formats.study.study_file import dumps, loads
from kernelstudio.numerals import subscripted
from kernelstudio.solved_study import SolvedStudy

STUDY = EXAMPLES["lifting-circles"].study()


def texts_in_svg(tmp_path, *notes):
    study = replace(STUDY, annotations=Annotations(notes=notes))
    export_figure(SolvedStudy.of(study), tmp_path / "figure.svg")
    texts = re.findall(r"<text\b.*?</text>", (tmp_path / "figure.svg").read_text("utf-8"), re.S)
    return [unescape(re.sub(r"\s*<[^>]*>\s*", "", text)) for text in texts]


def test_notes_are_text_in_an_svg_with_maths_only_where_asked_for(tmp_path):
    texts = texts_in_svg(
        tmp_path,
        Callout("$5 or $6 <间隔>", (0, 0), (1, 1)),
        Callout(r"宽 $\gamma$ \$7", (0, 1), has_maths=True),
        Callout(r"$\nothing$", (0, -1), has_maths=True),
        Callout("of another plane", (0, 0), columns=(1, 0)),
        Callout("out of sight", (1e20, 0)),
    )
    assert {"$5 or $6 <间隔>", "宽", "γ", "$7", r"$\nothing$"} <= {*texts}
    assert not {"of another plane", "out of sight"} & {*texts}
    assert texts.count("x₁") == 2
    assert "x1" not in texts


@pytest.mark.parametrize(
    "text",
    ["$x", "$x\ny$", r"$\frac{1}$", "$间$", r"$\hspace{99999}x$", "${{{{{{x}}}}}}$"],
)
def test_maths_that_cannot_be_set_has_a_reason(text):
    assert maths_fault(text)


def test_only_default_names_get_subscripts():
    names = ["x12", "√2·x1·x2", "x2³", "max1", "x1 in cm"]
    assert [*map(subscripted, names)] == ["x₁₂", "√2·x₁·x₂", "x₂³", "max1", "x1 in cm"]


def opened(**annotations):
    document = json.loads(dumps(replace(STUDY, annotations=Annotations("title"))))
    return loads(json.dumps(document | {"annotations": annotations}).encode()).annotations


def test_annotations_survive_a_file():
    kept = Annotations("τ", 1.5, (Callout("a\n$b$", (1.0, 2.0), (3.0, 4.0), True, (0,)),))
    assert loads(dumps(replace(STUDY, annotations=kept))).annotations == kept


def test_control_characters_in_a_file_become_spaces():
    found = opened(title="a\nb\x00c", notes=[{"text": "a\r\nb\x1bc", "place": [0, 0]}])
    assert (found.title, found.notes[0].text) == ("a b c", "a\nb c")


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ({"marker_scale": 1e9}, "from 0.4 to 2.5"),
        ({"title": "a" * 301}, "300 characters"),
        ({"notes": [{"text": "a" * 401, "place": [0, 0]}]}, "400 characters"),
        ({"notes": [{"text": "a", "place": [0, 0]}] * 51}, "at most 50"),
    ],
)
def test_annotations_past_a_limit_are_refused(entries, words):
    with pytest.raises(InputError, match=words):
        opened(**entries)


@pytest.mark.parametrize("style", [LIGHT, DARK])
def test_points_with_no_class_have_a_colour_unlike_any_class(style):
    own = np.array(to_rgb(style.class_colour(UNLABELLED)))
    assert np.ptp(own) > 0.4
    assert min(np.linalg.norm(own - to_rgb(each)) for each in style.class_colours) > 0.25
