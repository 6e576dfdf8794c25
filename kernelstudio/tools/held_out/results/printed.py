"""The scores on new points as a figure."""

from functools import partial
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from kernelstudio.errors import InputError
from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Painter
from kernelstudio.learning.analysis.assessment import Assessment, tested
from kernelstudio.learning.analysis.evaluation import Evaluation
from kernelstudio.learning.progress import Progress
from kernelstudio.tools.held_out import asked_folds
from kernelstudio.tools.held_out.charts import chart_painter
from kernelstudio.tools.held_out.results.figure import ResultsView, RocView
from kernelstudio.tools.held_out.results.maths import Trial, Trials
from kernelstudio.tools.printing import SavedTool


class Results(NamedTuple):
    scores: Assessment
    trials: Trials

    @property
    def found(self) -> Evaluation:
        return self.scores.found

    @property
    def before(self) -> Trial | None:
        """The settings that were tried last, apart from the present ones."""
        return next(iter(self.trials.other_than(self.scores.trained.settings)), None)


def matrix_view(figure: Figure, style: Style, results: Results | None, **how: Any) -> ResultsView:
    view = ResultsView(figure, style, **how)
    view.set_results(results.scores if results else None)
    return view


def curves_view(figure: Figure, style: Style, results: Results | None, **how: Any) -> RocView:
    view = RocView(figure, style, **how)
    if results:
        view.set_results(results.scores, results.before)
    return view


def results_painter(results: Results, wants_roc: bool) -> Painter:
    make_view = curves_view if wants_roc and results.found.roc else matrix_view
    return chart_painter(partial(make_view, results=results))


def from_scene(saved: SavedTool, progress: Progress) -> Painter:
    if (trained := saved.solved.trained) is None:
        raise InputError(saved.solved.refusal)
    found = tested(trained, *asked_folds(saved.state), progress)
    scores = Assessment.of(trained, found, saved.solved.study.searches)
    return results_painter(Results(scores, Trials()), saved.state["roc"])
