"""Small bright spots of about a ball's size, and the patches around them: the cheap first step of finding it."""

from dataclasses import dataclass

import cv2
import numpy as np

from aspogamo.compiling import compiled
from aspogamo.rows import Rows

# White, yellow and orange all stand out from grass in red; from grass in glaring sun, white does only in blue.
BLUE_WEIGHT, RED_WEIGHT = 1 / 3, 2 / 3
FLICKER = 3.0  # levels by which compression changes a still picture
LEAST_CONTRAST = 7  # levels above the surroundings; the texture of grass stays below
SMOOTHING_PX = 1.2  # merges a ball's panels into one peak
SURROUNDINGS_PX = 15  # two or three balls wide, at the size of picture that is searched
RING = np.stack([turn(np.linspace(0, 2 * np.pi, 12, endpoint=False)) for turn in (np.cos, np.sin)], axis=1)
RING_RADIUS = 1.1  # in diameters: clear of a ball that glare and blur have widened
SMALLEST_RING_PX = 2.5  # however small the ball, the lens and the codec spread it this far
RING_NOISE = 8.0  # levels; without it, the faintest mark on smooth grass would outrank a ball at a boot
GRASS_GREEN_PER_BLUE = 1.2
LEAST_GREEN_POINTS = 2
GRASS_WEIGHT = 2.0  # a spot beside grass goes ahead of the thousands in the crowd


@dataclass(frozen=True, eq=False)
class Spots(Rows):
    """One row a spot."""

    centres: np.ndarray  # (n, 2)
    contrasts: np.ndarray  # levels above the surroundings
    clarity: np.ndarray  # (peak - mean of a ring around it) / (the ring's standard deviation + noise)


def search_levels(bgr: np.ndarray) -> np.ndarray:
    """The picture that spots are sought in."""
    blue, _, red = cv2.split(bgr)
    return cv2.GaussianBlur(cv2.addWeighted(blue, BLUE_WEIGHT, red, RED_WEIGHT, 0), (5, 5), SMOOTHING_PX)


def find_spots(bgr: np.ndarray, levels: np.ndarray, diameters_px: np.ndarray) -> Spots:
    """The local maxima of the levels, given the ball's size in each row."""
    contrasts = cv2.subtract(levels, cv2.blur(levels, (SURROUNDINGS_PX, SURROUNDINGS_PX)))
    is_peak = (levels == cv2.dilate(levels, np.ones((3, 3), np.uint8))) & (contrasts >= LEAST_CONTRAST)
    is_peak[:, 1:] &= ~is_peak[:, :-1]  # a saturated ball is a plateau of equal maxima
    is_peak[1:] &= ~is_peak[:-1]
    rows, columns = np.divmod(np.flatnonzero(is_peak), levels.shape[1])
    clarity = _clarity(bgr, levels, rows, columns, np.maximum(RING_RADIUS * diameters_px, SMALLEST_RING_PX))
    return Spots(np.c_[columns, rows] + 0.5, contrasts[rows, columns].astype(float), clarity)


def motions(spots: Spots, levels: np.ndarray, earlier_levels: np.ndarray, earlier_px: np.ndarray) -> np.ndarray:
    """The share of each spot's contrast that its place lacked in an earlier picture; NaN if that did not show it.

    It is 0 for what stands still, and 1 for a ball that has moved by its width. The place may be a pixel out.
    """
    is_shown = ((earlier_px >= 1) & (earlier_px < np.array(earlier_levels.shape[::-1]) - 1)).all(axis=1)
    columns, rows = earlier_px[is_shown].astype(int).T
    around = earlier_levels.ravel()[rows * earlier_levels.shape[1] + columns + _neighbours(earlier_levels)]
    peaks = levels[*spots.centres[is_shown].astype(int).T[::-1]].astype(float)
    changes = np.full(len(spots), np.nan)
    changes[is_shown] = np.maximum(peaks - around.max(axis=0), around.min(axis=0) - peaks)
    return (changes / (spots.contrasts + FLICKER)).clip(0, 1)


def _neighbours(image: np.ndarray) -> np.ndarray:
    """(9, 1) offsets in the flattened image."""
    return (np.arange(-1, 2)[:, None] * image.shape[1] + np.arange(-1, 2)).reshape(-1, 1)


@compiled()
def _clarity(
    bgr: np.ndarray, levels: np.ndarray, rows: np.ndarray, columns: np.ndarray, radii_px: np.ndarray
) -> np.ndarray:
    height, width = levels.shape
    clarity = np.empty(len(rows))
    for spot in range(len(rows)):
        v, u = rows[spot], columns[spot]
        mean, mean_square, green_points = 0.0, 0.0, 0
        for point in range(len(RING)):
            ring_u = min(max(int(u + 0.5 + radii_px[v] * RING[point, 0]), 0), width - 1)
            ring_v = min(max(int(v + 0.5 + radii_px[v] * RING[point, 1]), 0), height - 1)
            level = float(levels[ring_v, ring_u])
            mean += level / len(RING)
            mean_square += level * level / len(RING)
            blue, green = bgr[ring_v, ring_u, 0], bgr[ring_v, ring_u, 1]
            green_points += green > max(GRASS_GREEN_PER_BLUE * blue, bgr[ring_v, ring_u, 2])
        spread = np.sqrt(max(mean_square - mean * mean, 0.0)) + RING_NOISE
        clarity[spot] = (levels[v, u] - mean) / spread * (GRASS_WEIGHT if green_points >= LEAST_GREEN_POINTS else 1.0)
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
