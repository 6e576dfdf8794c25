"""Prints the table that docs/performance.md shows. Each group runs in a process of its own."""

import argparse
import os
import platform
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from importlib.metadata import version
from multiprocessing import get_context

from benchmarks.table import Row, line, markdown

GROUPS = ("drag", "solver", "rotation", "stall", "launch", "memory")
LIBRARIES = ("numpy", "scipy", "matplotlib", "PySide6-Essentials", "scikit-learn")


def measure(group: str, quick: bool) -> list[Row]:
    rows = []
    for row in import_module(f"benchmarks.{group}_rows").rows(quick):
        print(line(row), file=sys.stderr, flush=True)
        rows.append(row)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmark", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS, metavar="GROUP")
    parser.add_argument("--quick", action="store_true", help="a few cases of each group")
    arguments = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the app
    rows: list[Row] = []
    for group in arguments.only:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            rows += process.submit(
                import_module("benchmarks.__main__").measure, group, arguments.quick
            ).result()
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    print(
        f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, "
        f"Python {platform.python_version()}, {libraries}, "
        f"Qt platform `{os.environ['QT_QPA_PLATFORM']}`.\n"
    )
    print("### Targets\n\n" + markdown(row for row in rows if row.has_goal))
    print("\n### Every other case\n\n" + markdown(row for row in rows if not row.has_goal))


if __name__ == "__main__":
    main()
