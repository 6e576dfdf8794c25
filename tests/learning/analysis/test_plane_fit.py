"""The fitted plane agrees with the model, by scikit-learn's own predictions."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits, load_iris, load_wine
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from kernelstudio.display import Annotations, Callout
from kernelstudio.errors import InputError
from kernelstudio.formats.study.study_file import dumps, loads
from kernelstudio.learning.analysis.agreement import agreement
from kernelstudio.learning.analysis.plane_fit import FittedPlane
from kernelstudio.learning.analysis.plane_loss import PlaneLoss
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.progress import unwatched
from kernelstudio.learning.settings import Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study
from tests.learning.data.mixed import mixed


def table(load, rows=slice(None)):
    x, y = load(return_X_y=True)
    return Dataset(x[rows], y[rows], tuple(map(str, np.unique(y[rows]))))


def study_of(dataset, model="soft", space="gaussian", **options):
    values = {"gamma": 1 / dataset.dimension, **options.pop("values", {})}
    return Study(dataset, Settings(model, space, values, standardise=True, **options))


def share(solved):
    return agreement(solved.trained, solved.study.slice, solved.study.places).share


WINE = table(load_wine)
DIGITS = table(load_digits, slice(300))
DIABETES = Dataset(np.column_stack(load_diabetes(return_X_y=True))[:200], None)


@pytest.mark.parametrize("load", [load_iris, load_wine, load_breast_cancer])
@pytest.mark.parametrize("space", ["gaussian", "linear", "polynomial", "sigmoid"])
def test_at_most_one_point_in_twenty_disagrees_with_its_place(load, space):
    dataset = table(load)
    solved = SolvedStudy.of(study_of(dataset, space=space, values={"coef0": 1}))
    if not solved.trained.fits:  # an indefinite kernel has no solution to fit a plane to
        assert solved.with_plane() is solved
        return
    fitted = solved.with_plane()
    kernel = solved.fit.kernel.sklearn_name
    x, plane = scale(dataset.points), fitted.study.slice
    peer = SVC(kernel=kernel, gamma=1 / dataset.dimension, degree=2, coef0=1, tol=1e-8)
    peer.fit(x, dataset.classes)
    feet = plane.origin + (x - plane.origin) @ plane.axes.T @ plane.axes
    assert np.mean(peer.predict(feet) != peer.predict(x)) == pytest.approx(share(fitted))
    assert share(fitted) <= min(0.05, share(solved))


MODELS = {
    "one against the rest": study_of(WINE, multiclass="one-vs-rest"),
    "Laplacian": study_of(WINE, space="laplacian"),
    "logistic": study_of(WINE, "logistic", "polynomial"),
    "regression": study_of(DIABETES, "svr", values={"C": 100, "epsilon": 5}),
    "linear regression": study_of(DIABETES, "ridge", "linear"),
    "one class": study_of(table(load_iris), "one-class", values={"nu": 0.2}),
}


@pytest.mark.parametrize("name", MODELS)
def test_any_model_that_predicts_gets_a_better_plane(name):
    solved = SolvedStudy.of(MODELS[name])
    assert share(solved.with_plane()) < min(0.1, share(solved))


@pytest.mark.parametrize("name", MODELS)
def test_the_gradient_is_that_of_the_loss(name):
    solved = SolvedStudy.of(MODELS[name])
    plane = solved.study.slice
    loss = PlaneLoss(solved.trained, None, plane.origin, unwatched)
    start = (plane.axes + np.random.default_rng(0).normal(0, 0.2, plane.axes.shape)).ravel()
    measured = approx_fprime(start, lambda axes: loss(axes, 4, 100)[0], 1e-7)
    assert loss(start, 4, 100)[1] == pytest.approx(measured, abs=1e-3 * np.abs(measured).max())


def test_a_table_with_words_and_gaps_gets_a_plane_among_its_inputs():
    solved = SolvedStudy.of(study_of(mixed()))
    fitted = solved.with_plane()
    assert fitted.study.slice.is_fitted and np.isfinite(fitted.study.places).all()
    assert share(fitted) <= share(solved)


def test_a_linear_machine_is_shown_exactly():
    solved = SolvedStudy.of(study_of(table(load_breast_cancer), space="linear")).with_plane()
    f = solved.trained.decision_at(solved.study.slice.inputs(solved.study.places))
    assert f == pytest.approx(solved.trained.own_decision, abs=1e-5)


def test_a_plane_is_fitted_the_same_way_each_time_and_is_kept_in_the_file():
    fitted, again = (SolvedStudy.of(study_of(DIGITS)).with_plane() for _ in range(2))
    assert fitted.study.view == again.study.view and share(fitted) > 0.1
    reopened = SolvedStudy.of(loads(dumps(fitted.study)))
    assert reopened.study.view == fitted.study.view and reopened.with_plane() is reopened


def test_the_plane_turns_only_for_a_model_that_it_shows_badly_and_never_under_a_note():
    study = SolvedStudy.of(study_of(WINE)).with_plane().study
    nudged = SolvedStudy.of(study.with_settings(study.settings.with_values(C=1.05)))
    assert nudged.with_plane() is nudged
    shuffled = study.with_dataset(replace(WINE, points=WINE.points[:, ::-1]))
    other = SolvedStudy.of(shuffled)
    assert share(other.with_plane()) <= 0.05 < share(other)
    note = Callout("here", (0, 0), columns=(), is_on_fitted_plane=True)
    noted = replace(other, study=replace(shuffled, annotations=Annotations(notes=(note,))))
    assert noted.with_plane() is noted


def test_kernel_pca_keeps_the_principal_plane():
    assert not SolvedStudy.of(study_of(WINE, "pca")).with_plane().study.slice.is_fitted


@pytest.mark.parametrize("axes", [((1, 0, 0), (1, 0, 0)), ((1, 0, 0), (0, 1)), ((), ())])
def test_axes_that_make_no_plane_are_refused(axes):
    with pytest.raises(InputError, match="right angles"):
        FittedPlane(axes, 0)
