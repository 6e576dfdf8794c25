import io
import re
from dataclasses import replace
from xml.etree.ElementTree import parse

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import Bbox
from scipy.optimize import linprog
from scipy.spatial import ConvexHull
from sklearn.svm import SVC

import kernelstudio as ks
from kernelstudio import notation
from kernelstudio.display import DEFAULT_LAYERS, GEOMETRY_LAYERS
from kernelstudio.figures.drawing.pen import Pen
from kernelstudio.figures.original.overlap import reduced_hull
from kernelstudio.figures.original.overlay import as_pairs
from kernelstudio.figures.original.view import OriginalView
from kernelstudio.figures.theme import LIGHT
from kernelstudio.formats.opening import open_source
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.progress import unwatched
from kernelstudio.learning.settings import Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Limits, Study, ViewOptions

ALL = DEFAULT_LAYERS | {*GEOMETRY_LAYERS}
MOONS = PresetChoice("moons", {"count": 40, "noise": 0.3}).dataset()


def drawn(dataset, settings, layers=ALL, **options):
    figure = Figure((6, 6), dpi=72)
    FigureCanvasAgg(figure)
    view = OriginalView(figure, LIGHT)
    view.place(Bbox.unit())
    view.draw(
        SolvedStudy.of(Study(dataset, settings, ViewOptions(layers=frozenset(layers), **options)))
    )
    return view


def pixels(view):
    view.figure.canvas.draw()
    (left, bottom), (right, top) = view.axes.bbox.get_points().astype(int)
    return np.asarray(view.figure.canvas.buffer_rgba())[::-1][bottom:top, left:right].copy()


def legend(view):
    return {key.text for row in view.frame.legend for key in row}


def clouds(seed, gap, scale=(1, 1), shift=0, **more):
    random = np.random.default_rng(seed)
    labels, turn = np.repeat([1.0, -1.0], 12), random.uniform(0, 7)
    points = random.normal(size=(24, 2)) + gap * np.outer(labels, [np.cos(turn), np.sin(turn)])
    return Dataset.binary(points * scale + shift, labels, **more)


def reach(points, caps, direction):
    """Returns how far the reduced hull extends in a direction, by linear programming."""
    bounds = [(0, cap) for cap in caps]
    return -linprog(-points @ direction, A_eq=[[1] * len(caps)], b_eq=[1], bounds=bounds).fun


@pytest.mark.parametrize(
    ("model", "layer", "key", "words"),
    [
        ("soft", "regions", None, None),
        ("soft", "boundary", None, "boundary"),
        ("soft", "margins", "margin lines", "margin lines"),
        ("soft", "support", "support vector on margin", None),
        ("soft", "slack", "slack", None),
        ("soft", "mistakes", "misclassified", None),
        ("hard", "mistakes", "conflicting point", "hulls"),
        ("logistic", "regions", "P(+1)", None),
        ("svr", "boundary", None, "curve"),
        ("svr", "margins", "ε-tube", "tube"),
        ("svr", "slack", "residual", None),
        ("one-class", "regions", "region of inliers", None),
        ("one-class", "mistakes", "outlier", None),
        ("pca", "boundary", None, "bold line"),
    ],
)
def test_a_hidden_layer_leaves_the_picture_the_legend_and_the_caption(model, layer, key, words):
    settings = Settings(model, "linear")
    full, less = (drawn(MOONS, settings, DEFAULT_LAYERS - each) for each in (set(), {layer}))
    assert (pixels(full) != pixels(less)).any()
    assert key is None or key in legend(full) - legend(less)
    assert words is None or (words in full.caption() and words not in less.caption())


@pytest.mark.parametrize("model", ["soft", "hard", "logistic", "svr", "one-class", "pca"])
def test_with_the_answer_hidden_the_picture_is_that_of_the_points_alone(model):
    hidden = drawn(MOONS, Settings(model, "linear"), ALL | {"shading"}, hides_answer=True)
    seen, caption, keys = pixels(hidden), hidden.caption(), legend(hidden)
    hidden.draw(SolvedStudy(hidden.study))
    assert (seen == pixels(hidden)).all()
    assert (caption, keys) == (hidden.caption(), legend(hidden))


def test_an_export_without_its_answer_holds_no_result_and_no_multipliers(tmp_path):
    result = ks.preset("li-hang-3").solve(kernel="linear", model="hard")
    result.export(tmp_path / "key.svg", "original", show="w,width")
    result.export(tmp_path / "sheet.svg", "all", show=["w", "width"], hide="answer")
    key, sheet = (
        " ".join("".join(line.itertext()) for line in parse(tmp_path / name).iterfind(".//{*}text"))
        for name in ("key.svg", "sheet.svg")
    )
    for words in ("1.41", "2 support vectors", "Separated", "‖w‖", "on margin"):
        assert words in key
        assert words not in sheet
    assert open_source(tmp_path / "key.svg").multipliers == pytest.approx((0.25, 0, 0.25))
    with pytest.raises(ks.InputError, match="no study inside"):
        open_source(tmp_path / "sheet.svg")
    result.export(tmp_path / "asked.svg", hide="answer", embed_study=True)
    assert open_source(tmp_path / "asked.svg").multipliers is None


@pytest.mark.parametrize(
    ("names", "cause"),
    [({"show": "arrow"}, "not one of: regions"), ({"show": "w", "hide": ["W"]}, "both shown")],
)
def test_a_wrong_choice_of_layers_is_refused(names, cause):
    with pytest.raises(ks.InputError, match=cause):
        ks.preset("xor").solve().draw(**names)


@pytest.mark.parametrize("seed", range(4))
def test_a_reduced_hull_reaches_as_far_as_a_linear_program_finds(seed):
    random = np.random.default_rng(seed)
    points = random.normal(size=(30, 2)).round(0 if seed % 2 else 9)  # with ties, or without
    caps = random.uniform(0.02, 0.2, 30)
    corners = reduced_hull(points, caps, 1e-9, unwatched)
    for direction in random.normal(size=(12, 2)):
        assert (corners @ direction).max() == pytest.approx(
            reach(points, caps, direction), abs=1e-4
        )


def test_under_a_hard_margin_the_hulls_are_the_convex_hulls():
    dataset = clouds(0, 4)
    view = drawn(dataset, Settings("hard", "linear"))
    assert "convex hull" in legend(view)
    for index, corners in view._picture.hulls.items():
        own = dataset.points[dataset.classes == index]
        assert ConvexHull(corners).volume == pytest.approx(ConvexHull(own).volume, rel=1e-3)


@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_the_geometry_is_that_of_libsvm_s_solution(seed, standardise, monkeypatch):
    monkeypatch.setattr(notation, "_current", notation.Notation(margin_factor=2))
    weights = np.random.default_rng(seed).uniform(0.5, 2, 24)
    dataset = clouds(seed, 1.5, (1, 4), 2000 * standardise, weights=weights)
    settings = Settings("soft", "linear", {"C": 0.2}, standardise=standardise)
    view = drawn(dataset, settings, equal_scales=False)
    centre, spread = (dataset.points.mean(0), dataset.points.std(0)) if standardise else (0, 1)
    inputs = (dataset.points - centre) / spread
    peer = SVC(kernel="linear", C=0.2, tol=1e-9).fit(inputs, dataset.labels, sample_weight=weights)
    w, overlay, geometry = peer.coef_[0], view.overlay(), view._picture.geometry

    def in_model(ends):
        return (view.to_plane(as_pairs(ends)) - centre) / spread

    def assert_along_w(step):
        assert step / np.hypot(*step) == pytest.approx(w / np.hypot(*w), abs=1e-3)

    bracket, arrow = in_model(overlay.bracket), in_model(overlay.arrow)
    assert peer.decision_function([*bracket, arrow[0]]) == pytest.approx([-1, 1, 0], abs=1e-3)
    assert_along_w(bracket[1] - bracket[0])
    assert_along_w(arrow[1] - arrow[0])
    assert overlay.is_to_scale == np.allclose(arrow[1] - arrow[0], w, atol=1e-3)
    width = float(overlay.writings[0].text.removeprefix("2/‖w‖ = "))
    assert width == pytest.approx(2 / np.hypot(*w), rel=6e-3)

    terms = (
        geometry.spellings[0].replace("−", "-").replace(",", "").replace("₁", "1").replace("₂", "2")
    )
    terms = re.sub(r"x\d", "", terms.replace("- ", "-").replace("+ ", ""))
    a1, a2, b = map(float, terms.split())
    assert dataset.points @ [a1, a2] + b == pytest.approx(peer.decision_function(inputs), abs=0.02)

    # Each end is as far along w as its reduced hull reaches, so no segment is shorter.
    ends = (geometry.hulls.nearest - centre) / spread
    assert_along_w(ends[0] - ends[1])
    caps = 2 * 0.2 * weights / np.abs(peer.dual_coef_).sum()
    for end, label in zip(ends, (1, -1), strict=True):
        own, corners = dataset.labels == label, geometry.hulls.corners[int(label > 0)]
        farthest = reach(inputs[own], caps[own], -label * w)
        assert end @ (-label * w) == pytest.approx(farthest, abs=1e-3)
        assert ((corners - centre) / spread @ (-label * w)).max() == pytest.approx(
            farthest, abs=5e-3
        )


@pytest.mark.parametrize("seed", range(8))
def test_no_label_covers_a_point_a_line_or_another_label(seed):
    view = drawn(clouds(seed, 2.5 if seed % 2 else 1.2), Settings("soft", "linear"))
    overlay, picture, frames = view.overlay(), view._picture, []
    assert len(overlay.writings) == 5
    for _, centre, direction, half in overlay.writings:
        corners = np.array([1, 1, -1, -1, 1]) * (half - 2) + 4j * np.array([1, -1, -1, 1, 1])
        frames.append(Path(as_pairs(centre + direction * corners)))
    curves = [picture.boundary, *picture.margins.values()]
    lines = [Path(view.to_places(curve.vertices), curve.codes) for curve in curves]
    lines += [Path(view.to_places(np.vstack([hull, hull[:1]]))) for hull in picture.hulls.values()]
    lines += [Path(as_pairs(ends)) for ends in (overlay.arrow, overlay.bracket)]
    lines += [Path.circle(place, 5) for place in view.places()]
    for index, frame in enumerate(frames):
        assert view.box.holds(frame.vertices).all()
        for other in (*lines, *frames[:index]):
            assert not frame.intersects_path(other, filled=False)
            assert not frame.contains_points(other.vertices).any()


@pytest.mark.parametrize(
    ("dataset", "settings", "why"),
    [
        (MOONS, Settings("soft", "gaussian"), "only for the linear kernel"),
        (MOONS, Settings("soft", "paraboloid"), "only for the linear kernel"),
        (MOONS, Settings("svr", "linear"), "only for classification"),
        (PresetChoice("xor").dataset(), Settings("soft", "linear"), "(w = 0)"),
        (
            Dataset.binary(np.eye(3), np.array([1.0, 1, -1]), feature_names=("a", "b", "c")),
            Settings("soft", "linear"),
            "two features",
        ),
    ],
)
def test_geometry_that_does_not_apply_is_left_out_with_the_reason(dataset, settings, why):
    view = drawn(dataset, settings)
    assert view.overlay() is None
    assert why in view.caption()


def test_slanted_text_on_screen_covers_the_place_that_it_has_in_print():
    extents = []
    for is_quick in (True, False):
        renderer = RendererAgg(300, 300, 72)
        Pen(renderer, np.zeros(2), is_quick=is_quick).slanted_text(
            150, 140, "2 x₁ − 1 = 0", 30, "k", 0.7
        )
        inked = np.argwhere(np.asarray(renderer.buffer_rgba())[..., 3] > 100)
        extents.append([*inked.min(axis=0), *inked.max(axis=0)])
    assert extents[0] == pytest.approx(extents[1], abs=3)


@pytest.mark.parametrize("factor", [1, 2])
def test_the_leader_of_the_margins_label_keeps_to_one_side_of_the_boundary(factor, monkeypatch):
    monkeypatch.setattr(notation, "_current", notation.Notation(margin_factor=factor))
    leaders = 0
    for seed in range(16, 28):
        view = drawn(clouds(seed, 2), Settings("soft", "linear"))
        overlay, f = view.overlay(), view._solved.fit.function
        assert overlay.bracket
        for leader in overlay.leaders[: overlay._headless]:
            start, end = f(view.to_plane(as_pairs(leader)))
            assert abs(end) == pytest.approx(0.5) and start * end > 0
            leaders += 1
    assert leaders > 5


def test_a_margin_too_thin_for_its_label_still_gets_its_bracket():
    result = ks.preset("outlier").solve(kernel="linear", model="hard")
    with rc_context({"svg.fonttype": "none"}):
        result.draw("original", show=GEOMETRY_LAYERS).savefig(file := io.StringIO(), format="svg")
    assert "1/‖w‖ = 0.245" in file.getvalue()


def test_a_model_without_margins_gets_the_arrow_and_one_equation():
    view = drawn(clouds(1, 3), Settings("logistic", "linear"))
    arrow, equation = (each.text for each in view.overlay().writings)
    assert (arrow, equation[-4:]) == ("w", " = 0")
    assert "only for a model with a margin" in view.caption()


def test_a_boundary_out_of_sight_leaves_no_room_for_its_labels():
    view = drawn(clouds(1, 3), Settings("soft", "linear"), limits=Limits(1e6, 1e6 + 1, 0, 1))
    view.figure.savefig(io.BytesIO())
    assert view.overlay().left_out == {"w", "width", "equations"}
    assert "no room in this view" in view.caption()


def test_each_band_of_the_shading_holds_the_values_of_f_that_its_key_says():
    view = drawn(MOONS, Settings("soft", "gaussian"), {"shading"})
    (scale, bands), f = view._picture.shading, view._solved.fit.function
    edges = [-np.inf, *scale.edges, np.inf]
    assert "f(x)" in legend(view)
    for band, low, high in zip(bands, edges[:-1], edges[1:], strict=True):
        assert ((f(band.vertices) > low - 0.01) & (f(band.vertices) < high + 0.01)).all()


@pytest.mark.parametrize(("model", "count"), [("soft", 300), ("soft", 600), ("svr", 130)])
def test_no_mark_covers_the_boundary_among_many_points(model, count):
    dataset = PresetChoice("moons", {"count": count, "noise": 0.4}).dataset()
    view = drawn(dataset, Settings(model), DEFAULT_LAYERS)
    view.figure.set_dpi(216)
    view.figure.canvas.draw()
    places = view.to_places(view._picture.boundary.vertices)
    columns, rows = view.to_pixels(places[view.box.grown(-3).holds(places)]).astype(int).T
    assert np.asarray(view.figure.canvas.buffer_rgba())[::-1][rows, columns, :3].max() < 70


@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize("has_labels", [False, True])
def test_a_table_without_a_header_gets_a_scale_for_each_unit(tmp_path, has_labels, standardise):
    dataset = clouds(0, 2, (1, 30))
    table = np.column_stack([dataset.points, dataset.labels][: 1 + has_labels])
    np.savetxt(tmp_path / "table.txt", table)
    study = ks.load(tmp_path / "table.txt", no_label=not has_labels)._study
    assert not study.with_settings(
        replace(study.settings, standardise=standardise)
    ).has_equal_scales


@pytest.mark.parametrize("side", [3, 6, 9, 12])
def test_the_boundarys_equation_never_stands_beside_a_margin(side):
    blobs = PresetChoice("blobs", {"count": 24, "seed": 3}).dataset()
    limits = Limits(-2 * side, 2 * side, -2 * side, 2 * side)
    view = drawn(blobs, Settings("hard", "linear"), DEFAULT_LAYERS | {"equations"}, limits=limits)
    overlay = view.overlay()
    (label,) = (each for each in overlay.writings if each.text.endswith("= 0"))
    own, *margins = (np.abs(overlay._on_line(f) - label.centre).min() for f in (0, -1, 1))
    assert min(margins) > min(own, 1.9 * LIGHT.font_size)


def test_the_caption_does_not_disown_the_equations_that_are_drawn():
    three, limits = PresetChoice("li-hang-3").dataset(), Limits(0.85, 4.2, 0.85, 4.2)
    view = drawn(three, Settings("hard", "linear"), DEFAULT_LAYERS | {"equations"}, limits=limits)
    assert len(view.overlay().writings) == 2
    assert "no room for some equations" in view.caption() and "Not drawn" not in view.caption()


@pytest.mark.parametrize("reach", [0.6, 0.9, 1.7, 1.9, 3, 4.5])
def test_in_large_type_each_axis_still_has_two_numbers(reach):
    view = OriginalView(Figure((4, 4), dpi=72), replace(LIGHT, font_size=18), legend=False)
    view.place(Bbox.unit())
    limits = Limits(-reach, reach, -reach, reach)
    view.draw(SolvedStudy.of(Study(MOONS, view=ViewOptions(limits=limits))))
    assert min(len(view.frame.x_ticks), len(view.frame.y_ticks)) >= 2
