"""Published results, and pitfalls that users of other tools report, through the command line."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

SQUARE = "0,0/0,1/1,0/1,1/0.5,0.5"
LINE = "--kernel linear"


@pytest.fixture
def solved(report):
    def solve(rows, flags, predict=""):
        Path("rows.csv").write_text(rows.replace("/", "\n"))
        Path("new.csv").write_text(predict.replace("/", "\n"))
        return report(f"solve rows.csv {flags}", *(["--predict", "new.csv"] if predict else []))

    return solve


def test_iris_has_the_four_mistakes_that_e1071_reports(solved):
    from sklearn.datasets import load_iris

    table = np.column_stack(load_iris(return_X_y=True))
    result = solved("/".join(",".join(map(str, row)) for row in table), "--standardise --gamma .25")
    assert (result["mistakes"], len(result["machines"])) == (4, 3)


def test_the_melons_have_the_support_vectors_of_exercise_6_2(report):
    result = report("solve --preset watermelon --gamma 0.5 --C 10000")
    assert result["support"] == [1, 5, 6, 11, 13, 14]


def test_the_caltech_final_has_five_points_on_the_margin(solved):
    rows = "1,0,-1/0,1,-1/0,-1,-1/-1,0,1/0,2,1/0,-2,1/-2,0,1"
    result = solved(rows, "--model hard --kernel poly")
    assert result["b"] == approx(-5 / 3)
    assert np.isclose(np.abs(result["decision"]), 1).sum() == 5


def test_a_tie_of_votes_goes_to_the_first_class(solved):
    result = solved("0,0,a/0,3,a/4,0,b/6,1,b/3,5,c/5,6,c", f"{LINE} --C 1000", "2.3,2.3")
    assert result["predictions"] == ["a"]
    assert result["labels"] is result["classes"] is result["b"] is result["multipliers"] is None


def test_only_one_against_one_cuts_out_a_middle_class(solved):
    rows = "0,a/1,a/3,b/4,b/6,c/7,c"
    assert solved(rows, f"{LINE} --C 10")["predicted"] == list("aabbcc")
    middle = solved(rows, f"{LINE} --C 10 --multiclass one-vs-rest")["machines"][1]
    assert (middle["positive"], middle["negative"]) == ("b", None)
    assert [middle["b"], *middle["decision"]] == approx([-1] * 7)


def test_eight_classes_round_a_circle_take_28_machines(solved):
    rows = "/".join(f"{np.cos(n * np.pi / 4)},{np.sin(n * np.pi / 4)},{n}" for n in range(8))
    result = solved(rows, f"{LINE} --C 1000")
    assert (len(result["machines"]), result["predicted"]) == (28, list("01234567"))
    assert result["support"] == list(range(8))


@pytest.mark.parametrize(
    ("last", "flags", "line"),
    [
        ("5,1,5", "--weight w", [0.6, -2]),
        ("/".join(["5,1,1"] * 5), "--features x", [0.6, -2]),
        ("5,1,1", "--features x --class-weight 1=5", [0.6, -2]),
        ("5,1,1", "--features x --class-weight balanced", [0.5, -1.5]),
    ],
)
def test_a_weight_equals_repeated_points(solved, last, flags, line):
    rows = "x,label,w/" + "".join(f"{x},-1,1/" for x in range(5)) + last
    result = solved(rows, f"{LINE} --C 0.1 {flags}")
    assert [*result["w"], result["b"]] == approx(line)


def test_a_class_may_lie_along_the_narrowest_feature(solved):
    corners = product((3, -3), (2, -2), (0.5, -0.5))
    result = solved("/".join(f"{a},{b},{c},{2 * c}" for a, b, c in corners), f"{LINE} --C 100")
    assert (result["w"], result["mistakes"]) == (approx([0, 0, 2], abs=1e-9), 0)
    assert result["separable"]["by_line"]


def test_a_class_may_have_no_region_in_a_slice(solved):
    grid = "/".join(f"{a},{b},3" for a in range(-9, 14) for b in (-5, 0, 5))
    result = solved("x1,x2,x3,class/0,0,0,a/4,0,0,b/2,0,9,c", f"{LINE} --C 100", grid)
    assert set(result["predictions"]) == {"a", "b"}


def test_a_large_target_gives_a_flat_fit_and_a_diagnosis(solved):
    result = solved("1,30000/2,45000/3,70000/4,120000/5,300000", "--target 2 --gamma 1 --C 1")
    assert 69_998.6 <= min(result["predicted"]) < max(result["predicted"]) <= 70_001.4
    assert result["diagnoses"]


def test_a_wide_tube_has_no_support_vector(solved):
    result = solved("0,0.01/1,0.03/2,0.02/3,0.08", f"--target 2 {LINE} --epsilon 0.1")
    assert (result["support"], result["predicted"]) == ([], approx([0.045] * 4))


@pytest.mark.parametrize("source", ["--target 2", "--model svr"])
def test_the_tube_tilts(solved, source):
    result = solved("0,0/1,1/2,2/3,3", f"{source} {LINE} --epsilon 0.5 --C 100")
    assert [*result["w"], result["b"]] == approx([2 / 3, 0.5])


def test_far_from_the_data_a_gaussian_fit_is_b(solved):
    result = solved("0,0/1,2/2,4/3,6/4,8", "--target 2 --C 100 --gamma 1 --epsilon 0.1", "4/10")
    assert result["predictions"] == approx([7.9, 4])


def test_rounding_makes_no_outlier_of_a_point_on_the_boundary(solved):
    assert solved(SQUARE, "--no-label --nu 0.01")["predicted"] == [1] * 5


def test_one_class_multipliers_sum_to_nu_times_the_count(solved):
    result = solved(SQUARE, "--no-label --gamma 1 --nu 0.5")
    assert result["multipliers"] == approx([0.625] * 4 + [0])
    assert [result["b"], result["decision"][4]] == approx([-1.16943, 0.34689], abs=1e-5)


def test_a_component_s_largest_entry_is_positive(solved):
    result = solved("0,0/1,0/0,2/3,1", "--model pca --gamma 0.5")
    assert result["eigenvalues"][:2] == approx([1.16628, 0.98733], abs=1e-5)
    first = [row[0] for row in result["embedding"]]
    assert first == approx([-0.54465, -0.49609, 0.31796, 0.72279], abs=1e-5)


def test_a_zero_eigenvalue_gives_zeros(solved):
    result = solved("0,0/1,1/2,2/4,4", f"--no-label --model pca {LINE}")
    assert result["eigenvalues"][:2] == approx([17.5, 0])
    assert [row[1] for row in result["embedding"]] == [0] * 4


def test_a_negative_eigenvalue_gives_no_component(solved):
    flags = "--no-label --model pca --kernel sigmoid --coef0 0 --components 3"
    result = solved("1,0/2,0/0,1/3,3", flags)
    assert result["eigenvalues"] == approx([1.16884, 0, -0.08465, -0.41936], abs=1e-5)
    assert [row[1:] for row in result["embedding"]] == [[0]] * 4


@pytest.mark.parametrize(("flags", "correct"), [("", 2677), ("--standardise", 3872)])
def test_the_libsvm_guide_s_first_example(report, public_data, flags, correct):
    files = (public_data / "svmguide1", "--test", public_data / "svmguide1.t")
    result = report(f"solve --gamma 0.25 {flags}", *files)
    assert (result["test"]["correct"], result["test"]["count"]) == (correct, 4000)
    assert flags or result["dual"] == approx(1061.5289, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "flags", "shape", "classes"),
    [
        ("Wine.csv", "", (178, 13), 3),
        ("sonar.csv", "", (208, 60), 2),
        ("spiral.txt", "", (312, 2), 3),
        ("features.test", "", (2007, 2), 10),
        ("cs229_ds1_train.csv", "", (800, 2), 2),
        ("iris.tab", "", (150, 4), 3),
        ("penguins.csv", "--label species", (344, 7), 3),
        ("mcycle.csv", "--target accel", (133, 1), 0),
        ("Position_Salaries.csv", "--target Salary", (17, 1), 0),
        ("faithful.txt", "--no-label", (272, 2), 0),
        ("ex8data1.mat", "--no-label", (307, 2), 0),
    ],
)
def test_a_course_s_file_opens_with_the_fewest_flags(
    run, report, public_data, name, flags, shape, classes
):
    result = report(f"solve {flags}", public_data / name)
    assert (np.shape(result["points"]), len(result["class_names"] or ())) == (shape, classes)
    assert result["status"] == "optimal"
    if not classes:
        assert (
            "--target. If there is nothing to predict, use --no-label"
            in run("solve", public_data / name).err
        )
