"""The pictures of models that need no target: a one-class region, and a component's contours."""

import numpy as np

from kernelstudio.figures.contours.decision_grid import Outline
from kernelstudio.figures.original.colour_scale import value_scale
from kernelstudio.figures.original.fineness import hides_a_region
from kernelstudio.figures.original.picture import (
    OriginalPicture,
    Sampler,
    disagreeing,
    shaded,
    shaded_by_f,
)


def picture_of_region(sampler: Sampler) -> OriginalPicture:
    (machine,), (fit,), study = sampler.trained.machines, sampler.trained.fits, sampler.study
    f = sampler.on_slice(fit.function)
    grid = sampler.grid(fit, f)
    region = grid.band(-grid.noise - np.finfo(float).tiny, np.inf)  # f = 0 is an inlier
    # A support vector lies on the boundary, and may be drawn on either side of it.
    decision = np.where(fit.coefficients * (fit.slack == 0), 0.0, fit.decision)
    places, shading = study.places[machine.rows], shaded_by_f(sampler, grid, fit, None)
    return OriginalPicture(
        {} if shading else {None: region},
        {} if shading else {None: region.vertices},
        shading,
        boundary=grid.curve(0),
        disagreeing=disagreeing(sampler, [f]),
        is_too_fine=study.slice.is_whole and hides_a_region(sampler, grid, places, decision),
        has_gaps=grid.has_gaps,
    )


def picture_of_component(sampler: Sampler) -> OriginalPicture:
    (fit,) = sampler.trained.fits
    index = min(sampler.study.view.component, len(fit.functions) - 1)
    grid, column = sampler.grid(fit, sampler.on_slice(fit.functions[index])), fit.columns()[index]
    scale = value_scale(column.label, column.values, "signed")
    if (np.abs(grid.values) <= grid.noise).all():
        return OriginalPicture(has_plateau=True)
    contours = {}
    for sign in (1, -1):
        curves = [grid.curve(level) for level in scale.edges if sign * level > 0]
        contours[sign] = Outline(*(np.concatenate(parts) for parts in zip(*curves, strict=True)))
    return OriginalPicture(
        shading=shaded(grid, scale),
        boundary=grid.curve(0),
        contours=contours,
        has_gaps=grid.has_gaps,
    )
