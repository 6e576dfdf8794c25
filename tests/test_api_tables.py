"""Python tables with words, dates and missing values are read just as a file of them is."""

from datetime import date

import numpy as np
import pytest
from pytest import approx

import kernelstudio as ks

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

COLUMNS = {
    "PatientId": [11, 12, 13, 14, 15, 16],
    "ward": ["east", "west", None, "east", "north", "west"],
    "age": [30, np.nan, 41.5, 19, 52, 23],
    "smokes": [True, False, True, True, False, False],
    "seen": [date(2024, month, 1) for month in (1, 2, 3, 5, 8, 9)],
}
LABELS = np.array([0, 1, 0, 0, 1, 1])
ROWS = [list(row) for row in zip(*COLUMNS.values(), strict=True)]


@pytest.fixture
def from_file(tmp_path):
    lines = [[*COLUMNS, "ill"], *([*row, y] for row, y in zip(ROWS, LABELS, strict=True))]
    text = "\n".join(",".join(map(str, line)) for line in lines).replace("None", "")
    (tmp_path / "ill.csv").write_text(text)
    return ks.load(tmp_path / "ill.csv", label="ill").solve()


def frame(**types):
    table = pytest.importorskip("pandas").DataFrame(COLUMNS)
    return table.astype({"seen": "datetime64[ns]", **types})


FORMS = {
    "a dict": lambda: COLUMNS,
    "rows": lambda: ROWS,
    "an array of objects": lambda: np.array(ROWS, dtype=object),
    "dates of NumPy": lambda: COLUMNS | {"seen": np.array(COLUMNS["seen"], dtype="datetime64[ns]")},
    "a data frame": frame,
    "nullable types": lambda: frame(ward="string", age="Float64", smokes="boolean"),
    "a category": lambda: frame(ward="category"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_model_and_the_predictions_of_the_file(from_file, form):
    points = FORMS[form]()
    study = ks.Study(points, LABELS, axis_names=list(COLUMNS))
    result = study.solve(test=study)
    assert (result.inputs, result.settings) == (from_file.inputs, from_file.settings)
    assert result.inputs == ["ward=east", "ward=north", "ward=west", "age", "smokes=True", "seen"]
    assert result.points[1].tolist() == ["west", None, "False", "2024-02-01"]
    for rows in (points, study.points):
        assert result.decision_function(rows) == approx(from_file.decision)
    assert (result.predict(points) == result.test["predicted"]).all()


def test_named_columns_are_matched_by_name_and_a_lacking_one_is_refused(from_file):
    backwards = dict(reversed(COLUMNS.items()))
    assert from_file.decision_function(backwards) == approx(from_file.decision)
    with pytest.raises(ks.InputError, match="“age”"):
        from_file.predict({name: COLUMNS[name] for name in ("ward", "smokes", "seen")})


def test_a_new_word_and_a_gap_get_an_answer_and_a_warning(from_file):
    with pytest.warns(UserWarning, match="“south”"):
        new = from_file.decision_function(["south", None, False, "2024-09-01"])
    assert new == approx(from_file.decision_function(["up", 30, False, date(2024, 9, 1)]))


def test_a_gap_among_numbers_is_filled_with_the_median_or_skipped():
    points = np.array([[0, 1, 5], [1, np.nan, 4], [5, 3, 0], [6, 8, 1]])
    result = ks.Study(points, [0, 0, 1, 1]).solve()
    assert result.decision_function([[1, 3, 4], [1, np.nan, 4]]) == approx([result.decision[1]] * 2)
    assert ks.Study(points, [0, 0, 1, 1], missing="skip").solve().skipped == [2]
    assert ks.Study(points, [0, 0, 1, 1], categories=["x3"]).solve().inputs[2] == "x3=0"


def test_a_file_gets_the_regression_that_the_command_line_gives_it(tmp_path):
    (tmp_path / "wine.csv").write_text("a,b,quality\n1,2.5,3\n2.5,1,5\n4,0.5,5\n3,3.5,3\n")
    result = ks.load(tmp_path / "wine.csv").solve(model="svr")
    assert [column["role"] for column in result.columns] == ["feature", "feature", "target"]
