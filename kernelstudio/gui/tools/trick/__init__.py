"""The kernel trick."""

from kernelstudio.gui.tools.trick.tool import TrickTool

__all__ = ["TrickTool"]
