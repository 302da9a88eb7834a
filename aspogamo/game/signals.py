"""Small operations on series that have a value for each row of a scene."""

import numpy as np
from scipy.ndimage import uniform_filter1d

from aspogamo.compiling import compiled
from aspogamo.game.scene import rows_in


def spans(flags: np.ndarray) -> np.ndarray:
    """The first row, and the row after the last, of each run of true flags."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def last_true(flags: np.ndarray) -> np.ndarray:
    """The latest row so far whose flag is true, down the first axis; 0 before there is one."""
    rows = np.arange(len(flags), dtype=np.int32).reshape(-1, *[1] * (flags.ndim - 1))
    return np.maximum.accumulate(rows * flags)


def next_true(flags: np.ndarray) -> np.ndarray:
    """As `last_true`, looking ahead; the last row where there is none."""
    return len(flags) - 1 - last_true(flags[::-1])[::-1]


def shifted(values: np.ndarray, rows: int) -> np.ndarray:
    """The value that many rows later. A scene begins and ends with blank rows, so nothing comes round."""
    return np.roll(values, -rows, axis=0)


def window_mean(values: np.ndarray, from_s: float, to_s: float) -> np.ndarray:
    """The mean of the values that are not NaN between two offsets from each row; NaN if there are none."""
    size, is_known = rows_in(to_s - from_s) + 1, np.isfinite(values)
    origin = -rows_in(from_s) - size // 2
    total, share = (
        uniform_filter1d(each, size, axis=0, mode="constant", origin=origin)
        for each in (np.where(is_known, values, 0), is_known.astype(values.dtype))
    )
    return total / np.where(share > 0.5 / size, share, np.nan)


@compiled()
def best_path(scores: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """Viterbi's path through (rows, states) log scores. `transitions[a, b]` is added for each step from a to b."""
    count, states = scores.shape
    came_from, totals, following = np.zeros((count, states), np.int16), np.zeros(states), np.zeros(states)
    state = 0
    for row in range(count):
        for after in range(states):
            best = 0
            for before in range(1, states):
                if totals[before] + transitions[before, after] > totals[best] + transitions[best, after]:
                    best = before
            came_from[row, after] = best
            following[after] = totals[best] + transitions[best, after] + scores[row, after]
        totals, following = following, totals
    for after in range(states):
        if totals[after] > totals[state]:
            state = after
    path = np.zeros(count, np.int64)
    for row in range(count - 1, -1, -1):
        path[row] = state
        state = came_from[row, state]
    return path
