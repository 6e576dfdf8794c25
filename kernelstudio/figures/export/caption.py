"""Adds a caption below, and a formula above, an exported figure that draws itself."""

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.textpath import TextPath
from matplotlib.transforms import Bbox

from kernelstudio.figures.drawing.pen import POINTS_PER_INCH
from kernelstudio.figures.export.paragraph import CAPTION_SIZE, LEADING, Paragraph
from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Painter

# A caption takes at most this share of the page's height. Clauses that do not fit are left out.
CAPTION_SHARE = 0.45


def set_caption(
    figure: Figure, style: Style, text: str, formula: str = "", share: float = 1.0
) -> Bbox:
    """Writes the caption and the formula, and returns the part of the figure that is left.

    That part is in fractions of the figure. Each line of `text` starts a paragraph, which takes
    this `share` of the width. `formula` is TeX.
    """
    width, height = (POINTS_PER_INCH * figure.get_size_inches()).tolist()
    edge, look, paragraphs = 0.6 * style.font_size, style.text(CAPTION_SIZE), []
    lines_left = max(1, int(CAPTION_SHARE * height / (LEADING * look["fontsize"])))
    for part in text.splitlines():
        paragraphs.append(Paragraph.set(part, share * width - 2 * edge, lines_left, look))
        lines_left -= len(paragraphs[-1].lines)
    bottom = top = sum(each.height for each in paragraphs) + edge * bool(text)
    for paragraph in paragraphs:
        paragraph.write(figure, edge, top)
        top -= paragraph.height
    above = _set_formula(figure, style, formula, width - 2 * edge) if formula else 0.0
    return Bbox.from_extents(0, bottom / height, 1, 1 - above / height)


def captioned(painter: Painter, text: str, formula: str = "") -> Painter:
    """Adds a caption to a painter whose axes are placed by a matplotlib layout engine."""

    def paint(figure: Figure, style: Style) -> None:
        painter(figure, style)
        cell, engine = set_caption(figure, style, text, formula), figure.get_layout_engine()
        if isinstance(engine, ConstrainedLayoutEngine):
            engine.set(rect=cell.bounds)

    return paint


def _set_formula(figure: Figure, style: Style, formula: str, room: float) -> float:
    """Writes the formula at the top, small enough to fit `room`, and returns the height used."""
    font = FontProperties(size=style.allowed(1.3 * style.font_size), math_fontfamily="stix")
    extent = TextPath((0, 0), f"${formula}$", prop=font).get_extents()
    shrinking = min(1.0, 0.96 * room / extent.width)
    font.set_size(shrinking * font.get_size())
    taken = shrinking * float(extent.height) + 1.2 * style.font_size
    middle = 1 - taken / 2 / (POINTS_PER_INCH * figure.get_figheight())
    figure.text(
        0.5, middle, f"${formula}$", fontproperties=font, color=style.ink, ha="center", va="center"
    )
    return taken
