"""The thirds of the pitch."""

import numpy as np

from aspogamo.football.pitch import Pitch

ZONES = ("own_third", "middle_third", "final_third")


def third_of(x: np.ndarray, pitch: Pitch) -> np.ndarray:
    """An index of `ZONES`, for a team that attacks to the right."""
    return np.digitize(x, np.array([-1, 1]) * pitch.length_m / 6)
