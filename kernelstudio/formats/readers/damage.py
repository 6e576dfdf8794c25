"""Turns any error that a library raises on a damaged file into one clear message."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from kernelstudio.errors import InputError


@contextmanager
def refusing_damage(message: str) -> Iterator[None]:
    """Raises InputError with this message if the code inside fails or warns.

    Parsers raise dozens of kinds of error, and SciPy only warns of a variable that it cannot read.
    """
    try:
        with warnings.catch_warnings(action="error"):
            warnings.simplefilter("ignore", DeprecationWarning)
            warnings.filterwarnings("ignore", "Reading `.npy`")  # of a file from Python 2
            yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # a panic in Rust code is not an Exception
        raise InputError(message) from None
