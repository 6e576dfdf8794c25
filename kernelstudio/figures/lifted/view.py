"""The lifted view: the points in three dimensions, their surface, and the plane that cuts it."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from kernelstudio.figures.drawing.legend import Key, keys_drawn
from kernelstudio.figures.drawing.pen import PenArtist
from kernelstudio.figures.lifted.caption import caption
from kernelstudio.figures.lifted.geometry import Geometry, LiftedPicture, picture_of
from kernelstudio.figures.lifted.layers import as_shown, with_layers
from kernelstudio.figures.lifted.viewport import Viewport
from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Recipe, Underlay, View
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study


class LiftedView(View[LiftedPicture]):
    def __init__(
        self, figure: Figure, style: Style, *, legend: bool = True, for_print: bool = False
    ) -> None:
        super().__init__(figure, style, legend=legend, for_print=for_print)
        self.viewport = Viewport(figure, style, has_legend=legend, for_print=for_print)
        self.picture: LiftedPicture | None = None
        # In the window, the original view's legend names the points, and the header names the pair.
        self.names_points = self.names_pair = for_print
        self._caption = ""

    def place(self, cell: Bbox) -> None:
        self.viewport.cell = cell

    def recipe(self) -> Recipe[LiftedPicture]:
        last, height, for_print = self.picture, self.viewport.box_height(), self.for_print
        return lambda solved, progress: picture_of(
            as_shown(solved), last, height, for_print, progress, self.extents
        )

    def show(self, solved: SolvedStudy, picture: LiftedPicture) -> None:
        self.picture, self._caption = picture, caption(as_shown(solved), picture)
        geometry = with_layers(picture.geometry, solved.study)
        geometry = replace(geometry, most_rings=self.extents.most_rings)
        self.viewport.geometry, self.viewport.camera = geometry, solved.study.view.camera
        self.viewport.is_rough = solved.is_rough and not self.for_print
        self.viewport.keys = self.keys_of(geometry)

    def keys_of(self, geometry: Geometry) -> list[Key]:
        palette = self.viewport.palette_for(geometry)
        entries = palette.entries_with_points if self.names_points else palette.entries
        return keys_drawn(entries(geometry, self.viewport.is_edge_on))

    def legend_keys(self) -> list[Key]:
        return self.viewport.keys

    def follow(self, study: Study) -> bool:
        if study.view.camera == self.viewport.camera:
            return False
        viewport, was_edge_on = self.viewport, self.viewport.is_edge_on
        viewport.camera = study.view.camera
        if viewport.geometry and viewport.is_edge_on != was_edge_on:
            viewport.keys = self.keys_of(viewport.geometry)
        return True

    def highlight(self, selection: Indices) -> None:
        self.viewport.selection = selection

    def backdrop(self) -> Hashable:
        return self.viewport.backdrop()

    def underlay(self) -> Underlay:
        return self.viewport.underlay()

    def live_artists(self) -> Iterable[PenArtist]:
        return [self.viewport.artist]

    def pixel_positions(self) -> Floats:
        return self.viewport.pixel_positions()

    def title(self) -> str:
        return tr("Lifted space")

    def caption(self) -> str:
        if self.picture and self.names_pair:
            return self.picture.geometry.focus.naming(self._caption)
        return self._caption
