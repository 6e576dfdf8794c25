"""A feature space that is small enough to show whole: which feature lies along each axis."""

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
    """None if they take more than `room` axes. `point` is one row of inputs, with these `names`."""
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
    """With a product as the height, the planes of circles and of XOR are both seen nearly edge-on.
    With the constant as the height, the sheet lies level."""
    return "·" in name or not name


def _written(factor: float, name: str) -> str:
    if not name:
        return tr("constant")
    root = "√2" if factor == math.sqrt(2) else short(factor)
    return name if factor == 1 else f"{root}·{name}"
