"""Draws the tool that is open in a saved scene as a figure, without a window.

Beside each page is a module `printed`. Its function `from_scene` works out what the page would
show, and both hand that to the same painter.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from typing import Any

from kernelstudio.errors import InputError
from kernelstudio.figures.drawing.axes_style import paint_words
from kernelstudio.figures.drawing.pen import Box
from kernelstudio.figures.export.scene_pages import SolvedScene, without_tool
from kernelstudio.figures.original.sketch import PlotArea
from kernelstudio.figures.original.view import window_of
from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Painter
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import Progress
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Scene, Study
from kernelstudio.tools.catalogue import TOOLS
from kernelstudio.tools.declaration import REASONS, Need, Tab

_PLOT = Box(0, 400, 0, 400)  # in typographic points


@dataclass(frozen=True)
class SavedTool:
    """The solved study and the saved state from which a tool's figure is drawn without a page."""

    solved: SolvedStudy
    state: Mapping[str, Any]

    @property
    def focused(self) -> SolvedStudy:
        """The chosen binary classifier as a study of its own, in the model's units."""
        solved = self.solved
        return solved.focused if solved.trained else replace(solved, study=two_class(solved.study))

    @property
    def users_area(self) -> PlotArea:
        return PlotArea(window_of(self.solved.study, _PLOT), (_PLOT.width, _PLOT.height))

    @property
    def area(self) -> PlotArea:
        """The part of the plane to draw, in the units of `focused`."""
        trained = self.solved.trained
        scaler = trained.preparation.scaler if trained else None
        return self.users_area.standardised(scaler) if scaler else self.users_area


def with_tool(scene: Scene, progress: Progress) -> SolvedScene:
    """Solves a scene for its page. The tool's figure includes any view that the tool draws on."""
    shown = without_tool(scene, progress)
    if (tool := TOOLS.get(scene.tool)) is None:
        return shown
    tab = tool.tab(scene.tab)
    views = tab.views_in_sight(scene.view, scene.tool_fills)
    if scene.tool_fills and not tab.draws_on:
        views = ()
    try:
        painter = _figure(tab, SavedTool(shown.solved, tool.restored(scene.tool_state)), progress)
    except InputError as refusal:
        return shown._replace(views=views, tool=partial(paint_words, words=str(refusal)))
    return shown._replace(views=tuple(v for v in views if v != tab.draws_on), tool=painter)


def _figure(tab: Tab, saved: SavedTool, progress: Progress) -> Painter:
    solved = saved.solved
    if unmet := tab.needs.unmet(solved.study):
        raise InputError(printed_reason(unmet))
    printed = import_module(tab.printed)
    painter = printed.from_scene(saved, progress)
    return lambda figure, style: painter(figure, machine_style(style, solved.study, solved))


def printed_reason(unmet: Need) -> str:
    """Returns why a tool shows nothing, worded for paper, where no key can be pressed."""
    return tr("The answer is hidden.") if unmet is Need.ANSWER else tr(REASONS[unmet])


def machine_style(style: Style, study: Study, solved: SolvedStudy | None) -> Style:
    """Returns a style that draws the labels ±1 like the two classes of the chosen binary
    classifier.
    """
    machine = solved.machine if solved and solved.focused is not solved else None
    style = style.for_study(study)
    return style.for_pair(machine.pair) if machine else style


def two_class(study: Study) -> Study:
    """Returns the study if it has two features and two classes, and otherwise an empty one."""
    dataset = study.dataset
    has_shape = dataset.classes is not None and dataset.dimension == len(dataset.class_names) == 2
    is_classified = study.settings.task.needs_classes
    return study if is_classified and has_shape else Study(settings=study.settings)
