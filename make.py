#!/usr/bin/env python3
"""Runs, tests and builds Kernel Studio from a checkout. The first use installs into `.venv`.

run [ARGUMENTS]   open the window, or run a subcommand such as `solve`
test [ARGUMENTS]  run the tests; the arguments go to pytest
check             ruff, mypy and the direction of imports
translations      bring the catalogues up to date with the source, and write the glossary's pages
benchmark         measure speed and memory beside the baselines
pictures          remake every picture in the README and the manual
package           build the self-contained app, and on Windows its installer
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
LOCK = ROOT / "requirements.lock"

TASKS = {
    "run": [["python", "-m", "kernelstudio"]],
    "test": [["python", "-m", "pytest", "-q", "-n", "auto", "--maxprocesses", "4"]],
    "check": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
    "translations": [["python", "packaging/translations.py"], ["python", "-m", "docs.glossary"]],
    "benchmark": [["python", "-m", "benchmarks"]],
    "pictures": [["python", "-m", "docs.pictures.remake"]],
    "package": [["python", "packaging/build.py"]],
}


def install(target: str) -> None:
    """Installs the locked versions, unless they are there already."""
    wanted = hashlib.sha256(LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / f"installed-{wanted[:12]}{target}"
    if stamp.exists():
        return
    print("Installing into .venv, which takes a minute or two the first time…", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [PROGRAMS / "python", "-m", "pip", "install", "-q", "--disable-pip-version-check"]
    subprocess.run([*pip, "-c", LOCK, "-e", target], cwd=ROOT, check=True)
    stamp.touch()


def main(task: str = "", *arguments: str) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        print("Kernel Studio needs Python 3.11 or later.", file=sys.stderr)
        return 2
    if task not in TASKS:
        print(__doc__, file=sys.stderr)
        return 2
    try:
        install("." if task == "run" else ".[dev]")
        for program, *options in TASKS[task]:
            # The app runs in the user's current folder, so that relative file names work.
            folder = None if task == "run" else ROOT
            subprocess.run([PROGRAMS / program, *options, *arguments], cwd=folder, check=True)
    except subprocess.CalledProcessError as failure:
        return failure.returncode
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
