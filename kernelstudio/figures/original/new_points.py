"""The rows to predict, drawn as outlined hexagons in the colour of the model's answer."""

from typing import NamedTuple

import numpy as np

from kernelstudio.figures.drawing.legend import SAMPLE_COUNT, Key, LegendEntry, MarkerRow
from kernelstudio.figures.drawing.pen import Marker
from kernelstudio.figures.original.regression import hidden_target, target_scale
from kernelstudio.figures.theme import Style
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.training import Pair
from kernelstudio.solved_study import SolvedStudy

_COLOURS_IN_THE_KEY = 3


class NewPoints(NamedTuple):
    groups: tuple[tuple[Floats, Marker], ...] = ()  # places in the plane, and their marker
    entries: tuple[LegendEntry, ...] = ()
    places: Floats = np.empty((0, 2))  # of every row; NaN if it is not drawn


def new_points(solved: SolvedStudy, style: Style, pair: Pair | None = None) -> NewPoints:
    """Returns the markers and the legend entry for the rows to predict.

    Without a prediction they have no colour, and on a regression's curve they are not drawn at all.
    With a `pair` of classes, only the rows that are predicted as one of the pair are drawn.
    """
    study = solved.study
    if (places := study.new_places) is None:
        return NewPoints()
    answers = None if study.view.hides_answer else solved.new_answers
    answers = np.full(len(places), np.nan) if answers is None else answers
    if study.settings.task.has_target and hidden_target(study) is None:
        places = np.column_stack([places[:, 0], answers])
    if pair:
        places = np.where(np.isin(answers, np.array(pair))[:, None], places, np.nan)
    every, is_drawn = places, np.isfinite(places).all(axis=1)
    places, answers, count = places[is_drawn], answers[is_drawn], len(study.dataset) + len(places)
    if not len(places):
        return NewPoints()
    colours, chosen, meaning = _colours(solved, answers, style)
    chosen = np.where(np.isnan(answers), len(colours), chosen)
    colours, used = (*colours, style.paper), np.unique(chosen).tolist()
    groups = tuple((places[chosen == at], _marker(style, colours[at], count)) for at in used)
    shown = used[:: -(-len(used) // _COLOURS_IN_THE_KEY)]
    samples = MarkerRow(tuple(_marker(style, colours[at], SAMPLE_COUNT) for at in shown))
    key = Key(samples, tr("new row") if np.isnan(answers).all() else meaning)
    return NewPoints(groups, (LegendEntry(key, places),), every)


def _colours(
    solved: SolvedStudy, answers: Floats, style: Style
) -> tuple[tuple[str, ...], Indices, str]:
    """Returns a list of colours, each answer's index in that list, and the legend's label."""
    study, known = solved.study, np.nan_to_num(answers)
    task, meaning = study.settings.task, tr("new row, coloured by prediction")
    if task.needs_classes:
        colours = map(style.class_colour, range(len(study.dataset.class_names)))
        return tuple(colours), known.astype(np.intp), meaning
    if (target := hidden_target(study)) is not None:
        scale = target_scale(study, target)
        return scale.colours(style), scale.bands(known), meaning
    if task.has_target:
        return (style.accent,), np.zeros(len(answers), dtype=np.intp), meaning
    is_outlier = task.crossed_out(known, None).astype(np.intp)
    return (style.rule, style.alert), is_outlier, tr("new row: inlier, outlier")


def _marker(style: Style, colour: str, count: int) -> Marker:
    size = 1.35 * style.point_size(count)
    return Marker("h", size, colour, style.ink, 0.13 * size)
