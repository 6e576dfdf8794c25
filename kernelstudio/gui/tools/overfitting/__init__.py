"""Overfitting, and choosing C and γ."""

from kernelstudio.gui.tools.overfitting.tool import OverfittingTool

__all__ = ["OverfittingTool"]
