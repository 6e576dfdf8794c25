import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from kernelstudio.formats.study.study_file import dumps
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.study import Study

PACKAGING = Path(__file__).resolve().parents[1] / "packaging"

# Runs every import statement in the package, the lazy ones too, as the built app would.
IMPORT_EVERYTHING = """
import ast, pathlib, sys
sys.modules.update(dict.fromkeys(sys.argv[1:]))
for path in pathlib.Path("kernelstudio").rglob("*.py"):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            exec(ast.unparse(node))
"""


def test_the_app_imports_nothing_that_its_build_leaves_out():
    left_out = re.findall(r"(?m)^\w.*", (PACKAGING / "left_out.txt").read_text("utf-8"))
    command = [sys.executable, "-c", IMPORT_EVERYTHING, *left_out]
    done = subprocess.run(command, cwd=PACKAGING.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "library",
    ["libreadline.so.8", "libQt6Charts.so.6", "Qt6Quick3D.dll", "libqtvirtualkeyboardplugin.so"],
)
def test_a_library_under_the_gpl_alone_stops_the_build(library, tmp_path):
    gather = runpy.run_path(str(PACKAGING / "notices.py"))["gather"]
    entries = [(name, f"/qt/{name}", "BINARY") for name in ("libQt6Gui.so.6", library)]
    with pytest.raises(SystemExit, match=re.escape(f"['{library}']")):
        gather(entries, tmp_path)


def test_the_licences_have_the_lgpl_for_qt_and_never_its_commercial_terms(tmp_path):
    gather = runpy.run_path(str(PACKAGING / "notices.py"))["gather"]
    gather([(f"{name}/x", "", "DATA") for name in ("PySide6", "shiboken6", "numpy")], tmp_path)
    assert "LESSER GENERAL" in (tmp_path / "pyside6_essentials/LGPL-3.0.txt").read_text("utf-8")
    assert (tmp_path / "numpy/LICENSE.txt").exists()
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert not [path for path in files if b"valid commercial Qt" in path.read_bytes()]


def test_the_windows_app_brings_what_windows_lacks_and_nothing_that_it_has(monkeypatch):
    imports = [("KERNEL32.dll", None), ("icuuc.dll", None), ("MSVCP140.dll", None)]
    monkeypatch.setattr("PyInstaller.depend.bindepend.get_imports", lambda _: imports)
    choose = runpy.run_path(str(PACKAGING / "windows.py"))["what_windows_lacks"]
    qt, runtime, *of_windows = (
        (name, name, "BINARY")
        for name in ("Qt6Core.dll", "PySide6/msvcp140.dll", "ucrtbase.dll", "icuuc.dll")
    )
    assert choose([qt, runtime, *of_windows]) == [qt, runtime]
    with pytest.raises(SystemExit, match=r"has msvcp140\.dll"):
        choose([qt, *of_windows])


def test_the_mac_app_asks_for_the_newest_macos_that_any_of_its_wheels_needs():
    minimum_version = runpy.run_path(str(PACKAGING / "macos.py"))["minimum_version"]
    assert minimum_version("macosx_10_9_x86_64 macosx_14_0_universal2 any macosx_9_0") == "14.0"


def test_the_proof_tells_the_clicked_points_from_their_mirror_image(monkeypatch):
    monkeypatch.syspath_prepend(PACKAGING / "proof")
    check_study = runpy.run_path(str(PACKAGING / "proof/main_job.py"))["check_study"]
    clicks = [(100, 100, 1), (300, 300, 1), (300, 100, 3), (100, 300, 3)]

    def saved(points):
        return json.loads(dumps(Study(Dataset(points, [1, 1, 0, 0]), multipliers=(1.0,) * 4)))

    check_study(saved([[0, 1], [1, 0], [1, 1], [0, 0]]), clicks)
    with pytest.raises(AssertionError, match="is not where the click"):
        check_study(saved([[0, -1], [1, 0], [1, -1], [0, 0]]), clicks)
