"""Small bright spots of about a ball's size, and the patches around them: the cheap first step of finding it."""

import cv2
import numpy as np

from aspogamo.compiling import compiled

LEAST_CONTRAST = 7  # levels of red above the surroundings; the texture of grass stays below
SMOOTHING_PX = 1.2  # merges a ball's panels into one peak
SURROUNDINGS_PX = 15  # two or three balls wide, at the size of picture that is searched
RING = np.stack([turn(np.linspace(0, 2 * np.pi, 12, endpoint=False)) for turn in (np.cos, np.sin)], axis=1)
RING_RADIUS = 1.1  # in diameters: clear of a ball that glare and blur have widened
SMALLEST_RING_PX = 2.5  # however small the ball, the lens and the codec spread it this far
RING_NOISE = 8.0  # levels of red; without it, the faintest mark on smooth grass would outrank a ball at a boot
GRASS_GREEN_PER_BLUE = 1.2
LEAST_GREEN_POINTS = 2
GRASS_WEIGHT = 2.0  # a spot beside grass goes ahead of the thousands in the crowd


def find_spots(bgr: np.ndarray, diameters_px: np.ndarray, count: int) -> np.ndarray:
    """The (n, 2) centres of at most `count` spots, clearest first, given the ball's size in each row.

    The search is in the red channel, where white, yellow and orange all stand out from grass. A spot is a local
    maximum, ranked by (peak - mean of a ring around it) / (the ring's standard deviation + noise).
    """
    red = cv2.GaussianBlur(cv2.extractChannel(bgr, 2), (5, 5), SMOOTHING_PX)
    surroundings = cv2.blur(red, (SURROUNDINGS_PX, SURROUNDINGS_PX))
    is_peak = (red == cv2.dilate(red, np.ones((3, 3), np.uint8))) & (cv2.subtract(red, surroundings) >= LEAST_CONTRAST)
    is_peak[:, 1:] &= ~is_peak[:, :-1]  # a saturated ball is a plateau of equal maxima
    is_peak[1:] &= ~is_peak[:-1]
    rows, columns = np.divmod(np.flatnonzero(is_peak), red.shape[1])
    clarity = _clarity(bgr, red, rows, columns, np.maximum(RING_RADIUS * diameters_px, SMALLEST_RING_PX))
    best = np.argsort(-clarity)[:count]
    return np.c_[columns[best], rows[best]] + 0.5


@compiled()
def _clarity(
    bgr: np.ndarray, red: np.ndarray, rows: np.ndarray, columns: np.ndarray, radii_px: np.ndarray
) -> np.ndarray:
    height, width = red.shape
    clarity = np.empty(len(rows))
    for spot in range(len(rows)):
        v, u = rows[spot], columns[spot]
        mean, mean_square, green_points = 0.0, 0.0, 0
        for point in range(len(RING)):
            ring_u = min(max(int(u + 0.5 + radii_px[v] * RING[point, 0]), 0), width - 1)
            ring_v = min(max(int(v + 0.5 + radii_px[v] * RING[point, 1]), 0), height - 1)
            level = float(red[ring_v, ring_u])
            mean += level / len(RING)
            mean_square += level * level / len(RING)
            blue, green = bgr[ring_v, ring_u, 0], bgr[ring_v, ring_u, 1]
            green_points += green > max(GRASS_GREEN_PER_BLUE * blue, bgr[ring_v, ring_u, 2])
        spread = np.sqrt(max(mean_square - mean * mean, 0.0)) + RING_NOISE
        clarity[spot] = (red[v, u] - mean) / spread * (GRASS_WEIGHT if green_points >= LEAST_GREEN_POINTS else 1.0)
    return clarity


@compiled()
def coarse_patches(bgr: np.ndarray, centres: np.ndarray, steps_px: np.ndarray, size: int) -> np.ndarray:
    """(n, size, size, 3) grids of single pixels around the centres: crude, but quick enough for a thousand spots."""
    height, width = bgr.shape[:2]
    patches = np.empty((len(centres), size, size, 3), np.uint8)
    for spot in range(len(centres)):
        for row in range(size):
            v = min(max(int(centres[spot, 1] + (row - size // 2) * steps_px[spot]), 0), height - 1)
            for column in range(size):
                u = min(max(int(centres[spot, 0] + (column - size // 2) * steps_px[spot]), 0), width - 1)
                for channel in range(3):
                    patches[spot, row, column, channel] = bgr[v, u, channel]
    return patches
