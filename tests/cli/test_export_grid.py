import math
from dataclasses import replace

import pytest
from pypdf import PdfReader
from pytest import approx

import kernelstudio
from kernelstudio.display import Variation
from kernelstudio.formats.opening import open_source
from kernelstudio.formats.study import study_file
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import FigureOptions, Study, ViewOptions

MOONS = "export --preset moons --count 16 -o f.pdf"
GRID = "--vary C=1,100 --vary gamma=0.1,1,10"


def texts(path="f.pdf"):
    """Each piece of text on the page, with its height in points."""
    found = []

    def note(text, to_page, to_text, font, size):
        if text.strip():
            found.append((text.strip(), size * math.hypot(*to_page[:2]) * math.hypot(*to_text[:2])))

    PdfReader(path).pages[0].extract_text(visitor_text=note)
    return found


def words(path="f.pdf"):
    return " ".join(" ".join(text for text, _ in texts(path)).split())


def centimetres(path="f.pdf"):
    box = PdfReader(path).pages[0].mediabox
    return box.width * 2.54 / 72, box.height * 2.54 / 72


@pytest.mark.parametrize("figure", ["--view all", "--show w,width,equations --kernel linear", GRID])
@pytest.mark.parametrize(
    ("size", "least", "most"), [("slide", 18, 28), ("one-column", 7, 9), ("two-columns", 7, 9)]
)
def test_every_piece_of_text_suits_the_medium(run, figure, size, least, most):
    assert run(f"{MOONS} {figure} --size {size} --title Moons").code == 0
    sizes = [height for _, height in texts()]
    assert len(sizes) > 10
    assert least <= min(sizes) <= max(sizes) <= most


def test_a_grid_has_letters_one_legend_and_shared_axes_and_reopens_as_the_grid(run, tmp_path):
    assert run(f"{MOONS} {GRID} --size 20x14", "--title", "Costs $1 & $2").code == 0
    text = words()
    assert "(a) C = 1, γ = 0.1" in text
    assert "(f) C = 100, γ = 10" in text
    assert "Costs $1 & $2" in text
    assert "Soft-margin SVM with the Gaussian kernel." in text
    assert text.count("support vector on margin") == 1
    assert (text.count("₁"), text.count("₂")) == (3, 2)
    assert centimetres() == approx((20, 14))
    vary = Variation("C", (1, 100)), Variation("gamma", (0.1, 1, 10))
    assert open_source(tmp_path / "f.pdf").view.vary == vary
    assert run("export f.pdf -o again.pdf").code == 0
    assert words("again.pdf") == text


def test_the_three_views_have_one_legend(run):
    run(MOONS)
    assert words().count("support vector on margin") == 1


def test_a_panel_with_no_solution_says_why_unless_the_answer_is_hidden(run):
    command = "export --preset xor --model hard --vary kernel=linear,RBF -o f.pdf"
    run(command)
    assert words().count("Not separable") == 1
    run(command, "--hide", "answer")
    assert "(b) Gaussian" in words()
    assert not any(clue in words() for clue in ("separable", "support", "misclassified"))


@pytest.mark.parametrize(
    ("flags", "title"),
    [
        ("--model svr --vary model=svr,ridge", "(b) Kernel ridge"),
        ("--model one-class --vary nu=0.1,0.5", "(b) ν = 0.5"),
        ("--model pca --vary kernel=linear,gaussian", "each panel has its own scale"),
        ("--vary kernel=linear,poly --vary degree=2,3", "(c) Polynomial, Degree = 3"),
        ("--kernel-formula exp(-a*(x1-z1)^2) --vary a=1,5", "(b) a = 5"),
        ("--vary bandwidth=0.5,1 --view lifted", "(a) γ = 2"),
    ],
)
def test_any_task_and_any_parameter_can_be_compared(run, flags, title):
    assert run(f"{MOONS} {flags}").code == 0
    assert title in words()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--vary degree=2,3", "do not use"),
        ("--vary model=soft,svr", "a different task"),
        ("--vary kernel=linear,wavelet", "“wavelet” is not one of"),
        ("--vary colour=red", "“colour” is not one of"),
        ("--vary C", "as in C=0.1,1,10"),
        ("--vary C=", "one or more values"),
        ("--vary C=1,1", "do not repeat"),
        ("--vary C=1,big", "must be a number"),
        ("--vary C=1,-1", "must be a number from"),
        ("--vary C=1,2 --vary c=3,4", "two different settings"),
        (f"{GRID} --vary model=soft,hard", "two different settings"),
        ("--vary C=1,2,3,4,5,6 --vary gamma=1,2,3,4,5", "30 panels"),
        ("--vary C=1,2,3,4,5 --vary gamma=1,2,3,4,5 --size slide", "too small"),
        ("--size a4", "one-column"),
        ("--size 0x5", "above 0"),
    ],
)
def test_what_cannot_be_drawn_is_refused_before_any_solve(run, monkeypatch, tmp_path, flags, cause):
    monkeypatch.delattr(SolvedStudy, "of")
    code, _, said = run(f"{MOONS} {flags}")
    assert code == 2
    assert cause in said
    assert not list(tmp_path.iterdir())


def test_a_saved_figure_keeps_its_size(run, tmp_path):
    study = Study.of_preset(PresetChoice("xor"))
    view = ViewOptions(figure=FigureOptions(("original",), 8.5, 7))
    study_file.save(replace(study, view=view), tmp_path / "s.kstudio")
    run("export s.kstudio -o f.pdf")
    assert centimetres() == approx((8.5, 7))


def test_the_api_takes_the_same_keywords():
    result = kernelstudio.preset("moons", count=16).solve()
    figure = result.draw(vary={"C": [1, 10], "kernel": "linear,rbf"}, size=(16, 12), title="Two")
    assert figure.get_size_inches() * 2.54 == approx([16, 12])
    assert {"Two", "(d) C = 10, Gaussian"} <= {text.get_text() for text in figure.texts}
    assert [axes.get_xlim() for axes in figure.axes] == [approx(figure.axes[0].get_xlim())] * 4
