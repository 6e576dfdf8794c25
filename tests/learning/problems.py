"""Random problems and random edits, from the ordinary to the degenerate."""

from dataclasses import replace

import numpy as np

from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.preparation import Preparation
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.kernels.lifts import LIFTS
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.tasks import NOVELTY
from tests.learning.oracles import TYPED_KERNELS, TYPED_LIFTS

PATTERNS = ("noisy-xor", "circles", "moons", "spirals", "blobs", "outlier", "checkerboard")
VALID_SPACES = ("linear", "polynomial", "gaussian", "laplacian", *(lift.name for lift in LIFTS))
EVERY_SPACE = (*VALID_SPACES, "sigmoid", "typed-lift", "typed-kernel")


def preset(name, **values):
    return PresetChoice(name, values).dataset()


def ordinary(random, most=80):
    return preset(
        str(random.choice(PATTERNS)),
        count=int(random.integers(4, most)),
        noise=float(random.choice([0.02, 0.1, 0.3, 1])),
        seed=int(random.integers(10**6)),
    )


def _repeated(points, random):
    return points[random.integers(len(points), size=len(points)) // 2 * 2]


DISTORTIONS = {
    "none": lambda points, _: points,
    "duplicates": lambda points, _: points[np.arange(len(points)) // 2 * 2],
    "one point in both classes": lambda points, _: np.vstack([points[:-1], points[:1]]),
    "many points in both classes": _repeated,
    "nearly duplicates": lambda points, random: (
        points[np.arange(len(points)) // 2 * 2] + 1e-7 * random.normal(size=points.shape)
    ),
    "collinear": lambda points, _: np.round(64 * points[:, :1]) / 64 * [1, 2] + [0, 1],
    "grid": lambda points, _: np.round(4 * points) / 4,
    "tiny": lambda points, _: 1e-6 * points,
    "huge": lambda points, _: 1e6 * points,
    "far off": lambda points, _: points + 1e6,
    "ages and salaries": lambda points, _: np.round(points * [10, 20_000] + [40, 80_000]),
}


def distorted(dataset, name, random):
    return Dataset.binary(DISTORTIONS[name](dataset.points, random), dataset.labels)


def any_settings(random, spaces=VALID_SPACES, *, extreme=False):
    space = str(random.choice(spaces))
    values = {
        "C": 10 ** random.uniform(-3, 6),
        "gamma": 10 ** (random.uniform(-3, 4) if extreme else random.uniform(-1, 1)),
        "degree": int(random.integers(1, 11 if extreme else 4)),
        "coef0": float(random.choice([0, 1, 5, -1] if extreme else [0, 1])),
    }
    if space == "polynomial" and not extreme:
        values["gamma"] = min(1, values["gamma"])
    formulas = {"typed-lift": TYPED_LIFTS, "typed-kernel": TYPED_KERNELS}.get(space, [""])
    model = "hard" if random.random() < 0.25 else "soft"
    return Settings(model, space, values, str(random.choice(list(formulas))))


def edited(dataset, settings, random):
    """Returns the dataset and the settings after one random edit that a user might make."""
    count, points = len(dataset), dataset.points
    some = random.choice(count, min(count, random.choice([1, 1, 1, 5])), replace=False)
    jitter = points.std(axis=0) * random.normal(size=(len(some), 2))
    match random.integers(10):
        case 0 | 1 | 2:
            return dataset.moved(some, points[some] + random.choice([0.01, 1]) * jitter), settings
        case 3:
            return dataset.moved(some, points[random.integers(count)]), settings
        case 4:
            new = points[some] + random.choice([0, 0.3]) * jitter
            return dataset.added(new, random.choice([0, 1])), settings
        case 5:
            return dataset.flipped(some), settings
        case 6 if count > 10:
            return dataset.removed(some), settings
        case 7:
            other = "soft" if settings.model == "hard" else "hard"
            return dataset, replace(settings, model=other) if random.random() < 0.5 else settings
        case 8:
            gamma = settings.values["gamma"] * 1.3 ** random.normal()
            return dataset, settings.with_values(gamma=gamma, sigma=random.uniform(1, 3))
    penalty = np.clip(settings.C * random.choice([1.1, 10]) ** random.normal(), 1e-3, 1e6)
    return dataset, settings.with_values(C=penalty)


def standardised(dataset):
    return Preparation(dataset, NOVELTY, standardises=True).training_set()


def rows_on(plane, places):
    """Returns the rows of a table of numbers at these places, even on the principal plane."""
    if not plane.is_mixed:
        return plane.rows(places)
    preparation, inputs = plane.preparation, plane.inputs(places)
    rows, scaler = np.tile(plane.row, (len(places), 1)), preparation.scaler
    rows[:, preparation.feature_columns] = (
        inputs * scaler.spread + scaler.centre if scaler else inputs
    )
    return rows
