"""The convex hull of one class's lifted points, which may be a solid, a polygon or a segment."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kernelstudio.figures.lifted.clipping import around, joined
from kernelstudio.learning.arrays import Floats, Indices

# Thinner than this share of its length, a hull is flat at any size that it can be drawn.
FLAT = 1e-7
# Only the sharpest edges are drawn. On a curved sheet every point is a corner of its hull.
MOST_EDGES = 40


@dataclass(frozen=True, eq=False)
class Hull:
    corners: Floats  # of a flat hull, in order round it
    creases: Floats  # a broken line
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
        # Made round first, a thin hull is no harder than any other.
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
        """The closed outline seen along `sight`. `onto` maps positions to the paper."""
        corners = self.corners
        if self.edges is not None and self.normals is not None:
            faces_us = self.normals @ sight > 0
            corners = corners[np.unique(self.edges[faces_us[0] != faces_us[1]])]
            corners = corners[around(corners @ onto)]
        return np.vstack([corners, corners[:1]])
