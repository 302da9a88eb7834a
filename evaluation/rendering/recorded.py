"""Play taken from a tracking table."""

import numpy as np
import pandas as pd

from aspogamo.football.pitch import Pitch
from evaluation.rendering.invented import officials_following
from evaluation.rendering.passage import RATE_HZ, Passage


def recorded_play(rows: pd.DataFrame, pitch: Pitch) -> Passage:
    """One period's rows (time_s, team, player, role, x, y and perhaps the ball's z), with officials added."""
    times_s = np.arange(rows["time_s"].min(), rows["time_s"].max() + 0.5 / RATE_HZ, 1 / RATE_HZ)

    def path(one: pd.DataFrame) -> np.ndarray:
        one = one.dropna(subset=["x", "y"]).sort_values("time_s")
        return np.column_stack([np.interp(times_s, one["time_s"], one[axis]) for axis in "xy"])

    balls = rows[rows["team"] == "ball"].sort_values("time_s")
    heights_m = np.interp(times_s, balls["time_s"], balls["z"].fillna(0)) if "z" in balls else np.zeros(len(times_s))
    ball = np.c_[path(balls), heights_m.clip(0)]
    players = [one for _, one in rows[rows["team"].isin(["home", "away"])].groupby(["team", "role", "player"])]
    teams, roles = ([one[column].iloc[0] for one in players] for column in ("team", "role"))
    positions = np.concatenate([np.stack(list(map(path, players)), axis=1), officials_following(ball, pitch)], axis=1)
    return Passage(np.array(teams + ["official"] * 3), np.array(roles + ["referee"] * 3), positions, ball)
