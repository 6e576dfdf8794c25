"""Makes matplotlib ignore the user's own setup, when the process belongs to the app."""

import os
from contextlib import chdir
from pathlib import Path

from kernelstudio.locations import resource


def ignore_matplotlib_setup() -> None:
    """Makes matplotlib ignore the user's backend and matplotlibrc files.

    Call it before matplotlib is imported, because the import fails on a backend or a file that it
    cannot use. The Python API does not call it, as that process and its plots belong to the user.
    """
    os.environ.pop("MPLBACKEND", None)
    os.environ["MATPLOTLIBRC"] = os.devnull
    if Path("matplotlibrc").is_file():  # matplotlib reads this file whatever the variable says
        with chdir(resource()):
            import matplotlib  # noqa: F401
