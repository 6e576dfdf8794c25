"""A canvas keeps two layers from frame to frame, and must never show one that is out of date."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.colors import to_rgb

from kernelstudio.gui.canvases.lifted_canvas import LiftedCanvas
from kernelstudio.gui.canvases.original_canvas import OriginalCanvas
from kernelstudio.gui.canvases.support_canvas import SupportCanvas
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Camera, Limits, Study, ViewOptions


@pytest.fixture
def canvases(qtbot, bench, synchronous):
    made = [kind(bench) for kind in (OriginalCanvas, LiftedCanvas, SupportCanvas)]
    for canvas in made:
        qtbot.addWidget(canvas)
        canvas.resize(500, 320)
        canvas.show()
    return made


def moons(model, space, count=60):
    dataset = PresetChoice("moons", {"count": count}).dataset()
    return Study(dataset, Settings(model, space), ViewOptions(Limits(-2, 2, -2, 2)))


def pixels(canvas):
    canvas.prepare()
    return np.array(canvas.buffer_rgba())


@pytest.mark.parametrize(
    ("model", "space", "count"),
    [("soft", "linear", 12), ("soft", "polynomial", 60), ("hard", "gaussian", 60)],
)
def test_each_frame_of_a_gesture_equals_the_picture_drawn_afresh(
    bench, solved, canvases, model, space, count
):
    def move(x1, x2):
        bench.edit("Move", bench.study.with_dataset(bench.study.dataset.moved([0], [(x1, x2)])))

    def change(**values):
        settings = bench.study.settings
        changed = replace(settings, values={**settings.values, **values})
        bench.edit("Move", bench.study.with_settings(changed))

    def look(**options):
        bench.set_view(replace(bench.study.view, **options))

    bench.reset(moons(model, space, count))
    solved(bench)
    bench.select([0])
    bench.begin_gesture("Move")
    steps = [
        *(lambda x2=x2: move(0.2, x2) for x2 in (1.5, 1.45, 0.4, 0.0, -0.4, -1.5)),
        *(lambda C=C: change(C=C) for C in (0.9, 0.901, 30)),
        lambda: look(camera=Camera(30, 10)),
        lambda: look(limits=Limits(-1, 3, -2, 2)),
        lambda: look(hides_answer=True),
        lambda: look(hides_answer=False),
        bench.end_gesture,
    ]
    for step in steps:
        step()
        for canvas in canvases:  # the edit is drawn before its answer comes
            canvas.prepare()
        solved(bench)
        for canvas in canvases:
            for _ in range(3):  # by the last time, the points that stay still are an imprint
                canvas.refresh()
                kept = pixels(canvas)
            canvas.draw_idle()
            assert np.array_equal(kept, pixels(canvas))


def test_a_pan_shows_no_region_where_none_has_been_worked_out(bench, solved, canvases):
    canvas = canvases[0]
    bench.reset(moons("soft", "gaussian"))
    solved(bench)
    box, style = canvas.view.box, canvas.view.style

    def colours_at_the_right():
        x, y = canvas.view.to_pixels(np.array([box.right - 5, box.centre[1]])).astype(int)
        return tuple(pixels(canvas)[-y, x, :3] / 255)

    assert colours_at_the_right() in [to_rgb(style.class_region(index)) for index in (0, 1)]
    bench.set_view(replace(bench.study.view, limits=Limits(3, 7, -2, 2)))
    assert colours_at_the_right() == to_rgb(style.paper)
