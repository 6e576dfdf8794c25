"""How each point looks: by its class or value, its weight and its distance; hollow if a test."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from matplotlib.colors import to_rgba

from kernelstudio.figures.drawing.focused_points import class_marker, hollow, key_of_tests
from kernelstudio.figures.drawing.legend import SAMPLE_COUNT, Key, LegendEntry
from kernelstudio.figures.drawing.pen import Marker
from kernelstudio.figures.original.regression import hidden_target, target_scale
from kernelstudio.figures.theme import UNLABELLED, Style
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.tasks import Task
from kernelstudio.study import Study

# From the points farthest from a slice to the nearest.
OPACITIES = (0.35, 0.55, 0.78, 1.0)
# A marker's area follows its weight, in steps of √2 from a quarter of the median to 2.8 times it.
SIZES = tuple(2 ** (step / 4) for step in range(-4, 4))


def shows_classes(study: Study) -> bool:
    """A regression and a one-class model would seem to use them."""
    uses = study.settings.task in (Task.CLASSIFICATION, Task.EMBEDDING)
    return uses and study.dataset.classes is not None


@dataclass(frozen=True, eq=False)
class PointLooks:
    study: Study
    groups: Indices  # of each point
    markers: dict[int, Marker]  # of each group, in the order of drawing
    entries: list[LegendEntry]

    @classmethod
    def of(cls, study: Study, style: Style) -> Self:
        dataset, count, target = study.dataset, len(study.dataset), hidden_target(study)
        kinds, entries = np.zeros(count, dtype=np.intp), []
        plain = [class_marker(style, UNLABELLED, count)]
        if target is not None:
            scale = target_scale(study, target)
            kinds = scale.bands(dataset.points[:, target])
            edged = plain[0]._replace(shape="o", edge=style.ink, edge_width=0.1 * plain[0].size)
            plain = [edged._replace(face=colour) for colour in scale.colours(style)]
            entries = [LegendEntry(scale.key(style), study.places)]
        elif shows_classes(study) and dataset.classes is not None:
            # The first class is drawn last, and so on top.
            last = len(dataset.class_names) - 1
            kinds = last - dataset.classes
            plain = [class_marker(style, last - kind, count) for kind in range(last + 1)]
            entries = [
                LegendEntry(key, study.places.compress(dataset.classes == key.series, axis=0))
                for key in class_keys(dataset, style)
            ]
        is_test = 0 if dataset.is_test is None else dataset.is_test
        if dataset.is_test is not None:
            entries.append(LegendEntry(key_of_tests(style), study.places[dataset.is_test]))
        shape = len(OPACITIES), len(SIZES), 2, len(plain)
        groups = np.asarray(
            np.ravel_multi_index((_nearness(study), _sizes(dataset), is_test, kinds), shape)
        )
        used = np.flatnonzero(np.bincount(groups))
        ways = np.transpose(np.unravel_index(used, shape)).tolist()
        markers = {
            group: _varied(plain[kind], OPACITIES[near], SIZES[-1 - size], bool(is_hollow), style)
            for group, (near, size, is_hollow, kind) in zip(used.tolist(), ways, strict=True)
        }
        if target is not None:  # a faded colour would read as another value, so only edges fade
            for group, (_, _, is_hollow, kind) in zip(markers, ways, strict=True):
                part = "edge" if is_hollow else "face"
                markers[group] = markers[group]._replace(**{part: plain[kind].face})
        return cls(study, groups, markers, entries)

    def suits(self, study: Study) -> bool:
        own = self.study
        return own.dataset is study.dataset and own.slice is study.slice


def class_keys(dataset: Dataset, style: Style) -> list[Key]:
    """Of two classes, the positive one comes first."""
    names = dataset.shown_class_names
    order = (1, 0) if len(names) == 2 else range(len(names))
    return [Key(class_marker(style, index, SAMPLE_COUNT), names[index], index) for index in order]


def _varied(marker: Marker, opacity: float, size: float, is_hollow: bool, style: Style) -> Marker:
    marker = hollow(marker, style) if is_hollow else marker
    face, edge = marker.face, marker.edge
    if opacity < 1:
        face, edge = (to_rgba(colour, opacity) for colour in (face, edge))
    return Marker(marker.shape, size * marker.size, face, edge, marker.edge_width)


def _nearness(study: Study) -> Indices | int:
    """Each point's place in `OPACITIES`."""
    plane, points, nearest = study.slice, study.dataset.points, len(OPACITIES) - 1
    if plane.is_whole or not len(points):
        return nearest
    distances = plane.distances(points)
    spread = np.linalg.norm(np.ptp(study.places, axis=0) @ plane.axes)
    # One stray point does not set the scale, and nor do distances too small to matter.
    far = max(np.sort(distances)[int(0.95 * len(points))], 0.05 * spread) or 1.0
    steps: Floats = np.minimum(len(OPACITIES) * distances / far, nearest)
    return nearest - steps.astype(np.intp)


def _sizes(dataset: Dataset) -> Indices | int:
    """Each point's place in `SIZES`, from the end, so that the large are drawn first."""
    weights = dataset.weights
    if weights is None or not weights.any():
        return len(SIZES) - 1 - SIZES.index(1)
    sizes = np.sqrt(weights / np.median(weights[weights > 0]))
    return np.asarray(np.abs(sizes[:, None] - SIZES[::-1]).argmin(axis=1))
