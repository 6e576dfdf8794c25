import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from kernelstudio.figures.theme import LIGHT
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Camera, Study, ViewOptions
from kernelstudio.tools.lift.figure import FADE, SLIDE, LiftFilm
from kernelstudio.tools.lift.still import Still

STORIES = [
    ("circles", "normal-density", "hard", "features"),
    ("circles", "quadratic", "hard", "features"),
    ("moons", "gaussian", "soft", "surface"),
    ("moons", "gaussian", "perceptron", "features"),
    ("blobs", "linear", "soft", "features"),
]


def film_of(preset, space, model, lifted_as):
    dataset = PresetChoice(preset).dataset()
    film = LiftFilm(FigureCanvasAgg(Figure((4, 4))).figure, LIGHT)
    film.draw(
        SolvedStudy.of(Study(dataset, Settings(model, space), ViewOptions(lifted_as=lifted_as)))
    )
    return film


def at(film, time):
    film.seek(time)
    return film.viewport.geometry


def true_positions(model, positions):
    return positions * model.box.half + model.box.centre


@pytest.mark.parametrize("story", STORIES)
def test_it_starts_and_ends_in_the_plane_of_inputs_with_the_cut_as_the_boundary(story):
    film = film_of(*story)
    for time in (0, 1):
        model = at(film, time)
        positions = true_positions(model, model.points)
        assert positions[:, :2] == pytest.approx(film.solved.study.dataset.points)
        assert np.ptp(positions[:, 2]) == 0
        assert model.names == ("x1", "x2", "")
    cut = true_positions(model, model.curves[0][~np.isnan(model.curves[0][:, 0])])
    f = film.solved.classifier
    assert len(cut) > 20
    assert cut[:, 2] == pytest.approx(positions[0, 2])
    assert f.function(cut[:, :2]) == pytest.approx(0, abs=0.01 * np.abs(f.decision).max())
    assert at(film, 0).plane is None
    assert at(film, (SLIDE[1] + FADE[0]) / 2) is film.picture.geometry


@pytest.mark.parametrize("story", STORIES)
def test_nothing_jumps_and_the_sliding_plane_parts_the_points_truly(story):
    film = film_of(*story)
    last, offsets = at(film, 0), []
    for time in np.linspace(0, 1, 81):
        model = at(film, time)
        assert np.abs(model.points - last.points).max() < 0.2
        if SLIDE[0] < time <= FADE[0]:
            assert model.levels == pytest.approx(model.plane(model.points), abs=1e-6)
            offsets.append(abs(model.plane.level - film.picture.geometry.plane.level))
        assert film.viewport.marks()
        last = model
    assert offsets == sorted(offsets, reverse=True)
    assert offsets[0] > offsets[-1] == 0


def test_where_no_plane_separates_the_story_ends_on_the_hulls():
    film = film_of("moons", "paraboloid", "hard", "features")
    assert at(film, 0.2).overlap is None
    assert at(film, 1).overlap
    assert "no plane" in film.narration()


def test_a_still_has_a_legend_that_export_can_remove():
    film = film_of(*STORIES[0])
    figure = FigureCanvasAgg(Figure((3, 3))).figure
    Still(film.solved, film.picture, Camera(), 0.65).paint(figure, LIGHT)
    figure.canvas.draw()
    (legend,) = figure.findobj(Legend)
    assert [key.text for row in legend.rows for key in row][:3] == ["+1", "−1", "plane"]
    assert legend.get_window_extent().width < figure.bbox.width


def test_the_story_tells_of_no_cut_where_the_plane_misses_the_sheet():
    film = film_of("watermelon", "linear", "soft", "surface")
    assert film.solved.classifier.decision.max() < 0
    at(film, 0.2)
    assert "does not bend" in film.narration()
    at(film, 1)
    assert "no boundary" in film.narration()
