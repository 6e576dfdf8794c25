"""Keeps the user's matplotlib setup out of a process that is the app's own."""

import os


def ignore_matplotlib_setup() -> None:
    """Call it before matplotlib is imported, which fails on a backend or a file that it cannot use.

    The Python API does not call it, as that process and its plots belong to the user.
    """
    os.environ.pop("MPLBACKEND", None)
    os.environ["MATPLOTLIBRC"] = os.devnull
