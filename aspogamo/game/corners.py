"""Where everyone stood as each corner was taken."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from aspogamo.football import pitch as laws
from aspogamo.game.networks import attacking_right
from aspogamo.run.run import Run
from interpolation.course import TEAMS

SET_UP_S = 1.0  # before the kick, when the runs have hardly begun
SEARCH_S = 3.0  # either side of that, for a moment that the broadcast showed
FEWEST_SEEN = 6
SHOT_WITHIN_S = 12.0
SHORT_M, EDGE_M = 15.0, 25.0  # from the corner flag; from the goal line


@dataclass(frozen=True, eq=False)
class CornerSetUp:
    """Everything is turned so that the corner's team attacks to the right."""

    event: pd.Series  # its row of `run.events`
    side: str  # `left` or `right`, facing the goal; empty if unknown
    time_s: float  # of the picture of the players
    is_seen: bool  # if not, the players are estimates
    led_to_shot: bool
    players: pd.DataFrame  # player, team, role, x, y, visible, error_m, zone


def corner_set_ups(run: Run) -> list[CornerSetUp]:
    """A player's `zone` is `goal_area`, `penalty_area`, `short`, `edge` or `back`."""
    events, set_ups = run.events, []
    shots = events[events["type"] == "shot"]
    corners = attacking_right(run, events[events["type"] == "corner"])
    moments_s = corners["time_s"].to_numpy(float) - SET_UP_S
    for (_, corner), wanted_s, near in zip(corners.iterrows(), moments_s, run.around(moments_s, SEARCH_S), strict=True):
        near = near[(near["period"] == corner["period"]) & near["team"].isin(TEAMS)]
        if near.empty:
            continue
        is_shown = near.groupby("time_s")["visible"].sum() >= FEWEST_SEEN
        times_s = (is_shown[is_shown] if is_shown.any() else is_shown).index.to_numpy()
        time_s = float(times_s[np.abs(times_s - wanted_s).argmin()])
        players = near.loc[near["time_s"] == time_s, ["player", "team", "role", "x", "y", "visible", "error_m"]]
        players[["x", "y"]] *= run.match.home_attacks[corner["period"]] * (1 if corner["team"] == "home" else -1)
        players = players.assign(zone=_zones(run.pitch, players, corner["y"])).reset_index(drop=True)
        is_own = (shots["team"] == corner["team"]) & (shots["period"] == corner["period"])
        led_to_shot = (is_own & (shots["time_s"] - corner["time_s"]).between(0, SHOT_WITHIN_S)).any()
        side = "left" if corner["y"] > 0 else "right" if corner["y"] < 0 else ""
        set_ups.append(CornerSetUp(corner, side, time_s, bool(is_shown.any()), bool(led_to_shot), players))
    return set_ups


def _zones(pitch: laws.Pitch, players: pd.DataFrame, corner_y: float) -> np.ndarray:
    depths_m, y = pitch.length_m / 2 - players["x"], players["y"]
    zones = {
        "goal_area": (depths_m <= laws.GOAL_AREA_DEPTH_M) & (y.abs() <= laws.GOAL_AREA_HALF_WIDTH_M),
        "penalty_area": (depths_m <= laws.PENALTY_AREA_DEPTH_M) & (y.abs() <= laws.PENALTY_AREA_HALF_WIDTH_M),
        "short": np.hypot(depths_m, y - corner_y) <= SHORT_M,
        "edge": depths_m <= EDGE_M,
    }
    return np.select(list(zones.values()), list(zones), "back")
