from dataclasses import replace

import numpy as np
import pytest

from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.explain.advice import suggest
from kernelstudio.explain.diagnoses import diagnose
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.settings import Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study


def solved_of(points, space="gaussian", model="soft", **values):
    dataset = PresetChoice(points).dataset() if isinstance(points, str) else points
    return SolvedStudy.of(Study(dataset, Settings(model, space, values)).fitted())


def names(solved):
    return [found.name for found in diagnose(solved)]


def mistakes(solved):
    return len(solved.classifier.mistakes)


def after_fixes(solved):
    fixes = suggest(solved)
    assert fixes
    return [SolvedStudy.of(fix.study) for fix in fixes]


def ages_and_salaries():
    random = np.random.default_rng(0)
    points = random.normal((40, 80_000), (10, 20_000), size=(60, 2))
    return Dataset.binary(
        points, np.where(points[:, 0] > 40, 1, -1), feature_names=("age", "salary")
    )


def test_watermelon_gets_one_class_at_a_low_gamma_and_all_right_at_a_high_one():
    stiff = solved_of("watermelon", gamma=0.5, C=1)
    assert 17 - mistakes(stiff) == 9
    assert [found.text for found in diagnose(stiff)] == [
        "The model predicts the same class, “bad melon”, for every training point."
    ]
    assert all(mistakes(fixed) <= 2 for fixed in after_fixes(stiff))

    supple = solved_of("watermelon", gamma=10, C=1000)
    assert (mistakes(supple), len(supple.classifier.support_vectors)) == (0, 7)
    assert names(supple) == []


@pytest.mark.parametrize("name", sorted(EXAMPLES.keys() - {"overfitting"}))
def test_a_fine_example_gets_no_diagnosis(name):
    assert names(SolvedStudy.of(EXAMPLES[name].study())) == []


@pytest.mark.parametrize(
    ("space", "model"), [("gaussian", "soft"), ("polynomial", "hard"), ("product", "hard")]
)
def test_xor_is_fine_although_every_point_is_a_support_vector(space, model):
    solved = solved_of("xor", space, model)
    assert solved.classifier.multipliers.all() and names(solved) == []


@pytest.mark.parametrize(
    "dataset",
    [
        Dataset(),
        Dataset.of_classes(np.ones((12, 2)), []),
        Dataset.of_classes([(0, 0.1), (1, 0.1), (2, 0.1)], [(4, 0.1), (5, 0.1), (6, 0.1)]),
        Dataset.of_classes([(0, 0), (1, 0.05)], [(3, 0.02), (4, 0.1)]),
    ],
    ids=["no points", "one class", "a constant coordinate", "a few points in a row"],
)
def test_bare_datasets_get_no_diagnosis(dataset):
    assert names(solved_of(dataset, "linear")) == []


def test_points_that_are_in_both_classes_get_no_fix_that_cannot_help():
    twice = Dataset.of_classes(np.ones((6, 2)), np.ones((6, 2)))
    assert names(solved_of(twice)) == ["all-at-bound"] and suggest(solved_of(twice)) == ()


@pytest.mark.parametrize("space", ["gaussian", "laplacian"])
@pytest.mark.parametrize("C", [1, 1000])
def test_a_narrow_kernel_is_told_to_widen_and_then_does_better_on_new_points(space, C):
    narrow = solved_of("moons", space, gamma=1e4, C=C)
    assert diagnose(narrow)[0].text == (
        "Every training point is a support vector."
        " The model is probably overfitting, and may do badly on new points."
    )
    (fixed,) = after_fixes(narrow)
    new = PresetChoice("moons", {"seed": 1}).dataset()
    before, after = (
        np.mean(new.labels * solved.classifier.function(new.points) > solved.classifier.rounding)
        for solved in (narrow, fixed)
    )
    assert before < 0.9 and after > 0.97 and names(fixed) == []


def test_a_tiny_penalty_is_named_but_left_alone_while_it_predicts_well():
    cheap = solved_of("blobs", "linear", C=1e-3)
    assert (cheap.classifier.multipliers == 1e-3).all()
    assert diagnose(cheap)[0].text == "All multipliers have reached their upper limit, C."
    assert mistakes(cheap) == 0 and suggest(cheap) == ()


def test_where_no_penalty_can_help_the_fix_is_another_kernel():
    (fixed,) = after_fixes(solved_of("xor", "linear", C=1e6))
    assert (fixed.study.settings.space, mistakes(fixed)) == ("gaussian", 0)


@pytest.mark.parametrize("model", ["soft", "hard", "perceptron"])
def test_an_indefinite_kernel_is_named_under_every_model(model):
    solved = solved_of("circles", "sigmoid", model, update_limit=500)
    assert names(solved) == ["indefinite"]
    (fixed,) = after_fixes(solved)
    assert fixed.solution.status in (Status.OPTIMAL, Status.CONVERGED) and mistakes(fixed) == 0


def test_unequal_scales_are_named_and_standardising_mends_the_fit():
    solved = solved_of(ages_and_salaries(), gamma=1e-9)
    found = diagnose(solved)[0]
    assert found.text.startswith("The features have very different scales: salary varies")
    fix = suggest(solved)[0]
    assert fix.study.dataset == solved.study.dataset and fix.study.settings.standardise
    fixed = SolvedStudy.of(fix.study)
    assert mistakes(solved) > 15 and mistakes(fixed) <= 3 and names(fixed) == []


def test_unequal_scales_are_named_when_there_is_no_classifier():
    solved = solved_of(ages_and_salaries(), "polynomial", degree=5)
    assert solved.classifier is None and names(solved) == ["scales"]
    assert SolvedStudy.of(suggest(solved)[0].study).solution.status is Status.OPTIMAL
    assert names(SolvedStudy(solved.study, refusal="refused")) == ["scales"]


@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_the_suggested_gamma_follows_the_size_of_the_coordinates(scale):
    moons = PresetChoice("moons").dataset()
    fixed = after_fixes(solved_of(replace(moons, points=scale * moons.points)))[0]
    assert mistakes(fixed) <= 2 and names(fixed) == []


def test_a_second_diagnosis_does_not_scan_the_points_again(monkeypatch):
    settings = Settings(space="gaussian", values={"gamma": 1e4})
    solved = SolvedStudy.of(Study.of_preset(PresetChoice("moons"), settings))
    first = diagnose(solved)
    monkeypatch.delattr("kernelstudio.explain.diagnoses.neighbour_distance")
    monkeypatch.delattr("kernelstudio.explain.diagnoses.suited_gamma")
    assert first and diagnose(solved) == first
