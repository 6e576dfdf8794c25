import io

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor

from kernelstudio.figures.theme import GREYSCALE
from kernelstudio.figures.tools.accuracy_map import percent
from kernelstudio.gui.shell.appearance import appearance
from kernelstudio.gui.tools.overfitting.tool import OverfittingTool
from kernelstudio.learning.analysis.accuracy_map import Validator
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key
PATIENCE = 60_000


@pytest.fixture
def opened(qtbot, bench, solved):
    tools = []  # qtbot holds its widgets only weakly

    def show(tab, settings=None, preset="moons", **values):
        values = {"count": 30, "noise": 0.3} | values if preset == "moons" else values
        bench.reset(Study.of_preset(PresetChoice(preset, values), settings))
        tools.append(tool := OverfittingTool(bench))
        qtbot.addWidget(tool)
        tool.resize(400, 600)
        tool.tabs.setCurrentIndex(tab)
        tool.show()
        solved(bench)
        return tool

    yield show


def change(bench, **values):
    bench.edit("change", bench.study.with_settings(bench.study.settings.with_values(**values)))


def move(bench, place):
    bench.edit("move", bench.study.with_dataset(bench.study.dataset.moved([0], [place])))


def complete(qtbot, page):
    qtbot.waitUntil(lambda: page.accuracy_map.is_complete, timeout=PATIENCE)
    return page.accuracy_map


def table(qtbot, page):
    def is_ready():
        return page.bench.live.is_current and "…" not in page.canvas.view.caption()

    qtbot.waitUntil(is_ready, timeout=PATIENCE)
    return {name: tuple(values) for name, *values in page.canvas.view.rows()}


def spot(canvas, cell):
    x, y = canvas.view.to_pixels(np.array(canvas.view.box_of(cell).centre))
    return QPoint(round(x), round(canvas.height() - y))


def exported(painter):
    figure, svg = Figure((5, 5)), io.StringIO()
    painter(figure, GREYSCALE)
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(svg, format="svg")
    return svg.getvalue()


def test_a_pinned_solution_stays_while_the_live_one_changes(qtbot, opened, bench, achieved):
    page = opened(0, Settings(values={"gamma": 50, "C": 100})).comparison
    qtbot.mouseClick(page.pin, LEFT)
    change(bench, gamma=0.5)
    rows = table(qtbot, page)
    assert achieved == ["solution-pinned"] and rows["γ"] == ("50", "0.5")
    scenes = page.pinned, bench.live.scene
    for column, (scene, line) in enumerate(zip(scenes, page.canvas.view.boundaries, strict=True)):
        fit, held_out = scene.classifier, Validator(bench.study.dataset)
        assert np.abs(fit.function(line.vertices)).max() < 0.02 and len(line.vertices) > 50
        assert rows["Support vectors"][column] == str(len(fit.support_vectors))
        assert rows["Right in training"][column] == f"{100 - len(fit.mistakes) / 0.3:.0f}%"
        accuracy = held_out.accuracy(scene.study.settings)
        assert rows["Right held out"][column] == f"{100 * accuracy:.0f}%"


def test_a_pin_survives_a_change_of_theme_and_can_be_restored_or_dropped(qtbot, opened, bench):
    page = opened(0).comparison
    before = bench.study
    qtbot.mouseClick(page.pin, LEFT)
    assert not page.restore.isEnabled()
    move(bench, (0, 0))
    appearance.set_theme("dark")
    assert table(qtbot, page)["C"] == ("1", "1") and "as they were then" in page.note.text()
    qtbot.mouseClick(page.restore, LEFT)
    assert bench.study == before
    qtbot.mouseClick(page.unpin, LEFT)
    assert table(qtbot, page)["C"] == ("", "1")
    assert not len(page.canvas.view.boundaries.pinned.vertices)


@pytest.mark.parametrize("way", ["reset", "load"])
def test_a_pin_and_a_stop_go_with_their_study(qtbot, opened, bench, way):
    tool = opened(0)
    qtbot.mouseClick(tool.comparison.pin, LEFT)
    tool.show_tab(1)
    qtbot.mouseClick(tool.validation.stop, LEFT)
    other = Study.of_preset(PresetChoice("circles", {"count": 20}), Settings(space="linear"))
    bench.reset(other) if way == "reset" else bench.load("Load", other)
    complete(qtbot, tool.validation)
    tool.show_tab(0)
    assert table(qtbot, tool.comparison)["C"] == ("", "1")
    assert not len(tool.comparison.canvas.view.boundaries.pinned.vertices)


def test_the_current_c_among_bars_claims_no_accuracy(qtbot, opened, bench):
    page = opened(1, Settings(space="linear"), "outlier").validation
    cell = (0, complete(qtbot, page).grid.penalties.index(1))
    image, view = page.canvas.grab().toImage(), page.canvas.view
    x, accent = spot(page.canvas, cell).x(), QColor(view.style.accent)
    for share in (0.05, 0.3, 0.6, 0.85):
        _, y = view.to_pixels(np.array([0, view.box.bottom + share * view.box.height]))
        assert accent in [image.pixelColor(x + n, round(image.height() - y)) for n in (-1, 0, 1)]
    assert ">current C<" in exported(page.painter())
    bench.edit("hard", bench.study.with_model("hard"))
    assert "current" not in exported(page.painter())


def test_there_is_nothing_to_pin_without_a_boundary(qtbot, opened):
    page = opened(0, Settings("hard", "linear"), "xor").comparison
    assert table(qtbot, page)["Right in training"] == ("", "–")
    assert not page.pin.isEnabled() and "no boundary" in page.note.text()


def test_a_click_picks_a_cells_values_as_one_undo_step(qtbot, opened, bench, achieved):
    page = opened(1, Settings("hard")).validation
    filling, before = complete(qtbot, page), bench.study
    qtbot.mouseClick(page.canvas, LEFT, pos=spot(page.canvas, (9, 1)))
    settings = bench.study.settings
    assert (settings.model, settings.C, settings.values["gamma"]) == ("soft", 0.03, 300)
    right = round(30 * Validator(bench.study.dataset).accuracy(settings))
    assert page.reading.text() == f"C = 0.03, γ = 300: {right} of 30 right"
    assert achieved == ["cell-picked"] and page.accuracy_map is filling
    bench.history.undo()
    assert bench.study == before


def test_the_arrows_and_enter_pick_a_cell_and_the_button_picks_the_best(
    qtbot, opened, bench, achieved
):
    page = opened(1).validation
    filling = complete(qtbot, page)
    for key in (Key.Key_Right, Key.Key_Right, *[Key.Key_Down] * 9, Key.Key_Return):
        qtbot.keyClick(page.canvas, key)
    assert (bench.study.settings.C, bench.study.settings.values["gamma"]) == (10, 0.01)
    qtbot.mouseClick(page.best, LEFT)
    assert Validator(bench.study.dataset).accuracy(bench.study.settings) == max(filling.filled)
    assert achieved[-1] == "best-picked"


def test_the_map_starts_again_for_other_points_or_folds_but_not_for_c_or_gamma(
    qtbot, opened, bench
):
    page = opened(1, Settings(space="polynomial")).validation
    first = complete(qtbot, page)
    change(bench, C=7, gamma=0.2)
    assert page.accuracy_map is first
    for restart in (
        lambda: change(bench, degree=3),
        lambda: move(bench, (-1, 0.5)),
        lambda: qtbot.mouseClick(page.shuffle, LEFT),
    ):
        before = page.accuracy_map
        restart()
        assert not page.accuracy_map.filled
        assert complete(qtbot, page).filled != before.filled


def test_nothing_is_worked_out_during_a_drag_or_while_hidden_or_stopped(qtbot, opened, bench):
    tool = opened(1, Settings(space="linear"))
    page, submitted = tool.validation, []
    submit = page.background.submit
    page.background.submit = lambda job: submitted.append(job) or submit(job)
    for place, (hold, release) in enumerate(
        [
            (lambda: bench.begin_gesture("drag"), bench.end_gesture),
            (tool.hide, tool.show),
            (page.stop.click, page.stop.click),
        ]
    ):
        move(bench, (place, 0))
        hold()
        move(bench, (place, 1))
        submitted.clear()
        qtbot.waitUntil(lambda: not page.next_work.is_pending)
        assert not submitted and not page.accuracy_map.filled
        release()
        assert complete(qtbot, page).filled[3] == Validator(bench.study.dataset).accuracy(
            bench.study.settings
        )


def test_a_kernel_without_gamma_gets_one_row_and_a_click_leaves_gamma_alone(qtbot, opened, bench):
    page = opened(1, Settings(space="paraboloid", values={"gamma": 7})).validation
    assert complete(qtbot, page).grid.shape == (1, 10)
    qtbot.mouseClick(page.canvas, LEFT, pos=spot(page.canvas, (0, 9)))
    assert (bench.study.settings.C, bench.study.settings.values["gamma"]) == (1e6, 7)


@pytest.mark.parametrize(
    ("settings", "values", "reason"),
    [
        (None, {"preset": "empty"}, "two points of each class"),
        (None, {"count": 1001}, "up to 1,000 points"),
        (Settings(space="typed-kernel", formula="x1*z2"), {}, "symmetric"),
    ],
)
def test_the_map_says_why_it_cannot_be_made(qtbot, opened, bench, settings, values, reason):
    tool = opened(1, settings, **values)
    canvas = tool.validation.canvas
    qtbot.waitUntil(lambda: reason in canvas.accessibleDescription(), timeout=PATIENCE)
    qtbot.mouseClick(canvas, LEFT)
    qtbot.keyClick(canvas, Key.Key_Return)
    assert not bench.history.count() and not tool.validation.best.isEnabled()
    assert reason.split()[-1] in exported(tool.painter())


def test_each_tab_exports_a_snapshot_with_its_numbers_as_text(qtbot, opened, bench):
    tool = opened(0, Settings(values={"gamma": 12.5}))
    qtbot.mouseClick(tool.comparison.pin, LEFT)
    held_out, _ = table(qtbot, tool.comparison)["Right held out"]
    comparison = tool.painter()
    tool.tabs.setCurrentIndex(1)
    filling, heat_map = complete(qtbot, tool.validation), tool.painter()
    bench.reset(Study())
    assert ">12.5<" in exported(comparison) and f">{held_out}<" in exported(comparison)
    svg = exported(heat_map)
    assert all(f">{percent(accuracy)}<" in svg for accuracy in filling.filled)


def test_only_a_perfect_score_reads_100():
    assert [percent(share) for share in (0.125, 0.145, 0.999, 1)] == ["13", "15", "99", "100"]
