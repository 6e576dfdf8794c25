"""The orthographic projection from the box onto the paper."""

import math
from typing import NamedTuple

import numpy as np

from kernelstudio.figures.space.box import Triple
from kernelstudio.learning.arrays import Floats
from kernelstudio.study import Camera


class Area(NamedTuple):
    """A rectangle of the figure, in points."""

    left: float
    bottom: float
    right: float
    top: float


class Lens:
    """Parallel lines stay parallel, so a plane is in front of a point everywhere or nowhere.

    The scale does not depend on the azimuth, so the picture does not pulse as it turns.
    """

    def __init__(self, camera: Camera, shape: Triple, area: Area) -> None:
        up, turn = math.radians(camera.elevation), math.radians(camera.azimuth)
        rise, level, sine, cosine = math.sin(up), math.cos(up), math.sin(turn), math.cos(turn)
        tall = shape[2] * abs(level) + abs(rise)
        scale = max(1.0, min(area.right - area.left, (area.top - area.bottom) / tall) / 2)
        across, upward = (-sine, cosine, 0.0), (-rise * cosine, -rise * sine, level)
        self.matrix: Floats = (scale * np.array([across, upward]) * shape).T
        self.middle = np.array([area.left + area.right, area.bottom + area.top]) / 2
        # The direction towards the viewer, in the box's coordinates.
        self.sight: Floats = np.array([level * cosine, level * sine, rise]) / shape

    def __call__(self, positions: Floats) -> Floats:
        return positions @ self.matrix + self.middle
