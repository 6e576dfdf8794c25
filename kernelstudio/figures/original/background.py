"""Decides what may be painted behind the points of a slice, so that no region misleads."""

from typing import NamedTuple

from kernelstudio.figures.original.geometry import chosen_machine
from kernelstudio.learning.analysis.agreement import Agreement, agreement, pair_agreement
from kernelstudio.learning.training import Machine, TrainedModel
from kernelstudio.study import Study


class Background(NamedTuple):
    agreement: Agreement
    alone: Machine | None = None  # one of several binary classifiers, shown with only its points


def background_of(study: Study, trained: TrainedModel, alone: Machine | None = None) -> Background:
    """Chooses whose regions go behind the points, and measures how well they match the predictions.

    They are the whole model's, unless one binary classifier is given as `alone`. If the whole
    model's regions would mislead, those of the pair that the user chose are used. The model must
    have a solution.
    """
    plane, places = study.slice, study.places
    if plane.shows_all_features:
        return Background(Agreement(0, len(places)))
    has_several = len(trained.machines) > 1
    if alone and has_several:
        return Background(pair_agreement(trained, alone, plane, places), alone)
    whole = agreement(trained, plane, places, study.view.component)
    chosen = chosen_machine(study, trained) if has_several else None
    # Shading shows the f of one binary classifier.
    if chosen and (whole.misleads or study.shows("shading")):
        return background_of(study, trained, chosen)
    return Background(whole)
