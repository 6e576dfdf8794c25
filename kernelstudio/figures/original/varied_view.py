"""A live panel of a grid, which shows the solved study's points under settings of its own."""

from dataclasses import dataclass, fields

from matplotlib.figure import Figure

from kernelstudio.figures.original.panel_view import PanelView
from kernelstudio.figures.original.picture import OriginalPicture
from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Recipe
from kernelstudio.learning.progress import Progress
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.variations import PanelSolver


@dataclass(frozen=True, eq=False, kw_only=True)
class _SolvedPicture(OriginalPicture):
    solved: SolvedStudy


class VariedView(PanelView):
    """A panel that solves in its recipe, so that all panels and the status line change together."""

    is_one_of_many = True

    def __init__(self, figure: Figure, style: Style, solver: PanelSolver) -> None:
        super().__init__(figure, style, legend=False)
        self._solver = solver

    def recipe(self) -> Recipe[OriginalPicture]:
        picture_of, solver = super().recipe(), self._solver

        def work(solved: SolvedStudy, progress: Progress) -> OriginalPicture:
            own = solver(solved, progress)
            picture = picture_of(own, progress)
            parts = {each.name: getattr(picture, each.name) for each in fields(picture)}
            return _SolvedPicture(**parts, solved=own)

        return work

    def show(self, solved: SolvedStudy, picture: OriginalPicture) -> None:
        assert isinstance(picture, _SolvedPicture)
        super().show(picture.solved, picture)
