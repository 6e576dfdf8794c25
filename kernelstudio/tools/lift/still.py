"""Draws one moment of the lift's animation as a still figure."""

from dataclasses import dataclass

from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from kernelstudio.figures.drawing.legend import ROW_HEIGHT, RowLegend, in_rows
from kernelstudio.figures.drawing.pen import POINTS_PER_INCH, Pen, PenArtist
from kernelstudio.figures.drawing.wrapping import wrapped
from kernelstudio.figures.lifted.geometry import LiftedPicture
from kernelstudio.figures.theme import Style
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Camera
from kernelstudio.tools.lift.figure import LiftFilm

NARRATION_LINES = 2


@dataclass(frozen=True, eq=False)
class Still:
    """One moment of the animation, which later edits of the study do not change."""

    solved: SolvedStudy
    picture: LiftedPicture
    camera: Camera
    time: float

    def _film(self, figure: Figure, style: Style) -> LiftFilm:
        """Draws the frame in the figure, with its description below."""
        film = LiftFilm(figure, style, for_print=True)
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

        figure.add_artist(PenArtist(write, lambda: Bbox(figure.bbox.get_points()), is_quick=False))
        return film

    def paint(self, figure: Figure, style: Style) -> None:
        """Draws the frame with a separate legend, so that an export can leave the legend out."""
        viewport, size = self._film(figure, style).viewport, 0.9 * style.font_size
        rows = in_rows(viewport.keys, size, figure.get_figwidth() * POINTS_PER_INCH - 2 * size)
        viewport.keys = viewport.room_for = []
        top = 1 - (len(rows) - 1) * ROW_HEIGHT * size / (figure.get_figheight() * POINTS_PER_INCH)
        viewport.cell = Bbox.from_extents(0, viewport.cell.y0, 1, top)
        RowLegend(figure, rows, style, (0.5, 1), is_above=False)
