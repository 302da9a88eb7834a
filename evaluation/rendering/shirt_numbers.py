"""Numbers on the backs of shirts, as strokes that curve round the trunk and crease with the gait.

The digits are a design of the renderer's own, so that no reader has been trained on them.
"""

import itertools
from functools import cache

import numpy as np

HEIGHT_M, WIDTH_M, SPACING_M, STROKE_RADIUS_M = 0.21, 0.095, 0.145, 0.017
BOTTOM_M = 0.17  # up the spine from the hips
TRUNK_DEPTH_M, TRUNK_HALF_WIDTH_M = 0.125, 0.19
CREASE_M = 0.012
LONGEST_STROKE = 0.3  # of a digit's size, so that it can bend


def _arc(
    x: float, y: float, reach_x: float, reach_y: float, from_deg: float, to_deg: float
) -> list[tuple[float, float]]:
    angles = np.radians(np.linspace(from_deg, to_deg, 2 + int(abs(to_deg - from_deg) / 36)))
    return list(zip(x + reach_x * np.cos(angles), y + reach_y * np.sin(angles), strict=True))


SIX = [*_arc(0.5, 0.75, 0.5, 0.25, 35, 180), *_arc(0.5, 0.3, 0.5, 0.3, 180, 540)]
DIGITS = [  # one pen line each, in a unit square with y up
    [*_arc(0.5, 0.75, 0.5, 0.25, 0, 180), *_arc(0.5, 0.25, 0.5, 0.25, 180, 360), (1, 0.75)],
    [(0.2, 0.82), (0.62, 1), (0.62, 0)],
    [*_arc(0.5, 0.74, 0.5, 0.26, 170, -30), (0, 0), (1, 0)],
    [*_arc(0.48, 0.77, 0.47, 0.23, 160, -90), *_arc(0.48, 0.27, 0.52, 0.27, 90, -160)],
    [(0.78, 0), (0.78, 1), (-0.05, 0.28), (1.05, 0.28)],
    [(0.95, 1), (0.1, 1), *_arc(0.47, 0.32, 0.53, 0.32, 140, -155)],
    SIX,
    [(0, 1), (1, 1), (0.3, 0)],
    [*_arc(0.5, 0.77, 0.44, 0.23, -90, 270), *_arc(0.5, 0.27, 0.5, 0.27, 90, 450)],
    [(1 - x, 1 - y) for x, y in SIX],
]


def number_on_back(number: int, lean_rad: float, gait_rad: float) -> tuple[np.ndarray, np.ndarray]:
    """(strokes, 2, 3) ends and the cloth's (strokes, 3) normals, forwards, left and up from the hips."""
    right_m, up_m = np.moveaxis(_flat_strokes(number), -1, 0)
    around = (right_m + CREASE_M * np.sin(28 * up_m + gait_rad)) / TRUNK_HALF_WIDTH_M + 0.25 * np.sin(gait_rad)
    up_m = up_m + BOTTOM_M + CREASE_M * np.sin(22 * right_m + 2 * gait_rad)
    forward_m = up_m * np.sin(lean_rad) - TRUNK_DEPTH_M * np.cos(around)
    ends = np.stack([forward_m, -TRUNK_HALF_WIDTH_M * np.sin(around), up_m * np.cos(lean_rad)], axis=-1)
    middle = around.mean(axis=1)
    return ends, np.c_[-np.cos(middle) / TRUNK_DEPTH_M, -np.sin(middle) / TRUNK_HALF_WIDTH_M, 0 * middle]


@cache
def _flat_strokes(number: int) -> np.ndarray:
    """(strokes, 2, 2) in metres, to the right and up as a reader sees them."""
    strokes = []
    for place, digit in enumerate(str(number)):
        left_m = (place - (len(str(number)) - 1) / 2) * SPACING_M - WIDTH_M / 2
        corners = np.array(DIGITS[int(digit)])
        for start, end in itertools.pairwise(corners):
            points = np.linspace(start, end, 2 + int(np.linalg.norm(end - start) / LONGEST_STROKE))
            points = points * (WIDTH_M, HEIGHT_M) + (left_m, 0)
            strokes.append(np.stack([points[:-1], points[1:]], axis=1))
    return np.concatenate(strokes)
