"""Adds Kernel Studio to the user's menu of applications, and makes it open study files."""

import os
import plistlib
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from PIL import Image

from kernelstudio.formats.study.study_file import SUFFIX
from kernelstudio.locations import resource
from kernelstudio.version import __version__

NAME = "Kernel Studio"
PURPOSE = "See lifts, kernels and support vectors at work on your own points"
BUNDLE_ID = "org.kernelstudio.KernelStudio"
MIME_TYPE = "application/x-kernelstudio-study"
STUDY_KIND = "Kernel Studio study"
STUDY_PROG_ID = "KernelStudio.Study"  # the file type's name in the Windows registry

_MIME_PACKAGE = f"""\
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{MIME_TYPE}">
    <comment>{STUDY_KIND}</comment>
    <comment xml:lang="zh_CN">Kernel Studio 项目</comment>
    <sub-class-of type="application/json"/>
    <icon name="kernelstudio"/>
    <glob pattern="*{SUFFIX}"/>
  </mime-type>
</mime-info>
"""
# The paths go through the environment, where they need no quoting.
_MAKE_SHORTCUT = (
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK); "
    "$link.TargetPath = $env:PROGRAM; $link.Arguments = $env:ARGUMENTS; "
    "$link.IconLocation = $env:ICON; $link.Save()"
)


def set_menu_entry(present: bool) -> Path:
    """Adds or removes the menu entry, for this user only. Returns the entry's path."""
    if sys.platform == "win32":
        return _set_windows_entry(present)
    return _set_mac_entry(present) if sys.platform == "darwin" else _set_linux_entry(present)


def launcher() -> list[str]:
    """The command that opens the window of this installation, without a console."""
    program = Path(sys.executable)
    if getattr(sys, "frozen", False):
        return [str(program.with_stem("kernelstudio-gui"))]
    python = program.with_name("pythonw.exe") if os.name == "nt" else program
    # -P: a file in the folder that it starts in must never be imported in place of a library.
    return [str(python), "-P", "-m", "kernelstudio"]


def write_icon(path: Path) -> Path:
    """Writes the app's icon as .ico or .icns, according to the path's suffix."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with Image.open(resource("icons", "kernelstudio.png")) as icon:
        icon.save(path)
    return path


def linux_files(command: Sequence[str]) -> dict[str, bytes]:
    """The contents of each desktop file, by its path under a `share` folder.

    The menu entry is the first.
    """
    entry = {
        "Type": "Application",
        "Name": NAME,
        "Comment": PURPOSE,
        "Comment[zh_CN]": "用自己的数据点观察升维、核函数与支持向量",
        "Exec": " ".join([*map(_exec_word, command), "%f"]),
        "Icon": "kernelstudio",
        "Terminal": "false",
        "Categories": "Education;Math;",
        "Keywords": "SVM;kernel;perceptron;machine learning;",
        "MimeType": f"{MIME_TYPE};",
        "StartupWMClass": "kernelstudio",
    }
    lines = ["[Desktop Entry]", *(f"{key}={value}" for key, value in entry.items()), ""]
    icons = {"scalable/apps": "kernelstudio.svg", "256x256/apps": "kernelstudio.png"}
    return {
        "applications/kernelstudio.desktop": "\n".join(lines).encode(),
        "mime/packages/kernelstudio.xml": _MIME_PACKAGE.encode(),
        **{
            f"icons/hicolor/{folder}/{name}": resource("icons", name).read_bytes()
            for folder, name in icons.items()
        },
    }


def mac_properties(executable: str) -> dict[str, object]:
    studies = {
        "CFBundleTypeName": STUDY_KIND,
        "CFBundleTypeExtensions": [SUFFIX[1:]],
        "CFBundleTypeRole": "Editor",
        "LSHandlerRank": "Owner",
    }
    return {
        "CFBundleName": NAME,
        "CFBundleIdentifier": BUNDLE_ID,
        "CFBundleExecutable": executable,
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": __version__,
        "CFBundleIconFile": "kernelstudio.icns",
        "CFBundleDocumentTypes": [studies],
        "CFBundleLocalizations": ["en", "zh-Hans"],
        "LSBackgroundOnly": False,
        "NSHighResolutionCapable": True,
    }


def _exec_word(word: str) -> str:
    """One word of a command, quoted and then escaped as a desktop entry requires."""
    quoted = "".join(f"\\{each}" if each in '"`$\\' else each for each in word)
    return '"{}"'.format(quoted.replace("\\", "\\\\").replace("%", "%%"))


def _set_linux_entry(present: bool) -> Path:
    share = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    files = {share / name: data for name, data in linux_files(launcher()).items()}
    for path, data in files.items():
        if present:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        else:
            path.unlink(missing_ok=True)
    for kind, folder in (("mime", "mime"), ("desktop", "applications")):
        with suppress(FileNotFoundError):  # a desktop without the program keeps no such index
            subprocess.run([f"update-{kind}-database", share / folder], capture_output=True)
    return next(iter(files))


def _set_mac_entry(present: bool) -> Path:
    app = Path.home() / "Applications" / f"{NAME} Launcher.app"
    if not present:
        with suppress(FileNotFoundError):
            shutil.rmtree(app)
        return app
    write_icon(app / "Contents/Resources/kernelstudio.icns")
    (app / "Contents/Info.plist").write_bytes(plistlib.dumps(mac_properties("launch")))
    script = app / "Contents/MacOS/launch"
    script.parent.mkdir(exist_ok=True)
    script.write_text(f'#!/bin/sh\nexec {shlex.join(launcher())} "$@"\n', encoding="utf-8")
    script.chmod(0o755)
    return app


def _set_windows_entry(present: bool) -> Path:
    from PySide6.QtCore import QSettings

    data = Path(os.environ["APPDATA"])
    link = data / "Microsoft/Windows/Start Menu/Programs" / f"{NAME}.lnk"
    icon, kind = data / "kernelstudio/kernelstudio.ico", STUDY_PROG_ID
    classes = QSettings(r"HKEY_CURRENT_USER\Software\Classes", QSettings.Format.NativeFormat)
    if not present:
        for key in (SUFFIX, kind):
            classes.remove(key)
        for path in (link, icon):
            path.unlink(missing_ok=True)
        return link
    program, *arguments = command = launcher()
    values = {
        SUFFIX: kind,
        kind: STUDY_KIND,
        f"{kind}/DefaultIcon": str(write_icon(icon)),
        f"{kind}/shell/open/command": f'{subprocess.list2cmdline(command)} "%1"',
    }
    for key, value in values.items():
        classes.setValue(f"{key}/Default", value)
    given = {"LINK": link, "PROGRAM": program, "ARGUMENTS": " ".join(arguments), "ICON": icon}
    environment = os.environ | {name: str(value) for name, value in given.items()}
    shell = ["powershell", "-NoProfile", "-Command", _MAKE_SHORTCUT]
    subprocess.run(shell, env=environment, check=True)
    return link
