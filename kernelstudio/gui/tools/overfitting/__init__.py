"""Overfitting: a pinned solution beside the live one."""

from kernelstudio.gui.tools.overfitting.tool import OverfittingTool

__all__ = ["OverfittingTool"]
