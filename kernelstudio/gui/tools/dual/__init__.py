"""The dual, opened."""

from kernelstudio.gui.tools.dual.tool import DualTool

__all__ = ["DualTool"]
