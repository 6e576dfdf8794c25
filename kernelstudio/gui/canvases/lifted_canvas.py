"""The lifted view in the window. Its camera is part of the study."""

from dataclasses import replace

from kernelstudio.figures.lifted.view import LiftedView
from kernelstudio.gui.canvases.rotating_canvas import RotatingCanvas
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.actions import action
from kernelstudio.i18n import tr
from kernelstudio.study import Camera


class LiftedCanvas(RotatingCanvas[LiftedView]):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, LiftedView, Camera())
        self.edge_on = action(
            self,
            tr("See the plane from the side"),
            self._look_along_plane,
            keys="Ctrl+Shift+L",
            checked=False,
            tip=tr(
                "Rotates the lifted space until the plane looks like a line, so that you can "
                "see which side each point is on."
            ),
        )
        bench.study_changed.connect(self._show_edge_on)
        bench.live.solved_changed.connect(self._show_edge_on)
        self._show_edge_on()

    def camera(self) -> Camera:
        return self.bench.study.view.camera

    def look_from(self, camera: Camera) -> None:
        self.bench.set_view(replace(self.bench.study.view, camera=camera))

    def _look_along_plane(self, is_on: bool) -> None:
        self.look_from(self.camera()._replace(is_edge_on=is_on))

    def _show_edge_on(self) -> None:
        viewport, is_on = self.view.viewport, self.camera().is_edge_on
        has_plane = bool(viewport.geometry and viewport.geometry.plane)
        self.edge_on.setChecked(is_on)
        self.edge_on.setEnabled(is_on or (has_plane and viewport.can_rotate))
