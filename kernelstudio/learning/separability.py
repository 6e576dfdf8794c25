"""Can a line separate these points, and can the feature space?"""

from dataclasses import replace

from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.settings import Model
from kernelstudio.learning.solution import Separability, Solution, Status
from kernelstudio.learning.solve import solve


def separability(
    solution: Solution, *, previous: Solution | None = None, progress: Progress = unwatched
) -> Separability:
    hard = replace(solution.settings, model=Model.HARD)
    answers = {Status.OPTIMAL: True, Status.NOT_SEPARABLE: False}
    return Separability(
        *(
            answers.get(solve(solution.dataset, settings, progress=progress).status)
            for settings in (replace(hard, space="linear"), hard)
        )
    )
