"""What a worksheet adds to a scene: gridlines, lines to write on, and a line for the name."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from kernelstudio.figures.drawing.pen import Ink, Pen
from kernelstudio.figures.export.page import POINTS_PER
from kernelstudio.figures.original.panel_view import PanelView
from kernelstudio.figures.setup import rc_params
from kernelstudio.figures.theme import LIGHT, Style
from kernelstudio.i18n import tr

_LINE_SPACING = 0.85  # in cm, as on ruled paper
_RULE = "#b8b8b8"  # dark enough to survive a photocopier


class GriddedView(PanelView):
    """The original view with grid lines, so that a student can read coordinates and draw a line."""

    def _paint_rules(self, pen: Pen) -> None:
        (left, right, bottom, top), frame = self.window, self.frame
        lines = [(x, bottom, x, top) for x, _ in frame.x_ticks]
        lines += [(left, y, right, y) for y, _ in frame.y_ticks]
        pen.segments(self.to_places(np.reshape(lines, (-1, 2))), Ink(_RULE, 0.4))
        super()._paint_rules(pen)


def paint_answer_lines(figure: Figure, style: Style) -> None:
    spacing = _LINE_SPACING / (2.54 * figure.get_figheight())
    figure.text(0.06, 1 - 0.8 * spacing, tr("Your answer:"), **LIGHT.text(1.1, style.muted))
    for height in np.arange(1 - 2 * spacing, 0, -spacing).tolist():
        _rule(figure, 0.06, 0.98, height)


def name_line(width: float) -> Figure:
    """Returns a strip for the student's name and the date, `width` cm wide, to head each sheet."""
    cm = POINTS_PER["cm"] / 72
    figure = rc_params.IsolatedFigure((width * cm, cm), facecolor="none")
    for label, left, right in ((tr("Name:"), 0.005, 0.62), (tr("Date:"), 0.66, 0.995)):
        figure.text(left, 0.3, label, **LIGHT.text(1.15))
        _rule(figure, left + 0.075, right, 0.25)
    return figure


def _rule(figure: Figure, left: float, right: float, height: float) -> None:
    figure.add_artist(Line2D([left, right], [height, height], color=_RULE, linewidth=0.5))
