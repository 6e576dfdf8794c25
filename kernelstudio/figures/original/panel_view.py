"""The original space as one panel of several, whose neighbours may label its axes for it."""

from kernelstudio.explain.panel_words import why_empty
from kernelstudio.figures.drawing.chart import Backdrop
from kernelstudio.figures.drawing.panel_grid import AXIS_HEIGHT, AXIS_WIDTH
from kernelstudio.figures.drawing.pen import Box, Pen
from kernelstudio.figures.drawing.ticks import Tick
from kernelstudio.figures.original.view import OriginalView
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Limits

GAP = 0.45  # around the box, in units of the font size


class PanelView(OriginalView):
    """The original view as a panel, which may leave out the labels of either axis.

    Its cell is larger by `AXIS_WIDTH` or `AXIS_HEIGHT` where it labels an axis.
    """

    labels_x = labels_y = True
    label_room = 2.5

    @property
    def solved(self) -> SolvedStudy:
        return self._solved

    def paint(self, pen: Pen) -> None:
        super().paint(pen)
        if self.study.view.vary and (reason := why_empty(self.solved)):
            pen.fill(self.box.corners, (self.style.paper, 0.8))
            self.paint_message(pen, [reason])

    def box_under(self, legend_rows: int) -> Box:
        (width, height), em = self.size, self.style.font_size
        left, bottom = (GAP + AXIS_WIDTH * self.labels_y), (GAP + AXIS_HEIGHT * self.labels_x)
        right, top = max(width / em - GAP, left + 1), max(height / em - GAP, bottom + 1)
        return Box(left * em, right * em, bottom * em, top * em)

    def set_frame(self, box: Box, window: Limits, frame: Backdrop) -> None:
        if not self.labels_x:
            frame = frame._replace(x_name="", x_ticks=_bare(frame.x_ticks))
        if not self.labels_y:
            frame = frame._replace(y_name="", y_ticks=_bare(frame.y_ticks))
        super().set_frame(box, window, frame)

    def tick_step(self, span: float, length: float, lines_apart: float) -> float:
        """Returns a smaller step than on screen, so that a small panel has more than one number."""
        closest = max(length / self.small_type / 5.5, 1.7)
        return super().tick_step(span, length, min(lines_apart, closest))


def _bare(marks: tuple[Tick, ...]) -> tuple[Tick, ...]:
    return tuple(tick._replace(label="") for tick in marks)
