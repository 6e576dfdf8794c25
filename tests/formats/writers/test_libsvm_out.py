import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from kernelstudio.errors import InputError
from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.formats.tables.importing import import_dataset
from kernelstudio.formats.writers.libsvm_out import data_text, model_text
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import SPACES, Settings
from kernelstudio.learning.training import train

HELD = ["linear", "polynomial", "gaussian", "sigmoid", "quadratic"]
MOONS = PresetChoice("moons", {"count": 60, "noise": 0.25}).dataset()
PROBES = np.random.default_rng(0).uniform(-2, 2, (300, 2))


@pytest.fixture
def assert_agrees(tmp_path):
    if not shutil.which("svm-predict"):
        pytest.skip("LIBSVM's svm-predict is not installed")

    def check(solution, probes=PROBES):
        points = np.vstack([solution.dataset.points, probes])
        (tmp_path / "data").write_text(
            data_text(train(Dataset.binary(points, np.ones(len(points))), Settings()))
        )
        (tmp_path / "model").write_text(model_text(solution))
        subprocess.run(["svm-predict", "-q", "data", "model", "out"], cwd=tmp_path, check=True)
        ours = np.where(solution.fits[0].function(points) > 0, 1, -1)
        assert np.loadtxt(tmp_path / "out").tolist() == ours.tolist()

    return check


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
    dataset = replace(MOONS, points=1e-3 * MOONS.points + 1e6)
    with pytest.raises(InputError, match="Standardise"):
        model_text(train(dataset, Settings(space="quadratic")))


def test_svm_predict_agrees_where_w_is_zero(assert_agrees):
    solution = train(PresetChoice("xor").dataset(), Settings(space="linear", values={"C": 0.7}))
    assert solution.fits[0].is_flat
    assert_agrees(solution)


@pytest.mark.parametrize("space", [space for space in SPACES if space not in HELD])
def test_a_kernel_that_libsvm_lacks_is_refused_with_the_reason(space):
    formula = "x1*z1" if space == "typed-kernel" else "x1*x2"
    with pytest.raises(InputError, match=r"cannot hold|no Laplacian"):
        model_text(train(MOONS, Settings(space=space, formula=formula)))


def test_a_missing_model_is_refused_with_the_reason():
    with pytest.raises(InputError, match="no hard margin"):
        model_text(train(MOONS, Settings("hard", "linear")))
    with pytest.raises(InputError, match="both classes"):
        model_text(train(Dataset(), Settings()))


def test_the_data_open_again_with_the_same_points():
    dataset = MOONS.added([0, 0], 1)
    again = import_dataset(
        DataFile("moons", data_text(train(dataset, Settings())).encode()).table()
    ).dataset
    assert again == dataset
