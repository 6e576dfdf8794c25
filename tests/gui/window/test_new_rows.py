"""Rows with no label are opened or pasted, predicted, drawn, exported and saved."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QToolTip
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from kernelstudio.commands.model_changes import with_model, with_preset
from kernelstudio.commands.publish import carries_study
from kernelstudio.commands.renaming import with_names
from kernelstudio.formats.study.study_file import dumps, loads
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.kinds import ColumnType, Kind
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Scene, Study
from tests.learning.data.mixed import as_objects, mixed, usual_preparation

pytestmark = pytest.mark.usefixtures("synchronous")

TABLE = mixed()
SETTINGS = Settings(values={"gamma": 0.2}, standardise=True)
MOONS = Study.of_preset(PresetChoice("moons", {"count": 40}))


def new_rows():
    """Returns rows to predict, whose ports have other codes and include an unseen one.

    Most of the last row's values are missing.
    """
    rows = mixed(seed=1, count=20)
    types, points = list(rows.types), rows.points.copy()
    types[2], points[-1, 1:] = ColumnType(Kind.CATEGORY, ("Q", "unseen", "S", "C")), np.nan
    names = tuple(f"=p{number}" for number in range(20))
    return replace(rows, points=points, classes=None, column_types=tuple(types), row_names=names)


def paste(window, text):
    QApplication.clipboard().setText(text)
    window.predictions.paste.trigger()


def listed(window, column=0):
    cells = window.rows.page.table.cells
    return [cells.index(row, column).data().strip() for row in range(cells.rowCount())]


def drawn(window):
    return sum(len(places) for places, _ in window.views.original.view._new.groups)


@pytest.mark.filterwarnings("ignore:Found unknown categories")
def test_every_row_gets_scikit_learn_s_answer_in_the_list_and_in_the_csv(
    open_window, solved, monkeypatch, tmp_path
):
    rows, path = new_rows(), tmp_path / "answers.csv"
    usual = make_pipeline(usual_preparation(TABLE, [0, 1, 2, 4, 5]), SVC(gamma=0.2, tol=1e-9))
    usual.fit(as_objects(TABLE), np.take(TABLE.class_names, TABLE.classes))
    window = open_window(Study.of_table(TABLE, SETTINGS))
    window.bench.edit("rows", replace(window.bench.study, new_rows=rows))
    solved(window.bench)
    assert listed(window) == usual.predict(as_objects(rows)).tolist() and drawn(window) == 20
    assert "unseen" in listed(window, 3)

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    window.predictions.export.trigger()
    written = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert [row["row"] for row in written] == [f"'{name}" for name in rows.row_names]
    assert [row["predicted"] for row in written] == listed(window)
    assert [row["port"] or None for row in written] == rows.cells(2)
    f = [float(row["f(x)"]) for row in written]
    assert f == pytest.approx(usual.decision_function(as_objects(rows)), abs=1e-4)


def test_pasted_rows_follow_the_model_and_go_with_undo(open_window, solved):
    window = open_window(MOONS)
    assert not window.rows.tabs.isVisible()
    paste(window, "x2\tx1\n1\t0\n-0.5\t1\n9\t9\n")
    solved(window.bench)
    assert window.bench.study.dataset == MOONS.dataset and window.bench.study.limits.right > 9
    assert window.document.is_modified
    before = listed(window)[:2]
    assert sorted(before) == ["+1", "−1"]
    flipped = MOONS.dataset.flipped(range(40))
    window.bench.edit("flip", window.bench.study.with_dataset(flipped))
    solved(window.bench)
    assert listed(window)[:2] == before[::-1]
    window.menus.layers.hide_answer.trigger()
    solved(window.bench)
    assert listed(window) == [""] * 3
    assert [marker.face for _, marker in window.views.original.view._new.groups] == ["#ffffff"]
    window.bench.history.setIndex(0)
    solved(window.bench)
    assert window.table.isVisible() and not window.rows.tabs.isVisible() and not drawn(window)


def test_rows_that_do_not_fit_are_refused_and_change_nothing(open_window):
    window = open_window(MOONS)
    paste(window, "size\n1\n2\n")
    assert "cannot make predictions" in window.findChild(QMessageBox).text()
    assert window.bench.history.count() == 0


@pytest.mark.parametrize("model", ["svr", "one-class", "pca"])
def test_the_rows_outlast_a_change_of_task(open_window, solved, model):
    window = open_window(replace(Study.of_table(TABLE, SETTINGS), new_rows=new_rows()))
    window.rows.tabs.setCurrentIndex(1)
    before = listed(window)
    window.bench.edit("model", with_model(window.bench.study, model))
    solved(window.bench)
    assert all(listed(window)) is window.predictions.export.isEnabled() is (model != "pca")
    assert drawn(window) == 20
    window.bench.edit("model", with_model(window.bench.study, "soft"))
    window.bench.edit("values", window.bench.study.with_settings(SETTINGS))
    solved(window.bench)
    assert listed(window) == before


def test_under_a_curve_a_new_row_is_drawn_at_its_prediction(open_window, solved):
    line = Dataset([(x, 2 * x) for x in range(6)], None, feature_names=("x", "y"))
    window = open_window(Study(line, Settings("svr", "linear", {"C": 100, "epsilon": 1e-6})))
    paste(window, "x\n2.5\n6\n")
    solved(window.bench)
    ((places, _),) = window.views.original.view._new.groups
    assert places == pytest.approx(np.array([(2.5, 5), (6, 12)]), abs=1e-3)


def test_a_renamed_column_keeps_its_values_in_the_new_rows():
    study = replace(Study.of_table(TABLE, SETTINGS), new_rows=new_rows())
    renamed = with_names(study, {0: "fare", 5: "age"}, {})
    assert np.array_equal(*(SolvedStudy.of(each).new_decision for each in (study, renamed)))


def test_the_rows_are_saved_with_the_study_and_its_scenes_and_stay_out_of_figures():
    study = replace(MOONS, new_rows=Dataset([(0.5, np.nan)], None, column_types=TABLE.types[::5]))
    lecture = replace(study, scenes=(Scene(study), Scene(MOONS)))
    assert loads(dumps(lecture)) == lecture
    noisier = PresetChoice("moons", {"count": 40, "noise": 0.3})
    redrawn = with_preset(study, noisier, noisier.dataset())
    assert redrawn.new_rows == study.new_rows
    shared = [carries_study(each, each.view.figure, None) for each in (MOONS, study, redrawn)]
    assert shared == [True, False, False]


@pytest.mark.parametrize(
    "text",
    [
        "Month\n1970-02\n1970-03",
        "1970-02\n1970-03\n",
        "Month\tSales\n1970-02-01\t\n1970-03-01\t",
        "Month,Sales\n1970-02,\n1970-03,\n",
    ],
)
def test_dates_alone_can_be_pasted_to_predict(open_window, solved, text):
    types = ColumnType(Kind.DATE), ColumnType()
    points = [(day, 2 * day) for day in range(0, 30, 5)]
    sales = Dataset(points, None, feature_names=("Month", "Sales"), column_types=types)
    window = open_window(Study(sales, Settings("svr", "linear", {"C": 100, "epsilon": 1e-6})))
    paste(window, text)
    assert solved(window.bench).new_answers == pytest.approx([62, 118], abs=1e-3)
    assert listed(window, 1) == ["1970-02-01", "1970-03-01"]


def test_a_row_with_no_feature_at_all_gets_no_answer_and_no_place(open_window):
    rows = Dataset([(0, 1), (np.nan, np.nan)], None, column_types=TABLE.types[::5])
    window = open_window(replace(MOONS, new_rows=rows))
    window.rows.tabs.setCurrentIndex(1)
    assert listed(window)[1] == "–" and drawn(window) == 1


def test_a_new_row_s_tooltip_has_its_name_and_its_prediction(open_window, solved):
    rows = Dataset([[-1.2, -0.6]], None, row_names=("Ann",))
    window = open_window(replace(MOONS, new_rows=rows))
    canvas, bench = window.views.original, window.bench

    def tooltip():
        solved(bench)
        at = canvas.position_of(canvas.view.to_places(rows.points[0])).toPoint()
        QApplication.sendEvent(canvas, QHelpEvent(QEvent.Type.ToolTip, at, canvas.mapToGlobal(at)))
        return QToolTip.text()

    (answer,) = SVC(gamma=1).fit(MOONS.dataset.points, MOONS.dataset.classes).predict(rows.points)
    assert f"New row 1 (Ann), predicted {MOONS.dataset.shown_class_names[answer]}," in tooltip()
    bench.set_view(replace(bench.study.view, hides_answer=True))
    assert "Ann" in tooltip() and "predicted" not in tooltip()
