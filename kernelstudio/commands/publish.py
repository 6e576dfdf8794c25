"""Turns a figure into a PNG, SVG or PDF with its study inside. Equal input gives equal bytes."""

import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from kernelstudio.figures.setup.matplotlib_import import silenced

# isort: split
from matplotlib.figure import Figure

from kernelstudio.commands.overrides import with_multipliers
from kernelstudio.errors import InputError
from kernelstudio.figures.drawing.panel_grid import Grid
from kernelstudio.figures.export import page
from kernelstudio.figures.export.printout import draw
from kernelstudio.figures.setup import rc_params
from kernelstudio.figures.setup.fonts import load_fallbacks, names_in
from kernelstudio.formats.atomic import write_atomically
from kernelstudio.formats.study import embedding
from kernelstudio.i18n import tr
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import FigureOptions, Study
from kernelstudio.version import __version__

KINDS = ("png", "svg", "pdf")

_CREATOR = f"Kernel Studio {__version__}"
RENDERING: dict[Any, Any] = {
    **rc_params.UNHINTED,
    "pdf.fonttype": 42,  # TrueType; publishers refuse Type 3
    "svg.fonttype": "none",  # text, not outlines
    "svg.hashsalt": "kernelstudio",  # or the ids are random
}
_IMAGE_PIXELS = 3000  # along a vector page, for the one part that is pixels: a tool's heat map
_HAIR = 1e-6  # of a pixel; matplotlib rounds a picture's size down


def export_figure(solved: SolvedStudy, path: Path) -> None:
    """Writes the figure that the study's own options describe. Raises InputError if it cannot."""
    options, kind = solved.study.view.figure, kind_of(path)
    check(options, kind, Grid.of(solved.study.view.vary))
    write_atomically(path, encoded(draw(solved, options), kind, options, carried(solved)))


def kind_of(path: Path) -> str:
    if (kind := path.suffix[1:].lower()) not in KINDS:
        message = tr("The name {name} must end in .png, .svg or .pdf.")
        raise InputError(message.format(name=path.name))
    return kind


def check(options: FigureOptions, kind: str, grid: Grid | None = None) -> None:
    page.check_size(options, grid)
    if kind == "png":
        page.check_pixels(options)


def carried(solved: SolvedStudy) -> Study:
    """The study as a figure carries it: with the λ that the figure shows, if it shows any."""
    study = replace(solved.study, scenes=())
    if study.view.hides_answer:
        return replace(study, multipliers=None)
    return with_multipliers(study, solved.trained) if solved.trained else study


def encoded(
    figure: Figure | Sequence[Figure], kind: str, options: FigureOptions, study: Study
) -> bytes:
    """Several figures are the pages of a PDF."""
    pages = [figure] if isinstance(figure, Figure) else figure
    if len(pages) > 1 and kind != "pdf":
        raise InputError(tr("Only a PDF can have several pages."))
    write, embed = {
        "png": (_png, embedding.into_png),
        "svg": (_svg, embedding.into_svg),
        "pdf": (_pdf, embedding.into_pdf),
    }[kind]
    fallbacks = filter(None, load_fallbacks(names_in(study)).values())
    # matplotlib would label PostScript outlines as TrueType, which makes the PDF invalid.
    outlines = {"pdf.fonttype": 3} if any(font.is_postscript for font in fallbacks) else {}
    # fontTools would log each table of an installed font that it leaves out.
    with rc_params.defaults(RENDERING | outlines), silenced("fontTools.subset"):
        data = write(pages, options)
    return embed(data, study) if options.embed_study else data


def _png(pages: Sequence[Figure], options: FigureOptions) -> bytes:
    (figure,) = pages
    page.check_pixels(options)
    width, height = ((side + _HAIR) / options.dpi for side in page.pixels(options))
    figure.set_size_inches(width, height)
    return _saved(figure, "png", options.dpi, {"Software": _CREATOR})


def _svg(pages: Sequence[Figure], options: FigureOptions) -> bytes:
    from kernelstudio.figures.export.svg_fonts import with_fonts

    (figure,) = pages
    svg = _saved(figure, "svg", _image_dpi(figure), {"Creator": _CREATOR, "Date": None})
    return with_fonts(svg.decode()).encode()


def _pdf(pages: Sequence[Figure], options: FigureOptions) -> bytes:
    from matplotlib.backends.backend_pdf import PdfPages

    output = io.BytesIO()
    with PdfPages(output, metadata={"Creator": _CREATOR, "CreationDate": None}) as document:
        for figure in pages:
            document.savefig(figure, dpi=_image_dpi(figure))
    return output.getvalue()


def _image_dpi(figure: Figure) -> float:
    return _IMAGE_PIXELS / float(max(figure.get_size_inches()))


def _saved(figure: Figure, kind: str, dpi: float, metadata: dict[str, str | None]) -> bytes:
    output = io.BytesIO()
    figure.savefig(output, format=kind, dpi=dpi, metadata=metadata)
    return output.getvalue()
