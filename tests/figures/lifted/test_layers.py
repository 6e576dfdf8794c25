from dataclasses import replace

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from kernelstudio.display import DEFAULT_LAYERS
from kernelstudio.figures.lifted.compression import compressed_ticks
from kernelstudio.figures.lifted.view import LiftedView
from kernelstudio.figures.support.view import SupportView
from kernelstudio.figures.theme import LIGHT
from kernelstudio.formats.study.study_file import dumps, loads
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Camera, Study, ViewOptions

EDGE_ON = Camera(is_edge_on=True)


def solved_of(preset, space, model="soft", values=None, **view):
    choice = preset if isinstance(preset, PresetChoice) else PresetChoice(preset)
    settings = Settings(model, space, values or {})
    return SolvedStudy.of(Study(choice.dataset(), settings, ViewOptions(**view)).fitted())


def shown(solved, kind=LiftedView):
    view = kind(FigureCanvasAgg(Figure((5, 3.5), dpi=60)).figure, LIGHT, for_print=True)
    view.draw(solved)
    return view


def roles(view):
    return {m.role[0] if isinstance(m.role, tuple) else m.role for m in view.viewport.marks()}


def pixels(view):
    view.figure.canvas.draw()
    return np.array(view.figure.canvas.buffer_rgba())


def keys(view):
    return {key.text for key in view.legend_keys()}


@pytest.fixture(scope="module")
def few():
    return solved_of(
        PresetChoice("moons", {"count": 12, "noise": 0.5}), "paraboloid", values={"C": 30}
    )


def without(solved, layer):
    view = replace(solved.study.view, layers=DEFAULT_LAYERS - {layer})
    return replace(solved, study=replace(solved.study, view=view))


@pytest.mark.parametrize(
    ("layer", "marks", "legend"),
    [
        ("sheet", {"sheet", "net"}, set()),
        ("plane", {"plane", "stems"}, {"plane"}),
        ("boundary", {"cut"}, {"decision boundary"}),
        ("margins", {"margin", "margin curve"}, {"margin lines"}),
        (
            "support",
            {"inside", "on margin"},
            {"support vector on margin", "support vector with slack"},
        ),
        ("mistakes", {"mistakes"}, {"misclassified"}),
        ("numbers", {"numbers"}, set()),
    ],
)
def test_a_layer_takes_only_its_own_marks_and_keys_with_it(few, layer, marks, legend):
    whole, less = shown(few), shown(without(few, layer))
    assert roles(whole) - roles(less) == marks
    assert keys(whole) - keys(less) == legend


@pytest.mark.parametrize("layer", ["support", "mistakes", "numbers"])
def test_the_third_view_drops_a_layer_too(few, layer):
    whole, less = shown(few, SupportView), shown(without(few, layer), SupportView)
    assert (pixels(whole) != pixels(less)).any()
    assert (keys(less) < keys(whole)) == (layer != "numbers")


@pytest.mark.parametrize("kind", [LiftedView, SupportView])
@pytest.mark.parametrize(
    ("preset", "space", "model", "lifted_as"),
    [
        ("circles", "paraboloid", "soft", None),
        ("circles", "paraboloid", "soft", "surface"),
        ("moons", "gaussian", "soft", "surface"),
        ("moons", "gaussian", "soft", "features"),
        ("curve", "gaussian", "svr", None),
    ],
)
def test_two_answers_look_alike_while_they_are_hidden(kind, preset, space, model, lifted_as):
    view = {"lifted_as": lifted_as, "hides_answer": True, "camera": EDGE_ON}
    one, other = (
        shown(solved_of(preset, space, model, {"C": c}, **view), kind) for c in (0.01, 99)
    )
    assert (pixels(one) == pixels(other)).all()
    assert one.caption() == other.caption()
    assert "no solution" not in one.caption()


def test_a_lifts_own_sheet_stays_while_the_answer_is_hidden():
    view = shown(solved_of("circles", "paraboloid", hides_answer=True))
    assert "sheet" in roles(view)
    assert view.picture.embedding.names[2] == "h"


@pytest.mark.parametrize(
    ("preset", "space"), [("circles", "quadratic"), ("moons", "paraboloid"), ("moons", "gaussian")]
)
def test_along_the_plane_a_points_distance_from_its_line_is_in_proportion_to_f(preset, space):
    solved = solved_of(preset, space, camera=EDGE_ON)
    marks = shown(solved).viewport.marks()
    start, end = next(mark.vertices for mark in marks if mark.role == "plane") @ [1, 1j]
    dots = [mark for mark in marks if mark.role == "points"]
    spots = np.vstack([mark.vertices for mark in dots]) @ [1, 1j]
    f = solved.fit.decision[np.concatenate([mark.indices for mark in dots])]
    ratios = ((spots - start) / (end - start)).imag / f
    assert ratios == pytest.approx(ratios[0], rel=1e-6)


@pytest.mark.parametrize("lifted_as", ["surface", "features"])
def test_under_tall_peaks_the_margin_stays_wide_and_the_ticks_stay_true(lifted_as):
    solved = solved_of("spirals", "polynomial", values={"degree": 7}, lifted_as=lifted_as)
    view = shown(solved)
    geometry, f = view.picture.geometry, solved.fit.decision
    assert "logarithmic" in view.caption()
    assert geometry.sections[1][0, 2] - geometry.sections[-1][0, 2] > 0.4
    box, order = geometry.box, f.argsort()
    heights = f if lifted_as == "surface" else f * solved.classifier.margin
    for place, label in compressed_ticks(box.low[2], box.high[2], box.knee):
        below = heights[order] < float(label.replace("−", "-")) - 1e-6
        above = heights[order] > float(label.replace("−", "-")) + 1e-6
        assert (geometry.points[order][below, 2] < place).all()
        assert (geometry.points[order][above, 2] > place).all()


def test_a_linear_kernels_surface_is_never_bent():
    solved = SolvedStudy.of(
        Study(Dataset.of_classes([[1, 0], [20, 3]], [[-1, 0]]), Settings("hard", "linear"))
    )
    assert np.abs(solved.fit.decision).max() > 8
    assert shown(solved).picture.embedding.knee is None


def test_looking_along_the_plane_is_saved_with_the_study():
    study = solved_of("xor", "product", camera=EDGE_ON).study
    assert loads(dumps(study)).view.camera == EDGE_ON
