"""What `export --json` prints: the plane that is drawn, and whether its regions fit the points."""

from typing import Any

from kernelstudio.figures.original.background import background_of
from kernelstudio.figures.original.regression import hidden_target
from kernelstudio.learning.progress import unwatched
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.variations import PanelSolver, panels_of


def plane_report(solved: SolvedStudy) -> dict[str, Any]:
    """Returns the report for a study that already has its plane.

    A grid gets the numbers of its worst panel, and those of each panel.
    """
    study, plane = solved.study, solved.study.slice
    report = _painted(solved)
    if study.view.vary:
        changes = panels_of(study.settings, study.view.vary)
        panels = [_painted(PanelSolver(each)(solved, unwatched)) for each in changes]
        counts = (each["disagreeing"] for each in panels if each["disagreeing"] is not None)
        report = {
            "regions": all(each["regions"] for each in panels),
            "disagreeing": max(counts, default=None),
            "panels": panels,
        }
    flat = {"origin": plane.origin.tolist(), "axes": plane.axes.tolist()}
    inputs = list(plane.preparation.input_names)
    return report | {"inputs": inputs, "plane": flat if plane.is_flat else None}


def _painted(solved: SolvedStudy) -> dict[str, Any]:
    study, trained, views = solved.study, solved.trained, solved.study.view.figure.views
    if not (trained and trained.fits):
        return {"regions": False, "disagreeing": None}
    found = background_of(study, trained).agreement
    is_drawn = "original" in views or bool(study.view.vary and len(views) > 1)
    is_a_curve = study.settings.task.has_target and hidden_target(study) is None
    is_wanted = study.shows("regions") or study.shows("shading")
    is_painted = is_drawn and is_wanted and not is_a_curve and not found.misleads
    return {"regions": is_painted, "disagreeing": found.disagreeing}
