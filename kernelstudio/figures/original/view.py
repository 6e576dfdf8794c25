"""The original view: the points as they were placed, with the model's regions and lines."""

from collections.abc import Hashable

import numpy as np
from matplotlib.figure import Figure

from kernelstudio.figures.contours.decision_grid import DRAFT, FULL, PRINT
from kernelstudio.figures.drawing.chart import Backdrop, Chart
from kernelstudio.figures.drawing.legend import (
    LEGEND_SHARE,
    ROW_HEIGHT,
    Key,
    LegendEntry,
    in_rows,
    keys_drawn,
)
from kernelstudio.figures.drawing.markers import BOLD_RINGS_UP_TO, markers
from kernelstudio.figures.drawing.numbering import Label, Room, draw_labels, numbered, placed
from kernelstudio.figures.drawing.pen import Box, Ink, Pen, text_width
from kernelstudio.figures.drawing.ticks import multiples, round_step
from kernelstudio.figures.original import caption
from kernelstudio.figures.original.axis_titles import axis_titles
from kernelstudio.figures.original.new_points import NewPoints, new_points
from kernelstudio.figures.original.notes import PlacedNote, paint_notes, placed_notes
from kernelstudio.figures.original.overlay import Overlay, overlay_of
from kernelstudio.figures.original.painter import PicturePainter
from kernelstudio.figures.original.picture import OriginalPicture, Sampler, Stems
from kernelstudio.figures.original.points import looks_of
from kernelstudio.figures.original.slack import slack_of
from kernelstudio.figures.original.tasks import picture_of
from kernelstudio.figures.theme import CROWD, NUMBERED_UP_TO, Style
from kernelstudio.figures.view import Recipe
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.arrays import EPSILON, Floats, Indices, Mask
from kernelstudio.learning.progress import Progress
from kernelstudio.notation import margin_factor
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Limits, Study

# The least length that a typographic point may cover, so that dividing by it never overflows.
SMALLEST_UNIT = 1e-200
# The least distance between grid lines, in typographic points.
GRID_SPACING = 12.0


def filling(limits: Limits, box: Box, *, is_equal: bool = True) -> Limits:
    """Widens `limits` about their centre to fill `box`, at one scale if `is_equal`."""
    left, right, bottom, top = limits
    x1, x2 = (left + right) / 2, (bottom + top) / 2
    across = max((right - left) / box.width, SMALLEST_UNIT, 4 * EPSILON * abs(x1))
    up = max((top - bottom) / box.height, SMALLEST_UNIT, 4 * EPSILON * abs(x2))
    if is_equal:
        across = up = max(across, up)
    across, up = across * box.width / 2, up * box.height / 2
    return Limits(x1 - across, x1 + across, x2 - up, x2 + up)


def window_of(study: Study, box: Box) -> Limits:
    window = filling(study.limits, box, is_equal=study.has_equal_scales)
    return window._replace(bottom=-1.0, top=1.0) if study.slice.is_line else window


def _units(window: Limits, box: Box) -> Floats:
    return np.array(
        [(window.right - window.left) / box.width, (window.top - window.bottom) / box.height]
    )


class OriginalView(Chart[OriginalPicture]):
    """The view of the original space.

    The points and limits follow the newest study at once. The rest of the picture stays where it is
    in the plane until the next answer arrives.
    """

    is_one_of_many = False

    def __init__(
        self, figure: Figure, style: Style, *, legend: bool = True, for_print: bool = False
    ) -> None:
        super().__init__(figure, style, legend=legend, for_print=for_print)
        self.has_grid = False
        self.hint = ""  # how to use the canvas; it is the caption if there is no warning
        self.study = Study()
        self._solved, self._picture = SolvedStudy(self.study), OriginalPicture()
        self._restyle()
        self._painter = PicturePainter(style, self.to_places)
        self._usual_keys = self._painter.fullest(self.study, self._looks.keys())
        self._slack: Stems | None = None
        self._new = NewPoints()
        self._arranged_for: object = None
        self._highlighted: OriginalPicture | None = None
        # What the last overlay was made from, and that overlay.
        self._overlay: tuple[object, Overlay | None] = None, None

    @property
    def units(self) -> Floats:
        """The length in the plane that one typographic point covers, across and up."""
        return _units(self.window, self.box)

    @property
    def grid_steps(self) -> Floats:
        return np.array([round_step(GRID_SPACING * unit, (1, 5)) for unit in self.units.tolist()])

    def to_plane(self, places: Floats) -> Floats:
        corner = np.array([self.window.left, self.window.bottom])
        points: Floats = corner + (places - np.array([self.box.left, self.box.bottom])) * self.units
        return points

    def title(self) -> str:
        return tr("Original space")

    def caption(self) -> str:
        solved, picture = self._solved, self._picture
        text = caption.caption(solved, picture, self.window, self.hint, self.for_print)
        return sentences(*caption.on_the_layers(solved, picture, self.overlay()), text)

    @property
    def smallest_label(self) -> float:
        """The smallest font size for the overlay's labels.

        A printed figure cannot be zoomed, so its labels may shrink as far as its medium allows.
        """
        em = self.style.font_size
        return self.style.allowed(0.85 * em) if self.for_print else em

    def overlay(self) -> Overlay | None:
        """Returns the overlay, and lays it out again only if something has moved."""
        inputs = self._picture, id(self._slack), self._looks, self.box, self.window, margin_factor()
        if self._picture.geometry and inputs != self._overlay[0]:
            places = self.places()
            solved = self._solved_places(places)
            laid_out = overlay_of(
                self._picture, self._slack, self, places, solved, self.smallest_label
            )
            self._overlay = inputs, laid_out
        return self._overlay[1] if self._picture.geometry else None

    def legend_keys(self) -> list[Key]:
        return keys_drawn(self._entries(), Box(*self.window))

    def recipe(self) -> Recipe[OriginalPicture]:
        # The legend's height is not known until `show`, so the picture must fill any box.
        rows = self._legend_height(self._usual_keys) if self.has_legend else 0
        style = self.style
        tall = self.box_under(0 if self.for_print else min(rows, 1))
        plain, shortest = self.box_under(rows + 2), self.box_under(self._most_legend_rows())
        at_rest = PRINT if self.for_print else FULL

        def work(solved: SolvedStudy, progress: Progress) -> OriginalPicture:
            study, trained = solved.study, solved.trained
            if trained is None:
                return OriginalPicture()
            _ = solved.new_decision  # cache it on this thread, so that `show` is quick
            short = plain if len(study.dataset.class_names) <= 2 else shortest
            most, least = window_of(study, tall), window_of(study, short)
            window = least._replace(
                bottom=min(most.bottom, least.bottom), top=max(most.top, least.top)
            )
            detail = DRAFT if solved.is_rough and at_rest is FULL else at_rest
            units, marker_size = _units(most, tall), style.point_size(len(study.dataset))
            is_sketch = self.is_one_of_many and detail is DRAFT
            return picture_of(
                Sampler(
                    study,
                    trained,
                    window,
                    units,
                    marker_size,
                    detail,
                    progress,
                    is_sketch,
                    self.extents,
                )
            )

        return work

    def show(self, solved: SolvedStudy, picture: OriginalPicture) -> None:
        self._solved, self._picture, self._highlighted = solved, picture, None
        alone = solved.study.view.pair if picture.only_rows is not None else None
        self._new = new_points(solved, self.style, alone)
        self.study, self.is_draft = solved.study, solved.is_draft
        self.highlight(self.selection)

    def highlight(self, selection: Indices) -> None:
        """Marks the selected points. If there are too many slack lines, only theirs are drawn."""
        if self._highlighted is self._picture and selection is self.selection:
            return
        super().highlight(selection)
        self._highlighted = self._picture
        self._slack = self._picture.slack
        if not self._slack and len(selection) and self._solved.study.shows("slack"):
            self._slack = slack_of(self._picture, selection)
        self.arrange()

    def follow(self, study: Study) -> bool:
        before, self.study = self.study, study
        is_newly_hidden = study.view.hides_answer and not self._solved.study.view.hides_answer
        if is_newly_hidden or not study.slice.has_axes_of(self._solved.study.slice):
            self._solved, self._picture, self._slack = SolvedStudy(study), OriginalPicture(), None
            self._new = NewPoints()
        has_changed = (
            is_newly_hidden
            or study.dataset is not before.dataset
            or study.annotations != before.annotations
            or study.slice is not before.slice
            or (study.limits, study.has_equal_scales) != (before.limits, before.has_equal_scales)
        )
        if has_changed:
            self.arrange()
        return has_changed

    def arrange(self) -> None:
        study = self.study
        if self._styled.dataset is not study.dataset or self._styled.slice is not study.slice:
            self._restyle()
        entries = self._entries() if self.has_legend else []
        # On screen there is room for the fullest legend, so the box stays put as the model changes.
        is_exact = self.for_print or not self.has_legend
        fullest = (
            keys_drawn(entries)
            if is_exact
            else self._painter.fullest(study, [*self._looks.keys(), *keys_drawn(self._new.entries)])
        )
        rows = self._legend_height(fullest)
        box = self.box_under(rows)
        window = window_of(study, box)
        keys = keys_drawn(entries, Box(*window))
        inputs = (
            self.size,
            self.cell.bounds,
            box,
            window,
            study.slice if study.slice.is_mixed else study.slice.names,
            study.slice.types,
            keys,
        )
        if inputs == self._arranged_for:
            return
        self._arranged_for = inputs
        shorter = min(box.width, box.height)
        across, up = (
            self.tick_step(shorter * unit, shorter, 4.5) for unit in _units(window, box).tolist()
        )
        x_type, y_type = study.slice.types
        frame = Backdrop(
            *axis_titles(study.slice, box, self.style.font_size),
            self.level_ticks(window.left, window.right, box, across, x_type),
            ()
            if study.slice.is_line
            else self.side_ticks(window.bottom, window.top, box, up, y_type),
            in_rows(keys, self.small_type, box.width)[:rows],
        )
        self.set_frame(box, window, frame)

    def places(self) -> Floats:
        return self.to_places(self._shown_places())

    def new_pixel_positions(self) -> Floats:
        """Returns where each row to predict is, in the figure's pixels."""
        return self._pixels_in_box(self.to_places(self._new.places))

    def underlay_key(self) -> Hashable:
        return self._picture.ground

    def paint_underlay(self, pen: Pen) -> None:
        self._painter.ground(pen, self._picture)

    def paint(self, pen: Pen) -> None:
        style, picture, painter, looks = self.style, self._picture, self._painter, self._looks
        places, marks = self.places(), picture.marks
        solved, count = self._solved_places(places), len(places)
        painter.areas(pen, picture)
        self._paint_rules(pen)
        # Reduced hulls lie among the points, which would hide them, so they are drawn later.
        are_reduced = (
            picture.geometry and picture.geometry.hulls and picture.geometry.hulls.is_reduced
        )
        if not are_reduced:
            painter.hulls(pen, picture)
        painter.stems(pen, picture, self._slack, solved)
        rings = max(len(marks.on_margin) + len(marks.inside), self.extents.most_rings)
        is_crowded = count > CROWD or rings > BOLD_RINGS_UP_TO
        if not is_crowded:
            painter.lines(pen, picture, is_crowded=False)
        if count <= NUMBERED_UP_TO:  # with more points, the boundary is drawn over them
            painter.boundary(pen, picture, has_casing=False)
        # Rings are thin if no margin line is drawn, or if a bold ring would hide a faded point.
        shows_votes = len(picture.borders.vertices) > 0 and not picture.machine
        is_fine = count > NUMBERED_UP_TO and (
            shows_votes or not self.study.slice.shows_all_features
        )
        on_margin, inside = solved[marks.on_margin], solved[marks.inside]
        wrong, cross = solved[marks.mistakes], markers(style, count).mistake
        with self.ringed(pen, on_margin, inside, count, is_fine=is_fine or is_crowded):
            if len(wrong) > CROWD:  # so many crosses would hide the classes, so they go beneath
                pen.marks(wrong, cross._replace(size=1.25 * cross.size), is_crowd=True)
            self.paint_points(pen, places, looks)
        are_lost = len(wrong) <= BOLD_RINGS_UP_TO and count > CROWD
        if len(wrong) <= CROWD and not are_lost:
            if self.for_print:  # a pale outline separates a cross from the point and ring beneath
                pen.marks(
                    wrong,
                    cross._replace(
                        size=1.1 * cross.size, edge=style.paper, edge_width=1.8 * cross.edge_width
                    ),
                )
            pen.marks(wrong, cross, is_crowd=True)
        if is_crowded:
            painter.lines(pen, picture, is_crowded=True)
        if count > NUMBERED_UP_TO:
            painter.boundary(pen, picture, has_casing=is_crowded and not self._solved.is_rough)
        if are_reduced:
            painter.hulls(pen, picture)
        if are_lost:  # a few crosses among many points go on top, larger and outlined
            casing, bold = markers(style, count).bold_mistake
            pen.marks(wrong, casing)
            for row in marks.mistakes.tolist() if len(solved) == count else ():
                pen.marks(places[[row]], looks.markers[looks.groups[row]])
            pen.marks(wrong, bold)
        for some, marker in self._new.groups:
            pen.marks(self.to_places(some), marker, is_crowd=True)
        pen.marks(solved[marks.blamed], markers(style, len(solved)).blame, is_crowd=True)
        looks.paint_spotlights(pen, places, self.selection)
        written, lines = self._paint_common_point(pen, solved), []
        if overlay := self.overlay():
            overlay.paint(pen)
            written, lines = overlay.written, [overlay.taken]
        if 0 < count <= NUMBERED_UP_TO and self._solved.study.shows("numbers"):
            labels = numbered(places, self._is_ringed(count), self.box, style.point_size(count))
            room = Room(
                self.box, written, np.vstack([painter.line_places(picture), *lines]), bool(overlay)
            )
            draw_labels(pen, labels, room, self.small_type, style.ink)
        if not count:
            self.paint_message(pen, self._invitation())
        self._paint_footnote(pen, caption.withheld_note(self._solved.study, picture))
        paint_notes(pen, self.notes(self.study), style, count)

    def notes(self, study: Study) -> list[PlacedNote]:
        return placed_notes(study, self.to_places, self.box, self.style)

    def _restyle(self) -> None:
        self._styled, self._looks = self.study, looks_of(self.study, self.style)
        self._point_entries = self._looks.entries(self.study.places)

    def _shown_places(self) -> Floats:
        """Returns the points' places in the plane, or NaN if a picture of one pair hides them."""
        places, rows = self._styled.places, self._picture.only_rows
        if rows is None:
            return places
        return np.where(np.isin(np.arange(len(places)), rows)[:, None], places, np.nan)

    def _paint_footnote(self, pen: Pen, text: str) -> None:
        """Writes the text in the lower left corner, where there are seldom any points."""
        if text:
            box, style = self.box, self.style
            size = self.small_type * min(1, 0.9 * box.width / text_width(text, self.small_type))
            right, top = box.left + text_width(text, size) + size, box.bottom + 1.7 * size
            pen.fill(Box(box.left, right, box.bottom, top).corners, (style.paper, 0.85))
            pen.text(
                box.left + size / 2, box.bottom + 0.85 * size, text, size, style.muted, align=0
            )

    def _is_ringed(self, count: int) -> Mask:
        marks = self._picture.marks
        ringed = marks.blamed if len(marks.blamed) else np.append(marks.on_margin, marks.inside)
        return np.isin(np.arange(count), ringed)

    def _solved_places(self, places: Floats) -> Floats:
        """Returns where the solved points are now, so a ring moves or vanishes with its point."""
        then, now = self._solved.study.dataset.points, self.study.dataset.points
        if len(then) == len(now) or np.array_equal(then, now[: len(then)], equal_nan=True):
            return places[: len(then)]
        remains = np.isin(then[:, 0], now[:, 0]) & np.isin(then[:, -1], now[:, -1])
        return np.where(remains[:, None], self.to_places(self._solved.study.places), np.nan)

    def _paint_rules(self, pen: Pen) -> None:
        """Draws the grid that points snap to, and the number line."""
        (left, right, bottom, top), is_line = self.window, self.study.slice.is_line
        if self.has_grid:
            across, up = self.grid_steps.tolist()
            upright = [[(x1, bottom), (x1, top)] for x1 in multiples(left, right, across)]
            level = [[(left, x2), (right, x2)] for x2 in multiples(bottom, top, up) if not is_line]
            ends = self.to_places(np.reshape(upright + level, (-1, 2)))
            pen.segments(ends, Ink((self.style.muted, 0.2), 0.75, is_crisp=True))
        if is_line and len(self.study.dataset):
            ends = self.to_places(np.array([(left, 0), (right, 0)]))
            pen.segments(ends, Ink(self.style.muted, 0.75, is_crisp=True))

    def _paint_common_point(self, pen: Pen, solved: Floats) -> list[Box]:
        """Marks the point in both convex hulls, and returns the boxes that its label covers."""
        if (overlap := self._picture.overlap) is None:
            return []
        place = self.to_places(overlap.common[None])
        pen.marks(place, self._painter.common)
        text = caption.coordinates(overlap.common, self.window, self.study.slice)
        size = self.style.font_size
        labels = [Label(x, y, 1.6 * size, text) for x, y in place[self.box.holds(place)].tolist()]
        written = [each.box for each in placed(labels, Room(self.box, lines=solved), size)]
        for box in written:
            pen.fill(box.grown(0.2 * size).corners, (self.style.paper, 0.85))
            pen.text(*box.centre, text, size, self.style.ink, align=0.5)
        return written

    def _invitation(self) -> list[str]:
        if self.for_print:
            return [tr("There are no points.")]
        lines = [tr("Click to place a point."), tr("Or use the arrow keys and Enter.")]
        if caption.has_two_sides(self.study):
            lines.insert(1, tr("Right-click to place a point of the other class."))
        return lines

    def _entries(self) -> list[LegendEntry]:
        entries, of_points = [], self._point_entries
        if self._picture.only_rows is not None:
            of_points = self._looks.entries(self._shown_places())
        for entry in of_points:
            entries += [entry, *self._painter.tint_entry(entry.key, self._picture)]
        entries += self._new.entries
        return entries + self._painter.entries(self._solved.study, self._picture, self._slack)

    def _most_legend_rows(self) -> int:
        most = int(LEGEND_SHARE * self.size[1] / (ROW_HEIGHT * self.small_type))
        return most if self.has_legend else 0

    def _legend_height(self, keys: list[Key]) -> int:
        rows = in_rows(keys, self.small_type, self.box_under(0).width)
        return min(len(rows), self._most_legend_rows())
