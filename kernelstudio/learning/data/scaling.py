"""Standardising: each feature to mean 0 and standard deviation 1, as `StandardScaler` does."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats


@dataclass(frozen=True, eq=False)
class Scaler:
    centre: Floats
    spread: Floats

    @classmethod
    def of(cls, points: Floats) -> Self:
        """Fits a scaler to at least one point. A constant feature is only centred."""
        ranges = np.ptp(points, axis=0)
        varies = ranges > 0
        centre, unit = np.where(varies, points.mean(axis=0), points[0]), np.where(varies, ranges, 1)
        # In units of the range, as the squares of tiny values would underflow.
        spread = unit * ((points - centre) / unit).std(axis=0)
        return cls(centre, np.where(spread > 0, spread, 1.0))

    def __call__(self, points: Floats) -> Floats:
        return (points - self.centre) / self.spread


def standardised_name(name: str, place: int) -> str:
    """Returns a feature's name, marked as standardised.

    A name such as "mass in grams" would otherwise be false for the numbers along its axis.
    """
    mark = tr("{name} (standardised)").format
    return name if name == f"x{place + 1}" or name.endswith(mark(name="")) else mark(name=name)
