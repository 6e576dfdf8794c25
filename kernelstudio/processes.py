"""Runs one of the app's own modules as a program, for work that would hold up every thread."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path


def output_of(module: str, *arguments: str) -> bytes:
    """Runs the module in a process of its own, and returns what it wrote to its standard output.

    Raises OSError or CalledProcessError if that fails.
    """
    # The first variable finds this package, and the second starts a self-contained app afresh.
    root = str(Path(__file__).parents[1])
    variables = {"PYTHONPATH": root, "PYINSTALLER_RESET_ENVIRONMENT": "1"}
    with tempfile.TemporaryFile() as output:
        subprocess.run(
            [sys.executable, "-P", "-m", module, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.DEVNULL,
            env=os.environ | variables,
            check=True,
        )
        output.seek(0)
        return output.read()
