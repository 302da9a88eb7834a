"""A scripted minute and a half: passes, an interception, a throw-in, a goal, an unseen kick-off, and a corner."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from aspogamo.football.match import Match
from aspogamo.run.facts import Facts
from aspogamo.run.run import Run
from interpolation.course import Period

SECONDS = 100
FORMATION = [(-48, 0), (-30, 24), (-32, 8), (-32, -8), (-30, -24)]
FORMATION += [(-17, 12), (-19, -4), (-16, -20), (-7, 22), (-5, 5), (-6, -12)]
PLAYERS = [f"{team}_{n}" for team in ("home", "away") for n in range(1, 12)]
DEAD = [(14, 24), (33, 56), (66.5, 86)]
CUTAWAY = (36, 56.8)
# Who has the ball from when to when, or where it is.
BALL = [
    *[("home_4", 0, 2), ("home_6", 3.4, 5), ("away_11", 6.4, 9), ("away_8", 10.4, 13), ((3, 34.5), 14, 14)],
    *[((3, 36), 15, 18), ("home_9", 20, 24), ("home_6", 25, 27), ("home_10", 29, 32.2), ((53, 1), 33, 40)],
    *[
        ("away_10", 50, 56),
        ("away_7", 57.4, 59.5),
        ("away_9", 61.5, 64),
        ("home_5", 64.8, 65.8),
        ((-53, -22), 66.5, 72),
    ],
    *[("away_9", 80, 86), ("away_10", 87.8, 89.5), ("away_6", 90.8, 93), ("away_7", 94.5, SECONDS)],
]
IN_THE_BOX = ["home_2", "home_3", "home_4", "home_6", "home_7", "away_3", "away_8", "away_10", "away_11"]
# Where a player is at given times, in place of his usual wandering. None is his usual place.
RUNS = {
    "home_9": [(14, None), (20, (3, 34.2)), (24, (3, 34.2)), (29, None)],
    "home_10": [(23, None), (32.2, (38, 2)), (50, None)],
    "away_10": [(40, None), (50, (0, 0)), (56, (0, 0))],
    "away_9": [(56.5, None), (64, (-32, -24)), (80, (-52, -33.5)), (86, (-52, -33.5)), (SECONDS, (-30, -28))],
    "home_5": [(58, None), (64.8, (-43, -20)), (SECONDS, (-40, -10))],
    "away_6": [(66, None), (90.8, (-26, -8)), (SECONDS, (-20, 0))],
    "away_7": [(66, None), (94.5, (-10, 4)), (SECONDS, (0, 12))],
}
for index, player in enumerate(IN_THE_BOX):
    spot = (-48 + 4 * (index % 3), 2.5 * index - 8)
    RUNS[player] = [*RUNS.get(player, []), (62, None), (84, spot), (87.8, spot), (SECONDS, (spot[0] + 35, spot[1]))]


def true_paths(times_s):
    """Players jog in circles at 3 m/s while the ball is in play, and stand while it is dead."""
    is_live = ~np.any([(times_s >= start) & (times_s < end) for start, end in DEAD], axis=0)
    angles = np.cumsum(is_live) * (times_s[1] - times_s[0])
    paths = {}
    for index, player in enumerate(PLAYERS):
        base = np.multiply(FORMATION[index % 11], 1 if index < 11 else -1)
        path = base + 3 * np.c_[np.cos(angles + index), np.sin(angles + index)]
        for (start, first), (end, last) in zip(RUNS.get(player, []), RUNS.get(player, [])[1:], strict=False):
            rows = (times_s >= start) & (times_s <= end)
            if first or last:
                path[rows] = np.linspace(first or path[rows][0], last or path[rows][-1], rows.sum())
        paths[player] = path
    ball = np.full((len(times_s), 2), np.nan)
    for holder, start, end in BALL:
        rows = (times_s >= start - 1e-6) & (times_s <= end + 1e-6)
        ball[rows] = paths[holder][rows] + 0.3 if holder in paths else holder
    return paths | {"ball": pd.DataFrame(ball).interpolate().to_numpy()}


def scripted_tracking(rate_hz=10, seed=0, ball_lost=()):
    """As the back end gives it: what is not seen is bridged by a straight line."""
    times_s, random, parts = np.arange(SECONDS * rate_hz) / rate_hz, np.random.default_rng(seed), []
    for player, path in true_paths(times_s).items():
        gaps = [CUTAWAY, *ball_lost] if player == "ball" else [CUTAWAY]
        seen = ~np.any([(times_s > start) & (times_s < end) for start, end in gaps], axis=0)
        path = path + random.normal(0, 0.1 if player == "ball" else 0.03, path.shape)
        x, y = (np.interp(times_s, times_s[seen], axis[seen]) for axis in path.T)
        role = "ball" if player == "ball" else "goalkeeper" if player.endswith("_1") else "player"
        who = {"team": player.split("_")[0], "player": player, "role": role}
        motion = {"x": x, "y": y, "vx": np.gradient(x, times_s), "vy": np.gradient(y, times_s)}
        doubt = {
            "visible": seen.astype(int),
            "error_m": np.where(seen, 0.5, 8.0),
            "z": 0.11 if player == "ball" else np.nan,
        }
        parts.append(pd.DataFrame({"period": 1, "frame": range(len(x)), "time_s": times_s} | who | motion | doubt))
    return pd.concat(parts).sort_values("frame", kind="stable", ignore_index=True)


@pytest.fixture(scope="session")
def make_run(tmp_path_factory):
    def make(tracking=None, match=None, **script):
        tracking = scripted_tracking(**script) if tracking is None else tracking
        known = Match(
            periods=(Period(1, 0, SECONDS, 1),),
            team_names={"home": "Atlético <i>", "away": "Brøndby & Co"},
            names={"home_6": "Silva", "away_7": "Silva", "home_10": "Ødegaard"},
            numbers={"home_10": 8},
        )
        facts = Facts("final", script.get("rate_hz", 10), replace(known, **(match or {})))
        return Run(tmp_path_factory.mktemp("game"), facts, {"tracking": tracking})

    return make


@pytest.fixture(scope="session")
def run(make_run):
    return make_run()
