"""Gathers the licence of everything in the app. A missing or a wrong one stops the build."""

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
_QT_MODULE = re.compile(r"(?:lib)?Qt6?([A-Z]\w*)")
_GPL_LIBRARY = re.compile(r"readline|gdbm|virtualkeyboard", re.IGNORECASE)
_SHARED_TEXT = re.compile(r"/usr/share/common-licenses/[\w.-]*\w")


def gather(entries: Sequence[tuple[str, str, str]], folder: Path) -> None:
    """`entries` are PyInstaller's: a name in the app, the file that it comes from, and a kind."""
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
        ("python", sys.version.split()[0]): [f for d in python for f in d.glob("LICENSE.txt")],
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
        (name.lower(), metadata.version(name)): [
            Path(str(file.locate()))
            for file in metadata.files(name) or ()
            if _LICENCE_FILE.search(str(file)) and file.suffix not in (".py", ".pyc", ".spdx")
        ]
        for name in names | {"pyinstaller"}  # its loader is in both programs
    }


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
