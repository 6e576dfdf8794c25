import re

import pytest
from sklearn.datasets import load_breast_cancer, load_iris

from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.explain.advice import suggest
from kernelstudio.explain.diagnoses import diagnose
from kernelstudio.explain.summary import named_space
from kernelstudio.explain.verdict import verdict
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

XOR, CIRCLES = PresetChoice("xor").dataset(), PresetChoice("circles").dataset()


def said(dataset, model, space, **values):
    return verdict(SolvedStudy.of(Study(dataset, Settings(model, space, values))))


def offers(dataset, model, space, **values):
    """Each suggestion's label, with the headline that it leads to."""
    fixes = suggest(SolvedStudy.of(Study(dataset, Settings(model, space, values))))
    return {fix.label: verdict(SolvedStudy.of(fix.study)).headline for fix in fixes}


@pytest.mark.parametrize("model", ["perceptron", "hard", "soft"])
@pytest.mark.parametrize(
    ("space", "answers"),
    [("linear", [False]), ("paraboloid", [False, False]), ("product", [False, True])],
)
def test_both_questions_are_answered_whatever_the_model(model, space, answers):
    assert [value for _, value in said(XOR, model, space, C=0.01).answers] == answers


def test_the_figures_are_the_textbooks():
    text = said(PresetChoice("li-hang-3").dataset(), "hard", "linear").text
    assert text.startswith("Separated · margin 1.41 · 2 support vectors · 0 of 3 training points")


def test_a_soft_margin_that_errs_on_separable_points_blames_c_and_offers_the_hard_margin():
    soft = said(CIRCLES, "soft", "normal-density")
    assert "C = 1 is so low" in soft.advice
    assert offers(CIRCLES, "soft", "normal-density")["Use the hard margin"] == "Separated"


def test_one_click_goes_on_from_not_separable():
    hard = said(XOR, "hard", "linear")
    assert hard.headline.startswith("Not separable")
    assert offers(XOR, "hard", "linear") == {"Use the Gaussian kernel": "Separated"}


def test_no_kernel_is_offered_for_a_point_in_both_classes():
    twice = Dataset.of_classes([[0, 0], [1, 1]], [[-0.0, 0]])
    assert "same place" in said(twice, "hard", "linear").advice
    assert not any("Gaussian" in label for label in offers(twice, "hard", "gaussian"))


def test_a_perceptron_that_stopped_early_can_be_continued():
    stopped = said(CIRCLES, "perceptron", "normal-density", update_limit=100)
    assert stopped.headline == "Separable, but stopped early"
    assert offers(CIRCLES, "perceptron", "normal-density", update_limit=100) == {
        "Continue": "Separated: the perceptron converged"
    }
    assert "cannot converge" in said(XOR, "perceptron", "linear").headline


@pytest.mark.parametrize("space", ["normal-density", "gaussian"])
def test_the_margin_of_a_lift_or_a_kernel_is_said_to_be_in_feature_space(space):
    assert said(CIRCLES, "hard", space).figures[0].endswith(" in feature space")


def test_a_range_of_optimal_b_is_stated():
    pair = Dataset.of_classes([[2, 0]], [[0, 0]])
    assert "from −1 to 0.6" in said(pair, "soft", "linear", C=0.1).advice


@pytest.mark.parametrize("seed", range(30))
def test_lifting_circles_has_no_mistakes_for_any_seed(seed):
    choice = PresetChoice("circles", {"seed": seed})
    solved = SolvedStudy.of(Study.of_preset(choice, EXAMPLES["lifting-circles"].settings))
    assert len(solved.classifier.mistakes) == 0


@pytest.mark.parametrize("name", sorted(EXAMPLES.keys() - {"overfitting"}))
def test_every_example_opens_solved_with_nothing_to_warn_of(name):
    solved = SolvedStudy.of(EXAMPLES[name].study())
    assert verdict(solved).tone != "alert"
    assert diagnose(solved) == []


def test_the_overfitting_example_learns_its_points_and_fails_on_fresh_ones():
    def accuracy(study):
        fresh = PresetChoice("moons", {"count": 2000, "noise": 0.3, "seed": 1}).dataset()
        return (SolvedStudy.of(study).classifier.function(fresh.points) * fresh.labels > 0).mean()

    study = EXAMPLES["overfitting"].study()
    assert len(SolvedStudy.of(study).classifier.mistakes) == 0
    assert accuracy(study) < accuracy(study.with_settings(Settings())) - 0.03


def test_breast_cancer_is_separable_by_a_hyperplane_in_its_thirty_features():
    dataset = Dataset(*load_breast_cancer(return_X_y=True))
    said = verdict(SolvedStudy.of(Study(dataset, Settings(space="linear", standardise=True))))
    assert said.answers == (("Linearly separable", True),)


def test_of_several_classes_the_pair_that_fails_is_named():
    dataset = Dataset(*load_iris(return_X_y=True), ("a", "b", "c"))
    said = verdict(SolvedStudy.of(Study(dataset, Settings("hard", "linear"))))
    assert said.headline == "Not separable: a hard margin is impossible"
    assert said.advice.startswith("c vs b:")
    assert said.answers == (("Not linearly separable", False),)
    assert said.answers_text == "c vs b: Not linearly separable"


@pytest.mark.parametrize("limit", [50, 20_000])
def test_a_perceptron_says_why_it_stopped_before_its_limit(limit):
    dataset = Dataset.binary([(0, 0), (1, 1), (0, 1), (1, 0)], [1, 1, -1, -1])
    settings = Settings("perceptron", "linear").with_values(update_limit=limit)
    said = verdict(SolvedStudy.of(Study(dataset, settings)))
    assert f"{min(limit, 200)} updates" in said.figures
    assert ("stopped after" in said.advice) == (limit > 200)


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ("x1 x2", "h = x₁ x₂"),
        ("h = x1 x2", "h = x₁ x₂"),
        ("z = x1 x2", "h = x₁ x₂"),
        ("φ(x) = (x1, x2, x1 x2)", "φ(x) = (x₁, x₂, x₁ x₂)"),
    ],
)
def test_a_typed_lift_is_named_with_one_left_side(typed, named):
    assert named_space(Settings(space="typed-lift", formula=typed)) == named


def test_the_counts_are_out_of_the_training_points_and_the_test_points():
    points, classes = [[0], [1], [2], [3], [0.5], [2.5], [2.6]], [0, 0, 1, 1, 0, 1, 0]
    dataset = Dataset(points, classes, is_test=[False] * 4 + [True] * 3)
    assert said(dataset, "hard", "linear").figures[-2:] == (
        "0 of 4 training points are misclassified",
        "test accuracy 66.7% (2 of 3)",
    )


@pytest.mark.parametrize(
    ("space", "words"),
    [
        ("product", "Separable after the lift"),
        ("paraboloid", "Not separable after the lift"),
        ("gaussian", "Separable with this kernel"),
    ],
)
def test_separability_is_said_of_the_lift_or_of_the_kernel(space, words):
    answers = said(XOR, "hard", space).answers
    assert [text for text, _ in answers] == ["Not linearly separable", words]


def test_a_range_of_offsets_has_ends_that_print_differently():
    dataset = Dataset([[-128_001], [-128_000]], [0, 1])
    solved = SolvedStudy.of(Study(dataset, Settings("soft", "linear", values={"C": 0.001})))
    low, high = re.findall(r"from (\S+) to (\S+)", verdict(solved).advice)[0]
    assert low != high
