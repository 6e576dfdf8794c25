"""The teaching tools, by subject. Each is imported when it is first opened."""

from importlib import import_module
from typing import NamedTuple

from kernelstudio.gui.tools.tool import Tool
from kernelstudio.i18n import tr_noop


class Listing(NamedTuple):
    name: str
    title: str
    keys: str = ""


TOOL_GROUPS = {
    tr_noop("Lines and margins"): (
        Listing("perceptron", tr_noop("Your line, then the perceptron's"), "Alt+1"),
        Listing("dual", tr_noop("The dual, opened"), "Alt+2"),
        Listing("smo", tr_noop("SMO, step by step")),
        Listing("path", tr_noop("The path over C")),
        Listing("losses", tr_noop("Losses")),
    ),
    tr_noop("Lifts and kernels"): (
        Listing("lift", tr_noop("The lift, animated"), "Alt+3"),
        Listing("formula", tr_noop("Your own lift or kernel"), "Alt+4"),
        Listing("trick", tr_noop("The kernel trick"), "Alt+5"),
        Listing("mercer", tr_noop("Is it a kernel?"), "Alt+6"),
        Listing("cover", tr_noop("Cover's theorem"), "Alt+7"),
        Listing("bumps", tr_noop("f as a sum of bumps")),
    ),
    tr_noop("Judging a model"): (
        Listing("overfitting", tr_noop("Overfitting"), "Alt+8"),
        Listing("diagnoses", tr_noop("Diagnoses")),
        Listing("held-out", tr_noop("Held-out results"), "Alt+R"),
    ),
}
TOOL_TITLES = {tool.name: tool.title for tools in TOOL_GROUPS.values() for tool in tools}


def tool_class(name: str) -> type[Tool]:
    """The tool named "held-out" is `HeldOutTool`, in `tools/held_out/page.py`."""
    module = import_module(f"kernelstudio.tools.{name.replace('-', '_')}.page")
    kind: type[Tool] = getattr(module, f"{name.title().replace('-', '')}Tool")
    return kind
