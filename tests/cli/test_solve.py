import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from kernelstudio import i18n
from kernelstudio.formats.study.study_file import loads

THREE = "u,v,kind\n3,3,yes\n4,3,yes\n1,1,no\n"
HARD_LINE = "--kernel linear --model hard"


@pytest.fixture(autouse=True)
def three(run):
    Path("three.csv").write_text(THREE)


def test_the_report_has_the_textbook_answer_under_the_agreed_keys(report):
    result = report(f"solve three.csv {HARD_LINE}")
    assert [column["role"] for column in result.pop("columns")] == ["feature", "feature", "label"]
    assert result == {
        "status": "optimal",
        "points": [[3, 3], [4, 3], [1, 1]],
        "labels": [1, 1, -1],
        "classes": {"negative": "no", "positive": "yes"},
        "multipliers": approx([0.25, 0, 0.25]),
        "b": approx(-2),
        "decision": approx([1, 1.5, -1]),
        "w": approx([0.5, 0.5]),
        "support": [0, 2],
        "support_vectors": 2,
        "margin": approx(2**0.5),
        "mistakes": 0,
        "ties": [],
        "inputs": ["u", "v"],
        "skipped": [],
        "settings": {"model": "hard", "kernel": "linear", "standardise": False},
        "primal": approx(0.25),
        "dual": approx(0.25),
        "separable": {"by_line": True, "in_feature_space": True},
        "updates": None,
        "witness": None,
        "predictions": None,
        "diagnoses": [],
        "features": ["u", "v"],
        "class_names": ["no", "yes"],
        "predicted": ["yes", "yes", "no"],
        "coefficients": approx([0.25, 0, -0.25]),
        **dict.fromkeys(("machines", "test", "eigenvalues", "embedding")),
    }


def test_the_perceptron_reports_its_updates_and_no_margin(report):
    result = report("solve three.csv --kernel linear --model perceptron")
    assert (result["status"], result["updates"], result["w"], result["b"]) == (
        "converged",
        7,
        [1, 1],
        -3,
    )
    assert result["margin"] is result["support"] is result["dual"] is None


def test_not_separable_is_an_answer_with_a_witness(report):
    result = report(f"solve --preset xor {HARD_LINE} --predict three.csv")
    assert result["status"] == "not_separable"
    assert result["witness"] == approx([0.5] * 4)
    assert result["b"] is result["mistakes"] is result["predictions"] is None


def test_one_class_is_an_answer_too(report):
    Path("one.csv").write_text("0.5,1.5,a\n2.5,3.5,a\n")
    assert report("solve one.csv")["status"] == "needs_two_classes"
    assert report("solve --preset empty")["status"] == "needs_two_classes"


def test_the_summary_gives_w_b_and_the_support_vectors(run):
    code, out, err = run(f"solve three.csv {HARD_LINE} --predict three.csv")
    rows = [line.split() for line in out.splitlines()]
    assert (code, err) == (0, "")
    assert "w = (0.5, 0.5)\nb = −2\n" in out
    assert ["3", "1", "1", "0.25", "no"] in rows
    assert ["2", "4", "3", "1.5", "yes"] in rows


def test_a_lift_brings_the_hard_margin_unless_c_or_a_model_is_given(report):
    lifted = "solve --preset xor --lift squared-difference"
    assert report(lifted)["w"] == approx([0, 0, 2], abs=1e-6)
    assert report(f"{lifted} --C 0.1")["multipliers"] == approx([0.1] * 4)
    assert report(f"{lifted} --model soft")["multipliers"] == approx([1] * 4)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("", "--model soft --C 1 --kernel gaussian --gamma 1 --seed 0"),
        ("--kernel rbf --gamma 1/4", "--gamma 0.25"),
        ("--kernel poly", "--kernel polynomial --degree 2 --coef0 1"),
        ("--kernel sigmoid --coef0 -1e-1", "--kernel sigmoid --coef0=-0.1"),
        ("--lift -x1*x2 --C 1", "--lift product --C 1"),
        ("--kernel-formula (x1*z1+x2*z2+1)^2", "--kernel poly"),
    ],
)
def test_two_spellings_of_a_model_agree(report, one, other):
    first, second = (report(f"solve --preset moons --count 16 {flags}") for flags in (one, other))
    assert first["decision"] == approx(second["decision"], abs=1e-5)


def test_a_preset_takes_its_own_parameters(report):
    points = report("solve --preset circles --count 10 --noise 0 --factor 0.5")["points"]
    assert np.hypot(*np.transpose(points)) == approx([0.5] * 5 + [1] * 5)


def test_a_saved_study_brings_its_settings_and_flags_override_them(run, report):
    saved = report(
        "solve --preset moons --count 30 --kernel poly --degree 3 --C 5 --save s.kstudio"
    )
    assert loads(Path("s.kstudio").read_bytes()).multipliers == tuple(saved["multipliers"])
    again = report("solve s.kstudio")
    assert (again["points"], again["support"]) == (saved["points"], saved["support"])
    changed = report("solve --preset moons --count 30 --kernel poly --degree 3 --C 0.1")
    assert report("solve s.kstudio --C 0.1")["dual"] == approx(changed["dual"])


def test_predictions_have_a_place_for_each_row(run):
    Path("new.txt").write_text("v u\n0 6\nNA 1\n2 2\n")
    _, out, err = run(f"solve three.csv {HARD_LINE} --json --predict new.txt")
    assert json.loads(out)["predictions"] == [approx(1), approx(0, abs=1e-9), approx(0, abs=1e-9)]
    assert "new.txt: 1 missing value is filled" in err
    assert "line 3" in err


def test_skipped_rows_go_to_standard_error_and_leave_the_json_whole(run):
    Path("gaps.csv").write_text(THREE + ",1,no\n5,5,\n")
    code, out, err = run("solve gaps.csv --json")
    assert (code, len(json.loads(out)["points"])) == (0, 3)
    assert "column “u”: line 5" in err
    assert "column “kind”: line 6" in err


def test_libsvm_files_are_written_and_the_data_reads_back(report):
    first = report("solve --preset moons --count 12 --libsvm-model m --libsvm-data d")
    assert Path("m").read_text().startswith("svm_type c_svc\n")
    second = report("solve d")
    assert (second["points"], second["labels"]) == (first["points"], first["labels"])


def test_the_json_is_the_same_in_any_language(run, monkeypatch):
    Path("many.csv").write_text("".join(f"{n}.5,{n}.25,{n}a\n" for n in range(6)))
    command = "solve many.csv --positive 1a --json"
    english = run(command).out
    monkeypatch.setattr(i18n._catalogue, "gettext", lambda message: f"译{message}")
    assert run(command).out == english


def test_every_public_file_gives_what_it_must(run, public_data):
    cases = json.loads((public_data / "expected.json").read_text(encoding="utf-8"))
    assert cases
    for name, case in cases.items():
        code, out, err = run("solve --json", public_data / name, *case["flags"])
        if case["expect"] is None:
            assert (code, out, err.count("\n")) == (2, "", 1), name
            continue
        result = json.loads(out)
        assert {
            "points": len(result["points"]),
            "positive": result["labels"].count(1),
            "sums": approx(np.sum(result["points"], axis=0).tolist(), abs=1e-6),
            "dual": approx(result["dual"], rel=2e-6),
        } == case["expect"], name


def test_only_a_study_may_be_written_over_the_study_that_was_read(run, report):
    assert run("solve --preset xor --save xor.kstudio").code == 0
    assert run("solve xor.kstudio --libsvm-model xor.kstudio").code == 2
    assert run("solve xor.kstudio --C 0.5 --save xor.kstudio").code == 0
    assert report("solve xor.kstudio")["multipliers"] == [0.5] * 4


def test_a_headerless_table_with_unlike_units_is_saved_with_a_scale_for_each_axis(run):
    Path("tall.csv").write_text("".join(f"{n % 7 / 2},{n * 9.5},{n % 2}\n" for n in range(30)))
    run("solve tall.csv --save tall.kstudio")
    assert not loads(Path("tall.kstudio").read_bytes()).has_equal_scales
