"""Find short pieces of painted line anywhere in a picture, with no camera to say where."""

from dataclasses import dataclass

import cv2
import numpy as np

from aspogamo.rows import Rows

SMOOTHING_ALONG_PX = 5  # lifts a faint line out of the noise
FLANK_DISTANCES_PX = (2, 4)  # for far, thin lines and near, wide ones
LEAST_CONTRAST = 3  # grey levels above both flanks; a mowing stripe has one bright flank and so has none
CELL_PX = 28  # long enough for a direction, short enough for the centre circle to be straight
LEAST_PIXELS = 15
LEAST_LENGTH_PX = 16.0
GREATEST_SCATTER_PX = 0.8  # about the piece's axis: limbs, letters and nets scatter more
FULL_CONTRAST = 10.0  # fainter pieces are more often worn grass or compression, and weigh less
NEIGHBOUR_PX = 2 * CELL_PX  # a piece may be missing between two of one line
IN_LINE_PX, IN_LINE_SHARE = 1.0, 0.06  # of their distance: how far each of two neighbours lies off the other's axis
SHORTEST_LINE_PX = 45.0


@dataclass(frozen=True, eq=False)
class Ridges(Rows):
    centres_px: np.ndarray  # (n, 2)
    directions: np.ndarray  # (n, 2), of unit length
    weights_px: np.ndarray  # (n,) length, less for faint pieces

    def in_long_lines(self) -> "Ridges":
        """Those that others continue. The grain of turf, lettering and limbs give lone pieces."""
        from scipy.sparse.csgraph import connected_components  # slow to import, and only clubs' cameras need it

        steps = self.centres_px[:, None] - self.centres_px
        distances_px = np.hypot(steps[..., 0], steps[..., 1])
        off_axis_px = np.abs(steps[..., 0] * self.directions[:, 1] - steps[..., 1] * self.directions[:, 0])
        follows = (distances_px < NEIGHBOUR_PX) & (off_axis_px < IN_LINE_PX + IN_LINE_SHARE * distances_px)
        lines = connected_components(follows & follows.T)[1]
        return self[np.bincount(lines, self.weights_px)[lines] > SHORTEST_LINE_PX]

    def with_broad(self, coarse: "Ridges", scale: float) -> "Ridges":
        """With those ridges of a copy `scale` times smaller that are too broad to have been found here."""
        broad = Ridges(coarse.centres_px * scale, coarse.directions, coarse.weights_px * scale)
        distances_px = np.linalg.norm(broad.centres_px[:, None] - self.centres_px, axis=2)
        return Ridges.joined([self, broad[distances_px.min(axis=1, initial=np.inf) > CELL_PX / 2]])


def find_ridges(grey: np.ndarray, on_field: np.ndarray) -> Ridges:
    """Thin bright ridges on the field, cut into straight pieces by a grid."""
    upright = cv2.transpose(_crests(cv2.transpose(grey)))
    contrast = cv2.bitwise_and(cv2.max(_crests(grey), upright), on_field)
    found = cv2.findNonZero(contrast)
    if found is None:
        return Ridges(np.empty((0, 2)), np.empty((0, 2)), np.empty(0))
    u, v = found.reshape(-1, 2).T.astype(np.int64)
    strokes = cv2.connectedComponents(cv2.dilate((contrast > 0).view(np.uint8), np.ones((1, 3), np.uint8)))[1]
    cells = v // CELL_PX * grey.shape[1] + u // CELL_PX
    _, pieces, counts = np.unique(strokes[v, u] * np.int64(grey.size) + cells, return_inverse=True, return_counts=True)

    def mean(values: np.ndarray) -> np.ndarray:
        return (np.bincount(pieces, values) / counts)[counts >= LEAST_PIXELS]

    centres = np.c_[mean(u), mean(v)]
    moments = np.c_[mean(u * u), mean(u * v), mean(u * v), mean(v * v)].reshape(-1, 2, 2)
    variances, axes = np.linalg.eigh(moments - centres[:, :, None] * centres[:, None])
    lengths_px = np.sqrt(12 * variances[:, 1])
    straight = (variances[:, 0] < GREATEST_SCATTER_PX**2) & (lengths_px > LEAST_LENGTH_PX)
    weights_px = lengths_px * np.minimum(mean(contrast[v, u]) / FULL_CONTRAST, 1)
    return Ridges(centres[straight] + 0.5, axes[straight, :, 1], weights_px[straight])


def _crests(grey: np.ndarray) -> np.ndarray:
    """The contrast of each pixel that tops a ridge running across the picture; 0 elsewhere."""
    smooth = cv2.GaussianBlur(grey, (SMOOTHING_ALONG_PX, 3), sigmaX=2, sigmaY=0.6)
    flanks = [cv2.dilate(smooth, _flank_kernel(distance)) for distance in FLANK_DISTANCES_PX]
    contrast = cv2.subtract(smooth, cv2.min(*flanks))
    is_top = cv2.compare(smooth, cv2.dilate(smooth, np.ones((5, 1), np.uint8)), cv2.CMP_GE)
    return cv2.threshold(cv2.bitwise_and(contrast, is_top), LEAST_CONTRAST, 0, cv2.THRESH_TOZERO)[1]


def _flank_kernel(distance_px: int) -> np.ndarray:
    kernel = np.zeros((2 * distance_px + 1, 1), np.uint8)
    kernel[[0, -1]] = 1
    return kernel
