"""Does it work on new points? Results on them, and choosing the kernel, C and γ."""

from kernelstudio.gui.tools.held_out.tool import HeldOutTool

__all__ = ["HeldOutTool"]
