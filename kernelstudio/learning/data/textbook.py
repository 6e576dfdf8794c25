"""Worked examples from two textbooks, so that students can check their homework."""

from dataclasses import replace

import numpy as np

from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.data.dataset import Dataset

LI_HANG = tr_noop("From Li Hang, Statistical Learning Methods (Tsinghua University Press).")
ZHOU = tr_noop("From Zhou Zhihua, Machine Learning (Tsinghua University Press, 2016).")


def three() -> Dataset:
    return Dataset.of_classes([(3, 3), (4, 3)], [(1, 1)])


def five() -> Dataset:
    return Dataset.of_classes([(1, 2), (2, 3), (3, 3)], [(2, 1), (3, 2)])


def watermelon() -> Dataset:
    good = np.column_stack(
        [
            (0.697, 0.774, 0.634, 0.608, 0.556, 0.403, 0.481, 0.437),
            (0.460, 0.376, 0.264, 0.318, 0.215, 0.237, 0.149, 0.211),
        ]
    )
    bad = np.column_stack(
        [
            (0.666, 0.243, 0.245, 0.343, 0.639, 0.657, 0.360, 0.593, 0.719),
            (0.091, 0.267, 0.057, 0.099, 0.161, 0.198, 0.370, 0.042, 0.103),
        ]
    )
    return replace(
        Dataset.of_classes(good, bad),
        class_names=(tr("bad melon"), tr("good melon")),
        feature_names=(tr("density"), tr("sugar content")),
    )
