"""A picture is the same whether or not other threads draw at the same time."""

import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pytest
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from kernelstudio.commands import publish
from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.figures.drawing import pen
from kernelstudio.figures.export.printout import finished, printout_of
from kernelstudio.figures.original.view import OriginalView
from kernelstudio.figures.setup import rc_params
from kernelstudio.figures.setup.fonts import font_families
from kernelstudio.figures.theme import LIGHT
from kernelstudio.gui.panels.formula_label import formula_outline
from kernelstudio.gui.widgets.figure_image import image_of
from kernelstudio.learning.progress import unwatched
from kernelstudio.solved_study import SolvedStudy

TEX = r"\varphi(x) = (x_1,\ x_2,\ \sum_i \lambda_i (x_1 - x_2)^2)"


@pytest.fixture
def solved_xor():
    font_families()  # as in the app, our fonts stay registered
    return SolvedStudy.of(EXAMPLES["lifting-xor"].study())


def words():
    figure = Figure((3, 1))
    figure.text(0.05, 0.6, "The margin 间隔", family=font_families())
    figure.text(0.05, 0.2, f"${TEX}$", math_fontfamily="stix")
    return image_of(figure)


def live_view(solved):
    pen._lettering.cache_clear()
    figure = Figure((4, 4), dpi=96)
    view = OriginalView(figure, LIGHT)
    view.place(Bbox.unit())
    view.show(solved, view.recipe()(solved, unwatched))
    return image_of(figure)


def exported(solved, kind):
    options = replace(solved.study.view.figure, dpi=100)
    figure = finished(printout_of(solved, options))
    return publish.encoded(figure, kind, options, solved.study, embed_study=False)


def test_the_settings_of_an_export_do_not_reach_another_thread(solved_xor):
    usual = words()
    with rc_params.defaults(rc_params.UNHINTED), ThreadPoolExecutor(1) as pool:
        assert words() != usual
        assert pool.submit(words).result() == usual


def test_pictures_drawn_at_the_same_time_equal_those_drawn_alone(solved_xor):
    outline, view = partial(formula_outline.__wrapped__, TEX), partial(live_view, solved_xor)
    exports = [partial(exported, solved_xor, kind) for kind in ("png", "pdf")]
    alone = {job: job() for job in (words, outline, view, *exports)}
    jobs = [job for export in exports for job in (export, *[words, outline, outline, view] * 5)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(2e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(lambda job: job(), jobs))
    finally:
        sys.setswitchinterval(interval)
    assert [job for job, made in zip(jobs, together, strict=True) if made != alone[job]] == []
