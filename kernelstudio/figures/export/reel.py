"""Draws an animation, by showing each of its frames on the same page as an ordinary figure."""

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
SIDES = 24  # pictures in one full turn of the camera around a single frame
_PAUSE, _LONGEST = 1500, 1000  # in ms: the time on the last frame, and the longest on any other


class Frame(NamedTuple):
    solved: SolvedStudy
    value: str  # the text that tells this frame from the others
    caption: str
    pose: Callable[[], None] = lambda: None  # prepares the views for this frame

    def turned(self, degrees: float) -> "Frame":
        """Returns this frame with the camera rotated, as by a drag to the right."""
        study = self.solved.study
        elevation, azimuth, _ = study.view.camera
        view = replace(study.view, camera=Camera(elevation, azimuth - degrees))
        return self._replace(solved=replace(self.solved, study=replace(study, view=view)))


class Animation(ABC):
    """A sequence of frames. `solved` is the study before anything moves."""

    seconds = 6.0
    goes_round = False  # whether the first frame follows smoothly from the last
    solves_anew = False  # whether each frame has a solution of its own

    def __init__(self, solved: SolvedStudy, count: int) -> None:
        self.solved, self.count = solved, count
        self.pivot = count // 2  # the frame that a web page can also show from all sides

    @abstractmethod
    def recipe(self, index: int, views: Views) -> Callable[[Progress], Frame]: ...

    def makers(self) -> ViewMakers:
        """Returns the classes of views that this animation uses in place of the usual ones."""
        return {}

    def obstacle(self, views: Views) -> str:
        """Returns why the views cannot show this animation, or "" if they can.

        The views are showing the first frame.
        """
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
    """Receives the pictures of an animation, one at a time."""

    def prepare(self, animation: Animation, can_turn: bool) -> list[Shot]:
        """Returns the pictures that this recorder needs."""

    def sample(self, figure: Figure) -> None:
        """Receives one of a few sample frames, before the recording begins."""

    def begin(self) -> None:
        """Starts an empty recording. It is called again if the layout has had to change."""

    def add(self, figure: Figure, shot: Shot, words: str) -> None: ...

    def finish(self) -> None: ...


def spread(count: int, most: int) -> list[int]:
    """Returns at most `most` indices, evenly spaced from 0 to `count` − 1."""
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
        # What the last pictures were made from, and those pictures.
        self._pictures: tuple[object, Sequence[object]] = None, ()
        self._share = 0.0

    def record(self, progress: Progress = unwatched) -> None:
        """Records the animation, and reports the share of the frames that are done.

        Raises InputError if the animation cannot be drawn.
        """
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
        """Prepares the page to draw one shot, and returns the frame's `value`."""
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
