"""Times how long each costly edit of a table of 5,000 rows and 1,000 features stalls the window.

A stall is the longest wait of a 1 ms timer. Every edit goes through the window's own control. The
memory that undo keeps afterwards is measured too.
"""

import gc
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.real_window import choose, close, launch, longest_stall, pause, settle
from benchmarks.table import Row, all_under, megabytes
from kernelstudio.gui.canvases.point_edits import moved
from kernelstudio.gui.panels.column_choice import ColumnChoice
from kernelstudio.gui.panels.feature_dialog import FeatureDialog
from kernelstudio.gui.state import background
from kernelstudio.learning.data.slices import SliceChoice

WORK = "longest stall during a costly edit"
ROWS, FEATURES = 5_000, 1_000
DELETIONS = 25
# The window is watched for this long after each edit, as its solve and its autosave begin.
AFTERWARDS_MS = 1500
_OWNER = """
import pathlib, sys
from PySide6.QtGui import QGuiApplication
app = QGuiApplication()
app.clipboard().setText(pathlib.Path(sys.argv[1]).read_text())
print(flush=True)
app.exec()
"""


def _csv() -> str:
    random, text = np.random.default_rng(20), io.StringIO()
    labels = random.integers(2, size=ROWS)
    points = random.normal(size=(ROWS, FEATURES)) + 0.2 * labels[:, None]
    header = ",".join([*(f"f{number}" for number in range(FEATURES)), "label"])
    formats = [*["%.4f"] * FEATURES, "%d"]
    np.savetxt(text, np.column_stack([points, labels]), formats, ",", header=header, comments="")
    return text.getvalue()


def _copy(path: Path, programs: ExitStack) -> None:
    """Puts the file's text on the clipboard, from another program if the platform allows that."""
    if QApplication.platformName() == "offscreen":
        QApplication.clipboard().setText(path.read_text())
        return
    owner = programs.enter_context(Popen([sys.executable, "-c", _OWNER, path], stdout=PIPE))
    programs.callback(owner.terminate)
    owner.stdout.readline()
    pause(100)  # for the news of the clipboard's new owner


def _import_through_dialog(window, path: Path) -> None:
    def accept_once_previewed() -> None:
        if dialog := QApplication.activeModalWidget():
            timer.stop()
            dialog.import_button.click()

    timer = QTimer(interval=500, timeout=accept_once_previewed)
    timer.start()
    with patch.object(window.files, "data_file", return_value=path):
        window.files.import_data.trigger()


def _delete(window) -> None:
    window.bench.select([7])
    window.selection.delete.trigger()


def _untick_a_feature(window) -> None:
    dialog = FeatureDialog(window.bench, window)
    item = dialog.list.item(3)
    item.setCheckState(type(item.checkState()).Unchecked)
    dialog.buttons.accepted.emit()


def _edits(window, folder: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    """Yields each edit with its name. The preparation between two edits is not timed."""
    bench, table, saved = window.bench, folder / "wide.csv", folder / "wide.kstudio"
    table.write_text(_csv())
    with ExitStack() as programs:
        _copy(table, programs)
        yield "paste the table", window.files.paste.trigger
    window.document.mark_clean()
    yield "import it with the dialog's preview", lambda: _import_through_dialog(window, table)
    yield "open it", lambda: window.files.open_path(table)
    yield "standardise", window.kernel_panel.options.standardise.click
    yield "delete a point", lambda: _delete(window)
    yield "untick a feature", lambda: _untick_a_feature(window)
    yield "change the task", lambda: choose(window.kernel_panel.model, "svr")
    yield "change the target", lambda: choose(window.findChild(ColumnChoice).target, 5)
    yield "undo", bench.history.undo
    along_columns = replace(bench.study.view, slice=SliceChoice((0, 1)))
    yield "show two columns", lambda: bench.set_view(along_columns)
    point, place = np.array([4000]), np.array([0.5, 0.5])
    yield (
        "move a point",
        lambda: bench.edit("", lambda s: s.with_dataset(moved(s, point, 4000, place))),
    )
    yield "save the study", lambda: window.document.save(saved)
    yield "open the study", lambda: window.files.open_path(saved)


def _memory_at_rest() -> float:
    """Stops any running solve, so that its matrices do not count, and returns the memory in MB."""
    background.stop_all()
    gc.collect()
    return megabytes("VmRSS")


def rows(quick: bool) -> Iterator[Row]:
    window, stalls = launch(), []
    settle(window)
    pause(500)  # the launch ends by typesetting the panel's formula
    with TemporaryDirectory() as folder:
        for case, edit in _edits(window, Path(folder)):
            before = window.bench.study, window.document.path
            stalls.append(Row(WORK, case, longest_stall(edit, AFTERWARDS_MS), None))
            if window.bench.study is before[0] and window.document.path == before[1]:
                raise RuntimeError(f"nothing came of this edit: {case}")
            yield stalls[-1]
    yield all_under(WORK, f"{ROWS:,} × {FEATURES:,}: {len(stalls)} edits", stalls, 50)

    deletions, before = 10 if quick else DELETIONS, _memory_at_rest()
    for _ in range(deletions):
        _delete(window)
    case = f"{deletions} deletions from {ROWS:,} × {FEATURES:,}"
    yield Row("memory gained by undo", case, _memory_at_rest() - before, None, "MB", ceiling=400)
    close(window)
