"""Durations are stated in seconds, since the analysis rate is a setting. Here they become counts of analysed frames."""

import numpy as np

from interpolation import timing

DEFAULT_STEP_S = 0.12  # between analysed frames, at the default rate on 25 fps video


def usual_step_s(times_s: np.ndarray) -> float:
    """The mean time from one analysed frame to the next. The times may have gaps, and may start again."""
    return round(timing.usual_step_s(np.diff(times_s), DEFAULT_STEP_S), 3)


def steps_in(duration_s: float, step_s: float) -> int:
    """At least one."""
    return max(round(duration_s / step_s), 1)
