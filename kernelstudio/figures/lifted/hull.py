"""The convex hull of one class's lifted points, which may be a solid, a polygon or a segment."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kernelstudio.figures.lifted.clipping import around, joined
from kernelstudio.learning.arrays import Floats, Indices

# A hull that is thinner than this share of its length looks flat at any size.
FLAT = 1e-7
# Only the sharpest edges are drawn, because on a curved surface every point is a corner.
MOST_EDGES = 40


@dataclass(frozen=True, eq=False)
class Hull:
    corners: Floats  # for a flat hull, they are in order around it
    creases: Floats  # the sharpest edges, as a broken line
    edges: Indices | None = None  # of a solid: the two corners of each
    normals: Floats | None = None  # and the normals of the two faces that meet there

    @classmethod
    def of(cls, points: Floats) -> Self:
        from scipy.spatial import ConvexHull  # slow to import, and seldom needed

        offsets = points - points.mean(axis=0)
        _, sizes, axes = np.linalg.svd(offsets, full_matrices=False)
        rank = int((sizes > FLAT * sizes[0]).sum())
        if rank < 2:
            along = offsets @ axes[0]
            return cls(points[[along.argmin(), along.argmax()]], np.empty((0, 3)))
        # Scale the points to an equal spread in all directions, so that a thin hull is as easy as
        # any.
        rounding = axes[:rank].T / sizes[:rank]
        hull = ConvexHull(offsets @ rounding, qhull_options="QJ")
        if rank == 2:
            return cls(points[hull.vertices], np.empty((0, 3)))
        faces, corner = np.nonzero(hull.neighbors > np.arange(len(hull.neighbors))[:, None])
        edges = np.column_stack([hull.simplices[faces, corner - k] for k in (1, 2)])
        outward = hull.equations[:, :3] @ rounding.T
        outward /= np.linalg.norm(outward, axis=1, keepdims=True)
        normals = np.array([outward[faces], outward[hull.neighbors[faces, corner]]])
        bends = np.linalg.norm(normals[0] - normals[1], axis=1)
        sharpest = np.argsort(-bends)[:MOST_EDGES]
        creases = joined(points[edges[sharpest[bends[sharpest] > 1e-3]]])
        return cls(points, creases, edges.astype(np.intp), normals)

    def outline(self, sight: Floats, onto: Floats) -> Floats:
        """Returns the closed outline seen along `sight`. `onto` maps positions to the paper."""
        corners = self.corners
        if self.edges is not None and self.normals is not None:
            faces_us = self.normals @ sight > 0
            corners = corners[np.unique(self.edges[faces_us[0] != faces_us[1]])]
            corners = corners[around(corners @ onto)]
        return np.vstack([corners, corners[:1]])
