"""Where Qt cannot start, the app says why instead of aborting."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the advice is about X11")


def start(tmp_path, code="from kernelstudio.cli import main; raise SystemExit(main([]))"):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_SESSION_TYPE")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    environment |= {"XDG_CONFIG_HOME": str(tmp_path), "LANGUAGE": "en"}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def test_without_a_display_it_says_so_and_what_works(tmp_path):
    ended = start(tmp_path)
    assert ended.returncode == 1
    assert "there is no display" in ended.stderr
    assert "kernelstudio solve" in ended.stderr


def test_a_qt_library_that_does_not_load_is_named_with_what_to_install(tmp_path):
    code = (
        "import sys; sys.modules['PySide6.QtGui'] = None\n"
        "from kernelstudio.cli import main; raise SystemExit(main([]))"
    )
    ended = start(tmp_path, code)
    assert ended.returncode == 1
    assert "PySide6.QtGui" in ended.stderr
    assert "apt install libegl1" in ended.stderr
    assert "Traceback" not in ended.stderr
