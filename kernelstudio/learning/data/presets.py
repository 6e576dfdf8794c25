"""Ready-made datasets. The same name and values always give the same points."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from types import MappingProxyType

import numpy as np
from numpy.random import Generator

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data import textbook
from kernelstudio.learning.data.dataset import POINT_LIMIT, Dataset
from kernelstudio.learning.parameters import Parameter

COUNT = Parameter(
    "count", tr_noop("Count"), 200, (4, POINT_LIMIT), (2, POINT_LIMIT), "integer",
    tr_noop("A higher count draws more points from the same pattern."),
)  # fmt: skip
NOISE = Parameter(
    "noise", tr_noop("Noise"), 0.1, (0, 1), (0, 1e6), "linear",
    tr_noop("More noise scatters the points further, until the classes overlap."),
)  # fmt: skip
SEED = Parameter(
    "seed", tr_noop("Seed"), 0, (0, 99), (0, 2**32 - 1), "integer",
    tr_noop("Another seed draws another random sample of the same pattern."),
)  # fmt: skip
FACTOR = Parameter(
    "factor", tr_noop("Inner radius"), 0.1, (0, 1), (0, 1), "linear",
    tr_noop("A higher value brings the inner circle closer to the outer one."),
)  # fmt: skip


@dataclass(frozen=True)
class Preset:
    name: str
    title: str
    make: Callable[..., Dataset]  # takes each parameter by name
    parameters: tuple[Parameter, ...] = ()
    credit: str = ""


def _sampled(
    name: str,
    title: str,
    pattern: Callable[..., tuple[Floats, Floats]],
    count: int,
    noise: float,
    *own: Parameter,
) -> Preset:
    """A preset whose two classes follow `pattern`, blurred by normal noise."""

    def make(count: int, noise: float, seed: int, **values: float) -> Dataset:
        random = np.random.default_rng(seed)
        positive, negative = pattern(count - count // 2, count // 2, random, **values)
        clean = Dataset.of_classes(positive, negative)
        return replace(clean, points=clean.points + noise * random.standard_normal((count, 2)))

    common = (replace(COUNT, default=count), replace(NOISE, default=noise), SEED)
    return Preset(name, title, make, (*common, *own))


def _arc(count: int, turns: float, *, closed: bool = False) -> Floats:
    angles = np.linspace(0, 2 * np.pi * turns, count, endpoint=not closed)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _xor() -> Dataset:
    return Dataset.binary(np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([-1, 1, 1, -1]))


def _corners(positives: int, negatives: int, _: Generator) -> tuple[Floats, Floats]:
    return (
        np.resize([[0.0, 1.0], [1.0, 0.0]], (positives, 2)),
        np.resize([[0.0, 0.0], [1.0, 1.0]], (negatives, 2)),
    )


def _circles(positives: int, negatives: int, _: Generator, factor: float) -> tuple[Floats, Floats]:
    return factor * _arc(positives, 1, closed=True), _arc(negatives, 1, closed=True)


def _moons(positives: int, negatives: int, _: Generator) -> tuple[Floats, Floats]:
    return np.array([1.0, 0.5]) - _arc(positives, 0.5), _arc(negatives, 0.5)


def _spirals(positives: int, negatives: int, _: Generator) -> tuple[Floats, Floats]:
    def arm(count: int) -> Floats:
        along = np.sqrt(np.linspace(0.01, 1, count))  # the root spaces points evenly on the arm
        angles = 3 * np.pi * along
        return np.column_stack([2 * along * np.cos(angles), 2 * along * np.sin(angles)])

    return arm(positives), -arm(negatives)


def _blobs(positives: int, negatives: int, _: Generator) -> tuple[Floats, Floats]:
    return np.tile([1.0, 0.7], (positives, 1)), np.tile([-1.0, -0.7], (negatives, 1))


def _outlier(positives: int, negatives: int, random: Generator) -> tuple[Floats, Floats]:
    positive, negative = _blobs(positives, negatives, random)
    positive[-1] = (-0.9, 0.6)
    return positive, negative


def _checkerboard(positives: int, negatives: int, random: Generator) -> tuple[Floats, Floats]:
    squares = np.mgrid[-2:2, -2:2].reshape(2, -1).T
    dark = squares.sum(axis=1) % 2 == 0
    return (
        np.resize(squares[dark], (positives, 2)) + random.random((positives, 2)),
        np.resize(squares[~dark], (negatives, 2)) + random.random((negatives, 2)),
    )


PRESETS: dict[str, Preset] = {
    preset.name: preset
    for preset in (
        Preset("xor", tr_noop("XOR"), _xor),
        _sampled("noisy-xor", tr_noop("Noisy XOR"), _corners, 100, 0.12),
        _sampled("circles", tr_noop("Circles"), _circles, 200, 0.1, FACTOR),
        _sampled("moons", tr_noop("Moons"), _moons, 200, 0.12),
        _sampled("spirals", tr_noop("Spirals"), _spirals, 200, 0.05),
        _sampled("blobs", tr_noop("Two blobs"), _blobs, 60, 0.35),
        _sampled("outlier", tr_noop("Blobs with an outlier"), _outlier, 60, 0.3),
        _sampled("checkerboard", tr_noop("Checkerboard"), _checkerboard, 400, 0.0),
        Preset("li-hang-3", tr_noop("Li Hang: three points"), textbook.three, (), textbook.LI_HANG),
        Preset("li-hang-5", tr_noop("Li Hang: five points"), textbook.five, (), textbook.LI_HANG),
        Preset("watermelon", tr_noop("Watermelon 3.0α"), textbook.watermelon, (), textbook.ZHOU),
        Preset("empty", tr_noop("Empty"), Dataset),
    )
}


@dataclass(frozen=True)
class PresetChoice:
    """A preset with a value for each of its parameters."""

    name: str
    values: Mapping[str, float] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if self.name not in PRESETS:
            raise InputError(
                tr("There is no preset named {name}. Choose from: {names}.").format(
                    name=self.name, names=", ".join(PRESETS)
                )
            )
        declared = {parameter.name: parameter for parameter in self.preset.parameters}
        if unknown := sorted(self.values.keys() - declared.keys()):
            raise InputError(
                tr("The preset {name} has no parameter named {parameter}.").format(
                    name=self.name, parameter=unknown[0]
                )
            )
        values = {name: p.checked(self.values.get(name, p.default)) for name, p in declared.items()}
        object.__setattr__(self, "values", MappingProxyType(values))

    @property
    def preset(self) -> Preset:
        return PRESETS[self.name]

    def dataset(self) -> Dataset:
        return self.preset.make(**self.values)
