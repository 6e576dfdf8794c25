"""Offers to restore the work that was autosaved before a crash."""

from collections.abc import Iterator

from PySide6.QtCore import QDateTime
from PySide6.QtWidgets import QWidget

from kernelstudio.errors import InputError
from kernelstudio.gui.state.autosave import Autosave, AutosaveOrigin
from kernelstudio.gui.widgets.prompts import Role, ask, tell
from kernelstudio.i18n import tr, trn
from kernelstudio.study import Study

Work = tuple[Autosave, Study, AutosaveOrigin]

_OFFERED = 8  # windows at a time; the rest wait for the next start


def work_to_restore(window: QWidget) -> list[Work]:
    """Asks about autosaved work, and returns the work that the user wants restored.

    Work that the user neither restores nor discards is offered again at the next start.
    """
    found = list(_readable(window, Autosave.abandoned()[:_OFFERED]))
    if not found:
        return []
    answer = ask(
        window,
        tr("Kernel Studio closed before this work was saved. Do you want to restore it?"),
        "\n".join(map(_described, found)),
        [
            (tr("&Restore"), Role.AcceptRole),
            (tr("&Discard"), Role.DestructiveRole),
            (tr("Ask &next time"), Role.RejectRole),
        ],
    )
    if answer == Role.AcceptRole:
        return found
    for autosave, _, _ in found:
        if answer == Role.DestructiveRole:
            autosave.discard()
        else:
            autosave.release()
    return []


def _readable(window: QWidget, autosaves: list[Autosave]) -> Iterator[Work]:
    for autosave in autosaves:
        try:
            yield autosave, *autosave.read()
        except InputError as cause:
            detail = tr("{cause} The file is kept as {path}.")
            kept = autosave.set_aside()
            text = tr("Some unsaved work cannot be restored.")
            tell(window, text, detail.format(cause=cause, path=kept))


def _described(work: Work) -> str:
    autosave, study, origin = work
    count, when = len(study.dataset), QDateTime.fromSecsSinceEpoch(int(autosave.written_at))
    line = trn("{name}: {count:,} point, {time}", "{name}: {count:,} points, {time}", count)
    time = when.toString("yyyy-MM-dd HH:mm")
    return line.format(name=origin.name or tr("Untitled"), count=count, time=time)
