from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from kernelstudio.formats.opening import open_source


@pytest.mark.parametrize(
    ("name", "start"), [("f.png", b"\x89PNG"), ("f.svg", b"<?xml"), ("f.pdf", b"%PDF")]
)
def test_an_exported_figure_can_be_solved_again(run, report, name, start):
    source = "--preset moons --count 20 --gamma 3"
    assert run(f"export {source} --view original -o {name}") == (0, "", "")
    assert Path(name).read_bytes().startswith(start)
    again, first = report(f"solve {name}"), report(f"solve {source}")
    assert again["points"] == first["points"]
    assert again["dual"] == approx(first["dual"])


def test_the_view_flags_reach_the_figure(run):
    assert run("export --preset xor --view lifted --lifted-as features -o f.svg").code == 0
    study = open_source(Path("f.svg"))
    assert (study.view.figure.views, study.lifted_as) == (("lifted",), "features")


def test_mercer_gives_the_eigenvalues_of_the_gram_matrix(report):
    assert report("mercer --preset xor --kernel linear") == {
        "symmetric": True,
        "positive_semidefinite": True,
        "eigenvalues": approx([0, 0, 1, 3], abs=1e-12),
        "rank": 2,
        "witness": None,
    }


def test_mercer_s_witness_disproves_a_false_kernel(run, report):
    command = "mercer --preset xor --kernel-formula -x1*z1-x2*z2"
    result = report(command)
    points, c = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array(result["witness"])
    assert result["positive_semidefinite"] is False
    assert c @ -(points @ points.T) @ c < 0
    text = run(command).out
    assert "negative eigenvalue" in text
    assert "vᵀKv = −3:" in text
    assert "does not prove" not in text


def test_mercer_calls_a_pass_evidence(run):
    assert "does not prove" in run("mercer --preset xor").out


def test_a_kernel_that_is_not_symmetric_is_inspected_but_not_solved(run, report):
    source = "--preset xor --kernel-formula x1*z2"
    assert report(f"mercer {source}")["symmetric"] is False
    assert "K[2, 3] = 0, K[3, 2] = 1" in run(f"mercer {source}").out
    code, _, err = run(f"solve {source}")
    assert code == 2
    assert "symmetric" in err


def test_mercer_does_not_pass_rounding_off_as_a_low_rank(run):
    assert "Rank at least" in run("mercer --preset circles").out
    assert "Rank: 2 of 4" in run("mercer --preset xor --kernel linear").out
