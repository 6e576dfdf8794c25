import pytest

from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.formats.tables.importing import import_dataset


def table(rows, values="p,q", more=""):
    header = f"@relation r\n@attribute a real\n@attribute b numeric % cm\n{more}"
    return DataFile(
        "data", f"{header}@attribute k {{{values}}}\n@data % rows\n{rows}".encode()
    ).table()


@pytest.mark.parametrize(
    ("written", "name"),
    [
        (r"'\'(2.5-inf)\''", "'(2.5-inf)'"),
        ("'big cat'", "big cat"),
        ('"it\'s"', "it's"),
        ("'a, {b}'", "a, {b}"),
        (r"'50\%'", "50%"),
        ("'50%'", "50%"),
        (r"'a\\'", "a\\"),
        (r"'a\tb\101'", "a bA"),
        ("'?'", "?"),
        *((name, name) for name in ("NA", "null", "-", ".", "n/a")),
    ],
)
def test_a_class_is_named_as_weka_reads_it(written, name):
    rows = f"1,2,{written}\n3,4,'q' % twice, \"checked\"\n5,6,?\n7,?,q\n"
    imported = import_dataset(table(rows, f"{written},q"))
    assert set(imported.dataset.class_names) == {name, "q"}
    assert imported.dataset.points.tolist() == [[1, 2], [3, 4]]
    assert imported.skipped == (8, 9)


@pytest.mark.parametrize(
    "rows",
    ["0 2 p\n3\t0\tq", "0, 2, p,\n'3',\"0\",q", "{1 2}\n{0 3, 2 q}", "0;2;p\n3;0;q"],
    ids=["spaces", "quoted numbers", "sparse", "semicolons"],
)
def test_every_form_of_row_gives_the_same_points(rows):
    imported = import_dataset(table(rows))
    assert imported.dataset.points.tolist() == [[0, 2], [3, 0]]
    assert imported.dataset.labels.tolist() == [-1, 1]
    assert imported.message == ""


@pytest.mark.parametrize("row", ["1,2", "1,,p", "1,2,3,p", "{0 1, 1", "{0 1, 7 2}", "1,2,<null>"])
def test_a_row_that_does_not_fit_the_attributes_is_skipped(row):
    assert import_dataset(table(f"1,2,p\n{row}\n3,4,q")).skipped == (7,)


def test_row_weights_are_read_and_are_no_values():
    weighted = table("1,2,p,{2.5}\n3,4,q\n% none\n5,6,q {0}\n{0 7}, {4}")
    assert weighted.weights.tolist() == [2.5, 1, 0, 4]
    imported = import_dataset(weighted)
    assert imported.dataset.labels.tolist() == [-1, 1, 1, -1]
    assert imported.dataset.weights.tolist() == [2.5, 1, 0, 4]
    assert "weights" in imported.message
    assert table("1,2,p\n3,4,q").weights is None


def test_dates_and_relations_take_one_column_each():
    more = (
        '@attribute t date "yyyy-MM-dd HH:mm"\n'
        "@attribute bag relational\n@attribute f real\n@attribute g real\n@end bag\n"
    )
    rows = "1,2,\"2001-04-03 12:12\",'1,2\\n3,4',p\n3,4,?,'5,6',q"
    dataset = import_dataset(table(rows, more=more)).dataset
    assert [*map(dataset.cells, range(3))] == [[1, 3], [2, 4], ["2001-04-03 12:12:00", None]]
    assert dataset.dimension == 3


def test_a_nominal_attribute_is_a_category_and_a_numeric_last_one_is_the_value_to_predict():
    text = "@relation r\n@attribute k {1,2}\n@attribute v real\n@data\n1,0\n2,1\n"
    columns = import_dataset(DataFile("data", text.encode()).table()).columns
    assert [(c.kind, c.role) for c in columns] == [("category", "feature"), ("number", "target")]
