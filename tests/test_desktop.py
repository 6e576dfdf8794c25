import configparser
import plistlib
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from kernelstudio import desktop
from kernelstudio.cli import main
from kernelstudio.version import __version__

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it would change the real menu")


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    return tmp_path


def test_one_command_adds_the_menu_entry_and_the_file_type_and_another_removes_them(home, capsys):
    share = home / ".local/share"
    assert main(["menu-entry"]) == 0
    assert str(share / "applications/kernelstudio.desktop") in capsys.readouterr().out
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(share / "applications/kernelstudio.desktop", "utf-8")
    entry, kinds = parser["Desktop Entry"], (share / "mime/packages/kernelstudio.xml").read_text()
    assert entry["Exec"] == f'"{sys.executable}" "-P" "-m" "kernelstudio" %f'
    assert f'type="{entry["MimeType"].rstrip(";")}"' in kinds
    assert '"*.kstudio"' in kinds
    assert (share / f"icons/hicolor/scalable/apps/{entry['Icon']}.svg").exists()

    assert main(["menu-entry", "--remove"]) == 0
    assert not list(share.rglob("*kernelstudio*"))


@pytest.mark.skipif(not shutil.which("gio"), reason="needs GLib's launcher, in libglib2.0-bin")
def test_a_real_launcher_opens_a_study_from_a_folder_with_an_awkward_name(home):
    folder = home / '我的 "apps" $HOME \\ `x`'
    folder.mkdir()
    program, entry = folder / "program", home / "kernelstudio.desktop"
    program.write_text('#!/bin/sh\necho "$@"\n')
    program.chmod(0o755)
    entry.write_bytes(next(iter(desktop.linux_files([str(program), "100%"]).values())))
    said = subprocess.check_output(["gio", "launch", entry, home / "a b.kstudio"], text=True)
    assert said == f"100% {home}/a b.kstudio\n"


def test_the_mac_launcher_starts_this_installation(home, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    contents = desktop.set_menu_entry(True) / "Contents"
    properties = plistlib.loads((contents / "Info.plist").read_bytes())
    assert Image.open(contents / "Resources" / properties["CFBundleIconFile"]).format == "ICNS"
    program = contents / "MacOS" / properties["CFBundleExecutable"]
    assert __version__ in subprocess.check_output([program, "--version"], text=True)
    assert not desktop.set_menu_entry(False).exists()


def test_a_menu_that_cannot_be_written_to_gets_one_line(home, capsys):
    (home / ".local").write_text("")
    assert main(["menu-entry"]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
