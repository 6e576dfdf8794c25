"""The geometry of a straight boundary: w, the margin's width, the equations and the hulls."""

import numpy as np

from kernelstudio.display import GEOMETRY_LAYERS, Layer
from kernelstudio.figures.contours.decision_grid import DRAFT
from kernelstudio.figures.original.overlap import reduced_hull
from kernelstudio.figures.original.picture import Hulls, MarginGeometry, Sampler
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.models.dual_fit import DualFit
from kernelstudio.learning.training import Machine, TrainedModel
from kernelstudio.numerals import short, subscripted
from kernelstudio.study import Study

# How far a drawn hull, or a line by its rounded equation, may be from the truth, in points.
HULL_ERROR, DRAFT_HULL_ERROR, EQUATION_ERROR = 0.05, 0.4, 0.5


def chosen_machine(study: Study, trained: TrainedModel) -> Machine | None:
    """Returns the model's only machine, or the one for the pair that the user chose, or None."""
    machines, pair = trained.machines, study.view.pair
    return next((each for each in machines if len(machines) == 1 or each.pair == pair), None)


def unmet_need(layer: Layer, study: Study, trained: TrainedModel | None) -> str:
    """Returns why the original view cannot draw this layer, or "" if no reason is known."""
    task, plane = study.settings.task, study.slice
    if (
        layer == "shading"
        and task.has_target
        and task.target_column(study.dataset) in plane.columns
    ):
        return tr("the curve already shows f(x)")
    if layer not in (*GEOMETRY_LAYERS, "shading"):
        return ""
    if layer != "shading":
        if not task.needs_classes:
            return tr("only for classification")
        if not study.settings.kernel_kind.is_linear:
            return tr("only for the linear kernel")
        if not plane.shows_all_features or plane.is_line:
            return tr("only with two features")
        if not plane.is_flat:
            return tr("not when an axis is a category")
    if trained is None or not trained.fits:
        return ""
    if (machine := chosen_machine(study, trained)) is None:
        return tr("only when a pair of classes is chosen")
    fit = machine.solution.fit
    if layer in ("hulls", "width") and not (fit and fit.levels):
        return tr("only for a model with a margin")
    return "w = 0" if fit and fit.is_flat and not task.has_target else ""


def geometry_of(sampler: Sampler) -> MarginGeometry | None:
    study, trained = sampler.study, sampler.trained
    layers = frozenset(
        each
        for each in GEOMETRY_LAYERS
        if study.shows(each) and not unmet_need(each, study, trained)
    )
    machine = chosen_machine(study, trained)
    if not (layers and trained.fits and machine):
        return None
    fit = machine.solution.fit
    assert fit is not None and fit.w is not None
    scale, (left, right, bottom, top) = study.slice.units, sampler.window
    gradient, middle = fit.w / scale, np.array([left + right, bottom + top]) / 2
    f = sampler.on_slice(fit.function)
    across = fit.w * scale / (fit.w @ fit.w)
    foot = middle - f(middle[None])[0] * across
    # How much rounding may change f, if the equation is still to match the drawn line.
    error = EQUATION_ERROR * float(np.hypot(*(gradient * sampler.units)))
    reach = np.append(np.abs(np.reshape(sampler.window, (2, 2))).max(axis=1), 1.0)
    terms = np.append(gradient, f(np.zeros((1, 2)))[0])
    # The axes' x is not the x that a standardised model's w multiplies.
    symbols = ("f(x)",) if study.settings.standardise else ("w·x + b", "f(x)")
    return MarginGeometry(
        layers,
        foot,
        np.array([-gradient[1], gradient[0]]),
        across,
        fit.w * scale,
        fit.levels,
        1 / float(np.hypot(*fit.w)),
        (_written(terms, reach, error, study.slice.names), *symbols),
        _hulls(sampler, machine, fit) if "hulls" in layers and isinstance(fit, DualFit) else None,
    )


def _hulls(sampler: Sampler, machine: Machine, fit: DualFit) -> Hulls:
    """Returns the two classes' reduced convex hulls, and their nearest points.

    The SVM's dual finds the nearest points of two hulls in which no weight is more than 2C/Σλ.
    Source: Bennett and Bredensteiner, "Duality and geometry in SVM classifiers" (2000).
    """
    places, half = sampler.study.places[machine.rows], fit.multipliers.sum() / 2
    caps, corners, nearest = np.minimum(fit.bounds / half, 1.0), {}, []
    error = DRAFT_HULL_ERROR if sampler.detail is DRAFT else HULL_ERROR
    for label in (1, -1):
        own = fit.dataset.labels == label
        middle = np.average(places[own], axis=0, weights=fit.multipliers[own])
        hull = reduced_hull(
            (places[own] - middle) / sampler.units, caps[own], error, sampler.progress
        )
        corners[machine.pair[int(label > 0)]] = middle + hull * sampler.units
        nearest.append(middle)
    return Hulls(corners, np.array(nearest), is_reduced=bool((caps < 1 - 1e-9).any()))


def _written(terms: Floats, reach: Floats, error: float, names: tuple[str, str]) -> str:
    """Writes f as a sum, with enough digits to keep its error below `error`.

    `reach` has the largest size of the value that each of the `terms` multiplies.
    """
    terms = np.where(np.abs(terms) * reach > 1e-3 * error, terms, 0.0)
    for digits in range(3, 18):
        rounded = np.array([float(f"{term:.{digits}g}") for term in terms])
        if np.abs(rounded - terms) @ reach <= error:
            break
    text = ""
    for term, name in zip(rounded.tolist(), (*names, ""), strict=True):
        if term:
            factor = "" if name and abs(term) == 1 else short(abs(term), digits)
            sign = (" − " if term < 0 else " + ") if text else "−" * (term < 0)
            text += sign + f"{factor} {subscripted(name)}".strip()
    return text or "0"
