"""Ready-made datasets. The same name and values always give the same points."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from types import MappingProxyType

import numpy as np
from numpy.random import Generator

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data import iris, textbook
from kernelstudio.learning.data.dataset import CLASS_LIMIT, POINT_LIMIT, Dataset
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.tasks import CLASSIFICATION, NOVELTY, REGRESSION, Task

COUNT = Parameter(
    "count", tr_noop("Points"), 200, (4, POINT_LIMIT), (2, POINT_LIMIT), "integer",
    tr_noop(
        "The number of points in the dataset. A higher number gives more points in the same"
        " pattern."
    ),
)  # fmt: skip
NOISE = Parameter(
    "noise", tr_noop("Noise"), 0.1, (0, 1), (0, 1e6), "linear",
    tr_noop("More noise moves the points farther from their pattern, until the classes overlap."),
)  # fmt: skip
SEED = Parameter(
    "seed", tr_noop("Seed"), 0, (0, 99), (0, 2**32 - 1), "integer",
    tr_noop("Each seed gives a different random sample of the same pattern."),
)  # fmt: skip
FACTOR = Parameter(
    "factor", tr_noop("Inner radius"), 0.1, (0, 1), (0, 1), "linear",
    tr_noop("A higher value brings the inner circle closer to the outer one."),
)  # fmt: skip
CLASS_COUNT = Parameter(
    "class_count", tr_noop("Classes"), 4, (2, 12), (2, CLASS_LIMIT), "integer",
    tr_noop(
        "The number of classes. More classes need more binary classifiers: one for each pair of"
        " classes, or one for each class."
    ),
)  # fmt: skip


@dataclass(frozen=True)
class Preset:
    name: str
    title: str
    make: Callable[..., Dataset]  # takes each parameter by name
    parameters: tuple[Parameter, ...] = ()
    credit: str = ""
    task: Task = CLASSIFICATION  # that the points were made for


def _blurred(
    name: str,
    title: str,
    pattern: Callable[..., Dataset],
    count: int,
    noise: float,
    *own: Parameter,
    task: Task = CLASSIFICATION,
) -> Preset:
    """Makes a preset whose points follow `pattern`, with normal noise added."""

    def make(count: int, noise: float, seed: int, **values: float) -> Dataset:
        random = np.random.default_rng(seed)
        clean = pattern(count, random, **values)
        blur = noise * random.standard_normal(clean.points.shape)
        if (target := task.target_column(clean)) is not None:
            blur[:, :target] = 0  # only the value to predict is noisy
        return replace(clean, points=clean.points + blur)

    common = (replace(COUNT, default=count), replace(NOISE, default=noise), SEED)
    return Preset(name, title, make, (*common, *own), task=task)


def _sampled(
    name: str,
    title: str,
    pattern: Callable[..., tuple[Floats, Floats]],
    count: int,
    noise: float,
    *own: Parameter,
) -> Preset:
    """Makes a noisy preset with two classes of equal size in the plane."""

    def halves(count: int, random: Generator, **values: float) -> Dataset:
        return Dataset.of_classes(*pattern(count - count // 2, count // 2, random, **values))

    return _blurred(name, title, halves, count, noise, *own)


def _lettered(parts: Sequence[Floats]) -> Dataset:
    """Makes a dataset in which each part is a class, named A, B, C and so on."""
    classes = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    return Dataset(np.vstack(parts), classes, tuple(ascii_uppercase[: len(parts)]))


def _shares(count: int, parts: int) -> list[int]:
    return [len(range(part, count, parts)) for part in range(parts)]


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


def _arm(count: int, turns: float, start: float = 0.0) -> Floats:
    along = np.sqrt(np.linspace(0.01, 1, count))  # the root spaces points evenly on the arm
    angles = 2 * turns * np.pi * along + 2 * np.pi * start
    return np.column_stack([2 * along * np.cos(angles), 2 * along * np.sin(angles)])


def _spirals(positives: int, negatives: int, _: Generator) -> tuple[Floats, Floats]:
    return _arm(positives, 1.5), -_arm(negatives, 1.5)


def _three_spirals(count: int, _: Generator) -> Dataset:
    return _lettered([_arm(share, 1, n / 3) for n, share in enumerate(_shares(count, 3))])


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


def _several_blobs(count: int, _: Generator, class_count: int) -> Dataset:
    """Places the blobs on one ring, so that they stay in view however many there are."""
    centres = 3 * _arc(class_count, 1, closed=True)
    shares = _shares(count, class_count)
    return _lettered([np.tile(centre, (n, 1)) for centre, n in zip(centres, shares, strict=True)])


def _unbalanced(count: int, random: Generator) -> Dataset:
    rare = max(1, count // 10)
    return Dataset.of_classes(*_blobs(rare, count - rare, random))


def _number_line(count: int, _: Generator) -> Dataset:
    """Puts the positive class between two negative groups, so no threshold separates them."""
    middle, left, right = _shares(count, 3)
    runs = np.linspace(0, 1, middle), np.linspace(-2, -0.8, left), np.linspace(1.7, 2.5, right)
    return Dataset(np.concatenate(runs)[:, None], np.repeat([1, 0], [middle, left + right]))


def _empty_line() -> Dataset:
    return Dataset(np.empty((0, 1)))


def _curve(count: int, random: Generator) -> Dataset:
    x = np.sort(random.uniform(-3, 3, count))
    return Dataset(np.column_stack([x, np.sin(1.5 * x) + x / 3]), None, feature_names=("x", "y"))


def _clouds(count: int, random: Generator) -> Dataset:
    """Makes two clusters, with one point in twenty scattered around them."""
    strays = random.uniform(-2.5, 2.5, (count // 20, 2))
    first, second = _shares(count - len(strays), 2)
    return Dataset(np.vstack([*_blobs(first, second, random), strays]), None)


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
        _blurred("unbalanced", tr_noop("Unbalanced classes"), _unbalanced, 200, 0.9),
        _blurred("number-line", tr_noop("A number line"), _number_line, 15, 0.05),
        _blurred("several-blobs", tr_noop("Several blobs"), _several_blobs, 120, 0.4, CLASS_COUNT),
        _blurred("three-spirals", tr_noop("Three spirals"), _three_spirals, 180, 0.05),
        _blurred("curve", tr_noop("A noisy curve"), _curve, 60, 0.15, task=REGRESSION),
        _blurred("clouds", tr_noop("Clusters with outliers"), _clouds, 120, 0.35, task=NOVELTY),
        Preset("iris", tr_noop("Iris"), iris.iris, (), iris.CREDIT),
        Preset("li-hang-3", tr_noop("Li Hang: three points"), textbook.three, (), textbook.LI_HANG),
        Preset("li-hang-5", tr_noop("Li Hang: five points"), textbook.five, (), textbook.LI_HANG),
        Preset("watermelon", tr_noop("Watermelon 3.0α"), textbook.watermelon, (), textbook.ZHOU),
        Preset("empty", tr_noop("Empty"), Dataset),
        Preset("empty-line", tr_noop("Empty number line"), _empty_line),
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
