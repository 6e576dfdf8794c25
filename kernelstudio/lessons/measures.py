"""Measures: the named facts about a study and its solution that a step can wait for or quote."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, get_args

from kernelstudio.learning.analysis.evaluation import Evaluation, on_test_rows
from kernelstudio.learning.analysis.separability import Separability
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.models.fit import Classifier
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.settings import PARAMETERS, SPACES, Multiclass
from kernelstudio.learning.solution import Solution
from kernelstudio.learning.training import TrainedModel
from kernelstudio.notation import margin_factor
from kernelstudio.numerals import short
from kernelstudio.study import LiftedAs, Study

# A number this near 0 counts as 0, because the solver reaches 0 only up to rounding.
ZERO = 1e-9


class Situation(NamedTuple):
    """The learner's study and its results, beside the `setup` that the step began with."""

    setup: Study
    study: Study
    trained: TrainedModel | None
    separability: Separability
    selection: Indices

    @property
    def solution(self) -> Solution | None:
        """The solution of the binary classifier that the views show."""
        return self.trained.machine(self.study.view.pair).solution if self.trained else None


def new_points(before: Dataset, after: Dataset) -> int:
    """How many points were added, moved or given another class."""
    if before == after:
        return 0
    return (_rows(after) - _rows(before)).total()


def _rows(dataset: Dataset) -> Counter[tuple[float, ...]]:
    classes = [0] * len(dataset) if dataset.classes is None else dataset.classes.tolist()
    return Counter(zip(*dataset.points.T.tolist(), classes, strict=True))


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


def _count(key: str, rows: Callable[[TrainedModel], Indices]) -> Callable[[Situation], int | None]:
    """A measure that counts points over all the binary classifiers, if the model reports it."""
    return lambda now: (
        len(rows(now.trained)) if now.trained and _fact(key)(now) is not None else None
    )


def _tested(read: Callable[[Evaluation], int | None]) -> Callable[[Situation], int | None]:
    def measure(now: Situation) -> int | None:
        found = on_test_rows(now.trained) if now.trained else None
        return read(found) if found else None

    return measure


def _weight(axis: int) -> Callable[[Situation], float | None]:
    return _solved(lambda fit: None if fit.w is None or axis >= len(fit.w) else float(fit.w[axis]))


def _parameter(name: str) -> Callable[[Situation], float]:
    return lambda now: now.study.settings.values[name]


def _turn(now: Situation) -> float:
    before, after = now.setup.view.camera, now.study.view.camera
    around = (after.azimuth - before.azimuth + 180) % 360 - 180
    return math.hypot(around, after.elevation - before.elevation)


# A number is None where it does not exist, such as the margin of points that are not separable.
NUMBERS: Mapping[str, Callable[[Situation], float | None]] = {
    "points": lambda now: len(now.study.dataset),
    "edited": _edited,
    "selected": lambda now: len(now.selection),
    "selected_point": lambda now: int(now.selection[0]) + 1 if len(now.selection) == 1 else None,
    "turned": _turn,
    "azimuth": lambda now: now.study.view.camera.azimuth % 180,  # the same from the opposite side
    "elevation": lambda now: now.study.view.camera.elevation,
    "margin": _fact("margin"),
    "updates": _fact("updates"),
    "mistakes": _count("mistakes", lambda trained: trained.mistakes),
    "support_vectors": _count("support_vectors", lambda trained: trained.support_vectors),
    "outliers": _fact("outliers"),
    "rmse": _fact("rmse"),
    "machines": lambda now: len(now.trained.machines) if now.trained else None,
    "test_points": _tested(lambda found: len(found.rows)),
    "test_correct": _tested(lambda found: found.correct),
    "component": lambda now: now.study.view.component,
    "w1": _weight(0),
    "w2": _weight(1),
    "b": _solved(lambda fit: fit.b),
    **{name: _parameter(name) for name in PARAMETERS},
}
FLAGS: Mapping[str, Callable[[Situation], bool | None]] = {
    "line_separates": lambda now: now.separability.by_line,
    "space_separates": lambda now: now.separability.in_feature_space,
    "standardise": lambda now: now.study.settings.standardise,
    "pair_chosen": lambda now: now.study.view.pair not in (None, now.setup.view.pair),
}
# Each of these measures comes with the list of names that it can have.
NAMES: Mapping[str, tuple[Callable[[Situation], str | None], tuple[str, ...]]] = {
    "model": (lambda now: now.study.settings.model, tuple(MODELS)),
    "space": (lambda now: now.study.settings.space, tuple(SPACES)),
    "multiclass": (lambda now: now.study.settings.multiclass, get_args(Multiclass)),
    "status": (
        lambda now: now.solution.status if now.solution else None,
        tuple(s.value for s in Status),
    ),
    "lifted_as": (lambda now: now.study.lifted_as, get_args(LiftedAs)),
}


def as_shown(value: float) -> float:
    """Rounds to the three digits that the window shows, or from 1,000 up to a whole number."""
    if abs(value) < ZERO:
        return 0.0
    return round(value, 0) if abs(value) >= 1000 else float(f"{value:.3g}")


def in_notation(measure: str, value: float | None) -> float | None:
    """The value as the reader's notation gives it. Lesson files always give a margin as 1/‖w‖."""
    return margin_factor() * value if measure == "margin" and value is not None else value


def written(value: float | None) -> str:
    return "—" if value is None else short(as_shown(value))


@dataclass(frozen=True)
class Between:
    """The condition that a number lies in a range, as the window shows the number."""

    measure: str
    low: float
    high: float

    def read(self, now: Situation) -> float | None:
        return NUMBERS[self.measure](now)

    def holds(self, now: Situation) -> bool:
        value = self.read(now)
        return value is not None and as_shown(self.low) <= as_shown(value) <= as_shown(self.high)


@dataclass(frozen=True)
class Among:
    """The condition that a name or a flag is one of the `choices`."""

    measure: str
    choices: tuple[str | bool, ...]

    def read(self, now: Situation) -> str | bool | None:
        return (FLAGS[self.measure] if self.measure in FLAGS else NAMES[self.measure][0])(now)

    def holds(self, now: Situation) -> bool:
        return self.read(now) in self.choices


Condition = Between | Among
