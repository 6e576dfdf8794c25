"""The side panel's controls always show the study, even after an edit fails."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSlider

from kernelstudio import notation
from kernelstudio.errors import InputError
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study
from tests.gui.window.driving import choose, click, type_into, visible_rows

pytestmark = pytest.mark.usefixtures("synchronous")

FORMULA = Settings(space="typed-kernel", formula="a x·z + b exp(-γ|x - z|^2)")


def of_preset(name, settings):
    return Study.of_preset(PresetChoice(name, {"count": 30}), settings)


def test_a_formula_with_free_names_can_be_standardised_and_change_its_task(qtbot, open_window):
    window = open_window(of_preset("moons", FORMULA))
    panel = window.kernel_panel
    type_into(qtbot, panel.rows["a"].box, "2")
    panel.options.standardise.click()
    choose(qtbot, panel.model, "svr")
    settings = window.bench.study.settings
    assert (settings.standardise, settings.model, settings.values["a"]) == (True, "svr", 2)


STATES = {
    QCheckBox: QCheckBox.isChecked,
    QComboBox: QComboBox.currentText,
    QSlider: QSlider.value,
    QLineEdit: QLineEdit.text,
}


def use(qtbot, control):
    if isinstance(control, QCheckBox):
        control.click()
    elif isinstance(control, QLineEdit):
        type_into(qtbot, control, "7")
    else:
        is_last = isinstance(control, QComboBox) and control.currentIndex() == control.count() - 1
        qtbot.keyClick(control, Qt.Key.Key_Up if is_last else Qt.Key.Key_Down)


@pytest.mark.parametrize("error", [InputError("Refused."), KeyError("a")])
@pytest.mark.parametrize(
    ("preset", "settings"),
    [
        ("several-blobs", replace(FORMULA, class_weights="balanced")),
        ("moons", Settings("hard", "normal-density")),
        ("moons", Settings("svr")),
    ],
)
def test_no_control_keeps_a_value_that_the_study_did_not_take(
    qtbot, open_window, monkeypatch, preset, settings, error
):
    window, tried = open_window(of_preset(preset, settings)), []
    window.kernel_panel.disclosure.setChecked(True)

    def fail(name, *_, **__):
        tried.append(name)
        raise error

    monkeypatch.setattr(window.bench, "edit", fail)
    monkeypatch.setattr(window.bench, "load", fail)
    for kind, state in STATES.items():
        for control in filter(kind.isVisible, window.sidebar.findChildren(kind)):
            before, count = state(control), len(tried)
            with qtbot.captureExceptions():
                use(qtbot, control)
            assert state(control) == before, control.accessibleName()
            assert kind is QLineEdit or len(tried) == count + 1, control.accessibleName()
    assert len(tried) > 8


def test_the_notation_chooses_gamma_or_sigma_but_a_lesson_keeps_gamma(
    qtbot, open_window, monkeypatch
):
    monkeypatch.setattr(notation, "_current", notation.Notation(width="σ"))
    window = open_window("moons")
    panel = window.kernel_panel
    assert visible_rows(panel) == {"C", "bandwidth"}
    type_into(qtbot, panel.rows["bandwidth"].box, "1/4")
    assert window.bench.study.settings.values["gamma"] == 8
    window.document.mark_clean()
    window.start_lesson(window.lessons.bundled()[9])
    qtbot.waitUntil(lambda: visible_rows(panel) == {"C", "gamma"})


def test_each_new_sample_is_other_points_of_the_same_pattern_and_one_undo_step(qtbot, open_window):
    window = open_window(of_preset("moons", Settings()))
    assert "seed" not in window.dataset_panel.rows
    for seed in (1, 2):
        click(qtbot, window.dataset_panel.new_sample)
        drawn = PresetChoice("moons", {"count": 30, "seed": seed}).dataset()
        assert window.bench.study.dataset == drawn
    assert window.bench.history.count() == 2
