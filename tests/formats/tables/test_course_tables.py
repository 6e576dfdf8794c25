"""Public tables beside the usual scikit-learn pipeline, which reads each file by itself."""

import csv

import numpy as np
import pytest
from scipy.io.arff import loadarff
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC, SVR

from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.formats.tables.importing import Choices, import_dataset
from kernelstudio.formats.tables.new_rows import read_rows
from kernelstudio.learning.analysis.cross_validation import cross_validated, stratified_folds
from kernelstudio.learning.analysis.tuning import suited_settings
from kernelstudio.learning.models.catalogue import default_model
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import train

pytestmark = pytest.mark.filterwarnings("ignore:Found unknown categories")

TITANIC = ["Pclass", "Sex", "Age", "SibSp", "Parch", "Fare", "Embarked"]


@pytest.fixture
def tables(public_data):
    return public_data.parent / "tables"


def table(path):
    return DataFile(path.name, path.read_bytes()).table()


def peer_columns(path, has_header=True):
    """Reads each column by name: numbers as floats, words as objects, missing values as NaN."""
    if path.suffix == ".arff":
        data, meta = loadarff(path)
        cells = {
            name: [v.decode() if isinstance(v, bytes) else v for v in data[name]] for name in meta
        }
    else:
        rows = list(csv.reader(path.read_text().splitlines()))
        names = rows.pop(0) if has_header else map(str, range(1, len(rows[0]) + 1))
        cells = dict(zip(names, zip(*rows, strict=True), strict=True))

    def typed(values):
        values = np.array([np.nan if v in ("", "?") else v for v in values], dtype=object)
        try:
            return values.astype(float)
        except ValueError:
            return values

    return {name: typed(values) for name, values in cells.items()}


def usual_predictions(features, answers, folds, model):
    def steps(values):
        if values.dtype == float:
            return make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
        encoder = OneHotEncoder(drop="if_binary", handle_unknown="ignore")
        return make_pipeline(SimpleImputer(strategy="most_frequent"), encoder)

    parts = ((steps(values), [place]) for place, values in enumerate(features))
    pipeline = make_pipeline(make_column_transformer(*parts, sparse_threshold=0), model)
    rows = np.array(features, dtype=object).T
    return cross_val_predict(pipeline, rows, answers, cv=PredefinedSplit(folds))


def our_score(imported):
    """Returns the table's cross-validated score with its first settings, and the folds."""
    dataset, task = imported.dataset, imported.task
    settings = suited_settings(dataset, Settings(default_model(task)))
    return cross_validated(dataset, settings).score, stratified_folds(dataset, task, 5)


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("titanic_train.csv", "Survived"),
        ("car.data", None),
        ("credit-g.arff", None),
        ("labor.arff", None),
        ("weather.nominal.arff", None),
    ],
)
def test_a_table_of_classes_scores_within_three_points_of_the_usual_pipeline(tables, name, label):
    imported = import_dataset(table(tables / name), Choices(label=label))
    columns = peer_columns(tables / name)
    answers = columns.pop(label or list(columns)[-1]).astype(str)
    names = TITANIC if label else list(columns)
    assert imported.dataset.feature_names == tuple(names)
    assert len(imported.dataset) == len(answers)
    ours, folds = our_score(imported)
    usual = usual_predictions([columns[name] for name in names], answers, folds, SVC())
    assert ours >= np.mean(usual == answers) - 0.03


@pytest.mark.parametrize(
    ("name", "target"), [("abalone.csv", "9"), ("monthly-car-sales.csv", "Sales")]
)
def test_a_regression_s_error_is_within_three_percent_of_the_usual_pipeline_s(tables, name, target):
    imported = import_dataset(table(tables / name), Choices(target=target))
    columns = peer_columns(tables / name, has_header=not target.isdigit())
    answers = columns.pop(target)
    if "Month" in columns:
        columns["Month"] = columns["Month"].astype("datetime64[D]").astype(float)
    assert imported.dataset.points.shape == (len(answers), len(columns) + 1)
    ours, folds = our_score(imported)
    usual = usual_predictions(list(columns.values()), answers, folds, SVR())
    assert ours <= 1.03 * np.sqrt(np.mean((usual - answers) ** 2))


def test_titanic_has_scikit_learn_s_model_and_answers_every_passenger(tables):
    imported = import_dataset(table(tables / "titanic_train.csv"), Choices(label="Survived"))
    trained = train(imported.dataset, Settings(values={"gamma": 0.1}, standardise=True))
    assert (len(trained.preparation.inputs), len(trained.mistakes)) == (9, 150)
    assert trained.fits[0].b == pytest.approx(-0.09846, abs=1e-5)
    assert trained.own_decision[0, :3] == pytest.approx([-1.18137, 1.22356, 0.68781], abs=1e-5)
    test = table(tables / "titanic_test.csv")
    answers = trained.predict(
        read_rows(test, imported.dataset, imported.task, imported.origin).points
    )
    assert (len(answers), answers.sum()) == (418, 157)


def test_the_car_data_have_scikit_learn_s_model(tables):
    dataset = import_dataset(table(tables / "car.data")).dataset
    trained = train(dataset, Settings(values={"gamma": 0.25}))
    assert (len(dataset), len(trained.preparation.inputs), len(trained.mistakes)) == (1728, 21, 17)
