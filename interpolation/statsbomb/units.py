"""StatsBomb's pitch is 120 x 80 units whatever its real size, with the origin at the top left and y downwards."""

import numpy as np
from numpy.typing import ArrayLike

PITCH_UNITS = np.array([120.0, 80.0])
Y_UP = (1, -1)


def to_metres(units: ArrayLike, pitch_size_m: tuple[float, float]) -> np.ndarray:
    """For a team that attacks to the right; negate the result for one that attacks to the left."""
    return (np.asarray(units) / PITCH_UNITS - 0.5) * pitch_size_m * Y_UP


def to_units(metres: ArrayLike, pitch_size_m: tuple[float, float]) -> np.ndarray:
    return (np.asarray(metres) * Y_UP / pitch_size_m + 0.5) * PITCH_UNITS
