"""A study with its answer: what every view draws."""

from dataclasses import dataclass, field
from time import perf_counter
from typing import Self

from kernelstudio.learning.analysis.separability import separability
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.solution import Classifier, Separability, Solution
from kernelstudio.learning.solve import solve
from kernelstudio.study import Study


@dataclass(frozen=True, eq=False)
class Scene:
    study: Study
    solution: Solution | None = None  # None if the solver refused the study
    separability: Separability = field(default_factory=lambda: Separability(None, None))
    seconds: float = 0.0  # that the solve took
    refusal: str = ""
    is_draft: bool = False  # during a gesture, the λ and height axes stay where they are
    is_paused: bool = False  # the gesture goes on, but the hand has stopped

    @classmethod
    def of(
        cls, study: Study, previous: Solution | None = None, progress: Progress = unwatched
    ) -> Self:
        """Solves `study`. Raises InputError if it is past a limit or its formula is not valid."""
        began = perf_counter()
        solution = solve(
            study.dataset,
            study.settings,
            previous=previous,
            start=study.multipliers,
            progress=progress,
        )
        seconds = perf_counter() - began
        answers = separability(solution, previous=previous, progress=progress)
        return cls(study, solution, answers, seconds)

    @property
    def is_rough(self) -> bool:
        """Whether detail may drop."""
        return self.is_draft and not self.is_paused

    @property
    def classifier(self) -> Classifier | None:
        return self.solution.classifier if self.solution else None
