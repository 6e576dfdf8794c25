"""What the rest of the program knows about a teaching tool, without importing its code."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Flag, auto

from kernelstudio.i18n import tr_noop
from kernelstudio.learning.data.dataset import COORDINATE_LIMIT
from kernelstudio.learning.data.slices import Slice
from kernelstudio.learning.models.svm import HardMargin, SoftMargin
from kernelstudio.study import StateValue, Study, ViewName

# No whole number in a tool's state is larger. As a step of a run, this stands for the last one.
LAST = 1_000_000


class Need(Flag):
    """What a study must have before a tool can work on it."""

    NOTHING = 0
    CLASSES = auto()  # a model that classifies
    SVM = auto()  # the hard or the soft margin
    SOFT_MARGIN = auto()
    PLANE = auto()  # exactly two features, which are the axes of the original view
    ANSWER = auto()  # an answer that is not hidden, because the tool would give it away

    def unmet(self, study: Study) -> "Need":
        """Returns the first of these needs that the study does not meet."""
        task = study.settings.task
        if Need.CLASSES in self and task.classes(study.dataset) is None:
            return Need.CLASSES
        if Need.SVM in self and study.settings.model_kind not in (HardMargin, SoftMargin):
            return Need.SVM
        if Need.SOFT_MARGIN in self and study.settings.model_kind is not SoftMargin:
            return Need.SOFT_MARGIN
        if Need.PLANE in self and not _is_plane(study.slice):
            return Need.PLANE
        if Need.ANSWER in self and study.view.hides_answer:
            return Need.ANSWER
        return Need.NOTHING


# Why a tool shows nothing, for each need that is not met.
REASONS = {
    Need.CLASSES: tr_noop(
        "This tool is about classification. Choose a model that predicts classes."
    ),
    Need.SVM: tr_noop(
        "This tool solves the dual problem of an SVM. Choose the hard-margin or the"
        " soft-margin SVM."
    ),
    Need.SOFT_MARGIN: tr_noop("This tool shows what C does. Choose the soft-margin SVM."),
    Need.PLANE: tr_noop("This tool draws the points in a plane, so it needs exactly two features."),
    Need.ANSWER: tr_noop("The answer is hidden. Press H to show it."),
}


@dataclass(frozen=True)
class Tab:
    """One page of a tool. A tool with a single page gives it no name and no title."""

    page: str  # where its class is, as "module:Class"; it is imported when it is first shown
    introduction: str  # heads the page: the question that it answers, and what to do first
    name: str = ""  # in lesson files and scenes
    title: str = ""
    needs: Need = Need.NOTHING
    views: tuple[ViewName, ...] = ("original",)  # the main views that stay beside it
    draws_on: ViewName | None = None  # the view that shows its picture in place of the answer
    has_own_boundary: bool = False  # whether that picture shows a boundary that is not the model's

    @property
    def printed(self) -> str:
        """The name of the module that draws the page's figure without Qt."""
        return self.page.partition(".page:")[0] + ".printed"

    def views_in_sight(self, maximised: ViewName | None, tool_fills: bool) -> tuple[ViewName, ...]:
        """Returns the main views to show beside the tool. The view that it draws on is always one
        of them.
        """
        if maximised and (not self.draws_on or maximised in self.views):
            return (maximised,)
        return (self.draws_on,) if self.draws_on and tool_fills else self.views


@dataclass(frozen=True, eq=False)
class Tool:
    name: str  # in lesson files and scenes
    title: str
    tabs: tuple[Tab, ...]
    achievements: tuple[str, ...] = ()  # what a lesson can wait for the learner to do
    # What a scene saves, with its first values: flags, whole numbers, words and tuples of floats.
    state: Mapping[str, StateValue] = field(default_factory=dict)
    keys: str = ""  # the shortcut that opens it

    def tab(self, name: str) -> Tab:
        """Returns the tab with this name, or else the first one."""
        return next((tab for tab in self.tabs if tab.name == name), self.tabs[0])

    def restored(self, saved: Mapping[str, StateValue]) -> dict[str, StateValue]:
        """Returns the state with the values that a scene saved, leaving out any that do not fit."""
        return {name: _checked(saved.get(name), usual) for name, usual in self.state.items()}


def _is_plane(plane: Slice) -> bool:
    return plane.shows_inputs and len(plane.preparation.inputs) == 2


def _checked(value: StateValue | None, usual: StateValue) -> StateValue:
    """Returns `value` if it is of the same kind as `usual` and of a sensible size."""
    match usual, value:
        case (bool(), bool() as fitting) | (str(), str() as fitting):
            return fitting
        case int(), int() | float() if type(usual) is int and 0 <= value <= LAST:
            return int(value)
        case tuple(), tuple() if all(abs(number) <= COORDINATE_LIMIT for number in value):
            return value
    return usual
