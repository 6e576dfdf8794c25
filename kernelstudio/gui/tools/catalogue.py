"""The teaching tools, in the chapter's order. Each is imported when it is first opened."""

from importlib import import_module

from kernelstudio.gui.tools.tool import Tool
from kernelstudio.i18n import tr_noop

TOOL_TITLES = {
    "perceptron": tr_noop("Your line, then the perceptron's"),
    "dual": tr_noop("The dual, opened"),
    "lift": tr_noop("The lift, animated"),
    "formula": tr_noop("Your own lift or kernel"),
    "trick": tr_noop("The kernel trick"),
    "mercer": tr_noop("Is it a kernel?"),
    "cover": tr_noop("Cover's theorem"),
    "overfitting": tr_noop("Overfitting"),
    "diagnoses": tr_noop("Diagnoses"),
    "held-out": tr_noop("Held-out results"),
}


def tool_class(name: str) -> type[Tool]:
    """The tool named "held-out" is `HeldOutTool`, in the module or package `held_out`."""
    module = import_module(f"{__package__}.{name.replace('-', '_')}")
    kind: type[Tool] = getattr(module, f"{name.title().replace('-', '')}Tool")
    return kind
