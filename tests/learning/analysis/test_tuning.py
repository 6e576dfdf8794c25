import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.datasets import load_breast_cancer, load_iris, load_wine

from kernelstudio.learning.analysis.tuning import suited_gamma, suited_settings
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import train


@pytest.mark.parametrize("features", [1, 2, 5, 60])
@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_a_suited_gamma_reaches_some_points_and_not_all_in_any_dimension(features, scale):
    points = scale * np.random.default_rng(0).normal(size=(200, features))
    for space, power in (("gaussian", 2), ("laplacian", 1)):
        values = np.exp(-suited_gamma(points, space) * pdist(points) ** power)
        assert np.quantile(values, 0.95) > 0.3 and np.median(values) < 0.7
    assert 0.5 < suited_gamma(points, "polynomial") * (points**2).sum(axis=1).mean() < 2


@pytest.mark.parametrize("load", [load_breast_cancer, load_iris, load_wine])
def test_a_real_table_opens_on_settings_that_fit_it_without_storing_it(load):
    table = load()
    dataset = Dataset(table.data, table.target, tuple(table.target_names))
    trained = train(dataset, suited_settings(dataset, Settings()))
    assert len(trained.mistakes) < 0.04 * len(dataset)
    assert len(trained.support_vectors) < 0.5 * len(dataset)


def test_a_large_target_gets_a_penalty_and_a_tube_that_let_f_reach_it():
    salaries = [30e3, 45e3, 70e3, 120e3, 300e3]
    dataset = Dataset(np.column_stack([range(1, 6), salaries]), None)
    (fit,) = train(dataset, suited_settings(dataset, Settings("svr"))).fits
    assert np.ptp(fit.decision) > 0.5 * np.ptp(salaries)
