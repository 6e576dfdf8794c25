"""Why no line separates two classes: their convex hulls, and a point in both."""

import numpy as np

from kernelstudio.figures.original.picture import Overlap, Sampler
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.kernels import Linear
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.training import Machine


def overlap_of(sampler: Sampler, machine: Machine) -> Overlap | None:
    """None where the hulls that meet are lifted, or have more features than the plane."""
    solution, study = machine.solution, sampler.study
    if solution.witness is None or not (
        isinstance(solution.kernel, Linear) and study.slice.is_whole
    ):
        return None
    places, labels = study.places[machine.rows], solution.dataset.labels
    hulls = {
        machine.pair[int(label > 0)]: convex_hull(places[labels == label], sampler.progress)
        for label in (1, -1)
    }
    return Overlap(hulls, np.average(places, axis=0, weights=solution.witness))


def convex_hull(points: Floats, progress: Progress) -> Floats:
    """The corners in order, by quickhull. SciPy's is slow to import and refuses a straight row."""
    order = np.lexsort(points.T[::-1])
    first, last = points[order[0]], points[order[-1]]
    corners, edges = [], [(last, first, points), (first, last, points)]
    while edges:
        progress(None)
        start, end, candidates = edges.pop()
        (across, up), offsets = end - start, candidates - start
        heights = across * offsets[:, 1] - up * offsets[:, 0]
        if heights.max() > 0:
            apex, beyond = candidates[heights.argmax()], candidates[heights > 0]
            edges += [(apex, end, beyond), (start, apex, beyond)]
        else:
            corners.append(start)
    return np.array(corners)
