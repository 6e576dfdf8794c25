"""The picture of a classifier: one machine's two regions, or the regions that several vote for."""

from dataclasses import replace

import numpy as np

from kernelstudio.figures.contours.decision_grid import DRAFT, NOTHING, DecisionGrid, cost_per_node
from kernelstudio.figures.contours.winners import winners
from kernelstudio.figures.original.colour_scale import probability_scale
from kernelstudio.figures.original.fineness import hides_a_region, hides_a_winner
from kernelstudio.figures.original.geometry import chosen_machine
from kernelstudio.figures.original.picture import (
    OriginalPicture,
    Sampler,
    Shading,
    disagreeing,
    shaded,
    shaded_by_f,
)
from kernelstudio.figures.original.slack import slack_of
from kernelstudio.learning.models.fit import Fit
from kernelstudio.learning.training import Machine

# Counting one machine's vote at a node takes as long as this many kernel values.
COST_OF_A_VOTE = 8.0

_DECISIONS = np.linspace(-10, 10, 2001)


def picture_of_classes(sampler: Sampler) -> OriginalPicture:
    return _of_one(sampler) if len(sampler.trained.machines) == 1 else _of_several(sampler)


def _of_one(sampler: Sampler) -> OriginalPicture:
    (machine,), (fit,), study = sampler.trained.machines, sampler.trained.fits, sampler.study
    f = sampler.on_slice(fit.function)
    grid, sides = sampler.grid(fit, f), {1: machine.pair.positive, -1: machine.pair.negative}
    shading = shaded_by_f(sampler, grid, fit, machine.pair) or _probabilities(machine, fit, grid)
    picture = OriginalPicture(
        {} if shading else {index: grid.region(label) for label, index in sides.items()},
        {} if shading else {index: grid.nodes_in(label) for label, index in sides.items()},
        shading,
        disagreeing=disagreeing(sampler, [f]),
    )
    if fit.is_flat:
        return picture
    places = study.places.take(machine.rows, axis=0)
    is_checked = study.slice.is_whole and not sampler.is_sketch
    return replace(
        _with_lines(picture, sampler, machine, fit, grid),
        is_too_fine=is_checked and hides_a_region(sampler, grid, places, fit.decision),
        has_plateau=grid.plateau(0) is not None,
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
        disagreeing=disagreeing(sampler, functions),
        has_gaps=any(grid.has_gaps for grid in grids),
    )
    if study.slice.is_whole and sampler.detail is not DRAFT:
        picture = replace(picture, is_too_fine=hides_a_winner(sampler, grids))
    if machine := chosen_machine(study, trained):
        index = trained.machines.index(machine)
        if not trained.fits[index].is_flat:
            if shading := shaded_by_f(sampler, grids[index], trained.fits[index], machine.pair):
                picture = replace(
                    picture, regions={}, tinted={}, ties=NOTHING, shading=shading, disagreeing=None
                )
            return _with_lines(picture, sampler, machine, trained.fits[index], grids[index])
    return picture


def _with_lines(
    picture: OriginalPicture, sampler: Sampler, machine: Machine, fit: Fit, grid: DecisionGrid
) -> OriginalPicture:
    """With one machine's boundary, margins and slack."""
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
