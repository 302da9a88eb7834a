"""Small bright spots of about a ball's size, and the patches around them: the cheap first step of finding it."""

from dataclasses import dataclass

import cv2
import numpy as np

from aspogamo.compiling import compiled
from aspogamo.rows import Rows

# White, yellow and orange all stand out from grass in red; from grass in glaring sun, white does only in blue.
BLUE_WEIGHT, RED_WEIGHT = 85, 171  # in 256ths
FLICKER = 3.0  # levels by which compression changes a still picture
LEAST_CONTRAST = 7  # levels above the surroundings; the texture of grass stays below
SMOOTHING_PX = 1.2  # merges a ball's panels into one peak
SURROUNDINGS_PX = 14  # two or three balls wide, at the size of picture that is searched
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
    mixed = np.empty(bgr.shape[:2], np.uint8)
    _mix(bgr.reshape(-1), mixed.reshape(-1))
    return cv2.GaussianBlur(mixed, (5, 5), SMOOTHING_PX)


def find_spots(bgr: np.ndarray, levels: np.ndarray, diameters_px: np.ndarray) -> Spots:
    """The local maxima of the levels, given the ball's size in each row."""
    half_size = [(side + 1) // 2 for side in levels.shape[::-1]]
    surroundings = cv2.blur(cv2.resize(levels, half_size), (SURROUNDINGS_PX // 2,) * 2)
    is_peak = _peaks(levels, cv2.dilate(levels, np.ones((3, 3), np.uint8)), surroundings)
    radii_px = np.maximum(RING_RADIUS * diameters_px, SMALLEST_RING_PX)
    return Spots(*_described(bgr, levels, surroundings, is_peak, np.flatnonzero(is_peak), radii_px))


@compiled()
def _mix(bgr: np.ndarray, mixed: np.ndarray) -> None:
    for pixel in range(len(mixed)):
        blue, red = np.uint16(bgr[3 * pixel]), np.uint16(bgr[3 * pixel + 2])
        mixed[pixel] = np.uint16(BLUE_WEIGHT * blue + RED_WEIGHT * red + 128) >> 8


@compiled()
def _peaks(levels: np.ndarray, highest: np.ndarray, surroundings: np.ndarray) -> np.ndarray:
    """The surroundings are at half the size."""
    is_peak, least = np.empty(levels.shape, np.bool_), np.empty(2 * surroundings.shape[1], np.int16)
    for v in range(len(levels)):
        if v % 2 == 0:
            around = surroundings[v // 2]
            for u in range(len(around)):
                least[2 * u] = least[2 * u + 1] = around[u] + LEAST_CONTRAST
        row, tops, flags = levels[v], highest[v], is_peak[v]
        for u in range(len(row)):
            flags[u] = (row[u] == tops[u]) & (np.int16(row[u]) >= least[u])
    return is_peak


@compiled()
def motions(
    centres: np.ndarray, contrasts: np.ndarray, levels: np.ndarray, earlier_levels: np.ndarray, earlier_px: np.ndarray
) -> np.ndarray:
    """The share of each spot's contrast that its place lacked in an earlier picture; NaN if that did not show it.

    It is 0 for what stands still, and 1 for a ball that has moved by its width. The place may be a pixel out.
    """
    height, width = earlier_levels.shape
    shares = np.full(len(centres), np.nan)
    for spot in range(len(centres)):
        if 1 <= earlier_px[spot, 0] < width - 1 and 1 <= earlier_px[spot, 1] < height - 1:
            u, v, lowest, highest = int(earlier_px[spot, 0]), int(earlier_px[spot, 1]), 255.0, 0.0
            for row in range(v - 1, v + 2):
                for column in range(u - 1, u + 2):
                    lowest, highest = (
                        min(lowest, earlier_levels[row, column]),
                        max(highest, earlier_levels[row, column]),
                    )
            peak = float(levels[int(centres[spot, 1]), int(centres[spot, 0])])
            shares[spot] = min(max(peak - highest, lowest - peak, 0.0) / (contrasts[spot] + FLICKER), 1.0)
    return shares


@compiled()
def _described(
    bgr: np.ndarray,
    levels: np.ndarray,
    surroundings: np.ndarray,
    is_peak: np.ndarray,
    peaks: np.ndarray,
    radii_px: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The fields of `Spots`, for peaks that are counted along the rows."""
    height, width = levels.shape
    centres, heights, clarity, count = np.empty((len(peaks), 2)), np.empty(len(peaks)), np.empty(len(peaks)), 0
    for peak in peaks:
        v, u = divmod(peak, width)
        if (u and is_peak[v, u - 1]) or (v and is_peak[v - 1, u] and not (u and is_peak[v - 1, u - 1])):
            continue  # a saturated ball is a plateau of equal maxima
        mean, mean_square, green_points = 0.0, 0.0, 0
        for point in range(len(RING)):
            ring_u = min(max(int(u + 0.5 + radii_px[v] * RING[point, 0]), 0), width - 1)
            ring_v = min(max(int(v + 0.5 + radii_px[v] * RING[point, 1]), 0), height - 1)
            level = float(levels[ring_v, ring_u])
            mean, mean_square = mean + level, mean_square + level * level
            blue, green = bgr[ring_v, ring_u, 0], bgr[ring_v, ring_u, 1]
            green_points += green > max(GRASS_GREEN_PER_BLUE * blue, bgr[ring_v, ring_u, 2])
        mean, mean_square = mean / len(RING), mean_square / len(RING)
        spread = np.sqrt(max(mean_square - mean * mean, 0.0)) + RING_NOISE
        weight = GRASS_WEIGHT if green_points >= LEAST_GREEN_POINTS else 1.0
        centres[count, 0], centres[count, 1] = u + 0.5, v + 0.5
        heights[count] = float(levels[v, u]) - surroundings[v // 2, u // 2]
        clarity[count] = (levels[v, u] - mean) / spread * weight
        count += 1
    return centres[:count], heights[:count], clarity[:count]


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
