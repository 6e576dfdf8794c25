"""Draws and describes one update of the perceptron, and charts the misclassified points."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from kernelstudio.explain.notation import ROUNDING, decimal, signed, subscript, vector
from kernelstudio.figures.drawing.axes_style import stacked_axes
from kernelstudio.figures.drawing.plane_axes import style_axes
from kernelstudio.figures.original.sketch import Mark, PlotArea, Sketch, Stroke, regions
from kernelstudio.figures.theme import Style
from kernelstudio.i18n import tr, trn
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.models.fit import Classifier
from kernelstudio.learning.progress import Progress
from kernelstudio.notation import notated
from kernelstudio.tools.perceptron.maths import TURNS_SHOWN, Replay

# Up to this many updates, each is a dot on the chart.
DOTTED_UP_TO = 60


class PerceptronStep(NamedTuple):
    """The state after `position` updates, and the update that comes next."""

    replay: Replay
    position: int
    sketch: Sketch
    state: str
    update: str

    @property
    def has_converged(self) -> bool:
        return self.replay.trace.converged and self.position == self.replay.updates

    @property
    def has_cycled(self) -> bool:
        return _has_cycled(self.replay, self.position)


def step(
    replay: Replay, position: int, rows: Indices, area: PlotArea, progress: Progress
) -> PerceptronStep:
    """Returns the picture and the words after `position` updates.

    `rows` gives each point's row in the study, by which it is numbered.
    """
    run = replay.trace
    classifier, points = run.classifier(position), run.dataset.points
    sampled, strokes = area.sampled(classifier, progress), []
    if position:
        before = area.sampled(run.classifier(position - 1), progress)
        strokes.append(Stroke(before.curve(0), "muted", opacity=0.55, name=tr("previous boundary")))
    strokes.append(Stroke(sampled.curve(0), width=1.2, name=tr("current boundary")))
    # The replay of a cycle ends, but the run does not.
    due = (
        position - replay.cycle.length if replay.cycle and position == replay.updates else position
    )
    chosen = run.corrected[due : due + 1]
    marks = (
        Mark("mistake", points[classifier.unseparated], tr("misclassified")),
        Mark("chosen", points[chosen], tr("next point to correct")),
    )
    sketch = Sketch(run.dataset, area, regions(sampled), tuple(strokes), marks, rows=rows)
    update = _update(replay, classifier, int(chosen[0]), rows) if len(chosen) else _last(classifier)
    state = _state(replay, position, classifier, bool(len(strokes[-1].outline.vertices)))
    return PerceptronStep(replay, position, sketch, state, update)


def _has_cycled(replay: Replay, position: int) -> bool:
    return replay.cycle is not None and position >= sum(replay.cycle)


def _state(replay: Replay, position: int, classifier: Classifier, shows_boundary: bool) -> str:
    count = len(classifier.unseparated)
    if not position:
        return tr("At the start, f(x) = 0 everywhere, so every point counts as misclassified.")
    if replay.cycle and _has_cycled(replay, position):
        return tr(
            "The perceptron is in a cycle. After update {now:,}, w and b are the same as after"
            " update {then:,}, so these {length:,} updates repeat forever."
        ).format(now=position, then=position - replay.cycle.length, length=replay.cycle.length)
    if position < replay.updates:
        text = trn(
            "After update {now:,}, {count:,} point is misclassified.",
            "After update {now:,}, {count:,} points are misclassified.",
            count,
        )
        if count > len(classifier.mistakes):
            text += "\n" + tr("A point with f(x) = 0 counts as misclassified.")
        if classifier.is_flat:
            text += "\n" + tr("w = 0, so there is no boundary.")
        elif not shows_boundary:
            text += "\n" + tr("The boundary is outside the picture.")
    elif replay.trace.converged:
        text = trn(
            "The perceptron converged after {now:,} update. No point is misclassified.",
            "The perceptron converged after {now:,} updates. No point is misclassified.",
            position,
        )
    elif replay.is_separable is False:
        text = tr(
            "The run was stopped after {now:,} updates. It can never converge, because the points"
            " are not separable with this kernel or lift."
        )
    elif replay.is_separable:
        text = tr(
            "This tool shows only the first {now:,} updates. The points are separable with this"
            " kernel or lift, so the perceptron would converge later."
        )
    else:
        text = tr(
            "This tool shows only the first {now:,} updates. The perceptron has not converged yet."
        )
    return text.format(now=position, count=count)


def _written(values: Floats, sizes: Floats | float = 0.0) -> str:
    """Writes a vector, with 0 where terms of these `sizes` have cancelled."""
    text = vector(map(decimal, np.where(np.abs(values) > ROUNDING * sizes, values, 0.0)))
    return text.replace(" ", "\N{NO-BREAK SPACE}")


def _update(replay: Replay, classifier: Classifier, index: int, rows: Indices) -> str:
    kernel, dataset = replay.trace.kernel, replay.trace.dataset
    label, name, b = float(dataset.labels[index]), subscript(int(rows[index])), classifier.b
    sign = signed(label)[0]
    choice = tr(
        "Point {number} (class y = {label}) is next, because y·f(x) = {margin} is not positive."
    ).format(
        number=rows[index] + 1,
        label=signed(label),
        margin=decimal(float(classifier.functional_margin[index])),
    )
    if classifier.w is None:
        count = classifier.multipliers[index]
        point = tr("point {name}").format(name=rows[index] + 1)
        change = notated(
            f"λ{name} ← λ{name} + 1 = {decimal(count + 1)},   "
            f"f(x) ← f(x) {sign} κ({point}, x) {sign} 1"
        )
    else:
        features = kernel.features(dataset.points)
        assert features is not None
        w, added = classifier.w, features[index]
        sizes = classifier.multipliers @ np.abs(features)
        change = (
            f"w ← w + y·{'x' if kernel.is_linear else 'φ(x)'} = "
            f"{_written(w, sizes)} + ({signed(label)})·{_written(added)} = "
            f"{_written(w + label * added, sizes)}"
        )
    offset = f"b ← b + y = {decimal(b)} + ({signed(label)}) = {decimal(b + label)}"
    return f"{choice}\n{change}\n{offset}"


def _last(classifier: Classifier) -> str:
    offset = f"b = {decimal(classifier.b)}"
    if classifier.w is None:
        return notated(f"f(x) = Σ λᵢyᵢκ(xᵢ, x) + b\n{offset}")
    return f"w = {_written(classifier.w, float(np.abs(classifier.w).max()))}\n{offset}"


def paint_history(figure: Figure, style: Style, replay: Replay) -> None:
    (axes,) = stacked_axes(figure, style, Bbox.unit(), [1])
    draw_history(axes, style, replay)


def draw_history(axes: Axes, style: Style, replay: Replay, position: int | None = None) -> None:
    """Charts the misclassified points after each update, and shades alternate turns of a cycle."""
    style_axes(axes, style, tr("Updates"), tr("Misclassified points"))
    axes.spines[["top", "right"]].set_visible(False)
    mistakes, last = replay.mistakes, max(1, replay.updates)
    dots = "o" if last <= DOTTED_UP_TO else "none"
    width = style.line_width * (1 if last <= DOTTED_UP_TO else 0.5)
    axes.plot(mistakes, color=style.alert, linewidth=width, marker=dots, markersize=2.4 * width)
    if replay.cycle:
        start, length = replay.cycle
        for left in range(start, start + TURNS_SHOWN * length, 2 * length):
            axes.axvspan(left, left + length, color=style.muted, alpha=0.14, linewidth=0)
        words, look = tr("grey band: one cycle"), style.text(0.9, style.muted)
        look["bbox"] = {"facecolor": style.paper, "linewidth": 0, "pad": 1.5}
        axes.text(0.98, 0.015, words, ha="right", va="bottom", transform=axes.transAxes, **look)
    if position is not None:
        axes.axvline(position, color=style.accent, linewidth=style.line_width)
    top = max(1, int(mistakes.max()))
    axes.set(xlim=(-0.02 * last, 1.02 * last), ylim=(-0.08 * top, 1.08 * top))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        axis.set_major_formatter("{x:,.0f}")
