"""The pictures of models that need no target: a one-class region, and a component's contours."""

from typing import ClassVar

import numpy as np

from kernelstudio.figures.contours.decision_grid import Outline
from kernelstudio.figures.original.colour_scale import value_scale
from kernelstudio.figures.original.fineness import hides_a_region
from kernelstudio.figures.original.picture import (
    OriginalPicture,
    Sampler,
    shaded,
    shaded_by_f,
)
from kernelstudio.figures.original.task_picture import TaskPicture
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.models.fit import Fit
from kernelstudio.solved_study import SolvedStudy


class RegionPicture(TaskPicture):
    has_boundary = True
    parts: ClassVar = {
        "inliers": tr_noop("region of inliers"),
        "on_margin": "",
        "inside": "",
        "mistake": "",
    }

    def picture(self, sampler: Sampler) -> OriginalPicture:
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
            is_too_fine=study.slice.shows_all_features
            and hides_a_region(sampler, grid, places, decision),
            has_gaps=grid.has_gaps,
        )

    def reading(self, solved: SolvedStudy, picture: OriginalPicture) -> str:
        if not (solved.study.shows("boundary") or picture.regions):
            return ""
        return tr("The shaded region is where f(x) ≥ 0. The points outside it are outliers.")


class ComponentPicture(TaskPicture):
    has_boundary = False

    def picture(self, sampler: Sampler) -> OriginalPicture:
        (fit,) = sampler.trained.fits
        index = min(sampler.study.view.component, len(fit.functions) - 1)
        grid, column = (
            sampler.grid(fit, sampler.on_slice(fit.functions[index])),
            fit.columns()[index],
        )
        values = sampler.extents.covering(column.label, column.values)
        scale = value_scale(column.label, values, "signed")
        if (np.abs(grid.values) <= grid.noise).all():
            return OriginalPicture(has_plateau=True)
        contours = {}
        for sign in (1, -1):
            curves = [grid.curve(level) for level in scale.edges if sign * level > 0]
            contours[sign] = Outline(
                *(np.concatenate(parts) for parts in zip(*curves, strict=True))
            )
        return OriginalPicture(
            shading=shaded(grid, scale),
            boundary=grid.curve(0),
            contours=contours,
            has_gaps=grid.has_gaps,
        )

    def reading(self, solved: SolvedStudy, picture: OriginalPicture) -> str:
        if not (solved.study.shows("boundary") and picture.shading):
            return ""
        text = tr("The colours show the principal component {name}. On the bold line, {name} = 0.")
        return text.format(name=picture.shading.scale.name)

    def on_a_flat_fit(self, fit: Fit, picture: OriginalPicture) -> str:
        return tr("This component is 0 everywhere in this view.") if picture.has_plateau else ""
