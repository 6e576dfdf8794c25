"""Draws an animation: a list of frames, each shown on the same page by the code of any figure."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

import numpy as np
from matplotlib.figure import Figure

from kernelstudio.errors import InputError
from kernelstudio.figures.drawing.extents import SharedExtents
from kernelstudio.figures.export.printout import Panel, PanelPrintout, ViewMakers
from kernelstudio.figures.lifted.view import LiftedView
from kernelstudio.figures.view import View
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Camera

Views = Sequence[View[Any]]

SAMPLES = 5  # frames that are looked at first, to find the layout and the colours
SIDES = 24  # pictures in one turn of the camera round a single frame
_PAUSE, _LONGEST = 1500, 1000  # ms on the last frame, and at most on any other


class Frame(NamedTuple):
    solved: SolvedStudy
    value: str  # what sets it apart, in words
    caption: str
    pose: Callable[[], None] = lambda: None  # readies the views for it

    def turned(self, degrees: float) -> "Frame":
        """The picture turns as it does when it is dragged to the right."""
        study = self.solved.study
        elevation, azimuth, _ = study.view.camera
        view = replace(study.view, camera=Camera(elevation, azimuth - degrees))
        return self._replace(solved=replace(self.solved, study=replace(study, view=view)))


class Animation(ABC):
    """`solved` is the figure before anything moves, with its own options."""

    seconds = 6.0
    goes_round = False  # whether the first frame follows smoothly from the last
    solves_anew = False  # whether each frame has a solution of its own

    def __init__(self, solved: SolvedStudy, count: int) -> None:
        self.solved, self.count = solved, count
        self.pivot = count // 2  # the frame that a web page can also show from all sides

    @abstractmethod
    def recipe(self, index: int, views: Views) -> Callable[[Progress], Frame]: ...

    def makers(self) -> ViewMakers:
        """Any views of its own."""
        return {}

    def obstacle(self, views: Views) -> str:
        """Why these views cannot show it, judged from their first frame. Empty if they can."""
        return ""

    def milliseconds(self, index: int) -> int:
        if index == self.count - 1 and not self.goes_round:
            return _PAUSE
        # A GIF counts in hundredths of a second, and browsers slow down a frame of less than two.
        return min(10 * max(2, round(100 * self.seconds / self.count)), _LONGEST)


class Shot(NamedTuple):
    """One picture to draw: a frame, perhaps from another side."""

    frame: int
    degrees: float = 0.0


class Recorder(Protocol):
    """Takes an animation's pictures."""

    def prepare(self, animation: Animation, can_turn: bool) -> list[Shot]:
        """Returns the pictures that it wants."""

    def sample(self, figure: Figure) -> None:
        """Sees a few frames before it gets any to keep."""

    def begin(self) -> None:
        """Starts from nothing. It is called again if the layout has had to change."""

    def add(self, figure: Figure, shot: Shot, words: str) -> None: ...

    def finish(self) -> None: ...


def spread(count: int, most: int) -> list[int]:
    """At most `most` indices, evenly from the first to the last."""
    return sorted(set(np.linspace(0, count - 1, most).round().astype(int).tolist()))


def lifted_view(views: Views) -> LiftedView | None:
    return next((view for view in views if isinstance(view, LiftedView)), None)


class Reel:
    """Shows an animation's frames in turn on one figure, and hands each to a recorder.

    The layout must be the same throughout. It only ever grows, and the samples find most of it.
    If a later frame still needs more, the rest are measured, and the recording begins again.
    """

    def __init__(self, plan: Callable[[Progress], Animation], recorder: Recorder) -> None:
        self._plan, self._recorder, self._extents = plan, recorder, SharedExtents()
        self._pictures: tuple[object, Sequence[object]] = None, ()  # after what they show
        self._share = 0.0

    def record(self, progress: Progress = unwatched) -> None:
        """Reports the share of the frames that are done. Raises InputError."""
        self._progress: Progress = lambda _: progress(self._share)
        recorder, self._animation = self._recorder, self._plan(self._progress)
        animation, study = self._animation, self._animation.solved.study
        self._sheet = sheet = PanelPrintout(
            self._panels(animation.solved),
            study.view.figure,
            title=study.annotations.title,
            makers=animation.makers(),
        )
        for view in sheet.views if animation.solves_anew else ():
            view.extents = self._extents
        self._lay_out(Shot(0))
        if obstacle := animation.obstacle(sheet.views):
            raise InputError(obstacle)
        lifted = lifted_view(sheet.views)
        shots = recorder.prepare(animation, bool(lifted and lifted.viewport.can_rotate))
        for index in spread(animation.count, SAMPLES):
            self._lay_out(Shot(index))
            recorder.sample(sheet.figure)
        layout = None
        while layout != self._layout():
            layout = self._layout()
            recorder.begin()
            for done, shot in enumerate(shots):
                self._share = done / len(shots)
                words = self._lay_out(shot)
                if layout == self._layout():
                    recorder.add(sheet.figure, shot, words)
        recorder.finish()

    def _layout(self) -> object:
        return self._sheet.margins, len(self._sheet.keys), self._extents.growths

    def _panels(self, solved: SolvedStudy) -> list[Panel]:
        return [Panel(solved, view) for view in solved.study.view.figure.views]

    def _lay_out(self, shot: Shot) -> str:
        """Readies the page to be drawn, and returns the frame's value."""
        sheet = self._sheet
        self._progress(None)
        frame = self._animation.recipe(shot.frame, sheet.views)(self._progress)
        if shot.degrees:
            frame = frame.turned(shot.degrees)
        frame.pose()
        if self._animation.solves_anew:
            self._extents.count_rings(frame.solved)
        has_caption = frame.solved.study.view.figure.caption
        sheet.turn_to(self._panels(frame.solved), frame.value, frame.caption * has_caption)
        while True:
            subject = frame.solved.trained, self._layout()
            if subject != self._pictures[0]:
                self._pictures = subject, sheet.recipe()(self._progress)
            if sheet.show(self._pictures[1]):
                return frame.value
