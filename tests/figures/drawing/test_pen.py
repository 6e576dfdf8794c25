import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import Bbox

from kernelstudio.figures.drawing.numbering import Label, Room, listed, placed
from kernelstudio.figures.drawing.pen import Box, Marker, Pen, PenArtist, elided, text_width
from kernelstudio.figures.drawing.ticks import nearest_multiple, spaced_ticks, ticks
from kernelstudio.figures.drawing.wrapping import wrapped
from kernelstudio.figures.theme import LIGHT

BOX = Box(10, 140, 10, 140)


def painted(paint, *, is_quick, dpi=96):
    renderer = RendererAgg(150 * dpi // 72, 150 * dpi // 72, dpi)
    pen = Pen(renderer, np.zeros(2), is_quick=is_quick)
    pen.fill(BOX.grown(20).corners, "white")
    pen.clip(BOX)
    paint(pen)
    return np.asarray(renderer.buffer_rgba())[::-1, :, :3].astype(int)


@pytest.mark.parametrize("dpi", [96, 120, 192])
@pytest.mark.parametrize(
    "look",
    [
        LIGHT.class_points(0, 2000),
        LIGHT.ring(2000, inside=True),
        LIGHT.mistake(9000),
        LIGHT.halo(9000),
    ],
)
def test_stamped_markers_look_like_drawn_ones_up_to_the_edge(look, dpi):
    lattice = np.mgrid[-2:155:11.0, -2:155:11.0].reshape(2, -1).T
    places = lattice + np.random.default_rng(0).random(lattice.shape)
    places[20] = np.nan

    def paint(pen):
        pen.marks(places, Marker.of(look), is_crowd=True)

    quick, exact = (painted(paint, is_quick=each, dpi=dpi) for each in (True, False))
    assert (exact < 200).any()
    assert np.abs(quick - exact).max() <= 14


@pytest.mark.parametrize("is_crowd", [False, True])
def test_a_repeated_drawing_is_copied_over_each_new_background_until_it_changes(is_crowd):
    places, drawn = np.random.default_rng(0).uniform(0, 150, (300, 2)), []

    def frame(pen):
        def points(pen):
            drawn.append(number)
            pen.marks(places + shift, Marker.of(LIGHT.class_points(0, 300)), is_crowd=is_crowd)

        pen.fill(BOX.grown(20).corners, "white")
        pen.clip(BOX)
        pen.fill([(0, 0), (150, 20 * number), (70, 150)], ["navy", "gold"][number % 2])
        pen.repeat(shift, points)

    def image(artist):
        renderer = RendererAgg(200, 200, 96)
        artist.draw(renderer)
        return np.asarray(renderer.buffer_rgba()).astype(int)

    artist = PenArtist(frame, Bbox.unit, is_quick=True)
    for number, shift in enumerate([0, 0, 0, 0, 0, 5]):  # noqa: B007
        drawn.clear()
        kept = image(artist)
        assert bool(drawn) == (number not in (3, 4))
        assert np.abs(kept - image(PenArtist(frame, Bbox.unit, is_quick=True))).max() <= 5


@pytest.mark.parametrize("width", range(60, 200, 10))
def test_no_line_starts_with_a_chinese_mark_even_before_a_number(width):
    lines = wrapped(
        "间隔 0.534；2 个支持向量；60 个训练样本中有 0 个被误分类，3 个平局。", width, 10
    )
    assert [line for line in lines if line[0] in "；，。"] == []


def test_a_marker_is_centred_on_the_pixel_that_holds_its_place():
    place = np.array([[30.3, 60.6]])
    image = painted(lambda pen: pen.marks(place, Marker("o", 6, "black")), is_quick=True)
    darkness = 255 - image[..., 0]
    centre = [np.average(index, weights=darkness) for index in np.indices(darkness.shape)]
    assert centre[::-1] == pytest.approx(np.floor(place[0] * 96 / 72), abs=0.05)


@pytest.mark.parametrize("upright", [False, True])
def test_remembered_text_lands_where_fresh_text_does(upright):
    def paint(pen):
        pen.text(75, 75, "Jy 1,5 π", 10, "black", align=0.5, upright=upright)

    extents = []
    for is_quick in (True, False):
        inked = np.argwhere(painted(paint, is_quick=is_quick)[..., 0] < 160)
        extents.append([*inked.min(axis=0), *inked.mean(axis=0), *inked.max(axis=0)])
    assert extents[0] == pytest.approx(extents[1], abs=1.5)


def test_text_is_cut_only_when_it_does_not_fit():
    assert elided("Iris-setosa", 8, 100) == "Iris-setosa"
    cut = elided("Iris-setosa " * 50, 8, 100)
    assert cut.endswith("…")
    assert 80 < text_width(cut, 8) <= 100


def test_ticks_keep_the_digits_that_tell_them_apart():
    assert [tick.label for tick in ticks(-0.25, 0.35, 0.2)] == ["−0.2", "0", "0.2"]
    assert [tick.label for tick in ticks(1e6, 1e6 + 0.6, 0.5)] == ["1,000,000", "1,000,000.5"]
    assert [tick.label for tick in ticks(9e-7, 1.6e-6, 5e-7)] == ["1e−6", "1.5e−6"]
    assert nearest_multiple(0.29, 0.1) == 0.3


def test_long_tick_labels_thin_out():
    assert len(spaced_ticks(1e6, 1e6 + 1, 200, 8, 0.1)) < len(spaced_ticks(0, 1, 200, 8, 0.1))


def test_runs_of_numbers_are_shortened():
    assert listed([1, 2, 5, 6, 7, 9]) == "1, 2, 5–7, 9"


def test_the_labels_of_close_points_do_not_cover_one_another():
    labels = [Label(40 + 8 * step, 75, 3.5, str(10 + step)) for step in range(8)]
    boxes = [each.box for each in placed(labels, Room(BOX), 8)]
    assert len(boxes) > 4
    for index, first in enumerate(boxes):
        for second in boxes[:index]:
            apart = first.left >= second.right - 0.5 or second.left >= first.right - 0.5
            assert apart or first.bottom >= second.top - 1 or second.bottom >= first.top - 1


@pytest.mark.parametrize("look", [LIGHT.class_points(1, 9000), LIGHT.ring(9000, inside=True)])
def test_a_dense_crowd_is_stamped_exactly_as_a_sparse_one_is(look, monkeypatch):
    places = np.random.default_rng(0).normal(75, 25, (3000, 2))

    def stamped(dense):
        monkeypatch.setattr("kernelstudio.figures.drawing.stamps.DENSE", dense)
        return painted(lambda pen: pen.marks(places, Marker.of(look), is_crowd=True), is_quick=True)

    assert np.array_equal(stamped(0), stamped(np.inf))


def test_a_chinese_word_stays_with_its_number():
    assert wrapped("支持向量的间隔 0.104", 85, 10) == ["支持向量的间", "隔 0.104"]
