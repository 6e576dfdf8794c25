import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kernelstudio.errors import InputError
from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.formats.tables.choices import ChoiceNeeded
from kernelstudio.formats.tables.columns import pick_columns
from kernelstudio.formats.tables.importing import Choices, import_dataset
from kernelstudio.learning.data.kinds import Kind

COUNT = 60
RANDOM = np.random.default_rng(0)
U, V, W = RANDOM.normal(size=(3, COUNT)).round(3).tolist()
CLASSES = RANDOM.choice(["no", "yes"], COUNT).tolist()
SCATTERED = (1000 + RANDOM.permutation(900)[:COUNT]).tolist()


def cycled(*values):
    return [values[n % len(values)] for n in range(COUNT)]


def table(columns, separator="\t"):
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    text = "\n".join(separator.join(map(str, row)) for row in rows)
    return DataFile("data", text.encode()).table()


def read(columns, **choices):
    return import_dataset(table(columns), Choices(**choices))


def beside_numbers(cells, name="it", **choices):
    return read({name: cells, "u": U, "v": V, "class": CLASSES}, **choices)


@pytest.mark.parametrize(
    ("cells", "kind", "first"),
    [
        (cycled("red", "blue", ""), "category", ["red", "blue", None]),
        (cycled("True", "False"), "category", ["True", "False", "True"]),
        (cycled("Male", "male", "female", "male"), "category", ["male", "male", "female"]),
        (cycled("old.", "old", "new"), "category", ["old", "old", "new"]),
        (cycled(2, 3, "5more", 4), "category", ["2", "3", "5more"]),
        (cycled("+", "-", "?"), "category", ["+", "-", None]),
        (cycled("$1,200", "-$35", "($1,000.50)"), "number", [1200, -35, -1000.5]),
        (cycled("$1,200", "$69,000", "$32,000"), "number", [1200, 69_000, 32_000]),
        (cycled("1.200,50 €", "3 €", "€0,5"), "number", [1200.5, 3, 0.5]),
        (cycled("4.6%", "-12 %", "NA"), "number", [4.6, -12, None]),
        (["unknown", *SCATTERED[1:]], "number", [None, *SCATTERED[1:3]]),
        (["unknown"] * 40 + U[:20], "number", [None] * 3),
        (cycled("1960-01", "1960-02", ""), "date", ["1960-01-01", "1960-02-01", None]),
        (cycled("01/02/24", "31/12/69", "x"), "date", ["2024-02-01", "1969-12-31", None]),
    ],
)
def test_a_feature_is_kept_as_the_user_knows_it(cells, kind, first):
    imported = beside_numbers(cells)
    assert imported.columns[0][:3] == ("it", kind, "feature")
    assert imported.dataset.cells(0)[:3] == first
    assert imported.columns[0].missing == imported.dataset.cells(0).count(None)


@given(
    st.dates(datetime.date(1000, 1, 1)),
    st.sampled_from(
        [
            *("%Y-%m-%d", "%Y/%m/%d", "%Y年%m月%d日", "%d.%m.%Y", "%m/%d/%Y", "%d %b %Y"),
            *("%B %d, %Y", "%d-%b-%Y", "%A, %d %B %Y", "%m/%d/%Y 12:00 AM", "%Y-%m-%dT00:00:00Z"),
        ]
    ),
)
def test_a_date_is_read_however_it_is_written(day, form):
    days = cycled(day, datetime.date(2024, 1, 31))
    dataset = beside_numbers([each.strftime(form) for each in days]).dataset
    assert dataset.cells(0) == [each.isoformat() for each in days]
    assert dataset.points[0, 0] == (day - datetime.date(1970, 1, 1)).days


def test_a_day_and_a_month_that_could_be_swapped_are_asked_about():
    cells = cycled("01/01/2024", "01/02/2024")
    with pytest.raises(ChoiceNeeded, match="line 3, the date “01/02/2024”") as question:
        beside_numbers(cells)
    assert question.value.options == ("dates",)
    assert beside_numbers(cells, dates="day-first").dataset.cells(0)[1] == "2024-02-01"
    assert beside_numbers(cells, dates="month-first").dataset.cells(0)[1] == "2024-01-02"


@pytest.mark.parametrize(
    "cells",
    [
        [f"QX {n}" if n % 5 == 0 else n for n in SCATTERED],
        [f"cabin {n % 40}" for n in range(COUNT)],
        cycled("same"),
        cycled("odd", *[""] * 8, "check"),
        cycled(""),
    ],
    ids=["codes", "seldom", "constant", "remarks", "empty"],
)
def test_a_column_that_is_set_aside_is_named_with_its_reason_and_costs_no_row(cells):
    imported = beside_numbers(cells)
    assert imported.dataset.points.shape == (COUNT, 2)
    assert imported.columns[0].role == "unused"
    assert f"Column “it” is not used. {imported.columns[0].reason}" in imported.message


def test_words_with_more_than_fifty_values_are_text():
    for count, kind in ((50, "category"), (51, "text")):
        words = [f"w{n % count}" for n in range(4 * COUNT)]
        assert read({"it": words, "u": U * 4, "class": CLASSES * 4}).columns[0].kind == kind


@pytest.mark.parametrize(
    "name",
    [
        *("PatientId", "StudentID", "patientid", "id_student", "X", "X.1", "...1", "Unnamed: 0.1"),
        *("Sample code number", "No.", "学号", ""),
    ],
)
def test_an_identifier_is_never_a_feature(name):
    dataset = beside_numbers(SCATTERED, name, whole_table=True).dataset
    assert dataset.feature_names == ("u", "v")
    assert dataset.row_names == tuple(map(str, SCATTERED))


def test_a_column_that_only_looks_like_an_identifier_is_named_or_else_is_the_only_feature():
    assert "“X” is not used" in beside_numbers(SCATTERED, "X").message
    assert read({"X": SCATTERED, "y": U}, target="y").dataset.feature_names == ("X", "y")
    with pytest.raises(InputError, match="“id” is not used"):
        read({"id": SCATTERED, "y": U}, target="y")


def test_a_count_of_the_rows_is_no_feature_even_beside_only_one_other():
    assert read({"n": range(COUNT), "u": U, "class": CLASSES}).dataset.feature_names == ("u",)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("air quality index", SCATTERED),
        ("salary", SCATTERED),
        ("humid", W),
        ("NO", cycled(3, 5, 8, 13)),
        ("row", cycled(0, 1, 2)),
        ("paid", cycled(5, 70)),
    ],
)
def test_a_measurement_is_not_taken_for_an_identifier(name, cells):
    assert beside_numbers(cells, name).dataset.feature_names == (name, "u", "v")


@pytest.mark.parametrize(("last", "skipped"), [((41, 12.5), ()), ((30, 5.1), (6,))])
def test_a_row_named_max_is_a_total_only_if_it_holds_the_largest_values(last, skipped):
    heights, weights = zip((23, 3.9), (25, 4.6), (28, 5.1), (30, 4.8), last, strict=True)
    names = ["Tom", "Min", "Luna", "Rex", "Max"]
    pets = {"name": names, "height": heights, "weight": weights, "kind": [0, 0, 1, 1, 1]}
    assert read(pets).skipped == skipped


def test_the_user_can_change_a_column_s_kind():
    assert beside_numbers(cycled(1, 10, 2), categories=["it"]).dataset.types[0].words == (
        "1",
        "2",
        "10",
    )
    dates = beside_numbers(cycled(20240131, 20240229), kinds={"it": Kind.DATE}).dataset
    assert dates.cells(0)[:2] == ["2024-01-31", "2024-02-29"]
    with pytest.raises(InputError, match="does not hold numbers: for example, it has “red”"):
        beside_numbers(cycled("red", "blue"), kinds={"it": Kind.NUMBER})


def test_a_table_with_no_number_opens_with_a_header_or_without():
    columns = {"sky": cycled("sun", "rain"), "doors": cycled("5more", 2, 3), "class": CLASSES}
    dataset = import_dataset(table(columns, ",")).dataset
    assert (len(dataset), dataset.feature_names) == (COUNT, ("sky", "doors"))
    bare = table({cells[0]: cells[1:] for cells in columns.values()}, ",")
    assert import_dataset(bare, Choices(label=3)).dataset.cells(1) == dataset.cells(1)


GAPPY = {"u": U, "v": V, "w": cycled(1.5, 2.5, ""), "class": cycled("a", "b", "c")}


def test_gaps_are_filled_unless_the_user_skips_them_or_they_would_be_drawn():
    assert len(read(GAPPY).dataset) == len(read(GAPPY, x="u", y="w", missing="fill").dataset) == 60
    for imported in (read(GAPPY, missing="skip"), read(GAPPY, x="u", y="w")):
        assert imported.dataset.class_names == ("a", "b")
        assert "Skipped 20 rows with a missing value in column “w”" in imported.message
        assert "all their rows were skipped: “c”." in imported.message


def test_a_row_with_no_label_or_no_feature_is_skipped():
    imported = read(
        {
            "u": [1.5, 2, "", 3],
            "v": [1, "", "", 2],
            "w": [2, 1, "", 5],
            "class": ["a", "b", "b", ""],
        }
    )
    assert (len(imported.dataset), imported.skipped) == (2, (4, 5))


def test_na_is_a_class_if_the_label_is_named_as_a_category():
    regions = {"u": U, "v": V, "region": cycled("EU", "NA", "APAC")}
    assert "categories" in [note.option for note in read(regions).notes]
    assert read(regions, categories=["region"]).dataset.class_names == ("APAC", "EU", "NA")


def test_a_feature_that_gives_the_answer_is_named():
    assert (
        "“it” alone gives the right answer"
        in beside_numbers([c.upper() * 2 for c in CLASSES]).message
    )
    in_cents = {"u": U, "cents": [100 * v for v in V], "price": V}
    assert "“cents” alone gives the right answer" in read(in_cents, target="price").message
    marks = np.linspace(0, 100, 4 * COUNT).round(2)
    passed = {"u": U * 4, "v": V * 4, "mark": marks, "class": marks >= 40}
    assert "“mark” alone gives the right answer" in read(passed).message
    assert beside_numbers(cycled("p", "q", "r")).message == ""


SEX, PORT = cycled("F", "M"), cycled("S", "C", "Q", "S", "S", "")


@pytest.mark.parametrize(
    ("columns", "suggested", "is_target"),
    [
        (
            {"survived": cycled(0, 1, 1), "sex": SEX, "u": U, "v": V, "port": PORT},
            "survived",
            False,
        ),
        ({"sex": SEX, "u": U, "v": V, "grade": cycled(1, 2, 3)}, "grade", False),
        ({"sex": SEX, "u": U, "v": V, "rings": cycled(*range(3, 33))}, "rings", True),
        ({"u": U, "v": V, "state": PORT, "profit": W}, "profit", True),
    ],
)
def test_where_two_columns_could_be_the_answer_the_user_is_asked(columns, suggested, is_target):
    picked = pick_columns(table(columns))
    assert (picked.target if is_target else picked.label).name == suggested
    with pytest.raises(ChoiceNeeded, match=suggested):
        read(columns)


def test_a_column_named_class_is_the_label_unless_it_stands_amid_the_features():
    assert (
        read({"sex": SEX, "u": U, "v": V, "class": CLASSES, "w": W}).dataset.label_name == "class"
    )
    with pytest.raises(ChoiceNeeded, match="“class”, “survived”"):
        read({"survived": cycled(0, 1, 1), "class": PORT, "u": U, "v": V})


@pytest.mark.parametrize("classes", [range(27), [f"c{n}" for n in range(27)]], ids=["1", "a"])
@pytest.mark.parametrize(("name", "rows"), [("class", 27), ("class", 54), ("kind", 54)])
def test_a_file_of_27_classes_is_refused_with_the_limit(name, classes, rows):
    with pytest.raises(InputError, match="26"):
        read({"u": U[:rows], "v": V[:rows], name: cycled(*classes)[:rows]})
