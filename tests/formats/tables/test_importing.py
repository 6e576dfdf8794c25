import numpy as np
import pytest

from kernelstudio.errors import InputError
from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.formats.tables.choices import ChoiceNeeded
from kernelstudio.formats.tables.importing import Choices, import_dataset
from kernelstudio.formats.tables.new_rows import read_rows
from kernelstudio.learning.tasks import CLASSIFICATION, REGRESSION
from tests.learning.problems import standardised

EITHER = ("label", "target", "no_label")
FLOWERS = "a,b,c,kind\n1.5,2.5,3.5,u\n4.5,5.5,6.5,v\n7.5,8.5,9.5,w\n1.25,2.25,3.25,u\n"


def table(text):
    return DataFile("data", text.replace("/", "\n").encode()).table()


def import_queries(rows, dataset, source):
    found = read_rows(rows, dataset, CLASSIFICATION, source and source.origin)
    return found.points, found.notes


def read(text, **choices):
    return import_dataset(table(text), Choices(**choices))


@pytest.mark.parametrize(
    "text",
    [
        "0.5,7,1/2.5,3,0/4.5,9,1",
        "1,0.5,7/0,2.5,3/1,4.5,9",
        "yes,0.5,7/no,2.5,3/yes,4.5,9",
        "0.5,b,7/2.5,a,3/4.5,b,9",
        "1,0.5,7,1/2,2.5,3,0/3,4.5,9,1",
        "0,1,0.5,7/1,0,2.5,3/2,1,4.5,9",
        ",u,v,w/0,0.5,7,b/1,2.5,3,a/2,4.5,9,b",
        "User ID,u,v,w/157,0.5,7,1/112,2.5,3,0/190,4.5,9,1",
        "编号,u,v,w/3,0.5,7,是/9,2.5,3,否/4,4.5,9,是",
        "name,u,v,w/Ann,0.5,7,1/Bo,2.5,3,0/Cy,4.5,9,1",
        "u,v,w,remark/0.5,7,1/2.5,3,0,odd one/4.5,9,1",
        "u,,v,w/0.5,,7,1/2.5,,3,0/4.5,,9,1",
    ],
)
def test_an_ordinary_table_needs_no_choices(text):
    dataset = read(text).dataset
    assert dataset.points.tolist() == [[0.5, 7], [2.5, 3], [4.5, 9]]
    assert dataset.labels.tolist() == [1, -1, 1]


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("0,0,0/0,1,1/1,0,1/1,1,0", [[0, 0], [0, 1], [1, 0], [1, 1]]),
        ("-1,0,0/1,0,1/1,1,0/-1,1,1", [[0, 0], [0, 1], [1, 0], [1, 1]]),
        ("y,x1,x2/0,0,0/1,0,1/1,1,0/0,1,1", [[0, 0], [0, 1], [1, 0], [1, 1]]),
        ("-1,-1,0/-1,1,1/1,-1,1/1,1,0", [[-1, -1], [-1, 1], [1, -1], [1, 1]]),
        ("3,3,1/4,3,1/1,1,-1", [[3, 3], [4, 3], [1, 1]]),
        ("1,3,3/1,4,3/-1,1,1", [[3, 3], [4, 3], [1, 1]]),
        ("1,2,1/2,3,1/3,1,-1", [[1, 2], [2, 3], [3, 1]]),
        ("0,0,a/1,1,b/2,2,b", [[0, 0], [1, 1], [2, 2]]),
        ("0,0,2/2,0,10", [[0, 0], [2, 0]]),
        ("0,0,-1/1,1,1", [[0, 0], [1, 1]]),
        ("1,1,1/2,2,2", [[1, 1], [2, 2]]),
        ("1,0,0,-1/2,0,1,1/3,1,0,1/4,1,1,-1", [[0, 0], [0, 1], [1, 0], [1, 1]]),
    ],
)
def test_a_textbook_set_of_whole_numbers_keeps_its_coordinates(text, points):
    assert read(text).dataset.points.tolist() == points


def test_a_label_taken_by_custom_alone_is_reported():
    assert [note.option for note in read("0,0,0/0,1,1/1,0,1/1,1,0").notes] == ["label"]
    assert read("x1,x2,y/0,0,0/0,1,1/1,0,1/1,1,0").notes == ()


def test_a_shuffled_index_with_a_gap_is_not_a_coordinate():
    order = np.random.default_rng(0).permutation(np.delete(np.arange(13), 5))
    dataset = read("/".join(f"{n},{n}.5,{n}.25,{n % 2}" for n in order)).dataset
    assert dataset.points[:, 0].tolist() == (order + 0.5).tolist()


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("f,1.5,2.5,a/m,3.5,4.5,b/m,5.5,6.5,a", ("label",)),
        ("1,3,3/1,4,3/0,1,1", EITHER),
        ("0.5,7.5/1.5,2.5/2.5,3.25", EITHER),
        ("1,30000/2,45000/3,70000", EITHER),
        ("size,rooms,price/" + "/".join(f"{n}.5,{n % 3 + 2},{n}.25" for n in range(12)), EITHER),
        ("name,u,v/" + "/".join(f"n{n},{n}.5,{n}.25" for n in range(12)), EITHER),
        ("u,v,target/" + "/".join(f"{n}.5,{n}.25,{n}.1" for n in range(300)), EITHER[1:]),
    ],
)
def test_an_open_question_names_the_choices_that_settle_it(text, options):
    with pytest.raises(ChoiceNeeded) as refusal:
        read(text)
    assert refusal.value.options == options


@pytest.mark.parametrize(
    ("negative", "positive"),
    [
        *[("0", "1"), ("-1", "+1"), ("1", "2"), ("2", "10"), ("no", "yes"), ("FALSE", "TRUE")],
        *[
            ("否", "是"),
            ("-", "+"),
            ("cat", "dog"),
            ("A", "a"),
            ("unsure", "true"),
            ("no", "maybe"),
        ],
    ],
)
def test_the_order_of_rows_never_decides_the_positive_class(negative, positive):
    rows = [f"0.5,1.5,{negative}", f"2.5,3.5,{positive}"]
    for text, labels in (("/".join(rows), [-1, 1]), ("/".join(reversed(rows)), [1, -1])):
        dataset = read(text).dataset
        assert dataset.class_names == (negative, positive)
        assert dataset.labels.tolist() == labels


@pytest.mark.parametrize("labels", [("1", "1.0", "0"), ("+1", "1e0", "-1"), ("Yes", "yes", "no")])
def test_spellings_of_one_class_are_one_class(labels):
    text = "/".join(f"{n}.5,{n}.25,{label}" for n, label in enumerate(labels))
    assert read(text).dataset.labels.tolist() == [1, 1, -1]


@pytest.mark.parametrize(("label", "sign"), [("1", 1), ("0", -1), ("-1", -1), ("no", -1), ("a", 1)])
def test_a_file_of_one_class_opens_on_that_class_s_side(label, sign):
    dataset = read(f"0.5,1.5,{label}/2.5,3.5,{label}").dataset
    assert dataset.labels.tolist() == [sign, sign]
    assert dataset.class_names[sign > 0] == label != dataset.class_names[sign < 0]


@pytest.mark.parametrize(
    ("sides", "labels", "names"),
    [
        ({"positive": "u"}, [1, -1, -1, 1], ("v / w", "u")),
        ({"negative": "U"}, [-1, 1, 1, -1], ("u", "v / w")),
        ({"positive": "u", "negative": "w"}, [1, -1, 1], ("w", "u")),
    ],
)
def test_two_classes_or_one_against_the_rest_can_be_taken(sides, labels, names):
    imported = read(FLOWERS, x="C", y="1", **sides)
    assert imported.dataset.labels.tolist() == labels
    assert imported.dataset.class_names == names
    assert imported.dataset.feature_names == ("c", "a")
    assert imported.dataset.points[0].tolist() == [3.5, 1.5]
    assert imported.skipped == ()


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"x": "d"}, "no column “d”. The columns are: “a”, “b”"),
        ({"x": "0"}, "no column “0”"),
        ({"x": "a", "y": "1"}, "chosen twice"),
        ({"target": "kind"}, "does not hold numbers"),
        ({"x": "a", "y": "b", "positive": "z"}, "no class “z”. The classes are: “u”, “v”, “w”"),
        ({"x": "a", "y": "b", "positive": "u", "negative": "u"}, "two different classes"),
    ],
)
def test_a_wrong_choice_is_refused_with_what_there_is(choices, cause):
    with pytest.raises(InputError, match=cause):
        read(FLOWERS, **choices)


def test_a_name_that_two_columns_share_is_not_guessed():
    with pytest.raises(InputError, match="Several columns are named “u”"):
        read("u,u,v,w/1.5,2.5,3.5,a/4.5,5.5,6.5,b", x="u", y="v")


@pytest.mark.parametrize(
    "text",
    [
        "0,5/1,6",
        "0,5,a/1,6,b",
        "1,0,5/-1,1,6",
        "v,u/5,0/6,1",
        "k,v,z,u/a,5,9,0/b,6,9,1",
        "1:0 2:5/1:1 2:6",
    ],
)
def test_points_to_predict_may_come_with_or_without_labels(text):
    source = read("u,v,k/0.5,1.5,a/2.5,3.5,b")
    points, _ = import_queries(table(text), source.dataset, source)
    assert points.tolist() == [[0, 5], [1, 6]]


@pytest.mark.parametrize("text", ["a,1.5,2.5,3.5", "1.5,2.5,3.5"])
def test_points_to_predict_take_the_columns_that_the_source_did(text):
    source = read("a,0.5,1.5,2.5/b,3.5,4.5,5.5", x=4, y=2)
    points, notes = import_queries(table(text), source.dataset, source)
    assert points.tolist() == [[3.5, 1.5]]
    assert "used as the features" in notes[0].text


def test_a_row_without_a_point_keeps_its_place_among_those_to_predict():
    source = read("u,v,k/0.5,1.5,a/2.5,3.5,b")
    points, notes = import_queries(table("u,v,k/1,2,/,3,a/4,5,b"), source.dataset, source)
    assert np.isnan(points).any(axis=1).tolist() == [False, True, False]
    assert "line 3" in notes[0].text


def from_text(text):
    return import_dataset(DataFile("data", text.encode()).table())


@pytest.mark.parametrize("last", ["合计,7.5,5,1", "Mean:,2.5,1.67,0.33"])
def test_a_row_of_totals_is_skipped_and_not_taken_for_a_point(last):
    imported = from_text(f"id,a,b,c\n1,1.5,2.5,1\n2,2.5,1.5,0\n3,3.5,1,0\n{last}\n")
    assert (len(imported.dataset), imported.skipped) == (3, (5,))


@pytest.mark.parametrize("text", ["1,2,max\n3,4.5,min\n", "max,1,2\nmax,2,1\nmin,3,4.5\n"])
def test_classes_may_be_named_like_totals(text):
    assert from_text(text).dataset.class_names == ("max", "min")


def test_a_first_point_with_units_is_skipped_and_not_taken_for_the_header():
    imported = from_text("1.5cm,2.5cm,1\n2.5,1.5,0\n3,1.5,1\n")
    assert (imported.dataset.feature_names, imported.skipped) == (("x1", "x2"), (1,))


def test_a_point_that_may_mark_thousands_is_reported():
    (note,) = from_text("Alter;Gehalt;K\n40;80.000;ja\n35;52.500;nein\n").notes
    assert (note.option, "80.000" in note.text) == ("decimal", True)
    assert not from_text("a;b;k\n0.5;80.000;ja\n35;52.500;nein\n").notes


@pytest.mark.parametrize("names", [("(1)", "1"), ("1-", "1"), ("nein", "ja"), ("负样本", "正样本")])
def test_other_ways_to_write_minus_and_no_are_negative(names):
    assert from_text("0.5,2,{}\n1.5,3,{}\n".format(*names)).dataset.class_names == names


def test_an_unnamed_index_does_not_stand_in_for_a_missing_coordinate():
    assert from_text(",a,label\n0,0.5,1\n1,0.7,0\n2,0.1,1\n").dataset.feature_names == ("a",)


def test_x1_is_the_first_coordinate_wherever_it_stands():
    assert from_text("label,x2,x1\n1,2.5,1\n-1,3,0\n").dataset.points[0].tolist() == [1, 2.5]


def test_names_in_aligned_columns_keep_their_spaces():
    dataset = from_text(
        "ear size  tail size  kind\n1.5  2.5  big cat\n2.5 1.5 dog\n3 1 dog"
    ).dataset
    assert dataset.feature_names == ("ear size", "tail size")
    assert dataset.class_names == ("big cat", "dog")


@pytest.mark.parametrize("index", [(71, 5, 140, 22, 9, 38), (0, 1, 2, 0, 1, 2)])
def test_the_unnamed_index_of_sampled_or_joined_rows_is_no_coordinate(index):
    rows = "/".join(f"{n},{i}.5,{i * i}.25,{i % 2}" for i, n in enumerate(index))
    assert read(f",u,v,k/{rows}").dataset.feature_names == ("u", "v")


def test_rows_to_predict_under_a_standardised_study_come_with_a_warning():
    raw, rows = read("u,v,k/10,700,a/20,900,b/40,800,b").dataset, table("u,v/15,750")
    assert not import_queries(rows, raw, None)[1]
    assert "standardised" in import_queries(rows, standardised(raw), None)[1][-1].text


def test_three_named_classes_in_five_rows_are_the_label():
    dataset = read("a,b,c,kind/1.5,2,3,u/2,1,4,v/3,1,2,w/4,2,1,u/2.5,3,1,v").dataset
    assert (dataset.feature_names, dataset.class_names) == (("a", "b", "c"), ("u", "v", "w"))


@pytest.mark.parametrize(
    ("text", "features", "classes"),
    [
        (FLOWERS, "abc", ("u", "v", "w")),
        ("id,a,one,b,c,k/7,.5,1,2.5,3.5,10/9,1.5,1,.5,2.25,9/4,2,1,1.5,.5,10", "abc", ("9", "10")),
        ("a,k/0.5,yes/1.5,no/2.5,maybe/3.5,no", "a", ("maybe", "no", "yes")),
        ("a,k/0.5,Cat/1.5,cat/2.5,dog/3.5,hen/4.5,cat", "a", ("cat", "dog", "hen")),
        ("a,k/0,-1/1,-1/2,-1/3,1", "a", ("-1", "1")),
        ("a,b,c,k/3,2,.5,1/-3,2,-.5,-1/3,-2,.5,1", "abc", ("-1", "1")),
        ("a,k/" + "/".join(f"{n}.5,{n % 12}" for n in range(36)), "a", tuple(map(str, range(12)))),
    ],
)
def test_every_column_of_numbers_and_every_class_takes_part(text, features, classes):
    dataset = read(text).dataset
    assert (dataset.feature_names, dataset.class_names) == (tuple(features), classes)


def test_a_feature_of_two_values_is_not_taken_for_the_label_unasked():
    rows = "/".join(f"{n}.5,{n % 2},{n}.25,{n}.75,{n % 3}" for n in range(12))
    with pytest.raises(ChoiceNeeded, match="“sex”, “kind”"):
        read(f"a,sex,b,c,kind/{rows}")


def test_a_second_feature_with_units_is_not_dropped_unseen():
    assert "“3cm”" in read("a,b,class/1.5,3cm,u/2.5,4cm,v/3.5,5cm,u").message
    assert "“3cm”" in read("a,b,c,class/1.5,3cm,7,u/2.5,4cm,5,v/3.5,5cm,9,u").message


def test_a_target_is_the_last_column_of_the_points_and_no_feature():
    imported = read(FLOWERS, target="a")
    assert imported.dataset.feature_names == ("b", "c", "kind", "a")
    assert imported.task is REGRESSION
    assert imported.dataset.classes is None


def test_the_whole_table_keeps_the_other_columns_unticked_even_if_they_have_gaps():
    imported = read("a,b,c,d,k/1.5,2,3,,u/4.5,5,6,7,v", features=["c"], whole_table=True)
    assert imported.dataset.feature_names == ("a", "b", "c", "d")
    assert imported.dataset.roles.ignored == {0, 1, 3}
    assert imported.dataset.cells(3) == [None, 7]


def test_a_row_keeps_its_name_or_its_line_unless_it_is_a_plain_point_in_the_plane():
    named = "name,a,b,class/Ann,.5,1.5,u/Bo,2.5,3.5,v"
    assert read(named).dataset.row_names is None
    assert read(named, id="name").dataset.row_names == ("Ann", "Bo")
    assert read(named, whole_table=True).dataset.row_names == ("Ann", "Bo")
    assert read(FLOWERS).dataset.row_names == ("2", "3", "4", "5")
    assert read(FLOWERS, whole_table=True).dataset.row_name(0) == "1"  # as the pictures number it


def test_a_thousand_features_in_twelve_classes_open_and_more_than_the_limit_do_not():
    def text(count):
        points = np.random.default_rng(0).normal(size=(24, count)).round(3).tolist()
        return "/".join(",".join(map(str, [*row, n % 12])) for n, row in enumerate(points))

    dataset = read(text(1000)).dataset
    assert (dataset.points.shape, len(dataset.class_names)) == ((24, 1000), 12)
    with pytest.raises(InputError, match="2,501 features are too many"):
        read(text(2501))
