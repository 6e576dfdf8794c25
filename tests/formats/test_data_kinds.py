import datetime
import io

import numpy as np
import openpyxl
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array
from sklearn.datasets import dump_svmlight_file

from kernelstudio.errors import InputError
from kernelstudio.formats.choices import ChoiceNeeded
from kernelstudio.formats.data_file import DataFile
from kernelstudio.formats.importing import Choices, import_dataset

X = np.array([[0.5, 0.0], [0.0, -2.25], [0.0, 0.0], [1.234, 4.0]])
Y = np.array([1, 0, 0, 1])
ROWS = [[*point, label] for point, label in zip(X.tolist(), Y.tolist(), strict=True)]


def read(content, sheet=None, **choices):
    data = content.encode() if isinstance(content, str) else content
    return import_dataset(DataFile("data", data).table(sheet=sheet), Choices(**choices))


def lines(pattern):
    return "".join(pattern.format(*row) + "\n" for row in ROWS)


def workbook(far_cell=None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if far_cell:
            sheet[far_cell] = 1
    book.save(file)
    return file.getvalue()


def matlab(**variables):
    file = io.BytesIO()
    savemat(file, variables)
    return file.getvalue()


def svmlight(zero_based):
    file = io.BytesIO()
    dump_svmlight_file(X, Y, file, zero_based=zero_based, comment="made for a test")
    return file.getvalue()


KINDS = {
    "LIBSVM": "+1 1:0.5\n-1 2:-2.25 # a remark\n-1\n+1 qid:3 1:1.234 2:4 \n",
    "scikit-learn's LIBSVM": svmlight(zero_based=False),
    "LIBSVM from index 0": svmlight(zero_based=True),
    "svm-toy": "2 1:0.5 2:0\n1 1:0 2:-2.25\n1 1:0 2:0\n2 1:1.234 2:4\n",
    "Orange": "n\tu\tv\tk\nc\tc\tcontinuous\t0 1\nmeta\t\t\tclass\n" + lines("7\t{}\t{}\t{}"),
    "Orange without flags": "u\tv\tk\nc\tc\td\n\t\t\n" + lines("{}\t{}\t{}"),
    "Orange under a title": "Pets\nu\tv\tk\n \nc\tc\td\n\t\tclass\n" + lines("{}\t{}\t{}"),
    "Orange in one line": "mC#n,C#u,v,cD#k\n" + lines("7,{},{},{}"),
    "ARFF": "% pets\n@RELATION r\n@ATTRIBUTE 'u u' REAL\n@attribute v numeric\n"
    "@attribute k {'c 0','c 1'}\n@DATA\n% rows\n" + lines("{}, {}, 'c {}'"),
    "KEEL": "@relation r\n@attribute k{0,1}\n@attribute u real[0,2]\n@attribute v real [-3,4]\n"
    "@inputs u, v\n@outputs k\n@data\n" + lines("{2},{0},{1}"),
    "xlsx": workbook(notes=[["Read me"]], data=[["Pets"], [], ["u", "v", "k"], *ROWS]),
    "xlsx away from the corner": workbook(data=[[], *([None, *row] for row in ROWS)]),
    "xlsx with true and false": workbook(data=[[x, y, bool(k)] for x, y, k in ROWS]),
    "xlsx with a number as text": workbook(data=[["0,5", 0, 1], *ROWS[1:]]),
    "xlsx with dates": workbook(data=[[datetime.date(2024, 1, n + 1), *ROWS[n]] for n in range(4)]),
    "mat": matlab(X=X, y=Y.astype(np.uint8)[:, None], Xval=X + 1),
    "mat with points in columns": matlab(X=X.T, Y=Y),
    "mat with a sparse X": matlab(X=csc_array(X), y=Y),
    "mat with names in cells": matlab(X=X, y=np.array(["yes", "no", "no", "yes"], dtype=object)),
    "mat with one matrix": matlab(data=np.array(ROWS)),
}


@pytest.mark.parametrize("content", KINDS.values(), ids=KINDS)
def test_every_kind_of_file_gives_the_same_points(content):
    imported = read(content)
    assert imported.dataset.points.tolist() == X.tolist()
    assert imported.dataset.labels.tolist() == [1, -1, -1, 1]
    assert imported.message == ""


def test_a_libsvm_column_goes_by_its_feature_index():
    text = "1 1:1 3:3 5:5\n-1 3:-3\n"
    assert read(text, x="5", y="3").dataset.points.tolist() == [[5, 3], [0, -3]]
    with pytest.raises(ChoiceNeeded):
        read(text)


def test_a_libsvm_feature_that_is_always_zero_is_still_a_coordinate():
    assert read("-1\n1 1:2\n").dataset.points.tolist() == [[0, 0], [2, 0]]


@pytest.mark.parametrize("line", ["1 1:abc 2:1", "1 1:1 1:2", "1 1:1 2", "1:1 2:2", "1 1:nan"])
def test_a_damaged_libsvm_line_is_skipped_and_not_filled_with_zeros(line):
    assert read(f"1 1:1 2:2\n\n{line}\n-1 1:3 2:4\n").skipped == (3,)


def test_a_workbook_s_rows_and_columns_are_numbered_as_on_the_sheet():
    rows = [[], *([None, *row] for row in [*ROWS, [1, "#N/A", 1]])]
    imported = read(workbook(data=rows), x=3, y=2)
    assert imported.dataset.points.tolist() == X[:, ::-1].tolist()
    assert imported.skipped == (6,)


def test_other_sheets_with_numbers_are_named_and_can_be_chosen():
    data = workbook(train=ROWS, test=ROWS[:2])
    assert "“test”" in read(data).message
    assert len(read(data, sheet="test").dataset) == len(read(data, sheet="3").dataset) == 2
    with pytest.raises(InputError, match="no sheet “other”"):
        read(data, sheet="other")


@pytest.mark.parametrize("points", [X, csc_array(X)], ids=["dense", "sparse"])
def test_no_damaged_byte_in_a_mat_file_crashes_the_program(points):
    whole = matlab(X=points, y=np.array(["yes", "no", "no", "yes"], dtype=object))
    refused = 0
    for position in range(128, len(whole)):
        for flip in (0x04, 0x08):
            damaged = bytearray(whole)
            damaged[position] ^= flip
            try:
                read(bytes(damaged))
            except InputError:
                refused += 1
    assert refused > 100


REFUSED = {
    "LIBSVM model": "svm_type c_svc\nSV\n0.5 1:1 2:2\n-0.5 1:2 2:1\n",
    "999,999,999 columns": "1 999999999:1\n-1 1:1\n",
    "Sparse ARFF": "@attribute u real\n@attribute v real\n@data\n{0 1.5}\n",
    "1,048,576 rows": workbook(far_cell="XFD1048576", data=ROWS),
    "not a workbook": workbook(data=ROWS)[:900],
    "“a”, “b”": matlab(a=X, b=Y),
    "one label for each row": matlab(X=X, y=[1, 0, 1]),
    "real numbers": matlab(X=X * 1j, y=Y),
    "damaged": matlab(X=X, y=Y)[:200],
    "-v7": b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM",
    "100,001 rows": matlab(X=np.zeros((100_001, 2), np.int8), y=Y),
}


@pytest.mark.parametrize(("cause", "content"), REFUSED.items(), ids=REFUSED)
def test_a_file_that_holds_no_usable_points_is_refused_with_the_cause(cause, content):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_class_merged_down_its_rows_labels_them_all():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [[], *([None, *row] for row in ROWS)]:
        book.active.append(row)
    book.active.merge_cells("D3:D4")
    book.save(file)
    assert read(file.getvalue()).dataset.labels.tolist() == [1, -1, -1, 1]


def test_a_zip_archive_is_not_called_a_damaged_workbook():
    file = io.BytesIO()
    np.savez(file, X=X, y=Y)
    with pytest.raises(InputError, match="zip archive"):
        read(file.getvalue())


def test_matlab_vectors_x_and_y_are_not_taken_for_points_and_labels():
    with pytest.raises(InputError, match="X must have two columns"):
        read(matlab(x=X[:, 0], y=X[:, 1], label=Y))
