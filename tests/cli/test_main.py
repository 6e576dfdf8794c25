import os
import subprocess
import sys
import types
from pathlib import Path

import pytest

from kernelstudio import __version__
from kernelstudio.cli import main

WIDE = "a,b,c,kind\n1.5,2.5,3.5,u\n4.5,5.5,6.5,v\n7.5,,9.5,v\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("slove", "no command or file named slove"),
        ("--preset xor", "Begin with a command"),
        ("solve", "either a file or --preset"),
        ("solve wide.csv --preset xor", "either a file or --preset"),
        ("solve nowhere.csv", "Cannot open nowhere.csv"),
        ("solve .", "Cannot open ."),
        ("solve wide.csv --x a", "use --x. To choose the second coordinate, use --y"),
        ("solve wide.csv --x a --y b --C 0", "C must be"),
        ("solve wide.csv --x a --y b --predict nowhere", "Cannot open nowhere"),
        ("solve wide.csv --x a --y b --save wide.csv", "already used"),
        ("solve wide.csv --x a --y b --encoding klingon", "--encoding"),
        ("solve --preset nothing", "circles"),
        ("solve --preset xor --positive 1", "--positive is for data files"),
        ("solve --preset xor --gam 1", "--gam"),
        ("solve --preset xor --gamma", "--gamma"),
        ("solve --preset xor --gamma nan", "--gamma must be a number"),
        ("solve --preset xor --gamma -1", "gamma must be"),
        ("solve --preset xor --kernel poly --degree 2.5", "whole number"),
        ("solve --preset moons --count 1e9", "count must be"),
        ("solve --preset xor --model best", "--model"),
        ("solve --preset xor --kernel cubic", "laplacian"),
        (
            "solve --preset xor --kernel linear --lift product",
            "only one of these: a kernel, a lift",
        ),
        ("solve --preset xor --lift parabolic", "paraboloid"),
        ("solve --preset xor --lift sine(x1)", "sine"),
        ("solve --preset xor --save no/folder/s.kstudio", "s.kstudio"),
        ("solve --preset xor --kernel laplacian --save s --libsvm-model m", "LIBSVM"),
        ("export --preset xor --view all", "-o"),
        ("export --preset xor --view all -o f.gif", "PNG"),
    ],
)
def test_bad_input_gives_one_line_exit_2_and_no_file(run, words, cause):
    Path("wide.csv").write_text(WIDE)
    code, out, err = run(words)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause.lower() in err.lower()
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("wide.csv", WIDE)]


def test_a_line_break_in_an_argument_stays_on_the_one_line(run):
    assert run("solve", "two\nlines.csv").err.count("\n") == 1


@pytest.mark.parametrize(
    ("words", "flag"),
    [
        ("solve --preset xor --kernel linear --gamma 2", "--gamma"),
        ("solve --preset xor --model hard --C 2", "--C"),
        ("solve --preset xor --count 50", "--count"),
        ("solve --preset xor --sheet 2", "--sheet"),
        ("mercer --preset xor --model hard --C 2", "--C"),
        ("export --preset xor --view support --lifted-as surface -o f.svg", "--lifted-as"),
    ],
)
def test_a_flag_that_does_not_apply_is_named(run, words, flag):
    code, _, err = run(words)
    assert code == 0
    assert err.count(f"{flag} does not apply") == 1


def test_help_and_version_are_not_errors(run):
    assert run("--version") == (0, f"Kernel Studio {__version__}\n", "")
    code, out, _ = run("solve --help")
    assert code == 0
    assert all(flag in out for flag in ("--factor", "--coef0", "--sigma", "--libsvm-model"))


def test_with_no_command_the_window_opens(run, monkeypatch):
    opened = []
    window = types.SimpleNamespace(run=lambda path: opened.append(path) or 0)
    monkeypatch.setitem(sys.modules, "kernelstudio.gui.window.app", window)
    Path("mine.csv").write_text(WIDE)
    assert run("").code == run("mine.csv").code == 0
    assert opened == [None, Path("mine.csv")]


def test_a_build_without_a_console_still_does_its_work(run, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        patch.setattr(sys, "stderr", None)
        codes = [main(words.split()) for words in ("solve --preset xor --save s", "solve", "-h")]
    assert codes == [0, 2, 0]
    assert Path("s").exists()


def test_solving_needs_no_qt_no_matplotlib_and_no_unicode_console():
    script = (
        "import runpy, sys\n"
        "sys.modules['PySide6'] = sys.modules['matplotlib'] = None\n"
        "runpy.run_module('kernelstudio', run_name='__main__')"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "solve", "--preset", "xor"],
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "Support vectors" in done.stdout


def test_an_input_is_not_written_over_under_another_of_its_names(run):
    Path("wide.csv").write_text(WIDE)
    Path("twin.csv").hardlink_to("wide.csv")
    assert "already used" in run("solve wide.csv --x a --y b --save twin.csv").err


def test_the_result_says_which_columns_are_the_coordinates(run):
    Path("wide.csv").write_text(WIDE)
    assert "x1 = b, x2 = a" in run("solve wide.csv --x b --y a").out
