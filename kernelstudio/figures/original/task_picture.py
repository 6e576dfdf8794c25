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
    # The parts that its legend may name, with their labels. Rings, crosses and diamonds get their
    # labels from `sign_keys`.
    parts: ClassVar[Mapping[str, str]] = {}

    @abstractmethod
    def picture(self, sampler: Sampler) -> OriginalPicture:
        """Works out the picture of a model that has a solution."""

    @abstractmethod
    def reading(self, solved: SolvedStudy, picture: OriginalPicture) -> str:
        """Returns how to read the picture, for its caption, or "" if the legend says enough."""

    def on_a_flat_fit(self, fit: Fit, picture: OriginalPicture) -> str:
        """Returns the caption for a fit whose f is the same everywhere, or "" for any other fit."""
        if not fit.is_flat:
            return ""
        b = float(fit.clean(np.array(fit.b)))
        return tr("w = 0, so f(x) = {b} everywhere.").format(b=short(b))
