"""Imports matplotlib so that nothing in the user's setup can make that fail. Import this first.

matplotlib reads `matplotlibrc` and `MPLBACKEND` as it loads, and raises if either is unusable.
So it loads without them, and then gets what is usable, for the user's own plots.
"""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from pathlib import Path

from kernelstudio.locations import resource


@contextmanager
def silenced(logger: str) -> Iterator[None]:
    log = logging.getLogger(logger)
    was_disabled, log.disabled = log.disabled, True
    try:
        yield
    finally:
        log.disabled = was_disabled


@contextmanager
def _user_setup_hidden() -> Iterator[None]:
    with ExitStack() as undo:
        for name, value in {"MPLBACKEND": "", "MATPLOTLIBRC": os.devnull}.items():
            if name in os.environ:
                undo.callback(os.environ.update, {name: os.environ[name]})
            else:
                undo.callback(os.environ.pop, name)
            os.environ[name] = value
        if Path("matplotlibrc").exists():  # one in the working folder outranks the variable
            undo.enter_context(chdir(resource()))
        yield


def _import_matplotlib() -> None:
    with _user_setup_hidden():
        import matplotlib

    with silenced("matplotlib"), suppress(OSError, UnicodeError):
        path = matplotlib.matplotlib_fname()
        settings = matplotlib.rc_params_from_file(path, use_default_template=False)
        matplotlib.rcParams.update(settings)
        matplotlib.rcParamsOrig.update(settings)
    if backend := os.environ.get("MPLBACKEND"):
        with suppress(ValueError):  # Jupyter names its own, even to a Python that lacks it
            matplotlib.rcParams["backend"] = backend


if "matplotlib" not in sys.modules:
    _import_matplotlib()
