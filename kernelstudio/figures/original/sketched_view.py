"""The original view while a tool draws on it: the study's points, with a sketch and no answer."""

import numpy as np
from matplotlib.figure import Figure

from kernelstudio.figures.drawing.legend import LegendEntry
from kernelstudio.figures.drawing.pen import Pen
from kernelstudio.figures.drawing.point_looks import PointLooks
from kernelstudio.figures.original.caption import has_two_sides, on_the_plane, on_the_points
from kernelstudio.figures.original.picture import OriginalPicture
from kernelstudio.figures.original.sketch import PlotArea, Sketch
from kernelstudio.figures.original.sketch_painter import SketchPainter
from kernelstudio.figures.original.view import OriginalView
from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Recipe
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.arrays import Floats, Mask
from kernelstudio.learning.data.scaling import Scaler
from kernelstudio.solved_study import SolvedStudy


def area_of(view: OriginalView, scaler: Scaler | None) -> PlotArea:
    """Returns the area that a sketch must cover, standardised if there is a `scaler`."""
    area = PlotArea(view.window, (view.box.width, view.box.height))
    return area.standardised(scaler) if scaler else area


class SketchedView(OriginalView):
    def __init__(self, figure: Figure, style: Style, tools_hint: str = "", **options: bool) -> None:
        self.sketch: Sketch | None = None
        self._sketcher: SketchPainter | None = None
        self._tools_hint = tools_hint
        super().__init__(figure, style, **options)

    def put(self, sketch: Sketch | None, style: Style) -> None:
        """Shows a sketch. `style` gives its two sides the colours of the classes in focus."""
        self.sketch, self._sketcher = sketch, None
        if sketch:
            self._sketcher = SketchPainter(
                sketch, style, lambda points: self.to_places(sketch.area.in_users_units(points))
            )
        self.arrange()

    def recipe(self) -> Recipe[OriginalPicture]:
        return lambda solved, progress: OriginalPicture()

    def show(self, solved: SolvedStudy, picture: OriginalPicture) -> None:
        super().show(SolvedStudy(solved.study), picture)

    def caption(self) -> str:
        study, sketch = self.study, self.sketch
        if not len(study.dataset):
            return ""
        notes = [sketch.note if sketch else "", *on_the_points(study, self.window)]
        if sketch and sketch.area.is_standardised:
            notes.append(tr("The tool's numbers are in standardised units."))
        hint = self._tools_hint or ("" if any(notes) or not has_two_sides(study) else self.hint)
        return sentences(hint, *notes, on_the_plane(study))

    def paint(self, pen: Pen) -> None:
        if self._sketcher:
            self._sketcher.paint_areas(pen)
        super().paint(pen)

    def paint_points(self, pen: Pen, places: Floats, looks: PointLooks) -> None:
        if not (self.sketch and self._sketcher):
            super().paint_points(pen, places, looks)
            return
        # Points fade if they belong to other binary classifiers, or the sketch does not feature
        # them.
        rows, featured = self.sketch.rows, self.sketch.featured
        is_featured = np.ones(len(places), np.bool_)
        if rows is not None:
            is_featured = np.isin(
                np.arange(len(places)), rows if featured is None else rows[featured]
            )
        self._sketcher.paint_with_points(pen, places, looks, is_featured, self.selection)

    def _is_ringed(self, count: int) -> Mask:
        """Treats every point as ringed, so that numbers stay still as rings come and go."""
        return np.ones(count, np.bool_)

    def _entries(self) -> list[LegendEntry]:
        left, right, bottom, top = self.study.limits
        middle = np.array([[left + right, bottom + top]]) / 2  # which is always in sight
        keys = self._sketcher.keys() if self._sketcher else []
        return [*self._point_entries, *(LegendEntry(key, middle) for key in keys)]
