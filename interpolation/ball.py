"""The ball between its sightings. It travels in straight lines, so it is not smoothed."""

import numpy as np

from interpolation.match import RADIUS_PER_SIGMA, Path, Stretch, resample
from interpolation.timing import since_and_until

USUAL_SIGMA_M = 0.25  # of a sighting that states none
# The radius that holds 90% of the errors of a straight line, against since x until / (since + until) in seconds.
BRIDGE_S = (0.0, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 30.0)
BRIDGE_RADIUS_M = (0.0, 2.5, 6.1, 12.6, 23.6, 40.3, 53.1, 55.5)
VELOCITY_SPAN_S = 0.2
LONGEST_HEIGHT_GAP_S = 0.55  # a flight rises 0.4 m above a straight line in this time
BESIDE_HEIGHT_S = 0.045


def ball_path(stretch: Stretch, times_s: np.ndarray) -> Path:
    rows = stretch.ball
    if not len(rows):
        xy = stretch.ball_at(times_s)
        return Path(xy, np.zeros_like(xy), np.full(len(xy), BRIDGE_RADIUS_M[-1]), rows)
    before, now, after = (resample(rows.xy, rows.time_s, times_s + way * VELOCITY_SPAN_S / 2) for way in (-1, 0, 1))
    with np.errstate(divide="ignore"):
        bridge_s = 1 / np.reciprocal(since_and_until(rows.time_s, times_s)).sum(axis=0)
    sigma_m = np.interp(times_s, rows.time_s, np.nan_to_num(rows.sigma_m, nan=USUAL_SIGMA_M))
    error_m = np.hypot(RADIUS_PER_SIGMA * sigma_m, np.interp(bridge_s, BRIDGE_S, BRIDGE_RADIUS_M))
    return Path(now, (after - before) / VELOCITY_SPAN_S, error_m, rows, _heights_m(stretch, times_s))


def _heights_m(stretch: Stretch, times_s: np.ndarray) -> np.ndarray:
    """Known at a sighting that has a height, and between two that are close."""
    is_given = np.isfinite(stretch.ball_heights_m)
    given_s, given_m = stretch.ball.time_s[is_given], stretch.ball_heights_m[is_given].clip(0)
    if not len(given_s):
        return np.full(len(times_s), np.nan)
    since_s, until_s = since_and_until(given_s, times_s)
    is_close = (since_s + until_s <= LONGEST_HEIGHT_GAP_S) | (np.minimum(since_s, until_s) <= BESIDE_HEIGHT_S)
    return np.where(is_close, np.interp(times_s, given_s, given_m), np.nan)
