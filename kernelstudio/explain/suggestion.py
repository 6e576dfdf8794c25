"""A suggested change of settings, which the window, the command line and the API all offer."""

from typing import NamedTuple

from kernelstudio.i18n import tr
from kernelstudio.learning.models.perceptron import UPDATE_LIMIT
from kernelstudio.learning.models.svm import HardMargin
from kernelstudio.numerals import short
from kernelstudio.study import Study


class Suggestion(NamedTuple):
    before: Study
    study: Study  # the same points, under other settings
    diagnosis: str = ""  # the name of the one that it answers, if any

    @property
    def label(self) -> str:
        """The text of the suggestion's button, and of its step in the undo history."""
        old, new = self.before.settings, self.study.settings
        values = ", ".join(
            f"{tr(parameter.label)} = {short(new.values[parameter.name])}"
            for parameter in new.parameters
            if parameter is not UPDATE_LIMIT
            and new.values[parameter.name] != old.values[parameter.name]
        )
        if new.standardise != old.standardise:
            text = tr("Standardise and use {values}") if values else tr("Standardise")
        elif new.space != old.space and new.kernel_kind.is_linear:
            text = tr("Use the linear kernel")
        elif new.space != old.space and new.model == old.model:
            text = tr("Use the Gaussian kernel")
        elif new.space != old.space:
            text = tr("Use a soft margin and the Gaussian kernel")
        elif new.model != old.model and new.model == HardMargin.name:
            text = tr("Use the hard margin")
        elif new.model != old.model:
            text = tr("Use the soft margin, with {values}") if values else tr("Use the soft margin")
        elif new.values[UPDATE_LIMIT.name] != old.values[UPDATE_LIMIT.name]:
            text = tr("Continue")
        else:
            text = tr("Try {values}")
        return text.format(values=values)
