# The self-contained app, for Linux, Windows and macOS. build.py runs it and packs the result.

import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

sys.path.insert(0, SPECPATH)
import linux
import macos
import notices
import windows

from kernelstudio import desktop, i18n

HERE, WORK = Path(SPECPATH), Path(workpath)

analysis = Analysis(
    [str(HERE / "launch.py")],
    pathex=[str(HERE.parent)],
    datas=[(str(HERE.parent / name), f"kernelstudio/{name}") for name in ("resources", "docs")],
    # The teaching tools are imported by name.
    hiddenimports=collect_submodules("kernelstudio"),
    hookspath=[str(HERE / "hooks")],
    hooksconfig={"matplotlib": {"backends": ["Agg", "QtAgg", "pdf", "svg"]}},
    excludes=re.findall(r"(?m)^\w.*", (HERE / "left_out.txt").read_text(encoding="utf-8")),
    noarchive=True,  # or each of the two programs would hold its own copy of every module
)


def is_wanted(name):
    path = Path(name)
    if path.suffix == ".qm":
        return path.stem.removeprefix("qtbase_") in i18n.LANGUAGES
    if path.parts[:2] == ("kernelstudio", "docs"):  # studio.gif is large, and only in the README
        return path.suffix not in (".py", ".pyc") and path.name != "studio.gif"
    return "sample_data" not in path.parts and path.name != "opengl32sw.dll"


analysis.datas = [entry for entry in analysis.datas if is_wanted(entry[0])]
analysis.binaries = [entry for entry in analysis.binaries if is_wanted(entry[0])]
if sys.platform == "linux":
    analysis.binaries += linux.libraries_left_out(analysis.binaries)
if sys.platform == "win32":
    analysis.binaries = windows.what_windows_lacks(analysis.binaries)
notices.gather([*analysis.datas, *analysis.binaries], WORK / "licences")

icon_name = {"win32": "kernelstudio.ico", "darwin": "kernelstudio.icns"}.get(sys.platform)
icon = icon_name and str(desktop.write_icon(WORK / icon_name))
archive = PYZ(analysis.pure)
# A windowed program has no standard output on Windows, so the commands need one of their own.
programs = [
    EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=icon,
        version=windows.version_details(name) if sys.platform == "win32" else None,
    )
    for name, console in (("kernelstudio", True), ("kernelstudio-gui", False))
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="kernelstudio")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        Tree(str(WORK / "licences"), prefix="licences"),
        name=f"{desktop.NAME}.app",
        icon=icon,
        bundle_identifier=desktop.BUNDLE_ID,
        info_plist=desktop.mac_properties("kernelstudio-gui") | macos.requirements(),
    )
