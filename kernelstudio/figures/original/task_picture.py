"""What each task declares about its picture of the original space."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from kernelstudio.figures.original.picture import OriginalPicture, Sampler
from kernelstudio.i18n import tr
from kernelstudio.learning.models.fit import Fit
from kernelstudio.numerals import short
from kernelstudio.solved_study import SolvedStudy


class TaskPicture(ABC):
    # Whether f = 0 divides the plane into regions. If not, the picture shows the values of f.
    has_boundary: ClassVar[bool]
    # What its legend may name, with the words for each. A sign on a point has words of its own.
    parts: ClassVar[Mapping[str, str]] = {}

    @abstractmethod
    def picture(self, sampler: Sampler) -> OriginalPicture:
        """Of a model that has a solution."""

    @abstractmethod
    def reading(self, solved: SolvedStudy, picture: OriginalPicture) -> str:
        """How to read the picture, for its caption. Empty if the legend says it all."""

    def on_a_flat_fit(self, fit: Fit, picture: OriginalPicture) -> str:
        """What to say if the only machine's f is the same everywhere. Otherwise it is empty."""
        if not fit.is_flat:
            return ""
        b = float(fit.clean(np.array(fit.b)))
        return tr("w = 0, so f(x) = {b} everywhere.").format(b=short(b))
