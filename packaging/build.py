"""Builds the self-contained app for this system into `dist/`: `python packaging/build.py`."""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import linux

from kernelstudio.desktop import NAME
from kernelstudio.version import __version__

HERE = Path(__file__).resolve().parent
WORK, DIST = HERE.parent / "build", HERE.parent / "dist"
SIZE_LIMIT = 120_000_000  # bytes, for each file that a user downloads
SYSTEM = {"linux": "linux", "win32": "windows", "darwin": "macos"}[sys.platform]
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


def pack(app: Path) -> list[Path]:
    if SYSTEM == "windows":
        return [Path(shutil.make_archive(str(DIST / STEM), "zip", app.parent, app.name))]
    if SYSTEM == "macos":  # only ditto keeps a bundle's links and signature
        archive = DIST / f"{STEM}.zip"
        subprocess.run(["ditto", "-c", "-k", "--keepParent", app, archive], check=True)
        return [archive]
    linux.strip_symbols(app)
    archive = DIST / f"{STEM}.tar.gz"
    with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
        tar.add(app, app.name, filter=_owned_by_root)
    return [archive, linux.make_deb(app, WORK, DIST)]


def _owned_by_root(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = "root"
    return member


def main() -> None:
    os.umask(0o022)  # what root installs, every user must be able to read
    shutil.rmtree(DIST, ignore_errors=True)
    DIST.mkdir()
    for package in pack(freeze()):
        size = package.stat().st_size
        print(f"{package.relative_to(HERE.parent)}: {size / 1e6:.1f} MB")
        if size >= SIZE_LIMIT:
            sys.exit(f"That is past the limit of {SIZE_LIMIT / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
