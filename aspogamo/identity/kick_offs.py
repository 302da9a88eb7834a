"""Where each team keeps to its own half, as before a kick-off and in the warm-up, and where play breaks out of that."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from aspogamo.broadcast.footage import runs_of

FEWEST_A_TEAM = 3
OVER_THE_LINE_M = 1.0
STRAY_SHARE = 0.1  # the kicker may stand in the other half, and someone may be given to the wrong team
SHORTEST_WAIT_S, LONGEST_FLICKER_S = 1.0, 1.1
STANDING_M_S = 1.0  # everyone's mean speed
LONGEST_CROSSING_S, USUAL_CROSSING_S = 4.0, 1.0  # from the kick until players are over the line


class KickOff(NamedTuple):
    time_s: float
    home_side: int  # -1 for the left


def sides_kept(people: pd.DataFrame) -> pd.DataFrame:
    """For each frame that shows both teams: its time, the mean speed, and the half that home keeps to, or 0."""
    players = people[people["is_home"] | people["is_away"]]
    homewards_m = players["x"].where(players["is_home"], -players["x"])
    frames = players.assign(left=homewards_m < -OVER_THE_LINE_M, right=homewards_m > OVER_THE_LINE_M).groupby("frame")
    means = frames[["time_s", "speed_m_s", "left", "right"]].mean()
    side = (means["left"] <= STRAY_SHARE).astype(int) - (means["right"] <= STRAY_SHARE)
    return means.assign(side=side)[frames[["is_home", "is_away"]].sum().min(axis=1) >= FEWEST_A_TEAM]


def find_kick_offs(sides: pd.DataFrame, stretches: np.ndarray) -> list[KickOff]:
    """`sides` is from `sides_kept`, and `stretches` has the number of each row's stretch."""
    times_s, speeds_m_s, kick_offs = sides["time_s"].to_numpy(), sides["speed_m_s"].to_numpy(), []
    for side in (-1, 1):
        is_waiting = sides["side"].to_numpy() == side
        for flicker in runs_of(~is_waiting):
            is_inner = flicker.start > 0 and flicker.stop < len(times_s)
            is_waiting[flicker] = is_inner and times_s[flicker.stop] - times_s[flicker.start] < LONGEST_FLICKER_S
        for wait in runs_of(is_waiting):
            wait_s = times_s[wait][stretches[wait] == stretches[wait[-1]]]
            breaks_out = wait.stop < len(times_s) and stretches[wait.stop] == stretches[wait[-1]]
            if breaks_out and wait_s[-1] - wait_s[0] >= SHORTEST_WAIT_S:
                is_last = times_s[wait] >= max(wait_s[-1] - LONGEST_CROSSING_S, wait_s[0])
                standing_s = times_s[wait][is_last & (speeds_m_s[wait] < STANDING_M_S)]
                kick_offs.append(KickOff(standing_s[-1] if len(standing_s) else wait_s[-1] - USUAL_CROSSING_S, side))
    return sorted(kick_offs)
