"""A parameter's declaration, from which its slider, its flag and its entry in a file are made."""

from dataclasses import dataclass
from typing import Literal

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.numerals import short


@dataclass(frozen=True)
class Parameter:
    name: str
    label: str
    default: float
    slider: tuple[float, float]
    limits: tuple[float, float]  # what may be typed; often wider than the slider
    scale: Literal["log", "linear", "integer"]
    effect: str  # what raising it does

    def checked(self, value: float) -> float:
        low, high = self.limits
        whole = self.scale == "integer"
        if low <= value <= high and (not whole or value == int(value)):
            return int(value) if whole else float(value)
        message = (
            tr("{name} must be a whole number from {low} to {high}.")
            if whole
            else tr("{name} must be a number from {low} to {high}.")
        )
        least, most = (f"{end:,.0f}" if whole else short(end, 10) for end in self.limits)
        raise InputError(message.format(name=self.name, low=least, high=most))
