"""Widen each player's radius by the chance that the sightings about that time were somebody else's.

The error is then a mixture of two round Gaussians, and the radius r that holds nine in ten solves

    (1 - p) exp(-r^2 / 2 s^2) + p exp(-r^2 / 2 (s^2 + w^2)) = 0.1.
"""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from interpolation.match import RADIUS_PER_SIGMA

MISTAKEN_SIGMA_M = 10.0  # w: how far a player is from a team-mate who is taken for him
NEWTON_STEPS = 6
KEYS = ["period", "team", "player"]

Doubts = dict[Hashable, tuple[np.ndarray, np.ndarray]]  # by `KEYS`: the times of the sightings, and each one's doubt


def doubts_in(observations: pd.DataFrame) -> Doubts:
    """Of a table in order of time. Empty if every name is sure."""
    if not (observations.name_confidence < 1).any():
        return {}
    seen_s, doubts = (
        observations.time_s.to_numpy(float),
        1 - observations.name_confidence.fillna(1).to_numpy(np.float32),
    )
    return {key: (seen_s[own], doubts[own]) for key, own in observations.groupby(KEYS, observed=True).indices.items()}


def with_mistakes(tracking: pd.DataFrame, doubts: Doubts) -> pd.DataFrame:
    if not doubts:
        return tracking
    times_s, error_m = tracking.time_s.to_numpy(), tracking.error_m.to_numpy().copy()
    for key, rows in tracking.groupby(KEYS, observed=True).indices.items():
        if key in doubts:
            error_m[rows] = _radius_m(error_m[rows], np.interp(times_s[rows], *doubts[key]))
    return tracking.assign(error_m=error_m)


def _radius_m(right_m: np.ndarray, doubts: np.ndarray) -> np.ndarray:
    """By Newton's method on the logarithm, which is convex in r^2."""
    narrow_m2 = 2 * (np.maximum(right_m.astype(float), 1e-3) / RADIUS_PER_SIGMA) ** 2
    wide_m2 = narrow_m2 + 2 * MISTAKEN_SIGMA_M**2
    outside = np.exp(-(RADIUS_PER_SIGMA**2) / 2)
    squared_m2 = -np.log(outside) * narrow_m2
    for _ in range(NEWTON_STEPS):
        near, far = (1 - doubts) * np.exp(-squared_m2 / narrow_m2), doubts * np.exp(-squared_m2 / wide_m2)
        squared_m2 += np.log((near + far) / outside) * (near + far) / (near / narrow_m2 + far / wide_m2)
    return np.sqrt(squared_m2)
