"""Losses: what each charges for a point, and the boundary that each leads to."""

from kernelstudio.gui.tools.losses.tool import LossesTool

__all__ = ["LossesTool"]
