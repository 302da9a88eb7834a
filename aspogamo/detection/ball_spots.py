"""Small bright spots of about a ball's size: the cheap first step of finding it."""

import cv2
import numpy as np
from numba import njit

RING_POINTS = 12
RING_RADIUS = 0.8  # in diameters: just outside the ball's edge
SMALLEST_RING_PX = 2.5  # however small the ball, the lens and the codec spread it this far
LEAST_CONTRAST = 8.0  # grey levels; the texture of grass stays below
RING = np.stack([turn(np.arange(RING_POINTS) * 2 * np.pi / RING_POINTS) for turn in (np.cos, np.sin)], axis=1)


def find_spots(grey: np.ndarray, diameters_px: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The (n, 2) centres and the contrasts of the spots in a picture, given the ball's size in each row."""
    radii = np.maximum(RING_RADIUS * diameters_px, SMALLEST_RING_PX)
    spots = _peaks_above_their_rings(cv2.GaussianBlur(grey, (3, 3), 0), radii)
    return spots[:, :2], spots[:, 2]


@njit(cache=True)
def _peaks_above_their_rings(grey: np.ndarray, radii: np.ndarray) -> np.ndarray:
    height, width = grey.shape
    spots = np.empty((grey.size // 4, 3))
    count = 0
    for v in range(1, height - 1):
        for u in range(1, width - 1):
            peak = grey[v, u]
            if peak <= grey[v, u - 1] or peak < grey[v, u + 1] or peak <= grey[v - 1, u] or peak < grey[v + 1, u]:
                continue
            total, brightest = 0.0, 0.0
            for point in range(RING_POINTS):
                ring_u = min(max(round(u + radii[v] * RING[point, 0]), 0), width - 1)
                ring_v = min(max(round(v + radii[v] * RING[point, 1]), 0), height - 1)
                total += grey[ring_v, ring_u]
                brightest = max(brightest, grey[ring_v, ring_u])
            contrast = peak - (total / RING_POINTS + brightest) / 2
            if contrast >= LEAST_CONTRAST:
                spots[count, 0], spots[count, 1], spots[count, 2] = u + 0.5, v + 0.5, contrast
                count += 1
    return spots[:count]
