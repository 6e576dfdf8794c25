"""The lifted view: the points in three dimensions, their sheet, and the plane that cuts it."""

from collections.abc import Hashable, Iterable

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from kernelstudio.figures.drawing.legend import Key, keys_drawn
from kernelstudio.figures.lifted.caption import caption
from kernelstudio.figures.lifted.geometry import Geometry, LiftedPicture, picture_of
from kernelstudio.figures.lifted.viewport import Viewport
from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Recipe, View
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.scene import Scene
from kernelstudio.study import Study


class LiftedView(View[LiftedPicture]):
    def __init__(
        self, figure: Figure, style: Style, *, legend: bool = True, for_print: bool = False
    ) -> None:
        super().__init__(figure, style, legend=legend, for_print=for_print)
        self.stage = Viewport(figure, style, has_legend=legend, for_print=for_print)
        self.picture: LiftedPicture | None = None
        # In the window, the view beside this one explains the points.
        self.names_points = for_print
        self._caption = ""

    def place(self, cell: Bbox) -> None:
        self.stage.cell = cell

    def recipe(self) -> Recipe[LiftedPicture]:
        last, height, for_print = self.picture, self.stage.box_height(), self.for_print
        return lambda scene, progress: picture_of(scene, last, height, for_print, progress)

    def show(self, scene: Scene, picture: LiftedPicture) -> None:
        self.picture, self._caption = picture, caption(scene, picture)
        self.stage.model, self.stage.camera = picture.model, scene.study.view.camera
        self.stage.walls_move, self.stage.is_rough = False, scene.is_rough and not self.for_print
        self.stage.keys = self.keys_of(scene, picture.model)

    def keys_of(self, scene: Scene, model: Geometry) -> list[Key]:
        looks, names = self.stage.looks, scene.study.dataset.class_names
        return keys_drawn(
            looks.entries_with_points(model, names) if self.names_points else looks.entries(model)
        )

    def follow(self, study: Study) -> bool:
        if study.view.camera == self.stage.camera:
            return False
        self.stage.camera, self.stage.walls_move = study.view.camera, True
        return True

    def highlight(self, selection: Indices) -> None:
        self.stage.selection = selection

    def backdrop(self) -> Hashable:
        return self.stage.backdrop()

    def live_artists(self) -> Iterable[Artist]:
        return [self.stage.artist]

    def pixel_positions(self) -> Floats:
        return self.stage.pixel_positions()

    def title(self) -> str:
        return tr("Lifted space")

    def caption(self) -> str:
        return self._caption
