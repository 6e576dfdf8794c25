"""Gathers the licence of everything in the app. A missing or a wrong one stops the build."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from kernelstudio.locations import resource
from kernelstudio.version import __version__

HERE = Path(__file__).resolve().parent

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|authors|sboms", re.IGNORECASE)
# Qt's other modules may be under the GPL alone: check one before adding it here.
_LGPL_QT_MODULES = {"Core", "DBus", "Gui", "Svg", "Widgets", "XcbQpa"}
# Their wheels carry only Qt's commercial terms, which are not the ones that we use them under.
_QT_WHEELS = {"pyside6_essentials", "shiboken6"}
_QT_MODULE = re.compile(r"(?:lib)?Qt6?([A-Z]\w*)")
_GPL_LIBRARY = re.compile(r"readline|gdbm|virtualkeyboard", re.IGNORECASE)
_SHARED_TEXT = re.compile(r"/usr/share/common-licenses/[\w.-]*\w")


def gather(entries: Sequence[tuple[str, str, str]], folder: Path) -> None:
    """Copies the licence of everything in the app into `folder`.

    `entries` are PyInstaller's: a name in the app, the file that it comes from, and a kind.
    """
    names = {Path(name) for name, _, _ in entries}
    sources = {Path(source) for _, source, kind in entries if kind in ("BINARY", "EXTENSION")}
    if barred := sorted(source.name for source in sources if is_barred(source.name)):
        sys.exit(f"These may be under the GPL alone, so they must not be bundled: {barred}")
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(HERE / "licences", folder)

    python = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    parts = {
        ("kernelstudio", __version__): [HERE.parent / "LICENSE"],
        ("noto-sans-cjk", ""): [resource("fonts", "OFL.txt")],
        ("lucide", ""): [resource("icons", "LICENSE")],
        ("python", sys.version.split()[0]): [f for d in python for f in d.glob("LICENSE*.txt")],
        **_conda_packages(sources),
        **_distributions({name.parts[0].split(".")[0] for name in names}),
        **(_system_packages(sources) if sys.platform == "linux" else {}),
    }
    with (folder / "README.txt").open("a", encoding="utf-8") as index:
        for (name, version), files in sorted(parts.items()):
            if not files:
                sys.exit(f"No licence was found for {name}.")
            print(f"  {name} {version}".rstrip(), file=index)
            (folder / name).mkdir()
            for file in files:
                target = folder / name / file.name
                # A wheel may hold many files of one name, one for each library inside it.
                with target.open("ab") as joined:
                    joined.write(file.read_bytes() + b"\n")


def is_barred(name: str) -> bool:
    module = _QT_MODULE.match(name)
    return module[1] not in _LGPL_QT_MODULES if module else bool(_GPL_LIBRARY.search(name))


def _distributions(modules: set[str]) -> dict[tuple[str, str], list[Path]]:
    owners = metadata.packages_distributions()
    names = {name for module in modules - {"kernelstudio"} for name in owners.get(module, ())}
    return {
        (name.lower(), metadata.version(name)): _licence_files(name)
        for name in names | {"pyinstaller"}  # its loader is in both programs
    }


def _licence_files(distribution: str) -> list[Path]:
    if distribution.lower().replace("-", "_") in _QT_WHEELS:
        return [HERE / "licences/LGPL-3.0.txt"]
    return [
        Path(str(file.locate()))
        for file in metadata.files(distribution) or ()
        if _LICENCE_FILE.search(str(file)) and file.suffix not in (".py", ".pyc", ".spdx")
    ]


def _conda_packages(sources: set[Path]) -> dict[tuple[str, str], list[Path]]:
    """Returns the licence files of the bundled conda packages.

    A Python from conda has its libraries, such as libffi and zlib, as separate packages.
    """
    found, prefix = {}, Path(sys.base_prefix)
    for record in prefix.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if package["name"] != "python" and sources & {prefix / f for f in package["files"]}:
            files = Path(package["extracted_package_dir"], "info/licenses").rglob("*")
            found[package["name"], package["version"]] = list(filter(Path.is_file, files))
    return found


def _system_packages(sources: set[Path]) -> dict[tuple[str, str], list[Path]]:
    found = {}
    for library in sources:
        if re.match(r"(/usr)?/lib/(?!python)", str(library)):
            # dpkg knows a library under /lib or under /usr/lib, whichever its package says.
            owner = _dpkg("--search", f"*/{library.parent.name}/{library.name}").split(": ")[0]
            name = owner.split(":")[0]
            notice = Path("/usr/share/doc", name, "copyright")
            cited = map(Path, set(_SHARED_TEXT.findall(notice.read_text(encoding="utf-8"))))
            version = _dpkg("--show", "--showformat=${Version}", owner)
            found[name, version] = [notice, *filter(Path.exists, cited)]
    return found


def _dpkg(*arguments: str) -> str:
    return subprocess.check_output(["dpkg-query", *arguments], text=True)
