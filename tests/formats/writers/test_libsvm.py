import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from kernelstudio.commands.libsvm_export import data_export
from kernelstudio.errors import InputError
from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.formats.tables.importing import import_dataset
from kernelstudio.formats.writers.libsvm_model import model_text
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import SPACES, Settings
from kernelstudio.learning.training import train
from tests.learning.data.mixed import mixed

HELD = ["linear", "polynomial", "gaussian", "sigmoid", "quadratic"]
MOONS = PresetChoice("moons", {"count": 60, "noise": 0.25}).dataset()
PROBES = np.random.default_rng(0).uniform(-2, 2, (300, 2))


@pytest.fixture
def libsvm_answers(tmp_path):
    """Runs `svm-predict`, and returns each line's label and its prediction."""
    if not shutil.which("svm-predict"):
        pytest.skip("LIBSVM's svm-predict is not installed")

    def answers(trained, data):
        (tmp_path / "data").write_text(data)
        (tmp_path / "model").write_text(model_text(trained))
        subprocess.run(["svm-predict", "-q", "data", "model", "out"], cwd=tmp_path, check=True)
        return [float(line.split()[0]) for line in data.splitlines()], np.loadtxt(tmp_path / "out")

    return answers


@pytest.fixture
def assert_agrees(libsvm_answers):
    def check(trained, probes=PROBES):
        probed = replace(trained, dataset=trained.dataset.added(probes, 0))
        ours = np.where(trained.decision(probed.dataset.points)[0] > 0, 1, -1)
        assert libsvm_answers(trained, data_export(probed).text)[1].tolist() == ours.tolist()

    return check


@pytest.fixture
def every_row(libsvm_answers):
    """Returns the labels, LIBSVM's predictions and their rows: training rows, then test rows."""

    def answers(trained):
        data = data_export(trained).text + data_export(trained).second_text
        return *libsvm_answers(trained, data), np.argsort(trained.dataset.is_test, kind="stable")

    return answers


@pytest.mark.parametrize("model", ["soft", "perceptron"])
@pytest.mark.parametrize("space", HELD[:4])
@pytest.mark.parametrize(("features", "classes"), [(1, 3), (4, 2), (3, 5)])
def test_svm_predict_agrees_on_a_table(every_row, table, model, space, features, classes):
    settings = Settings(model, space, {"gamma": 0.3}, standardise=True, class_weights="balanced")
    trained = train(table(features, classes), settings)
    labels, theirs, rows = every_row(trained)
    numbers = np.array([-1, 1] if classes == 2 else range(1, classes + 1))
    assert labels == numbers[trained.dataset.classes[rows]].tolist()
    assert theirs.tolist() == numbers[trained.predicted[rows].astype(int)].tolist()


def test_classes_that_are_whole_numbers_keep_them_even_if_one_has_no_points(every_row, table):
    dataset = table(class_names=("7", "-2", "0", "40"))
    dataset = replace(dataset, classes=np.array([1, 2, 3])[dataset.classes])
    trained = train(dataset, Settings(standardise=True))
    _, theirs, rows = every_row(trained)
    assert theirs.tolist() == [int(dataset.class_names[int(i)]) for i in trained.predicted[rows]]


@pytest.mark.parametrize("model", ["svr", "one-class"])
@pytest.mark.parametrize("space", HELD[:4])
@pytest.mark.parametrize("values", [{"nu": 0.3, "C": 20}, {"nu": 1, "epsilon": 1e4}])
def test_svm_predict_agrees_on_values_and_outliers(every_row, table, model, space, values):
    trained = train(table(), Settings(model, space, {"gamma": 0.3, **values}, standardise=True))
    labels, theirs, rows = every_row(trained)
    assert theirs == pytest.approx(trained.predicted[rows], abs=1e-9)
    assert labels == (trained.dataset.points[rows, -1].tolist() if model == "svr" else [1] * 60)


def test_svm_predict_agrees_on_several_classes_far_from_the_origin(every_row, table):
    dataset = table()
    trained = train(replace(dataset, points=dataset.points + 1e10), Settings(space="linear"))
    _, theirs, rows = every_row(trained)
    assert theirs.tolist() == (trained.predicted[rows] + 1).tolist()


@pytest.mark.parametrize("model", ["logistic", "least-squares", "ridge", "pca"])
def test_a_model_that_libsvm_lacks_is_refused(model):
    with pytest.raises(InputError, match="LIBSVM has no such model"):
        model_text(train(MOONS, Settings(model)))


def test_one_against_the_rest_is_refused(table):
    with pytest.raises(InputError, match="supports only one-vs-one"):
        model_text(train(table(), Settings(multiclass="one-vs-rest")))


@pytest.mark.parametrize("model", ["soft", "perceptron"])
@pytest.mark.parametrize("space", HELD)
@pytest.mark.parametrize("step", [1, -1])
def test_svm_predict_agrees_on_every_point(assert_agrees, space, model, step):
    values = {"C": 10, "gamma": 0.7, "degree": 3, "coef0": 0.5, "update_limit": 300}
    assert_agrees(train(MOONS.subset(np.arange(60)[::step]), Settings(model, space, values)))


def test_svm_predict_agrees_with_a_hard_margin(assert_agrees):
    assert_agrees(train(MOONS, Settings("hard", values={"gamma": 5})))


@pytest.mark.parametrize("space", ["linear", "gaussian"])
@pytest.mark.parametrize("offset", [1e6, 1e9])
def test_svm_predict_agrees_far_from_the_origin(assert_agrees, space, offset):
    dataset = replace(MOONS, points=MOONS.points + offset)
    assert_agrees(train(dataset, Settings(space=space, values={"C": 100})), PROBES + offset)


def test_svm_predict_agrees_where_f_is_tiny_everywhere(assert_agrees):
    dataset = replace(MOONS, points=1e-6 * MOONS.points + 1000)
    assert_agrees(train(dataset, Settings(space="linear")), np.empty((0, 2)))


def test_a_model_that_libsvm_would_round_to_other_classes_is_refused():
    dataset = replace(MOONS, points=1e-2 * MOONS.points + 1e4)
    with pytest.raises(InputError, match="Standardise"):
        model_text(train(dataset, Settings(space="quadratic", values={"C": 1e-3})))


def test_svm_predict_agrees_where_w_is_zero(assert_agrees):
    solution = train(PresetChoice("xor").dataset(), Settings(space="linear", values={"C": 0.7}))
    assert solution.fits[0].is_flat
    assert_agrees(solution)


@pytest.mark.parametrize("space", [space for space in SPACES if space not in HELD])
def test_a_kernel_that_libsvm_lacks_is_refused_with_the_reason(space):
    formula = "x1*z1" if space == "typed-kernel" else "x1*x2"
    with pytest.raises(InputError, match=r"does not support|no Laplacian"):
        model_text(train(MOONS, Settings(space=space, formula=formula)))


def test_a_missing_model_is_refused_with_the_reason():
    with pytest.raises(InputError, match="no hard margin"):
        model_text(train(MOONS, Settings("hard", "linear")))
    with pytest.raises(InputError, match="both classes"):
        model_text(train(Dataset(), Settings()))


def test_the_data_open_again_with_the_same_points():
    dataset = MOONS.added([0, 0], 1)
    again = import_dataset(
        DataFile("moons", data_export(train(dataset, Settings())).text.encode()).table()
    ).dataset
    assert replace(again, row_names=None) == replace(dataset, label_name="label")


def test_svm_predict_agrees_on_words_dates_and_gaps(every_row):
    trained = train(replace(mixed(), is_test=np.arange(60) % 4 == 0), Settings(standardise=True))
    _, theirs, rows = every_row(trained)
    assert theirs.tolist() == (2 * trained.predicted[rows] - 1).tolist()
    assert "2 = sex=male, 3 = port=C" in data_export(trained).note
