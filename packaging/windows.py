"""The Windows app: the libraries that it brings, its version details, and its installer."""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from PIL import Image
from PyInstaller.depend.bindepend import get_imports

from kernelstudio import desktop
from kernelstudio.locations import resource
from kernelstudio.version import __version__

Entry = tuple[str, str, str]  # PyInstaller's: the name in the app, the source, and the kind

_AUTHORS = "Kernel Studio contributors"
_COPYRIGHT = f"© {_AUTHORS}. MIT licence."
_NUMBERS = (*map(int, re.findall(r"\d+", __version__)[:3]), 0)
# What Windows 10 has had since version 1809, the oldest that Qt runs on. The Visual C++ runtime
# (vcruntime, msvcp) is not among it, though most machines have a copy from some other program.
_PART_OF_WINDOWS = re.compile(
    r"""(api-ms-win-.* | advapi32 | authz | bcrypt | bcryptprimitives | comctl32 | comdlg32
    | crypt32 | d3d9 | d3d11 | d3d12 | dwmapi | dwrite | dxgi | gdi32 | icu | icuin | icuuc | imm32
    | iphlpapi | kernel32 | mpr | mscms | msvcrt | netapi32 | ntdll | ole32 | oleaut32 | psapi
    | rpcrt4 | setupapi | shell32 | shlwapi | ucrtbase | uiautomationcore | user32 | userenv
    | uxtheme | version | winmm | ws2_32 | wtsapi32)\.dll""",
    re.IGNORECASE | re.VERBOSE,
)


def what_windows_lacks(binaries: Sequence[Entry]) -> list[Entry]:
    """Returns the binaries that are not part of Windows.

    It stops the build if the app would need a library that only the building machine has.
    """
    kept = [entry for entry in binaries if not _PART_OF_WINDOWS.fullmatch(Path(entry[0]).name)]
    bundled = {Path(name).name.lower() for name, _, _ in kept}
    missing = {
        library.lower()
        for _, source, _ in kept
        for library, _ in get_imports(source)
        if library.lower() not in bundled and not _PART_OF_WINDOWS.fullmatch(library)
    }
    if missing:
        sys.exit(f"Neither the app nor Windows has {', '.join(sorted(missing))}.")
    return kept


def version_details(program: str) -> object:
    """Returns the version details that Explorer's Properties and the Task Manager show."""
    from PyInstaller.utils.win32 import versioninfo as info

    details = {
        "CompanyName": _AUTHORS,
        "FileDescription": desktop.NAME,
        "FileVersion": __version__,
        "InternalName": program,
        "LegalCopyright": _COPYRIGHT,
        "OriginalFilename": f"{program}.exe",
        "ProductName": desktop.NAME,
        "ProductVersion": __version__,
    }
    english, unicode = 0x0409, 1200
    strings = [info.StringStruct(*detail) for detail in details.items()]
    return info.VSVersionInfo(
        info.FixedFileInfo(filevers=_NUMBERS, prodvers=_NUMBERS),
        [
            info.StringFileInfo([info.StringTable(f"{english:04X}{unicode:04X}", strings)]),
            info.VarFileInfo([info.VarStruct("Translation", [english, unicode])]),
        ],
    )


def find_makensis() -> str:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")  # NSIS is not on PATH
    return (
        shutil.which("makensis")
        or shutil.which("makensis", path=usual)
        or sys.exit("The installer needs NSIS: run `winget install NSIS.NSIS`.")
    )


def describe_installer(app: Path, work: Path, dist: Path) -> Path:
    """Writes what installer.nsi includes, and returns the installer that it will make."""
    installer = dist / f"kernelstudio-{__version__}-windows-setup.exe"
    names = {
        "NAME": desktop.NAME,
        "AUTHORS": _AUTHORS,
        "COPYRIGHT": _COPYRIGHT,
        "VERSION": __version__,
        "VERSION_NUMBERS": ".".join(map(str, _NUMBERS)),
        "SUFFIX": desktop.SUFFIX,
        "PROG_ID": desktop.STUDY_PROG_ID,
        "KILOBYTES": sum(path.stat().st_size for path in app.rglob("*")) // 1024,
        "INSTALLER": installer.name,
    }
    lines = "".join(f'!define {name} "{value}"\n' for name, value in names.items())
    (work / "names.nsh").write_text(lines, encoding="utf-8")
    panel = Image.new("RGB", (328, 628), "#f1eefa")  # twice NSIS's size, for a dense screen
    with Image.open(resource("icons", "kernelstudio.png")) as icon:
        logo = icon.convert("RGBA").resize((200, 200))
    panel.paste(logo, (64, 64), logo)
    panel.save(work / "panel.bmp")
    return installer
