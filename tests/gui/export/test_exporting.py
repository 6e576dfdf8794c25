import threading
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget
from pytest import approx

from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.errors import InputError
from kernelstudio.figures.contours.decision_grid import DecisionGrid
from kernelstudio.formats.opening import open_source
from kernelstudio.formats.study.embedding import embedded_study
from kernelstudio.gui.export.exporting import Exporting
from kernelstudio.gui.state.document import Document
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import VIEW_NAMES, Source

LONG = 60_000


@pytest.fixture
def exporting(qtbot, bench):
    bench.reset(EXAMPLES["li-hang-3"].study())
    window, document = QWidget(), Document(bench)
    qtbot.addWidget(window)
    yield Exporting(document, window)
    document.close()
    QApplication.clipboard().clear()


@pytest.fixture
def save(qtbot, monkeypatch):
    def save(dialog, path):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        with qtbot.waitSignal(dialog.accepted, timeout=LONG):
            qtbot.mouseClick(dialog.save_button, Qt.MouseButton.LeftButton)
        return path

    return save


def type_into(qtbot, box, text):
    box.selectAll()
    qtbot.keyClicks(box, text)


def preview(qtbot, dialog):
    qtbot.waitUntil(lambda: not dialog.preview.is_stale, timeout=LONG)
    return dialog.preview.image


def test_the_file_has_the_options_chosen_and_the_study_keeps_them(
    qtbot, exporting, bench, save, tmp_path
):
    dialog = exporting.export_views(VIEW_NAMES)
    form = dialog.form
    for switch in (form.views["lifted"], form.legend):
        qtbot.keyClick(switch, Qt.Key.Key_Space)
    qtbot.keyClick(form.unit, Qt.Key.Key_Down)
    for box, text in ((form.width_box, "6.5"), (form.height_box, "3"), (form.dpi, "100")):
        type_into(qtbot, box, text)
    preview(qtbot, dialog)
    assert dialog.message.text() == "650 × 300 pixels"
    path = save(dialog, tmp_path / "f.png")
    options = bench.study.view.figure
    assert Image.open(path).size == (650, 300)
    assert (options.views, options.unit, options.legend) == (("original", "support"), "in", False)
    assert open_source(path).view.figure == options
    assert not bench.history.canUndo()


def test_the_preview_follows_a_preset_and_is_worked_out_off_the_window_s_thread(
    qtbot, exporting, monkeypatch
):
    threads, trace = set(), DecisionGrid.of

    def watched(*arguments, **keywords):
        threads.add(threading.current_thread())
        return trace(*arguments, **keywords)

    monkeypatch.setattr(DecisionGrid, "of", watched)
    dialog = exporting.export_views(["original"])
    preview(qtbot, dialog)
    qtbot.keyClick(dialog.form.preset, "1")
    image = preview(qtbot, dialog)
    assert image.width() / image.height() == approx(16 / 9, rel=0.01)
    assert threads
    assert threading.main_thread() not in threads


def test_an_absurd_size_is_explained_and_cannot_be_saved(qtbot, exporting, bench):
    before = bench.study
    dialog = exporting.export_views(VIEW_NAMES)
    type_into(qtbot, dialog.form.width_box, "5000")
    assert "too large" in dialog.message.text()
    assert not dialog.save_button.isEnabled()
    type_into(qtbot, dialog.form.width_box, "150")
    type_into(qtbot, dialog.form.dpi, "2400")
    assert "choose SVG or PDF" in dialog.message.text()
    qtbot.keyClick(dialog.form.kind, Qt.Key.Key_End)
    assert (dialog.save_button.isEnabled(), dialog.copy_button.isEnabled()) == (True, False)
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    assert bench.study == before


def test_a_file_that_cannot_be_written_leaves_the_dialog_ready_for_another_try(
    qtbot, exporting, save, tmp_path, monkeypatch
):
    dialog = exporting.export_views(["support"])
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (f"{tmp_path}/no/f.png", ""))
    qtbot.mouseClick(dialog.save_button, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: "Cannot write" in dialog.message.text(), timeout=LONG)
    assert save(dialog, tmp_path / "f.png").exists()


def test_a_copy_waits_for_the_newest_study_and_is_light_under_the_dark_theme(
    qtbot, exporting, bench, solved, monkeypatch
):
    solved(bench)
    appearance.set_theme("dark")
    released, solve = threading.Event(), SolvedStudy.of
    monkeypatch.setattr(SolvedStudy, "of", lambda *given: released.wait() and solve(*given))
    bench.load("Open", EXAMPLES["li-hang-5"].study())
    exporting.copy.trigger()
    released.set()
    clipboard = QApplication.clipboard()
    qtbot.waitUntil(lambda: not clipboard.image().isNull(), timeout=LONG)
    assert clipboard.image().pixelColor(0, 0).name() == "#ffffff"
    study = embedded_study(clipboard.mimeData().data("image/png").data())
    assert study.multipliers == approx((0.5, 0, 2, 0, 2.5))


def test_a_tool_s_figure_exports_without_changing_the_main_figure_s_size(
    qtbot, exporting, bench, save, tmp_path
):
    def painter(figure, style):
        figure.add_axes((0, 0, 1, 1), facecolor=style.colour(1))

    before = bench.study.view.figure
    dialog = exporting.export_painter(painter, "tool")
    type_into(qtbot, dialog.form.width_box, "10.16")
    type_into(qtbot, dialog.form.dpi, "50")
    path = save(dialog, tmp_path / "f.png")
    pixels = np.asarray(Image.open(path))
    assert (pixels.shape[1], pixels[50, 50].tolist()) == (200, [0x00, 0x72, 0xB2, 0xFF])
    assert open_source(path).dataset == bench.study.dataset
    assert bench.study.view.figure == replace(before, dpi=50)


def test_a_dpi_of_0_cannot_be_saved_in_any_format(qtbot, exporting):
    dialog = exporting.export_views(VIEW_NAMES)
    qtbot.keyClick(dialog.form.kind, Qt.Key.Key_End)
    type_into(qtbot, dialog.form.dpi, "0")
    assert "The DPI must be" in dialog.message.text() and not dialog.save_button.isEnabled()
    type_into(qtbot, dialog.form.dpi, "72")
    assert dialog.save_button.isEnabled() and dialog.form.options.dpi == 72


@pytest.fixture(params=["imported rows", "hidden answer"])
def private(request, exporting, bench):
    study = bench.study
    if request.param == "imported rows":
        bench.reset(replace(study, source=Source(True, "staff.csv")))
    else:
        bench.set_view(replace(study.view, hides_answer=True))


def test_a_private_study_goes_into_a_figure_only_with_a_tick_each_time(
    qtbot, exporting, private, save, tmp_path
):
    dialog = exporting.export_views(["original"])
    qtbot.keyClick(dialog.form.embed, Qt.Key.Key_Space)
    assert open_source(save(dialog, tmp_path / "asked.png")).source.name == ""
    for opener in (
        lambda: exporting.export_views(["original"]),
        lambda: exporting.export_painter(lambda figure, style: None, "tool"),
    ):
        with pytest.raises(InputError, match="no study inside"):
            open_source(save(opener(), tmp_path / "plain.png"))


def test_a_copy_never_carries_a_private_study(qtbot, exporting, private):
    exporting.copy_views(["original"])
    clipboard = QApplication.clipboard()
    qtbot.waitUntil(lambda: not clipboard.image().isNull(), timeout=LONG)
    with pytest.raises(InputError, match="no study inside"):
        embedded_study(clipboard.mimeData().data("image/png").data())


def test_the_caption_is_copied_as_text_even_while_the_figure_has_none(qtbot, exporting):
    dialog, clipboard = exporting.export_views(["original"]), QApplication.clipboard()
    qtbot.keyClick(dialog.form.caption, Qt.Key.Key_Space)
    assert not dialog.form.options.caption
    qtbot.mouseClick(dialog.caption_button, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: bool(clipboard.text()), timeout=LONG)
    assert clipboard.text().startswith("Hard-margin SVM with the linear kernel. Separated")
    dialog.reject()
