"""The frames of each animation, and the files that they make."""

import gc
import subprocess
import tracemalloc
from dataclasses import replace
from functools import partial
from shutil import which

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence
from pypdf import PdfReader
from pytest import approx
from sklearn.svm import SVC

import kernelstudio as ks
from kernelstudio.cli import main
from kernelstudio.commands.animations import animation_of, steps_up_to, values_between
from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.commands.figure_choices import with_figure
from kernelstudio.commands.motion import motion_of, view_for
from kernelstudio.commands.publish import export_figure
from kernelstudio.commands.publish_animation import export_animation
from kernelstudio.errors import InputError
from kernelstudio.figures.drawing.pen import Pen
from kernelstudio.figures.export import reel
from kernelstudio.formats.opening import open_source
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import PARAMETERS, Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

MOONS = Study.of_preset(PresetChoice("moons", {"count": 40, "noise": 0.3}), Settings())
XOR = EXAMPLES["lifting-xor"].study()


def planned(study, animate, frames, **figure):
    study = with_figure(study, **{"view": view_for(animate), **figure})
    return SolvedStudy.of(study), motion_of(study, animate, frames)


class Notes:
    """A recorder that keeps the result of calling `note` on each frame's page."""

    def __init__(self, note):
        self.note, self.takes = note, 0

    def prepare(self, animation, can_turn):
        return [reel.Shot(index) for index in range(animation.count)]

    def sample(self, figure):
        pass

    def begin(self):
        self.frames, self.takes = {}, self.takes + 1

    def add(self, figure, shot, words):
        self.frames[shot.frame] = words, self.note(self.reel._sheet)

    def finish(self):
        pass


def noted(note, study, animate, frames, **figure):
    """Returns each frame's words, and its note."""
    notes = Notes(note)
    notes.reel = reel.Reel(partial(animation_of, *planned(study, animate, frames, **figure)), notes)
    notes.reel.record()
    assert list(notes.frames) == list(range(len(notes.frames)))
    return zip(*notes.frames.values(), strict=True)


def test_each_frame_of_a_sweep_is_the_solution_at_the_value_that_it_states():
    words, fits = noted(
        lambda it: it.views[0].solved.fit, MOONS, "gamma=0.1:30", 7, view="original"
    )
    assert (len(words), words[0], words[-1]) == (7, "γ = 0.1", "γ = 30")
    points, labels = MOONS.dataset.points, MOONS.dataset.labels
    for stated, fit in zip(words, fits, strict=True):
        model = SVC(C=MOONS.settings.C, gamma=float(stated[4:]), tol=1e-9).fit(points, labels)
        assert fit.decision == approx(model.decision_function(points), abs=1e-4)


@pytest.mark.parametrize("animate", ["gamma=0.02:50", "C=0.05:500"])
def test_axes_and_colours_hold_still_and_hold_every_frame(animate, monkeypatch):
    monkeypatch.setattr(reel, "SAMPLES", 1)  # so that later frames need more room than it shows

    def scales(sheet):
        original, lifted, support = sheet.views
        geometry = lifted.viewport.geometry
        assert np.abs(geometry.points).max() <= 1
        assert support.box.holds(support._placed(support._data)).all()
        boxes = original.backdrop(), support.backdrop(), geometry.box, lifted.viewport.cell.bounds
        return *boxes, original._picture.shading.scale, [key.text for key in sheet.keys]

    _, (first, *others) = noted(scales, MOONS, animate, 5, view="all", show="shading")
    assert others == [first] * 4


def test_margins_and_rings_look_the_same_however_many_support_vectors_a_frame_has(monkeypatch):
    looks = []
    monkeypatch.setattr(Pen, "stroke", lambda pen, vertices, ink, codes=None: looks.append(ink))
    monkeypatch.setattr(Pen, "marks", lambda pen, places, marker, **_: looks.append(marker))

    def drawn(sheet):
        looks.clear()
        sheet.figure.draw_without_rendering()
        return len(sheet.views[0].solved.fit.support_vectors), set(looks)

    study = Study.of_preset(PresetChoice("moons", {"count": 120}), Settings())
    _, ((few, first), (many, last)) = noted(
        drawn, study, "C=100:0.1", 2, view="original", hide="slack"
    )
    assert few < 40 < many and first == last


def test_the_perceptrons_steps_are_those_of_li_hangs_example():
    study = EXAMPLES["li-hang-3"].study()
    study = study.with_settings(replace(study.settings, model="perceptron"))
    words, lines = noted(lambda it: it.views[0].sketch.strokes[-1].outline, study, "steps", 48)
    assert len(words) == 8 and "converged after 7 updates" in words[-1]
    for update, (w, b) in {1: (3, 1), 5: (3, -1), 7: (1, -3)}.items():
        places = lines[update].vertices
        assert w * places.sum(axis=1) + b == approx(0, abs=1e-6)
    assert len(lines[7].vertices)


def test_smos_steps_end_at_the_exact_answer_and_obey_the_layers():
    words, sketches = noted(
        lambda it: it.views[0].sketch, MOONS, "steps", 4, hide="regions,margins"
    )
    assert len(words) == 4 and words[1].startswith("After step")
    assert words[-1].startswith("At the exact solution")
    assert all(not each.regions and len(each.strokes) == 1 for each in sketches)


def test_a_turn_goes_once_round_and_the_lift_obeys_the_layers():
    words, cameras = noted(lambda it: it.views[0].viewport.camera, XOR, "turn", 4)
    assert words == ("Rotated by 0°", "Rotated by 90°", "Rotated by 180°", "Rotated by 270°")
    assert np.diff([camera.azimuth for camera in cameras]).tolist() == [-90] * 3
    words, shapes = noted(lambda it: it.views[0].viewport.geometry, XOR, "lift", 4, hide="sheet")
    assert len(set(words)) == 4 and not any(each.shows_sheet for each in shapes)
    assert np.ptp(shapes[0].points[:, 2]) == 0 < np.ptp(shapes[2].points[:, 2])


@given(st.integers(0, 20_000), st.integers(2, 600))
def test_steps_run_from_the_start_to_the_end_in_the_frames_that_there_are(last, count):
    steps = steps_up_to(last, count)
    assert (steps[0], steps[-1], len(steps)) == (0, last, min(count, last + 1))
    assert steps == sorted(set(steps))


def test_a_sweeps_values_are_round_distinct_and_spaced_as_on_the_slider():
    assert values_between(
        PARAMETERS["gamma"],
        100,
        0.1,
        4,
    ) == [100, 10, 1, 0.1]
    assert values_between(PARAMETERS["degree"], 1, 4, 48) == [1, 2, 3, 4]
    close = values_between(PARAMETERS["C"], 1, 1.01, 48)
    assert close == sorted(set(close)) and all(value == round(value, 6) for value in close)


def test_a_gifs_frames_are_the_figures_own_pictures(tmp_path):
    solved, motion = planned(MOONS, "gamma=0.1:10", 3, view="original", size="one-column")
    export_animation(solved, motion, tmp_path / "a.gif")
    export_animation(solved, motion, tmp_path / "a.pdf")
    export_figure(solved, tmp_path / "a.png")
    with Image.open(tmp_path / "a.gif") as gif, Image.open(tmp_path / "a.png") as still:
        assert gif.size == still.size
        frames = [
            (each.convert("RGB"), each.info["duration"]) for each in ImageSequence.Iterator(gif)
        ]
    assert [duration for _, duration in frames] == [1000, 1000, 1500]
    pages = PdfReader(tmp_path / "a.pdf", strict=True).pages
    assert [float(side) * 2.54 / 72 for side in pages[2].mediabox[2:]] == approx([8.5, 9], abs=0.01)
    assert len(pages) == 3 and "0.1" in pages[0].extract_text()
    if not which("pdftoppm"):
        pytest.skip("Poppler is not installed")
    subprocess.run(["pdftoppm", "-r", "50", "a.pdf", "page"], cwd=tmp_path, check=True)
    printed = [Image.open(tmp_path / f"page-{number}.ppm") for number in (1, 2, 3)]
    for index, (frame, _) in enumerate(frames):
        small = np.array(frame.resize(printed[0].size), dtype=int)
        assert np.argmin([np.abs(small - each).mean() for each in printed]) == index
        assert frame.getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize("name", ["a.gif", "a.pdf", "a.html"])
def test_an_animation_carries_its_study_only_where_that_is_safe(name, tmp_path):
    path, keywords = tmp_path / name, {"animate": {"C": (1, 10)}, "frames": 2, "size": "6x6"}
    words = "export --preset xor --view original --size 6x6 --animate C=1:10 --frames 2 -o"
    assert main([*words.split(), str(path)]) == 0
    assert len(open_source(path).dataset) == 4
    result = ks.Study(MOONS.dataset.points, MOONS.dataset.labels).solve()
    result.export(path, "original", **keywords)
    with pytest.raises(InputError, match="no study inside"):
        open_source(path)
    result.export(path, "original", embed_study=True, **keywords)
    assert np.array_equal(open_source(path).dataset.points, MOONS.dataset.points)


@pytest.mark.parametrize("name", ["a.gif", "a.pdf", "a.html"])
def test_memory_does_not_grow_by_a_picture_for_each_frame(name, tmp_path):
    def peak(frames):
        plan = planned(MOONS, "C=1:2", frames, view="original", size="one-column")
        gc.collect()
        tracemalloc.start()
        export_animation(*plan, tmp_path / name, embed_study=False)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most - 3 * (tmp_path / name).stat().st_size  # a file is copied as it is finished

    few = peak(reel.SAMPLES)
    assert (
        peak(reel.SAMPLES + 8) - few < 3 * 669 * 709
    )  # which is a byte for each pixel of three frames


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--animate spin", "as in gamma=0.1:10"),
        ("--animate gamma=1", "as in gamma=0.1:10"),
        ("--animate gamma=1:x", "as in gamma=0.1:10"),
        ("--animate kernel=1:2", "as in gamma=0.1:10"),
        ("--animate gamma=1:1", "must be different"),
        ("--animate gamma=-1:1", "must be a number from"),
        ("--animate degree=1:3", "do not use"),
        ("--animate turn --frames 1", "from 2 to 600"),
        ("--animate turn --view support", "lifted space"),
        ("--animate turn --vary C=1,2", "grid"),
        ("--animate steps --hide answer", "would show the answer"),
        ("--animate steps --view all", "that view alone"),
        ("--animate steps --model logistic", "choose an SVM"),
        ("--animate steps --preset iris", "two features"),
        ("--animate lift --preset iris", "one or two features"),
        ("--animate lift -o a.png", ".gif, .pdf or .html"),
        ("--frames 3", "choose an animation"),
    ],
)
def test_a_wrong_animation_is_refused_with_its_cause(words, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(f"export --preset moons -o a.gif {words}".split()) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.glob("a.*"))
