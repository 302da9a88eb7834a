"""From a path at one step a second to one through every sighting, at any time.

The path is a cubic spline through the steps plus a residual that follows the sightings and dies away within seconds
of them. The residual is a Matern-3/2 process, r'' = -2 r' / T - r / T^2 + noise, smoothed by a Kalman filter and the
backward pass of Durbin and Koopman. So position and velocity are continuous when a player enters the view.
"""

import math

import numpy as np
from scipy.interpolate import CubicSpline

from interpolation.best.beliefs import kernel
from interpolation.best.limits import humanly
from interpolation.match import RADIUS_PER_SIGMA, Path, Sightings
from interpolation.parts import in_parts

RESIDUAL_S = 1.2  # T: longer is smoother, and carries a turn at the edge of the view further
RESIDUAL_M2 = 1.0
ACCELERATION_M2_S3 = 0.45  # of the median player, whose bends are not to be taken for noise
MAX_CHORD_S = 2.5  # three sightings further apart than this say nothing about noise
MIN_JITTER_M = 0.05
UNKNOWN_JITTER_M = 0.3  # with too few sightings to measure it
MEDIAN_SQUARE = 1.386  # of the length of a two-dimensional unit Gaussian


def jitter_m(seen: Sightings) -> np.ndarray:
    """The part of each sighting's error that changes from frame to frame, and so can be smoothed away.

    It is measured as the distance of each sighting from the chord between its neighbours, and shared out in
    proportion to the stated `sigma_m`.
    """
    stated = seen.sigma_m > 0
    relative = (
        np.where(stated, seen.sigma_m / np.median(seen.sigma_m[stated]), 1) if stated.any() else np.ones(len(seen))
    )
    order = np.argsort(seen.slot, kind="stable")
    parts = (order[part.start : part.stop + 2] for part in in_parts(len(order)))
    squares_m2, bends_m2 = np.hstack([_off_chords_m2(seen, rows) for rows in parts])
    if not len(squares_m2):
        return np.where(stated, seen.sigma_m, UNKNOWN_JITTER_M)
    noise_m2 = np.median(squares_m2) / MEDIAN_SQUARE - np.median(bends_m2)
    return np.maximum(np.sqrt(max(noise_m2, 0)) * relative, MIN_JITTER_M)


def _off_chords_m2(seen: Sightings, rows: np.ndarray) -> np.ndarray:
    """For rows between two others: their squared distances from the chord, and the part that running explains."""
    slot, time_s, xy = seen.slot[rows], seen.time_s[rows], seen.xy[rows]
    middle = 1 + np.flatnonzero((slot[2:] == slot[:-2]) & (time_s[2:] - time_s[:-2] <= MAX_CHORD_S))
    before_s, after_s = time_s[middle] - time_s[middle - 1], time_s[middle + 1] - time_s[middle]
    share = before_s / (before_s + after_s)
    off_chord = xy[middle] - xy[middle - 1] - share[:, None] * (xy[middle + 1] - xy[middle - 1])
    bend_m2 = ACCELERATION_M2_S3 * before_s * after_s**2 * share / 3
    return np.array([(off_chord**2).sum(axis=1), bend_m2]) / (1 + share**2 + (1 - share) ** 2)


def draw_path(
    steps_s: np.ndarray, xy: np.ndarray, variance: np.ndarray, seen: Sightings, noise_m: np.ndarray, times_s: np.ndarray
) -> Path:
    """One player's path, from his positions and variances at the steps and his own sightings."""
    spline = CubicSpline(steps_s, xy, bc_type="natural")
    all_s = np.union1d(seen.time_s, times_s)
    residuals, noise_m2 = np.zeros((len(all_s), 2)), np.zeros(len(all_s))
    measured = np.searchsorted(all_s, seen.time_s)
    residuals[measured], noise_m2[measured] = seen.xy - spline(seen.time_s), noise_m**2
    smoothed = _smooth_residuals(all_s, residuals, noise_m2)[np.searchsorted(all_s, times_s)]
    # Near a sighting the residual's variance is all there is; as it saturates, the team model's takes over.
    unexplained = smoothed[:, 4] / RESIDUAL_M2
    total_m2 = smoothed[:, 4] + unexplained * np.maximum(np.interp(times_s, steps_s, variance) - RESIDUAL_M2, 0)
    if len(seen):  # stated error beyond the jitter is the camera's, which lasts and cannot be averaged away
        total_m2 += np.interp(times_s, seen.time_s, np.fmax(seen.sigma_m**2 - noise_m**2, 0))
    position, velocity = spline(times_s) + smoothed[:, :2], spline(times_s, 1) + smoothed[:, 2:4]
    return humanly(Path(position, velocity, RADIUS_PER_SIGMA * np.sqrt(total_m2), seen), times_s)


@kernel
def _transition(seconds: float) -> tuple[float, float, float, float]:
    ratio = seconds / RESIDUAL_S
    decay = math.exp(-ratio)
    return decay * (1 + ratio), decay * seconds, -decay * ratio / RESIDUAL_S, decay * (1 - ratio)


@kernel
def _sandwich(f: tuple[float, float, float, float], p: float, q: float, r: float) -> tuple[float, float, float]:
    """F M F' for the symmetric M = [[p, q], [q, r]]."""
    a, b, c, d = f
    return (
        a * a * p + 2 * a * b * q + b * b * r,
        a * c * p + (a * d + b * c) * q + b * d * r,
        c * c * p + 2 * c * d * q + d * d * r,
    )


@kernel
def _smooth_residuals(times_s: np.ndarray, values: np.ndarray, noise_m2: np.ndarray) -> np.ndarray:
    """x, y, vx, vy and the variance of position at each time. A noise of 0 marks a time with no measurement."""
    count, speed_m2 = len(times_s), RESIDUAL_M2 / RESIDUAL_S**2
    states, covariances, weights = np.empty((count, 5)), np.empty((count, 3)), np.zeros(count)
    mean, p, q, r = np.zeros(4), RESIDUAL_M2, 0.0, speed_m2
    for k in range(count):
        f = _transition(times_s[k] - times_s[max(k - 1, 0)])
        p, q, r = _sandwich(f, p - RESIDUAL_M2, q, r - speed_m2)
        p, r = p + RESIDUAL_M2, r + speed_m2
        covariances[k, 0], covariances[k, 1], covariances[k, 2] = p, q, r
        weight = weights[k] = 1 / (p + noise_m2[k]) if noise_m2[k] > 0 else 0.0
        for axis in range(2):
            states[k, axis] = f[0] * mean[axis] + f[1] * mean[2 + axis]
            states[k, 2 + axis] = f[2] * mean[axis] + f[3] * mean[2 + axis]
            error = weight * (values[k, axis] - states[k, axis])
            mean[axis], mean[2 + axis] = states[k, axis] + p * error, states[k, 2 + axis] + q * error
        p, q, r = p - weight * p * p, q - weight * p * q, r - weight * q * q
    pull, n0, n1, n2 = np.zeros(4), 0.0, 0.0, 0.0
    for k in range(count - 1, -1, -1):
        p, q, r, weight = covariances[k, 0], covariances[k, 1], covariances[k, 2], weights[k]
        a, b, c, d = _transition(times_s[min(k + 1, count - 1)] - times_s[k])
        back = (a - weight * (a * p + b * q), c - weight * (c * p + d * q), b, d)  # (F - F K H)'
        n0, n1, n2 = _sandwich(back, n0, n1, n2)
        n0 += weight
        for axis in range(2):
            first = weight * (values[k, axis] - states[k, axis]) + back[0] * pull[axis] + back[1] * pull[2 + axis]
            pull[axis], pull[2 + axis] = first, back[2] * pull[axis] + back[3] * pull[2 + axis]
            states[k, axis] += p * pull[axis] + q * pull[2 + axis]
            states[k, 2 + axis] += q * pull[axis] + r * pull[2 + axis]
        states[k, 4] = max(p - (p * p * n0 + 2 * p * q * n1 + q * q * n2), 0.0)
    return states
