"""What the window and the export need from a view."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, NamedTuple, TypeVar

from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from kernelstudio.figures.drawing.extents import OWN_EXTENTS
from kernelstudio.figures.drawing.legend import Key
from kernelstudio.figures.drawing.pen import PenArtist
from kernelstudio.figures.theme import Style
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

Picture = TypeVar("Picture")

# Works out a view's arrays. It runs on the solver thread, so it never touches matplotlib.
Recipe = Callable[[SolvedStudy, Progress], Picture]
# Draws a whole figure from nothing, as a teaching tool does for its canvas and for export.
Painter = Callable[[Figure, Style], None]


class Underlay(NamedTuple):
    key: Hashable  # it changes whenever the artist's drawing does
    artist: PenArtist


class View(ABC, Generic[Picture]):
    """A picture of a solved study, which makes its artists once and then only changes their data.

    Its artists form three layers. The backdrop (ticks, labels, legend) is slow to draw and seldom
    changes. The underlay is quicker to draw, and is the same in most frames of a drag. The live
    artists are drawn over a copy of those two for every frame.
    """

    def __init__(
        self, figure: Figure, style: Style, *, legend: bool = True, for_print: bool = False
    ) -> None:
        self.figure = figure
        self.style = style
        self.has_legend = legend
        self.for_print = for_print  # if set, it draws in full detail and with vectors only
        self.extents = OWN_EXTENTS  # an animation replaces these with the extents of all its frames

    @abstractmethod
    def place(self, cell: Bbox) -> None:
        """Lays the view out in `cell`, in fractions of the figure, after every resize."""

    @abstractmethod
    def recipe(self) -> Recipe[Picture]:
        """Returns the function that works out the picture at the view's present size."""

    @abstractmethod
    def show(self, solved: SolvedStudy, picture: Picture) -> None: ...

    def follow(self, study: Study) -> bool:
        """Shows what cannot wait for the solver: a dragged point, a pan, a turn of the camera.

        In the window it is called after every `show` and every edit, with the newest study.
        Returns whether anything changed.
        """
        return False

    @abstractmethod
    def highlight(self, selection: Indices) -> None:
        """Marks the selected points, leaving out any that the solved study does not have yet."""

    @abstractmethod
    def backdrop(self) -> Hashable:
        """Returns a value that changes whenever the backdrop does."""

    @abstractmethod
    def underlay(self) -> Underlay:
        """Returns the layer between the backdrop and the live artists."""

    @abstractmethod
    def live_artists(self) -> Iterable[PenArtist]:
        """Returns the artists that are drawn for every frame, in drawing order."""

    @abstractmethod
    def pixel_positions(self) -> Floats:
        """Returns each point's place in the figure's pixels, for picking, or NaN if not shown."""

    def legend_keys(self) -> list[Key]:
        """Returns the legend keys for what is drawn now, even if the view has no legend."""
        return []

    @abstractmethod
    def title(self) -> str: ...

    @abstractmethod
    def caption(self) -> str:
        """Returns the plain text that the window or the export writes below the picture."""

    def draw(self, solved: SolvedStudy, progress: Progress = unwatched) -> None:
        """Works out the picture and shows it, on this thread."""
        self.show(solved, self.recipe()(solved, progress))
