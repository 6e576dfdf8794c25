"""Names as long as a sentence never make the window, a menu or a dialog wider than the screen."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QDialog, QMenu, QWidget

from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study
from kernelstudio.tools.catalogue import TOOLS

pytestmark = pytest.mark.usefixtures("synchronous")

SCREEN = 1366


def long(name):
    return f"{name}{'W' * 120}"


def named_study(features, classes, settings):
    points = np.random.default_rng(0).normal(size=(24, features)) * np.logspace(0, 3, features)
    dataset = Dataset(
        points,
        np.arange(24) % classes,
        tuple(map(long, range(classes))),
        tuple(map(long, range(features))),
        row_names=tuple(map(long, range(24))),
        is_test=np.arange(24) > 19,
    )
    weights = tuple((name, 2.0) for name in dataset.class_names)
    return Study(dataset, replace(settings, class_weights=weights))


def widest(window):
    """Names the innermost wide widgets, if the window is wider than the screen."""
    QApplication.processEvents()
    if window.minimumSizeHint().width() <= SCREEN:
        return []
    wide = [w for w in window.findChildren(QWidget) if w.minimumSizeHint().width() > SCREEN / 2]
    return [
        getattr(w, "text", w.objectName)()
        for w in wide
        if w.isVisible() and not {*wide} & {*w.findChildren(QWidget)}
    ] or [window]


@pytest.mark.parametrize(
    ("features", "classes", "settings"),
    [
        (2, 2, Settings("hard", "linear")),
        (4, 3, Settings()),
        (4, 2, Settings(space="paraboloid")),
        (3, 2, Settings("svr")),
    ],
)
def test_long_class_feature_and_row_names_fit_in_every_state(
    open_window, solved, features, classes, settings
):
    window = open_window(named_study(features, classes, settings))
    window.explanation.open(True)
    states = [window.views.compare.trigger] * 2 + [lambda: window.present(True)]
    states += [lambda: window.present(False), window.selection.select_all.trigger]
    for change in [*states, *(lambda name=name: window.open_tool(name) for name in TOOLS)]:
        change()
        solved(window.bench)
        assert widest(window) == []
        assert window.sidebar.horizontalScrollBar().maximum() == 0


def test_a_long_file_name_fits_in_the_window_its_menus_and_its_dialogs(
    qtbot, open_window, solved, tmp_path
):
    path = tmp_path / f"{long('file')}.csv"
    rows = (f"{n},{n * n % 7},{n % 5 / 2},{long(n % 2)}\n" for n in range(30))
    path.write_text(",".join(map(long, "abcd")) + "\n" + "".join(rows))
    window = open_window()
    window.files.open_path(path)
    solved(window.bench)
    assert window.bench.study.dataset.class_names == (long(0), long(1))
    assert widest(window) == [] and window.dataset_panel.preset.placeholderText()[:5] == "fileW"
    for menu in window.findChildren(QMenu):
        menu.aboutToShow.emit()
        assert menu.sizeHint().width() <= SCREEN * 0.6, menu.title()
    window.menus.features.trigger()
    window.exporting.export.trigger()
    dialogs = window.findChildren(QDialog)
    assert len(dialogs) == 2
    for dialog in dialogs:
        assert widest(dialog) == []
        dialog.reject()
