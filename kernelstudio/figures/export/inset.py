"""Lets a painter, which expects a whole figure, draw in one part of a page."""

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox, BboxTransformTo, TransformedBbox

from kernelstudio.figures.setup import rc_params
from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Painter


class Inset(Artist):
    """An artist that draws a smaller figure, `inner`, in one cell of a page."""

    def __init__(self, page: Figure, cell: Bbox) -> None:
        super().__init__()
        self._page = page
        self.inner = inner = rc_params.IsolatedFigure(
            tuple(page.get_size_inches() * cell.size), dpi=page.dpi, frameon=False
        )
        FigureCanvasAgg(inner)  # a layout engine measures text on it
        inner.bbox = inner.figbbox = TransformedBbox(cell, page.transFigure)
        inner.transFigure = inner.transSubfigure = BboxTransformTo(inner.bbox)
        page.add_artist(self)

    def get_children(self) -> list[Artist]:
        return [self.inner]

    def draw(self, renderer: RendererBase) -> None:
        self.inner.set_dpi(self._page.dpi)
        self.inner.draw(renderer)


def side_by_side(first: Painter, second: Painter) -> Painter:
    """Returns a painter that draws both figures in a row, or on a tall page in a column."""

    def paint(figure: Figure, style: Style) -> None:
        is_wide = figure.get_figwidth() > figure.get_figheight()
        cells = Bbox.unit().splitx(0.5) if is_wide else Bbox.unit().splity(0.5)[::-1]
        for painter, cell in zip((first, second), cells, strict=True):
            painter(Inset(figure, cell).inner, style)

    return paint
