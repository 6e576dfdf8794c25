"""The lifted view in the window. Its camera is part of the study."""

from dataclasses import replace

from kernelstudio.figures.lifted.view import LiftedView
from kernelstudio.gui.canvases.rotating_canvas import RotatingCanvas
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.study import Camera


class LiftedCanvas(RotatingCanvas[LiftedView]):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, LiftedView, Camera())

    def camera(self) -> Camera:
        return self.bench.study.view.camera

    def look_from(self, camera: Camera) -> None:
        self.bench.set_view(replace(self.bench.study.view, camera=camera))
