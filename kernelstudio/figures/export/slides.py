"""Scenes on paper: a page for each, or all in one grid."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import cast

from matplotlib.figure import Figure

from kernelstudio.errors import InputError
from kernelstudio.figures.export.printout import Panel, PanelPrintout, Printout
from kernelstudio.learning.progress import Progress
from kernelstudio.scene import Scene
from kernelstudio.study import FigureOptions, Slide, Study

_THUMBNAIL_HEIGHT = 4.5  # in cm; any larger, and its marks shrink to nothing


class SlidesPrintout:
    """A `Printout` that first solves its studies, and then makes one page after another."""

    def __init__(
        self, studies: Sequence[Study], pages: Callable[[list[Scene]], Iterable[Printout]]
    ) -> None:
        self._studies, self._make_pages = studies, pages
        self._to_come: Iterator[Printout] = iter(())
        self.pages: list[Printout] = []

    @property
    def figure(self) -> Figure:
        return self.pages[0].figure

    def recipe(self) -> Callable[[Progress], Sequence[object]]:
        if self.pages:
            return self.pages[-1].recipe()
        return lambda progress: [_solved(study, progress) for study in self._studies]

    def show(self, pictures: Sequence[object]) -> bool:
        if not self.pages:
            self._to_come = iter(self._make_pages(cast("list[Scene]", pictures)))
        elif not self.pages[-1].show(pictures):
            return False
        if page := next(self._to_come, None):
            self.pages.append(page)
        return page is None


def _solved(study: Study, progress: Progress) -> Scene:
    try:
        return Scene.of(study, progress=progress)
    except InputError as cause:
        return Scene(study, refusal=str(cause))


def thumbnail(slide: Slide, aspect: float) -> SlidesPrintout:
    size = aspect * _THUMBNAIL_HEIGHT, _THUMBNAIL_HEIGHT
    options = FigureOptions((slide.view or "original",), *size, legend=False, caption=False)
    return SlidesPrintout(
        [slide.study], lambda scenes: [PanelPrintout([Panel(scenes[0], *options.views)], options)]
    )
