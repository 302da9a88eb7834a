"""Nobody is shown running or turning faster than a person can. Such a moment is noise, and is smoothed away."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from interpolation.match import Path

TOP_SPEED_M_S, TOP_ACCELERATION_M_S2 = 10.5, 8.5
SMOOTHINGS_S = (0.15, 0.25, 0.4, 0.6, 0.8)  # tried in turn, each only where the last was not enough


def humanly(path: Path, times_s: np.ndarray) -> Path:
    """The radius grows by however far the path is moved."""
    times_s, firsts, of_row = np.unique(times_s, return_index=True, return_inverse=True)  # a time may be asked twice
    if len(times_s) < 3:
        return path
    given = path.xy[firsts]
    xy, step_s = given, float(np.median(np.diff(times_s)))
    for smoothing_s in SMOOTHINGS_S:
        velocities = np.diff(xy, axis=0) / np.diff(times_s)[:, None]
        accelerations = np.diff(velocities, axis=0) / ((times_s[2:] - times_s[:-2]) / 2)[:, None]
        is_beyond = (np.hypot(*velocities[1:].T) > TOP_SPEED_M_S) | (np.hypot(*accelerations.T) > TOP_ACCELERATION_M_S2)
        if not is_beyond.any():
            break
        sigma = smoothing_s / step_s
        reach = int(np.ceil(4 * sigma))
        near = gaussian_filter1d(maximum_filter1d(np.pad(is_beyond, 1).astype(float), 2 * reach + 1), sigma)
        mirrored = np.pad(xy, ((reach, reach), (0, 0)), "reflect", reflect_type="odd")  # keeps the speed at the ends
        xy = xy + near[:, None] * (gaussian_filter1d(mirrored, sigma, axis=0)[reach:-reach] - xy)
    if xy is given:
        return path
    moves, velocities = (xy - given)[of_row], np.gradient(xy - given, times_s, axis=0)[of_row]
    error_m = np.hypot(path.error_m, np.hypot(*moves.T))
    return replace(path, xy=path.xy + moves, velocity=path.velocity + velocities, error_m=error_m)
