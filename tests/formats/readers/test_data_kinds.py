import datetime
import io
import json
import zipfile

import numpy as np
import openpyxl
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array, save_npz
from sklearn.datasets import dump_svmlight_file

from kernelstudio.errors import InputError
from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.formats.tables.importing import Choices, import_dataset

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


def saved(save, *arrays, **named):
    file = io.BytesIO()
    save(file, *arrays, **named)
    return file.getvalue()


def matlab(**variables):
    return saved(savemat, variables)


def declaring(shape, dtype="<f8"):
    header = {"descr": dtype, "fortran_order": False, "shape": shape}
    return saved(np.lib.format.write_array_header_1_0, header)


RECORDS = [dict(zip("uvk", row, strict=True)) for row in ROWS]
COLUMNS = {name: [record[name] for record in RECORDS] for name in "uvk"}
WORDS = np.array(["yes", "no", "no", "yes"])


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
    "mat": matlab(X=X, y=Y.astype(np.uint8)[:, None], Xval=X + 1),
    "mat with points in columns": matlab(X=X.T, Y=Y),
    "mat with a sparse X": matlab(X=csc_array(X), y=Y),
    "mat with names in cells": matlab(X=X, y=np.array(["yes", "no", "no", "yes"], dtype=object)),
    "mat with one matrix": matlab(data=np.array(ROWS)),
    "mat of version 4": saved(savemat, {"X": X, "y": Y * 1.0}, format="4"),
    "mat of version 7": saved(savemat, {"X": X, "y": Y}, do_compression=True),
    "npy": saved(np.save, np.array(ROWS)),
    "npy in Fortran's order": saved(np.save, np.asfortranarray(ROWS, ">f8")),
    "npy of records": saved(np.save, np.rec.fromarrays([*X.T, WORDS], names="u,v,k")),
    "npy of text": saved(np.save, np.column_stack([X, WORDS])),
    "npz": saved(np.savez, X=X, y=Y, unused=np.array([{}])),
    "npz without names": saved(np.savez_compressed, X, WORDS.astype("S")),
    "npz with scikit-learn's names": saved(np.savez, data=X, target=Y.astype(bool)),
    "JSON records": json.dumps(RECORDS, indent=2),
    "JSON in UTF-16": json.dumps(RECORDS).encode("utf-16"),
    "JSON from a chat": f"```json\n// pets\n{json.dumps(RECORDS)}\n```",
    "JSON lines": "".join(json.dumps(record) + "\r\n" for record in RECORDS),
    "JSON records under a name": json.dumps({"points": RECORDS}),
    "JSON lists": json.dumps(COLUMNS),
    "JSON X and y": json.dumps({"X": X.tolist(), "y": Y.tolist()}),
    "pandas' columns": json.dumps({name: dict(enumerate(c)) for name, c in COLUMNS.items()}),
    "pandas' index": json.dumps(dict(enumerate(RECORDS))),
    "pandas' split": json.dumps({"columns": [0, 1, 2], "index": [5, 6, 7, 8], "data": ROWS}),
    "pandas' values": json.dumps(ROWS),
    "pandas' table": json.dumps(
        {"schema": {"primaryKey": ["n"]}, "data": [{"n": 0.5, **record} for record in RECORDS]}
    ),
    "drawdata": json.dumps(
        [{"x": x, "y": y, "color": f"#{k}f0", "label": "ab"[k], "batch": 2 * k} for x, y, k in ROWS]
    ),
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
    assert read(text).dataset.points.tolist() == [[1, 0, 3, 0, 5], [0, 0, -3, 0, 0]]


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
    "1,048,576 rows": workbook(far_cell="XFD1048576", data=ROWS),
    "workbook is damaged": workbook(data=ROWS)[:900],
    "“a”, “b”": matlab(a=X, b=Y),
    "one label for each row": matlab(X=X, y=[1, 0, 1]),
    "real numbers": matlab(X=X * 1j, y=Y),
    "damaged": matlab(X=X, y=Y)[:200],
    "-v7": b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM",
    "could run code": saved(np.savez, X=X, y=WORDS.astype(object)),
    "1,000,000,000,000 rows": declaring((10**12, 0)),
    "When it is uncompressed": declaring((1000, 3), "<U1000000"),
    "NumPy file is damaged": declaring((4, 3)),
    "toarray": saved(save_npz, csc_array(X)),
    "end of the file is missing": json.dumps(RECORDS)[:-9],
    "different lengths": json.dumps({**COLUMNS, "k": [1]}),
    "2,601 columns": json.dumps([{f"c{n}": 1} for n in range(2601)]),
    "neither a study": json.dumps({"settings": {"C": 1}, "points": ROWS}),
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
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("points.csv", lines("{},{},{}"))
    with pytest.raises(InputError, match="zip archive"):
        read(file.getvalue())


def test_matlab_vectors_x_and_y_are_not_taken_for_points_and_labels():
    with pytest.raises(InputError, match="several arrays that could be the labels"):
        read(matlab(x=X[:, 0], y=X[:, 1], label=Y))


def test_a_hidden_sheet_is_read_only_by_name():
    book = openpyxl.load_workbook(io.BytesIO(workbook(lookup=ROWS[:2], data=ROWS)))
    book["lookup"].sheet_state = "hidden"
    data = saved(book.save)
    assert (len(read(data).dataset), read(data).message) == (4, "")
    assert len(read(data, sheet="lookup").dataset) == 2


@pytest.mark.parametrize("form", ["[h]:mm:ss", "yyyy-mm-dd", "h:mm"])
@pytest.mark.parametrize("value", [1.7e12, -1.7e12, 1e300, 3e6, -5])
def test_an_impossible_date_in_an_unused_column_loses_no_point(form, value):
    book = openpyxl.Workbook()
    for row in [["u", "v", "class", "day"], *([*row, 45000] for row in ROWS)]:
        book.active.append(row)
    book.active["D3"] = value
    for cell in book.active["D"]:
        cell.number_format = form
    assert (
        read(saved(book.save), x="u", y="v", whole_table=True).dataset.points[:, :2].tolist()
        == X.tolist()
    )


@pytest.mark.parametrize(
    "kind", ["xlsx", "mat with one matrix", "mat of version 4", "mat of version 7", "npy", "npz"]
)
def test_a_file_cut_short_anywhere_is_refused(kind):
    whole = KINDS[kind]
    for end in range(0, len(whole), 1 + len(whole) // 400):
        with pytest.raises(InputError):
            read(whole[:end])


@pytest.mark.parametrize("kind", ["xlsx", "mat of version 7", "npz without names"])
def test_damage_to_a_file_with_checksums_never_moves_a_point(kind):
    whole, refused = KINDS[kind], 0
    for at in range(0, len(whole), 1 + len(whole) // 150):
        for damage in (b"", bytes([whole[at] ^ 0x10])):
            try:
                dataset = read(whole[:at] + damage + whole[at + 1 :]).dataset
            except InputError:
                refused += 1
            else:
                assert dataset.points.tolist() == X.tolist()
    assert refused > 100


def test_a_json_record_with_a_gap_is_skipped():
    records = [{"k": 1, "u": 1}, *RECORDS, {"u": None, "v": 1, "k": 0}, {"u": [1], "v": 1, "k": 0}]
    assert read(json.dumps(records)).skipped == (1, 6, 7)


@pytest.mark.parametrize("pattern", ["1 {} {} {}", "{},1.0,{},{}", "{},{},1,c{}"])
def test_a_column_of_ones_is_left_aside_when_two_coordinates_remain(pattern):
    imported = read(lines(pattern))
    assert imported.dataset.points.tolist() == X.tolist()
    assert imported.dataset.labels.tolist() == [1, -1, -1, 1]
    assert "Every number in it is 1" in imported.message


def test_a_column_of_ones_is_kept_when_it_is_needed():
    assert read("1,2.5,p\n1,3.5,q\n").dataset.points.tolist() == [[1, 2.5], [1, 3.5]]
    assert read("0.5,2.5,1\n1.5,3.5,1\n").dataset.labels.tolist() == [1, 1]


def test_a_workbook_s_dates_and_words_are_features():
    rows = [[datetime.date(2024, 1, n + 1), "pq"[n % 2], "ab"[n % 3 > 0]] for n in range(12)]
    dataset = read(workbook(data=[["day", "shop", "class"], *rows])).dataset
    assert (dataset.cells(0)[1], dataset.cells(1)[1]) == ("2024-01-02", "q")


def test_a_column_of_formulas_that_were_never_worked_out_is_named():
    rows = [[x, y, "=A2*2", k] for x, y, k in ROWS]
    assert "“twice”" in read(workbook(data=[["u", "v", "twice", "class"], *rows])).message


def test_a_record_within_a_record_gives_columns():
    records = [{"u": x, "more": {"v": y}, "class": k} for x, y, k in ROWS]
    dataset = read(json.dumps(records)).dataset
    assert (dataset.feature_names, dataset.points.tolist()) == (("u", "more.v"), X.tolist())
