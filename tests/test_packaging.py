import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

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
    left_out = re.findall(r"(?m)^\w.*", (PACKAGING / "left_out.txt").read_text())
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


@pytest.mark.parametrize(("flip", "code"), [(1, 0), (-1, 1)])
def test_the_smoke_test_tells_the_clicked_points_from_their_mirror_image(tmp_path, flip, code):
    points = [[0, flip, 1], [1, 0, 1], [1, flip, -1], [0, 0, -1]]
    (study := tmp_path / "study").write_text(json.dumps({"points": points, "multipliers": [1] * 4}))
    clicks = ["100 100 1", "300 300 1", "300 100 3", "100 300 3"]
    command = [sys.executable, PACKAGING / "check_clicks.py", study, *clicks]
    assert subprocess.run(command, capture_output=True).returncode == code
