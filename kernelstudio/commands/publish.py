"""Turns a figure into a PNG, SVG or PDF, and decides whether its study goes inside.

Equal input gives equal bytes. Wherever `embed_study` is an argument, True or False is what the
user asked for this one figure, and None means that they did not say.
"""

import io
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from kernelstudio.errors import InputError
from kernelstudio.figures.drawing.panel_grid import Grid
from kernelstudio.figures.export import page
from kernelstudio.figures.export.printout import draw
from kernelstudio.figures.setup import rc_params
from kernelstudio.figures.setup.fonts import load_fallbacks, names_in
from kernelstudio.formats.atomic import write_atomically
from kernelstudio.formats.study import embedding
from kernelstudio.i18n import sentences, tr
from kernelstudio.solved_study import SolvedStudy, with_multipliers
from kernelstudio.study import FigureOptions, Study
from kernelstudio.version import __version__

KINDS = ("png", "svg", "pdf")

APP_NAME = "Kernel Studio"
CREATOR = f"{APP_NAME} {__version__}"
RENDERING: dict[Any, Any] = {
    **rc_params.UNHINTED,
    "pdf.fonttype": 42,  # TrueType; publishers refuse Type 3
    "svg.fonttype": "none",  # text, not outlines
    "svg.hashsalt": "kernelstudio",  # or the ids are random
}
_EMBED = {
    "png": embedding.into_png,
    "svg": embedding.into_svg,
    "pdf": embedding.into_pdf,
    "gif": embedding.into_gif,
    "html": embedding.into_html,
}
_IMAGE_PIXELS = 3000  # along a vector page, for the one part that is pixels: a tool's heat map
_HAIR = 1e-6  # of a pixel; matplotlib rounds a picture's size down


def export_figure(solved: SolvedStudy, path: Path, embed_study: bool | None = None) -> None:
    """Writes the figure that the study's own options describe. Raises InputError if it cannot."""
    options, kind = solved.study.view.figure, kind_of(path)
    check(options, kind, Grid.of(solved.study.view.vary))
    solved = solved.with_plane()  # so that a study inside the figure has the plane that is drawn
    figure = draw(solved, options)
    write_atomically(path, encoded(figure, kind, options, drawn_study(solved), embed_study))


def kind_of(path: Path) -> str:
    if (kind := path.suffix[1:].lower()) not in KINDS:
        message = tr("The name {name} must end in .png, .svg or .pdf.")
        advice = tr("To write a GIF or a web page, choose an animation.")
        is_moving = kind in ("gif", "html")
        raise InputError(sentences(message.format(name=path.name), advice * is_moving))
    return kind


def check(options: FigureOptions, kind: str, grid: Grid | None = None) -> None:
    page.check_size(options, grid)
    if kind == "png":
        page.check_pixels(options)


def drawn_study(solved: SolvedStudy) -> Study:
    """Returns the study for one figure: without scenes, and with the λ that the figure shows."""
    study = replace(solved.study, scenes=())
    return with_multipliers(study, solved.trained) if solved.trained else study


def reason_to_leave_out(study: Study) -> str:
    """Returns what the study would reveal to the figure's readers, or "" if it is safe."""
    parts = (study, *(scene.study for scene in study.scenes))
    if any(part.source.is_imported for part in parts):
        return tr(
            "The study holds every row and column of your data, including those that are not drawn."
        )
    if any(part.view.hides_answer for part in parts):
        return tr("Anyone who opens the study can see the hidden answer.")
    return ""


def carries_study(study: Study, options: FigureOptions, embed_study: bool | None) -> bool:
    if embed_study is not None:
        return embed_study
    return options.may_embed_study and not reason_to_leave_out(study)


def check_keeps_study(old: Study, new: Study, path: Path, embed_study: bool | None) -> None:
    """Refuses to replace the figure that was opened, if its study or scenes would be lost."""
    if new.scenes != old.scenes:
        message = tr("Replacing {path} would lose the scenes inside it. Write to another file.")
        raise InputError(message.format(path=path))
    if not carries_study(new, new.view.figure, embed_study):
        message = tr(
            "Replacing {path} would lose the study inside it. "
            "Write to another file, or add --embed-study."
        )
        raise InputError(message.format(path=path))


def with_study(
    data: bytes, kind: str, options: FigureOptions, study: Study, embed_study: bool | None
) -> bytes:
    """Returns the figure's file, with the study inside if that is allowed.

    No other code puts a study into a figure.
    """
    if not carries_study(study, options, embed_study):
        return data
    return _EMBED[kind](data, _for_sharing(study))


def _for_sharing(study: Study) -> Study:
    """Returns the study without the user's file name, and without the λ of a hidden answer."""
    return replace(
        study,
        source=study.source._replace(name=""),
        multipliers=None if study.view.hides_answer else study.multipliers,
        scenes=tuple(replace(scene, study=_for_sharing(scene.study)) for scene in study.scenes),
    )


def encoded(
    figure: Figure | Sequence[Figure],
    kind: str,
    options: FigureOptions,
    study: Study,
    embed_study: bool | None = None,
) -> bytes:
    """Returns the bytes of a figure's file. Several figures become the pages of a PDF."""
    pages = [figure] if isinstance(figure, Figure) else figure
    if len(pages) > 1 and kind != "pdf":
        raise InputError(tr("Only a PDF can have several pages. Use a name that ends in .pdf."))
    write = {"png": _png, "svg": _svg, "pdf": _pdf}[kind]
    with rendering(study):
        data = write(pages, options)
    return with_study(data, kind, options, study, embed_study)


@contextmanager
def rendering(study: Study) -> Iterator[None]:
    """Applies the matplotlib settings for writing a figure of this study to a file."""
    fallbacks = filter(None, load_fallbacks(names_in(study)).values())
    # matplotlib would label PostScript outlines as TrueType, which makes the PDF invalid.
    outlines = {"pdf.fonttype": 3} if any(font.is_postscript for font in fallbacks) else {}
    # fontTools would log each table of an installed font that it leaves out.
    with rc_params.defaults(RENDERING | outlines), _silenced("fontTools.subset"):
        yield


class PdfBook:
    """A PDF that takes one page at a time. Call its methods within `rendering`."""

    def __init__(self) -> None:
        from matplotlib.backends.backend_pdf import PdfPages

        self._output = io.BytesIO()
        self._pages = PdfPages(self._output, metadata={"Creator": CREATOR, "CreationDate": None})

    def add(self, figure: Figure) -> None:
        self._pages.savefig(figure, dpi=_image_dpi(figure))

    def closed(self) -> bytes:
        self._pages.close()
        return self._output.getvalue()


def fit_pixels(figure: Figure, pixels: tuple[int, int], dpi: float) -> None:
    """Changes the figure's size by less than a pixel, so that it has exactly these pixels."""
    width, height = ((side + _HAIR) / dpi for side in pixels)
    figure.set_size_inches(width, height)


def _png(pages: Sequence[Figure], options: FigureOptions) -> bytes:
    (figure,) = pages
    page.check_pixels(options)
    fit_pixels(figure, page.pixels(options), options.dpi)
    return _saved(figure, "png", options.dpi, {"Software": CREATOR})


def _svg(pages: Sequence[Figure], options: FigureOptions) -> bytes:
    from kernelstudio.figures.export.svg_fonts import with_fonts

    (figure,) = pages
    svg = _saved(figure, "svg", _image_dpi(figure), {"Creator": CREATOR, "Date": None})
    return with_fonts(svg.decode()).encode()


def _pdf(pages: Sequence[Figure], options: FigureOptions) -> bytes:
    book = PdfBook()
    for figure in pages:
        book.add(figure)
    return book.closed()


def _image_dpi(figure: Figure) -> float:
    return _IMAGE_PIXELS / float(max(figure.get_size_inches()))


def _saved(figure: Figure, kind: str, dpi: float, metadata: dict[str, str | None]) -> bytes:
    output = io.BytesIO()
    figure.savefig(output, format=kind, dpi=dpi, metadata=metadata)
    return output.getvalue()


@contextmanager
def _silenced(logger: str) -> Iterator[None]:
    log = logging.getLogger(logger)
    was_disabled, log.disabled = log.disabled, True
    try:
        yield
    finally:
        log.disabled = was_disabled
