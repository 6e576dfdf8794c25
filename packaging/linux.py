"""The Linux app: the libraries that make it need nothing but glibc, and its Debian package."""

import gzip
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from email.utils import formatdate
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports

from kernelstudio import desktop
from kernelstudio.version import __version__

Entry = tuple[str, str, str]  # PyInstaller's: the name in the app, the source, and the kind

_GLIBC = re.compile(r"ld-linux|lib(c|dl|m|mvec|pthread|resolv|rt|util)\.so")
_HOME = "usr/lib/kernelstudio"
_PROGRAMS = ("kernelstudio", "kernelstudio-gui")
_LINTIAN_OVERRIDES = Path(__file__).with_name("lintian-overrides")
_XZ_LEVEL = 4  # keeps both packages under their limit; higher levels take much longer
_MAINTAINER = "Kernel Studio contributors"
_DESCRIPTION = f"""{desktop.PURPOSE}
 Place points or load a data set, pick a kernel, and watch the original space,
 the lifted space and the support vectors follow the mouse. This package brings
 its own Python and Qt."""
_CHANGELOG = f"""kernelstudio ({__version__}) unstable; urgency=medium

  * Release {__version__}.

 -- {_MAINTAINER} <>  {formatdate(localtime=True)}
"""


def libraries_left_out(binaries: Sequence[Entry]) -> list[Entry]:
    """Returns the libraries that the app needs and PyInstaller left out.

    PyInstaller leaves out libxcb, libEGL and libGL, as they must match the graphics driver. Qt
    links to them, but this app draws without OpenGL, so no driver is ever loaded.
    """
    bundled = {Path(name).name for name, _, _ in binaries}
    needed = {
        name: path
        for _, source, kind in binaries
        if kind != "SYMLINK"
        for name, path in get_imports(source)
        if Path(name).name not in bundled and not _GLIBC.match(Path(name).name)
    }
    if missing := sorted(name for name, path in needed.items() if path is None):
        sys.exit(f"Install the packages that hold {', '.join(missing)}: see docs/install.md.")
    return [(name, path, "BINARY") for name, path in sorted(needed.items())]


def strip_symbols(app: Path) -> None:
    """Strips the debug symbols from a few libraries that are known to be safe.

    `strip` can break the libraries that NumPy and SciPy have patched.
    """
    patterns = ("libpython*", "python3*/lib-dynload/*.so", "fontTools/**/*.so", "kiwisolver/*.so")
    files = [file for pattern in patterns for file in (app / "_internal").glob(pattern)]
    subprocess.run(["strip", "--strip-debug", *files], check=True)


def make_archive(app: Path, archive: Path) -> Path:
    options = ["--owner=root", "--group=root", "-I", f"xz -T0 -{_XZ_LEVEL}", "-C", app.parent]
    subprocess.run(["tar", *options, "-cf", archive, app.name], check=True)
    return archive


def make_deb(app: Path, work: Path, dist: Path) -> Path:
    root = work / "deb"
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(app, root / _HOME, symlinks=True, copy_function=os.link)
    for path in (root / _HOME / "_internal").rglob("*"):
        if path.is_file():
            path.chmod(0o644)  # Debian's policy: a library is not executable
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    size = sum(path.lstat().st_size for path in app.rglob("*"))
    control = {
        "Package": "kernelstudio",
        "Version": __version__,
        "Architecture": architecture,
        "Maintainer": _MAINTAINER,
        "Installed-Size": size // 1024,
        "Depends": f"libc6 (>= {platform.libc_ver()[1]})",
        "Section": "education",
        "Priority": "optional",
        "Description": _DESCRIPTION,
    }
    shared = desktop.linux_files(["kernelstudio-gui"])
    files = {
        "DEBIAN/control": "".join(f"{key}: {value}\n" for key, value in control.items()).encode(),
        "usr/share/doc/kernelstudio/copyright": (app / "licences/kernelstudio/LICENSE").read_bytes()
        + f"The licences of what it bundles are in /{_HOME}/licences.\n".encode(),
        "usr/share/doc/kernelstudio/changelog.gz": gzip.compress(_CHANGELOG.encode(), mtime=0),
        "usr/share/lintian/overrides/kernelstudio": _LINTIAN_OVERRIDES.read_bytes(),
        # dpkg's triggers bring the desktop's indexes of menus, file types and icons up to date.
        **{f"usr/share/{name}": data for name, data in shared.items()},
    }
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    (root / "usr/bin").mkdir()
    for program in _PROGRAMS:
        (root / "usr/bin" / program).symlink_to(f"../lib/kernelstudio/{program}")
    deb = dist / f"kernelstudio_{__version__}_{architecture}.deb"
    options = ["--root-owner-group", "-Zxz", f"-z{_XZ_LEVEL}"]
    subprocess.run(["dpkg-deb", *options, "-b", root, deb], check=True)
    return deb
