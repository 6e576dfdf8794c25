"""`export --plane` and `export --json`, checked against scikit-learn."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import kernelstudio as ks

X, Y = load_wine(return_X_y=True)
NAMES = load_wine().feature_names
EXPORT = "export wine.csv --standardise --gamma 0.1 --view original -o wine.svg"


@pytest.fixture(autouse=True)
def wine(run):
    rows = (",".join([*map(str, row), "abc"[label]]) for row, label in zip(X, Y, strict=True))
    Path("wine.csv").write_text("\n".join([",".join([*NAMES, "class"]), *rows]))


@pytest.mark.parametrize(
    ("plane", "has_regions"), [("fitted", True), ("principal", True), ("ash,magnesium", False)]
)
def test_the_json_counts_the_points_that_disagree_with_the_plane(report, plane, has_regions):
    said, x = report(EXPORT, "--plane", plane), scale(X)
    origin, axes = np.array(said["plane"]["origin"]), np.array(said["plane"]["axes"])
    peer = SVC(gamma=0.1, tol=1e-8).fit(x, Y)
    feet = origin + (x - origin) @ np.linalg.pinv(axes) @ axes
    assert said["disagreeing"] == np.count_nonzero(peer.predict(feet) != peer.predict(x))
    assert (said["regions"], said["inputs"]) == (has_regions, NAMES)
    assert ("would be misleading" in Path("wine.svg").read_text("utf-8")) != has_regions


def test_the_fitted_plane_is_the_default_and_a_figure_keeps_it(report):
    said, drawn = report(EXPORT, "--embed-study"), Path("wine.svg").read_bytes()
    assert said == report(EXPORT, "--plane", "fitted", "--embed-study")
    assert Path("wine.svg").read_bytes() == drawn and b"chosen to match the model" in drawn
    assert report("export wine.svg -o again.svg") == said


def test_the_panels_of_a_grid_share_a_plane_and_each_keeps_the_rule(report):
    said = report(EXPORT, "--vary", "gamma=0.1,10")
    assert [panel["regions"] for panel in said["panels"]] == [True, False]
    assert Path("wine.svg").read_text("utf-8").count("would be misleading") == 1
    assert said["plane"] == report(EXPORT)["plane"]


@pytest.mark.parametrize(
    ("plane", "cause"),
    [("best", "“fitted”, “principal”"), ("ash,ash", "different"), ("ash,oak", "oak")],
)
def test_a_plane_that_does_not_exist_is_refused(run, plane, cause):
    code, _, message = run(EXPORT, "--plane", plane)
    assert code and cause in message and not Path("wine.svg").exists()


def test_the_api_takes_the_plane_as_a_keyword():
    ks.load("wine.csv").solve().export("wine.svg", "original", plane=["flavanoids", "proline"])
    drawn = Path("wine.svg").read_text("utf-8")
    assert ">flavanoids<" in drawn and "fitted axis" not in drawn
