"""The gestures of the mouse, from press to release. A gesture that edits is one undo step."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from kernelstudio.figures.drawing.pen import Box
from kernelstudio.figures.drawing.ticks import nearest_multiple, round_step
from kernelstudio.figures.original.view import OriginalView
from kernelstudio.gui.canvases.point_edits import (
    PointKind,
    add_points,
    move_name,
    moved,
    why_not_move,
)
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import COORDINATE_LIMIT, Dataset
from kernelstudio.study import Limits

# Lengths are in typographic points, as are the places that gestures are given.
BRUSH_RADIUS, ERASER_RADIUS = 18.0, 10.0
# The brush leaves a point for every so much of its path.
BRUSH_SPACING = 7.0
# The mouse may move this far during a click, and it still counts as a click.
TREMOR = 2.5
# Past this many points, a rubber band selects only on release, as every panel must follow it.
LIVE_BAND_UP_TO = 3000


def rounded(point: Floats, steps: Floats) -> Floats:
    return np.array(list(map(nearest_multiple, point.tolist(), steps.tolist())))


def placed(view: OriginalView, point: Floats) -> Floats:
    """Rounds `point` to the grid if that is on, or else to the precision of the mouse."""
    finest = np.array([round_step(unit / 20, (1,)) for unit in view.units.tolist()])
    point = rounded(point, view.grid_steps if view.has_grid else finest)
    return point * (1, 0) + 0.0 if view.study.slice.is_line else point


def look_at(bench: Workbench, centre: Floats, view: OriginalView, units: Floats) -> None:
    """Centres the view on `centre`, with `units` of the plane to each typographic point."""
    x1, x2 = np.clip(centre, -COORDINATE_LIMIT, COORDINATE_LIMIT).tolist()
    across, up = (units * (view.box.width, view.box.height) / 2).tolist()
    study = bench.study
    options = replace(study.view, limits=Limits(x1 - across, x1 + across, x2 - up, x2 + up))
    # The new limits have the box's shape, which says nothing of the units.
    if replace(study, view=options).has_equal_scales != study.has_equal_scales:
        options = replace(options, equal_scales=study.has_equal_scales)
    bench.set_view(options)


class Gesture(ABC):
    def __init__(self, bench: Workbench, start: Floats) -> None:
        self.bench, self.start, self.place = bench, start, start
        self.has_moved = False
        self._selection_before = bench.selection

    def move(self, place: Floats) -> None:
        self.has_moved = self.has_moved or math.dist(place, self.start) > TREMOR
        if self.has_moved:
            self.follow(place)
            self.place = place

    @abstractmethod
    def follow(self, place: Floats) -> None: ...

    @property
    def is_overtaken(self) -> bool:
        """Whether something else, such as an undo, has changed what the gesture was working on."""
        return False

    def finish(self) -> None:
        self.bench.end_gesture()

    def cancel(self) -> None:
        self.bench.cancel_gesture()
        self.bench.select(self._selection_before)


class Band(Gesture):
    """Selects the points inside a rectangle. `extends` keeps the earlier selection too."""

    def __init__(self, bench: Workbench, start: Floats, places: Floats, *, extends: bool) -> None:
        super().__init__(bench, start)
        self._places = places
        self._kept = bench.selection if extends else bench.selection[:0]
        self._dataset = bench.study.dataset

    @property
    def box(self) -> Box:
        across, up = np.sort([self.start, self.place], axis=0).T.tolist()
        return Box(*across, *up)

    @property
    def is_overtaken(self) -> bool:
        return self.bench.study.dataset is not self._dataset

    def follow(self, place: Floats) -> None:
        self.place = place
        if len(self._places) <= LIVE_BAND_UP_TO:
            self.finish()

    def finish(self) -> None:
        self.bench.select(np.append(self._kept, self.box.holds(self._places).nonzero()))


class _InThePlane(Gesture):
    def __init__(self, bench: Workbench, view: OriginalView, start: Floats, name: str) -> None:
        super().__init__(bench, start)
        self.view, self.name = view, name
        bench.begin_gesture(name)
        self.dataset = bench.study.dataset  # as this gesture last left it

    @property
    def is_overtaken(self) -> bool:
        return not self.bench.in_gesture or self.bench.study.dataset is not self.dataset

    def commit(self, edited: Callable[[], Dataset]) -> None:
        self.bench.edit(self.name, lambda study: study.with_dataset(edited()))
        self.dataset = self.bench.study.dataset

    def add(self, points: Floats, kind: PointKind) -> bool:
        has_room = add_points(self.bench, self.name, points, kind)
        self.dataset = self.bench.study.dataset
        return has_room


class Drag(_InThePlane):
    """Moves a point, or the whole selection if the point is in it."""

    def __init__(self, bench: Workbench, view: OriginalView, start: Floats, index: int) -> None:
        self._indices = bench.selection if index in bench.selection else np.array([index])
        super().__init__(bench, view, start, move_name(len(self._indices)))
        self._anchor, self._before = index, bench.study
        self._grip = view.to_places(bench.study.places[index]) - start
        bench.select(self._indices)

    def follow(self, place: Floats) -> None:
        if reason := why_not_move(self._before):
            self.bench.noticed.emit(reason)
            return
        target = _in_sight(self.view, place + self._grip)
        self.commit(partial(moved, self._before, self._indices, self._anchor, target))

    def finish(self) -> None:
        super().finish()
        if not self.has_moved:
            self.bench.select([self._anchor])


class Place(_InThePlane):
    """Adds a point, which follows the mouse until the button is released."""

    def __init__(
        self, bench: Workbench, view: OriginalView, start: Floats, kind: PointKind
    ) -> None:
        super().__init__(bench, view, start, tr("Add point"))
        bench.select([])
        self._is_added = self.add(_in_sight(view, start)[None], kind)

    def follow(self, place: Floats) -> None:
        if self._is_added:
            target = _in_sight(self.view, place)
            self.commit(partial(moved, self.bench.study, np.array([-1]), -1, target))


class Brush(_InThePlane):
    def __init__(
        self, bench: Workbench, view: OriginalView, start: Floats, kind: PointKind
    ) -> None:
        super().__init__(bench, view, start, tr("Spray points"))
        self._kind, self._random = kind, np.random.default_rng()
        self._owed, self._has_room = 0.0, True
        self.spray(start[None])

    def follow(self, place: Floats) -> None:
        count, self._owed = divmod(self._owed + math.dist(place, self.place), BRUSH_SPACING)
        self.spray(np.linspace(place, self.place, int(count), endpoint=False))

    def spray(self, centres: Floats) -> None:
        """Adds a point at a random place under the brush, for each of `centres`."""
        share, turn = self._random.random((2, len(centres)))
        offsets = BRUSH_RADIUS * np.sqrt(share) * np.exp(2j * np.pi * turn)
        places = centres + np.column_stack([offsets.real, offsets.imag])
        places = places[self.view.box.holds(centres)]
        points = np.reshape([_in_sight(self.view, place) for place in places], (-1, 2))
        if self.view.has_grid:
            # A node takes one point of a class, however long the brush stays over it.
            own, classes = self.bench.study.places, self.dataset.classes
            own = own if classes is None else own[classes == self._kind.class_index]
            free = [point for point in np.unique(points, axis=0) if (own != point).any(1).all()]
            points = np.reshape(free, (-1, 2))
        if self._has_room and len(points):
            self._has_room = self.add(points, self._kind)


class Erase(_InThePlane):
    def __init__(self, bench: Workbench, view: OriginalView, start: Floats) -> None:
        super().__init__(bench, view, start, tr("Erase points"))
        self.follow(start)

    def follow(self, place: Floats) -> None:
        """Erases along the whole stroke, as a quick mouse moves far between two events."""
        places, stroke = self.view.places(), place - self.place
        offsets = places - self.place
        along = np.clip(offsets @ stroke / (stroke @ stroke or 1.0), 0, 1)
        touched = np.hypot(*(offsets - along[:, None] * stroke).T) <= ERASER_RADIUS
        touched &= self.view.box.holds(places)
        if touched.any():
            self.commit(partial(self.dataset.removed, touched.nonzero()[0]))


class Pan(_InThePlane):
    def __init__(self, bench: Workbench, view: OriginalView, start: Floats) -> None:
        super().__init__(bench, view, start, tr("Pan"))
        self._held = view.to_plane(start)

    def follow(self, place: Floats) -> None:
        view = self.view
        look_at(self.bench, self._held + (view.box.centre - place) * view.units, view, view.units)


def _in_sight(view: OriginalView, place: Floats) -> Floats:
    """Returns the point for a place, kept inside the box so that it stays visible."""
    inner = view.box.grown(-0.5)
    low, high = (inner.left, inner.bottom), (inner.right, inner.top)
    point = placed(view, view.to_plane(np.clip(place, low, high)))
    if view.has_grid:
        beyond = view.to_places(point) - np.clip(view.to_places(point), low, high)
        point = placed(view, point - view.grid_steps * np.sign(np.trunc(2 * beyond)))
    return np.clip(point, -COORDINATE_LIMIT, COORDINATE_LIMIT)
