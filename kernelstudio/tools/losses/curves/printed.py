"""The curves of the losses as a figure."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from kernelstudio.errors import InputError
from kernelstudio.explain.workings import why_no_multipliers
from kernelstudio.figures.original.sketch import Sketch
from kernelstudio.figures.original.sketch_view import sketch_painter
from kernelstudio.figures.view import Painter
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import NO_INDICES, Indices
from kernelstudio.learning.models.fit import Classifier
from kernelstudio.learning.progress import Progress
from kernelstudio.numerals import short
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.tools.losses.figure import loss_graph
from kernelstudio.tools.losses.maths import LOSSES
from kernelstudio.tools.printing import SavedTool


def chosen_loss(state: Mapping[str, Any]) -> str:
    return str(state["loss"]) if state["loss"] in LOSSES else "hinge"


def graph_of(solved: SolvedStudy, loss: str, selection: Indices) -> Sketch:
    assert solved.classifier
    return replace(loss_graph(solved.classifier, loss, selection), rows=solved.rows)


def notes_on_totals(classifier: Classifier) -> list[str]:
    lines = [
        tr(
            "Every total measures the same model. Choosing a loss does not train it again, and a"
            " smaller total does not mean a better loss function."
        )
    ]
    if classifier.dataset.weights is not None:
        lines.append(tr("Each point's loss is multiplied by its weight."))
    return lines


def curves_painter(classifier: Classifier, graph: Sketch, notes: str) -> Painter:
    totals = [
        tr("{loss}: {result}").format(loss=tr(loss.title), result=short(loss.total(classifier)))
        for loss in LOSSES.values()
    ]
    return sketch_painter(graph, "; ".join(totals) + "\n" + notes)


def from_scene(saved: SavedTool, progress: Progress) -> Painter:
    if (classifier := saved.solved.classifier) is None:
        raise InputError(why_no_multipliers(saved.focused))
    graph = graph_of(saved.solved, chosen_loss(saved.state), NO_INDICES)
    return curves_painter(classifier, graph, "\n".join(notes_on_totals(classifier)))
