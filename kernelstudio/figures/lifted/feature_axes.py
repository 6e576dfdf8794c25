"""Chooses the feature on each axis, for a feature space that is small enough to show whole."""

import math
from typing import NamedTuple

from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.numerals import short


class FeatureAxis(NamedTuple):
    name: str
    feature: int


def feature_axes(
    kernel: Kernel, point: Floats, names: tuple[str, ...], room: int, *, needs_origin: bool
) -> list[FeatureAxis] | None:
    """Returns the feature for each axis, or None if more than `room` axes are needed.

    `point` is one row of inputs, which have these `names`.
    """
    features = kernel.features(point)
    if features is None or features.shape[1] > room + 1:
        return None
    terms = kernel.feature_terms(len(names))
    if kernel.keeps_inputs:
        own = (*names, *(name for _, name in terms[len(names) :]))
        axes = [FeatureAxis(name, number) for number, name in enumerate(own)]
    else:
        order = sorted(range(len(terms)), key=lambda k: _is_upright(terms[k][1]))
        if len(order) > room and not needs_origin:  # a constant only shifts the points
            order = [k for k in order if terms[k][1]]
        axes = [FeatureAxis(_written(*terms[k]), k) for k in order]
    return axes if len(axes) <= room else None


def _is_upright(name: str) -> bool:
    """Whether a feature should be the vertical axis: a product of inputs, or the constant.

    With a product as the height, the planes for circles and for XOR are both seen nearly from the
    side. With the constant as the height, the surface is horizontal.
    """
    return "·" in name or not name


def _written(factor: float, name: str) -> str:
    if not name:
        return tr("constant")
    root = "√2" if factor == math.sqrt(2) else short(factor)
    return name if factor == 1 else f"{root}·{name}"
