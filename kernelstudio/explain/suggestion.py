"""A change to try. The window's button, the command line's flags and the API's words follow it."""

from typing import NamedTuple

from kernelstudio.i18n import tr
from kernelstudio.learning.kernels.kernels import GAMMA, Linear
from kernelstudio.learning.models.model import PENALTY
from kernelstudio.learning.models.perceptron import UPDATE_LIMIT
from kernelstudio.numerals import short
from kernelstudio.study import Study


class Suggestion(NamedTuple):
    before: Study
    study: Study  # with its limits set to None, if the view should fit the points afresh
    diagnosis: str = ""  # the name of the one that it answers, if any

    @property
    def changes_points(self) -> bool:
        """No flag or keyword can ask for such a change."""
        return self.study.dataset != self.before.dataset

    @property
    def label(self) -> str:
        """On the button, and in the undo history."""
        old, new = self.before.settings, self.study.settings
        values = ", ".join(
            f"{parameter.label} = {short(new.values[parameter.name])}"
            for parameter in (GAMMA, PENALTY)
            if new.values[parameter.name] != old.values[parameter.name]
        )
        if self.changes_points:
            text = tr("Standardise, with {values}") if values else tr("Standardise")
        elif new.space != old.space and new.space == Linear.name:
            text = tr("Use the linear kernel")
        elif new.space != old.space and new.model == old.model:
            text = tr("Use the Gaussian kernel")
        elif new.space != old.space:
            text = tr("Use a Gaussian soft margin")
        elif new.model != old.model and new.model == "hard":
            text = tr("Use the hard margin")
        elif new.model != old.model:
            text = tr("Use the soft margin, with {values}") if values else tr("Use the soft margin")
        elif new.values[UPDATE_LIMIT.name] != old.values[UPDATE_LIMIT.name]:
            text = tr("Continue")
        else:
            text = tr("Try {values}")
        return text.format(values=values)
