"""Gives figures on ordinary axes the theme's look and the views' points."""

from matplotlib.axes import Axes

from kernelstudio.figures.drawing.pen import POINTS_PER_INCH, Box, Pen, PenArtist
from kernelstudio.figures.drawing.point_looks import PointLooks
from kernelstudio.figures.setup.fonts import font_families
from kernelstudio.figures.theme import Style
from kernelstudio.learning.arrays import Floats
from kernelstudio.numerals import subscripted


def add_points(axes: Axes, points: Floats, looks: PointLooks) -> None:
    """Draws points on ordinary axes, with the markers that the views use."""

    def paint(pen: Pen) -> None:
        scale = POINTS_PER_INCH / axes.figure.dpi
        pen.clip(Box(0, scale * axes.bbox.width, 0, scale * axes.bbox.height))
        looks.paint(pen, scale * (axes.transData.transform(points) - axes.bbox.p0))
        pen.clip(None)

    axes.update_datalim(points)
    layer = PenArtist(paint, lambda: axes.bbox, is_quick=False)
    axes.add_artist(layer).set(zorder=3, in_layout=False)


def style_axes(axes: Axes, style: Style, x_name: str = "", y_name: str = "") -> Axes:
    """Gives any 2-D axes the theme's colours and type, and names that show as typed."""
    axes.set_facecolor("none")
    axes.spines[:].set_color(style.rule)
    axes.tick_params(
        which="both",
        color=style.rule,
        labelcolor=style.muted,
        labelsize=0.9 * style.font_size,
        labelfontfamily=font_families(),
        length=2.5,
        pad=2,
    )
    for axis, name in ((axes.xaxis, x_name), (axes.yaxis, y_name)):
        axis.set_label_text(subscripted(name), **style.text())
        axis.labelpad = 2
        axis.get_offset_text().set(color=style.muted, fontsize=0.9 * style.font_size)
    return axes
