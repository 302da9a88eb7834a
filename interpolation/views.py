"""The ground in view at each time, as the edges of a convex polygon."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from interpolation.timing import nearest

NO_VIEW = (1.0, 0.0, -1e6)  # an edge that the whole pitch lies outside
MAX_CORNERS = 48  # finer outlines are thinned: they cost time and tell no more
HULL_EDGES = 12
HULL_MARGIN_M = 3.0  # the picture reaches a little beyond the outermost player in it


@dataclass(frozen=True)
class Views:
    """A row for each corner, in order round each view, with the views in order of time."""

    time_s: np.ndarray
    corners: np.ndarray

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        return type(self)(self.time_s[rows], self.corners[rows])

    def edges_at(self, times_s: np.ndarray, within_s: float) -> np.ndarray:
        """(times, edges, 3): each edge's outward normal n and offset c, so that n.p - c > 0 outside it."""
        frames_s, starts, counts = np.unique(self.time_s, return_index=True, return_counts=True)
        view = nearest(frames_s, times_s, within_s)
        known = view >= 0
        width = min(counts.max(initial=1), MAX_CORNERS)
        edges = np.tile(NO_VIEW, (len(times_s), width, 1))
        rows = starts[view[known], None] + np.arange(width) * counts[view[known], None] // width
        edges[known] = _edges_of(self.corners[rows])
        return edges


def edges_around(time_s: np.ndarray, xy: np.ndarray, times_s: np.ndarray, within_s: float) -> np.ndarray:
    """As `Views.edges_at`, for input with no views: the ground among the players seen must have been in view."""
    angles = np.linspace(0, 2 * np.pi, HULL_EDGES, endpoint=False)
    normals = np.c_[np.cos(angles), np.sin(angles)]
    frames_s, starts = np.unique(time_s, return_index=True)
    frame = nearest(frames_s, times_s, within_s)
    edges = np.tile(NO_VIEW, (len(times_s), HULL_EDGES, 1))
    for index, normal in enumerate(normals):
        edges[frame >= 0, index, :2] = normal
        edges[frame >= 0, index, 2] = np.maximum.reduceat(xy @ normal, starts)[frame[frame >= 0]] + HULL_MARGIN_M
    return edges


def _edges_of(corners: np.ndarray) -> np.ndarray:
    """Edges of polygons that run either way round. Repeated corners give edges that nothing is outside."""
    sides = np.roll(corners, -1, axis=1) - corners
    normals = sides[..., ::-1] * (1, -1)
    winding = np.sign((normals * corners).sum(axis=(1, 2)))
    lengths = np.linalg.norm(sides, axis=-1, keepdims=True)
    normals = normals * winding[:, None, None] / np.where(lengths > 0, lengths, 1)
    offsets = np.where(lengths > 0, (normals * corners).sum(axis=-1, keepdims=True), -NO_VIEW[2])
    edges = np.concatenate([normals, offsets], axis=-1)
    edges[winding == 0] = NO_VIEW
    return edges
