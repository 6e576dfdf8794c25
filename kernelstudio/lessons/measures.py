"""What a step can wait for, or quote: named facts about the learner's study and its solution."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, get_args

from kernelstudio.learning.analysis.separability import Separability
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.models.fit import Classifier
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.settings import PARAMETERS, SPACES
from kernelstudio.learning.solution import Solution
from kernelstudio.study import LiftedAs, Study

# A number of a lesson's that is this near 0 stands for 0, which the solver meets only to rounding.
ZERO = 1e-9


class Situation(NamedTuple):
    """Where the learner has got to from the step's `setup`."""

    setup: Study
    study: Study
    solution: Solution | None
    separability: Separability
    selection: Indices


def new_points(before: Dataset, after: Dataset) -> int:
    """How many points were added, moved or flipped."""
    if before == after:
        return 0
    old, new = (
        Counter(zip(*each.points.T.tolist(), each.labels.tolist(), strict=True))
        for each in (before, after)
    )
    return (new - old).total()


def _edited(now: Situation) -> int:
    before, after = now.setup.dataset, now.study.dataset
    return max(new_points(before, after), new_points(after, before))


def _solved(read: Callable[[Classifier], float | None]) -> Callable[[Situation], float | None]:
    def measure(now: Situation) -> float | None:
        classifier = now.solution.classifier if now.solution else None
        return read(classifier) if classifier else None

    return measure


def _fact(key: str) -> Callable[[Situation], float | None]:
    return lambda now: now.solution.fact(key) if now.solution else None


def _parameter(name: str) -> Callable[[Situation], float]:
    return lambda now: now.study.settings.values[name]


def _turn(now: Situation) -> float:
    before, after = now.setup.view.camera, now.study.view.camera
    around = (after.azimuth - before.azimuth + 180) % 360 - 180
    return math.hypot(around, after.elevation - before.elevation)


# Each is None where it does not exist, as the margin of points that cannot be separated.
NUMBERS: Mapping[str, Callable[[Situation], float | None]] = {
    "points": lambda now: len(now.study.dataset),
    "edited": _edited,
    "selected": lambda now: len(now.selection),
    "selected_point": lambda now: int(now.selection[0]) + 1 if len(now.selection) == 1 else None,
    "turned": _turn,
    "margin": _fact("margin"),
    "updates": _fact("updates"),
    "mistakes": _fact("mistakes"),
    "support_vectors": _fact("support_vectors"),
    "w1": _solved(lambda fit: None if fit.w is None else float(fit.w[0])),
    "w2": _solved(lambda fit: None if fit.w is None else float(fit.w[1])),
    "b": _solved(lambda fit: fit.b),
    **{name: _parameter(name) for name in PARAMETERS},
}
FLAGS: Mapping[str, Callable[[Situation], bool | None]] = {
    "line_separates": lambda now: now.separability.by_line,
    "space_separates": lambda now: now.separability.in_feature_space,
}
# With the names that each can take.
NAMES: Mapping[str, tuple[Callable[[Situation], str | None], tuple[str, ...]]] = {
    "model": (lambda now: now.study.settings.model, tuple(MODELS)),
    "space": (lambda now: now.study.settings.space, tuple(SPACES)),
    "status": (
        lambda now: now.solution.status if now.solution else None,
        tuple(s.value for s in Status),
    ),
    "lifted_as": (lambda now: now.study.lifted_as, get_args(LiftedAs)),
}


def as_shown(value: float) -> float:
    """To the three digits that the window shows, though never coarser than a whole number."""
    if abs(value) < ZERO:
        return 0.0
    return round(value, 0) if abs(value) >= 1000 else float(f"{value:.3g}")


@dataclass(frozen=True)
class Between:
    measure: str
    low: float
    high: float

    def holds(self, now: Situation) -> bool:
        value = NUMBERS[self.measure](now)
        return value is not None and as_shown(self.low) <= as_shown(value) <= as_shown(self.high)


@dataclass(frozen=True)
class Among:
    measure: str
    choices: tuple[str | bool, ...]

    def holds(self, now: Situation) -> bool:
        read = FLAGS[self.measure] if self.measure in FLAGS else NAMES[self.measure][0]
        return read(now) in self.choices


Condition = Between | Among
