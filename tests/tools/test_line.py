import math

import pytest

from kernelstudio.errors import InputError
from kernelstudio.learning.data import textbook
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.tools.perceptron.line.maths import Line


def test_the_textbook_line_has_the_textbook_margin_and_touches_its_support_vectors():
    score = Line.of_equation(0.5, 0.5, -2).score(textbook.three())
    assert score.margin == pytest.approx(math.sqrt(2))
    assert (score.mistakes.tolist(), score.nearest.tolist()) == ([], [0, 2])


def test_flipping_a_separating_line_makes_every_point_a_mistake():
    score = Line.of_equation(1, 1, -3).flipped().score(textbook.three())
    assert (score.mistakes.tolist(), score.margin) == ([0, 1, 2], None)


@pytest.mark.parametrize(("label", "mistakes"), [(1, [0]), (-1, [])])
def test_a_point_on_the_line_is_a_tie_that_goes_to_the_negative_class(label, mistakes):
    dataset, line = Dataset.binary([(0.1, 0.2)], [label]), Line.of_equation(1, 1, -0.3)
    for score in (line.score(dataset), line.flipped().score(dataset)):
        assert (score.mistakes.tolist(), score.ties.tolist(), score.margin) == (mistakes, [0], None)


def test_a_line_keeps_its_equation_when_it_is_held_elsewhere():
    line = Line.of_equation(-1, 2, -2).held_near(5 + 7j, 3)
    assert (*line.w, line.b) == pytest.approx((-1, 2, -2))
    assert abs(line.head - line.tail) == pytest.approx(6)


@pytest.mark.parametrize("equation", [(0, 0, 1), (1e-300, 0, 1e300), (1.5e308, 1.5e308, 0)])
def test_an_equation_of_no_line_is_refused(equation):
    with pytest.raises(InputError):
        Line.of_equation(*equation)
