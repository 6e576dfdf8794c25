import pytest

from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.formats.tables.importing import Choices, import_dataset

ROWS = "1.5,2.5,0.5,0\n2,2.25,1.5,0\n4.5,5.5,2,1\n"


def read(text):
    return import_dataset(DataFile("data", text.encode()).table())


@pytest.mark.parametrize(
    "header",
    [
        "C#a,C#b,w#wt,cD#k",
        "a,b,Cw#wt,c#k",
        "a,b,wt,k\nc,c,c,d\n,,weight,class",
        "a,b,wt,k\n,,,\n,,w,class",
        "a,b,wt,k\n\n,,w,c",
        "a,b,wt,k\n,c,,0 1\nunit=big\\ m,,w,class",
    ],
)
def test_the_weight_column_gives_weights_and_no_coordinate(header):
    imported = read(f"{header}\n{ROWS}")
    assert imported.dataset.feature_names == ("a", "b")
    assert imported.dataset.labels.tolist() == [-1, -1, 1]
    assert imported.dataset.weights is None
    assert [note.option for note in imported.notes] == ["weight"]
    weighted = import_dataset(imported.origin.table, Choices(weight="wt"))
    assert weighted.dataset.weights.tolist() == [0.5, 1.5, 2]
    assert not imported.skipped


@pytest.mark.parametrize(
    "names", [("Cm#1", "Disc#2"), ("m#1", "i#2"), ("m#a", "Lot#b"), ("mi#a", "b"), ("C#", "m#b")]
)
def test_a_hash_is_part_of_the_name_in_a_file_that_is_not_orange_s(names):
    assert read(",".join(names) + ",k\n1.5,2.5,p\n3.5,4.5,q\n").dataset.feature_names == names


def test_names_above_the_other_two_header_rows_keep_their_hash():
    assert read("m#a,b,k\nc,c,d\n,,class\n1.5,2.5,p\n").dataset.feature_names == ("m#a", "b")


def test_a_row_of_units_is_no_row_of_flags():
    assert read("a,b,k\n\nm,m,\n1.5,2.5,p\n3.5,4.5,q\n").dataset.feature_names == ("a", "b")


def test_a_continuous_class_is_the_value_to_predict_and_a_discrete_column_a_category():
    columns = read(f"a,b,k,v\nc,c,d,c\n,,,class\n{ROWS}").columns
    assert [(c.kind, c.role) for c in columns[2:]] == [
        ("category", "feature"),
        ("number", "target"),
    ]
