"""In the window, the plane is fitted in the background and holds still during a gesture."""

from dataclasses import replace

import pytest

from kernelstudio.formats.study.study_file import loads
from kernelstudio.gui.export.figure_maker import FigureMaker
from kernelstudio.gui.state.document import Document
from kernelstudio.gui.state.plane_fitter import PlaneFitter
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import FigureOptions, Limits
from tests.learning.analysis.test_plane_fit import WINE, share, study_of


@pytest.fixture
def at_rest(qtbot, bench):
    fitter = PlaneFitter.of(bench)

    def wait():
        qtbot.waitUntil(lambda: bench.live.is_current and not fitter.is_busy, timeout=60_000)
        return bench.live.solved

    bench.reset(study_of(WINE))
    return wait


def test_a_table_gets_the_plane_that_an_export_of_it_gets(bench, at_rest):
    shown = at_rest().study
    assert (
        shown.view.fitted_plane
        == SolvedStudy.of(study_of(WINE)).with_plane().study.view.fitted_plane
    )
    assert shown.slice.is_fitted and shown.limits == Limits.around(shown.places)
    assert not bench.history.count()


def test_the_plane_holds_still_until_the_gesture_ends(bench, at_rest):
    before = at_rest().study.view
    bench.begin_gesture("Drag")
    bench.edit("Drag", bench.study.with_dataset(replace(WINE, points=WINE.points[:, ::-1])))
    assert share(at_rest()) > 0.1 and bench.study.view == before
    bench.end_gesture()
    assert share(at_rest()) <= 0.05


def test_fitting_the_plane_of_a_saved_study_is_no_change_to_save(bench, at_rest, tmp_path):
    document, path = Document(bench), tmp_path / "wine.kstudio"
    document.save(path)
    assert loads(path.read_bytes()).view.fitted_plane is None
    assert at_rest().study.slice.is_fitted and not document.is_modified
    document.close()


def test_a_figure_that_is_asked_for_at_once_waits_for_the_plane(qtbot, bench, at_rest):
    made = []
    FigureMaker(bench, bench).make(FigureOptions(("original",)), lambda _, it: made.append(it))
    qtbot.waitUntil(lambda: bool(made), timeout=60_000)
    assert made[0].slice.is_fitted
