"""A row of weight 0 changes nothing that is learnt."""

from dataclasses import replace

import numpy as np
import pytest

from kernelstudio.learning.analysis.accuracy_map import AccuracyMap
from kernelstudio.learning.analysis.cross_validation import cross_validated
from kernelstudio.learning.analysis.evaluation import held_out
from kernelstudio.learning.analysis.tuning import suited_settings
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import train
from kernelstudio.study import Study

RANDOM = np.random.default_rng(0)
CLASSES = np.arange(30) % 3 == 0
CLEAN = Dataset(RANDOM.normal(size=(30, 3)) + CLASSES[:, None], CLASSES)
STRAYS = Dataset(RANDOM.normal(size=(9, 3)) * [9999, 1, 50], [1] * 9, weights=[0] * 9)
SOILED = STRAYS.joined(CLEAN)


@pytest.mark.parametrize("model", MODELS)
def test_the_model_is_the_same_without_them(model):
    settings = Settings(model, standardise=True, class_weights="balanced")
    clean, soiled = (train(each, settings).decision(CLEAN.points) for each in (CLEAN, SOILED))
    assert clean.size and soiled == pytest.approx(clean)


@pytest.mark.parametrize("model", MODELS)
def test_the_chosen_settings_are_the_same_without_them(model):
    assert suited_settings(SOILED, Settings(model)) == suited_settings(CLEAN, Settings(model))


def test_the_folds_and_the_held_out_rows_are_the_same_without_them():
    settings = Settings(standardise=True)
    clean, soiled = (cross_validated(each, settings) for each in (CLEAN, SOILED))
    assert (soiled.accuracy, soiled.predicted.tolist()) == (
        clean.accuracy,
        clean.predicted.tolist(),
    )
    clean, soiled = (AccuracyMap.of(each, settings) for each in (CLEAN, SOILED))
    assert (soiled.grid, soiled.folds.tolist()) == (clean.grid, [-1] * 9 + clean.folds.tolist())
    clean, soiled = (held_out(each, settings.task, 0.3).is_test for each in (CLEAN, SOILED))
    assert soiled.tolist() == [False] * 9 + clean.tolist()


def test_the_plane_of_the_picture_is_the_same_without_them():
    assert Study(SOILED).places[9:] == pytest.approx(Study(CLEAN).places)


def test_a_class_of_weight_zero_does_not_enter_the_standardising():
    three = replace(SOILED, classes=[2] * 9 + [*CLASSES], class_names=("a", "b", "c"), weights=None)
    soiled = train(three, Settings(standardise=True, class_weights=(("c", 0),)))
    clean = train(CLEAN, Settings(standardise=True))
    assert soiled.decision(CLEAN.points) == pytest.approx(clean.decision(CLEAN.points))
