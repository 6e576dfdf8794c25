import itertools

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_wine

from kernelstudio.explain.advice import suggest
from kernelstudio.explain.verdict import diagnosed_verdict
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

NOISY_MOONS = PresetChoice("moons", {"count": 200, "noise": 0.3}).dataset()


def breast_cancer():
    points, classes = load_breast_cancer(return_X_y=True)
    return Dataset.binary(points[:, :2], 2.0 * classes - 1)


@pytest.mark.parametrize("dataset", [NOISY_MOONS, breast_cancer()], ids=["moons", "cancer"])
def test_a_sound_soft_margin_is_explained_and_gets_no_suggestion(dataset):
    solved = SolvedStudy.of(Study(dataset))
    assert len(solved.classifier.mistakes) > 10
    assert suggest(solved) == ()
    assert diagnosed_verdict(solved).advice == (
        "This kernel could separate the classes. With C = 1, the model accepts some misclassified"
        " points to get a wider margin."
    )


def test_the_hard_margin_is_not_offered_for_the_sake_of_one_outlier():
    solved = SolvedStudy.of(Study(PresetChoice("outlier").dataset(), Settings(space="linear")))
    assert len(solved.classifier.mistakes) and solved.separability.in_feature_space
    assert suggest(solved) == ()


def test_a_hard_margin_that_fails_is_offered_the_soft_one_and_not_the_way_back():
    (fix,) = suggest(SolvedStudy.of(Study(NOISY_MOONS, Settings("hard"))))
    assert fix.label == "Use the soft margin" and suggest(SolvedStudy.of(fix.study)) == ()


@pytest.mark.parametrize("preset", ["noisy-xor", "circles", "moons"])
def test_suggestions_help_on_fresh_points_and_never_lead_in_a_circle(preset):
    dataset = PresetChoice(preset, {"count": 90}).dataset()
    fresh = PresetChoice(preset, {"count": 1000, "seed": 1}).dataset()

    def accuracy(solved):
        fit = solved.classifier
        return np.mean(fresh.labels * fit.function(fresh.points) > fit.rounding) if fit else 0.5

    def follow(solved, path):
        count = 0
        for fix in suggest(solved):
            fixed = SolvedStudy.of(fix.study)
            assert fix.study.settings not in path
            assert accuracy(fixed) > accuracy(solved), (path, fix.label)
            count += 1 + follow(fixed, [*path, fix.study.settings])
        return count

    spaces = [("linear", 1), ("normal-density", 1), ("gaussian", 0.01), ("gaussian", 1e4)]
    starts = [Settings("hard", "linear")] + [
        Settings("soft", space, {"gamma": gamma, "C": C})
        for (space, gamma), C in itertools.product(spaces, (1e-3, 1))
    ]
    assert sum(follow(SolvedStudy.of(Study(dataset, start)), [start]) for start in starts) >= 5


def regression(values, **settings):
    points = np.column_stack([np.arange(len(values)), values])
    return SolvedStudy.of(Study(Dataset(points, None), Settings("svr", values=settings)))


@pytest.mark.parametrize(
    ("values", "name"),
    [
        ([30e3, 45e3, 70e3, 120e3, 300e3], "flat"),
        (1e4 * np.sin(np.arange(60) / 6), "flat"),
        ([0.01, 0.03, 0.02, 0.08], "wide-tube"),
    ],
)
def test_a_regression_out_of_scale_with_its_target_gets_settings_that_follow_it(values, name):
    (found,) = suggest(regression(values))
    cured = SolvedStudy.of(found.study)
    assert found.diagnosis == name
    assert np.ptp(cured.fit.decision) > np.ptp(values) / 3
    assert not suggest(cured)


def test_wine_is_advised_to_standardise_and_keeps_its_points():
    dataset = Dataset(*load_wine(return_X_y=True), ("a", "b", "c"))
    found = suggest(SolvedStudy.of(Study(dataset)))[0]
    assert found.study.settings.standardise
    assert found.study.dataset is dataset
    assert not suggest(SolvedStudy.of(found.study))
