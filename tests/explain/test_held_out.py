"""The sentences that go with a cross-validated result."""

from kernelstudio.explain.held_out import remarks
from kernelstudio.learning.analysis import assessment
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import train


def said_of_the_folds(preset):
    trained = train(PresetChoice(preset).dataset(), Settings(space="linear"))
    scores = assessment.Assessment.of(trained, assessment.tested(trained), ())
    return [sentence for sentence in remarks(scores) if "fold" in sentence]


def test_folds_that_agree_are_not_given_as_a_range():
    assert said_of_the_folds("blobs") == ["Every fold gives 100% accuracy."]


def test_folds_that_differ_are_given_as_a_range():
    (sentence,) = said_of_the_folds("moons")
    assert sentence.startswith("The results of the folds range from ")
