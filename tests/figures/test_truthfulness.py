"""What the views put on the page, checked against the solution over seeded studies and sizes."""

import math
from collections import defaultdict
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from kernelstudio.figures.drawing.numbering import Room, numbered, placed
from kernelstudio.figures.drawing.pen import Box, Pen, text_width
from kernelstudio.figures.lifted.view import LiftedView
from kernelstudio.figures.original.view import OriginalView
from kernelstudio.figures.support.view import SupportView
from kernelstudio.figures.theme import LIGHT
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.progress import unwatched
from kernelstudio.learning.settings import Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Limits, Study, ViewOptions
from tests.learning.data.mixed import mixed_studies

XOR, MELONS = (PresetChoice(name).dataset() for name in ("xor", "watermelon"))
ON, INSIDE = "support vector on margin", "support vector with slack"


def solved_of(dataset, space="linear", model="soft", limits=None, **values):
    study = Study(dataset, Settings(model, space, values)).fitted()
    return SolvedStudy.of(replace(study, view=ViewOptions(limits)) if limits else study)


def scattered(seed, count):
    random = np.random.default_rng(seed)
    points = random.normal(size=(count, 2))
    return Dataset.binary(points, np.where(points[:, 0] + random.normal(size=count) > 0, 1.0, -1.0))


def shown(kind, solved, size=(480, 480), **options):
    view = kind(Figure((size[0] / 96, size[1] / 96), dpi=96), LIGHT, **options)
    view.place(Bbox.unit())
    view.draw(solved)
    return view


def legend(view):
    return [key.text for row in view.frame.legend for key in row]


@pytest.fixture
def calls(monkeypatch):
    """Paints a view, and returns the pen's calls inside the picture, grouped by method."""
    made = defaultdict(list)
    for name in ("marks", "text"):

        def record(pen, *arguments, name=name, **options):
            made[name] += [(*arguments, options)] * bool(pen._clip)

        monkeypatch.setattr(Pen, name, record)

    def paint(view):
        FigureCanvasAgg(view.figure).draw()
        return made

    return paint


@pytest.mark.parametrize("for_print", [False, True])
@pytest.mark.parametrize("kind", [OriginalView, LiftedView, SupportView])
@pytest.mark.parametrize(
    ("dataset", "space", "penalty", "clear", "shaded"),
    [(XOR, "gaussian", 1, 0, 4), (MELONS, "linear", 1000, 3, 9)],
)
def test_every_support_vector_has_a_ring(
    calls, kind, for_print, dataset, space, penalty, clear, shaded
):
    view = shown(kind, solved_of(dataset, space, C=penalty), for_print=for_print)
    rings = [
        marker.face != "none"
        for places, marker, _ in calls(view)["marks"]
        for _ in places
        if (marker.shape, marker.edge) == ("o", LIGHT.ink)
    ]
    assert (rings.count(False), rings.count(True)) == (clear, shaded)


def test_the_legend_of_xor_has_no_margin_or_slack_line_since_none_is_drawn():
    keys = legend(shown(OriginalView, solved_of(XOR, "gaussian")))
    assert keys == ["+1", "−1", "decision boundary", INSIDE]


def test_a_class_without_points_has_no_key():
    alone = Dataset.binary([[0, 0], [1, 1]], [1, 1])
    assert legend(shown(OriginalView, solved_of(alone))) == ["+1"]
    assert legend(shown(OriginalView, SolvedStudy.of(Study()))) == []


def test_a_class_named_like_a_sign_hides_no_key():
    dataset = replace(MELONS, class_names=("margin lines", "other"))
    assert legend(shown(OriginalView, solved_of(dataset, C=1000))).count("margin lines") == 2


@pytest.mark.parametrize("seed", range(12))
def test_a_zoomed_legend_lists_just_what_is_in_view(seed):
    x1, x2 = np.random.default_rng(seed).uniform(-2, 1, 2).tolist()
    solved = solved_of(scattered(seed, 30), limits=Limits(x1, x1 + 0.8, x2, x2 + 0.8))
    view, classifier = shown(OriginalView, solved), solved.classifier
    seen, margins = np.isfinite(view.pixel_positions()[:, 0]), classifier.functional_margin
    corners = classifier.function(np.array(Box(*view.window).corners))
    expected = {
        ON: (seen & (classifier.multipliers > 0) & (margins > 1 - 1e-6)).any(),
        INSIDE: (seen & (margins < 1 - 1e-6)).any(),
        "misclassified": (seen & (margins < 0)).any(),
        "decision boundary": corners.min() < 0 < corners.max(),
        "margin lines": any(corners.min() < level < corners.max() for level in (1, -1)),
        "+1": corners.max() > 0 or (seen & (classifier.labels > 0)).any(),
        "−1": corners.min() < 0 or (seen & (classifier.labels < 0)).any(),
    }
    # A long legend has shorter words.
    in_full = {"on margin": ON, "with slack": INSIDE, "boundary": "decision boundary"}
    listed = {in_full.get(text, text) for text in legend(view)}
    assert listed - {"slack"} == {name for name, is_in in expected.items() if is_in}


def test_points_on_tiny_islands_are_said_to_be_and_no_line_is_in_a_legend():
    pixels = np.random.default_rng(0).uniform(100, 500, (16, 2))
    solved = solved_of(Dataset.of_classes(pixels[:8], pixels[8:] + 400), "gaussian")
    for for_print in (False, True):
        view = shown(OriginalView, solved, for_print=for_print)
        assert "regions around the points are too small" in view.caption()
    assert "decision boundary" not in [key.text for key in shown(LiftedView, solved).viewport.keys]


def numbers_in(text):
    runs = [[int(end) for end in part.split("–")] for part in text.split(", ")]
    return [number - 1 for run in runs for number in range(run[0], run[-1] + 1)]


@pytest.mark.parametrize("side", [60, 150, 400])
@pytest.mark.parametrize("seed", range(20))
def test_a_number_is_nearest_its_own_point_or_has_a_leader_line_from_it(seed, side):
    random, box = np.random.default_rng(seed), Box(0, side, 0, side)
    places = random.uniform(0, side, (20, 2))
    labels = numbered(places, random.random(20) < 0.5, box, 8)
    every = placed(labels, Room(box), 7.65)
    assert len(every) >= (len(labels) - 1 if side == 400 else 1)
    for label, extent, leader in every:
        pointer = leader[0] if leader else extent.centre
        assert np.hypot(*(places - pointer).T).argmin() in numbers_in(label.text)
        assert not extent.holds(places).any()


def test_each_watermelon_has_its_number_beside_it(calls):
    view = shown(OriginalView, solved_of(MELONS, C=1000))
    written = {int(text): (x, y) for x, y, text, *_ in calls(view)["text"]}
    assert sorted(written) == list(range(1, 18))
    for number, place in written.items():
        assert np.hypot(*(view.places() - place).T).argmin() == number - 1


@pytest.mark.parametrize("size", [(200, 110), (260, 150), (300, 190), (480, 210)])
@pytest.mark.parametrize("seed", range(6))
def test_nothing_written_in_a_small_support_vector_view_overprints(calls, seed, size):
    dataset, space = scattered(seed, 18) if seed else MELONS, ("linear", "gaussian")[seed % 2]
    view, extents = shown(SupportView, solved_of(dataset, space, C=10 ** (3 - seed % 4)), size), []
    for x, y, text, em, _, options in calls(view)["text"]:
        width = text_width(text, em)
        if options.get("upright"):
            extents.append(Box(x - 0.45 * em, x + 0.45 * em, y, y + width))
        else:
            left = x - options["align"] * width
            extents.append(Box(left, left + width, y - 0.45 * em, y + 0.45 * em))
    assert len(extents) > 1
    for first, second in combinations(extents, 2):
        assert not first.meets([second])


@pytest.mark.parametrize("is_draft", [False, True])
def test_a_slack_line_climbs_to_its_margin_and_never_enters_the_other_region(is_draft):
    drawn = with_slack = 0
    for seed in range(16):
        solved = solved_of(scattered(seed, 40), "gaussian", gamma=3 ** (seed % 4), C=0.7 + seed % 3)
        view, classifier = shown(OriginalView, solved), solved.classifier
        slack = view.recipe()(replace(solved, is_draft=is_draft), unwatched).slack
        with_slack += np.count_nonzero(classifier.slack)
        for index, foot in zip(slack.points, slack.feet, strict=True) if slack else ():
            line = np.linspace(solved.study.dataset.points[index], foot, 200)
            heights = classifier.labels[index] * classifier.function(line)
            assert math.isclose(heights[-1], 1, abs_tol=0.1)
            assert (np.maximum.accumulate(heights) - heights).max() < 0.06
            drawn += 1
    assert 0.2 * with_slack < drawn < with_slack


def test_a_margin_under_a_kernel_is_said_to_be_measured_in_feature_space():
    line, curve = solved_of(MELONS, C=1000), solved_of(MELONS, "gaussian", C=1000)
    assert "measured in feature space" in shown(OriginalView, curve).caption()
    assert "feature space" not in shown(OriginalView, line).caption()


def test_under_a_kernel_a_lone_selected_point_shows_its_slack():
    solved = solved_of(PresetChoice("blobs", {"count": 400, "noise": 1.5}).dataset(), "polynomial")
    view = shown(OriginalView, solved)
    assert "slack" not in legend(view)
    view.highlight(np.array([np.abs(solved.classifier.decision).argmin()]))
    assert "slack" in legend(view)


@pytest.mark.parametrize("study", [*mixed_studies()], ids=range(5))
@pytest.mark.parametrize("lifted_as", ["surface", "features"])
def test_every_row_with_words_and_gaps_has_a_place_in_each_view(study, lifted_as):
    solved = SolvedStudy.of(replace(study, view=ViewOptions(lifted_as=lifted_as)).fitted())
    original, lifted, support = (shown(k, solved) for k in (OriginalView, LiftedView, SupportView))
    for view in (original, lifted, support):
        FigureCanvasAgg(view.figure).draw()
    assert Box(*original.window).holds(solved.study.places).all()
    points = lifted.picture.embedding.points
    assert len(points) == len(study.dataset) and np.isfinite(points).all()
