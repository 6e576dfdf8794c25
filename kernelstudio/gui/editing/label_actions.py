"""The Edit menu's entries for labels and notes."""

from PySide6.QtWidgets import QMenu

from kernelstudio.gui.annotations.labels_dialog import LabelsDialog
from kernelstudio.gui.canvases.original_canvas import OriginalCanvas
from kernelstudio.gui.widgets.actions import action
from kernelstudio.i18n import tr


def labels_menu(canvas: OriginalCanvas, parent: QMenu) -> QMenu:
    def edit_labels() -> None:
        canvas.end_gesture()
        LabelsDialog(canvas.bench, canvas)

    menu = QMenu(tr("Labels and notes"), parent)
    entries = (
        (tr("Title and labels") + "…", edit_labels, "L"),
        (tr("Add a note") + "…", lambda: canvas.notes.add(canvas.place_in_hand()), "C"),
        (tr("Select the next note"), canvas.notes.choose_next, "Shift+C"),
    )
    menu.addActions([action(menu, text, slot, keys=keys) for text, slot, keys in entries])
    return menu
