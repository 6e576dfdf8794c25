import pytest

from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.scene import Scene


@pytest.mark.parametrize("name", EXAMPLES)
def test_only_the_outlier_example_makes_a_mistake(name):
    mistakes = Scene.of(EXAMPLES[name].study()).classifier.mistakes
    assert len(mistakes) == (1 if name == "outlier" else 0)
