"""Version 1: two classes in the plane. Release 1.0.0 reads it, so nothing here may change."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from kernelstudio.formats.json_entries import Entry
from kernelstudio.formats.study.json_layout import Pace, Rows
from kernelstudio.formats.study.options import plain, read
from kernelstudio.i18n import tr
from kernelstudio.learning.data.dataset import SIDES, SIGNS, Dataset
from kernelstudio.learning.kernels.typed import free_parameters
from kernelstudio.learning.settings import Settings
from kernelstudio.study import FigureOptions, Study, ViewOptions

DATASET_KEYS = ("points", "classes", "axes")  # the first is needed

_POINT_LIMIT = 20_000
_MODELS = ("soft", "hard", "perceptron")
_PARAMETERS = ("C", "update_limit", "degree", "gamma", "coef0", "sigma")
_SPACES = (
    *("linear", "polynomial", "gaussian", "laplacian", "sigmoid", "typed-lift", "typed-kernel"),
    *("squared-difference", "product", "paraboloid", "normal-density", "quadratic"),
)
_PRESETS = (
    *("xor", "noisy-xor", "circles", "moons", "spirals", "blobs", "outlier", "checkerboard"),
    *("li-hang-3", "li-hang-5", "watermelon", "empty"),
)
_FIGURE = ("views", "width", "height", "unit", "dpi", "colours", "legend", "caption", "embed_study")


def fits(study: Study) -> bool:
    """Whether the study is whole without any field, or any name, that came later."""
    data, settings, view = study.dataset, study.settings, study.view
    is_known = (
        (data.dimension, len(data.class_names)) == (2, 2)
        and data.classes is not None
        and len(data) <= _POINT_LIMIT
        and settings.model in _MODELS
        and settings.space in _SPACES
        and not free_parameters(settings.space, settings.formula)
        and (study.preset is None or study.preset.name in _PRESETS)
        and not view.camera.is_edge_on
        and view.lifted_as in (None, "surface", "features")
        and {*view.figure.views} <= {"original", "lifted", "support"}
        and view.figure.colours in ("colour", "greyscale", "transparent")
    )
    if not is_known:
        return False
    written = Study(
        Dataset(data.points, data.classes, data.class_names, data.feature_names),
        replace(Settings(values=_parameters(study)), **_settings(study)),
        ViewOptions(view.limits, view.camera, view.lifted_as, FigureOptions(**_figure(study))),
        study.preset,
        study.model_chosen,
    )
    return study == with_scales(written)


def with_scales(study: Study) -> Study:
    """This version has no entry for them, so a table's are worked out as when it was imported."""
    if study.preset or study.view.limits:
        return study
    return replace(study, view=Study.of_table(study.dataset, study.settings, study.view).view)


def entries(study: Study, pace: Pace) -> dict[str, object]:
    dataset, settings, view = study.dataset, study.settings, study.view
    rows = zip(*dataset.points.T.tolist(), dataset.labels.tolist(), strict=True)
    first = {"model": settings.model, "space": settings.space, "parameters": _parameters(study)}
    return {
        "settings": first | _settings(study),
        "model_chosen": study.model_chosen,
        "preset": plain(study.preset),
        "view": {
            "limits": plain(view.limits),
            "camera": {"elevation": view.camera.elevation, "azimuth": view.camera.azimuth},
            "lifted_as": view.lifted_as,
            "figure": _figure(study),
        },
        "classes": dataset.sides,
        "axes": dataset.feature_names,
        "points": Rows(f"[{x1!r}, {x2!r}, {y:.0f}]" for x1, x2, y in pace(rows)),
    }


def _settings(study: Study) -> dict[str, Any]:
    return {key: getattr(study.settings, key) for key in ("model", "space", "formula", "held_mean")}


def _parameters(study: Study) -> dict[str, float]:
    return {name: study.settings.values[name] for name in _PARAMETERS}


def _figure(study: Study) -> dict[str, Any]:
    return {key: getattr(study.view.figure, key) for key in _FIGURE}


def listed_points(document: dict[str, Any]) -> object:
    return document.get("points")


def dataset(entries: Mapping[str, Entry]) -> Dataset:
    rows = entries["points"].items()
    table = np.array([row.numbers(3) for row in rows]).reshape(-1, 3)
    for index in np.flatnonzero(np.abs(table[:, 2]) != 1):
        rows[index].refuse(tr("The label in {name} must be −1 or 1."))
    names: dict[str, Any] = {}
    if classes := entries.get("classes"):
        given = read(classes, dict.fromkeys(SIDES, Entry.label))
        names["class_names"] = tuple(map(given.get, SIDES, SIGNS))
    if axes := entries.get("axes"):
        names["feature_names"] = tuple(map(Entry.label, axes.items(2)))
    return Dataset.binary(table[:, :2], table[:, 2], **names)
