"""Draws a solved study with matplotlib, for the window and for export alike."""

from kernelstudio.figures.setup import matplotlib_import  # noqa: F401
