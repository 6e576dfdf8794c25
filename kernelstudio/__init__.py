"""Kernel Studio: lifts, kernels and support vectors, drawn from your own points.

The names in `__all__` are the public API. Every submodule is internal.
"""

from typing import TYPE_CHECKING

from kernelstudio.errors import InputError
from kernelstudio.version import __version__

if TYPE_CHECKING:
    from kernelstudio.api import Result, Study, Tuning, load, preset

__all__ = ["InputError", "Result", "Study", "Tuning", "__version__", "load", "preset"]


def __getattr__(name: str) -> object:
    # The window and the command line pass through here too, and need none of the API.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from kernelstudio import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
