"""Builds the self-contained app for this system into `dist/`: `python packaging/build.py`."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import linux
import windows

from kernelstudio.desktop import NAME
from kernelstudio.version import __version__

HERE = Path(__file__).resolve().parent
# In bytes, for the Windows installer and for every other file that a user downloads.
INSTALLER_LIMIT, SIZE_LIMIT = 120_000_000, 130_000_000
SYSTEM = {"linux": "linux", "win32": "windows", "darwin": "macos"}[sys.platform]
WORK, DIST = HERE.parent / "build" / SYSTEM, HERE.parent / "dist"
STEM = f"kernelstudio-{__version__}-{SYSTEM}-{platform.machine().lower()}"


def freeze() -> Path:
    options = ["--noconfirm", "--log-level=WARN", f"--workpath={WORK}", f"--distpath={WORK}/app"]
    spec = HERE / "kernelstudio.spec"
    subprocess.run([sys.executable, "-m", "PyInstaller", *options, spec], check=True)
    if SYSTEM == "macos":
        return WORK / "app" / f"{NAME}.app"
    app = WORK / "app/kernelstudio"
    shutil.copytree(WORK / spec.stem / "licences", app / "licences")
    return app


def pack(app: Path, makensis: str | None) -> list[Path]:
    if SYSTEM == "windows":
        archive = Path(shutil.make_archive(str(DIST / STEM), "zip", app.parent, app.name))
        installer = windows.describe_installer(app, WORK, DIST)
        if not makensis:
            return [archive]
        subprocess.run([makensis, "-V2", "-WX", HERE / "installer.nsi"], check=True)
        return [archive, installer]
    if SYSTEM == "macos":  # only ditto keeps a bundle's links and signature
        archive = DIST / f"{STEM}.zip"
        subprocess.run(["ditto", "-c", "-k", "--keepParent", app, archive], check=True)
        return [archive]
    linux.strip_symbols(app)
    return [linux.make_archive(app, DIST / f"{STEM}.tar.xz"), linux.make_deb(app, WORK, DIST)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-installer", action="store_true", help="on Windows, only the zip")
    needs_nsis = not parser.parse_args().no_installer and SYSTEM == "windows"
    makensis = windows.find_makensis() if needs_nsis else None
    os.umask(0o022)  # every user must be able to read what root installs
    DIST.mkdir(exist_ok=True)
    for old in DIST.iterdir():  # under Wine, the Linux packages share the folder
        if ("-windows-" in old.name) == (SYSTEM == "windows"):
            old.unlink()
    for package in pack(freeze(), makensis):
        size = package.stat().st_size
        print(f"{package.relative_to(HERE.parent)}: {size / 1e6:.1f} MB")
        if size >= (limit := INSTALLER_LIMIT if package.suffix == ".exe" else SIZE_LIMIT):
            sys.exit(f"That is past the limit of {limit / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
