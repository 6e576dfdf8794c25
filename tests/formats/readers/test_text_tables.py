import gzip
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kernelstudio.errors import InputError
from kernelstudio.formats.readers.data_file import SIZE_LIMIT, DataFile
from kernelstudio.formats.tables.choices import ChoiceNeeded
from kernelstudio.formats.tables.importing import import_dataset
from kernelstudio.formats.tables.table import COLUMN_LIMIT, ROW_LIMIT

HEADER = "width,height,kind\n"
ROWS = "1.5,-2.25,cat\n1234.5,0.125,dog\n3.75,4,cat\n-0.5,2500,dog\n"
CLEAN = HEADER + ROWS
POINTS = [[1.5, -2.25], [1234.5, 0.125], [3.75, 4], [-0.5, 2500]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def read(content, **reading):
    data = content.encode() if isinstance(content, str) else content
    return import_dataset(DataFile("data", data).table(**reading))


SAVED_AS = {
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "aligned with spaces": CLEAN.replace(",", "   ").replace("\n3", "\n  3"),
    "aligned with tabs": CLEAN.replace(",", "\t").replace("4\t", "4\t\t").replace("5\tc", "5\t\tc"),
    "Chinese commas": CLEAN.replace(",", "，"),
    "a space after each comma": CLEAN.replace(",", ", "),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas and spaces": GERMAN.replace(";", " "),
    "decimal commas in quotes": '"' + GERMAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"').replace("2500", '"2,500"'),
    "thousands points": GERMAN.replace("1234", "1.234").replace("2500", "2.500"),
    "thousands spaces": GERMAN.replace("1234", "1\u00a0234").replace("2500", "2 500"),
    "typographic minus": CLEAN.replace("-", "−").encode("utf-8-sig"),
    "full-width digits": CLEAN.replace("3.75", "３．７５"),
    "Windows": CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,\n"),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "a title": "Pets, measured in 2024\n\n" + CLEAN,
    "a title of three words": "My own pets\n" + CLEAN.replace(",", " "),
    "export details": "Author,Li\nRows,4\nDate,2024-01-02\n" + CLEAN,
    "group names": "size,size,\n" + CLEAN,
    "Excel's hint": "sep=;\n" + GERMAN,
    "NumPy's header": "# " + CLEAN.replace(",", " "),
    "Markdown": "```\n|width|height|kind|\n|--:|--:|:--|\n"
    + "".join(f"| {row.replace(',', ' | ')} |\n" for row in ROWS.split())
    + "```",
    "R": '"width" "height" "kind"\n'
    + "".join(f'"{n}" {row.replace(",", " ")}\n' for n, row in enumerate(ROWS.split(), 1)),
    "R with row names": "width\theight\tkind\n"
    + "".join(f"pet {n},{row}\n".replace(",", "\t") for n, row in enumerate(ROWS.split())),
    "printed by pandas": "  width height kind\n"
    + "".join(f"{n} {row.replace(',', ' ')}\n" for n, row in enumerate(ROWS.split())),
    "an index, and a comma after each row": f"n,{HEADER}"
    + "".join(f"{n},{row},\n" for n, row in enumerate(ROWS.split(), 1)),
    "semicolons after each row": CLEAN.replace("\n", ";;\n"),
    "a BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16 without its mark": CLEAN.encode("utf-16-le"),
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(content):
    imported = read(content)
    assert imported.dataset.points.tolist() == POINTS
    assert imported.dataset == read(CLEAN).dataset
    assert imported.dataset.feature_names == ("width", "height")
    assert imported.message == ""


@pytest.mark.parametrize("separator", ["; ", ";", "\t", " "])
def test_decimal_commas_need_no_header(separator):
    text = "1,5;2,5;a\n3,5;4,5;b\n".replace(";", separator)
    assert read(text).dataset.points.tolist() == [[1.5, 2.5], [3.5, 4.5]]


@given(
    st.lists(st.tuples(*[st.floats(-1e15, 1e15)] * 2), min_size=2, max_size=12),
    st.sampled_from([",", ";", "\t", " "]),
    st.booleans(),
)
def test_any_points_come_back_bit_for_bit(points, separator, has_header):
    rows = [[repr(x), repr(y), "ab"[n % 2]] for n, (x, y) in enumerate(points)]
    text = "\n".join(map(separator.join, [["u", "v", "w"]] * has_header + rows))
    assert np.array_equal(read(text).dataset.points, points)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_chinese_names_survive_the_ways_that_excel_saves_them(encoding):
    dataset = read("密度,含糖率,好瓜\n0.697,0.46,是\n0.666,0.091,否\n".encode(encoding)).dataset
    assert dataset.feature_names == ("密度", "含糖率")
    assert dataset.class_names == ("否", "是")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["Baë Tîlü-Gaçlöbô", "Тини", "µ ≤ 3 ℃", "ソ", "sí", "✓", "−"])
def test_unicode_text_is_read_as_typed(name, encoding):
    imported = read(("# coding: cp1252\n" + CLEAN.replace("cat", name)).encode(encoding))
    assert name in imported.dataset.class_names
    assert not imported.notes


@given(st.text(st.characters(categories=["L", "S"]), min_size=1, max_size=4))
def test_valid_utf_8_is_never_taken_for_another_encoding(name):
    assert read(CLEAN.replace("cat", f"c{name}")).origin.table.encoding == "utf-8"


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Größe", "cp1252"), ("bénin", "cp1252"), ("良性", "gbk"), ("黑色的貓", "gbk")],
)
def test_a_short_file_in_an_old_encoding_keeps_its_names(name, encoding):
    assert name in read(CLEAN.replace("cat", name).encode(encoding)).dataset.class_names


def test_a_guessed_encoding_is_reported_and_can_be_overridden():
    data = CLEAN.replace("cat", "кошка").encode("cp1251")
    assert [note.option for note in read(data).notes] == ["encoding"]
    named = read(data, encoding="cp1251")
    assert "кошка" in named.dataset.class_names
    assert not named.notes


@pytest.mark.parametrize("encoding", ["utf-8", "klingon", "hex"])
def test_an_encoding_that_does_not_fit_is_refused_by_name(encoding):
    with pytest.raises(ChoiceNeeded, match=encoding):
        read(CLEAN.replace("cat", "小狗").encode("gbk"), encoding=encoding)


def test_a_comma_that_reads_both_ways_is_asked_about():
    text = "age;salary;buys\n40;80,000;yes\n25;31,500;no\n"
    with pytest.raises(ChoiceNeeded, match=r"line 2.*80,000") as refusal:
        read(text)
    assert refusal.value.options == ("decimal",)
    assert read(text, decimal="point").dataset.points[:, 1].tolist() == [80_000, 31_500]
    assert read(text, decimal="comma").dataset.points[:, 1].tolist() == [80, 31.5]


@pytest.mark.parametrize(
    "row",
    [
        *(",2,cat", "NA,2,cat", "1,nan,cat", "1,inf,cat", "1,1e999,cat", "1,2,", "1,2", "1,2,?"),
        *("#DIV/0!,2,cat", "1_000,2,cat", "10²,2,cat", "about 1,2,cat", "1,5,2,cat", "NA,NA,cat"),
        *("1,2,#NV", r"1,2,\N"),
    ],
)
@pytest.mark.parametrize("header", ["", HEADER])
def test_a_row_that_cannot_be_read_is_skipped_with_its_line(row, header):
    imported = read(f"{header}{row}\n{ROWS}\n{row}\n")
    lines = (2, 8) if header else (1, 7)
    assert imported.dataset.points.tolist() == POINTS
    assert imported.skipped == lines
    assert "2 rows" in imported.message
    assert f"lines {lines[0]}, {lines[1]}." in imported.message


def test_a_short_row_between_spaces_is_skipped_and_not_shifted():
    assert read("id u v c\n1 0.5 1.5 0\n2 2.5 1\n3 4.5 5.5 1\n4 6.5 7.5 0\n").skipped == (3,)


@pytest.mark.parametrize("units", ["(cm),(cm),(name)", "mm,kg,class", "m/s,%,text"])
def test_units_and_a_repeated_header_are_reported_and_make_no_class(units):
    imported = read(f"{HEADER}{units}\n{ROWS}{CLEAN}")
    assert imported.dataset.feature_names == ("width", "height")
    assert imported.dataset.class_names == ("cat", "dog")
    assert imported.skipped == (2, 7)


def test_a_run_of_skipped_lines_is_given_as_a_range():
    assert "lines 6–105." in read(CLEAN + "1,,cat\n" * 100).message


@pytest.mark.parametrize("header", ["0,1,2", "0,1,label", "0,1,y", "2019,2020,class"])
def test_a_header_of_numbers_is_not_a_point(header):
    imported = read(f"{header}\n0.5,1.5,1\n2.5,3.5,2\n4.5,5.5,2\n")
    assert imported.dataset.points[:, 0].tolist() == [0.5, 2.5, 4.5]


def test_a_line_break_within_quotes_keeps_later_line_numbers_true():
    imported = read('"width\n(cm)",height,kind\n' + ROWS + "1,,cat\n")
    assert imported.dataset.feature_names[0] == "width (cm)"
    assert imported.skipped == (7,)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (HEADER, "no rows of data"),
        ("Dear reader,\nthis is a letter.\n", "no rows of data"),
        ('{"points": [[1, 2], [3, 4]]}', "neither a study nor a table"),
        ('"1.5,2.5,u"\n"3.5,4.5,v"\n', "line 1, “1.5,2.5,u” is not a number"),
        ("u,0.5,1.5,2.5,3.5\nv,4.5,5.5,6.5,7.5\nkind,0,1,0,1\n", "transpose"),
        (gzip.compress(CLEAN.encode()), "compressed"),
        (pickle.dumps(POINTS), "Save your data as a CSV file"),
        (CLEAN.replace("dog", '"dog', 1), "Line 3 has a quotation mark"),
        (CLEAN + "1e20,1,cat\n", "On line 6, “1e20” is too far from 0"),
        ("1.5,2.5\n3.5,4.5\n", "No column looks like class labels"),
        ("1.5,2.5,1" * COLUMN_LIMIT, "one line"),
        (("1," * COLUMN_LIMIT + "1\n") * 2, "2,601 columns: the limit is 2,600"),
        ("1,2,a\n" * (ROW_LIMIT + 1), "100,001 rows: the limit is 100,000"),
        ("1,2,a\n" * 20_001, "20,001 points are too many"),
        (b"1" * (SIZE_LIMIT + 1), "60 MB"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "bytes",
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@given(st.binary(max_size=60) | st.text('0123.,;:\t \n"-a#@|', max_size=60).map(str.encode))
def test_any_bytes_give_points_or_one_line_of_refusal(data):
    try:
        assert len(read(data).dataset) > 0
    except InputError as error:
        assert "\n" not in str(error)


def test_a_semicolon_after_each_row_does_not_swap_the_classes():
    assert read("0.5 1.5 +1;\n2.5 3.5 -1;\n").dataset.labels.tolist() == [1, -1]


def test_a_numbered_header_above_decimal_commas_is_not_a_point():
    assert len(read("0;1;2\n0,5;1,5;1,0\n2,5;3,5;0,0\n").dataset) == 2


def test_a_german_row_of_means_is_skipped():
    text = "Nr.;a;b;c\n1;0,5;1,5;1\n2;2,5;3,5;0\n3;3;4;0\nMittelwert;2;3;0,33\n"
    assert read(text).skipped == (5,)


def test_gbk_with_only_yes_and_no_keeps_its_names_and_sides():
    data = ("u,v,k\n" + "0.5,1.5,是\n2.5,3.5,否\n" * 10).encode("gbk")
    imported = read(data)
    assert imported.dataset.labels.tolist() == [1, -1] * 10
    assert [note.option for note in imported.notes] == ["encoding"]
    assert imported.dataset.class_names == ("否", "是")
