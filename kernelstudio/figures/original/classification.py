"""The picture of a classifier: two regions, or the regions that binary classifiers vote for."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from kernelstudio.figures.contours.decision_grid import (
    DRAFT,
    NOTHING,
    PRINT,
    DecisionGrid,
    cost_per_node,
    noise_in,
)
from kernelstudio.figures.contours.winners import winners
from kernelstudio.figures.original.colour_scale import probability_scale
from kernelstudio.figures.original.fineness import hides_a_region, hides_a_winner
from kernelstudio.figures.original.geometry import chosen_machine
from kernelstudio.figures.original.picture import (
    Ground,
    OriginalPicture,
    Sampler,
    Shading,
    shaded,
    shaded_by_f,
)
from kernelstudio.figures.original.slack import slack_of
from kernelstudio.figures.original.task_picture import TaskPicture
from kernelstudio.i18n import sentences, tr, tr_noop
from kernelstudio.learning.models.fit import Fit
from kernelstudio.learning.training import Machine
from kernelstudio.solved_study import SolvedStudy

# Counting one binary classifier's vote at a node takes as long as this many kernel values.
COST_OF_A_VOTE = 8.0

_DECISIONS = np.linspace(-10, 10, 2001)


class ClassesPicture(TaskPicture):
    has_boundary = True
    parts: ClassVar = {
        "boundary": tr_noop("decision boundary"),
        "margin": tr_noop("margin lines"),
        "on_margin": "",
        "inside": "",
        "slack": tr_noop("slack"),
        "mistake": "",
        "blame": "",
        "common": tr_noop("in both convex hulls"),
    }

    def picture(self, sampler: Sampler) -> OriginalPicture:
        first, *others = sampler.trained.machines
        return _of_several(sampler) if others else of_one_machine(sampler, first)

    def reading(self, solved: SolvedStudy, picture: OriginalPicture) -> str:
        study, fit, solution = solved.study, solved.fit, solved.solution
        if not (fit and solution and solved.trained and study.shows("boundary")):
            return ""
        if len(solved.trained.machines) > 1 and picture.machine:
            names = {"positive": fit.dataset.class_name(1), "negative": fit.dataset.class_name(-1)}
            return tr("The bold boundary is for {positive} vs {negative}.").format(**names)
        if len(solved.trained.machines) > 1:
            if solved.trained.machines[0].pair.negative is None:
                return tr(
                    "Each region shows the class whose binary classifier has the largest f(x)."
                )
            return tr(
                "Each pair of classes has its own classifier, which votes for one of the two. The"
                " colour shows the class with the most votes, and stripes mark a tie."
            )
        if picture.geometry and "equations" in picture.geometry.layers:
            return ""
        if not fit.levels:
            return tr("The decision boundary is where f(x) = 0. This model has no margin.")
        if not study.shows("margins"):
            return tr("The decision boundary is where f(x) = 0.")
        reading = tr(
            "The decision boundary is where f(x) = 0, and the margin lines are where f(x) = ±1."
        )
        if solution.margin and not solution.kernel.is_linear:
            return sentences(reading, tr("The margin is measured in feature space."))
        if solution.margin and study.settings.standardise and not picture.geometry:
            return sentences(reading, tr("The margin is measured in standardised units."))
        return reading

    def on_a_flat_fit(self, fit: Fit, picture: OriginalPicture) -> str:
        if not fit.is_flat:
            return ""
        if abs(fit.b) <= noise_in(fit):
            note = tr(
                "w = 0 and b = 0, so there is no boundary. Every point is a tie, and is"
                " predicted as class {name}."
            )
            return note.format(name=fit.dataset.class_name(-1))
        return tr(
            "w = 0, so there is no boundary. Every point is predicted as class {name}."
        ).format(name=fit.dataset.class_name(fit.b))


def of_one_machine(sampler: Sampler, machine: Machine) -> OriginalPicture:
    fit, study = sampler.trained.fits[sampler.trained.machines.index(machine)], sampler.study
    f = sampler.on_slice(fit.function)
    grid, sides = sampler.grid(fit, f), {1: machine.pair.positive, -1: machine.pair.negative}
    shading = shaded_by_f(sampler, grid, fit, machine.pair) or _probabilities(machine, fit, grid)
    has_plateau = grid.plateau(0) is not None
    picture = OriginalPicture(shading=shading)
    if not shading:
        # On screen, the negative region needs no outline if the two regions leave nothing blank.
        is_tiled = not (has_plateau or grid.has_gaps or sampler.detail is PRINT)
        picture = OriginalPicture(
            {sides[label]: grid.region(label) for label in ((1,) if is_tiled else sides)},
            {index: grid.nodes_in(label) for label, index in sides.items()},
            ground=Ground(sides[-1], grid.window) if is_tiled else None,
        )
    if fit.is_flat:
        return picture
    places = study.places.take(machine.rows, axis=0)
    is_checked = study.slice.shows_all_features and not sampler.is_sketch
    return replace(
        _with_lines(picture, sampler, machine, fit, grid),
        is_too_fine=is_checked and hides_a_region(sampler, grid, places, fit.decision),
        has_plateau=has_plateau,
        has_gaps=grid.has_gaps,
    )


def _of_several(sampler: Sampler) -> OriginalPicture:
    trained, study = sampler.trained, sampler.study
    functions = [sampler.on_slice(fit.function) for fit in trained.fits]
    cost = sum(cost_per_node(f) + COST_OF_A_VOTE for f in functions)
    grids = [sampler.grid(fit, f, cost) for fit, f in zip(trained.fits, functions, strict=True)]
    regions, borders, ties = winners(grids, trained.scores)
    picture = OriginalPicture(
        regions,
        {index: region.vertices for index, region in regions.items()},
        ties=ties,
        borders=borders,
        has_gaps=any(grid.has_gaps for grid in grids),
    )
    if study.slice.shows_all_features and sampler.detail is not DRAFT:
        picture = replace(picture, is_too_fine=hides_a_winner(sampler, grids))
    if machine := chosen_machine(study, trained):
        index = trained.machines.index(machine)
        if not trained.fits[index].is_flat:
            if shading := shaded_by_f(sampler, grids[index], trained.fits[index], machine.pair):
                picture = replace(picture, regions={}, tinted={}, ties=NOTHING, shading=shading)
            return _with_lines(picture, sampler, machine, trained.fits[index], grids[index])
    return picture


def _with_lines(
    picture: OriginalPicture, sampler: Sampler, machine: Machine, fit: Fit, grid: DecisionGrid
) -> OriginalPicture:
    """Returns the picture with one binary classifier's boundary, margin lines and slack added."""
    margins = {machine.pair[int(level > 0)]: grid.margin(level) for level in fit.levels[::-1]}
    picture = replace(
        picture,
        boundary=grid.curve(0),
        margins=margins,
        machine=machine,
        grid=grid,
        sampler=sampler,
    )
    return replace(picture, slack=slack_of(picture))


def _probabilities(machine: Machine, fit: Fit, grid: DecisionGrid) -> Shading | None:
    if (probabilities := fit.probability(_DECISIONS)) is None:
        return None
    scale = probability_scale(f"P({fit.dataset.class_name(1)})", machine.pair)
    return shaded(grid, scale, np.interp(scale.edges, probabilities, _DECISIONS))
