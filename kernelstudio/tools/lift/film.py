"""The lift's story away from the window: as a still figure, and as a GIF."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

from kernelstudio.figures.drawing.legend import ROW_HEIGHT, RowLegend, in_rows
from kernelstudio.figures.drawing.pen import POINTS_PER_INCH, Pen, PenArtist
from kernelstudio.figures.drawing.wrapping import wrapped
from kernelstudio.figures.lifted.geometry import LiftedPicture
from kernelstudio.figures.theme import Style
from kernelstudio.learning.progress import Progress
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Camera
from kernelstudio.tools.lift.figure import SECONDS, LiftFilm

GIF_SIZE = (720, 560)  # pixels
GIF_DPI = 128
FRAME_MS, LAST_FRAME_MS = 50, 1500
FRAMES = round(1000 * SECONDS / FRAME_MS) + 1
NARRATION_LINES = 2
# Pillow looks colours up on a lattice of this pitch, so closer ones can stand in for each other.
PALETTE_PITCH = 4
FLAT_COLOURS = 64


@dataclass(frozen=True, eq=False)
class Recording:
    """The story as the user sees it, kept apart from whatever they do next."""

    solved: SolvedStudy
    picture: LiftedPicture
    camera: Camera
    time: float

    def film(self, figure: Figure, style: Style, *, for_print: bool) -> LiftFilm:
        """Fills the figure with the story and, below it, what is happening."""
        film = LiftFilm(figure, style, for_print=for_print)
        film.time, film.names_pair = self.time, True
        film.show(self.solved, self.picture)
        film.viewport.camera = self.camera
        width, height = (figure.get_size_inches() * POINTS_PER_INCH).tolist()
        em = style.font_size
        size = style.allowed(0.8 * em)
        small = wrapped(film.caption(), width - 2 * em, size)
        foot = em * (0.4 + 1.1 * len(small))
        top = foot + 1.3 * em * NARRATION_LINES
        film.place(Bbox.from_extents(0, min(top / height, 0.5), 1, 1))

        def write(pen: Pen) -> None:
            lines = wrapped(film.narration(), width - 2 * em, em)
            for row, line in enumerate(lines):
                y = (top + foot) / 2 + 1.3 * em * ((len(lines) - 1) / 2 - row)
                pen.text(width / 2, y, line, em, style.ink, align=0.5)
            for row, line in enumerate(small):
                y = foot - em * (0.5 + 1.1 * row)
                pen.text(width / 2, y, line, size, style.muted, align=0.5)

        figure.add_artist(
            PenArtist(write, lambda: Bbox(figure.bbox.get_points()), is_quick=not for_print)
        )
        return film

    def paint(self, figure: Figure, style: Style) -> None:
        """With a legend apart from the view, so that export can drop it."""
        viewport, size = self.film(figure, style, for_print=True).viewport, 0.9 * style.font_size
        rows = in_rows(viewport.keys, size, figure.get_figwidth() * POINTS_PER_INCH - 2 * size)
        viewport.keys = viewport.room_for = []
        top = 1 - (len(rows) - 1) * ROW_HEIGHT * size / (figure.get_figheight() * POINTS_PER_INCH)
        viewport.cell = Bbox.from_extents(0, viewport.cell.y0, 1, top)
        RowLegend(figure, rows, style, (0.5, 1), is_above=False)

    def frames(self, style: Style) -> Iterator[bytes]:
        """Each is compressed, as all of them together would recording 250 MB."""
        size = GIF_SIZE[0] / GIF_DPI, GIF_SIZE[1] / GIF_DPI
        canvas = FigureCanvasAgg(Figure(size, dpi=GIF_DPI, facecolor=style.paper))
        film = self.film(canvas.figure, style, for_print=False)
        for number in range(FRAMES):
            film.seek(number / (FRAMES - 1))
            canvas.draw()
            yield zlib.compress(canvas.buffer_rgba(), 1)


def unpacked(frame: bytes) -> Image.Image:
    return Image.frombytes("RGB", GIF_SIZE, zlib.decompress(frame), "raw", "RGBX")


def shared_palette(frames: Iterable[Image.Image]) -> Image.Image:
    """The colours of the large flat areas exactly, and a spread of others for edges and marks."""
    samples = Image.fromarray(np.vstack([np.asarray(frame)[::2] for frame in frames]))
    palette = samples.quantize(256 - FLAT_COLOURS, Image.Quantize.MAXCOVERAGE)
    counted = sorted(samples.getcolors(samples.width * samples.height) or [], reverse=True)
    common = [colour for _, colour in counted[:FLAT_COLOURS]]
    colours = np.vstack([np.array(common), np.reshape(palette.getpalette() or [], (-1, 3))])
    distances = np.abs(colours[:, None] - colours).max(axis=2)
    is_rival = np.tril(distances <= PALETTE_PITCH, -1).any(axis=1)
    palette.putpalette(colours[~is_rival].ravel().tolist())
    return palette


def gif(frames: Sequence[bytes], progress: Progress) -> bytes:
    """It touches no figure, so any thread may ask. One palette keeps the colours steady."""
    palette = shared_palette(map(unpacked, frames[:: len(frames) // 6]))

    def indexed() -> Iterator[Image.Image]:
        for number, frame in enumerate(frames):
            progress(number / len(frames))
            yield unpacked(frame).quantize(palette=palette, dither=Image.Dither.NONE)

    images, file = indexed(), BytesIO()
    durations = [FRAME_MS] * (len(frames) - 1) + [LAST_FRAME_MS]
    next(images).save(
        file, "GIF", save_all=True, append_images=images, duration=durations, loop=0, optimize=False
    )
    return file.getvalue()
