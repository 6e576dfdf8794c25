import csv
import io
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from pytest import approx

from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.formats.tables.importing import Choices, import_dataset
from kernelstudio.formats.writers.points_csv import points_csv
from kernelstudio.learning.data.dataset import SIGNS, Dataset, Roles
from kernelstudio.learning.data.kinds import ColumnType, Kind
from kernelstudio.learning.data.presets import PRESETS, PresetChoice
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import train
from tests.learning.data.mixed import mixed

MOONS = PresetChoice("moons", {"count": 12}).dataset()
PETS = replace(MOONS, class_names=("dog", "cat"))


def written(dataset, settings=None):
    return points_csv(dataset, train(dataset, settings or Settings()))


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def reopened(data, choices=None):
    """Imports the CSV data, and clears the label's name, which points placed by hand lack."""
    dataset = import_dataset(DataFile("points.csv", data).table(), choices).dataset
    return replace(dataset, label_name="")


def test_each_point_has_its_multiplier_decision_and_slack():
    dataset = Dataset.of_classes([[2, 0]], [[0, 0]])
    data = written(dataset, Settings(space="linear", values={"C": 0.1}))
    assert data.startswith("\ufeff".encode()) and data.endswith(b"\r\n")
    header, *rows = rows_of(data)
    assert header == ["x1", "x2", "class", "y", "λ", "f(x)", "slack"]
    assert np.array(rows, dtype=float) == approx(
        np.array([[2, 0, 1, 1, 0.1, 0.2, 0.8], [0, 0, -1, -1, 0.1, -0.2, 0.8]])
    )


def test_values_that_do_not_exist_are_left_empty():
    xor = PresetChoice("xor").dataset()
    assert rows_of(written(xor, Settings("hard", "linear")))[1][4:] == ["", "", ""]
    assert rows_of(written(xor, Settings("perceptron")))[1][6] == ""


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-B2", "@SUM(1)", "\t=1", "1/2", "007", "Mar-1"])
def test_a_name_that_excel_would_run_or_convert_stays_text(name):
    dataset = replace(MOONS, class_names=("other", name), feature_names=(name, "x2"))
    header, first, *_ = rows_of(written(dataset))
    assert header[0] == first[2] == f"'{name}"


@pytest.mark.parametrize(
    "names",
    [
        ("dog", "cat"),
        ("yes", "no"),
        ("10", "2"),
        ("=1+1", "'=1+1"),
        ("否", "是"),
        ('a "b", c', "d;e|f"),
        ("-", "+"),
        ("1 / 2", "≠ 3"),
        ("'tis", "007"),
        ("A", "a"),
    ],
)
@pytest.mark.parametrize("axes", [("id", "class"), ("=A1", "含糖率"), ("y", "y"), ("1", "2020")])
def test_the_table_opens_again_as_the_same_dataset(names, axes):
    dataset = replace(MOONS, class_names=names, feature_names=axes)
    assert reopened(written(dataset)) == dataset


@pytest.mark.parametrize("names", [("NA", "EU"), ("same", "same"), ("1", "1.0"), ("", "")])
def test_classes_survive_names_that_cannot_tell_them_apart(names):
    dataset = replace(MOONS, class_names=names)
    assert reopened(written(dataset)).labels.tolist() == dataset.labels.tolist()


@pytest.mark.parametrize("preset", [name for name in PRESETS if len(PresetChoice(name).dataset())])
def test_every_preset_opens_again_even_without_a_model(preset):
    dataset = replace(PresetChoice(preset).dataset(), row_names=None)
    assert whole(points_csv(dataset, None), no_label=dataset.classes is None) == dataset


def test_a_lone_class_keeps_its_side():
    dogs = PETS.subset(np.flatnonzero(PETS.labels < 0))
    assert reopened(written(dogs)).labels.tolist() == dogs.labels.tolist()


def test_the_table_opens_after_a_spreadsheet_has_saved_it():
    rows = rows_of(written(PETS))
    german = "\n".join(";".join(row).replace(".", ",") for row in rows)
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    assert reopened(german.encode("utf-16")) == reopened(file.getvalue()) == PETS


def test_a_class_edited_in_the_table_moves_the_point():
    assert reopened(written(PETS).replace(b'"cat"', b'"dog"', 1)) == PETS.flipped([0])


def test_other_columns_of_the_table_can_be_chosen():
    assert reopened(written(PETS), Choices(y="f(x)")).feature_names == ("x1", "f(x)")


def whole(data, **choices):
    return reopened(data, Choices(whole_table=True, **choices))


def test_a_table_has_its_names_marks_predictions_and_each_machine_s_columns(table):
    trained = train(table(2), Settings(standardise=True))
    header, *rows = rows_of(points_csv(trained.dataset, trained))
    assert header[:11] == [
        *("row", "x1 [unused]", "x2", "x3", "class", "weight", "test", "predicted"),
        *("λ b vs a", "f(x) b vs a", "slack b vs a"),
    ]
    cells = dict(zip(header, zip(*rows, strict=True), strict=True))
    assert cells["predicted"] == tuple("abc"[int(index)] for index in trained.predicted)
    assert np.array(cells["f(x) c vs b"], float) == approx(trained.own_decision[2])
    filled = [row for row, cell in enumerate(cells["λ c vs b"]) if cell]
    assert filled == trained.machines[2].rows.tolist()


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("classes", [2, 4])
def test_a_table_opens_again_as_the_same_dataset_under_any_model(table, model, classes):
    dataset = table(
        classes=classes,
        class_names=("=1+1", "a, b", "NA", "是")[:classes],
        feature_names=("@a", "b [target]", "test", "密度", "Weight"),
        row_names=("=cmd", "007", *map(str, range(58))),
    )
    assert whole(written(dataset, Settings(model, standardise=True))) == dataset


@pytest.mark.parametrize("target", [None, 2])
def test_a_regression_opens_again_with_its_target(table, target):
    roles = Roles(frozenset({0}), target)
    dataset = replace(table(is_test=None, roles=roles), classes=None, class_names=SIGNS)
    assert whole(written(dataset, Settings("ridge"))) == dataset


def test_test_rows_have_their_components(table):
    trained = train(table(), Settings("pca", "linear"))
    header, first, *_ = rows_of(points_csv(trained.dataset, trained))
    row = trained.inputs(trained.dataset.points[:1])
    assert header[-2:] == ["PC1", "PC2"] and trained.dataset.is_test[0]
    assert np.array(first[-2:], float) == approx([f(row)[0] for f in trained.fits[0].functions])


def as_known(dataset):
    """Returns all that a user sees of a table, ignoring the order in which its words are stored."""
    columns = [(kind.kind, dataset.cells(at)) for at, kind in enumerate(dataset.types)]
    classes = None if dataset.classes is None else [dataset.class_names[i] for i in dataset.classes]
    return dataset.feature_names, columns, dataset.roles, classes, dataset.label_name


@pytest.mark.parametrize("ignored", [(), (1, 3, 4), (1, 2, 3, 4)])
@pytest.mark.parametrize("words", [("S", "C", "Q", "rare"), ("NA", "=A1", "1/2", "a, b"), "1234"])
def test_words_dates_and_gaps_open_again_the_same(ignored, words):
    dataset = mixed()
    types = (*dataset.types[:2], ColumnType(Kind.CATEGORY, tuple(words)), *dataset.types[3:])
    dataset = replace(dataset, column_types=types, roles=Roles(frozenset({3, *ignored})))
    data = written(dataset, Settings(standardise=True))
    again = import_dataset(DataFile("points.csv", data).table(), Choices(whole_table=True)).dataset
    assert as_known(again) == as_known(dataset)
    assert rows_of(data)[0][7] == "survived [class]"
    assert "'=A1" in data.decode() or "=A1" not in words
