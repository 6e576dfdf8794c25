"""Scenes on paper: all in one grid, a page for each, or a thumbnail."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import cast

from matplotlib.figure import Figure

from kernelstudio.errors import InputError
from kernelstudio.explain.summary import summary
from kernelstudio.figures.drawing.panel_grid import Grid
from kernelstudio.figures.export.printout import GridPrintout, Panel, PanelPrintout, printout_of
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import Progress
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import VIEW_NAMES, FigureOptions, Scene, Study

_THUMBNAIL_HEIGHT = 4.5  # in cm; any larger, and its marks shrink to nothing
_Page = PanelPrintout | GridPrintout


class ScenesPrintout:
    """Like a `Printout`, but it first solves its scenes, and may then make several pages."""

    def __init__(
        self, scenes: Sequence[Scene], pages: Callable[[Sequence[SolvedStudy]], Iterable[_Page]]
    ) -> None:
        self._scenes, self._make_pages = scenes, pages
        self._to_come: Iterator[_Page] = iter(())
        self.pages: list[_Page] = []

    @property
    def figures(self) -> list[Figure]:
        return [each.figure for each in self.pages]

    def recipe(self) -> Callable[[Progress], Sequence[object]]:
        if self.pages:
            return self.pages[-1].recipe()
        return lambda progress: [_solved(scene.study, progress) for scene in self._scenes]

    def show(self, pictures: Sequence[object]) -> bool:
        if not self.pages:
            self._to_come = iter(self._make_pages(cast("Sequence[SolvedStudy]", pictures)))
        elif not self._show_page(pictures):
            return False
        if page := next(self._to_come, None):
            self.pages.append(page)
        return page is None

    def _show_page(self, pictures: Sequence[object]) -> bool:
        try:
            return self.pages[-1].show(pictures)
        except InputError as cause:
            message = tr("Scene {number}: {cause}")
            raise InputError(message.format(number=len(self.pages), cause=cause)) from None

    def cut_short(self) -> list[int]:
        """The numbers of the scenes whose text did not all fit."""
        lines = (line.get_text() for figure in self.figures for line in figure.texts)
        printed = "".join("".join(lines).split())
        texts = ("".join(scene.text.split()) for scene in self._scenes)
        return [number for number, text in enumerate(texts, 1) if text not in printed]


def in_grid(scenes: Sequence[Scene], options: FigureOptions, grid: Grid) -> ScenesPrintout:
    def panel(scene: Scene, solved: SolvedStudy) -> Panel:
        view = scene.view or "original"
        caption = summary(solved, [view]) if options.caption else ""
        return Panel(solved, view, _heading(scene), caption)

    def page(solved_studies: Sequence[SolvedStudy]) -> Iterator[_Page]:
        yield PanelPrintout(list(map(panel, scenes, solved_studies)), options, grid=grid)

    return ScenesPrintout(scenes, page)


def pages(
    scenes: Sequence[Scene],
    options: FigureOptions,
    label: str = "",
    like: ScenesPrintout | None = None,
) -> ScenesPrintout:
    """Each with the views that it had in the window. `label` may hold its `{number}`.

    They get the axes of the pages of `like`, which must be finished first.
    """

    def each_page(solved_studies: Sequence[SolvedStudy]) -> Iterator[_Page]:
        for number, (scene, solved) in enumerate(zip(scenes, solved_studies, strict=True), 1):
            title = f"{label.format(number=number)} {_heading(scene)}".strip()
            study = _titled(solved.study, title)
            views = (scene.view,) if scene.view else VIEW_NAMES
            least = like.pages[number - 1].margins if like else None
            yield printout_of(replace(solved, study=study), replace(options, views=views), least)

    return ScenesPrintout(scenes, each_page)


def thumbnail(scene: Scene, aspect: float) -> ScenesPrintout:
    height = _THUMBNAIL_HEIGHT * (2.5 if scene.study.view.vary else 1)
    options = FigureOptions(width=aspect * height, height=height, legend=False, caption=False)
    untitled = _titled(scene.study, "")
    return pages([Scene(untitled, view=scene.view or "original")], options)


def _titled(study: Study, title: str) -> Study:
    return replace(study, annotations=replace(study.annotations, title=title))


def _heading(scene: Scene) -> str:
    return " · ".join(filter(None, (scene.text, scene.study.annotations.title)))


def _solved(study: Study, progress: Progress) -> SolvedStudy:
    try:
        return SolvedStudy.of(study, progress=progress).with_plane(progress)
    except InputError as cause:
        return SolvedStudy(study, refusal=str(cause))
