"""Runs the benchmarks, with each group in its own process.

Every case is printed to the standard error. The table for docs/performance.md is printed to the
standard output.
"""

import argparse
import os
import platform
import sys
import traceback
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from importlib.metadata import version
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter

from benchmarks.table import Row, line, markdown

GROUPS = sorted(path.stem.removesuffix("_rows") for path in Path(__file__).parent.glob("*_rows.py"))
LIBRARIES = ("numpy", "scipy", "numba", "matplotlib", "PySide6-Essentials", "scikit-learn")


def measure(group: str, quick: bool) -> list[Row]:
    rows = []
    for row in import_module(f"benchmarks.{group}_rows").rows(quick):
        print(line(row), file=sys.stderr, flush=True)
        rows.append(row)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmark", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS, metavar="GROUP")
    parser.add_argument("--quick", action="store_true", help="fewer cases for every target")
    arguments = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the app
    rows: list[Row] = []
    failed = []
    for group in arguments.only:
        began, work = perf_counter(), import_module("benchmarks.__main__").measure
        try:
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                rows += process.submit(work, group, arguments.quick).result()
        except Exception:  # keep the results of the other groups, which took minutes
            traceback.print_exc()
            failed.append(group)
        print(f"{group} took {perf_counter() - began:.0f} s", file=sys.stderr)
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    print(
        f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, "
        f"Python {platform.python_version()}, {libraries}, "
        f"Qt platform `{os.environ['QT_QPA_PLATFORM']}`.\n"
    )
    print(markdown(row for row in rows if row.has_goal))
    if failed:
        sys.exit(f"These groups failed, and their rows are missing: {', '.join(failed)}")


if __name__ == "__main__":
    main()
