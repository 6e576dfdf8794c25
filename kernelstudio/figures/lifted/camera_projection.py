"""The orthographic projection from the box onto the paper."""

import math

import numpy as np

from kernelstudio.figures.drawing.pen import Box
from kernelstudio.figures.lifted.cuboid import Triple
from kernelstudio.learning.arrays import Floats
from kernelstudio.study import Camera

FACE_ON = Camera(0.0, -90.0)


def along_plane(camera: Camera, normal: Floats) -> Camera:
    """Returns a camera that looks along a plane, given the plane's normal as it is drawn.

    The camera first turns to face the nearest wall. Then a horizontal plane is seen with just one
    axis running across the picture.
    """
    normal = normal / np.abs(normal).max()
    outward = _outward(camera._replace(azimuth=90.0 * round(camera.azimuth / 90)))
    within = outward - normal * (outward @ normal) / (normal @ normal)
    # It faces the plane exactly, so every direction along the plane is equally near.
    if np.abs(within).max() < 1e-6:
        return along_plane(camera._replace(elevation=camera.elevation + 1), normal)
    x, y, z = within.tolist()
    return Camera(math.degrees(math.atan2(z, math.hypot(x, y))), math.degrees(math.atan2(y, x)))


def _outward(camera: Camera) -> Floats:
    up, turn = math.radians(camera.elevation), math.radians(camera.azimuth)
    return np.array([math.cos(up) * math.cos(turn), math.cos(up) * math.sin(turn), math.sin(up)])


class CameraProjection:
    """An orthographic projection from the box's coordinates to typographic points.

    Parallel lines stay parallel, so a plane is in front of a point everywhere or nowhere. The scale
    does not depend on the azimuth, so the picture keeps its size as it rotates.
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
        # In the box's coordinates, `sight` points to the viewer. A position's dot product with
        # `towards` is larger the nearer the position is to the viewer.
        self.sight: Floats = outward / shape
        self.towards: Floats = outward * shape

    def __call__(self, positions: Floats) -> Floats:
        return positions @ self.matrix + self.middle
