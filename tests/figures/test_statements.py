"""What a figure says must be true of what it shows."""

import re
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

import kernelstudio as ks
from kernelstudio.explain.diagnoses import diagnose
from kernelstudio.explain.verdict import verdict
from kernelstudio.explain.workings import workings
from kernelstudio.figures.drawing.pen import Pen, text_width
from kernelstudio.figures.export.printout import draw
from kernelstudio.figures.lifted.view import LiftedView
from kernelstudio.figures.original.view import OriginalView
from kernelstudio.figures.support.view import SupportView
from kernelstudio.figures.theme import LIGHT
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.settings import Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import FigureOptions, Study, ViewOptions

XOR, IRIS, CIRCLES = (PresetChoice(name).dataset() for name in ("xor", "iris", "circles"))
MOONS = PresetChoice("moons", {"count": 60, "noise": 0.3}).dataset()


def solved_of(dataset, model="soft", space="gaussian", values=None, **view):
    return SolvedStudy.of(Study(dataset, Settings(model, space, values or {}), ViewOptions(**view)))


def said(solved, view):
    figure = draw(solved, FigureOptions(views=(view,), width=30, height=20))
    return " ".join(text.get_text() for text in figure.texts)


@pytest.mark.parametrize(
    ("dataset", "space", "what_cannot"),
    [
        (XOR, "linear", "no straight line"),
        (Dataset.binary([[0], [1], [2]], [1, -1, 1]), "linear", "no threshold"),
        (
            Dataset.binary(np.pad(XOR.points, ((0, 0), (0, 1))), XOR.labels),
            "linear",
            "no hyperplane",
        ),
        (XOR, "paraboloid", "overlap in feature space"),
    ],
)
def test_only_a_flat_boundary_is_said_to_fail_where_hulls_meet(dataset, space, what_cannot):
    solved = solved_of(dataset, "hard", space)
    assert what_cannot in verdict(solved).advice and "no boundary" not in verdict(solved).advice


def test_the_weights_to_blame_give_one_point_only_in_feature_space():
    assert "same point in feature space" in said(solved_of(XOR, "hard", "paraboloid"), "support")


@pytest.mark.parametrize("size", [(300, 180), (480, 300), (900, 500)])
@pytest.mark.parametrize("space", ["linear", "gaussian"])
def test_the_band_of_mistakes_counts_the_mistakes_and_nothing_else(monkeypatch, size, space):
    solved, written = solved_of(MOONS, space=space), []
    view = SupportView(Figure(np.divide(size, 96), dpi=96), LIGHT)
    view.place(Bbox.unit())
    view.draw(solved)

    def record(pen, x, y, text, size, colour, align=0.0, **options):
        if view.box.holds(np.array([[x, y]]))[0]:
            written.append((x - align * text_width(text, size), text))

    monkeypatch.setattr(Pen, "text", record)
    FigureCanvasAgg(view.figure).draw()
    margins, zero = solved.classifier.functional_margin, view.to_places(np.zeros(2))[0]
    on_band = [text for left, text in written if left < zero]
    assert on_band == [f"misclassified: {(margins < 0).sum()}"]
    if size[0] == 900:
        inside = ((margins > 0) & (margins < 1 - 1e-6)).sum()
        assert f"between margin lines: {inside} points" in [text for _, text in written]


@pytest.mark.parametrize("farthest", [4, 8, 20])
def test_a_count_with_no_room_for_its_words_is_left_out(monkeypatch, farthest):
    dataset, written = Dataset.binary([[-1, 0], [1, 0], [farthest, 0]], [-1, 1, 1]), []
    view = SupportView(Figure((4, 1.5), dpi=96), LIGHT)
    view.place(Bbox.unit())
    view.draw(solved_of(dataset, space="linear"))
    monkeypatch.setattr(Pen, "text", lambda pen, x, y, text, *_, **__: written.append(text))
    FigureCanvasAgg(view.figure).draw()
    assert any("not support vectors: 1" in text for text in written)
    assert [text for text in written if text.startswith(("n =", "✗"))] == []


@pytest.mark.parametrize("kind", [OriginalView, LiftedView])
@pytest.mark.parametrize(
    ("dataset", "model"), [(MOONS, "soft"), (IRIS, "soft"), (IRIS, "ridge"), (MOONS, "one-class")]
)
def test_the_key_to_test_points_has_shapes_that_test_points_have(monkeypatch, kind, dataset, model):
    tested = replace(dataset, is_test=np.arange(len(dataset)) % 4 == 1)
    view, hollow = kind(Figure(), LIGHT, legend=False, for_print=True), set()
    view.place(Bbox.unit())
    view.draw(solved_of(tested, model))

    def record(pen, places, marker, **options):
        if len(places) and to_rgb(marker.face) == to_rgb(LIGHT.paper):
            hollow.add(marker.shape)

    monkeypatch.setattr(Pen, "marks", record)
    FigureCanvasAgg(view.figure).draw()
    (key,) = (key for key in view.legend_keys() if key.text == "test point")
    assert {marker.shape for marker in key.symbol.markers} == hollow


@pytest.mark.parametrize("model", MODELS)
def test_a_figure_of_points_alone_says_nothing_of_a_model(model):
    assert said(solved_of(XOR, model, "linear", layers=frozenset({"numbers"})), "original") == (
        "Original space"
    )


def test_a_figure_with_its_answer_hidden_names_the_model_as_the_question():
    text = said(solved_of(XOR, hides_answer=True), "original")
    assert "The settings to use are: Soft-margin SVM" in text


@pytest.mark.parametrize("space", ["linear", "gaussian", "polynomial"])
def test_a_flat_plot_of_components_does_not_speak_of_heights(space):
    text = said(solved_of(CIRCLES, "pca", space), "lifted")
    assert "principal component" in text and "height" not in text.lower()


@pytest.mark.parametrize("view", ["original", "lifted", "support"])
@pytest.mark.parametrize("model", ["soft", "ridge", "one-class", "pca"])
def test_a_view_printed_alone_names_no_other_view(model, view):
    text = said(solved_of(IRIS, model, lifted_as="surface"), view).lower()
    others = {"original space", "lifted space"} - {f"{view} space"}
    assert not any(name in text for name in others)


def test_a_kernel_is_said_to_die_away_only_where_f_falls_back_between_neighbours():
    x = np.linspace(0, 6, 12)
    sine, between = Dataset(np.column_stack([x, np.sin(x)]), None), (x[1:] + x[:-1]) / 2
    verdicts = set()
    for gamma in (0.3, 1, 3, 10, 30, 1000):
        solved = solved_of(sine, "ridge", values={"gamma": gamma, "alpha": 1e-6})
        error = np.abs(solved.fit.function(between[:, None]) - np.sin(between)).max()
        is_named = "narrow-kernel" in [found.name for found in diagnose(solved)]
        assert is_named == (error > 0.1)
        verdicts.add(is_named)
    assert verdicts == {True, False}


def test_a_fault_of_one_machine_of_several_names_its_pair():
    (found,) = (d for d in diagnose(solved_of(IRIS, values={"gamma": 1e3})) if d.name != "scales")
    assert found.text.startswith("versicolor vs setosa: ")


def test_weighted_multipliers_are_not_said_to_be_at_c():
    blobs = PresetChoice("blobs").dataset()
    weighted = replace(blobs, weights=np.full(len(blobs), 2.0))
    (found,) = diagnose(solved_of(weighted, space="linear", values={"C": 1e-4}))
    assert found.text == "All multipliers have reached their upper limit, C × weight."


def test_the_ends_of_a_range_of_b_are_written_so_that_they_differ():
    far = Dataset.binary([[100_000.0], [100_001.0]], [1, -1])
    solved = solved_of(far, space="linear", values={"C": 1})
    assert "Every b from 100,000 to 100,001 " in verdict(solved).advice
    assert "100,000 to 100,001" in dict(workings(solved.solution))["Offset"]


def test_a_count_in_a_narrow_chart_cannot_be_taken_for_the_number_of_a_point(tmp_path):
    result = ks.preset("circles").solve(lift="paraboloid")
    result.export(tmp_path / "slide.svg", "all", size="slide")
    texts = re.findall(r">([^<]*)</text>", (tmp_path / "slide.svg").read_text(encoding="utf-8"))
    assert f"{len(result.support)} support vectors" in " ".join(texts)  # in the caption
    assert str(200 - len(result.support)) not in texts
