"""Durations are stated in seconds, since the analysis rate is a setting. Here they become counts of analysed frames."""

import numpy as np

DEFAULT_STEP_S = 0.12  # between analysed frames, at the default rate on 25 fps video
GAP_STEPS = 2.5  # a longer step than this many median ones is a gap


def usual_step_s(times_s: np.ndarray) -> float:
    """The mean time from one analysed frame to the next. The times may have gaps, and may start again."""
    steps_s = np.diff(times_s)
    if not len(steps_s := steps_s[steps_s > 0]):
        return DEFAULT_STEP_S
    return round(float(steps_s[steps_s < GAP_STEPS * np.median(steps_s)].mean()), 3)


def steps_in(duration_s: float, step_s: float) -> int:
    """At least one."""
    return max(round(duration_s / step_s), 1)
