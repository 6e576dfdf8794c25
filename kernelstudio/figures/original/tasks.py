"""Which picture each task gets, and the marks that go on its points."""

from dataclasses import replace

import numpy as np

from kernelstudio.display import Layer
from kernelstudio.figures.original.background import background_of
from kernelstudio.figures.original.classification import ClassesPicture, of_one_machine
from kernelstudio.figures.original.geometry import chosen_machine, geometry_of
from kernelstudio.figures.original.overlap import overlap_of
from kernelstudio.figures.original.picture import Marks, OriginalPicture, Sampler
from kernelstudio.figures.original.regression import ValuesPicture
from kernelstudio.figures.original.task_picture import TaskPicture
from kernelstudio.figures.original.unlabelled import (
    ComponentPicture,
    RegionPicture,
)
from kernelstudio.learning.analysis.agreement import rows_of_pair
from kernelstudio.learning.models.plot import Case
from kernelstudio.learning.tasks import CLASSIFICATION, EMBEDDING, NOVELTY, REGRESSION, Task
from kernelstudio.study import Study

TASK_PICTURES: dict[Task, TaskPicture] = {
    CLASSIFICATION: ClassesPicture(),
    REGRESSION: ValuesPicture(),
    NOVELTY: RegionPicture(),
    EMBEDDING: ComponentPicture(),
}
_PARTS: dict[Layer, tuple[str, ...]] = {
    "regions": ("regions", "ground", "tinted", "ties"),
    "boundary": ("boundary", "borders", "contours"),
    "margins": ("margins", "tube"),
    "slack": ("slack", "residuals"),
}


def picture_of(sampler: Sampler) -> OriginalPicture:
    """Works out the original view's picture, with only the layers that the study shows."""
    study = sampler.study
    return OriginalPicture() if study.view.hides_answer else _shown(_whole(sampler), study)


def _shown(picture: OriginalPicture, study: Study) -> OriginalPicture:
    blank, marks = OriginalPicture(), picture.marks
    parts = [part for layer, own in _PARTS.items() if not study.shows(layer) for part in own]
    if not study.shows("regions") and not study.shows("shading"):
        parts.append("shading")
    if not study.shows("support"):
        marks = Marks(mistakes=marks.mistakes, blamed=marks.blamed)
    if not study.shows("mistakes"):
        marks = Marks(marks.on_margin, marks.inside)
    if not study.shows("mistakes") and not study.shows("hulls"):
        parts.append("overlap")
    return replace(picture, marks=marks, **{part: getattr(blank, part) for part in parts})


def _whole(sampler: Sampler) -> OriginalPicture:
    trained = sampler.trained
    picture = _background(sampler) if trained.fits else OriginalPicture()
    marks = _marks(sampler) if trained.fits else Marks()
    for machine in (trained.machine(sampler.study.view.pair), *trained.machines):
        if (witness := machine.solution.witness) is not None:
            marks = marks._replace(blamed=machine.rows[witness > 0])
            return replace(picture, marks=marks, overlap=overlap_of(sampler, machine))
    return replace(picture, marks=marks, geometry=geometry_of(sampler))


def _background(sampler: Sampler) -> OriginalPicture:
    """Returns a picture of the model's regions and lines, or an empty one if they would mislead."""
    trained, (found, alone) = sampler.trained, background_of(sampler.study, sampler.trained)
    if found.misleads:
        return OriginalPicture(agreement=found)
    if alone:
        rows = rows_of_pair(trained, alone)
        only = rows if len(rows) < len(trained.dataset) else None
        picture = of_one_machine(sampler, alone)
        return replace(picture, agreement=found, shows_one_pair=True, only_rows=only)
    return replace(TASK_PICTURES[trained.settings.task].picture(sampler), agreement=found)


def _marks(sampler: Sampler) -> Marks:
    """Returns the points to mark with rings and crosses.

    The rings are the chosen binary classifier's, or those of all if none is chosen. The crosses are
    the whole model's.
    """
    trained, chosen = sampler.trained, chosen_machine(sampler.study, sampler.trained)
    cases, mistakes = np.zeros(len(trained.dataset), dtype=np.int8), trained.mistakes
    for machine, fit in zip(trained.machines, trained.fits, strict=True):
        if chosen in (None, machine):
            cases[machine.rows] = np.maximum(cases[machine.rows], fit.cases)
    if trained.dataset.is_test is not None:
        mistakes = np.flatnonzero(trained.is_wrong)
    on_margin, inside = (np.flatnonzero(cases == case) for case in (Case.ON_MARGIN, Case.INSIDE))
    return Marks(on_margin, inside, mistakes)
