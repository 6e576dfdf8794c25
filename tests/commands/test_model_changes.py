from dataclasses import replace

import pytest

from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.commands.model_changes import (
    with_model,
    with_preset,
    with_standardising,
    with_target,
)
from kernelstudio.learning.analysis.tuning import suited_settings
from kernelstudio.learning.data.presets import PRESETS, PresetChoice
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import train
from kernelstudio.study import Study

MELONS = Study.of_preset(PresetChoice("watermelon"))
LEFT_OVER = [
    *(Settings(model, "paraboloid") for model in ("soft", "ridge", "one-class", "pca")),
    Settings(space="typed-lift", formula="log(x2)"),
    Settings(space="typed-kernel", formula="x1 z1 +"),
    Settings(class_weights=(("+1", 0), ("-1", 0))),
]


@pytest.mark.parametrize("name", [name for name in PRESETS if "empty" not in name])
def test_no_preset_is_refused_for_the_settings_left_from_before(name):
    has_count = any(parameter.name == "count" for parameter in PRESETS[name].parameters)
    choice = PresetChoice(name, {"count": 24} if has_count else {})
    for settings in LEFT_OVER:
        study = with_preset(Study(settings=settings), choice, choice.dataset())
        assert train(study.dataset, study.settings).status.is_success


@pytest.mark.parametrize("example", ["outlier", "iris", "regression", "novelty"])
def test_a_tour_of_the_models_ends_with_the_same_points_and_settings(example):
    study = start = EXAMPLES[example].study()
    for model in (*MODELS, start.settings.model):
        study = with_model(study, model)
    assert (study.dataset, study.settings) == (start.dataset, start.settings)


def test_regression_suits_c_and_epsilon_to_each_target_but_keeps_the_users_own():
    grams = MELONS.with_dataset(replace(MELONS.dataset, points=MELONS.dataset.points * (1e3, 1)))
    sugar = with_model(grams, "svr")
    assert (sugar.settings.C, sugar.settings.values["epsilon"]) == (0.4, 0.01)
    density = with_target(sugar, 0).settings
    assert (density.C, density.values["epsilon"]) == (500, 20)
    own = with_model(grams.with_settings(grams.settings.with_values(C=7)), "svr").settings
    assert (own.C, own.values["epsilon"]) == (7, 0.01)


def test_gamma_follows_the_scaling_only_while_it_is_the_suited_one():
    dataset = replace(MELONS.dataset, points=MELONS.dataset.points * (1e3, 1))
    suited = Study(dataset, suited_settings(dataset, Settings()))
    assert with_standardising(suited, False).settings.values["gamma"] < 1e-3
    own = suited.with_settings(suited.settings.with_values(gamma=0.123))
    assert with_standardising(own, False).settings.values["gamma"] == 0.123
