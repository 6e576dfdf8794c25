"""The studies of the Examples menu. Each has points and settings that show one idea."""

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
    group: str = ""  # the title of its submenu, if it is in one

    def study(self) -> Study:
        return Study.of_preset(PresetChoice(self.preset, self.preset_values), self.settings)


_WIDEST = Settings("hard", "linear")
_CLASSES = tr_noop("Multiclass and unbalanced data")
_TASKS = tr_noop("Beyond classification")
_TEXTBOOKS = tr_noop("From textbooks")

EXAMPLES = {
    "lifting-a-line": Example(
        tr_noop("Lifting a number line"), "number-line", Settings("hard", "parabola")
    ),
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
    "several-blobs": Example(
        tr_noop("Several blobs"), "several-blobs", Settings("soft", "linear"), group=_CLASSES
    ),
    "three-spirals": Example(
        tr_noop("Three spirals"), "three-spirals", Settings(values={"C": 10, "gamma": 3}),
        group=_CLASSES,
    ),
    "iris": Example(
        tr_noop("Iris"), "iris", Settings(values={"gamma": 0.25}, standardise=True), group=_CLASSES
    ),
    "unbalanced": Example(
        tr_noop("Unbalanced classes"), "unbalanced",
        Settings("soft", "linear", class_weights="balanced"), group=_CLASSES,
    ),
    "regression": Example(
        tr_noop("Regression: a noisy curve"), "curve",
        Settings("svr", values={"C": 10, "epsilon": 0.2, "gamma": 0.5}), group=_TASKS,
    ),
    "novelty": Example(
        tr_noop("Outlier detection: two clusters"), "clouds",
        Settings("one-class", values={"nu": 0.15, "gamma": 0.5}), group=_TASKS,
    ),
    "kernel-pca": Example(
        tr_noop("Kernel PCA: circles"), "circles", Settings("pca", values={"gamma": 4}),
        {"factor": 0.3, "noise": 0.05}, _TASKS,
    ),
    "li-hang-3": Example(tr_noop("Li Hang: three points"), "li-hang-3", _WIDEST, group=_TEXTBOOKS),
    "li-hang-5": Example(tr_noop("Li Hang: five points"), "li-hang-5", _WIDEST, group=_TEXTBOOKS),
    "watermelon": Example(
        tr_noop("Watermelon 3.0α"), "watermelon", Settings(values={"C": 1000, "gamma": 10}),
        group=_TEXTBOOKS,
    ),
    "watermelon-svr": Example(
        tr_noop("Watermelon 3.0α: predict sugar from density"), "watermelon",
        Settings("svr", values={"C": 1, "epsilon": 0.05, "gamma": 10}), group=_TEXTBOOKS,
    ),
}  # fmt: skip
OPENING = EXAMPLES["lifting-circles"]
