"""Run format 1 stored no periods, breaks or substitutions, so they are read back from its tracking table."""

from typing import Any

import numpy as np
import pandas as pd

from interpolation.course import Course

MATCH_KEYS = ("pitch", "team_names", "kit_colours", "names", "numbers")
LEAST_GAP_S, LEAST_GAP_STEPS = 1.0, 1.5  # dropped video frames leave shorter holes; a break leaves longer ones
JUMP_SPEED_M_S = 15.0  # when a quarter of all players move faster than this, the video has jumped in time


def nested_match(facts: dict[str, Any]) -> dict[str, Any]:
    """Format 1 kept the match's facts beside the recording's."""
    others = {key: value for key, value in facts.items() if key not in MATCH_KEYS}
    return others | {"match": {key: facts[key] for key in MATCH_KEYS}}


def match_of_run_1(tracking: pd.DataFrame) -> Course:
    from interpolation.handovers import substitutions_in
    from interpolation.stretches import periods_in  # with SciPy, which opening a later run does not need

    steps = tracking.groupby(["period", "team", "player"], observed=True)[["time_s", "x", "y"]].diff()
    is_gap = steps["time_s"] > max(LEAST_GAP_S, LEAST_GAP_STEPS * steps["time_s"].median())
    is_leap = np.hypot(steps["x"], steps["y"]) > JUMP_SPEED_M_S * steps["time_s"]
    shares = (is_gap | is_leap).groupby((tracking["time_s"] - steps["time_s"] / 2).round(2)).mean()
    breaks_s = tuple(shares.index[shares > 1 / 4].tolist())
    return Course(periods_in(tracking), breaks_s, substitutions=substitutions_in(tracking))
