"""The classes' convex hulls, and the point in both that shows why no line separates them."""

import numpy as np

from kernelstudio.figures.original.picture import Overlap, Sampler
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.training import Machine


def overlap_of(sampler: Sampler, machine: Machine) -> Overlap | None:
    """Returns the classes' convex hulls and a point in both, if the hulls overlap in this plane.

    Returns None if they overlap only after a lift, or have more features than the plane shows.
    """
    solution, study = machine.solution, sampler.study
    if solution.witness is None or not (solution.kernel.is_linear and study.slice.shows_inputs):
        return None
    places, labels = study.places[machine.rows], solution.dataset.labels
    hulls = {
        machine.pair[int(label > 0)]: convex_hull(places[labels == label], sampler.progress)
        for label in (1, -1)
    }
    return Overlap(hulls, np.average(places, axis=0, weights=solution.witness))


def convex_hull(points: Floats, progress: Progress) -> Floats:
    """Returns the corners of the convex hull in order, found by quickhull.

    SciPy's version is slow to import, and refuses points that all lie on one line.
    """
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


def reduced_hull(points: Floats, caps: Floats, error: float, progress: Progress) -> Floats:
    """Returns the corners, anticlockwise, of the set of averages with no weight above its cap.

    The corner that is farthest in a direction gives full weight to the farthest points. Each edge
    is pushed outwards in this way, until none moves by more than `error`.
    """

    def farthest(directions: Floats) -> Floats:
        progress(None)
        order = np.argsort(-directions @ points.T, axis=1)
        weights = np.diff(np.minimum(caps[order].cumsum(axis=1), 1.0), axis=1, prepend=0.0)
        return np.asarray(np.einsum("ij,ijk->ik", weights, points[order]))

    error = max(error, 1e-6 * float(np.abs(points).max()))  # however far the view is zoomed in
    corners = farthest(np.array([[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]]))
    is_open = np.ones(len(corners), dtype=np.bool_)
    while len(edges := np.flatnonzero(is_open)):
        normals = (np.roll(corners, -1, axis=0) - corners)[edges] @ np.array([[0.0, -1], [1, 0]])
        apexes, lengths = farthest(normals), np.hypot(*normals.T)
        gains = np.einsum("ij,ij->i", apexes - corners[edges], normals)
        is_open[edges] = moves = (gains > error * lengths) & (lengths > error)
        corners = np.insert(corners, edges[moves] + 1, apexes[moves], axis=0)
        is_open = np.insert(is_open, edges[moves] + 1, True)
    return corners
