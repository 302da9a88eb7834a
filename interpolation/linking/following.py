"""A constant-velocity Kalman filter along each track, and tracks for sightings that come with none.

A state is x, y, vx, vy and, for either axis, the variance of position, its covariance with velocity, and the variance
of velocity.
"""

import math

import numpy as np

from interpolation.best.beliefs import kernel
from interpolation.best.hungarian import assign

ACCELERATION_M2_S3 = 1.2
SPEED_M2_S2 = 4.0  # of a player about whom nothing is known
JUMP_SIGMAS, LEAST_JUMP_M = 5.0, 0.6  # a sighting this far from its forecast is probably someone else
LONGEST_STEP_S = 1.5  # within a track
JOINING_GATE = 14.0  # -2 log density, less a constant, beyond which a sighting starts a new track
MOST_OPEN_TRACKS = 256


@kernel
def follow(times_s: np.ndarray, xy: np.ndarray, noise_m2: np.ndarray, is_first: np.ndarray, mark: bool) -> np.ndarray:
    """Each row's state, from the rows of its run so far. With `mark`, jumps are added to `is_first`."""
    states = np.zeros((len(times_s), 7))
    for row in range(len(times_s)):
        state = states[row]
        if not is_first[row]:
            _forecast(states[row - 1], times_s[row] - times_s[row - 1], state)
            squared_m2 = (xy[row, 0] - state[0]) ** 2 + (xy[row, 1] - state[1]) ** 2
            is_first[row] = mark and squared_m2 > max(JUMP_SIGMAS**2 * (state[4] + noise_m2[row]), LEAST_JUMP_M**2)
        _observe(state, xy[row, 0], xy[row, 1], noise_m2[row], is_first[row])
    return states


@kernel
def make_tracks(times_s: np.ndarray, xy: np.ndarray, noise_m2: np.ndarray) -> np.ndarray:
    """A track for each row, by the best assignment from frame to frame. Rows are in order of time."""
    tracks, states, ahead = np.arange(len(times_s)), np.zeros((len(times_s), 7)), np.zeros((MOST_OPEN_TRACKS, 7))
    lasts, count, first = np.zeros(2 * MOST_OPEN_TRACKS, np.int64), 0, 0
    costs = np.zeros((MOST_OPEN_TRACKS, MOST_OPEN_TRACKS))
    while first < len(times_s):
        size, still_open = 1, 0
        while first + size < len(times_s) and times_s[first + size] == times_s[first] and size < MOST_OPEN_TRACKS:
            size += 1
        for index in range(count):
            if times_s[first] - times_s[lasts[index]] <= LONGEST_STEP_S and still_open < MOST_OPEN_TRACKS:
                lasts[still_open] = lasts[index]
                _forecast(states[lasts[index]], times_s[first] - times_s[lasts[index]], ahead[still_open])
                still_open += 1
        count = still_open
        for new in range(size):
            for index in range(max(still_open, size)):
                variance = ahead[index, 4] + noise_m2[first + new]
                squared_m2 = (xy[first + new, 0] - ahead[index, 0]) ** 2 + (xy[first + new, 1] - ahead[index, 1]) ** 2
                cost = squared_m2 / variance + 2 * math.log(max(variance, 0.2)) - JOINING_GATE
                costs[new, index] = min(cost, 0.0) if index < still_open else 0.0
        for new, index in enumerate(assign(costs, size, max(still_open, size))):
            row, is_new = first + new, costs[new, index] == 0
            if is_new:
                lasts[count] = row
                count += 1
            else:
                for part in range(7):
                    states[row, part] = ahead[index, part]
                tracks[row], lasts[index] = tracks[lasts[index]], row
            _observe(states[row], xy[row, 0], xy[row, 1], noise_m2[row], is_new)
        first += size
    return tracks


@kernel
def _forecast(state: np.ndarray, seconds: float, result: np.ndarray) -> None:
    for axis in range(2):
        result[axis], result[2 + axis] = state[axis] + seconds * state[2 + axis], state[2 + axis]
    result[4] = state[4] + seconds * (2 * state[5] + seconds * (state[6] + seconds * ACCELERATION_M2_S3 / 3))
    result[5] = state[5] + seconds * (state[6] + seconds * ACCELERATION_M2_S3 / 2)
    result[6] = state[6] + seconds * ACCELERATION_M2_S3


@kernel
def _observe(state: np.ndarray, x: float, y: float, noise_m2: float, afresh: bool) -> None:
    if afresh:
        state[0], state[1], state[2], state[3] = x, y, 0.0, 0.0
        state[4], state[5], state[6] = noise_m2, 0.0, SPEED_M2_S2
        return
    gain, speed_gain = state[4] / (state[4] + noise_m2), state[5] / (state[4] + noise_m2)
    across, along = x - state[0], y - state[1]
    state[0], state[1] = state[0] + gain * across, state[1] + gain * along
    state[2], state[3] = state[2] + speed_gain * across, state[3] + speed_gain * along
    state[6] -= speed_gain * state[5]
    state[4], state[5] = (1 - gain) * state[4], (1 - gain) * state[5]
