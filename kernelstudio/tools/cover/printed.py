"""Runs Cover's experiment, and makes a figure of it."""

from dataclasses import replace
from functools import partial
from time import monotonic

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.figures.export.caption import captioned
from kernelstudio.figures.export.inset import side_by_side
from kernelstudio.figures.original.sketch_view import sketch_painter
from kernelstudio.figures.view import Painter
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.progress import Progress
from kernelstudio.tools.cover import figure as cover
from kernelstudio.tools.cover.figure import Trial
from kernelstudio.tools.cover.maths import (
    COVER_LIMIT,
    FEWEST_POINTS,
    PLANE,
    Experiment,
    dimensions_for,
    misplaced,
)
from kernelstudio.tools.printing import SavedTool

LABELLINGS = (200, 1_000, 5_000)


# How many points are taken at first from a set that is past the limit.
FIRST_SAMPLE = 40


# Seconds of work between one picture and the next.
STRIDE = 0.5


FORMULA = r"P(N, d) = 2^{1-N}\, \sum_{k=0}^{d} \genfrac{(}{)}{0}{0}{N-1}{k}"


def placed(trial: Trial, progress: Progress) -> Trial:
    return replace(trial, misplaced=trial.used[misplaced(trial.dataset.points[trial.used])])


def stride(trial: Trial, total: int, seed: int, progress: Progress) -> Trial:
    """Continues the experiment for a short time, so that the chart fills in gradually."""
    chosen, experiment = trial.dataset.subset(trial.used), trial.experiment
    if experiment is None:
        experiment = Experiment.of(chosen.points, total, seed, progress)
        own = (
            experiment.least_dimension(chosen.labels, progress) if chosen.has_two_classes else None
        )
        trial = replace(placed(trial, progress), own_dimension=own)
    deadline = monotonic() + STRIDE
    while not experiment.is_finished and monotonic() < deadline:
        experiment = experiment.continued(5, progress)
    return replace(trial, experiment=experiment)


def sampled(pool: Indices, count: int) -> Indices:
    """Returns `count` of these points at random. A count of 0 takes all, up to the limit."""
    count = min(count, COVER_LIMIT) or (len(pool) if len(pool) <= COVER_LIMIT else FIRST_SAMPLE)
    return pool[np.sort(np.random.default_rng(0).permutation(len(pool))[:count])]


def named_lift(dimension: int) -> str:
    return f"d = {dimension}:  {cover.lift_text(dimension)}"


def cover_painter(trial: Trial, dimension: int, rows: Indices) -> Painter:
    notes = (
        cover.finding(trial, rows).headline,
        named_lift(dimension),
        cover.reading(trial, dimension),
    )
    chart = partial(cover.paint, trial=trial, dimension=dimension)
    return captioned(chart, "\n".join(notes), FORMULA)


def from_scene(saved: SavedTool, progress: Progress) -> Painter:
    dataset, state = saved.focused.study.dataset, saved.state
    if len(used := sampled(np.arange(len(dataset)), state["count"])) < FEWEST_POINTS:
        raise InputError(tr("There are too few points."))
    trial = placed(
        Trial(dataset, used, hides_answer=saved.solved.study.view.hides_answer), progress
    )
    total = state["labellings"] if state["labellings"] in LABELLINGS else LABELLINGS[0]
    while state["runs"] and not (trial.experiment and trial.experiment.is_finished):
        trial = stride(trial, total, state["seed"], progress)
    dimension = min(max(state["dimension"], PLANE), dimensions_for(len(used))[-1])
    return side_by_side(
        sketch_painter(cover.points_sketch(trial, saved.area), ""),
        cover_painter(trial, dimension, saved.solved.rows),
    )
