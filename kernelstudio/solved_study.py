"""A study together with its trained model, which is what every view draws."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from time import perf_counter
from typing import Self

import numpy as np

from kernelstudio.learning.analysis.evaluation import Evaluation
from kernelstudio.learning.analysis.plane_fit import fitted_plane
from kernelstudio.learning.analysis.separability import Separability, separability
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.preparation import Preparation
from kernelstudio.learning.models.fit import Classifier, Fit
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.solution import Solution
from kernelstudio.learning.tasks import NOVELTY
from kernelstudio.learning.training import Machine, Pair, TrainedModel, train
from kernelstudio.study import Limits, Study


@dataclass(frozen=True, eq=False)
class SolvedStudy:
    """A study and the result of training it.

    `trained` is the model of the whole study, in the user's units. `solution` belongs to the binary
    classifier in focus, on its own `rows` and in the model's units. With two classes and no
    preparation, they describe the same thing.
    """

    study: Study
    trained: TrainedModel | None = None  # None if the solver refused the study
    separability: Separability = field(default_factory=Separability)  # of the machine in focus
    seconds: float = 0.0  # that the solve took
    refusal: str = ""
    is_draft: bool = False  # during a gesture, the λ and height axes stay where they are
    is_paused: bool = False  # the gesture goes on, but the hand has stopped
    cross_validated: Evaluation | None = None  # only where pinned settings are compared
    held_pair: Pair | None = None  # in focus in place of the hardest; later solves keep it

    @classmethod
    def of(
        cls, study: Study, previous: "SolvedStudy | None" = None, progress: Progress = unwatched
    ) -> Self:
        """Solves `study`. Raises InputError if it is past a limit or its formula is not valid."""
        began, held_pair = perf_counter(), previous.held_pair if previous else None
        trained = train(
            study.dataset,
            study.settings,
            previous=previous.trained if previous else None,
            start=study.multipliers,
            progress=progress,
        )
        seconds = perf_counter() - began
        answers = separability(
            trained.machine(study.view.pair or held_pair).solution,
            previous=previous.solution if previous else None,
            progress=progress,
        )
        return cls(study, trained, answers, seconds, held_pair=held_pair)

    def with_plane(self, progress: Progress = unwatched) -> Self:
        """This solved study with its plane fitted to the model, if the view asks for a fitted
        plane.

        It is `self` if the present plane still shows the model well, or has notes that would lose
        their positions.
        """
        study, trained, view = self.study, self.trained, self.study.view
        if study.slice.shows_all_features or not (view.slice.wants_a_fit and trained):
            return self
        has_notes = any(note.is_on_fitted_plane for note in study.annotations.notes)
        if not trained.fits or (has_notes and study.slice.is_fitted):
            return self
        plane = None
        if study.settings.task.predicts:
            plane = fitted_plane(trained, view.fitted_plane, view.pair, progress)
        if plane == view.fitted_plane:
            return self
        turned = replace(study, view=replace(view, fitted_plane=plane))
        return replace(self, study=turned.fitted() if view.limits else turned)

    @property
    def is_rough(self) -> bool:
        """Whether pictures may be drawn with less detail, because the mouse is moving."""
        return self.is_draft and not self.is_paused

    @property
    def machine(self) -> Machine | None:
        return (
            self.trained.machine(self.study.view.pair or self.held_pair) if self.trained else None
        )

    @property
    def solution(self) -> Solution | None:
        return machine.solution if (machine := self.machine) else None

    @property
    def rows(self) -> Indices:
        """The index in the study's dataset of each point of `solution`."""
        return machine.rows if (machine := self.machine) else np.arange(len(self.study.dataset))

    @property
    def fit(self) -> Fit | None:
        return solution.fit if (solution := self.solution) else None

    @property
    def classifier(self) -> Classifier | None:
        return solution.classifier if (solution := self.solution) else None

    @cached_property
    def new_decision(self) -> Floats | None:
        """The values of f at the rows to predict, with a row for each machine, or None if there are
        none.
        """
        trained, rows = self.trained, self.study.rows_to_predict
        can_predict = trained and trained.fits and trained.settings.task.predicts
        return _decision(trained, rows) if can_predict and rows is not None else None

    @property
    def new_answers(self) -> Floats | None:
        decision = self.new_decision
        return self.trained.answers(decision) if self.trained and decision is not None else None

    @cached_property
    def focused(self) -> "SolvedStudy":
        """The machine in focus as a study of its own, for the tools that show one machine at a
        time.
        """
        trained, solution, study = self.trained, self.solution, self.study
        if trained is None or solution is None or solution.dataset is trained.dataset:
            return self
        limits = None
        if study.slice.is_flat and study.slice.columns == tuple(trained.feature_columns):
            corners = study.slice.inputs(np.reshape(study.limits, (2, 2)).T)
            limits = Limits(*corners.T.ravel().tolist())
        settings = replace(solution.settings, standardise=False, class_weights=())
        own = Study(solution.dataset, settings, replace(study.view, limits=limits))
        machine = Machine(solution, np.arange(len(solution.dataset)), Pair())
        preparation = Preparation(solution.dataset, NOVELTY)  # it leaves every column as it is
        alone = TrainedModel(solution.dataset, settings, preparation, (machine,))
        return replace(self, study=own, trained=alone)


@lru_cache(maxsize=1)  # a zoom makes a new solved study, with the same model and rows
def _decision(trained: TrainedModel, rows: Dataset) -> Floats:
    return trained.decision(rows.points)


def with_multipliers(study: Study, trained: TrainedModel) -> Study:
    """The study with its multipliers, so that it reopens with the same support vectors."""
    machine, *others = trained.machines
    model = machine.solution.classifier
    if others or model is None or not model.is_sparse:
        return replace(study, multipliers=None)
    return replace(study, multipliers=tuple(trained.scattered(machine, model.multipliers).tolist()))
