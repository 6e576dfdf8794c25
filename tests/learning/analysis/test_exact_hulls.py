import numpy as np
import pytest

from kernelstudio.learning.analysis.exact_hulls import exact_witness
from kernelstudio.learning.kernels.lifts import LIFTS
from kernelstudio.learning.progress import unwatched


@pytest.mark.parametrize("kind", [each for each in LIFTS if each.has_polynomial_features])
def test_alternating_points_on_a_number_line_get_a_witness_under_every_polynomial_lift(kind):
    points, labels = np.arange(4.0)[:, None], np.array([1.0, -1, 1, -1])
    witness = exact_witness(kind(), points, labels, np.arange(4), unwatched)
    assert witness[labels > 0].sum() == pytest.approx(1) and witness.min() >= 0
    assert (witness * labels) @ kind().features(points) == pytest.approx(0, abs=1e-12)
