"""The teaching tools, in the chapter's order. Each is imported when it is first opened."""

from importlib import import_module

from kernelstudio.gui.tools.tool import Tool
from kernelstudio.i18n import later

TOOL_TITLES = {
    "perceptron": later("Your line, then the perceptron's"),
    "dual": later("The dual, opened"),
    "lift": later("The lift, animated"),
    "formula": later("Your own lift or kernel"),
    "trick": later("The kernel trick"),
    "mercer": later("Is it a kernel?"),
    "cover": later("Cover's theorem"),
    "overfitting": later("Overfitting"),
    "diagnoses": later("Diagnoses"),
}


def tool_class(name: str) -> type[Tool]:
    """The tool named "dual" is `DualTool`, in the module or package `dual`."""
    kind: type[Tool] = getattr(import_module(f"{__package__}.{name}"), f"{name.title()}Tool")
    return kind
