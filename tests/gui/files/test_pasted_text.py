"""Under X11, the text that another program has copied is fetched by a process of our own."""

import os
import shutil
import subprocess
import sys

import pytest
from PySide6.QtGui import QGuiApplication

from kernelstudio.errors import InputError
from kernelstudio.gui.files.pasted_text import pasted_text

pytestmark = pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")

OWNER = """
import sys
from PySide6.QtGui import QGuiApplication
app = QGuiApplication(["", "-platform", "xcb"])
app.clipboard().setText(sys.stdin.buffer.read().decode())
print(flush=True)
app.exec()
"""


@pytest.fixture(autouse=True)
def under_x11(qapp, monkeypatch):
    monkeypatch.setattr(QGuiApplication, "platformName", lambda: "xcb")


@pytest.fixture
def screen(monkeypatch):
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        monkeypatch.setitem(os.environ, "DISPLAY", f":{int(server.stdout.readline())}")
        yield
        server.terminate()


@pytest.mark.parametrize("rows", [0, 2, 500_000])
def test_another_programs_text_arrives_whole(screen, rows):
    text = "".join(f"{n}\t好瓜 é\r\n" for n in range(rows)).encode() + b" "
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", OWNER], **pipes) as owner:
        try:
            owner.stdin.write(text)
            owner.stdin.close()
            owner.stdout.readline()
            assert pasted_text("Paste") == (text if rows else None)
        finally:
            owner.terminate()


def test_a_reader_that_cannot_start_gives_a_message(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "gone"))
    with pytest.raises(InputError, match="The clipboard cannot be read"):
        pasted_text("Paste")
