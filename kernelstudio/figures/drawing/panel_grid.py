"""Lays panels out in rows and columns, on screen or on a page.

Of panels that share their axes, only those at the edge have labels.
"""

import math
from typing import NamedTuple

from kernelstudio.display import Variation
from kernelstudio.figures.drawing.pen import Box

# What an axis's numbers and name take, at the left and below, in units of the type size.
AXIS_WIDTH, AXIS_HEIGHT = 3.9, 2.8


class Grid(NamedTuple):
    panels: int
    columns: int = 0  # 0 leaves it to the shape of the room
    gaps: frozenset[int] = frozenset()  # places that stay empty, counted in reading order

    @classmethod
    def of(cls, vary: tuple[Variation, ...]) -> "Grid | None":
        counts = [max(1, len(each.values)) for each in vary]
        if len(counts) > 1 and min(counts) > 1:
            return cls(math.prod(counts), counts[-1])
        return cls(math.prod(counts)) if counts else None

    @property
    def rows(self) -> int:
        return math.ceil(self.panels / self.columns)

    def fitted(self, width: float, height: float) -> "Grid":
        return self.choices(width, height)[0]

    def choices(self, width: float, height: float) -> list["Grid"]:
        """Returns the possible grids, starting with those that have large panels and few gaps."""

        def merit(grid: Grid) -> float:
            across, up = width / grid.columns, height / grid.rows
            filled = self.panels / (grid.columns * grid.rows)
            return min(across, 1.3 * up) * filled

        grids = (Grid(self.panels, columns) for columns in range(self.panels, 0, -1))
        return [self] if self.columns else sorted(grids, key=merit, reverse=True)

    @property
    def places(self) -> list[int]:
        return [place for place in range(self.panels) if place not in self.gaps]

    def is_leftmost(self, index: int) -> bool:
        place = self.places[index]
        return place % self.columns == 0 or place - 1 in self.gaps

    def is_lowest(self, index: int) -> bool:
        return self.places[index] + self.columns not in self.places

    def cells(self, room: Box) -> list[Box]:
        """Divides `room` into equal cells, in reading order."""
        across, up = room.width / self.columns, room.height / self.rows
        places = (divmod(place, self.columns) for place in self.places)
        return [
            Box(
                room.left + column * across,
                room.left + (column + 1) * across,
                room.top - (row + 1) * up,
                room.top - row * up,
            )
            for row, column in places
        ]
