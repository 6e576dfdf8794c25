"""The original space: the points as they were placed, and what the solution makes of the plane."""

import numpy as np
from matplotlib.figure import Figure

from kernelstudio.figures.contours.decision_grid import DRAFT, FULL, PRINT
from kernelstudio.figures.drawing.chart import Backdrop, Chart
from kernelstudio.figures.drawing.legend import (
    LEGEND_SHARE,
    ROW_HEIGHT,
    Entry,
    Key,
    class_entries,
    class_keys,
    in_rows,
    keys_drawn,
    sign_keys,
)
from kernelstudio.figures.drawing.markers import markers
from kernelstudio.figures.drawing.numbering import Label, Room, draw_labels, numbered, placed
from kernelstudio.figures.drawing.pen import Box, Ink, Marker, Pen
from kernelstudio.figures.drawing.ticks import multiples, round_step
from kernelstudio.figures.original import caption
from kernelstudio.figures.original.picture import (
    OriginalPicture,
    Overlap,
    Slack,
    picture_of,
    slack_of,
)
from kernelstudio.figures.theme import CROWD, MARGIN_DASHES, NUMBERED_UP_TO, Style
from kernelstudio.figures.view import Recipe
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import EPSILON, Floats, Indices, Mask
from kernelstudio.learning.models.fit import Case
from kernelstudio.learning.progress import Progress
from kernelstudio.scene import Scene
from kernelstudio.study import Limits, Study

# The least length that a typographic point may cover, so that dividing by it never overflows.
SMALLEST_UNIT = 1e-200
# The least distance between grid lines, in typographic points.
GRID_SPACING = 12.0


def filling(limits: Limits, box: Box) -> Limits:
    """`limits`, widened about their centre until they fill `box` at one scale for both axes."""
    left, right, bottom, top = limits
    x1, x2 = (left + right) / 2, (bottom + top) / 2
    resolved = max(SMALLEST_UNIT, 4 * EPSILON * max(abs(x1), abs(x2)))
    unit = max((right - left) / box.width, (top - bottom) / box.height, resolved)
    across, up = unit * box.width / 2, unit * box.height / 2
    return Limits(x1 - across, x1 + across, x2 - up, x2 + up)


class OriginalView(Chart[OriginalPicture]):
    """The points and limits follow the newest study. The rest keeps its place in the plane."""

    def __init__(
        self, figure: Figure, style: Style, *, legend: bool = True, for_print: bool = False
    ) -> None:
        super().__init__(figure, style, legend=legend, for_print=for_print)
        self.has_grid = False
        self.hint = ""  # how to work the canvas; the caption, when there is nothing to warn of
        self._study = Study()
        self._scene, self._survey = Scene(self._study), OriginalPicture()
        self._slack: Slack | None = None
        self._arranged_for: object = None
        self._boundary = Ink(style.ink, style.line_width)
        self._margin = Ink(style.muted, 0.75 * style.line_width, MARGIN_DASHES)
        self._slack_ink = Ink((style.alert, 0.55), 0.6 * style.line_width)
        self._common = Marker("*", 3 * style.marker_size, style.alert, style.paper, 0.6)
        self._signs = signs = sign_keys(style)
        self._margin_key = Key(self._margin, tr("margin"))
        self._slack_key = Key(self._slack_ink, tr("slack"))
        self._svm_keys = [
            self._margin_key,
            signs.on_margin,
            signs.inside,
            self._slack_key,
            signs.mistake,
        ]

    @property
    def unit(self) -> float:
        """The length in the plane that one typographic point covers."""
        return (self.window.right - self.window.left) / self.box.width

    @property
    def grid_step(self) -> float:
        return round_step(GRID_SPACING * self.unit, (1, 5))

    def to_plane(self, places: Floats) -> Floats:
        corner = np.array([self.window.left, self.window.bottom])
        points: Floats = corner + (places - np.array([self.box.left, self.box.bottom])) * self.unit
        return points

    def title(self) -> str:
        return tr("Original space")

    def caption(self) -> str:
        return caption.caption(self._scene, self._survey, self.window, self.hint, self.for_print)

    def recipe(self) -> Recipe[OriginalPicture]:
        # Long class names take up to two more rows of legend, and are not known until `show`.
        rows, style = self._legend_height(self._fullest(("", ""))), self.style
        tall, short = self.box_under(0 if self.for_print else rows), self.box_under(rows + 2)
        at_rest = PRINT if self.for_print else FULL

        def work(scene: Scene, progress: Progress) -> OriginalPicture:
            most, least = filling(scene.study.limits, tall), filling(scene.study.limits, short)
            window = least._replace(
                bottom=min(most.bottom, least.bottom), top=max(most.top, least.top)
            )
            unit = (most.right - most.left) / tall.width
            detail = DRAFT if scene.is_rough and at_rest is FULL else at_rest
            marker_size = style.point_size(len(scene.study.dataset))
            return picture_of(scene.solution, window, unit, marker_size, detail, progress)

        return work

    def show(self, scene: Scene, picture: OriginalPicture) -> None:
        self._scene, self._survey = scene, picture
        self._study = scene.study
        self.highlight(self.selection)

    def highlight(self, selection: Indices) -> None:
        """Where too many points have slack to draw it all, those selected show theirs."""
        super().highlight(selection)
        self._slack, solution = self._survey.slack, self._scene.solution
        if solution and not self._slack and len(selection):
            chosen = selection[selection < len(solution.dataset)]
            found = self._survey
            self._slack = slack_of(
                solution, found.margins, found.terrain, found.ring_radius, chosen
            )
        self.arrange()

    def follow(self, study: Study) -> bool:
        before, self._study = self._study, study
        if has_changed := study.dataset is not before.dataset or study.limits != before.limits:
            self.arrange()
        return has_changed

    def arrange(self) -> None:
        dataset, limits, entries = self._study.dataset, self._study.limits, self._entries()
        # On screen there is room for the fullest legend, so the box stays put as the model changes.
        fullest = keys_drawn(entries) if self.for_print else self._fullest(dataset.class_names)
        rows = self._legend_height(fullest)
        box = self.box_under(rows)
        window = filling(limits, box)
        keys = keys_drawn(entries, Box(*window))
        inputs = self.size, self.cell.bounds, box, window, dataset.feature_names, keys
        if inputs == self._arranged_for:
            return
        self._arranged_for = inputs
        shorter = min(box.width, box.height)
        step = self.tick_step(shorter * (window.right - window.left) / box.width, shorter, 4.5)
        frame = Backdrop(
            dataset.feature_names[0],
            dataset.feature_names[1],
            self.level_ticks(window.left, window.right, box, step),
            self.side_ticks(window.bottom, window.top, box, step),
            in_rows(keys, self.small_type, box.width)[:rows],
        )
        self.set_frame(box, window, frame)

    def places(self) -> Floats:
        return self.to_places(self._study.dataset.points)

    def paint(self, pen: Pen) -> None:
        style, dataset, classifier = self.style, self._study.dataset, self._scene.classifier
        places, count = self.places(), len(dataset)
        solved = self._solved_places(places)
        self._paint_ground(pen)
        if self._survey.overlap:
            self._paint_hulls(pen, self._survey.overlap)
        if slack := self._slack:
            pen.segments(
                np.hstack([solved[slack.points], self.to_places(slack.feet)]), self._slack_ink
            )
        if count <= CROWD:
            self._paint_lines(pen)
        if classifier:
            self.paint_judged(pen, places, dataset.labels, count, classifier, solved)
        else:
            self.paint_points(pen, places, dataset.labels, count)
        if count > CROWD:
            self._paint_lines(pen)
        written = self._paint_witness(pen, solved)
        if 0 < count <= NUMBERED_UP_TO:
            labels = numbered(places, self._ringed(count), self.box, style.point_size(count))
            room = Room(self.box, written, self._line_places())
            draw_labels(pen, labels, room, self.small_type, style.ink)
        if not count:
            self.paint_message(pen, self._invitation())

    def _solved_places(self, places: Floats) -> Floats:
        """Where the scene's points are now: a ring goes with its point, or vanishes with it."""
        then, now = self._scene.study.dataset.points, self._study.dataset.points
        if len(then) == len(now) or np.array_equal(then, now[: len(then)]):
            return places[: len(then)]
        remains = np.isin(then[:, 0], now[:, 0]) & np.isin(then[:, 1], now[:, 1])
        return np.where(remains[:, None], self.to_places(then), np.nan)

    def _paint_ground(self, pen: Pen) -> None:
        for label, (vertices, codes) in self._survey.regions.items():
            pen.fill(self.to_places(vertices), self.style.region(label), codes)
        if self.has_grid:
            (left, right, bottom, top), step = self.window, self.grid_step
            upright = [[(x1, bottom), (x1, top)] for x1 in multiples(left, right, step)]
            level = [[(left, x2), (right, x2)] for x2 in multiples(bottom, top, step)]
            ends = self.to_places(np.reshape(upright + level, (-1, 2)))
            pen.segments(ends, Ink((self.style.muted, 0.2), 0.75, is_crisp=True))

    def _paint_lines(self, pen: Pen) -> None:
        is_crowded = len(self._study.dataset) > CROWD
        for label, (vertices, codes) in self._survey.margins.items():
            colour = self.style.ink if is_crowded else self.style.colour(label)
            pen.stroke(self.to_places(vertices), self._margin._replace(colour=colour), codes)
        vertices, codes = self._survey.boundary
        pen.stroke(self.to_places(vertices), self._boundary, codes)

    def _paint_hulls(self, pen: Pen, overlap: Overlap) -> None:
        for label, hull in overlap.hulls.items():
            corners, colour = self.to_places(hull), self.style.colour(label)
            if not self._survey.regions:
                pen.fill(corners, (colour, 0.14))
            pen.loop(corners, Ink(colour, self.style.line_width))

    def _paint_witness(self, pen: Pen, solved: Floats) -> list[Box]:
        """Marks the points to blame, and the point in both hulls. Returns where it wrote."""
        solution, overlap = self._scene.solution, self._survey.overlap
        if solution is None or solution.witness is None:
            return []
        blame = markers(self.style, len(solved)).blame
        pen.marks(solved[solution.witness > 0], blame, is_crowd=True)
        if overlap is None:
            return []
        place = self.to_places(overlap.common[None])
        pen.marks(place, self._common)
        text = caption.coordinates(overlap.common, self.window)
        size = self.style.font_size
        labels = [Label(x, y, 1.6 * size, text) for x, y in place[self.box.holds(place)].tolist()]
        written = [each.box for each in placed(labels, Room(self.box, lines=solved), size)]
        for box in written:
            pen.fill(box.grown(0.2 * size).corners, (self.style.paper, 0.85))
            pen.text(*box.centre, text, size, self.style.ink, align=0.5)
        return written

    def _ringed(self, count: int) -> Mask:
        solution, classifier = self._scene.solution, self._scene.classifier
        indices = classifier.support_vectors if classifier else np.empty(0, dtype=np.intp)
        if solution and solution.witness is not None:
            indices = np.flatnonzero(solution.witness)
        return np.isin(np.arange(count), indices)

    def _line_places(self) -> Floats:
        """Places all along the lines, for the numbers to keep off."""
        found = self._survey
        pieces = [curve.vertices for curve in (found.boundary, *found.margins.values())]
        for hull in found.overlap.hulls.values() if found.overlap else ():
            pieces.append(np.linspace(hull, np.roll(hull, 1, axis=0), 100).reshape(-1, 2))
        return self.to_places(np.vstack(pieces))

    def _invitation(self) -> list[str]:
        if self.for_print:
            return [tr("There are no points.")]
        return [
            tr("Click to place a point."),
            tr("Right-click to place one of the other class."),
            tr("Or use the arrow keys and Enter."),
        ]

    def _entries(self) -> list[Entry]:
        """What the picture has, in the plane's coordinates, the steadiest first."""
        solution, classifier, found = self._scene.solution, self._scene.classifier, self._survey
        dataset, solved = self._study.dataset, self._scene.study.dataset.points
        style, signs, entries = self.style, self._signs, []
        for entry in class_entries(dataset.points, dataset.labels, dataset.class_names, style):
            entries.append(entry)
            if (label := entry.key.series) in found.tinted:  # names the colour where no point does
                tint = Marker("s", style.font_size, style.region(label), style.colour(label), 0.5)
                entries.append(Entry(entry.key._replace(symbol=tint), found.tinted[label]))
        entries += [Entry(self._margin_key, each.vertices) for each in found.margins.values()]
        if classifier:
            for key, case in ((signs.on_margin, Case.ON_MARGIN), (signs.inside, Case.INSIDE)):
                entries.append(Entry(key, solved.compress(classifier.cases == case, axis=0)))
        if slack := self._slack:
            entries.append(Entry(self._slack_key, slack.visible))
        if solution and solution.witness is not None:
            entries.append(Entry(signs.blame, solved[solution.witness > 0]))
        if found.overlap:
            common = Key(self._common, tr("in both hulls"))
            entries.append(Entry(common, found.overlap.common[None]))
        if classifier:
            entries.append(Entry(signs.mistake, solved.take(classifier.mistakes, axis=0)))
        return entries

    def _fullest(self, names: tuple[str, ...]) -> list[Key]:
        return class_keys(names, self.style) + self._svm_keys

    def _legend_height(self, keys: list[Key]) -> int:
        most = int(LEGEND_SHARE * self.size[1] / (ROW_HEIGHT * self.small_type))
        rows = in_rows(keys, self.small_type, self.box_under(0).width)
        return min(len(rows), most) if self.has_legend else 0
