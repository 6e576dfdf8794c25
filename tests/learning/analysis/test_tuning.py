import numpy as np
import pytest
from scipy.spatial.distance import pdist

from kernelstudio.learning.analysis.tuning import suited_gamma


@pytest.mark.parametrize("features", [1, 2, 5, 60])
@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_a_suited_gamma_reaches_some_points_and_not_all_in_any_dimension(features, scale):
    points = scale * np.random.default_rng(0).normal(size=(200, features))
    for space, power in (("gaussian", 2), ("laplacian", 1)):
        values = np.exp(-suited_gamma(points, space) * pdist(points) ** power)
        assert np.quantile(values, 0.95) > 0.3 and np.median(values) < 0.7
    assert 0.5 < suited_gamma(points, "polynomial") * (points**2).sum(axis=1).mean() < 2
