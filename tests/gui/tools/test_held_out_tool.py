import io
from dataclasses import replace

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication
from sklearn.datasets import load_digits

from kernelstudio.figures.theme import GREYSCALE
from kernelstudio.formats.study import study_file
from kernelstudio.learning.analysis.cross_validation import cross_validated
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.numerals import percent, short
from kernelstudio.study import Study
from kernelstudio.tools.held_out.point.maths import pixel_columns

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key
PATIENCE = 60_000


@pytest.fixture
def opened(bench, open_tool):
    def show(tab, settings=None, preset="moons", **values):
        values = {"count": 30, "noise": 0.3} | values if preset == "moons" else values
        bench.reset(Study.of_preset(PresetChoice(preset, values), settings))
        return open_tool("held-out", tab)

    return show


def change(bench, **values):
    bench.edit("change", bench.study.with_settings(bench.study.settings.with_values(**values)))


def move(bench, place):
    bench.edit("move", bench.study.with_dataset(bench.study.dataset.moved([0], [place])))


def complete(qtbot, page):
    qtbot.waitUntil(lambda: page.bench.live.is_current and page.is_settled, timeout=PATIENCE)
    assert page.accuracy_map.is_complete
    return page.accuracy_map


def spot(canvas, cell):
    x, y = canvas.view.to_pixels(np.array(canvas.view.box_of(cell).centre))
    return QPoint(round(x), round(canvas.height() - y))


def exported(painter):
    figure, svg = Figure((5, 5)), io.StringIO()
    painter(figure, GREYSCALE)
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(svg, format="svg")
    return svg.getvalue()


def accuracy(study):
    return cross_validated(study.dataset, study.settings).accuracy


def test_the_current_c_among_bars_claims_no_accuracy(qtbot, opened, bench):
    page = opened("map", Settings(space="linear"), "outlier")
    cell = (0, complete(qtbot, page).grid.penalties.index(1))
    image, view = page.canvas.grab().toImage(), page.canvas.view
    x, accent = spot(page.canvas, cell).x(), QColor(view.style.accent)
    for share in (0.05, 0.3, 0.6, 0.85):
        _, y = view.to_pixels(np.array([0, view.box.bottom + share * view.box.height]))
        assert accent in [image.pixelColor(x + n, round(image.height() - y)) for n in (-1, 0, 1)]
    assert ">current C<" in exported(page.painter())
    assert view.frame.y_name == "accuracy (%)"
    bench.edit("hard", bench.study.with_model("hard"))
    assert "current" not in exported(page.painter())


@pytest.mark.parametrize("height", [140, 400])
def test_the_number_above_a_full_bar_has_room(qtbot, opened, height):
    page = opened("map", Settings(space="linear"), "outlier")
    complete(qtbot, page)
    page.canvas.setFixedHeight(height)
    page.canvas.grab()
    view = page.canvas.view
    tallest = view._filled_box(page.accuracy_map.best)
    assert view.box.top - tallest.top >= 1.5 * view.small_type


def test_a_click_picks_a_cells_values_as_one_undo_step(qtbot, opened, bench, achieved):
    page = opened("map", Settings("hard"))
    filling, before = complete(qtbot, page), bench.study
    qtbot.mouseClick(page.canvas, LEFT, pos=spot(page.canvas, (9, 1)))
    settings = bench.study.settings
    assert (settings.model, settings.C, settings.values["gamma"]) == ("soft", 0.03, 300)
    right = round(30 * accuracy(bench.study))
    assert page.reading.text() == f"C = 0.03, γ = 300: {right} of 30 correct"
    assert achieved == ["cell-picked"] and page.accuracy_map is filling
    bench.history.undo()
    assert bench.study == before


def test_the_arrows_and_enter_pick_a_cell_and_the_button_picks_the_best(
    qtbot, opened, bench, achieved
):
    page = opened("map")
    filling = complete(qtbot, page)
    for key in (Key.Key_Right, Key.Key_Right, *[Key.Key_Down] * 9, Key.Key_Return):
        qtbot.keyClick(page.canvas, key)
    assert (bench.study.settings.C, bench.study.settings.values["gamma"]) == (10, 0.01)
    qtbot.mouseClick(page.best, LEFT)
    assert accuracy(bench.study) == max(filling.filled)
    assert achieved[-1] == "best-picked"
    ties = filling.filled.count(max(filling.filled))
    assert ties > 1 and f", {ties} settings share the best result" in page.note.text()


def test_the_map_starts_again_for_other_points_or_folds_but_not_for_c_or_gamma(
    qtbot, opened, bench
):
    page = opened("map", Settings(space="polynomial"))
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
        qtbot.waitUntil(lambda before=before: page.accuracy_map is not before)
        assert complete(qtbot, page).filled != before.filled


def test_nothing_is_worked_out_during_a_drag_or_while_hidden_or_stopped(qtbot, opened, bench):
    page, submitted = opened("map", Settings(space="linear")), []
    submit = page._background.submit
    page._background.submit = lambda job: submitted.append(job) or submit(job)
    for place, (hold, release) in enumerate(
        [
            (lambda: bench.begin_gesture("drag"), bench.end_gesture),
            (page.hide, page.show),
            (page.stop.click, page.stop.click),
        ]
    ):
        move(bench, (place, 0))
        qtbot.waitUntil(page.stop.isEnabled)
        hold()
        move(bench, (place, 1))
        submitted.clear()
        qtbot.waitUntil(lambda: bench.live.is_current and not page._resting.is_pending)
        assert not submitted and not page.accuracy_map.is_complete
        release()
        assert complete(qtbot, page).filled[3] == accuracy(bench.study)


def test_a_kernel_without_gamma_gets_one_row_and_a_click_leaves_gamma_alone(qtbot, opened, bench):
    page = opened("map", Settings(space="paraboloid", values={"gamma": 7}))
    assert complete(qtbot, page).grid.shape == (1, 10)
    qtbot.mouseClick(page.canvas, LEFT, pos=spot(page.canvas, (0, 9)))
    assert (bench.study.settings.C, bench.study.settings.values["gamma"]) == (1e6, 7)


@pytest.mark.parametrize(
    ("settings", "values", "reason"),
    [
        (None, {"preset": "empty"}, "two points of each class"),
        (Settings(space="typed-kernel", formula="x1*z2"), {}, "symmetric"),
    ],
)
def test_the_map_says_why_it_cannot_be_made(qtbot, opened, bench, settings, values, reason):
    tool = opened("map", settings, **values)
    canvas = tool.canvas
    qtbot.waitUntil(lambda: reason in canvas.accessibleDescription(), timeout=PATIENCE)
    qtbot.mouseClick(canvas, LEFT)
    qtbot.keyClick(canvas, Key.Key_Return)
    assert not bench.history.count() and not tool.best.isEnabled()
    assert reason.split()[-1] in exported(tool.exported())


def test_only_a_perfect_score_reads_100():
    assert [percent(share) for share in (0.125, 0.145, 0.999, 1)] == ["13", "15", "99", "100"]


def results(qtbot, page):
    qtbot.waitUntil(lambda: page.bench.live.is_current and page.is_settled, timeout=PATIENCE)
    return page.answer.found


def listed(table):
    cells = table.cells
    return [
        [cells.index(row, column).data().strip() for column in range(cells.columnCount())]
        for row in range(cells.rowCount())
    ]


def test_a_cell_or_a_mistake_selects_its_test_points(qtbot, opened, bench):
    page = opened("results")
    places = [0, 1, 2, 10, 11, 12, 20, 21, 22, 0.5, 10.5, 20.5, 21.5]
    classes = [0, 0, 0, 1, 1, 1, 2, 2, 2, 0, 1, 0, 0]
    dataset = Dataset(
        np.c_[places],
        classes,
        tuple("abc"),
        is_test=np.arange(13) > 8,
        row_names=tuple("ABCDEFGHIJKLM"),
    )
    bench.load("Load", Study(dataset, Settings(space="linear")))
    results(qtbot, page)
    assert (
        page.canvas.view.caption()
        == "50% accuracy (2 of 4)\nMeasured on 4 test points that were not used in training."
    )
    assert listed(page.table) == [["L", "a", "c"], ["M", "a", "c"]]
    qtbot.mouseClick(page.canvas, LEFT, pos=spot(page.canvas, page.canvas.view.turned((0, 2))))
    assert bench.selection.tolist() == [11, 12]
    qtbot.keyClick(page.canvas, Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    copied = QApplication.clipboard().text().splitlines()
    QApplication.clipboard().clear()
    assert copied == ["true class\ta\tb\tc", "a\t1\t0\t2", "b\t0\t1\t0", "c\t0\t0\t0"]
    second = page.table.visualRect(page.table.cells.index(1, 0)).center()
    qtbot.mouseClick(page.table.viewport(), LEFT, pos=second)
    assert bench.selection.tolist() == [12]
    assert all(f">{text}<" in exported(page.painter()) for text in ("33%", "100%", "–"))


def test_a_share_is_held_out_in_one_step_and_none_is_cross_validated(qtbot, opened, bench):
    page = opened("results")
    assert results(qtbot, page).accuracy == accuracy(bench.study)
    assert "Cross-validated on 30 points in 5 folds" in page.canvas.view.caption()
    qtbot.keyClick(page.share, Key.Key_End)
    first = np.flatnonzero(bench.study.dataset.is_test).tolist()
    assert results(qtbot, page).rows.tolist() == first and len(first) == 16
    page.again.trigger()
    assert results(qtbot, page).rows.tolist() != first
    bench.history.undo()
    assert page.share.placeholderText() == "16 test points"
    bench.history.undo()
    assert len(results(qtbot, page).rows) == 30 and page.share.currentIndex() == 0


def test_test_points_follow_a_drag_and_cross_validation_waits_for_its_end(qtbot, opened, bench):
    page = opened("results")
    results(qtbot, page)
    bench.begin_gesture("drag")
    move(bench, (0, 0))
    qtbot.waitUntil(lambda: page.is_stale)
    assert not page.table.isEnabled()
    dataset = replace(bench.study.dataset, is_test=np.arange(30) == 0)
    for point in (1, 29):
        bench.edit("move", bench.study.with_dataset(dataset.moved([0], dataset.points[point])))
        qtbot.waitUntil(lambda: page.answer.found.dataset == bench.study.dataset)
        assert page.answer.found.predicted == bench.live.solved.trained.predicted[point]


def test_other_tasks_list_residuals_or_the_points_outside(qtbot, opened, bench):
    page = opened("results", Settings("svr"))
    found = results(qtbot, page)
    assert listed(page.table)[0][0] == str(np.abs(found.residuals).argmax() + 1)
    assert page.canvas.view.caption().startswith("RMS error")
    bench.edit("model", bench.study.with_model("one-class"))
    outside = results(qtbot, page).outliers
    assert f"outliers ({len(outside)} of 30)" in exported(page.painter())
    assert page.table.cells.keys.tolist() == outside.tolist()
    bench.edit("model", bench.study.with_model("pca"))
    qtbot.waitUntil(lambda: "makes no predictions" in page.notice.text.text())


def test_the_best_of_the_compared_kernels_can_be_taken(qtbot, opened, bench, achieved):
    page = opened("map", Settings(space="linear"), "circles", count=20)
    qtbot.keyClick(page.compare, Key.Key_Space)
    qtbot.waitUntil(lambda: "kernels-compared" in achieved, timeout=PATIENCE)
    assert [row[1] == "20 of 20 correct" for row in listed(page.kernels)] == [
        False,
        True,
        True,
        True,
    ]
    assert page.accuracy_map.grid.base.space == "gaussian" != bench.study.settings.space
    qtbot.mouseClick(page.best, LEFT)
    assert bench.study.settings.space == "gaussian" and accuracy(bench.study) == 1
    assert all(f">{percent(s)}<" in exported(page.painter()) for s in set(page.accuracy_map.filled))


def test_use_best_takes_the_settings_that_are_shown_as_best(qtbot, opened, bench, settle):
    page = opened("map", Settings(space="linear"), "circles", count=20)
    page.compare.click()
    settle(page)
    for row, space in enumerate(page.maps):
        page.kernels.selectRow(row)
        shown, best = page.reading.text(), page.accuracy_map
        qtbot.mouseClick(page.best, LEFT)
        settings = bench.study.settings
        assert settings.space == space and shown.startswith(f"Best at C = {short(settings.C)}")
        assert shown.endswith(f": {round(20 * accuracy(bench.study))} of 20 correct")
        assert best.grid.values(best.best).items() <= settings.values.items()
        settle(page)


def noise():
    points = np.random.default_rng(0).normal(size=(40, 3))
    return Study.of_table(Dataset(points, np.arange(40) % 2), Settings())


def type_values(qtbot, page, penalties, widths):
    page.own.setChecked(True)
    for box, text in ((page.form.penalties, penalties), (page.form.widths, widths)):
        box.clear()
        qtbot.keyClicks(box, text)
        qtbot.keyClick(box, Key.Key_Return)


def test_a_score_that_won_a_search_is_never_called_cross_validated(qtbot, bench, open_tool):
    bench.reset(noise())
    page = open_tool("held-out", "map")
    type_values(qtbot, page, "0.1, 1, 100", "0.1 1 10")
    filling = complete(qtbot, page)
    qtbot.mouseClick(page.best, LEFT)
    (search,) = bench.study.searches
    assert search.count == 9 and search.estimate < max(filling.filled)
    bench.reset(study_file.loads(study_file.dumps(bench.study)))
    page = open_tool("held-out", "results")
    assert results(qtbot, page).accuracy == max(filling.filled)
    assert page.canvas.view.caption() == (
        f"Expect {short(100 * search.estimate)}% accuracy on new points\n"
        "This estimate is corrected for choosing the best of 9 settings."
    )
    assert "Cross-validated" not in exported(page.painter())
    qtbot.keyClick(page.share, Key.Key_End)  # these test points were in the search
    results(qtbot, page)
    assert "not a fair test" in page.canvas.view.caption()


def test_test_points_can_choose_among_the_users_own_values_of_sigma(qtbot, opened, bench):
    page = opened("map")
    dataset = replace(bench.study.dataset, is_test=np.arange(30) % 3 == 0)
    bench.edit("test", bench.study.with_dataset(dataset))
    qtbot.waitUntil(page.validate.isVisible)
    page.validate.setChecked(True)
    qtbot.keyClick(page.form.width_name, Key.Key_Down)
    type_values(qtbot, page, "1, 10", "0.5, 2")
    assert complete(qtbot, page).grid.gammas == (0.125, 2)
    assert "σ = " in page.reading.text() and page.reading.text().endswith("of 10 correct")
    qtbot.mouseClick(page.best, LEFT)
    assert bench.study.searches[-1].used_test_rows
    type_values(qtbot, page, "1, ten", "1")
    assert "must be a number" in page.form.problem.text()


def test_a_click_goes_back_to_settings_that_were_tried_and_counts_as_a_search(qtbot, opened, bench):
    page = opened("results")
    first = results(qtbot, page)
    change(bench, gamma=50)
    results(qtbot, page)
    page.roc.setChecked(True)
    assert f"previous settings: area {first.auc:.3f}" in exported(page.painter())
    page.listed.setCurrentIndex(1)
    rows = listed(page.tried)
    assert [row[0].split(",")[0] for row in rows] == ["γ = 50", "γ = 1"]
    assert rows[1][1] == f"{short(100 * first.accuracy)}%"
    second = page.tried.visualRect(page.tried.cells.index(1, 0)).center()
    qtbot.mouseClick(page.tried.viewport(), LEFT, pos=second)
    assert bench.study.settings.values["gamma"] == 1 and bench.study.searches[-1].count == 2
    move(bench, (0, 0))
    results(qtbot, page)
    assert len(listed(page.tried)) == 1


def test_a_cell_lists_its_points_and_puts_its_pair_in_focus(qtbot, bench, open_tool):
    bench.reset(Study.of_preset(PresetChoice("iris"), Settings(values={"gamma": 0.01})))
    page = open_tool("held-out", "results")
    found = results(qtbot, page)
    qtbot.mouseClick(page.canvas, LEFT, pos=spot(page.canvas, page.canvas.view.turned((2, 1))))
    results(qtbot, page)
    expected = found.rows[(found.truth == 2) & (found.predicted == 1)].tolist()
    assert page.table.cells.keys.tolist() == expected != [] and bench.study.view.pair == (1, 2)
    bench.select([])
    assert page.table.cells.keys.tolist() == found.mistakes.tolist()


def test_a_selected_digit_shows_as_an_image_and_its_bars_add_up_to_f(
    qtbot, bench, open_tool, settle
):
    pixels, digits = load_digits(n_class=3, return_X_y=True)
    dataset = Dataset(pixels[:90], digits[:90], tuple("012"))
    bench.reset(Study.of_table(dataset, Settings(values={"gamma": 0.001})))
    page = open_tool("held-out", "point")
    assert "Select a point" in page.refusal
    bench.select([4])
    settle(page)
    *terms, total = page.canvas.view.shown
    assert sum(bar.value for bar in terms) == pytest.approx(total.value)
    assert total.value in [pytest.approx(f) for f in bench.live.solved.trained.own_decision[:, 4]]
    assert (page.images.figure.axes[0].images[0].get_array() == pixels[4].reshape(8, 8)).all()
    second = page.answer.pulls.rows[1]
    qtbot.mouseClick(page.canvas, LEFT, pos=spot(page.canvas, page.canvas.view.turned((1, 0))))
    assert bench.selection.tolist() == [second]


@pytest.mark.parametrize("smoothing", [0, 1])
def test_a_square_number_of_columns_is_not_enough_to_make_an_image(smoothing):
    columns = np.random.default_rng(0).normal(size=(200, 64))
    dataset = Dataset(columns.cumsum(axis=1) if smoothing else columns, np.arange(200) % 2)
    assert pixel_columns(dataset, Settings().task) is None


def test_features_are_ranked_by_shuffling_and_a_linear_model_names_its_weights(
    qtbot, bench, open_tool, settle
):
    points = np.random.default_rng(0).normal(size=(60, 3))
    dataset = Dataset(points, points[:, 1] < 0, feature_names=("age", "dose", "height"))
    bench.reset(Study.of_table(dataset, Settings(space="linear")))
    page = open_tool("held-out", "features")
    first, second, _ = page.canvas.view.shown
    assert first.label == "dose" and first.value > 0.3 > 0.1 > second.value
    qtbot.keyClick(page.measure, Key.Key_Down)
    settle(page)
    weights = {bar.label: bar.value for bar in page.canvas.view.shown}
    assert weights == dict(zip(dataset.feature_names, bench.live.solved.fit.w, strict=True))
