"""A feature space that is small enough to show whole: which feature lies along each axis."""

import math
from typing import NamedTuple

from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.kernels import Kernel, Polynomial
from kernelstudio.learning.kernels.lifts import HeightLift, Lift, Quadratic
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
    axes = [FeatureAxis(name, number) for number, name in enumerate(names)]
    if isinstance(kernel, HeightLift):
        axes.append(FeatureAxis(kernel.feature_names[2], len(names)))
    elif isinstance(kernel, Lift):
        axes = [FeatureAxis(name, number) for number, name in enumerate(kernel.feature_names)]
        # With the product upright, the planes of circles and of XOR are both seen nearly edge-on.
        if isinstance(kernel, Quadratic):
            axes = [axes[0], axes[2], axes[1]]
    elif isinstance(kernel, Polynomial):
        terms = kernel.monomials(len(names))
        # The height is the product, as above, or else the constant, so that the sheet lies level.
        order = sorted(range(len(terms)), key=lambda k: _is_upright(terms[k][0]))
        if len(order) > room and not needs_origin:  # a constant only shifts the points
            order = [k for k in order if any(terms[k][0])]
        axes = [FeatureAxis(_monomial(*terms[k]), k) for k in order]
    return axes if len(axes) <= room else None


def _is_upright(powers: tuple[int, ...]) -> bool:
    return sum(map(bool, powers)) != 1


def _monomial(powers: tuple[int, ...], factor: float) -> str:
    if not any(powers):
        return tr("constant")
    root = "" if factor == 1 else "√2" if factor == 2 else short(math.sqrt(factor))
    raised = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
    parts = [
        f"x{number}" + ("" if power == 1 else str(power).translate(raised))
        for number, power in enumerate(powers, 1)
        if power
    ]
    return "·".join(filter(None, [root, *parts]))
