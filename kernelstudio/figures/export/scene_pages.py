"""Lays out scenes for print: all in one grid, a page for each, or a thumbnail."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from matplotlib.figure import Figure

from kernelstudio.errors import InputError
from kernelstudio.explain.summary import summary
from kernelstudio.figures.drawing.panel_grid import Grid
from kernelstudio.figures.export.printout import (
    Aside,
    GridPrintout,
    Margins,
    Panel,
    PanelPrintout,
    finished,
    printout_of,
)
from kernelstudio.figures.export.worksheet import GriddedView, paint_answer_lines
from kernelstudio.figures.original.panel_view import PanelView
from kernelstudio.figures.view import Painter
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import Progress
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import VIEW_NAMES, FigureOptions, Scene, Study, ViewName

_THUMBNAIL_HEIGHT = 4.5  # in cm; a larger figure's marks would vanish at a thumbnail's size
_TOOL_SHARE, _ANSWER_SHARE = 0.56, 0.36  # of a page's width
_Page = PanelPrintout | GridPrintout


class _SceneView(PanelView):
    """The original view on a scene's page, whose labels may get very small to keep every layer."""

    @property
    def smallest_label(self) -> float:
        return 0.45 * self.style.font_size


class SolvedScene(NamedTuple):
    scene: Scene
    solved: SolvedStudy
    views: tuple[ViewName, ...]  # the main views that the page shows
    tool: Painter | None = None


# Works out all that a scene's page needs. It runs on another thread.
SceneSolver = Callable[[Scene, Progress], SolvedScene]


def without_tool(scene: Scene, progress: Progress) -> SolvedScene:
    try:
        solved = SolvedStudy.of(scene.study, progress=progress).with_plane(progress)
    except InputError as cause:
        solved = SolvedStudy(scene.study, refusal=str(cause))
    return SolvedScene(scene, solved, (scene.view,) if scene.view else VIEW_NAMES)


class ScenesPrintout:
    """The pages of some scenes, which `finish` solves and draws."""

    def __init__(
        self,
        scenes: Sequence[Scene],
        pages: Callable[[Sequence[SolvedScene]], Iterable[tuple[int, _Page]]],
        solve: SceneSolver = without_tool,
    ) -> None:
        """`pages` makes the pages from the solved scenes, each with the number of its scene."""
        self._scenes, self._make_pages, self._solve = scenes, pages, solve
        self.pages: list[_Page] = []
        self.numbers: list[int] = []  # the number of each page's scene

    @property
    def figures(self) -> list[Figure]:
        return [each.figure for each in self.pages]

    def finish(self, progress: Progress) -> None:
        solved = [self._solve(scene, progress) for scene in self._scenes]
        for number, page in self._make_pages(solved):
            progress(None)
            try:
                finished(page, progress)
            except InputError as cause:
                message = tr("Scene {number}: {cause}")
                raise InputError(message.format(number=number, cause=cause)) from None
            self.numbers.append(number)
            self.pages.append(page)

    def cut_short(self) -> list[int]:
        """Returns the numbers of the scenes whose text did not fit completely."""
        lines = (line.get_text() for figure in self.figures for line in figure.texts)
        printed = "".join("".join(lines).split())
        texts = ("".join(scene.text.split()) for scene in self._scenes)
        return [number for number, text in enumerate(texts, 1) if text not in printed]


def in_grid(scenes: Sequence[Scene], options: FigureOptions, grid: Grid) -> ScenesPrintout:
    def panel(each: SolvedScene) -> Panel:
        caption = summary(each.solved, each.views[:1]) if options.caption else ""
        return Panel(each.solved, each.views[0], heading(each.scene), caption)

    def page(solved: Sequence[SolvedScene]) -> Iterator[tuple[int, _Page]]:
        yield 1, PanelPrintout(list(map(panel, solved)), options, grid=grid)

    return ScenesPrintout(scenes, page)


def pages(
    scenes: Sequence[Scene], options: FigureOptions, solve: SceneSolver = without_tool
) -> ScenesPrintout:
    """Returns a printout with a page for each scene, showing the scene's views and its tool."""

    def each_page(solved: Sequence[SolvedScene]) -> Iterator[tuple[int, _Page]]:
        for number, each in enumerate(solved, 1):
            aside = Aside(each.tool, _TOOL_SHARE if each.views else 1) if each.tool else None
            shown = replace(options, views=each.views or VIEW_NAMES)
            yield (
                number,
                printout_of(_headed(each, ""), shown, None, aside, {"original": _SceneView}),
            )

    return ScenesPrintout(scenes, each_page, solve)


def answers(scenes: Sequence[Scene], options: FigureOptions, solve: SceneSolver) -> ScenesPrintout:
    """Returns a worksheet's answer key. A scene's tool gets its own page, after the answer."""

    def each_page(solved: Sequence[SolvedScene]) -> Iterator[tuple[int, _Page]]:
        for number, each in enumerate(solved, 1):
            label = tr("Answer {number}.").format(number=number)
            yield number, _exercise(each, label, options, lambda figure, style: None)
            if each.tool:
                title = tr("Answer {number}, continued.").format(number=number)
                alone = replace(options, views=each.views[:1] or ("original",))
                yield number, PanelPrintout([], alone, title=title, aside=Aside(each.tool, 1))

    return ScenesPrintout(scenes, each_page, solve)


def questions(
    scenes: Sequence[Scene], options: FigureOptions, key: ScenesPrintout
) -> ScenesPrintout:
    """Returns a worksheet's question pages, which never show a tool.

    They get the same axes as the answer `key`, which must be finished first.
    """

    def each_page(solved: Sequence[SolvedScene]) -> Iterator[tuple[int, _Page]]:
        for number, each in enumerate(solved, 1):
            least = key.pages[key.numbers.index(number)].margins
            yield number, _exercise(each, f"{number}.", options, paint_answer_lines, least)

    return ScenesPrintout(scenes, each_page)


def _exercise(
    each: SolvedScene,
    label: str,
    options: FigureOptions,
    beside: Painter,
    least: Margins | None = None,
) -> _Page:
    """Returns a worksheet page: one view that a student can draw on, with `beside` next to it.

    A comparison of settings needs the whole width, so it has nothing next to it.
    """
    view: ViewName = "lifted" if each.scene.view == "lifted" else "original"
    aside = None if each.solved.study.view.vary else Aside(beside, _ANSWER_SHARE)
    shown = replace(options, views=(view,))
    return printout_of(_headed(each, label), shown, least, aside, {"original": GriddedView})


def thumbnail(scene: Scene, aspect: float) -> ScenesPrintout:
    height = _THUMBNAIL_HEIGHT * (2.5 if scene.study.view.vary else 1)
    options = FigureOptions(width=aspect * height, height=height, legend=False, caption=False)
    untitled = _titled(scene.study, "")
    return pages([Scene(untitled, view=scene.view or "original")], options)


def _titled(study: Study, title: str) -> Study:
    return replace(study, annotations=replace(study.annotations, title=title))


def _headed(each: SolvedScene, label: str) -> SolvedStudy:
    title = f"{label} {heading(each.scene)}".strip()
    return replace(each.solved, study=_titled(each.solved.study, title))


def heading(scene: Scene) -> str:
    return " · ".join(filter(None, (scene.text, scene.study.annotations.title)))
