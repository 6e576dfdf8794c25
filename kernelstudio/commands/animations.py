"""The frames of each animation: the lift, a turn, a parameter's sweep and an algorithm's steps."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from kernelstudio.commands.motion import Kind, Motion
from kernelstudio.errors import InputError
from kernelstudio.explain.panel_words import value_title
from kernelstudio.explain.summary import summary
from kernelstudio.figures.export.printout import ViewMakers
from kernelstudio.figures.export.reel import Animation, Frame, Views, lifted_view
from kernelstudio.figures.lifted.layers import with_layers
from kernelstudio.figures.original.panel_view import PanelView
from kernelstudio.figures.original.sketch import PlotArea, Sketch
from kernelstudio.figures.original.sketched_view import SketchedView, area_of
from kernelstudio.i18n import tr
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.progress import Progress
from kernelstudio.numerals import short
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study
from kernelstudio.tools.lift import figure as lift
from kernelstudio.tools.perceptron.maths import replay, two_class_solution
from kernelstudio.tools.perceptron.steps.figure import step
from kernelstudio.tools.smo.figure import moment
from kernelstudio.tools.smo.maths import run_smo
from kernelstudio.variations import varied

Recipe = Callable[[Progress], Frame]
_SECONDS_PER_STEP = 0.6


def animation_of(solved: SolvedStudy, motion: Motion, progress: Progress) -> Animation:
    """Returns the animation for this motion. Raises InputError if the study cannot have it."""
    motion.check(solved.study)
    if solved.trained is None:
        raise InputError(solved.refusal)
    return _KINDS[motion.kind](solved.with_plane(progress), motion, progress)


def _caption(solved: SolvedStudy) -> str:
    return summary(solved, solved.study.view.figure.views)


class _LayeredFilm(lift.LiftFilm):
    """The film of the lift, showing only the layers that the figure has."""

    def seek(self, time: float) -> None:
        super().seek(time)
        if self.solved and (whole := self.viewport.geometry):
            shown = with_layers(whole, self.solved.study)
            self.viewport.geometry = replace(shown, tint=shown.tint * whole.tint)
            self.viewport.keys = self.keys_of(shown)


class Lift(Animation):
    seconds = lift.SECONDS

    def __init__(self, solved: SolvedStudy, motion: Motion, progress: Progress) -> None:
        super().__init__(solved, motion.frames)
        self._caption, self._times = _caption(solved), np.linspace(0, 1, self.count)
        self.pivot = int(np.abs(self._times - (lift.SLIDE[1] + lift.FADE[0]) / 2).argmin())

    def makers(self) -> ViewMakers:
        return {"lifted": _LayeredFilm}

    def recipe(self, index: int, views: Views) -> Recipe:
        film, time = lifted_view(views), float(self._times[index])
        assert isinstance(film, _LayeredFilm)
        words = lift.narration(self.solved, film.picture, time) if film.picture else ""
        pose = partial(setattr, film, "time", time)
        return lambda progress: Frame(self.solved, words, self._caption, pose)

    def obstacle(self, views: Views) -> str:
        film = lifted_view(views)
        assert film and film.picture
        return lift.obstacle(self.solved, film.picture)


class Turn(Animation):
    goes_round = True

    def __init__(self, solved: SolvedStudy, motion: Motion, progress: Progress) -> None:
        super().__init__(solved, motion.frames)
        self._caption = _caption(solved)

    def recipe(self, index: int, views: Views) -> Recipe:
        degrees = 360 * index / self.count
        words = tr("Rotated by {angle}°").format(angle=short(degrees, 4))
        return lambda progress: Frame(self.solved, words, self._caption).turned(degrees)

    def obstacle(self, views: Views) -> str:
        if (view := lifted_view(views)) and view.viewport.can_rotate:
            return ""
        return tr(
            "This lifted space has only two dimensions, so it cannot be rotated. Choose"
            " another animation."
        )


def values_between(parameter: Parameter, start: float, end: float, count: int) -> list[float]:
    """Returns values from `start` to `end`, spaced as on the parameter's slider.

    They are rounded, so that each frame can show its exact value.
    """
    is_geometric = parameter.scale == "log" and min(start, end) > 0
    values = (np.geomspace if is_geometric else np.linspace)(start, end, count).tolist()
    if parameter.scale == "integer":
        return list(dict.fromkeys(map(round, values)))
    for digits in range(3, 9):
        rounded = [start, *(float(f"{value:.{digits}g}") for value in values[1:-1]), end]
        if (np.abs(np.subtract(rounded, values)) <= np.abs(np.gradient(values)) / 4).all():
            break
    return rounded


class Sweep(Animation):
    solves_anew = True

    def __init__(self, solved: SolvedStudy, motion: Motion, progress: Progress) -> None:
        settings, self._name = solved.study.settings, motion.parameter
        parameter = next(each for each in settings.parameters if each.name == self._name)
        self._values = values_between(parameter, *motion.ends, motion.frames)
        super().__init__(solved, len(self._values))
        self._last = solved

    def recipe(self, index: int, views: Views) -> Recipe:
        def solve(progress: Progress) -> Frame:
            study, value = self.solved.study, self._values[index]
            settings = varied(study.settings, {self._name: value})
            if settings != self._last.study.settings:
                self._last = SolvedStudy.of(study.with_settings(settings), self._last, progress)
            return Frame(self._last, value_title(self._name, value), _caption(self._last))

        return solve


def steps_up_to(last: int, count: int) -> list[int]:
    """Returns the steps to show in at most `count` frames.

    If there are too few frames for every step, the early steps are all kept, because they change
    the most. The later steps are further and further apart.
    """
    steps = [0]
    while steps[-1] < last:
        now, left = steps[-1], count - len(steps)
        steps.append(max(now + 1, round((now + 1) * ((last + 1) / (now + 1)) ** (1 / left)) - 1))
    return steps


class _StepView(SketchedView, PanelView):
    """A view that draws a tool's sketch on the axes of a figure."""


class Steps(Animation):
    """An animation of an algorithm's steps, drawn as its teaching tool draws them."""

    def __init__(self, solved: SolvedStudy, last: int, most_frames: int) -> None:
        self._steps = steps_up_to(last, most_frames)
        super().__init__(solved, len(self._steps))
        self.seconds = _SECONDS_PER_STEP * self.count

    def told(self, position: int, area: PlotArea, progress: Progress) -> tuple[Sketch, str, str]:
        """Returns the picture after `position` steps, their result, and the step that is next."""
        raise NotImplementedError

    def makers(self) -> ViewMakers:
        def make(*arguments: Any, **keywords: Any) -> _StepView:
            view = _StepView(*arguments, **keywords)
            view.follow(self.solved.study)  # as a sketch is made for the view's window
            return view

        return {"original": make}

    def recipe(self, index: int, views: Views) -> Recipe:
        (view,), solved = views, self.solved
        assert isinstance(view, _StepView) and solved.trained and solved.machine
        area, style = area_of(view, solved.trained.preparation.scaler), view.style
        style = style.for_pair(solved.machine.pair)

        def work(progress: Progress) -> Frame:
            sketch, state, coming = self.told(self._steps[index], area, progress)
            pose = partial(view.put, _with_layers(sketch, solved.study), style)
            return Frame(solved, " ".join(state.splitlines()), coming, pose)

        return work


def _with_layers(sketch: Sketch, study: Study) -> Sketch:
    """Removes from a sketch the layers that the study hides.

    A sketch's margin lines are its dashed lines that have no name.
    """
    hidden = {"mistake": not study.shows("mistakes"), "on-margin": not study.shows("support")}
    strokes = (
        each
        for each in sketch.strokes
        if study.shows("margins" if each.dashes and not each.name else "boundary")
    )
    return replace(
        sketch,
        regions=sketch.regions if study.shows("regions") else (),
        strokes=tuple(strokes),
        marks=tuple(mark for mark in sketch.marks if not hidden.get(mark.kind)),
    )


class PerceptronSteps(Steps):
    def __init__(self, solved: SolvedStudy, motion: Motion, progress: Progress) -> None:
        solution, is_separable = two_class_solution(solved), solved.separability.in_feature_space
        self._run = replay(solution.dataset, solution.kernel, is_separable, progress)
        super().__init__(solved, self._run.updates, motion.frames)

    def told(self, position: int, area: PlotArea, progress: Progress) -> tuple[Sketch, str, str]:
        shown = step(self._run, position, self.solved.rows, area, progress)
        lines = shown.update.splitlines()  # the next mistake and its sums, or at the end w and b
        return shown.sketch, shown.state, ", ".join(lines) if shown.has_converged else lines[0]


class SmoSteps(Steps):
    def __init__(self, solved: SolvedStudy, motion: Motion, progress: Progress) -> None:
        assert solved.solution
        self._run = run_smo(solved.solution, progress)
        super().__init__(solved, self._run.last, motion.frames)

    def told(self, position: int, area: PlotArea, progress: Progress) -> tuple[Sketch, str, str]:
        shown = moment(self._run, position, self.solved.rows, area, progress)
        return shown.sketch, shown.state, shown.working.splitlines()[0]


_KINDS: dict[Kind, Callable[[SolvedStudy, Motion, Progress], Animation]] = {
    "lift": Lift,
    "turn": Turn,
    "sweep": Sweep,
    "perceptron": PerceptronSteps,
    "smo": SmoSteps,
}
