"""The orthographic projection from the box onto the paper."""

import math

import numpy as np

from kernelstudio.figures.drawing.pen import Box
from kernelstudio.figures.lifted.cuboid import Triple
from kernelstudio.learning.arrays import Floats
from kernelstudio.study import Camera

FACE_ON = Camera(0.0, -90.0)


def along_plane(camera: Camera, normal: Floats) -> Camera:
    """A camera that lies in a plane, given the plane's normal as it is drawn.

    It starts square to the nearest wall, so that a level plane leaves one axis to read across.
    """
    normal = normal / np.abs(normal).max()
    outward = _outward(camera._replace(azimuth=90.0 * round(camera.azimuth / 90)))
    within = outward - normal * (outward @ normal) / (normal @ normal)
    if np.abs(within).max() < 1e-6:  # it faces the plane squarely, so any way is as near
        return along_plane(camera._replace(elevation=camera.elevation + 1), normal)
    x, y, z = within.tolist()
    return Camera(math.degrees(math.atan2(z, math.hypot(x, y))), math.degrees(math.atan2(y, x)))


def _outward(camera: Camera) -> Floats:
    up, turn = math.radians(camera.elevation), math.radians(camera.azimuth)
    return np.array([math.cos(up) * math.cos(turn), math.cos(up) * math.sin(turn), math.sin(up)])


class CameraProjection:
    """Parallel lines stay parallel, so a plane is in front of a point everywhere or nowhere.

    The scale does not depend on the azimuth, so the picture does not pulse as it turns.
    """

    def __init__(self, camera: Camera, shape: Triple, area: Box) -> None:
        up, turn = math.radians(camera.elevation), math.radians(camera.azimuth)
        rise, level, sine, cosine = math.sin(up), math.cos(up), math.sin(turn), math.cos(turn)
        tall = shape[2] * abs(level) + abs(rise)
        scale = max(1.0, min(area.width, area.height / tall) / 2)
        across, upward = (-sine, cosine, 0.0), (-rise * cosine, -rise * sine, level)
        self.matrix: Floats = (scale * np.array([across, upward]) * shape).T
        self.middle: Floats = np.array(area.centre)
        outward = _outward(camera)
        # In the box's coordinates: the direction of the viewer, and what measures nearness.
        self.sight: Floats = outward / shape
        self.towards: Floats = outward * shape

    def __call__(self, positions: Floats) -> Floats:
        return positions @ self.matrix + self.middle
