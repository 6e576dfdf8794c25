"""Tables with words, dates and missing values on the command line."""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx

TITANIC = (
    "--label Survived --standardise --gamma 0.1 --features Pclass,Sex,Age,SibSp,Parch,Fare,Embarked"
)
TRIPS = """\
TripId,port,deck,age,day,fare,sick
901,Leith,1,30,2024-01-05,$10,no
902,Cork,2,,2024-02-01,$25,yes
903,Leith,3,41,2024-02-11,$12,no
904,,1,19,2024-03-01,$30,yes
905,Oban,2,52,2024-03-09,$11,
906,Cork,3,23,2024-04-02,$27,yes
907,Oban,1,60,2024-04-20,$9,no
"""


@pytest.fixture
def tables(public_data):
    return public_data.parent / "tables"


@pytest.fixture(autouse=True)
def trips(run):
    Path("trips.csv").write_text(TRIPS)


def test_titanic_has_scikit_learns_answer_for_every_passenger(report, run, tables):
    files = (tables / "titanic_train.csv", "--predict", tables / "titanic_test.csv")
    result = report(f"solve {TITANIC}", *files)
    assert (len(result["points"]), len(result["inputs"]), result["mistakes"]) == (891, 9, 150)
    assert result["b"] == approx(-0.09846, abs=1e-5)
    assert result["decision"][:3] == approx([-1.18137, 1.22356, 0.68781], abs=1e-5)
    assert (len(result["predictions"]), sum(f > 0 for f in result["predictions"])) == (418, 157)


def test_the_car_data_have_scikit_learns_answer(report, tables):
    result = report("solve --gamma 0.25", tables / "car.data")
    assert (len(result["points"]), len(result["inputs"]), result["mistakes"]) == (1728, 21, 17)


def test_the_json_accounts_for_every_column_and_row(report):
    result = report("solve trips.csv --label sick --kernel linear --standardise")
    assert [[c[key] for key in ("name", "kind", "role", "missing")] for c in result["columns"]] == [
        ["TripId", "number", "id", 0],
        ["port", "category", "feature", 1],
        ["deck", "number", "feature", 0],
        ["age", "number", "feature", 1],
        ["day", "date", "feature", 0],
        ["fare", "number", "feature", 0],
        ["sick", "category", "label", 1],
    ]
    assert "identifier" in result["columns"][0]["reason"]
    assert result["skipped"] == [6]
    assert result["features"] == ["port", "deck", "age", "day", "fare"]
    assert result["points"][1] == ["Cork", 2, None, "2024-02-01", 25]
    assert result["inputs"] == ["port=Cork", "port=Leith", "port=Oban", *result["features"][1:]]
    assert len(result["w"]) == len(result["inputs"])


def test_the_text_accounts_for_them_too(run):
    _, out, err = run("solve trips.csv --label sick --features port,age,day")
    lines = [line.split() for line in out.splitlines()]
    assert ["port", "category", "feature", "1"] in lines
    assert ["fare", "number", "not", "used"] in [line[:4] for line in lines]
    assert ["902", "Cork", "–", "2024-02-01"] in [line[:4] for line in lines]
    assert "Rows skipped: 1" in out and "“sick”: line 6" in err


def test_the_flags_choose_categories_gaps_and_dates(run, report):
    result = report("solve trips.csv --label sick --categories deck --missing skip")
    assert ("deck=3" in result["inputs"], result["skipped"]) == (True, [3, 5, 6])
    assert (
        len(report("solve trips.csv --label sick --x age --y fare --missing fill")["points"]) == 6
    )
    Path("days.csv").write_text("day,sales\n01/02/2024,1.5\n03/04/2024,2.5\n")
    assert "--dates" in run("solve days.csv --target sales").err
    assert report("solve days.csv --target sales --dates month-first")["points"][0] == [
        "2024-01-02"
    ]


@pytest.mark.parametrize("source", ["trips.csv --label sick", "trips.kstudio"])
def test_rows_with_gaps_and_new_words_get_answers(run, report, source):
    run("solve trips.csv --label sick --save trips.kstudio")
    Path("new.csv").write_text(
        "fare,day,age,deck,port,TripId\n25,2024-02-01,,2,Cork,77\n$9,,61,1,Hull,78\n"
    )
    result = report(f"solve {source} --predict new.csv")
    assert result["predictions"][0] == approx(result["decision"][1])
    assert result["predictions"][1] < 0
    _, out, err = run(f"solve {source} --predict new.csv")
    assert [line.split()[::2] for line in out.splitlines()[-2:]] == [["77", "yes"], ["78", "no"]]
    assert "“Hull”" in err


def test_the_label_becomes_a_feature_of_a_regression(run, report):
    run("solve trips.csv --label sick --save trips.kstudio")
    for source in ("trips.kstudio", "trips.csv --label sick"):
        result = report(f"solve {source} --model ridge")
        roles = {column["name"]: column["role"] for column in result["columns"]}
        assert (roles["sick"], roles["fare"], result["inputs"][-1]) == (
            "feature",
            "target",
            "sick=yes",
        )


def test_a_wide_table_of_numbers_is_not_listed_column_by_column(run):
    table = np.column_stack(
        [np.arange(40) + 1, np.random.default_rng(0).random((40, 30)), np.arange(40) % 2]
    )
    header = ",".join(["id", *(f"m{n}" for n in range(30)), "class"])
    np.savetxt("wide.csv", table, "%g", ",", header=header, comments="")
    assert "The other 30 columns are features" in run("solve wide.csv").out
