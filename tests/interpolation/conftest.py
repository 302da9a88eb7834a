"""A made-up spell of play with known truth: two teams that follow a wandering ball."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from scipy.ndimage import gaussian_filter1d

from interpolation.evaluation import hide_players

RATE_HZ = 10
FOUR_FOUR_TWO = [(-12, -20), (-14, -7), (-14, 7), (-12, 20), (1, -21), (-1, -7), (-1, 7), (1, 21), (13, -7), (13, 7)]


def wander(random, frames, spread_m, smoothing_s):
    walk = gaussian_filter1d(random.normal(size=(frames, 2)), smoothing_s * RATE_HZ, axis=0, mode="wrap")
    return spread_m * (walk - walk.mean(axis=0)) / walk.std(axis=0)


@dataclass
class Match:
    truth: pd.DataFrame

    @classmethod
    def play(cls, seconds=120, seed=0):
        """Home attacks to the right."""
        random, times_s = np.random.default_rng(seed), np.arange(seconds * RATE_HZ + 1) / RATE_HZ
        ball = wander(random, len(times_s), np.array([20, 14]), 4)
        paths = {("ball", "ball", "ball"): ball}
        for team, attack in (("home", 1), ("away", -1)):
            paths[team, f"{team}_1", "goalkeeper"] = ball * 0.12 + (-44 * attack, 0)
            for number, place in enumerate(FOUR_FOUR_TWO, start=2):
                own = wander(random, len(times_s), 3, 4) + np.add(place, (-3, 0)) * attack
                paths[team, f"{team}_{number}", "player"] = ball * (0.55, 0.3) + own
        rows = [
            pd.DataFrame(dict(period=1, time_s=times_s, team=team, player=name, role=role, x=xy[:, 0], y=xy[:, 1]))
            for (team, name, role), xy in paths.items()
        ]
        return cls(pd.concat(rows).sort_values("time_s", kind="stable").reset_index(drop=True))

    def broadcast(self, rate_hz=1, named=False, noise_m=0.0):
        """Observations and views of those near the ball."""
        frames = (self.truth.time_s * RATE_HZ).round()
        observations, views = hide_players(self.truth[frames % (RATE_HZ / rate_hz) == 0])
        observations[["x", "y"]] += np.random.default_rng(1).normal(0, noise_m, (len(observations), 2))
        return observations if named else observations.drop(columns="player"), views

    def is_hidden(self, rows):
        return ~rows.index.isin(hide_players(self.truth)[0].index)


@pytest.fixture(scope="session")
def match():
    return Match.play()
