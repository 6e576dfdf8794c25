"""LIBSVM's own tools score an exported model as we do, on the file that the user gave us."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.skipif(not shutil.which("svm-scale"), reason="LIBSVM is not installed")


def write_sparse(name, labels, indices, seed=0):
    """Writes a sparse LIBSVM file, with features at different scales and a third of them 0."""
    random, lines = np.random.default_rng(seed), []
    for row in range(60):
        place = row % len(labels)
        values = (random.normal(place + 2, 1, len(indices)) * 5.0 ** np.arange(len(indices))).round(
            2
        )
        pairs = zip(indices, values * (random.random(len(indices)) > 1 / 3), strict=True)
        lines.append(" ".join([labels[place], *(f"{i}:{v}" for i, v in pairs if v)]))
    Path(name).write_text("\n".join(line for line in lines if ":" in line) + "\n")


def svm_predict(data, *, is_scaled=False):
    if Path("m.range").exists() and not is_scaled:
        scaled = subprocess.run(
            ["svm-scale", "-r", "m.range", data], capture_output=True, check=True
        )
        Path(data := "scaled").write_bytes(scaled.stdout)
    subprocess.run(["svm-predict", "-q", data, "m", "out"], check=True)
    return np.loadtxt("out").tolist()


@pytest.mark.parametrize("labels", [("1", "2"), ("0", "1"), ("+1", "-1"), ("4.0", "-2.0", "0.0")])
@pytest.mark.parametrize("indices", [(1, 2, 3), (0, 1, 2), (2, 5, 9)])
@pytest.mark.parametrize(
    "flags", ["", "--gamma 0.01", "--kernel linear", "--features x2 --gamma 0.01"]
)
def test_the_users_own_files_get_our_predictions(report, labels, indices, flags):
    write_sparse("own", labels, indices)
    write_sparse("own.test", labels, indices, seed=1)
    ours = report(f"solve own {flags} --test own.test --libsvm-model m --libsvm-data d")
    for own, exported, result in (("own", "d", ours), ("own.test", "d.t", ours["test"])):
        expected = [*map(float, result["predicted"])]
        assert svm_predict(own) == svm_predict(exported, is_scaled=True) == expected


@pytest.mark.parametrize(
    "flags", ["--model svr", "--model one-class", "--kernel poly --standardise"]
)
def test_other_standardised_models_agree_too(report, flags):
    write_sparse("own", ("1", "2"), (1, 2, 4))
    ours = report(f"solve own {flags} --libsvm-model m")
    assert ours["settings"]["standardise"]
    assert svm_predict("own") == pytest.approx([*map(float, ours["predicted"])], abs=1e-4)


def test_a_tie_gets_our_class(report):
    Path("own").write_text("1 1:0.1\n1 1:0.2\n2 1:0.2\n2 1:0.3\n")
    ours = report("solve own --kernel linear --C 1000 --libsvm-model m")
    assert (ours["ties"], svm_predict("own")) == ([1, 2], [1, 1, 1, 2])


def test_a_model_that_svm_scale_cannot_serve_is_refused(run):
    write_sparse("own", ("1", "2"), (0, 1))
    assert (
        "feature with index 0" in run("solve own --kernel poly --standardise --libsvm-model m").err
    )
    assert not Path("m").exists()


def test_a_second_file_replaces_nothing_that_the_user_did_not_name(run):
    write_sparse("d.t", ("1", "2"), (1, 2))
    Path("m.range").write_text("mine")
    assert "already exists" in run("solve d.t --standardise --libsvm-model m").err
    assert Path("m.range").read_text() == "mine"
    Path("m").touch()
    assert "another kind" in run("solve d.t --standardise --libsvm-model m").err
    assert "another kind" in run("solve d.t --libsvm-data m.range").err
    assert Path("m.range").read_text() == "mine"
    Path("d").touch()
    assert "already used" in run("solve d.t --test d.t --libsvm-data d").err
    for _ in range(2):
        assert "svm-scale -r again.range" in run("solve d.t --standardise --libsvm-model again").err
