"""Anti-aliased tapered strokes with round ends, compiled. Lines, limbs, posts and shadows are all made of them.

A stroke is a row (u0, v0, u1, v1, radius0, radius1), in pixels from the picture's top left corner.
"""

import numpy as np
from numba import njit

AMBIENT = 0.72  # of a limb's colour, where the light only grazes it
LIGHT = (-0.35, -0.6, 0.72)  # towards the light: right, down and out of the picture
LIT_GAIN = 0.36


@njit(cache=True)
def _span(first: float, second: float, reach: float, length: int) -> tuple[int, int]:
    low, high = min(first, second) - reach, max(first, second) + reach + 1
    return int(min(max(low, 0), length)), int(min(max(high, 0), length))


@njit(cache=True, inline="always")
def _offset(stroke: np.ndarray, column: int, row: int) -> tuple[float, float, float]:
    """From the nearest point of the stroke's axis to a pixel's centre, and the stroke's radius at that point."""
    along_u, along_v = stroke[2] - stroke[0], stroke[3] - stroke[1]
    u, v = column + 0.5 - stroke[0], row + 0.5 - stroke[1]
    share = min(max((u * along_u + v * along_v) / (along_u**2 + along_v**2 + 1e-9), 0.0), 1.0)
    return u - share * along_u, v - share * along_v, stroke[4] + share * (stroke[5] - stroke[4])


@njit(cache=True, inline="always")
def _coverage(distance: float, radius: float, softness: float) -> float:
    """The share of a window `softness` wide that the stroke fills: one thinner than a pixel comes out fainter."""
    return max(min(distance + softness / 2, radius) - max(distance - softness / 2, -radius), 0.0) / softness


@njit(cache=True)
def tint(bgr: np.ndarray, strokes: np.ndarray, colour: np.ndarray, opacity: float, softness_px: float) -> None:
    """Lay one flat colour over the union of the strokes."""
    laid = np.zeros(bgr.shape[:2], np.float32)
    for stroke in strokes:
        reach = max(stroke[4], stroke[5]) + softness_px
        for row in range(*_span(stroke[1], stroke[3], reach, bgr.shape[0])):
            for column in range(*_span(stroke[0], stroke[2], reach, bgr.shape[1])):
                u, v, radius = _offset(stroke, column, row)
                alpha, before = opacity * _coverage(np.sqrt(u * u + v * v), radius, softness_px), laid[row, column]
                if alpha > before + 1e-3:
                    laid[row, column] = alpha
                    more = (alpha - before) / (1 - before)
                    for channel in range(3):
                        bgr[row, column, channel] = (
                            bgr[row, column, channel] * (1 - more) + colour[channel] * more + 0.5
                        )


@njit(cache=True)
def paint_solids(bgr: np.ndarray, strokes: np.ndarray, colours: np.ndarray) -> None:
    """Paint the strokes in order, each shaded as a round body."""
    for index, stroke in enumerate(strokes):
        reach = max(stroke[4], stroke[5]) + 1
        for row in range(*_span(stroke[1], stroke[3], reach, bgr.shape[0])):
            for column in range(*_span(stroke[0], stroke[2], reach, bgr.shape[1])):
                u, v, radius = _offset(stroke, column, row)
                distance = np.sqrt(u * u + v * v)
                alpha = _coverage(distance, radius, 1.0)
                if alpha > 0:
                    outer = max(radius, distance)
                    facing = (u * LIGHT[0] + v * LIGHT[1] + np.sqrt(outer**2 - distance**2) * LIGHT[2]) / outer
                    light = AMBIENT + LIT_GAIN * facing
                    for channel in range(3):
                        lit = min(colours[index, channel] * light, 255.0)
                        bgr[row, column, channel] = bgr[row, column, channel] * (1 - alpha) + lit * alpha + 0.5
