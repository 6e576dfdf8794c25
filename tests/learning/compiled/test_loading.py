"""Nobody waits for the compiler, and it works wherever the program is run."""

import subprocess
import sys
from dataclasses import replace
from threading import Event

import numpy as np
import pytest

from kernelstudio.learning.compiled import loading, loop
from kernelstudio.learning.compiled.machine_code import MachineCode, machine_code
from kernelstudio.learning.kernels import decay
from kernelstudio.learning.kernels.kernels import Gaussian


def gaussian_row():
    return Gaussian().against(np.array([[0.0], [1.0]]))(np.zeros((1, 1)))[0]


@pytest.fixture
def fresh(monkeypatch):
    """The machine code of a process that has just started."""
    monkeypatch.setattr(loop, "machine_code", code := MachineCode())
    monkeypatch.setattr(decay, "_ROWS", replace(decay._ROWS))
    return code


def test_solving_a_preset_imports_no_compiler():
    script = (
        "import sys, kernelstudio\n"
        "from kernelstudio.learning.compiled import machine_code\n"
        "machine_code.WORTH_LOADING = 60  # so that a busy computer gives the same result\n"
        "assert kernelstudio.preset('moons').solve(kernel='gaussian').status == 'optimal'\n"
        "print({'numba', 'llvmlite'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_a_loop_runs_while_the_compiler_is_still_at_work(fresh, monkeypatch):
    assert machine_code.wait()
    cached, rows = loading.cached_or_compiled, []

    def slowly(path):
        rows.append(gaussian_row())
        return cached(path)

    monkeypatch.setattr(loading, "cached_or_compiled", slowly)
    fresh.was_missed(1.0)
    assert fresh.wait()
    assert rows[0].tolist() == gaussian_row().tolist() == pytest.approx([1, 1 / np.e])


def test_a_search_waits_for_the_cache_and_not_for_the_compiler(fresh, monkeypatch, tmp_path):
    monkeypatch.setattr("kernelstudio.learning.compiled.machine_code.LONGEST_LOADING", None)
    assert machine_code.wait()
    fresh.load_from_cache()
    assert fresh.addresses

    code, may_finish, first_run = (
        loading.cached_or_compiled(loading.cache_path()),
        Event(),
        MachineCode(),
    )
    monkeypatch.setattr(loading, "cache_path", lambda: tmp_path / "loops.bin")
    monkeypatch.setattr(loading, "cached_or_compiled", lambda _: (may_finish.wait(60), code)[1])
    first_run.load_from_cache()
    assert not first_run.addresses
    may_finish.set()
    assert first_run.wait()


def test_a_compiler_that_fails_leaves_the_answers_as_they_are(fresh, monkeypatch, tmp_path):
    monkeypatch.setattr(loading, "cache_path", lambda: tmp_path / "loops.bin")
    monkeypatch.setattr(loading, "COMPILER", "kernelstudio.no_such_module")
    assert not fresh.wait()
    assert gaussian_row() == pytest.approx([1, 1 / np.e])


@pytest.mark.parametrize("is_writable", [True, False])
def test_a_damaged_or_unwritable_cache_is_compiled_around_from_any_folder(
    fresh, monkeypatch, tmp_path, is_writable
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "numba.py").write_text("raise SystemExit('This file must not run.')")
    damaged = tmp_path / "loops.bin"
    damaged.write_bytes(b"x\x9c half a file")
    # Nobody can write beneath a file, not even an administrator.
    monkeypatch.setattr(loading, "cache_path", lambda: damaged if is_writable else damaged / "a/b")
    assert fresh.wait()
    assert gaussian_row() == pytest.approx([1, 1 / np.e])
    if is_writable:
        monkeypatch.delattr(loading, "output_of")
        assert MachineCode().wait()
