"""A large file is read in pieces, and must give what a small one gives."""

import json

import pytest

from kernelstudio.errors import InputError
from kernelstudio.formats import json_entries
from kernelstudio.formats.readers import data_file
from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.formats.study.study_file import dumps, loads
from kernelstudio.formats.tables import cells
from kernelstudio.formats.tables.importing import Choices, import_dataset
from kernelstudio.learning.progress import Cancelled
from kernelstudio.study import Study

ROWS = [
    f"row {n},{n * 7 % 11}.5,{'' if n % 9 == 0 else n % 13},{'ns'[n % 3 > 0]},"
    f"2024-03-{n % 28 + 1:02},{'ab'[n % 2]}"
    for n in range(60)
]


def table_file(line_end="\n"):
    text = line_end.join(["name,size,count,side,day,class", *ROWS[:30], "", *ROWS[30:], ""])
    return DataFile("table.csv", text.encode())


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_table_read_in_pieces_is_the_same_table(monkeypatch, line_end):
    whole = table_file().table()
    monkeypatch.setattr(cells, "_CELLS_AT_ONCE", 40)
    monkeypatch.setattr(data_file, "_PIECE", 50)
    pieces = table_file(line_end).table()
    assert pieces.lines == whole.lines
    for packed, plain in zip(pieces.columns, whole.columns, strict=True):
        assert isinstance(packed.cells, cells.PackedCells) and packed.cells[-1] == plain.cells[-1]
        for part in (slice(None), slice(0), slice(5), slice(99), slice(3, 9), slice(-2)):
            assert tuple(packed.cells[part]) == plain.cells[part]
    ours, theirs = (import_dataset(each, Choices(whole_table=True)) for each in (pieces, whole))
    assert (ours.dataset, ours.columns) == (theirs.dataset, theirs.columns)


def test_reading_reports_its_progress_and_can_be_cancelled():
    def stop_half_way(share):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        table_file().table(progress=stop_half_way)


def test_a_large_study_is_read_as_a_small_one_is(monkeypatch):
    study = Study(import_dataset(table_file().table(), Choices(whole_table=True)).dataset)
    monkeypatch.setattr(json_entries, "_READ_AT_ONCE", 0)
    assert loads(dumps(study)) == study


@pytest.mark.parametrize(
    "text",
    [
        '{"rows": [\n  "AAAA",\n  "",\n  "γ",\n  "B+/=",\n  "CC"\n],\n"key": "\\u0000"}',
        '[\r\n"AAAA",\r\n"BBBB",\n"a\\"b",\n1]',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_packed_rows_keep_their_places_in_a_large_document(monkeypatch, text, encoding):
    monkeypatch.setattr(json_entries, "_READ_AT_ONCE", 0)
    assert json_entries.parse(text.encode(encoding)).value == json.loads(text)


@pytest.mark.parametrize(
    "data",
    [b'[\n"AA",\n"BB",\n?,\n1]', b'[\n"AA",\n"B', b'[\n"\0",\n"AA",\n1]', b'[\n"AA",\n"\xce'],
)
def test_a_large_document_is_refused_in_the_words_of_a_small_one(monkeypatch, data):
    with pytest.raises(InputError) as small:
        json_entries.parse(data)
    monkeypatch.setattr(json_entries, "_READ_AT_ONCE", 0)
    with pytest.raises(InputError) as large:
        json_entries.parse(data)
    assert str(large.value) == str(small.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("piece", range(40, 52, 2))
def test_the_encoding_is_found_from_words_far_into_the_file(monkeypatch, encoding, piece):
    monkeypatch.setattr(data_file, "_PIECE", piece)
    names = ["plain"] * 30 + ["上海的好瓜", "坏瓜"] * 15
    text = "u,v,kind\r\n" + "".join(f"{n}.5,{n % 7},{name}\r\n" for n, name in enumerate(names))
    table = DataFile("melons.csv", text.encode(encoding)).table()
    assert list(table.columns[-1].cells) == names and table.columns[0].name == "u"


def test_an_encoding_must_fit_the_whole_file(monkeypatch):
    monkeypatch.setattr(data_file, "_PIECE", 40)
    names = ["Müller"] * 30 + ["café"]  # the first name is also valid in GB 18030
    text = "u,v,kind\n" + "".join(f"{n}.5,{n % 7},{name}\n" for n, name in enumerate(names))
    assert list(DataFile("names.csv", text.encode("cp1252")).table().columns[-1].cells) == names


def test_utf_16_that_does_not_give_its_byte_order_opens_when_it_is_named():
    file = DataFile("pets.csv", "u,v,kind\n1,2,猫\n3,4,狗\n".encode("utf-16-le"))
    assert list(file.table("utf-16").columns[-1].cells) == ["猫", "狗"]
