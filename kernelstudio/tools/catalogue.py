"""The teaching tools, by subject. Importing this loads only their declarations."""

from kernelstudio.i18n import tr_noop
from kernelstudio.tools import (
    bumps,
    cover,
    dual,
    formula,
    held_out,
    lift,
    losses,
    mercer,
    path,
    perceptron,
    smo,
    trick,
)

TOOL_GROUPS = {
    tr_noop("Lines and margins"): (perceptron.TOOL, dual.TOOL, smo.TOOL, path.TOOL, losses.TOOL),
    tr_noop("Lifts and kernels"): (
        *(lift.TOOL, formula.TOOL, trick.TOOL),
        *(mercer.TOOL, cover.TOOL, bumps.TOOL),
    ),
    tr_noop("Evaluating a model"): (held_out.TOOL,),
}
TOOLS = {tool.name: tool for tools in TOOL_GROUPS.values() for tool in tools}


# Lessons and scenes can name these two as tools, but each opens a part of the main window:
# the explanation under the status line, and the comparison with pinned settings.
DIAGNOSES, OVERFITTING = "diagnoses", "overfitting"
# For each name that a lesson or a scene can give as its tool, what a step can wait for.
ACHIEVEMENTS = {name: tool.achievements for name, tool in TOOLS.items()} | {
    DIAGNOSES: ("fix-tried",),
    OVERFITTING: ("solution-pinned", "cell-picked", "best-picked"),
}
