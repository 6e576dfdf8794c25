"""Complete studies, points and settings together, one for each idea."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kernelstudio.i18n import tr_noop
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study


@dataclass(frozen=True)
class Example:
    title: str
    preset: str
    settings: Settings
    preset_values: Mapping[str, float] = field(default_factory=dict)

    def study(self) -> Study:
        return Study.of_preset(PresetChoice(self.preset, self.preset_values), self.settings)


_WIDEST = Settings("hard", "linear")

EXAMPLES = {
    "lifting-xor": Example(tr_noop("Lifting XOR"), "xor", Settings("hard", "squared-difference")),
    "lifting-circles": Example(
        tr_noop("Lifting circles"), "circles", Settings("hard", "normal-density")
    ),
    "widest-margin": Example(tr_noop("The widest margin"), "blobs", _WIDEST),
    "outlier": Example(tr_noop("An outlier and C"), "outlier", Settings("soft", "linear")),
    "moons": Example(
        tr_noop("The Gaussian kernel on moons"),
        "moons",
        Settings(values={"C": 10, "gamma": 2}),
        {"noise": 0.1, "seed": 2},
    ),
    "overfitting": Example(
        tr_noop("Overfitting"),
        "moons",
        Settings(values={"C": 1000, "gamma": 50}),
        {"count": 100, "noise": 0.3},
    ),
    "perceptron": Example(tr_noop("The perceptron"), "li-hang-3", Settings("perceptron", "linear")),
    "li-hang-3": Example(tr_noop("Li Hang: three points"), "li-hang-3", _WIDEST),
    "li-hang-5": Example(tr_noop("Li Hang: five points"), "li-hang-5", _WIDEST),
    "watermelon": Example(
        tr_noop("Watermelon 3.0α"), "watermelon", Settings(values={"C": 1000, "gamma": 10})
    ),
}
OPENING = EXAMPLES["lifting-circles"]
