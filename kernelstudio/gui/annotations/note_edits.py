"""Functions that add, move and delete a study's notes."""

from dataclasses import replace
from typing import Literal, NamedTuple

from kernelstudio.display import Callout
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.study import Limits, Study


class Handle(NamedTuple):
    """The part of a note that the user drags: its text, or the tip of its arrow."""

    number: int
    part: Literal["place", "tip"] = "place"


def with_note(study: Study, number: int, note: Callout | None) -> Study:
    """Returns the study with note `number` replaced.

    A `note` of None deletes that note. The number after the last note adds a new one.
    """
    notes = list(study.annotations.notes)
    notes[number : number + 1] = [note] if note else []
    return replace(study, annotations=replace(study.annotations, notes=tuple(notes)))


def with_handle_at(study: Study, handle: Handle, point: tuple[float, float]) -> Study:
    note = study.annotations.notes[handle.number]
    moved = note._replace(tip=point) if handle.part == "tip" else note._replace(place=point)
    return with_note(study, handle.number, moved)


def keep_in_figure(bench: Workbench, point: tuple[float, float]) -> None:
    """Widens the view's limits to include `point`, so that an exported figure shows it too.

    The window shows more than the limits, but an export of another shape may not. The limits widen
    about their centre, so nothing moves on screen.
    """
    study, (x, y) = bench.study, point
    left, right, bottom, top = study.limits
    across, up = max(left - x, x - right, 0), max(bottom - y, y - top, 0)
    if study.has_equal_scales and (across or up):
        limits = Limits(left - across, right + across, bottom - up, top + up)
        view = replace(study.view, limits=limits)
        keeps_scales = replace(study, view=view).has_equal_scales
        bench.set_view(view if keeps_scales else replace(view, equal_scales=True))
