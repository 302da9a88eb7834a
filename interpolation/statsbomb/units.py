"""StatsBomb's pitch is 120 x 80 units whatever its real size, with the origin at the top left and y downwards.

Its markings sit at fixed units, so each axis is converted piecewise, from one marking to the next.
"""

import numpy as np
from numpy.typing import ArrayLike

PITCH_UNITS = np.array([120.0, 80.0])
Y_UP = (1, -1)
SMALLEST_PITCH_M = (90.0, 45.0)  # that the laws allow; on a smaller one the markings are taken to shrink with it
# Each marking as (units, metres).
FROM_GOAL_LINE = np.array([(22, 20.15), (18, 16.5), (12, 11.0), (6, 5.5), (0, 0)])  # arc, box, spot, goal area, line
FROM_HALFWAY = np.array([(0, 0), (10, 9.15)])  # the centre circle
FROM_LONG_AXIS = np.array([(0, 0), (4, 3.66), (10, 9.16), (22, 20.16)])  # post, goal area, box


def to_metres(units: ArrayLike, pitch_size_m: tuple[float, float]) -> np.ndarray:
    """For a team that attacks to the right; negate the result for one that attacks to the left."""
    centred = (np.asarray(units) - PITCH_UNITS / 2) * Y_UP
    return _convert(centred, _markings(pitch_size_m))


def to_units(metres: ArrayLike, pitch_size_m: tuple[float, float]) -> np.ndarray:
    markings = [pairs[:, ::-1] for pairs in _markings(pitch_size_m)]
    return _convert(np.asarray(metres), markings) * Y_UP + PITCH_UNITS / 2


def _markings(pitch_size_m: tuple[float, float]) -> list[np.ndarray]:
    """For x and for y, each marking's (units, metres) from the centre spot, out to the pitch's edge."""
    goal_line, touchline = np.c_[PITCH_UNITS, pitch_size_m] / 2
    scale = (1, min(1, *np.divide(pitch_size_m, SMALLEST_PITCH_M)))
    return [
        np.vstack([FROM_HALFWAY * scale, goal_line - FROM_GOAL_LINE * scale]),
        np.vstack([FROM_LONG_AXIS * scale, touchline]),
    ]


def _convert(points: np.ndarray, markings: list[np.ndarray]) -> np.ndarray:
    """From the markings' first column to their second. Off the pitch, the scale is that of the whole axis."""
    axes = []
    for values, (given, wanted) in zip(np.moveaxis(points, -1, 0), map(np.transpose, markings), strict=True):
        on_pitch = np.sign(values) * np.interp(np.abs(values), given, wanted)
        axes.append(np.where(np.abs(values) > given[-1], values * wanted[-1] / given[-1], on_pitch))
    return np.stack(axes, axis=-1)
