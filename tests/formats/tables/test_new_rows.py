import io

import numpy as np
import pytest

from kernelstudio.errors import InputError
from kernelstudio.explain.held_out import tally
from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.formats.tables.importing import Choices, import_dataset
from kernelstudio.formats.tables.new_rows import read_rows, with_test_rows
from kernelstudio.learning.analysis.evaluation import Evaluation
from kernelstudio.learning.tasks import NOVELTY
from tests.formats.tables.test_importing import FLOWERS, read, table


def rows_for(source, text, *, as_test=True):
    return read_rows(table(text), source.dataset, source.task, source.origin, as_test=as_test)


@pytest.mark.parametrize("text", ["kind,c,b,a/W,3,2,1", "1,2,3,w", "A,B,C,extra,kind/1,2,3,9,w"])
def test_a_test_file_of_one_class_takes_the_source_s_columns_and_classes(text):
    rows = rows_for(read(FLOWERS), text)
    assert (rows.points.tolist(), rows.classes.tolist()) == ([[1, 2, 3]], [2])


def test_a_label_that_stood_first_is_not_guessed_afresh():
    rows = rows_for(read("1,0.5,2.5,3.5/0,1.5,4.5,0.25"), "+1.0,1,0,1/1,1,1,0")
    assert (rows.points.tolist(), rows.classes.tolist()) == ([[1, 0, 1], [1, 1, 0]], [1, 1])


@pytest.mark.parametrize(
    ("sides", "classes"),
    [({"positive": "u", "negative": "w"}, [1, 0]), ({"positive": "u"}, [1, 0, 0, 0])],
)
def test_test_rows_take_the_sides_that_the_source_did(sides, classes):
    rows = rows_for(read(FLOWERS, **sides), "1,2,3,u/1,2,3,v/1,2,3,w/1,2,3,z")
    assert (rows.classes.tolist(), rows.notes) == (classes, ())


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1,2,3,z", "no class “z”"), ("a,b,d,kind/1,2,3,u", "“c”"), ("a,b,c/1,2,3", "classes")],
)
def test_a_test_file_that_does_not_fit_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        rows_for(read(FLOWERS), text)


def test_a_feature_that_a_sparse_file_never_mentions_is_zero():
    rows = rows_for(read("1 1:1 4:4/-1 2:2"), "-1 1:7")
    assert (rows.points.tolist(), rows.classes.tolist()) == ([[7, 0, 0, 0]], [0])


def test_only_test_rows_need_the_target():
    source = read("1.5,2.5,3.5/4.5,5.25,6.5", target=1)
    assert rows_for(source, "9,7,8").points.tolist() == [[7, 8, 9]]
    assert rows_for(source, "7,8", as_test=False).points[:, :2].tolist() == [[7, 8]]
    with pytest.raises(InputError, match="“y”"):
        rows_for(source, "7,8")


def test_an_unticked_column_that_the_test_rows_lack_has_gaps_there():
    source = read(FLOWERS, features=["c"], whole_table=True)
    dataset, _ = with_test_rows(table("b,c,kind/8,9,v"), source.dataset, source.task, source.origin)
    assert (dataset.feature_names, dataset.roles.ignored) == (("a", "b", "c"), {0, 1})
    assert [dataset.cells(column)[-1] for column in range(3)] == [None, 8, 9]


def test_the_whole_table_brings_the_file_s_own_test_rows():
    np.savez(file := io.BytesIO(), X=np.eye(3) / 2, Xval=np.ones((2, 3)), yval=[0, 1])
    arrays = DataFile("data", file.getvalue()).table()
    assert len(import_dataset(arrays, Choices(no_label=True)).dataset) == 3
    whole = import_dataset(arrays, Choices(no_label=True, whole_table=True)).dataset
    assert whole.is_test.tolist() == [False] * 3 + [True] * 2


def test_a_test_row_is_not_named_as_a_training_row_is():
    source = read(FLOWERS)
    joined, _ = with_test_rows(table(FLOWERS), source.dataset, source.task, source.origin)
    assert joined.row_names[::4] == ("2", "test 2")


def test_the_labels_of_test_rows_are_kept_though_the_training_rows_have_none():
    saved = io.BytesIO()
    np.savez(saved, X=[[0.5, 1.5], [1.5, 0.25]], Xval=[[1.5, 1], [9, 9], [1, 1]], yval=[0, 1, 0])
    own = DataFile("own.npz", saved.getvalue()).table()
    dataset = import_dataset(own, Choices(no_label=True, whole_table=True)).dataset
    assert [dataset.class_names[c] for c in dataset.classes] == [*["unlabelled"] * 2, *"010"]
    counts = tally(Evaluation(dataset, NOVELTY, np.arange(2, 5), np.array([1.0, -1, 1])))
    assert (counts.row_names, counts.members(1, 1).tolist()) == (("0", "1"), [1])


@pytest.mark.parametrize("as_test", [False, True])
def test_a_column_is_never_taken_by_its_place_against_its_name(as_test):
    source = read("leaf length,leaf width,class/0.5,49.5,a/2.5,67.5,b")
    with pytest.raises(InputError, match="“leaf length”"):
        rows_for(source, "leaf width,length,class/50,0,a/70,3,b", as_test=as_test)


SHOP = "age,plan,since,class/" + "/".join(
    f"{20 + n}.5,{['free', 'Gold', 'trial'][n % 3]},{13 + n}-01-2024,{'ab'[n % 2]}"
    for n in range(12)
)


def cells_of(rows):
    return [
        [kind.cell(value) for kind, value in zip(rows.types, row, strict=True)]
        for row in rows.points
    ]


def test_new_rows_take_the_source_s_words_and_its_order_of_day_and_month():
    text = "since,plan,age/01-02-2024,gold,/,staff,30"
    rows = rows_for(read(SHOP), text, as_test=False)
    assert cells_of(rows) == [[None, "Gold", "2024-02-01"], [30, "staff", None]]
    filled, unseen = (note.text for note in rows.notes)
    assert "2 missing values" in filled
    assert "“plan”" in unseen and "“staff”" in unseen


def test_test_rows_add_their_new_words_and_move_none_of_the_source_s():
    source, test = read(SHOP), table("age,plan,since,class/30,basic,2024-03-01,b/31,trial,,a")
    dataset, _ = with_test_rows(test, source.dataset, source.task, source.origin)
    assert dataset.cells(1) == [*source.dataset.cells(1), "basic", "trial"]


def test_rows_of_words_without_a_header_are_matched_by_place_or_refused_but_never_lost():
    source = read("sky,wind,class/" + "sun,low,y/rain,high,n/sun,high,y/rain,low,n/" * 2)
    rows = rows_for(source, "sun,high/sun,low/rain,high", as_test=False)
    assert cells_of(rows) == [["sun", "high"], ["sun", "low"], ["rain", "high"]]
    for text in ("sun,high/rain,low", "high,sun/high,rain/low,sun"):
        with pytest.raises(InputError, match="“sky”"):
            rows_for(source, text, as_test=False)


def test_a_row_with_only_a_word_is_still_a_row_to_predict():
    rows = rows_for(read(SHOP), "age,plan,since/,free,/31,trial,2024-03-02", as_test=False)
    assert cells_of(rows)[0] == [None, "free", None]


def test_new_rows_keep_their_own_names():
    text = "CustomerId,age,plan,since/907,30,free,2024-03-01/911,31,free,2024-03-02"
    assert rows_for(read(SHOP), text, as_test=False).names == ["907", "911"]
