"""Follows the manual's three walk-throughs in the real window, in the current language.

`remake.py` takes their screenshots, and a test compares the pages with what the window shows.
Each walk-through calls `look(name, *widgets)` after a step. That call must wait until the window
is still. `name` is the name of the step's screenshot, or is empty if the step has none.
"""

from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QFileDialog, QMenu, QMessageBox

from kernelstudio.gui.annotations.labels_dialog import LabelsDialog
from kernelstudio.gui.export.export_dialog import ExportDialog
from kernelstudio.gui.files.import_dialog import ImportDialog
from kernelstudio.i18n import tr

Look = Callable[..., None]


def choose(window, *path: str) -> None:
    """Chooses a menu entry. The path has the English messages, as the source code writes them."""
    menu = window.menuBar()
    for label in path:
        if isinstance(menu, QMenu):
            menu.aboutToShow.emit()
        text = tr(label).removesuffix("…")
        (entry,) = (each for each in menu.actions() if each.text().removesuffix("…") == text)
        menu = entry.menu()
    entry.trigger()


def pick(box: QComboBox, key: str) -> None:
    box.setCurrentIndex([box.itemData(row) for row in range(box.count())].index(key))
    box.activated.emit(box.currentIndex())


def answering(path: Path):
    """A context in which every file dialog is answered with this path."""

    def answer(*_):
        return str(path), ""

    return patch.multiple(QFileDialog, getOpenFileName=answer, getSaveFileName=answer)


def when_asked(window, kind: type[QDialog], reply: Callable) -> None:
    """Calls `reply` with the next dialog of this kind that makes the window wait."""

    def check() -> None:
        if isinstance(dialog := QApplication.activeModalWidget(), kind):
            timer.stop()
            reply(dialog)

    timer = QTimer(window, interval=50, timeout=check)
    timer.start()


def do_not_save(question: QMessageBox) -> None:
    next(each for each in question.buttons() if each.text() == tr("&Don't save")).click()


def explore_xor(window, look: Look, folder: Path) -> None:
    views, space = window.views, window.kernel_panel.space
    choose(window, "E&xamples", "Lifting XOR")
    look("")
    pick(space, "linear")
    pick(window.kernel_panel.model, "hard")
    look("xor-linear", window.sidebar, views.panes["original"])
    pick(space, "squared-difference")
    look("xor-lift", views)
    choose(window, "&View", "Lifted space", "See the plane from the side")
    look("xor-edge", views.panes["lifted"])
    choose(window, "&View", "Lifted space", "See the plane from the side")
    pick(space, "gaussian")
    look("xor-gaussian", views)


def make_a_figure(window, look: Look, folder: Path) -> None:
    choose(window, "E&xamples", "The widest margin")
    look("")
    for layer in ("Weight vector w", "Margin width"):
        choose(window, "&View", "Layers", "Geometry of the margin", layer)
    look("figure-layers", window.views.panes["original"])
    choose(window, "&Edit", "Labels and notes", "Title and labels")
    labels = window.findChild(LabelsDialog)
    labels.title.setText(tr("The widest margin"))
    look("")
    labels.accept()
    choose(window, "&File", "Export figure…")
    dialog = window.findChild(ExportDialog)
    for name in ("lifted", "support"):
        dialog.form.views[name].click()
    pick(dialog.form.preset, "One column")
    pick(dialog.form.kind, "pdf")
    look("figure-dialog", dialog)
    with answering(folder / "margin.pdf"):
        dialog.save_button.click()
        look("")
        when_asked(window, QMessageBox, do_not_save)
        choose(window, "&File", "&Open…")
    look("")


def judge_a_table(window, look: Look, folder: Path) -> None:
    def check_the_columns(dialog: ImportDialog) -> None:
        look("table-import", dialog)
        dialog.import_button.click()

    choose(window, "E&xamples", "Multiclass and unbalanced data", "Iris")
    look("")
    with answering(folder / "iris.csv"):
        choose(window, "&File", "Other e&xports", "Export &points as CSV…")
        look("")
        choose(window, "&File", "&New")
        when_asked(window, ImportDialog, check_the_columns)
        choose(window, "&File", "&Import data and choose columns…")
    look("table-scores", window.views, window.dock)
    tabs = window.dock.pane
    tabs.setCurrentIndex(1)
    look("")
    tabs.page.best.click()
    look("table-search", window.dock)
    tabs.setCurrentIndex(0)
    look("")
    tabs.setCurrentIndex(3)
    look("")


WALKTHROUGHS = {
    "explore-xor.md": explore_xor,
    "make-a-figure.md": make_a_figure,
    "judge-a-table.md": judge_a_table,
}
