"""The picture of a regression: a curve in its tube, or with more features a map of f."""

from typing import ClassVar

import numpy as np
from matplotlib.path import Path

from kernelstudio.figures.contours.decision_grid import Outline
from kernelstudio.figures.original.colour_scale import ColourScale, value_scale
from kernelstudio.figures.original.picture import OriginalPicture, Sampler, Stems, shaded
from kernelstudio.figures.original.task_picture import TaskPicture
from kernelstudio.figures.theme import CROWD
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.kernels.kernels import grid_points
from kernelstudio.learning.models.fit import Fit
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

# A curve is cut off this many window heights away, because the renderer overflows further out.
FARTHEST = 1000.0


def hidden_target(study: Study) -> int | None:
    """Returns the column that a regression predicts, or None if that column is on an axis."""
    target = study.settings.task.target_column(study.dataset)
    return None if target in study.slice.columns else target


def target_scale(study: Study, target: int) -> ColourScale:
    """Returns the colour scale of the target, which the points and the background share."""
    dataset = study.dataset
    return value_scale(dataset.feature_names[target], dataset.points[:, target], "value")


class ValuesPicture(TaskPicture):
    has_boundary = False
    parts: ClassVar = {
        "margin": tr_noop("ε-tube"),
        "on_margin": "",
        "inside": "",
        "residual": tr_noop("residual"),
        "slack": tr_noop("slack"),
    }

    def picture(self, sampler: Sampler) -> OriginalPicture:
        (fit,), target = sampler.trained.fits, hidden_target(sampler.study)
        if target is None:
            return _curve(sampler, fit)
        grid = sampler.grid(fit)
        shading = shaded(grid, target_scale(sampler.study, target))
        return OriginalPicture(shading=shading, has_gaps=grid.has_gaps)

    def reading(self, solved: SolvedStudy, picture: OriginalPicture) -> str:
        study, fit = solved.study, solved.fit
        if hidden_target(study) is not None:
            reading = tr("The background shows f(x). A point's colour shows its target.")
            return reading if picture.shading else ""
        if not study.shows("boundary"):
            return ""
        if fit and any(fit.levels) and study.shows("margins"):
            return tr(
                "The curve is the prediction f(x). The tube extends ε above and below the curve."
            )
        return tr("The curve is the prediction f(x).")


def _curve(sampler: Sampler, fit: Fit) -> OriginalPicture:
    (left, right, bottom, top), places = sampler.window, sampler.study.places
    xs = np.linspace(left, right, round(2 * sampler.size[0] / sampler.detail.spacing) + 2)
    # A narrow kernel has spikes at the points, which evenly spaced samples would miss.
    own = places[:, 0] if len(places) <= CROWD else places[:0, 0]
    xs = np.union1d(xs, own[(own > left) & (own < right)])
    sampler.progress(None)
    with np.errstate(all="ignore"):
        f = sampler.on_slice(fit.function)(grid_points(xs, np.zeros(1)))
    defined = np.flatnonzero(np.isfinite(f))
    runs = [run for run in np.split(defined, np.flatnonzero(np.diff(defined) > 1) + 1) if len(run)]
    reach = FARTHEST * (top - bottom)

    def along(run: Indices, level: float) -> Floats:
        return np.column_stack([xs[run], np.clip(f[run] + level, bottom - reach, top + reach)])

    levels = fit.levels if any(fit.levels) else ()
    edges = [along(run, level) for run in runs for level in levels]
    tubes = [
        np.vstack([low, high[::-1]]) for low, high in zip(edges[::2], edges[1::2], strict=True)
    ]
    predicted, rows = sampler.trained.predicted, sampler.trained.machines[0].rows
    outside = rows[fit.slack > 0]
    nearest_edge = np.sign(places[outside, 1] - predicted[outside]) * max(levels, default=0)
    return OriginalPicture(
        boundary=_joined([along(run, 0) for run in runs]),
        margins={None: _joined(edges)},
        tube=_joined(tubes),
        residuals=_stems(sampler, np.arange(len(places)), predicted),
        slack=_stems(sampler, outside, predicted[outside] + nearest_edge),
        has_gaps=len(defined) < len(xs),
    )


def _joined(curves: list[Floats]) -> Outline:
    codes = [np.where(np.arange(len(curve)), Path.LINETO, Path.MOVETO) for curve in curves]
    vertices = np.vstack([np.empty((0, 2)), *curves])
    return Outline(vertices, np.concatenate([[], *codes]).astype(np.uint8))


def _stems(sampler: Sampler, rows: Indices, heights: Floats) -> Stems | None:
    """Returns vertical lines from these rows to `heights`, or None if there are too many points."""
    places = sampler.study.places
    if not len(rows) or len(places) > CROWD:
        return None
    feet = np.column_stack([places[rows, 0], heights])
    return Stems(rows, feet, feet[sampler.is_beyond_ring(feet - places[rows])])
