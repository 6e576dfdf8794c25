import numpy as np
import pytest

from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.learning.training import train


def trained(name):
    study = EXAMPLES[name].study()
    return train(study.dataset, study.settings)


@pytest.mark.parametrize("name", sorted(EXAMPLES.keys() - {"unbalanced", "novelty"}))
def test_an_example_is_solved_with_only_the_mistakes_that_it_teaches(name):
    model = trained(name)
    assert model.status.is_success
    assert len(model.mistakes) == {"outlier": 1, "iris": 4}.get(name, 0)


def test_balancing_finds_more_of_the_rare_class():
    study = EXAMPLES["unbalanced"].study()
    rare = study.dataset.classes == 1
    plain = train(study.dataset, EXAMPLES["outlier"].settings)
    assert trained("unbalanced").predicted[rare].sum() > plain.predicted[rare].sum()


def test_the_novelty_example_leaves_out_its_farthest_point_and_keeps_both_clouds():
    model = trained("novelty")
    assert np.hypot(*model.dataset.points.T).argmax() in model.mistakes
    assert model.predict(np.array([[1, 0.7], [-1, -0.7]])).tolist() == [1, 1]


def test_the_first_component_parts_the_circles():
    model = trained("kernel-pca")
    first, classes = model.own_decision[0], model.dataset.classes
    assert len({(side, index) for side, index in zip(first > 0, classes, strict=True)}) == 2
