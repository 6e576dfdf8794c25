"""What a journal expects of a figure: italics, sentences, and no panel twice."""

from xml.etree.ElementTree import parse

import pytest

import kernelstudio as ks
from kernelstudio.figures.export.paragraph import Paragraph
from kernelstudio.figures.setup.italics import runs_of
from kernelstudio.numerals import as_typed, typeable


@pytest.mark.parametrize(
    ("text", "variables"),
    [
        ("w·x + b = −1", "wxb"),
        ("(b) C = 1, γ = 0.1", "Cγ"),
        ("(f) h = x1² + x2²", "hxx"),
        ("speed (km/h) after 24 h, time (h)", ""),
        ("Vitamin C in a box, plan b", ""),
        ("γάτα", ""),
    ],
)
def test_only_variables_are_set_in_italics(text, variables):
    assert "".join(runs_of(text)[1::2]) == variables


def test_an_svg_keeps_a_line_whole_with_its_variables_slanted(tmp_path):
    ks.preset("circles").solve(lift="paraboloid").export(tmp_path / "a.svg", "lifted")
    lines = {"".join(e.itertext()): e for e in parse(tmp_path / "a.svg").iterfind(".//{*}text")}
    (caption,) = (line for text, line in lines.items() if "h = x₁² + x₂²" in text)
    assert [span.text for span in caption if span.get("font-style") == "oblique"] == [*"hxx"]


@pytest.mark.parametrize(
    ("value", "text"), [(49.99999999999999, "50"), (0.12345, "0.12345"), (1 / 3, "0.3333")]
)
def test_a_value_prints_as_it_was_typed(value, text):
    assert as_typed(value) == text


def test_a_box_shows_no_rounding_error():
    assert typeable(1 / (2 * 0.1**2)) == "50"


def test_a_grid_leaves_out_panels_that_repeat_another():
    vary = {"kernel": ["linear", "gaussian"], "gamma": [0.1, 1, 10]}
    figure = ks.preset("xor").solve().draw("original", vary=vary)
    titles = [line.get_text() for line in figure.texts if line.get_text().startswith("(")]
    assert titles[:2] == ["(a) Linear", "(b) Gaussian, γ = 0.1"] and len(figure.axes) == 4


def test_the_caption_is_kept_as_text_to_copy():
    figure = ks.preset("li-hang-3").solve(kernel="linear", model="hard").draw("original")
    assert figure.get_label().startswith(
        "Hard-margin SVM with the linear kernel. "
        "Separated: margin 1.41; 2 support vectors; 0 of 3 training points are misclassified."
    )


def test_latin_letters_beside_chinese_have_its_weight():
    bold = {"fontsize": 9, "fontweight": "bold"}
    weights = [Paragraph.set(text, 200, 1, bold).look["fontweight"] for text in ("间隔 C", "C")]
    assert weights == ["normal", "bold"]
