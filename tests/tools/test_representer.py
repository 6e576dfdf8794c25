import numpy as np
import pytest
from sklearn.decomposition import KernelPCA

from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import train
from kernelstudio.tools.bumps.maths import Terms

RANDOM = np.random.default_rng(0)
POINTS = RANDOM.normal(size=(24, 3)) + 0.5
SPACES = ["linear", "polynomial", "gaussian", "laplacian", "sigmoid", "paraboloid"]


def fit_of(dataset, settings):
    return train(dataset, settings).fits[0]


@pytest.mark.parametrize("space", SPACES)
@pytest.mark.parametrize("model", MODELS)
def test_the_terms_and_b_add_up_to_f(model, space):
    points = POINTS[:, :2] if space == "paraboloid" else POINTS
    dataset = Dataset(points + 2.0 * (points[:, :1] > 0.5), (points[:, 0] > 0.5).astype(int))
    values = {"gamma": 0.01, "coef0": 0} if space == "sigmoid" else {}
    fit = fit_of(dataset, Settings(model, space, values))
    places = fit.dataset.points[:5] + 0.3
    for component, f in enumerate(fit.functions):
        terms = Terms.of(fit, component)
        sums = [each.terms.sum() + each.b for each in map(terms.sum_at, places)]
        assert sums == pytest.approx(f(places), abs=1e-6)
        assert terms.partial_sum(len(terms.order))(places) == pytest.approx(f(places), abs=1e-6)
        assert terms.partial_sum(0)(places) == pytest.approx(terms.whole.b)


def test_a_later_components_terms_add_up_to_scikit_learns():
    terms = Terms.of(fit_of(Dataset(POINTS, None), Settings("pca", values={"components": 3})), 2)
    theirs = KernelPCA(3, kernel="rbf", gamma=1).fit(POINTS).transform(POINTS + 0.2)[:, 2]
    assert np.abs(terms.partial_sum(24)(POINTS + 0.2)) == pytest.approx(np.abs(theirs))


def test_only_support_vectors_have_terms_and_the_largest_come_first():
    fit = fit_of(PresetChoice("moons").dataset(), Settings())
    order = Terms.of(fit).order
    assert sorted(order) == list(fit.support_vectors)
    assert (np.diff(fit.multipliers[order]) <= 0).all()
    assert set(fit.labels[order[:4]]) == {-1, 1}
