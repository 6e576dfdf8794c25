import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from kernelstudio.commands.advice import with_advice
from kernelstudio.commands.options import COLUMNS, READING


def write(name, points, labels):
    np.savetxt(name, np.column_stack([points, labels]), delimiter=",")


def suggested(out):
    return [shlex.split(line) for line in out.splitlines() if line.startswith("  --model")]


def test_points_in_pixels_are_all_support_vectors_and_get_a_gamma_to_try(run, report):
    labels = np.repeat([-1, 1], 8)
    write("p.csv", np.random.default_rng(0).normal(300 + 100 * labels, 30, (2, 16)).T, labels)
    out = run("solve p.csv --gamma 1").out
    assert "Every training point is a support vector." in out
    assert report("solve p.csv --gamma 1")["diagnoses"] == ["all-support"]
    (flags,) = suggested(out)
    mended = report("solve p.csv", *flags)
    assert "--gamma" in flags and (mended["diagnoses"], mended["mistakes"]) == ([], 0)


def test_a_badly_scaled_polynomial_gets_flags_that_solve_it(run, report):
    points = np.random.default_rng(0).normal((40, 80_000), (10, 20_000), (80, 2))
    write("p.csv", points, np.sign(points[:, 0] / 20 + points[:, 1] / 20_000 - 6))
    assert report("solve p.csv --kernel poly --degree 4")["status"] == "ill_conditioned"
    offers = suggested(run("solve p.csv --kernel poly --degree 4").out)
    assert {report("solve p.csv", *flags)["status"] for flags in offers} == {"optimal"}


def test_a_suggestion_quotes_a_formula_for_the_shell(run, report):
    flags = suggested(run("solve --preset circles --C 1e-3 --lift", "x1^2 + x2^2").out)[0]
    assert "x1^2 + x2^2" in flags
    assert report("solve --preset circles", *flags)["mistakes"] == 0


@pytest.mark.parametrize("command", ["solve", "mercer"])
def test_bandwidth_sets_gamma(report, command):
    moons = f"{command} --preset moons --count 20"
    assert report(f"{moons} --bandwidth 0.1") == report(f"{moons} --gamma 50")


def test_bandwidth_is_for_the_gaussian_alone_and_never_beside_gamma(run):
    assert run("solve --preset xor --bandwidth 1 --gamma 1").code == 2
    assert "bandwidth must be" in run("solve --preset xor --bandwidth 0").err
    _, out, err = run("solve --preset xor --kernel poly --bandwidth 0.1")
    assert "gamma = 1 " in out and "--bandwidth does not apply" in err
    assert "use --bandwidth" in run("export --preset xor --sigma 0.1 -o f.svg").err


def test_the_course_s_bandwidth_gives_its_nine_mistakes(report, public_data):
    assert report("solve --bandwidth 0.1", public_data / "ex6data2.mat")["mistakes"] == 9


def test_rounding_is_printed_as_zero(run):
    Path("new.csv").write_text("1,0\n0.5,0.5\n")
    assert "w = (0, 0, 2)\n" in run("solve --preset xor --lift squared-difference").out
    out = run("solve --preset xor --predict new.csv").out
    assert "b = 0\n" in out and "e−1" not in out
    assert "e−1" not in run("mercer --preset moons --kernel linear").out


def test_a_number_that_is_truly_small_is_printed(run):
    Path("far.csv").write_text("1e14,0,b\n-1e14,0,a\n")
    assert "w = (1e−14, 0)" in run("solve far.csv --kernel linear --model hard").out
    Path("near.csv").write_text("0,1,a\n1,0,b\n")
    Path("new.csv").write_text("8,0\n")
    out = run("solve near.csv --gamma 1 --predict new.csv").out
    assert out.endswith("a (tie)\n")  # so small an f is within the rounding of b
    assert float(out.split()[-3].replace("−", "-")) == approx(np.exp(-49), rel=1e-4, abs=0)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "gbk"])
@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_output_is_readable_in_an_encoding_that_lacks_our_signs(encoding, language):
    commands = [
        "solve --preset li-hang-3 --kernel linear --sigma 1",
        "solve --preset xor --C x",
        "solve --preset xor --coef0 1e99",
        "mercer --preset moons --kernel sigmoid",
        "solve --help",
        "export --help",
        "solve --preset watermelon --json",
    ]
    script = f"from kernelstudio.cli import main\nfor words in {commands}: main(words.split())"
    environment = os.environ | {"PYTHONIOENCODING": encoding, "LANGUAGE": language}
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, env=environment)
    out, err = done.stdout.decode(encoding), done.stderr.decode(encoding)
    assert "b = -2" in out and "-1e15" in err and "\\" not in out + err
    assert ("支持向量" in out) == (encoding == "gbk" and language == "zh_CN")
    assert json.loads(out.splitlines()[-1])["status"] == "optimal"


@pytest.mark.parametrize("option", [*COLUMNS, *READING], ids=lambda option: option.name)
def test_each_option_for_a_table_has_advice_that_names_it(option):
    said = with_advice("A note.", [option.name], "<{}>".format)
    assert said.startswith("A note. ") and said.endswith(f" <{option.name}>.")


def test_a_preset_without_classes_is_solved_with_a_model_for_its_task(run):
    assert "Value to predict (y): y" in run("solve --preset curve").out


def test_an_unknown_option_points_to_the_help_of_its_command(run):
    done = run("solve --preset xor --colour red")
    assert done.code == 2 and "“--colour" in done.err and "kernelstudio solve --help" in done.err
