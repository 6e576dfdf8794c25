"""Loads the fonts that the names in the study need."""

from PySide6.QtCore import QTimer

from kernelstudio.figures.setup.fonts import load_fallbacks, missing_font_note, names_in
from kernelstudio.gui.state.workbench import Workbench


def follow_names(bench: Workbench) -> None:
    """Loads fonts for the study's names, now and whenever the names change.

    Call it before any view connects, so that the fonts are there when a name is measured.
    """
    noted = ""
    loaded: object = None

    def load() -> None:
        nonlocal noted, loaded
        dataset, annotations = bench.study.dataset, bench.study.annotations
        words = annotations.title, [note.text for note in annotations.notes]
        names = (
            dataset.class_names,
            dataset.feature_names,
            dataset.row_names,
            words,
            bench.study.slice.types,
        )
        if names == loaded:
            return
        loaded = names
        note = missing_font_note(load_fallbacks(names_in(bench.study)))
        if note and note != noted:
            # Later, or the notice of the edit itself would replace it.
            QTimer.singleShot(0, bench, lambda: bench.noticed.emit(note))
        noted = note

    bench.study_changed.connect(load)
    load()
