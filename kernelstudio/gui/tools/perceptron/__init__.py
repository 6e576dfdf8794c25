"""Your line, then the perceptron's."""

from kernelstudio.gui.tools.perceptron.tool import PerceptronTool

__all__ = ["PerceptronTool"]
