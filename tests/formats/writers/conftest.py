from dataclasses import replace

import numpy as np
import pytest

from kernelstudio.learning.data.dataset import Dataset, Roles


@pytest.fixture
def table():
    """Makes a table with everything: units, weights, test rows and an unused column."""

    def made(features=4, classes=3, **changes):
        random = np.random.default_rng(features + classes)
        kinds = random.permutation(np.arange(60) % classes)
        points = random.normal(size=(60, features + 1)) + random.normal(size=(classes, 1))[kinds]
        weights = random.uniform(0.5, 2, 60)
        weights[1] = 0
        dataset = Dataset(
            points * np.geomspace(1, 50, features + 1) + 3,
            kinds,
            tuple("abcdef"[:classes]),
            weights=weights,
            is_test=np.arange(60) % 5 == 0,
            row_names=tuple(f"row {number}" for number in range(60)),
            roles=Roles(frozenset({0})),
        )
        return replace(dataset, **changes)

    return made
