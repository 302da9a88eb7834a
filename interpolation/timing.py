"""Steps within a list of times, and look-ups between two ascending ones."""

import numpy as np

GAP_STEPS = 2.5  # a longer step than this many median ones is a gap


def nearest(known_s: np.ndarray, times_s: np.ndarray, within_s: float = np.inf) -> np.ndarray:
    """The index of the known time nearest to each time; -1 where none is within reach."""
    if not len(known_s):
        return np.full(len(times_s), -1)
    index = np.searchsorted((known_s[:-1] + known_s[1:]) / 2, times_s)
    return np.where(np.abs(known_s[index] - times_s) <= within_s, index, -1)


def since_and_until(known_s: np.ndarray, times_s: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Seconds since the last known time and until the next; infinite where there is none, both 0 on one."""
    padded = np.r_[-np.inf, known_s, np.inf]
    return (
        times_s - padded[np.searchsorted(known_s, times_s, side="right")],
        padded[np.searchsorted(known_s, times_s) + 1] - times_s,
    )


def usual_step_s(steps_s: np.ndarray, otherwise_s: float) -> float:
    """The mean of the steps in time that are neither gaps nor steps back. They need not be even."""
    if not len(steps_s := steps_s[steps_s > 0]):
        return otherwise_s
    return float(steps_s[steps_s < GAP_STEPS * np.median(steps_s)].mean())
