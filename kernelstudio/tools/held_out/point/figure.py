"""Draws each training point's contribution to one prediction, and the points as images."""

from typing import NamedTuple, Self

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from kernelstudio.figures.drawing.pen import POINTS_PER_INCH, elided
from kernelstudio.figures.theme import Style
from kernelstudio.i18n import tr, trn
from kernelstudio.learning.analysis.pulls import Pulls, pulls_on
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.training import TrainedModel
from kernelstudio.numerals import short, zeroed
from kernelstudio.tools.bumps.maths import term_symbol
from kernelstudio.tools.held_out.charts import Bar, Bars, BarsView
from kernelstudio.tools.held_out.point.maths import pixel_columns

MOST_BARS, MOST_IMAGES = 8, 5  # of support vectors


class Reasons(NamedTuple):
    trained: TrainedModel
    row: int
    pulls: Pulls
    pixels: Indices | None

    @classmethod
    def of(cls, trained: TrainedModel, row: int) -> Self:
        """Explains the prediction for a row. Raises InputError if the model has none for it."""
        dataset, task = trained.dataset, trained.settings.task
        classes = task.classes(dataset)
        own = None if classes is None else int(classes[row])
        pulls = pulls_on(trained, dataset.points[row], own)
        return cls(trained, row, pulls, pixel_columns(dataset, task))

    @property
    def others(self) -> Indices:
        """The other rows that contribute to the prediction, largest contribution first."""
        return np.asarray(self.pulls.rows[self.pulls.rows != self.row])

    def named(self, row: int) -> str:
        """Returns a row's name, with its class if the model learns classes."""
        dataset, classes = (
            self.trained.dataset,
            self.trained.settings.task.classes(self.trained.dataset),
        )
        name = dataset.row_name(row)
        return name if classes is None else f"{name} ({dataset.shown_class_names[classes[row]]})"

    def label(self, row: int, name: str) -> str:
        """Returns a row's `name` as a label. A bare number could be read as a count."""
        if row == self.row:
            return tr("this point")
        is_number = self.trained.dataset.row_name(row).isdigit()
        return tr("point {name}").format(name=name) if is_number else name


def pull_bars(reasons: Reasons) -> Bars:
    """Returns bars that add up to f, each in the colour of the class that it favours."""
    trained, row, pulls, _ = reasons
    dataset, task, terms = trained.dataset, trained.settings.task, pulls.terms
    fit, is_sparse = trained.fits[0], trained.fits[0].is_sparse

    def bar(label: str, value: float) -> Bar:
        side = pulls.machine.pair[int(value > 0)] if task.needs_classes else None
        return Bar(label, value, short(value), side)

    def closing(shown: int) -> tuple[Bar, ...]:
        n = len(terms) - shown
        others = trn("{n:,} other", "{n:,} others", n).format(n=n)
        rest = [bar(others, float(terms[shown:].sum()))] if n else []
        return (
            *rest,
            bar("b", pulls.b),
            bar(tr("sum, f(x)"), zeroed(pulls.f, fit.rounding))._replace(is_total=True),
        )

    answer = task.answer_names(dataset).get(pulls.answer, short(pulls.answer, 4))
    title = tr("Point {name} is predicted as {answer}").format(
        name=reasons.named(row), answer=answer
    )
    what = (
        tr("The support vectors with the largest terms {term}")
        if is_sparse
        else tr("The training points with the largest terms {term}")
    )
    axis = ""
    if task.needs_classes:
        negative, positive = pulls.machine.solution.dataset.shown_class_names
        axis = tr("← towards {negative}     towards {positive} →")
        axis = axis.format(negative=negative, positive=positive)
    strongest = zip(pulls.rows[:MOST_BARS].tolist(), terms.tolist(), strict=False)
    return Bars(
        (title, what.format(term=term_symbol(task))),
        axis,
        tuple(bar(reasons.label(r, reasons.named(r)), t) for r, t in strongest),
        closing,
    )


def paint_images(figure: Figure, style: Style, reasons: Reasons, top: float = 1.0) -> None:
    """Draws the point and its top contributors as images, in a strip below the height `top`."""
    points, rows = reasons.trained.dataset.points, [reasons.row, *reasons.others[:MOST_IMAGES]]
    images = points[rows][:, reasons.pixels]
    width, height = POINTS_PER_INCH * figure.get_size_inches()
    step, foot = 1 / (MOST_IMAGES + 1.3), 1.6 * style.font_size / height
    shades = LinearSegmentedColormap.from_list("pixels", [style.paper, style.ink])
    for place, (row, image) in enumerate(zip(rows, images, strict=True)):
        left = (place + 0.3 * bool(place)) * step
        axes = figure.add_axes(
            (left + 0.06 * step, foot, 0.88 * step, max(0.98 * top - foot, 0.01))
        )
        axes.imshow(image, shades, vmin=np.nanmin(images), vmax=np.nanmax(images))
        axes.set(xticks=[], yticks=[], anchor="S")
        for spine in axes.spines.values():
            spine.set(color=style.rule if place else style.accent, linewidth=0.75 if place else 1.6)
        name = elided(reasons.named(int(row)), 0.85 * style.font_size, step * width)
        figure.text(left + step / 2, foot / 2, name, ha="center", va="center", **style.text(0.85))


def paint_reasons(figure: Figure, style: Style, reasons: Reasons) -> None:
    strip = 0.0 if reasons.pixels is None else 0.25
    view = BarsView(figure, style, pull_bars(reasons), for_print=True)
    view.place(Bbox.from_extents(0, strip, 1, 1))
    if strip:
        paint_images(figure, style, reasons, strip)
