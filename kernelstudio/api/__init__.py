"""The Python API: a thin, stable layer over the code that the window and command line use."""

from kernelstudio.api.result import Result
from kernelstudio.api.study import PublicStudy as Study
from kernelstudio.api.study import load, preset
from kernelstudio.api.tuning import Tuning

__all__ = ["Result", "Study", "Tuning", "load", "preset"]

# Users meet the class by its public name, in `help`, in tracebacks and in notebooks.
Study.__name__ = Study.__qualname__ = "Study"
Study.__module__ = "kernelstudio"
