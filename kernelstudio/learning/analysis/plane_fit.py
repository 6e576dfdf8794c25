"""Turns a plane about the mean until it shows the model's predictions as truly as it can.

The aim is that the model predicts the same at a point's place in the plane as at the point itself.
The plane is fitted to predictions and never to labels, so it cannot hide a misclassified point. The
method is in docs/maths.md. Its only randomness is a fixed sample of the rows, so it gives the same
plane every time.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.agreement import (
    Agreement,
    agreement,
    pair_agreement,
)
from kernelstudio.learning.analysis.plane_loss import PlaneLoss
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.slices import Axes, Slice, SliceChoice
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.training import Machine, Pair, TrainedModel

# A plane on which at most this share of the points disagrees is not worth turning any further.
GOOD_ENOUGH = 0.02
# If more than this share still disagrees after a round, later rounds cannot save the plane.
HOPELESS = 0.3


class Round(NamedTuple):
    """One run of L-BFGS. Each round is slower than the last, so it runs only if more points
    disagree.
    """

    sharpness: float  # with which its loss tells the two sides apart
    rows: int
    steps: int
    enough: float  # the share of disagreeing points that needs no further round


ROUNDS = (
    Round(4, 400, 25, 0.01),
    Round(12, 800, 25, GOOD_ENOUGH),
    Round(30, 2000, 40, 0.04),
    Round(60, 2000, 60, 1),
)


@dataclass(frozen=True)
class FittedPlane:
    axes: Axes
    disagreeing: int  # when it was fitted; while this stays the same, there is no cause to refit
    pair: Pair | None = None  # the one machine that it shows, if no plane could show them all

    def __post_init__(self) -> None:
        across, up = self.axes
        products = np.inner(self.axes, self.axes) if len(across) == len(up) else np.zeros((2, 2))
        if not np.allclose(products, np.eye(2), rtol=0, atol=1e-6):
            raise InputError(tr("A plane's two axes must have length 1, and be at right angles."))


def fitted_plane(
    trained: TrainedModel, held: FittedPlane | None, pair: Pair | None, progress: Progress
) -> FittedPlane:
    """Returns the plane for a model that predicts and has a solution.

    The `held` plane is kept while it is good enough. If no plane shows all the binary classifiers
    truly, the result is the plane for the `pair` in focus.
    """
    machines = trained.machines if len(trained.machines) > 1 else ()
    focus = next((each for each in machines if each.pair == pair), None)
    if held and len(held.axes[0]) != len(trained.preparation.inputs):
        held = None
    if not (focus and held and held.pair):
        held, found = _Search(trained, None, progress).best(held)
        if not (focus and found.misleads):
            return held
    return _Search(trained, focus, progress).best(held)[0]


class _Search:
    """Looks for the plane of the whole model, or of the one machine in `focus`."""

    def __init__(self, trained: TrainedModel, focus: Machine | None, progress: Progress) -> None:
        self._trained, self._focus, self._progress = trained, focus, progress
        self._pair = focus.pair if focus else None
        self._principal = Slice.of(trained.preparation, SliceChoice())

    def best(self, held: FittedPlane | None) -> tuple[FittedPlane, Agreement]:
        tried = [self._scored(self._principal.axes)]
        if held and held.pair == self._pair:
            found = self._scored(np.array(held.axes))[1]
            is_as_good = found.disagreeing == held.disagreeing or found.share <= GOOD_ENOUGH
            if is_as_good and found <= tried[0][1]:
                return held, found
            tried.append((held, found))
        if tried[0][1].disagreeing:
            with np.errstate(all="ignore"):
                tried += self._improved(held)
        return min(tried, key=lambda each: each[1])

    def _improved(self, held: FittedPlane | None) -> Iterator[tuple[FittedPlane, Agreement]]:
        from scipy.optimize import minimize  # slow to import

        loss = PlaneLoss(self._trained, self._focus, self._principal.origin, self._progress)
        like = np.array(held.axes) if held else None
        first = ROUNDS[0]
        starts = [self._principal.axes, *loss.steepest_plane(first.rows)]
        if loss.is_linear and len(starts) > 1:  # one machine's w lies in it, so it is exact
            yield (steepest := self._scored(loss.upright(starts[1], like)))
            if not steepest[1].disagreeing:
                return
        starts += [] if like is None else [like]
        axes = min(starts, key=lambda each: loss(each.ravel(), first.sharpness, first.rows)[0])
        for sharpness, rows, steps, enough in ROUNDS:
            result = minimize(
                loss,
                axes.ravel(),
                (sharpness, rows),
                "L-BFGS-B",
                jac=True,
                options={"maxfun": steps},
            )
            if not np.isfinite(result.x).all():
                return
            axes = loss.upright(result.x.reshape(2, -1), like)
            yield (latest := self._scored(axes))
            if not enough < latest[1].share <= HOPELESS:
                return

    def _scored(self, axes: Floats) -> tuple[FittedPlane, Agreement]:
        self._progress(None)
        trained, (across, up) = self._trained, map(tuple, axes.tolist())
        plane = self._principal.turned(axes)
        places = plane.own_places
        if self._focus:
            found = pair_agreement(trained, self._focus, plane, places)
        else:
            found = agreement(trained, plane, places)
        return FittedPlane((across, up), found.disagreeing, self._pair), found
